apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: appprojects.argoproj.io
    app.kubernetes.io/part-of: argocd
  name: appprojects.argoproj.io
spec:
  group: argoproj.io
  names:
    kind: AppProject
    listKind: AppProjectList
    plural: appprojects
    shortNames:
    - appproj
    - appprojs
    singular: appproject
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A group of applications, with limits on what they deploy, where,
          when and for whom.
        properties:
          apiVersion:
            description: The API group and version that this object is written in.
            type: string
          kind:
            description: The kind of resource that this object is.
            type: string
          metadata:
            type: object
          spec:
            description: What a project allows.
            properties:
              clusterResourceBlacklist:
                description: Cluster-wide kinds that may not be deployed.
                items:
                  description: A kind of resource, in any version.
                  properties:
                    group:
                      description: Its API group, or `*`.
                      type: string
                    kind:
                      description: Its kind, or `*`.
                      type: string
                  required:
                  - group
                  - kind
                  type: object
                type: array
              clusterResourceWhitelist:
                description: The only cluster-wide kinds that may be deployed.
                items:
                  description: A kind of resource, in any version.
                  properties:
                    group:
                      description: Its API group, or `*`.
                      type: string
                    kind:
                      description: Its kind, or `*`.
                      type: string
                  required:
                  - group
                  - kind
                  type: object
                type: array
              description:
                description: What the project is for.
                type: string
              destinations:
                description: Where its applications may deploy. Globs are allowed.
                items:
                  description: A cluster and a namespace in it.
                  properties:
                    name:
                      description: The name under which Argo CD knows the cluster.
                        Set this or `server`.
                      type: string
                    namespace:
                      description: The namespace for manifests that name none.
                      type: string
                    server:
                      description: The address of the cluster's API. Set this or `name`.
                      type: string
                  type: object
                type: array
              namespaceResourceBlacklist:
                description: Namespaced kinds that may not be deployed.
                items:
                  description: A kind of resource, in any version.
                  properties:
                    group:
                      description: Its API group, or `*`.
                      type: string
                    kind:
                      description: Its kind, or `*`.
                      type: string
                  required:
                  - group
                  - kind
                  type: object
                type: array
              namespaceResourceWhitelist:
                description: If there are any, the only namespaced kinds that may
                  be deployed.
                items:
                  description: A kind of resource, in any version.
                  properties:
                    group:
                      description: Its API group, or `*`.
                      type: string
                    kind:
                      description: Its kind, or `*`.
                      type: string
                  required:
                  - group
                  - kind
                  type: object
                type: array
              orphanedResources:
                description: Turns on watching for resources in the project's namespaces
                  that no application owns.
                properties:
                  ignore:
                    description: Resources that are expected to have no owner.
                    items:
                      description: Resources that do not count as orphans.
                      properties:
                        group:
                          description: Their API group.
                          type: string
                        kind:
                          description: Their kind.
                          type: string
                        name:
                          description: A glob for their name.
                          type: string
                      type: object
                    type: array
                  warn:
                    description: Give applications a warning condition for them.
                    type: boolean
                type: object
              permitOnlyProjectScopedClusters:
                description: Allow only clusters that were registered for this project.
                type: boolean
              roles:
                description: Sets of permissions within the project.
                items:
                  description: A named set of permissions.
                  properties:
                    description:
                      description: What it is for.
                      type: string
                    groups:
                      description: The single sign-on groups whose members have it.
                      items:
                        type: string
                      type: array
                    jwtTokens:
                      description: The tokens that were issued for it.
                      items:
                        description: The record of an issued token, without its secret.
                        properties:
                          exp:
                            description: When it expires, in Unix seconds.
                            format: int64
                            type: integer
                          iat:
                            description: When it was issued, in Unix seconds.
                            format: int64
                            type: integer
                          id:
                            description: Tells it from the role's other tokens.
                            type: string
                        required:
                        - iat
                        type: object
                      type: array
                    name:
                      description: The role.
                      type: string
                    policies:
                      description: The permissions, as lines of Argo CD's RBAC policy.
                      items:
                        type: string
                      type: array
                  required:
                  - name
                  type: object
                type: array
              signatureKeys:
                description: If there are any, only commits signed with one of them
                  are deployed.
                items:
                  description: A trusted GnuPG key.
                  properties:
                    keyID:
                      description: The key's id, in hexadecimal.
                      type: string
                  required:
                  - keyID
                  type: object
                type: array
              sourceNamespaces:
                description: The namespaces in which its Application objects may live.
                items:
                  type: string
                type: array
              sourceRepos:
                description: Globs for the repositories that its applications may
                  use.
                items:
                  type: string
                type: array
              syncWindows:
                description: Times at which syncing is allowed or forbidden.
                items:
                  description: A recurring period in which syncs are allowed or forbidden.
                  properties:
                    applications:
                      description: Globs for the applications that it covers.
                      items:
                        type: string
                      type: array
                    clusters:
                      description: Globs for the clusters that it covers.
                      items:
                        type: string
                      type: array
                    duration:
                      description: How long it lasts, such as `2h`.
                      type: string
                    kind:
                      description: '`allow` or `deny`.'
                      type: string
                    manualSync:
                      description: Let people sync by hand regardless.
                      type: boolean
                    namespaces:
                      description: Globs for the namespaces that it covers.
                      items:
                        type: string
                      type: array
                    schedule:
                      description: When it opens, in cron syntax.
                      type: string
                    timeZone:
                      description: The zone of the schedule.
                      type: string
                  type: object
                type: array
            type: object
          status:
            description: What the server records about a project.
            properties:
              jwtTokensByRole:
                additionalProperties:
                  description: The tokens of one role.
                  properties:
                    items:
                      description: One for each token.
                      items:
                        description: The record of an issued token, without its secret.
                        properties:
                          exp:
                            description: When it expires, in Unix seconds.
                            format: int64
                            type: integer
                          iat:
                            description: When it was issued, in Unix seconds.
                            format: int64
                            type: integer
                          id:
                            description: Tells it from the role's other tokens.
                            type: string
                        required:
                        - iat
                        type: object
                      type: array
                  type: object
                description: The valid tokens, by the name of their role.
                type: object
            type: object
        required:
        - metadata
        - spec
        type: object
    served: true
    storage: true
