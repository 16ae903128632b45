apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: propagationpolicies.propagationstrategy.karmada.io
spec:
  group: propagationstrategy.karmada.io
  names:
    kind: PropagationPolicy
    listKind: PropagationPolicyList
    plural: propagationpolicies
    singular: propagationpolicy
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Copies resources from the control plane to member clusters.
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
            description: What is copied, and where to.
            properties:
              association:
                description: Also copy what those resources refer to, such as a Deployment's
                  ConfigMaps.
                type: boolean
              placement:
                description: The rules by which clusters are chosen.
                properties:
                  clusterAffinity:
                    description: The clusters that come into question. Without this,
                      all do.
                    properties:
                      clusterNames:
                        description: Only these clusters.
                        items:
                          type: string
                        type: array
                      exclude:
                        description: Never these clusters.
                        items:
                          type: string
                        type: array
                      fieldSelector:
                        description: Only clusters whose fields match.
                        properties:
                          matchExpressions:
                            description: The conditions.
                            items:
                              description: A condition on one label or field.
                              properties:
                                key:
                                  description: The label or field.
                                  type: string
                                operator:
                                  description: How it is tested, such as `In` or `Exists`.
                                  type: string
                                values:
                                  description: What it is compared with.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                        type: object
                      labelSelector:
                        description: Only clusters whose labels match.
                        properties:
                          matchExpressions:
                            description: Other conditions.
                            items:
                              description: A condition on one label or field.
                              properties:
                                key:
                                  description: The label or field.
                                  type: string
                                operator:
                                  description: How it is tested, such as `In` or `Exists`.
                                  type: string
                                values:
                                  description: What it is compared with.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: Labels that must have exactly these values.
                            type: object
                        type: object
                    type: object
                  clusterTolerations:
                    description: Taints that do not rule a cluster out.
                    items:
                      description: Accepts the taints that it matches.
                      properties:
                        effect:
                          description: The taint's effect, such as `NoSchedule`. Any
                            if unset.
                          type: string
                        key:
                          description: The taint's key. Any if unset.
                          type: string
                        operator:
                          description: '`Equal`, the default, compares the value.
                            `Exists` does not.'
                          type: string
                        tolerationSeconds:
                          description: How long a `NoExecute` taint is borne. For
                            ever if unset.
                          format: int64
                          type: integer
                        value:
                          description: The taint's value.
                          type: string
                      type: object
                    type: array
                  spreadConstraints:
                    description: How widely the copies are spread.
                    items:
                      description: Sorts the clusters into groups, and bounds how
                        many groups are used.
                      properties:
                        maximum:
                          description: Use at most this many groups.
                          type: integer
                        minimum:
                          description: Use at least this many groups.
                          type: integer
                        spreadByField:
                          description: Group by this field of the cluster, such as
                            `region`.
                          type: string
                        spreadByLabel:
                          description: Group by this label of the cluster.
                          type: string
                      type: object
                    type: array
                type: object
              resourceSelector:
                description: 'The resources: those that any of these picks.'
                items:
                  description: Picks resources of one kind.
                  properties:
                    apiVersion:
                      description: Their group and version.
                      type: string
                    excludeNamespaces:
                      description: No resources in these namespaces.
                      items:
                        type: string
                      type: array
                    kind:
                      description: Their kind.
                      type: string
                    labelSelector:
                      description: Only resources whose labels match.
                      properties:
                        matchExpressions:
                          description: Other conditions.
                          items:
                            description: A condition on one label or field.
                            properties:
                              key:
                                description: The label or field.
                                type: string
                              operator:
                                description: How it is tested, such as `In` or `Exists`.
                                type: string
                              values:
                                description: What it is compared with.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: Labels that must have exactly these values.
                          type: object
                      type: object
                    names:
                      description: Only resources with one of these names.
                      items:
                        type: string
                      type: array
                    namespaces:
                      description: Only resources in these namespaces.
                      items:
                        type: string
                      type: array
                  required:
                  - apiVersion
                  - kind
                  type: object
                type: array
              schedulerName:
                description: The scheduler that picks the clusters. The built-in one
                  if unset.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
