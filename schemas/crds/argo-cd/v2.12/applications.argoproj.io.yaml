apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    app.kubernetes.io/name: applications.argoproj.io
    app.kubernetes.io/part-of: argocd
  name: applications.argoproj.io
spec:
  group: argoproj.io
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - app
    - apps
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.sync.status
      name: Sync Status
      type: string
    - jsonPath: .status.health.status
      name: Health Status
      type: string
    - jsonPath: .status.sync.revision
      name: Revision
      priority: 10
      type: string
    - jsonPath: .spec.project
      name: Project
      priority: 10
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A set of manifests kept in sync with a cluster.
        properties:
          apiVersion:
            description: The API group and version that this object is written in.
            type: string
          kind:
            description: The kind of resource that this object is.
            type: string
          metadata:
            type: object
          operation:
            description: Work for the controller to start. It clears the field when
              it has.
            properties:
              info:
                description: Facts to record with the operation.
                items:
                  description: A labelled piece of text.
                  properties:
                    name:
                      description: The label.
                      type: string
                    value:
                      description: The text.
                      type: string
                  required:
                  - name
                  - value
                  type: object
                type: array
              initiatedBy:
                description: Who asked for an operation.
                properties:
                  automated:
                    description: Set if the controller began it by itself.
                    type: boolean
                  username:
                    description: The person, if it was one.
                    type: string
                type: object
              retry:
                description: What to do when a sync fails.
                properties:
                  backoff:
                    description: How long to wait between tries.
                    properties:
                      duration:
                        description: The first wait, such as `5s`. A bare number counts
                          seconds.
                        type: string
                      factor:
                        description: Each wait is this many times the one before.
                        format: int64
                        type: integer
                      maxDuration:
                        description: The longest wait.
                        type: string
                    type: object
                  limit:
                    description: How many more times to try. A negative number never
                      gives up.
                    format: int64
                    type: integer
                type: object
              sync:
                description: A request to make the cluster match the source.
                properties:
                  dryRun:
                    description: Report what would happen and change nothing.
                    type: boolean
                  manifests:
                    description: Deploy these manifests instead of any source.
                    items:
                      type: string
                    type: array
                  prune:
                    description: Delete live resources that the source no longer has.
                    type: boolean
                  resources:
                    description: Sync only these resources.
                    items:
                      description: One resource of a partial sync.
                      properties:
                        group:
                          description: Its API group.
                          type: string
                        kind:
                          description: Its kind.
                          type: string
                        name:
                          description: Its name.
                          type: string
                        namespace:
                          description: Its namespace.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  revision:
                    description: Deploy this revision instead of the spec's.
                    type: string
                  revisions:
                    description: The same, with one revision for each of several sources.
                    items:
                      type: string
                    type: array
                  source:
                    description: Deploy this source instead of the spec's, as a rollback
                      does.
                    properties:
                      chart:
                        description: The chart within a Helm repository.
                        type: string
                      directory:
                        description: Settings for a folder of plain manifests and
                          Jsonnet.
                        properties:
                          exclude:
                            description: 'A glob: matching files are skipped.'
                            type: string
                          include:
                            description: 'A glob: only matching files are read.'
                            type: string
                          jsonnet:
                            description: What Jsonnet files are evaluated with.
                            properties:
                              extVars:
                                description: Values for `std.extVar`.
                                items:
                                  description: One input of a Jsonnet file.
                                  properties:
                                    code:
                                      description: Evaluate `value` as Jsonnet.
                                      type: boolean
                                    name:
                                      description: What the file calls it.
                                      type: string
                                    value:
                                      description: A string, or an expression if `code`
                                        is set.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                              libs:
                                description: More folders to import from.
                                items:
                                  type: string
                                type: array
                              tlas:
                                description: Arguments for a file's top-level function.
                                items:
                                  description: One input of a Jsonnet file.
                                  properties:
                                    code:
                                      description: Evaluate `value` as Jsonnet.
                                      type: boolean
                                    name:
                                      description: What the file calls it.
                                      type: string
                                    value:
                                      description: A string, or an expression if `code`
                                        is set.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                            type: object
                          recurse:
                            description: Read subfolders too.
                            type: boolean
                        type: object
                      helm:
                        description: How to render a Helm chart.
                        properties:
                          fileParameters:
                            description: Single values read from files, as with `--set-file`.
                            items:
                              description: One value of a chart that a file holds.
                              properties:
                                name:
                                  description: The value's path.
                                  type: string
                                path:
                                  description: The file.
                                  type: string
                              type: object
                            type: array
                          ignoreMissingValueFiles:
                            description: Skip a file of values that does not exist,
                              instead of failing.
                            type: boolean
                          parameters:
                            description: Single values, as with `--set`.
                            items:
                              description: One value of a chart.
                              properties:
                                forceString:
                                  description: Keep it a string even if it looks like
                                    a number or a boolean.
                                  type: boolean
                                name:
                                  description: The value's path, such as `image.tag`.
                                  type: string
                                value:
                                  description: What it is set to.
                                  type: string
                              type: object
                            type: array
                          passCredentials:
                            description: Send the repository's credentials to other
                              hosts too.
                            type: boolean
                          releaseName:
                            description: What the chart sees as the release's name.
                              The application's name if unset.
                            type: string
                          skipCrds:
                            description: Leave out the chart's `crds/` folder.
                            type: boolean
                          valueFiles:
                            description: Files of values, of which later ones win.
                            items:
                              type: string
                            type: array
                          values:
                            description: Values as YAML text. Ignored when `valuesObject`
                              is set.
                            type: string
                          valuesObject:
                            description: Values as data.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          version:
                            description: The major version of Helm to run.
                            type: string
                        type: object
                      kustomize:
                        description: Changes to make to a kustomization before building
                          it.
                        properties:
                          commonAnnotations:
                            additionalProperties:
                              type: string
                            description: Annotations for every resource.
                            type: object
                          commonAnnotationsEnvsubst:
                            description: Expand environment variables in `commonAnnotations`.
                            type: boolean
                          commonLabels:
                            additionalProperties:
                              type: string
                            description: Labels for every resource.
                            type: object
                          components:
                            description: The folders of more components to include.
                            items:
                              type: string
                            type: array
                          forceCommonAnnotations:
                            description: Let `commonAnnotations` replace annotations
                              that the kustomization sets itself.
                            type: boolean
                          forceCommonLabels:
                            description: Let `commonLabels` replace labels that the
                              kustomization sets itself.
                            type: boolean
                          images:
                            description: Replacement images, each as `[old=]new[:tag]`.
                            items:
                              type: string
                            type: array
                          labelWithoutSelector:
                            description: Keep `commonLabels` out of selectors.
                            type: boolean
                          namePrefix:
                            description: Put before every resource's name.
                            type: string
                          nameSuffix:
                            description: Put after every resource's name.
                            type: string
                          namespace:
                            description: Moves every resource to this namespace.
                            type: string
                          patches:
                            description: More patches to apply.
                            items:
                              description: A strategic merge patch or a JSON patch.
                              properties:
                                options:
                                  additionalProperties:
                                    type: boolean
                                  description: Switches such as `allowNameChange`.
                                  type: object
                                patch:
                                  description: The patch itself.
                                  type: string
                                path:
                                  description: The file that holds the patch.
                                  type: string
                                target:
                                  description: 'The resources to patch: those that
                                    meet every condition given.'
                                  properties:
                                    annotationSelector:
                                      description: A selector that their annotations
                                        match.
                                      type: string
                                    group:
                                      description: Their API group.
                                      type: string
                                    kind:
                                      description: Their kind.
                                      type: string
                                    labelSelector:
                                      description: A selector that their labels match.
                                      type: string
                                    name:
                                      description: Their name, or a pattern for it.
                                      type: string
                                    namespace:
                                      description: Their namespace.
                                      type: string
                                    version:
                                      description: Their API version.
                                      type: string
                                  type: object
                              type: object
                            type: array
                          replicas:
                            description: Replacement replica counts.
                            items:
                              description: How many pods one workload runs.
                              properties:
                                count:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: The number of pods.
                                  x-kubernetes-int-or-string: true
                                name:
                                  description: The workload.
                                  type: string
                              required:
                              - count
                              - name
                              type: object
                            type: array
                          version:
                            description: Which of the installed versions of Kustomize
                              to run.
                            type: string
                        type: object
                      path:
                        description: The folder within a Git repository.
                        type: string
                      plugin:
                        description: Settings for a tool that was added to Argo CD
                          to render manifests.
                        properties:
                          env:
                            description: Added to the plugin's environment.
                            items:
                              description: One variable of a plugin's environment.
                              properties:
                                name:
                                  description: The variable.
                                  type: string
                                value:
                                  description: What it is set to.
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                          name:
                            description: The plugin to run. If unset, each one is
                              asked whether it recognizes the source.
                            type: string
                          parameters:
                            description: Values for the parameters that the plugin
                              announces.
                            items:
                              description: One argument of a plugin, in one of three
                                forms.
                              properties:
                                array:
                                  description: Its value, as a list.
                                  items:
                                    type: string
                                  type: array
                                map:
                                  additionalProperties:
                                    type: string
                                  description: Its value, as pairs.
                                  type: object
                                name:
                                  description: The parameter.
                                  type: string
                                string:
                                  description: Its value, as one string.
                                  type: string
                              type: object
                            type: array
                        type: object
                      ref:
                        description: A name by which the application's other sources
                          can reach this one's files, as `$name`.
                        type: string
                      repoURL:
                        description: The repository's address.
                        type: string
                      targetRevision:
                        description: A branch, tag or commit, or a chart's version.
                          For Git, `HEAD` if unset.
                        type: string
                    required:
                    - repoURL
                    type: object
                  sources:
                    description: The same, for several sources.
                    items:
                      description: A place in a Git or Helm repository, and how to
                        turn it into manifests.
                      properties:
                        chart:
                          description: The chart within a Helm repository.
                          type: string
                        directory:
                          description: Settings for a folder of plain manifests and
                            Jsonnet.
                          properties:
                            exclude:
                              description: 'A glob: matching files are skipped.'
                              type: string
                            include:
                              description: 'A glob: only matching files are read.'
                              type: string
                            jsonnet:
                              description: What Jsonnet files are evaluated with.
                              properties:
                                extVars:
                                  description: Values for `std.extVar`.
                                  items:
                                    description: One input of a Jsonnet file.
                                    properties:
                                      code:
                                        description: Evaluate `value` as Jsonnet.
                                        type: boolean
                                      name:
                                        description: What the file calls it.
                                        type: string
                                      value:
                                        description: A string, or an expression if
                                          `code` is set.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                libs:
                                  description: More folders to import from.
                                  items:
                                    type: string
                                  type: array
                                tlas:
                                  description: Arguments for a file's top-level function.
                                  items:
                                    description: One input of a Jsonnet file.
                                    properties:
                                      code:
                                        description: Evaluate `value` as Jsonnet.
                                        type: boolean
                                      name:
                                        description: What the file calls it.
                                        type: string
                                      value:
                                        description: A string, or an expression if
                                          `code` is set.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                              type: object
                            recurse:
                              description: Read subfolders too.
                              type: boolean
                          type: object
                        helm:
                          description: How to render a Helm chart.
                          properties:
                            fileParameters:
                              description: Single values read from files, as with
                                `--set-file`.
                              items:
                                description: One value of a chart that a file holds.
                                properties:
                                  name:
                                    description: The value's path.
                                    type: string
                                  path:
                                    description: The file.
                                    type: string
                                type: object
                              type: array
                            ignoreMissingValueFiles:
                              description: Skip a file of values that does not exist,
                                instead of failing.
                              type: boolean
                            parameters:
                              description: Single values, as with `--set`.
                              items:
                                description: One value of a chart.
                                properties:
                                  forceString:
                                    description: Keep it a string even if it looks
                                      like a number or a boolean.
                                    type: boolean
                                  name:
                                    description: The value's path, such as `image.tag`.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                type: object
                              type: array
                            passCredentials:
                              description: Send the repository's credentials to other
                                hosts too.
                              type: boolean
                            releaseName:
                              description: What the chart sees as the release's name.
                                The application's name if unset.
                              type: string
                            skipCrds:
                              description: Leave out the chart's `crds/` folder.
                              type: boolean
                            valueFiles:
                              description: Files of values, of which later ones win.
                              items:
                                type: string
                              type: array
                            values:
                              description: Values as YAML text. Ignored when `valuesObject`
                                is set.
                              type: string
                            valuesObject:
                              description: Values as data.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            version:
                              description: The major version of Helm to run.
                              type: string
                          type: object
                        kustomize:
                          description: Changes to make to a kustomization before building
                            it.
                          properties:
                            commonAnnotations:
                              additionalProperties:
                                type: string
                              description: Annotations for every resource.
                              type: object
                            commonAnnotationsEnvsubst:
                              description: Expand environment variables in `commonAnnotations`.
                              type: boolean
                            commonLabels:
                              additionalProperties:
                                type: string
                              description: Labels for every resource.
                              type: object
                            components:
                              description: The folders of more components to include.
                              items:
                                type: string
                              type: array
                            forceCommonAnnotations:
                              description: Let `commonAnnotations` replace annotations
                                that the kustomization sets itself.
                              type: boolean
                            forceCommonLabels:
                              description: Let `commonLabels` replace labels that
                                the kustomization sets itself.
                              type: boolean
                            images:
                              description: Replacement images, each as `[old=]new[:tag]`.
                              items:
                                type: string
                              type: array
                            labelWithoutSelector:
                              description: Keep `commonLabels` out of selectors.
                              type: boolean
                            namePrefix:
                              description: Put before every resource's name.
                              type: string
                            nameSuffix:
                              description: Put after every resource's name.
                              type: string
                            namespace:
                              description: Moves every resource to this namespace.
                              type: string
                            patches:
                              description: More patches to apply.
                              items:
                                description: A strategic merge patch or a JSON patch.
                                properties:
                                  options:
                                    additionalProperties:
                                      type: boolean
                                    description: Switches such as `allowNameChange`.
                                    type: object
                                  patch:
                                    description: The patch itself.
                                    type: string
                                  path:
                                    description: The file that holds the patch.
                                    type: string
                                  target:
                                    description: 'The resources to patch: those that
                                      meet every condition given.'
                                    properties:
                                      annotationSelector:
                                        description: A selector that their annotations
                                          match.
                                        type: string
                                      group:
                                        description: Their API group.
                                        type: string
                                      kind:
                                        description: Their kind.
                                        type: string
                                      labelSelector:
                                        description: A selector that their labels
                                          match.
                                        type: string
                                      name:
                                        description: Their name, or a pattern for
                                          it.
                                        type: string
                                      namespace:
                                        description: Their namespace.
                                        type: string
                                      version:
                                        description: Their API version.
                                        type: string
                                    type: object
                                type: object
                              type: array
                            replicas:
                              description: Replacement replica counts.
                              items:
                                description: How many pods one workload runs.
                                properties:
                                  count:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: The number of pods.
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: The workload.
                                    type: string
                                required:
                                - count
                                - name
                                type: object
                              type: array
                            version:
                              description: Which of the installed versions of Kustomize
                                to run.
                              type: string
                          type: object
                        path:
                          description: The folder within a Git repository.
                          type: string
                        plugin:
                          description: Settings for a tool that was added to Argo
                            CD to render manifests.
                          properties:
                            env:
                              description: Added to the plugin's environment.
                              items:
                                description: One variable of a plugin's environment.
                                properties:
                                  name:
                                    description: The variable.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                            name:
                              description: The plugin to run. If unset, each one is
                                asked whether it recognizes the source.
                              type: string
                            parameters:
                              description: Values for the parameters that the plugin
                                announces.
                              items:
                                description: One argument of a plugin, in one of three
                                  forms.
                                properties:
                                  array:
                                    description: Its value, as a list.
                                    items:
                                      type: string
                                    type: array
                                  map:
                                    additionalProperties:
                                      type: string
                                    description: Its value, as pairs.
                                    type: object
                                  name:
                                    description: The parameter.
                                    type: string
                                  string:
                                    description: Its value, as one string.
                                    type: string
                                type: object
                              type: array
                          type: object
                        ref:
                          description: A name by which the application's other sources
                            can reach this one's files, as `$name`.
                          type: string
                        repoURL:
                          description: The repository's address.
                          type: string
                        targetRevision:
                          description: A branch, tag or commit, or a chart's version.
                            For Git, `HEAD` if unset.
                          type: string
                      required:
                      - repoURL
                      type: object
                    type: array
                  syncOptions:
                    description: Settings of the form `Key=value`, for this sync alone.
                    items:
                      type: string
                    type: array
                  syncStrategy:
                    description: Whether a sync runs hooks. By default it does.
                    properties:
                      apply:
                        description: Apply the manifests and run no hooks.
                        properties:
                          force:
                            description: Delete and recreate a resource that cannot
                              be patched.
                            type: boolean
                        type: object
                      hook:
                        description: Run the hooks around applying the manifests.
                        properties:
                          force:
                            description: Delete and recreate a resource that cannot
                              be patched.
                            type: boolean
                        type: object
                    type: object
                type: object
            type: object
          spec:
            description: What an application deploys, and how.
            properties:
              destination:
                description: A cluster and a namespace in it.
                properties:
                  name:
                    description: The name under which Argo CD knows the cluster. Set
                      this or `server`.
                    type: string
                  namespace:
                    description: The namespace for manifests that name none.
                    type: string
                  server:
                    description: The address of the cluster's API. Set this or `name`.
                    type: string
                type: object
              ignoreDifferences:
                description: Fields that may differ from the source without making
                  the application out of sync.
                items:
                  description: Fields of some resources that comparing leaves out.
                  properties:
                    group:
                      description: The resources' API group. Empty is the core group.
                      type: string
                    jqPathExpressions:
                      description: The fields, as jq paths.
                      items:
                        type: string
                      type: array
                    jsonPointers:
                      description: The fields, as JSON pointers.
                      items:
                        type: string
                      type: array
                    kind:
                      description: The resources' kind.
                      type: string
                    managedFieldsManagers:
                      description: Field managers, all of whose fields are left out.
                      items:
                        type: string
                      type: array
                    name:
                      description: Only resources of this name.
                      type: string
                    namespace:
                      description: Only resources in this namespace.
                      type: string
                  required:
                  - kind
                  type: object
                type: array
              info:
                description: Facts to show with the application, such as an owner
                  or a dashboard's address.
                items:
                  description: A labelled piece of text.
                  properties:
                    name:
                      description: The label.
                      type: string
                    value:
                      description: The text.
                      type: string
                  required:
                  - name
                  - value
                  type: object
                type: array
              project:
                description: The AppProject whose rules apply. Empty means `default`.
                type: string
              revisionHistoryLimit:
                description: How many past deployments to remember for rollbacks.
                  Ten if unset.
                format: int64
                type: integer
              source:
                description: The only source. Ignored when `sources` has any.
                properties:
                  chart:
                    description: The chart within a Helm repository.
                    type: string
                  directory:
                    description: Settings for a folder of plain manifests and Jsonnet.
                    properties:
                      exclude:
                        description: 'A glob: matching files are skipped.'
                        type: string
                      include:
                        description: 'A glob: only matching files are read.'
                        type: string
                      jsonnet:
                        description: What Jsonnet files are evaluated with.
                        properties:
                          extVars:
                            description: Values for `std.extVar`.
                            items:
                              description: One input of a Jsonnet file.
                              properties:
                                code:
                                  description: Evaluate `value` as Jsonnet.
                                  type: boolean
                                name:
                                  description: What the file calls it.
                                  type: string
                                value:
                                  description: A string, or an expression if `code`
                                    is set.
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                          libs:
                            description: More folders to import from.
                            items:
                              type: string
                            type: array
                          tlas:
                            description: Arguments for a file's top-level function.
                            items:
                              description: One input of a Jsonnet file.
                              properties:
                                code:
                                  description: Evaluate `value` as Jsonnet.
                                  type: boolean
                                name:
                                  description: What the file calls it.
                                  type: string
                                value:
                                  description: A string, or an expression if `code`
                                    is set.
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                        type: object
                      recurse:
                        description: Read subfolders too.
                        type: boolean
                    type: object
                  helm:
                    description: How to render a Helm chart.
                    properties:
                      fileParameters:
                        description: Single values read from files, as with `--set-file`.
                        items:
                          description: One value of a chart that a file holds.
                          properties:
                            name:
                              description: The value's path.
                              type: string
                            path:
                              description: The file.
                              type: string
                          type: object
                        type: array
                      ignoreMissingValueFiles:
                        description: Skip a file of values that does not exist, instead
                          of failing.
                        type: boolean
                      parameters:
                        description: Single values, as with `--set`.
                        items:
                          description: One value of a chart.
                          properties:
                            forceString:
                              description: Keep it a string even if it looks like
                                a number or a boolean.
                              type: boolean
                            name:
                              description: The value's path, such as `image.tag`.
                              type: string
                            value:
                              description: What it is set to.
                              type: string
                          type: object
                        type: array
                      passCredentials:
                        description: Send the repository's credentials to other hosts
                          too.
                        type: boolean
                      releaseName:
                        description: What the chart sees as the release's name. The
                          application's name if unset.
                        type: string
                      skipCrds:
                        description: Leave out the chart's `crds/` folder.
                        type: boolean
                      valueFiles:
                        description: Files of values, of which later ones win.
                        items:
                          type: string
                        type: array
                      values:
                        description: Values as YAML text. Ignored when `valuesObject`
                          is set.
                        type: string
                      valuesObject:
                        description: Values as data.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      version:
                        description: The major version of Helm to run.
                        type: string
                    type: object
                  kustomize:
                    description: Changes to make to a kustomization before building
                      it.
                    properties:
                      commonAnnotations:
                        additionalProperties:
                          type: string
                        description: Annotations for every resource.
                        type: object
                      commonAnnotationsEnvsubst:
                        description: Expand environment variables in `commonAnnotations`.
                        type: boolean
                      commonLabels:
                        additionalProperties:
                          type: string
                        description: Labels for every resource.
                        type: object
                      components:
                        description: The folders of more components to include.
                        items:
                          type: string
                        type: array
                      forceCommonAnnotations:
                        description: Let `commonAnnotations` replace annotations that
                          the kustomization sets itself.
                        type: boolean
                      forceCommonLabels:
                        description: Let `commonLabels` replace labels that the kustomization
                          sets itself.
                        type: boolean
                      images:
                        description: Replacement images, each as `[old=]new[:tag]`.
                        items:
                          type: string
                        type: array
                      labelWithoutSelector:
                        description: Keep `commonLabels` out of selectors.
                        type: boolean
                      namePrefix:
                        description: Put before every resource's name.
                        type: string
                      nameSuffix:
                        description: Put after every resource's name.
                        type: string
                      namespace:
                        description: Moves every resource to this namespace.
                        type: string
                      patches:
                        description: More patches to apply.
                        items:
                          description: A strategic merge patch or a JSON patch.
                          properties:
                            options:
                              additionalProperties:
                                type: boolean
                              description: Switches such as `allowNameChange`.
                              type: object
                            patch:
                              description: The patch itself.
                              type: string
                            path:
                              description: The file that holds the patch.
                              type: string
                            target:
                              description: 'The resources to patch: those that meet
                                every condition given.'
                              properties:
                                annotationSelector:
                                  description: A selector that their annotations match.
                                  type: string
                                group:
                                  description: Their API group.
                                  type: string
                                kind:
                                  description: Their kind.
                                  type: string
                                labelSelector:
                                  description: A selector that their labels match.
                                  type: string
                                name:
                                  description: Their name, or a pattern for it.
                                  type: string
                                namespace:
                                  description: Their namespace.
                                  type: string
                                version:
                                  description: Their API version.
                                  type: string
                              type: object
                          type: object
                        type: array
                      replicas:
                        description: Replacement replica counts.
                        items:
                          description: How many pods one workload runs.
                          properties:
                            count:
                              anyOf:
                              - type: integer
                              - type: string
                              description: The number of pods.
                              x-kubernetes-int-or-string: true
                            name:
                              description: The workload.
                              type: string
                          required:
                          - count
                          - name
                          type: object
                        type: array
                      version:
                        description: Which of the installed versions of Kustomize
                          to run.
                        type: string
                    type: object
                  path:
                    description: The folder within a Git repository.
                    type: string
                  plugin:
                    description: Settings for a tool that was added to Argo CD to
                      render manifests.
                    properties:
                      env:
                        description: Added to the plugin's environment.
                        items:
                          description: One variable of a plugin's environment.
                          properties:
                            name:
                              description: The variable.
                              type: string
                            value:
                              description: What it is set to.
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                      name:
                        description: The plugin to run. If unset, each one is asked
                          whether it recognizes the source.
                        type: string
                      parameters:
                        description: Values for the parameters that the plugin announces.
                        items:
                          description: One argument of a plugin, in one of three forms.
                          properties:
                            array:
                              description: Its value, as a list.
                              items:
                                type: string
                              type: array
                            map:
                              additionalProperties:
                                type: string
                              description: Its value, as pairs.
                              type: object
                            name:
                              description: The parameter.
                              type: string
                            string:
                              description: Its value, as one string.
                              type: string
                          type: object
                        type: array
                    type: object
                  ref:
                    description: A name by which the application's other sources can
                      reach this one's files, as `$name`.
                    type: string
                  repoURL:
                    description: The repository's address.
                    type: string
                  targetRevision:
                    description: A branch, tag or commit, or a chart's version. For
                      Git, `HEAD` if unset.
                    type: string
                required:
                - repoURL
                type: object
              sources:
                description: Several sources, whose manifests are deployed together.
                items:
                  description: A place in a Git or Helm repository, and how to turn
                    it into manifests.
                  properties:
                    chart:
                      description: The chart within a Helm repository.
                      type: string
                    directory:
                      description: Settings for a folder of plain manifests and Jsonnet.
                      properties:
                        exclude:
                          description: 'A glob: matching files are skipped.'
                          type: string
                        include:
                          description: 'A glob: only matching files are read.'
                          type: string
                        jsonnet:
                          description: What Jsonnet files are evaluated with.
                          properties:
                            extVars:
                              description: Values for `std.extVar`.
                              items:
                                description: One input of a Jsonnet file.
                                properties:
                                  code:
                                    description: Evaluate `value` as Jsonnet.
                                    type: boolean
                                  name:
                                    description: What the file calls it.
                                    type: string
                                  value:
                                    description: A string, or an expression if `code`
                                      is set.
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                            libs:
                              description: More folders to import from.
                              items:
                                type: string
                              type: array
                            tlas:
                              description: Arguments for a file's top-level function.
                              items:
                                description: One input of a Jsonnet file.
                                properties:
                                  code:
                                    description: Evaluate `value` as Jsonnet.
                                    type: boolean
                                  name:
                                    description: What the file calls it.
                                    type: string
                                  value:
                                    description: A string, or an expression if `code`
                                      is set.
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                          type: object
                        recurse:
                          description: Read subfolders too.
                          type: boolean
                      type: object
                    helm:
                      description: How to render a Helm chart.
                      properties:
                        fileParameters:
                          description: Single values read from files, as with `--set-file`.
                          items:
                            description: One value of a chart that a file holds.
                            properties:
                              name:
                                description: The value's path.
                                type: string
                              path:
                                description: The file.
                                type: string
                            type: object
                          type: array
                        ignoreMissingValueFiles:
                          description: Skip a file of values that does not exist,
                            instead of failing.
                          type: boolean
                        parameters:
                          description: Single values, as with `--set`.
                          items:
                            description: One value of a chart.
                            properties:
                              forceString:
                                description: Keep it a string even if it looks like
                                  a number or a boolean.
                                type: boolean
                              name:
                                description: The value's path, such as `image.tag`.
                                type: string
                              value:
                                description: What it is set to.
                                type: string
                            type: object
                          type: array
                        passCredentials:
                          description: Send the repository's credentials to other
                            hosts too.
                          type: boolean
                        releaseName:
                          description: What the chart sees as the release's name.
                            The application's name if unset.
                          type: string
                        skipCrds:
                          description: Leave out the chart's `crds/` folder.
                          type: boolean
                        valueFiles:
                          description: Files of values, of which later ones win.
                          items:
                            type: string
                          type: array
                        values:
                          description: Values as YAML text. Ignored when `valuesObject`
                            is set.
                          type: string
                        valuesObject:
                          description: Values as data.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        version:
                          description: The major version of Helm to run.
                          type: string
                      type: object
                    kustomize:
                      description: Changes to make to a kustomization before building
                        it.
                      properties:
                        commonAnnotations:
                          additionalProperties:
                            type: string
                          description: Annotations for every resource.
                          type: object
                        commonAnnotationsEnvsubst:
                          description: Expand environment variables in `commonAnnotations`.
                          type: boolean
                        commonLabels:
                          additionalProperties:
                            type: string
                          description: Labels for every resource.
                          type: object
                        components:
                          description: The folders of more components to include.
                          items:
                            type: string
                          type: array
                        forceCommonAnnotations:
                          description: Let `commonAnnotations` replace annotations
                            that the kustomization sets itself.
                          type: boolean
                        forceCommonLabels:
                          description: Let `commonLabels` replace labels that the
                            kustomization sets itself.
                          type: boolean
                        images:
                          description: Replacement images, each as `[old=]new[:tag]`.
                          items:
                            type: string
                          type: array
                        labelWithoutSelector:
                          description: Keep `commonLabels` out of selectors.
                          type: boolean
                        namePrefix:
                          description: Put before every resource's name.
                          type: string
                        nameSuffix:
                          description: Put after every resource's name.
                          type: string
                        namespace:
                          description: Moves every resource to this namespace.
                          type: string
                        patches:
                          description: More patches to apply.
                          items:
                            description: A strategic merge patch or a JSON patch.
                            properties:
                              options:
                                additionalProperties:
                                  type: boolean
                                description: Switches such as `allowNameChange`.
                                type: object
                              patch:
                                description: The patch itself.
                                type: string
                              path:
                                description: The file that holds the patch.
                                type: string
                              target:
                                description: 'The resources to patch: those that meet
                                  every condition given.'
                                properties:
                                  annotationSelector:
                                    description: A selector that their annotations
                                      match.
                                    type: string
                                  group:
                                    description: Their API group.
                                    type: string
                                  kind:
                                    description: Their kind.
                                    type: string
                                  labelSelector:
                                    description: A selector that their labels match.
                                    type: string
                                  name:
                                    description: Their name, or a pattern for it.
                                    type: string
                                  namespace:
                                    description: Their namespace.
                                    type: string
                                  version:
                                    description: Their API version.
                                    type: string
                                type: object
                            type: object
                          type: array
                        replicas:
                          description: Replacement replica counts.
                          items:
                            description: How many pods one workload runs.
                            properties:
                              count:
                                anyOf:
                                - type: integer
                                - type: string
                                description: The number of pods.
                                x-kubernetes-int-or-string: true
                              name:
                                description: The workload.
                                type: string
                            required:
                            - count
                            - name
                            type: object
                          type: array
                        version:
                          description: Which of the installed versions of Kustomize
                            to run.
                          type: string
                      type: object
                    path:
                      description: The folder within a Git repository.
                      type: string
                    plugin:
                      description: Settings for a tool that was added to Argo CD to
                        render manifests.
                      properties:
                        env:
                          description: Added to the plugin's environment.
                          items:
                            description: One variable of a plugin's environment.
                            properties:
                              name:
                                description: The variable.
                                type: string
                              value:
                                description: What it is set to.
                                type: string
                            required:
                            - name
                            - value
                            type: object
                          type: array
                        name:
                          description: The plugin to run. If unset, each one is asked
                            whether it recognizes the source.
                          type: string
                        parameters:
                          description: Values for the parameters that the plugin announces.
                          items:
                            description: One argument of a plugin, in one of three
                              forms.
                            properties:
                              array:
                                description: Its value, as a list.
                                items:
                                  type: string
                                type: array
                              map:
                                additionalProperties:
                                  type: string
                                description: Its value, as pairs.
                                type: object
                              name:
                                description: The parameter.
                                type: string
                              string:
                                description: Its value, as one string.
                                type: string
                            type: object
                          type: array
                      type: object
                    ref:
                      description: A name by which the application's other sources
                        can reach this one's files, as `$name`.
                      type: string
                    repoURL:
                      description: The repository's address.
                      type: string
                    targetRevision:
                      description: A branch, tag or commit, or a chart's version.
                        For Git, `HEAD` if unset.
                      type: string
                  required:
                  - repoURL
                  type: object
                type: array
              syncPolicy:
                description: When syncs start, and how they run.
                properties:
                  automated:
                    description: Makes the controller sync without being asked.
                    properties:
                      allowEmpty:
                        description: Go on even if the source yields no resources
                          at all.
                        type: boolean
                      prune:
                        description: Delete live resources that the source no longer
                          has.
                        type: boolean
                      selfHeal:
                        description: Undo changes that were made directly in the cluster.
                        type: boolean
                    type: object
                  managedNamespaceMetadata:
                    description: Metadata for the namespace that `CreateNamespace=true`
                      makes.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: The namespace's annotations.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: The namespace's labels.
                        type: object
                    type: object
                  retry:
                    description: What to do when a sync fails.
                    properties:
                      backoff:
                        description: How long to wait between tries.
                        properties:
                          duration:
                            description: The first wait, such as `5s`. A bare number
                              counts seconds.
                            type: string
                          factor:
                            description: Each wait is this many times the one before.
                            format: int64
                            type: integer
                          maxDuration:
                            description: The longest wait.
                            type: string
                        type: object
                      limit:
                        description: How many more times to try. A negative number
                          never gives up.
                        format: int64
                        type: integer
                    type: object
                  syncOptions:
                    description: Settings of the form `Key=value`, such as `CreateNamespace=true`.
                    items:
                      type: string
                    type: array
                type: object
            required:
            - destination
            - project
            type: object
          status:
            description: The application as the controller last saw it.
            properties:
              conditions:
                description: Errors and warnings that hold now.
                items:
                  description: Something about the application that needs attention.
                  properties:
                    lastTransitionTime:
                      description: When it arose.
                      format: date-time
                      type: string
                    message:
                      description: The particulars.
                      type: string
                    type:
                      description: The sort of trouble, such as `ComparisonError`.
                      type: string
                  required:
                  - message
                  - type
                  type: object
                type: array
              controllerNamespace:
                description: Where the controller in charge runs.
                type: string
              health:
                description: The health of the least healthy resource.
                properties:
                  message:
                    description: The reason.
                    type: string
                  status:
                    description: A word such as `Healthy`, `Progressing` or `Degraded`.
                    type: string
                type: object
              history:
                description: Past deployments, oldest first.
                items:
                  description: One finished sync, which can be rolled back to.
                  properties:
                    deployStartedAt:
                      description: When the sync began.
                      format: date-time
                      type: string
                    deployedAt:
                      description: When the sync ended.
                      format: date-time
                      type: string
                    id:
                      description: Counts up with each deployment.
                      format: int64
                      type: integer
                    initiatedBy:
                      description: Who asked for an operation.
                      properties:
                        automated:
                          description: Set if the controller began it by itself.
                          type: boolean
                        username:
                          description: The person, if it was one.
                          type: string
                      type: object
                    revision:
                      description: The revision that was deployed.
                      type: string
                    revisions:
                      description: The same, for each of several sources.
                      items:
                        type: string
                      type: array
                    source:
                      description: The source as it was then.
                      properties:
                        chart:
                          description: The chart within a Helm repository.
                          type: string
                        directory:
                          description: Settings for a folder of plain manifests and
                            Jsonnet.
                          properties:
                            exclude:
                              description: 'A glob: matching files are skipped.'
                              type: string
                            include:
                              description: 'A glob: only matching files are read.'
                              type: string
                            jsonnet:
                              description: What Jsonnet files are evaluated with.
                              properties:
                                extVars:
                                  description: Values for `std.extVar`.
                                  items:
                                    description: One input of a Jsonnet file.
                                    properties:
                                      code:
                                        description: Evaluate `value` as Jsonnet.
                                        type: boolean
                                      name:
                                        description: What the file calls it.
                                        type: string
                                      value:
                                        description: A string, or an expression if
                                          `code` is set.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                libs:
                                  description: More folders to import from.
                                  items:
                                    type: string
                                  type: array
                                tlas:
                                  description: Arguments for a file's top-level function.
                                  items:
                                    description: One input of a Jsonnet file.
                                    properties:
                                      code:
                                        description: Evaluate `value` as Jsonnet.
                                        type: boolean
                                      name:
                                        description: What the file calls it.
                                        type: string
                                      value:
                                        description: A string, or an expression if
                                          `code` is set.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                              type: object
                            recurse:
                              description: Read subfolders too.
                              type: boolean
                          type: object
                        helm:
                          description: How to render a Helm chart.
                          properties:
                            fileParameters:
                              description: Single values read from files, as with
                                `--set-file`.
                              items:
                                description: One value of a chart that a file holds.
                                properties:
                                  name:
                                    description: The value's path.
                                    type: string
                                  path:
                                    description: The file.
                                    type: string
                                type: object
                              type: array
                            ignoreMissingValueFiles:
                              description: Skip a file of values that does not exist,
                                instead of failing.
                              type: boolean
                            parameters:
                              description: Single values, as with `--set`.
                              items:
                                description: One value of a chart.
                                properties:
                                  forceString:
                                    description: Keep it a string even if it looks
                                      like a number or a boolean.
                                    type: boolean
                                  name:
                                    description: The value's path, such as `image.tag`.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                type: object
                              type: array
                            passCredentials:
                              description: Send the repository's credentials to other
                                hosts too.
                              type: boolean
                            releaseName:
                              description: What the chart sees as the release's name.
                                The application's name if unset.
                              type: string
                            skipCrds:
                              description: Leave out the chart's `crds/` folder.
                              type: boolean
                            valueFiles:
                              description: Files of values, of which later ones win.
                              items:
                                type: string
                              type: array
                            values:
                              description: Values as YAML text. Ignored when `valuesObject`
                                is set.
                              type: string
                            valuesObject:
                              description: Values as data.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            version:
                              description: The major version of Helm to run.
                              type: string
                          type: object
                        kustomize:
                          description: Changes to make to a kustomization before building
                            it.
                          properties:
                            commonAnnotations:
                              additionalProperties:
                                type: string
                              description: Annotations for every resource.
                              type: object
                            commonAnnotationsEnvsubst:
                              description: Expand environment variables in `commonAnnotations`.
                              type: boolean
                            commonLabels:
                              additionalProperties:
                                type: string
                              description: Labels for every resource.
                              type: object
                            components:
                              description: The folders of more components to include.
                              items:
                                type: string
                              type: array
                            forceCommonAnnotations:
                              description: Let `commonAnnotations` replace annotations
                                that the kustomization sets itself.
                              type: boolean
                            forceCommonLabels:
                              description: Let `commonLabels` replace labels that
                                the kustomization sets itself.
                              type: boolean
                            images:
                              description: Replacement images, each as `[old=]new[:tag]`.
                              items:
                                type: string
                              type: array
                            labelWithoutSelector:
                              description: Keep `commonLabels` out of selectors.
                              type: boolean
                            namePrefix:
                              description: Put before every resource's name.
                              type: string
                            nameSuffix:
                              description: Put after every resource's name.
                              type: string
                            namespace:
                              description: Moves every resource to this namespace.
                              type: string
                            patches:
                              description: More patches to apply.
                              items:
                                description: A strategic merge patch or a JSON patch.
                                properties:
                                  options:
                                    additionalProperties:
                                      type: boolean
                                    description: Switches such as `allowNameChange`.
                                    type: object
                                  patch:
                                    description: The patch itself.
                                    type: string
                                  path:
                                    description: The file that holds the patch.
                                    type: string
                                  target:
                                    description: 'The resources to patch: those that
                                      meet every condition given.'
                                    properties:
                                      annotationSelector:
                                        description: A selector that their annotations
                                          match.
                                        type: string
                                      group:
                                        description: Their API group.
                                        type: string
                                      kind:
                                        description: Their kind.
                                        type: string
                                      labelSelector:
                                        description: A selector that their labels
                                          match.
                                        type: string
                                      name:
                                        description: Their name, or a pattern for
                                          it.
                                        type: string
                                      namespace:
                                        description: Their namespace.
                                        type: string
                                      version:
                                        description: Their API version.
                                        type: string
                                    type: object
                                type: object
                              type: array
                            replicas:
                              description: Replacement replica counts.
                              items:
                                description: How many pods one workload runs.
                                properties:
                                  count:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: The number of pods.
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: The workload.
                                    type: string
                                required:
                                - count
                                - name
                                type: object
                              type: array
                            version:
                              description: Which of the installed versions of Kustomize
                                to run.
                              type: string
                          type: object
                        path:
                          description: The folder within a Git repository.
                          type: string
                        plugin:
                          description: Settings for a tool that was added to Argo
                            CD to render manifests.
                          properties:
                            env:
                              description: Added to the plugin's environment.
                              items:
                                description: One variable of a plugin's environment.
                                properties:
                                  name:
                                    description: The variable.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                            name:
                              description: The plugin to run. If unset, each one is
                                asked whether it recognizes the source.
                              type: string
                            parameters:
                              description: Values for the parameters that the plugin
                                announces.
                              items:
                                description: One argument of a plugin, in one of three
                                  forms.
                                properties:
                                  array:
                                    description: Its value, as a list.
                                    items:
                                      type: string
                                    type: array
                                  map:
                                    additionalProperties:
                                      type: string
                                    description: Its value, as pairs.
                                    type: object
                                  name:
                                    description: The parameter.
                                    type: string
                                  string:
                                    description: Its value, as one string.
                                    type: string
                                type: object
                              type: array
                          type: object
                        ref:
                          description: A name by which the application's other sources
                            can reach this one's files, as `$name`.
                          type: string
                        repoURL:
                          description: The repository's address.
                          type: string
                        targetRevision:
                          description: A branch, tag or commit, or a chart's version.
                            For Git, `HEAD` if unset.
                          type: string
                      required:
                      - repoURL
                      type: object
                    sources:
                      description: The same, for several sources.
                      items:
                        description: A place in a Git or Helm repository, and how
                          to turn it into manifests.
                        properties:
                          chart:
                            description: The chart within a Helm repository.
                            type: string
                          directory:
                            description: Settings for a folder of plain manifests
                              and Jsonnet.
                            properties:
                              exclude:
                                description: 'A glob: matching files are skipped.'
                                type: string
                              include:
                                description: 'A glob: only matching files are read.'
                                type: string
                              jsonnet:
                                description: What Jsonnet files are evaluated with.
                                properties:
                                  extVars:
                                    description: Values for `std.extVar`.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                  libs:
                                    description: More folders to import from.
                                    items:
                                      type: string
                                    type: array
                                  tlas:
                                    description: Arguments for a file's top-level
                                      function.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                type: object
                              recurse:
                                description: Read subfolders too.
                                type: boolean
                            type: object
                          helm:
                            description: How to render a Helm chart.
                            properties:
                              fileParameters:
                                description: Single values read from files, as with
                                  `--set-file`.
                                items:
                                  description: One value of a chart that a file holds.
                                  properties:
                                    name:
                                      description: The value's path.
                                      type: string
                                    path:
                                      description: The file.
                                      type: string
                                  type: object
                                type: array
                              ignoreMissingValueFiles:
                                description: Skip a file of values that does not exist,
                                  instead of failing.
                                type: boolean
                              parameters:
                                description: Single values, as with `--set`.
                                items:
                                  description: One value of a chart.
                                  properties:
                                    forceString:
                                      description: Keep it a string even if it looks
                                        like a number or a boolean.
                                      type: boolean
                                    name:
                                      description: The value's path, such as `image.tag`.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              passCredentials:
                                description: Send the repository's credentials to
                                  other hosts too.
                                type: boolean
                              releaseName:
                                description: What the chart sees as the release's
                                  name. The application's name if unset.
                                type: string
                              skipCrds:
                                description: Leave out the chart's `crds/` folder.
                                type: boolean
                              valueFiles:
                                description: Files of values, of which later ones
                                  win.
                                items:
                                  type: string
                                type: array
                              values:
                                description: Values as YAML text. Ignored when `valuesObject`
                                  is set.
                                type: string
                              valuesObject:
                                description: Values as data.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              version:
                                description: The major version of Helm to run.
                                type: string
                            type: object
                          kustomize:
                            description: Changes to make to a kustomization before
                              building it.
                            properties:
                              commonAnnotations:
                                additionalProperties:
                                  type: string
                                description: Annotations for every resource.
                                type: object
                              commonAnnotationsEnvsubst:
                                description: Expand environment variables in `commonAnnotations`.
                                type: boolean
                              commonLabels:
                                additionalProperties:
                                  type: string
                                description: Labels for every resource.
                                type: object
                              components:
                                description: The folders of more components to include.
                                items:
                                  type: string
                                type: array
                              forceCommonAnnotations:
                                description: Let `commonAnnotations` replace annotations
                                  that the kustomization sets itself.
                                type: boolean
                              forceCommonLabels:
                                description: Let `commonLabels` replace labels that
                                  the kustomization sets itself.
                                type: boolean
                              images:
                                description: Replacement images, each as `[old=]new[:tag]`.
                                items:
                                  type: string
                                type: array
                              labelWithoutSelector:
                                description: Keep `commonLabels` out of selectors.
                                type: boolean
                              namePrefix:
                                description: Put before every resource's name.
                                type: string
                              nameSuffix:
                                description: Put after every resource's name.
                                type: string
                              namespace:
                                description: Moves every resource to this namespace.
                                type: string
                              patches:
                                description: More patches to apply.
                                items:
                                  description: A strategic merge patch or a JSON patch.
                                  properties:
                                    options:
                                      additionalProperties:
                                        type: boolean
                                      description: Switches such as `allowNameChange`.
                                      type: object
                                    patch:
                                      description: The patch itself.
                                      type: string
                                    path:
                                      description: The file that holds the patch.
                                      type: string
                                    target:
                                      description: 'The resources to patch: those
                                        that meet every condition given.'
                                      properties:
                                        annotationSelector:
                                          description: A selector that their annotations
                                            match.
                                          type: string
                                        group:
                                          description: Their API group.
                                          type: string
                                        kind:
                                          description: Their kind.
                                          type: string
                                        labelSelector:
                                          description: A selector that their labels
                                            match.
                                          type: string
                                        name:
                                          description: Their name, or a pattern for
                                            it.
                                          type: string
                                        namespace:
                                          description: Their namespace.
                                          type: string
                                        version:
                                          description: Their API version.
                                          type: string
                                      type: object
                                  type: object
                                type: array
                              replicas:
                                description: Replacement replica counts.
                                items:
                                  description: How many pods one workload runs.
                                  properties:
                                    count:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: The number of pods.
                                      x-kubernetes-int-or-string: true
                                    name:
                                      description: The workload.
                                      type: string
                                  required:
                                  - count
                                  - name
                                  type: object
                                type: array
                              version:
                                description: Which of the installed versions of Kustomize
                                  to run.
                                type: string
                            type: object
                          path:
                            description: The folder within a Git repository.
                            type: string
                          plugin:
                            description: Settings for a tool that was added to Argo
                              CD to render manifests.
                            properties:
                              env:
                                description: Added to the plugin's environment.
                                items:
                                  description: One variable of a plugin's environment.
                                  properties:
                                    name:
                                      description: The variable.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                              name:
                                description: The plugin to run. If unset, each one
                                  is asked whether it recognizes the source.
                                type: string
                              parameters:
                                description: Values for the parameters that the plugin
                                  announces.
                                items:
                                  description: One argument of a plugin, in one of
                                    three forms.
                                  properties:
                                    array:
                                      description: Its value, as a list.
                                      items:
                                        type: string
                                      type: array
                                    map:
                                      additionalProperties:
                                        type: string
                                      description: Its value, as pairs.
                                      type: object
                                    name:
                                      description: The parameter.
                                      type: string
                                    string:
                                      description: Its value, as one string.
                                      type: string
                                  type: object
                                type: array
                            type: object
                          ref:
                            description: A name by which the application's other sources
                              can reach this one's files, as `$name`.
                            type: string
                          repoURL:
                            description: The repository's address.
                            type: string
                          targetRevision:
                            description: A branch, tag or commit, or a chart's version.
                              For Git, `HEAD` if unset.
                            type: string
                        required:
                        - repoURL
                        type: object
                      type: array
                  required:
                  - deployedAt
                  - id
                  type: object
                type: array
              observedAt:
                description: When the cluster was last looked at. No longer kept up
                  to date.
                format: date-time
                type: string
              operationState:
                description: The operation that is running, or else the last one.
                properties:
                  finishedAt:
                    description: When it ended.
                    format: date-time
                    type: string
                  message:
                    description: The latest word on progress or failure.
                    type: string
                  operation:
                    description: What was asked for.
                    properties:
                      info:
                        description: Facts to record with the operation.
                        items:
                          description: A labelled piece of text.
                          properties:
                            name:
                              description: The label.
                              type: string
                            value:
                              description: The text.
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                      initiatedBy:
                        description: Who asked for an operation.
                        properties:
                          automated:
                            description: Set if the controller began it by itself.
                            type: boolean
                          username:
                            description: The person, if it was one.
                            type: string
                        type: object
                      retry:
                        description: What to do when a sync fails.
                        properties:
                          backoff:
                            description: How long to wait between tries.
                            properties:
                              duration:
                                description: The first wait, such as `5s`. A bare
                                  number counts seconds.
                                type: string
                              factor:
                                description: Each wait is this many times the one
                                  before.
                                format: int64
                                type: integer
                              maxDuration:
                                description: The longest wait.
                                type: string
                            type: object
                          limit:
                            description: How many more times to try. A negative number
                              never gives up.
                            format: int64
                            type: integer
                        type: object
                      sync:
                        description: A request to make the cluster match the source.
                        properties:
                          dryRun:
                            description: Report what would happen and change nothing.
                            type: boolean
                          manifests:
                            description: Deploy these manifests instead of any source.
                            items:
                              type: string
                            type: array
                          prune:
                            description: Delete live resources that the source no
                              longer has.
                            type: boolean
                          resources:
                            description: Sync only these resources.
                            items:
                              description: One resource of a partial sync.
                              properties:
                                group:
                                  description: Its API group.
                                  type: string
                                kind:
                                  description: Its kind.
                                  type: string
                                name:
                                  description: Its name.
                                  type: string
                                namespace:
                                  description: Its namespace.
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                            type: array
                          revision:
                            description: Deploy this revision instead of the spec's.
                            type: string
                          revisions:
                            description: The same, with one revision for each of several
                              sources.
                            items:
                              type: string
                            type: array
                          source:
                            description: Deploy this source instead of the spec's,
                              as a rollback does.
                            properties:
                              chart:
                                description: The chart within a Helm repository.
                                type: string
                              directory:
                                description: Settings for a folder of plain manifests
                                  and Jsonnet.
                                properties:
                                  exclude:
                                    description: 'A glob: matching files are skipped.'
                                    type: string
                                  include:
                                    description: 'A glob: only matching files are
                                      read.'
                                    type: string
                                  jsonnet:
                                    description: What Jsonnet files are evaluated
                                      with.
                                    properties:
                                      extVars:
                                        description: Values for `std.extVar`.
                                        items:
                                          description: One input of a Jsonnet file.
                                          properties:
                                            code:
                                              description: Evaluate `value` as Jsonnet.
                                              type: boolean
                                            name:
                                              description: What the file calls it.
                                              type: string
                                            value:
                                              description: A string, or an expression
                                                if `code` is set.
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                      libs:
                                        description: More folders to import from.
                                        items:
                                          type: string
                                        type: array
                                      tlas:
                                        description: Arguments for a file's top-level
                                          function.
                                        items:
                                          description: One input of a Jsonnet file.
                                          properties:
                                            code:
                                              description: Evaluate `value` as Jsonnet.
                                              type: boolean
                                            name:
                                              description: What the file calls it.
                                              type: string
                                            value:
                                              description: A string, or an expression
                                                if `code` is set.
                                              type: string
                                          required:
                                          - name
                                          - value
                                          type: object
                                        type: array
                                    type: object
                                  recurse:
                                    description: Read subfolders too.
                                    type: boolean
                                type: object
                              helm:
                                description: How to render a Helm chart.
                                properties:
                                  fileParameters:
                                    description: Single values read from files, as
                                      with `--set-file`.
                                    items:
                                      description: One value of a chart that a file
                                        holds.
                                      properties:
                                        name:
                                          description: The value's path.
                                          type: string
                                        path:
                                          description: The file.
                                          type: string
                                      type: object
                                    type: array
                                  ignoreMissingValueFiles:
                                    description: Skip a file of values that does not
                                      exist, instead of failing.
                                    type: boolean
                                  parameters:
                                    description: Single values, as with `--set`.
                                    items:
                                      description: One value of a chart.
                                      properties:
                                        forceString:
                                          description: Keep it a string even if it
                                            looks like a number or a boolean.
                                          type: boolean
                                        name:
                                          description: The value's path, such as `image.tag`.
                                          type: string
                                        value:
                                          description: What it is set to.
                                          type: string
                                      type: object
                                    type: array
                                  passCredentials:
                                    description: Send the repository's credentials
                                      to other hosts too.
                                    type: boolean
                                  releaseName:
                                    description: What the chart sees as the release's
                                      name. The application's name if unset.
                                    type: string
                                  skipCrds:
                                    description: Leave out the chart's `crds/` folder.
                                    type: boolean
                                  valueFiles:
                                    description: Files of values, of which later ones
                                      win.
                                    items:
                                      type: string
                                    type: array
                                  values:
                                    description: Values as YAML text. Ignored when
                                      `valuesObject` is set.
                                    type: string
                                  valuesObject:
                                    description: Values as data.
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  version:
                                    description: The major version of Helm to run.
                                    type: string
                                type: object
                              kustomize:
                                description: Changes to make to a kustomization before
                                  building it.
                                properties:
                                  commonAnnotations:
                                    additionalProperties:
                                      type: string
                                    description: Annotations for every resource.
                                    type: object
                                  commonAnnotationsEnvsubst:
                                    description: Expand environment variables in `commonAnnotations`.
                                    type: boolean
                                  commonLabels:
                                    additionalProperties:
                                      type: string
                                    description: Labels for every resource.
                                    type: object
                                  components:
                                    description: The folders of more components to
                                      include.
                                    items:
                                      type: string
                                    type: array
                                  forceCommonAnnotations:
                                    description: Let `commonAnnotations` replace annotations
                                      that the kustomization sets itself.
                                    type: boolean
                                  forceCommonLabels:
                                    description: Let `commonLabels` replace labels
                                      that the kustomization sets itself.
                                    type: boolean
                                  images:
                                    description: Replacement images, each as `[old=]new[:tag]`.
                                    items:
                                      type: string
                                    type: array
                                  labelWithoutSelector:
                                    description: Keep `commonLabels` out of selectors.
                                    type: boolean
                                  namePrefix:
                                    description: Put before every resource's name.
                                    type: string
                                  nameSuffix:
                                    description: Put after every resource's name.
                                    type: string
                                  namespace:
                                    description: Moves every resource to this namespace.
                                    type: string
                                  patches:
                                    description: More patches to apply.
                                    items:
                                      description: A strategic merge patch or a JSON
                                        patch.
                                      properties:
                                        options:
                                          additionalProperties:
                                            type: boolean
                                          description: Switches such as `allowNameChange`.
                                          type: object
                                        patch:
                                          description: The patch itself.
                                          type: string
                                        path:
                                          description: The file that holds the patch.
                                          type: string
                                        target:
                                          description: 'The resources to patch: those
                                            that meet every condition given.'
                                          properties:
                                            annotationSelector:
                                              description: A selector that their annotations
                                                match.
                                              type: string
                                            group:
                                              description: Their API group.
                                              type: string
                                            kind:
                                              description: Their kind.
                                              type: string
                                            labelSelector:
                                              description: A selector that their labels
                                                match.
                                              type: string
                                            name:
                                              description: Their name, or a pattern
                                                for it.
                                              type: string
                                            namespace:
                                              description: Their namespace.
                                              type: string
                                            version:
                                              description: Their API version.
                                              type: string
                                          type: object
                                      type: object
                                    type: array
                                  replicas:
                                    description: Replacement replica counts.
                                    items:
                                      description: How many pods one workload runs.
                                      properties:
                                        count:
                                          anyOf:
                                          - type: integer
                                          - type: string
                                          description: The number of pods.
                                          x-kubernetes-int-or-string: true
                                        name:
                                          description: The workload.
                                          type: string
                                      required:
                                      - count
                                      - name
                                      type: object
                                    type: array
                                  version:
                                    description: Which of the installed versions of
                                      Kustomize to run.
                                    type: string
                                type: object
                              path:
                                description: The folder within a Git repository.
                                type: string
                              plugin:
                                description: Settings for a tool that was added to
                                  Argo CD to render manifests.
                                properties:
                                  env:
                                    description: Added to the plugin's environment.
                                    items:
                                      description: One variable of a plugin's environment.
                                      properties:
                                        name:
                                          description: The variable.
                                          type: string
                                        value:
                                          description: What it is set to.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                  name:
                                    description: The plugin to run. If unset, each
                                      one is asked whether it recognizes the source.
                                    type: string
                                  parameters:
                                    description: Values for the parameters that the
                                      plugin announces.
                                    items:
                                      description: One argument of a plugin, in one
                                        of three forms.
                                      properties:
                                        array:
                                          description: Its value, as a list.
                                          items:
                                            type: string
                                          type: array
                                        map:
                                          additionalProperties:
                                            type: string
                                          description: Its value, as pairs.
                                          type: object
                                        name:
                                          description: The parameter.
                                          type: string
                                        string:
                                          description: Its value, as one string.
                                          type: string
                                      type: object
                                    type: array
                                type: object
                              ref:
                                description: A name by which the application's other
                                  sources can reach this one's files, as `$name`.
                                type: string
                              repoURL:
                                description: The repository's address.
                                type: string
                              targetRevision:
                                description: A branch, tag or commit, or a chart's
                                  version. For Git, `HEAD` if unset.
                                type: string
                            required:
                            - repoURL
                            type: object
                          sources:
                            description: The same, for several sources.
                            items:
                              description: A place in a Git or Helm repository, and
                                how to turn it into manifests.
                              properties:
                                chart:
                                  description: The chart within a Helm repository.
                                  type: string
                                directory:
                                  description: Settings for a folder of plain manifests
                                    and Jsonnet.
                                  properties:
                                    exclude:
                                      description: 'A glob: matching files are skipped.'
                                      type: string
                                    include:
                                      description: 'A glob: only matching files are
                                        read.'
                                      type: string
                                    jsonnet:
                                      description: What Jsonnet files are evaluated
                                        with.
                                      properties:
                                        extVars:
                                          description: Values for `std.extVar`.
                                          items:
                                            description: One input of a Jsonnet file.
                                            properties:
                                              code:
                                                description: Evaluate `value` as Jsonnet.
                                                type: boolean
                                              name:
                                                description: What the file calls it.
                                                type: string
                                              value:
                                                description: A string, or an expression
                                                  if `code` is set.
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                        libs:
                                          description: More folders to import from.
                                          items:
                                            type: string
                                          type: array
                                        tlas:
                                          description: Arguments for a file's top-level
                                            function.
                                          items:
                                            description: One input of a Jsonnet file.
                                            properties:
                                              code:
                                                description: Evaluate `value` as Jsonnet.
                                                type: boolean
                                              name:
                                                description: What the file calls it.
                                                type: string
                                              value:
                                                description: A string, or an expression
                                                  if `code` is set.
                                                type: string
                                            required:
                                            - name
                                            - value
                                            type: object
                                          type: array
                                      type: object
                                    recurse:
                                      description: Read subfolders too.
                                      type: boolean
                                  type: object
                                helm:
                                  description: How to render a Helm chart.
                                  properties:
                                    fileParameters:
                                      description: Single values read from files,
                                        as with `--set-file`.
                                      items:
                                        description: One value of a chart that a file
                                          holds.
                                        properties:
                                          name:
                                            description: The value's path.
                                            type: string
                                          path:
                                            description: The file.
                                            type: string
                                        type: object
                                      type: array
                                    ignoreMissingValueFiles:
                                      description: Skip a file of values that does
                                        not exist, instead of failing.
                                      type: boolean
                                    parameters:
                                      description: Single values, as with `--set`.
                                      items:
                                        description: One value of a chart.
                                        properties:
                                          forceString:
                                            description: Keep it a string even if
                                              it looks like a number or a boolean.
                                            type: boolean
                                          name:
                                            description: The value's path, such as
                                              `image.tag`.
                                            type: string
                                          value:
                                            description: What it is set to.
                                            type: string
                                        type: object
                                      type: array
                                    passCredentials:
                                      description: Send the repository's credentials
                                        to other hosts too.
                                      type: boolean
                                    releaseName:
                                      description: What the chart sees as the release's
                                        name. The application's name if unset.
                                      type: string
                                    skipCrds:
                                      description: Leave out the chart's `crds/` folder.
                                      type: boolean
                                    valueFiles:
                                      description: Files of values, of which later
                                        ones win.
                                      items:
                                        type: string
                                      type: array
                                    values:
                                      description: Values as YAML text. Ignored when
                                        `valuesObject` is set.
                                      type: string
                                    valuesObject:
                                      description: Values as data.
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    version:
                                      description: The major version of Helm to run.
                                      type: string
                                  type: object
                                kustomize:
                                  description: Changes to make to a kustomization
                                    before building it.
                                  properties:
                                    commonAnnotations:
                                      additionalProperties:
                                        type: string
                                      description: Annotations for every resource.
                                      type: object
                                    commonAnnotationsEnvsubst:
                                      description: Expand environment variables in
                                        `commonAnnotations`.
                                      type: boolean
                                    commonLabels:
                                      additionalProperties:
                                        type: string
                                      description: Labels for every resource.
                                      type: object
                                    components:
                                      description: The folders of more components
                                        to include.
                                      items:
                                        type: string
                                      type: array
                                    forceCommonAnnotations:
                                      description: Let `commonAnnotations` replace
                                        annotations that the kustomization sets itself.
                                      type: boolean
                                    forceCommonLabels:
                                      description: Let `commonLabels` replace labels
                                        that the kustomization sets itself.
                                      type: boolean
                                    images:
                                      description: Replacement images, each as `[old=]new[:tag]`.
                                      items:
                                        type: string
                                      type: array
                                    labelWithoutSelector:
                                      description: Keep `commonLabels` out of selectors.
                                      type: boolean
                                    namePrefix:
                                      description: Put before every resource's name.
                                      type: string
                                    nameSuffix:
                                      description: Put after every resource's name.
                                      type: string
                                    namespace:
                                      description: Moves every resource to this namespace.
                                      type: string
                                    patches:
                                      description: More patches to apply.
                                      items:
                                        description: A strategic merge patch or a
                                          JSON patch.
                                        properties:
                                          options:
                                            additionalProperties:
                                              type: boolean
                                            description: Switches such as `allowNameChange`.
                                            type: object
                                          patch:
                                            description: The patch itself.
                                            type: string
                                          path:
                                            description: The file that holds the patch.
                                            type: string
                                          target:
                                            description: 'The resources to patch:
                                              those that meet every condition given.'
                                            properties:
                                              annotationSelector:
                                                description: A selector that their
                                                  annotations match.
                                                type: string
                                              group:
                                                description: Their API group.
                                                type: string
                                              kind:
                                                description: Their kind.
                                                type: string
                                              labelSelector:
                                                description: A selector that their
                                                  labels match.
                                                type: string
                                              name:
                                                description: Their name, or a pattern
                                                  for it.
                                                type: string
                                              namespace:
                                                description: Their namespace.
                                                type: string
                                              version:
                                                description: Their API version.
                                                type: string
                                            type: object
                                        type: object
                                      type: array
                                    replicas:
                                      description: Replacement replica counts.
                                      items:
                                        description: How many pods one workload runs.
                                        properties:
                                          count:
                                            anyOf:
                                            - type: integer
                                            - type: string
                                            description: The number of pods.
                                            x-kubernetes-int-or-string: true
                                          name:
                                            description: The workload.
                                            type: string
                                        required:
                                        - count
                                        - name
                                        type: object
                                      type: array
                                    version:
                                      description: Which of the installed versions
                                        of Kustomize to run.
                                      type: string
                                  type: object
                                path:
                                  description: The folder within a Git repository.
                                  type: string
                                plugin:
                                  description: Settings for a tool that was added
                                    to Argo CD to render manifests.
                                  properties:
                                    env:
                                      description: Added to the plugin's environment.
                                      items:
                                        description: One variable of a plugin's environment.
                                        properties:
                                          name:
                                            description: The variable.
                                            type: string
                                          value:
                                            description: What it is set to.
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                    name:
                                      description: The plugin to run. If unset, each
                                        one is asked whether it recognizes the source.
                                      type: string
                                    parameters:
                                      description: Values for the parameters that
                                        the plugin announces.
                                      items:
                                        description: One argument of a plugin, in
                                          one of three forms.
                                        properties:
                                          array:
                                            description: Its value, as a list.
                                            items:
                                              type: string
                                            type: array
                                          map:
                                            additionalProperties:
                                              type: string
                                            description: Its value, as pairs.
                                            type: object
                                          name:
                                            description: The parameter.
                                            type: string
                                          string:
                                            description: Its value, as one string.
                                            type: string
                                        type: object
                                      type: array
                                  type: object
                                ref:
                                  description: A name by which the application's other
                                    sources can reach this one's files, as `$name`.
                                  type: string
                                repoURL:
                                  description: The repository's address.
                                  type: string
                                targetRevision:
                                  description: A branch, tag or commit, or a chart's
                                    version. For Git, `HEAD` if unset.
                                  type: string
                              required:
                              - repoURL
                              type: object
                            type: array
                          syncOptions:
                            description: Settings of the form `Key=value`, for this
                              sync alone.
                            items:
                              type: string
                            type: array
                          syncStrategy:
                            description: Whether a sync runs hooks. By default it
                              does.
                            properties:
                              apply:
                                description: Apply the manifests and run no hooks.
                                properties:
                                  force:
                                    description: Delete and recreate a resource that
                                      cannot be patched.
                                    type: boolean
                                type: object
                              hook:
                                description: Run the hooks around applying the manifests.
                                properties:
                                  force:
                                    description: Delete and recreate a resource that
                                      cannot be patched.
                                    type: boolean
                                type: object
                            type: object
                        type: object
                    type: object
                  phase:
                    description: '`Running`, `Terminating`, `Succeeded`, `Failed`
                      or `Error`.'
                    type: string
                  retryCount:
                    description: How many tries have followed the first.
                    format: int64
                    type: integer
                  startedAt:
                    description: When it began.
                    format: date-time
                    type: string
                  syncResult:
                    description: What a sync deployed.
                    properties:
                      managedNamespaceMetadata:
                        description: Metadata for the namespace that `CreateNamespace=true`
                          makes.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: The namespace's annotations.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: The namespace's labels.
                            type: object
                        type: object
                      resources:
                        description: What happened to each resource.
                        items:
                          description: What a sync did with one resource or hook.
                          properties:
                            group:
                              description: Its API group.
                              type: string
                            hookPhase:
                              description: How far it has got.
                              type: string
                            hookType:
                              description: For a hook, the stage that it belongs to.
                              type: string
                            kind:
                              description: Its kind.
                              type: string
                            message:
                              description: What the cluster answered.
                              type: string
                            name:
                              description: Its name.
                              type: string
                            namespace:
                              description: Its namespace.
                              type: string
                            status:
                              description: Whether it was applied, pruned, skipped
                                or refused.
                              type: string
                            syncPhase:
                              description: The stage of the sync that handled it.
                              type: string
                            version:
                              description: Its API version.
                              type: string
                          required:
                          - group
                          - kind
                          - name
                          - namespace
                          - version
                          type: object
                        type: array
                      revision:
                        description: The revision that was deployed.
                        type: string
                      revisions:
                        description: The same, for each of several sources.
                        items:
                          type: string
                        type: array
                      source:
                        description: The source as it was for this sync.
                        properties:
                          chart:
                            description: The chart within a Helm repository.
                            type: string
                          directory:
                            description: Settings for a folder of plain manifests
                              and Jsonnet.
                            properties:
                              exclude:
                                description: 'A glob: matching files are skipped.'
                                type: string
                              include:
                                description: 'A glob: only matching files are read.'
                                type: string
                              jsonnet:
                                description: What Jsonnet files are evaluated with.
                                properties:
                                  extVars:
                                    description: Values for `std.extVar`.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                  libs:
                                    description: More folders to import from.
                                    items:
                                      type: string
                                    type: array
                                  tlas:
                                    description: Arguments for a file's top-level
                                      function.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                type: object
                              recurse:
                                description: Read subfolders too.
                                type: boolean
                            type: object
                          helm:
                            description: How to render a Helm chart.
                            properties:
                              fileParameters:
                                description: Single values read from files, as with
                                  `--set-file`.
                                items:
                                  description: One value of a chart that a file holds.
                                  properties:
                                    name:
                                      description: The value's path.
                                      type: string
                                    path:
                                      description: The file.
                                      type: string
                                  type: object
                                type: array
                              ignoreMissingValueFiles:
                                description: Skip a file of values that does not exist,
                                  instead of failing.
                                type: boolean
                              parameters:
                                description: Single values, as with `--set`.
                                items:
                                  description: One value of a chart.
                                  properties:
                                    forceString:
                                      description: Keep it a string even if it looks
                                        like a number or a boolean.
                                      type: boolean
                                    name:
                                      description: The value's path, such as `image.tag`.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              passCredentials:
                                description: Send the repository's credentials to
                                  other hosts too.
                                type: boolean
                              releaseName:
                                description: What the chart sees as the release's
                                  name. The application's name if unset.
                                type: string
                              skipCrds:
                                description: Leave out the chart's `crds/` folder.
                                type: boolean
                              valueFiles:
                                description: Files of values, of which later ones
                                  win.
                                items:
                                  type: string
                                type: array
                              values:
                                description: Values as YAML text. Ignored when `valuesObject`
                                  is set.
                                type: string
                              valuesObject:
                                description: Values as data.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              version:
                                description: The major version of Helm to run.
                                type: string
                            type: object
                          kustomize:
                            description: Changes to make to a kustomization before
                              building it.
                            properties:
                              commonAnnotations:
                                additionalProperties:
                                  type: string
                                description: Annotations for every resource.
                                type: object
                              commonAnnotationsEnvsubst:
                                description: Expand environment variables in `commonAnnotations`.
                                type: boolean
                              commonLabels:
                                additionalProperties:
                                  type: string
                                description: Labels for every resource.
                                type: object
                              components:
                                description: The folders of more components to include.
                                items:
                                  type: string
                                type: array
                              forceCommonAnnotations:
                                description: Let `commonAnnotations` replace annotations
                                  that the kustomization sets itself.
                                type: boolean
                              forceCommonLabels:
                                description: Let `commonLabels` replace labels that
                                  the kustomization sets itself.
                                type: boolean
                              images:
                                description: Replacement images, each as `[old=]new[:tag]`.
                                items:
                                  type: string
                                type: array
                              labelWithoutSelector:
                                description: Keep `commonLabels` out of selectors.
                                type: boolean
                              namePrefix:
                                description: Put before every resource's name.
                                type: string
                              nameSuffix:
                                description: Put after every resource's name.
                                type: string
                              namespace:
                                description: Moves every resource to this namespace.
                                type: string
                              patches:
                                description: More patches to apply.
                                items:
                                  description: A strategic merge patch or a JSON patch.
                                  properties:
                                    options:
                                      additionalProperties:
                                        type: boolean
                                      description: Switches such as `allowNameChange`.
                                      type: object
                                    patch:
                                      description: The patch itself.
                                      type: string
                                    path:
                                      description: The file that holds the patch.
                                      type: string
                                    target:
                                      description: 'The resources to patch: those
                                        that meet every condition given.'
                                      properties:
                                        annotationSelector:
                                          description: A selector that their annotations
                                            match.
                                          type: string
                                        group:
                                          description: Their API group.
                                          type: string
                                        kind:
                                          description: Their kind.
                                          type: string
                                        labelSelector:
                                          description: A selector that their labels
                                            match.
                                          type: string
                                        name:
                                          description: Their name, or a pattern for
                                            it.
                                          type: string
                                        namespace:
                                          description: Their namespace.
                                          type: string
                                        version:
                                          description: Their API version.
                                          type: string
                                      type: object
                                  type: object
                                type: array
                              replicas:
                                description: Replacement replica counts.
                                items:
                                  description: How many pods one workload runs.
                                  properties:
                                    count:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: The number of pods.
                                      x-kubernetes-int-or-string: true
                                    name:
                                      description: The workload.
                                      type: string
                                  required:
                                  - count
                                  - name
                                  type: object
                                type: array
                              version:
                                description: Which of the installed versions of Kustomize
                                  to run.
                                type: string
                            type: object
                          path:
                            description: The folder within a Git repository.
                            type: string
                          plugin:
                            description: Settings for a tool that was added to Argo
                              CD to render manifests.
                            properties:
                              env:
                                description: Added to the plugin's environment.
                                items:
                                  description: One variable of a plugin's environment.
                                  properties:
                                    name:
                                      description: The variable.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                              name:
                                description: The plugin to run. If unset, each one
                                  is asked whether it recognizes the source.
                                type: string
                              parameters:
                                description: Values for the parameters that the plugin
                                  announces.
                                items:
                                  description: One argument of a plugin, in one of
                                    three forms.
                                  properties:
                                    array:
                                      description: Its value, as a list.
                                      items:
                                        type: string
                                      type: array
                                    map:
                                      additionalProperties:
                                        type: string
                                      description: Its value, as pairs.
                                      type: object
                                    name:
                                      description: The parameter.
                                      type: string
                                    string:
                                      description: Its value, as one string.
                                      type: string
                                  type: object
                                type: array
                            type: object
                          ref:
                            description: A name by which the application's other sources
                              can reach this one's files, as `$name`.
                            type: string
                          repoURL:
                            description: The repository's address.
                            type: string
                          targetRevision:
                            description: A branch, tag or commit, or a chart's version.
                              For Git, `HEAD` if unset.
                            type: string
                        required:
                        - repoURL
                        type: object
                      sources:
                        description: The same, for several sources.
                        items:
                          description: A place in a Git or Helm repository, and how
                            to turn it into manifests.
                          properties:
                            chart:
                              description: The chart within a Helm repository.
                              type: string
                            directory:
                              description: Settings for a folder of plain manifests
                                and Jsonnet.
                              properties:
                                exclude:
                                  description: 'A glob: matching files are skipped.'
                                  type: string
                                include:
                                  description: 'A glob: only matching files are read.'
                                  type: string
                                jsonnet:
                                  description: What Jsonnet files are evaluated with.
                                  properties:
                                    extVars:
                                      description: Values for `std.extVar`.
                                      items:
                                        description: One input of a Jsonnet file.
                                        properties:
                                          code:
                                            description: Evaluate `value` as Jsonnet.
                                            type: boolean
                                          name:
                                            description: What the file calls it.
                                            type: string
                                          value:
                                            description: A string, or an expression
                                              if `code` is set.
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                    libs:
                                      description: More folders to import from.
                                      items:
                                        type: string
                                      type: array
                                    tlas:
                                      description: Arguments for a file's top-level
                                        function.
                                      items:
                                        description: One input of a Jsonnet file.
                                        properties:
                                          code:
                                            description: Evaluate `value` as Jsonnet.
                                            type: boolean
                                          name:
                                            description: What the file calls it.
                                            type: string
                                          value:
                                            description: A string, or an expression
                                              if `code` is set.
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                  type: object
                                recurse:
                                  description: Read subfolders too.
                                  type: boolean
                              type: object
                            helm:
                              description: How to render a Helm chart.
                              properties:
                                fileParameters:
                                  description: Single values read from files, as with
                                    `--set-file`.
                                  items:
                                    description: One value of a chart that a file
                                      holds.
                                    properties:
                                      name:
                                        description: The value's path.
                                        type: string
                                      path:
                                        description: The file.
                                        type: string
                                    type: object
                                  type: array
                                ignoreMissingValueFiles:
                                  description: Skip a file of values that does not
                                    exist, instead of failing.
                                  type: boolean
                                parameters:
                                  description: Single values, as with `--set`.
                                  items:
                                    description: One value of a chart.
                                    properties:
                                      forceString:
                                        description: Keep it a string even if it looks
                                          like a number or a boolean.
                                        type: boolean
                                      name:
                                        description: The value's path, such as `image.tag`.
                                        type: string
                                      value:
                                        description: What it is set to.
                                        type: string
                                    type: object
                                  type: array
                                passCredentials:
                                  description: Send the repository's credentials to
                                    other hosts too.
                                  type: boolean
                                releaseName:
                                  description: What the chart sees as the release's
                                    name. The application's name if unset.
                                  type: string
                                skipCrds:
                                  description: Leave out the chart's `crds/` folder.
                                  type: boolean
                                valueFiles:
                                  description: Files of values, of which later ones
                                    win.
                                  items:
                                    type: string
                                  type: array
                                values:
                                  description: Values as YAML text. Ignored when `valuesObject`
                                    is set.
                                  type: string
                                valuesObject:
                                  description: Values as data.
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                version:
                                  description: The major version of Helm to run.
                                  type: string
                              type: object
                            kustomize:
                              description: Changes to make to a kustomization before
                                building it.
                              properties:
                                commonAnnotations:
                                  additionalProperties:
                                    type: string
                                  description: Annotations for every resource.
                                  type: object
                                commonAnnotationsEnvsubst:
                                  description: Expand environment variables in `commonAnnotations`.
                                  type: boolean
                                commonLabels:
                                  additionalProperties:
                                    type: string
                                  description: Labels for every resource.
                                  type: object
                                components:
                                  description: The folders of more components to include.
                                  items:
                                    type: string
                                  type: array
                                forceCommonAnnotations:
                                  description: Let `commonAnnotations` replace annotations
                                    that the kustomization sets itself.
                                  type: boolean
                                forceCommonLabels:
                                  description: Let `commonLabels` replace labels that
                                    the kustomization sets itself.
                                  type: boolean
                                images:
                                  description: Replacement images, each as `[old=]new[:tag]`.
                                  items:
                                    type: string
                                  type: array
                                labelWithoutSelector:
                                  description: Keep `commonLabels` out of selectors.
                                  type: boolean
                                namePrefix:
                                  description: Put before every resource's name.
                                  type: string
                                nameSuffix:
                                  description: Put after every resource's name.
                                  type: string
                                namespace:
                                  description: Moves every resource to this namespace.
                                  type: string
                                patches:
                                  description: More patches to apply.
                                  items:
                                    description: A strategic merge patch or a JSON
                                      patch.
                                    properties:
                                      options:
                                        additionalProperties:
                                          type: boolean
                                        description: Switches such as `allowNameChange`.
                                        type: object
                                      patch:
                                        description: The patch itself.
                                        type: string
                                      path:
                                        description: The file that holds the patch.
                                        type: string
                                      target:
                                        description: 'The resources to patch: those
                                          that meet every condition given.'
                                        properties:
                                          annotationSelector:
                                            description: A selector that their annotations
                                              match.
                                            type: string
                                          group:
                                            description: Their API group.
                                            type: string
                                          kind:
                                            description: Their kind.
                                            type: string
                                          labelSelector:
                                            description: A selector that their labels
                                              match.
                                            type: string
                                          name:
                                            description: Their name, or a pattern
                                              for it.
                                            type: string
                                          namespace:
                                            description: Their namespace.
                                            type: string
                                          version:
                                            description: Their API version.
                                            type: string
                                        type: object
                                    type: object
                                  type: array
                                replicas:
                                  description: Replacement replica counts.
                                  items:
                                    description: How many pods one workload runs.
                                    properties:
                                      count:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        description: The number of pods.
                                        x-kubernetes-int-or-string: true
                                      name:
                                        description: The workload.
                                        type: string
                                    required:
                                    - count
                                    - name
                                    type: object
                                  type: array
                                version:
                                  description: Which of the installed versions of
                                    Kustomize to run.
                                  type: string
                              type: object
                            path:
                              description: The folder within a Git repository.
                              type: string
                            plugin:
                              description: Settings for a tool that was added to Argo
                                CD to render manifests.
                              properties:
                                env:
                                  description: Added to the plugin's environment.
                                  items:
                                    description: One variable of a plugin's environment.
                                    properties:
                                      name:
                                        description: The variable.
                                        type: string
                                      value:
                                        description: What it is set to.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                name:
                                  description: The plugin to run. If unset, each one
                                    is asked whether it recognizes the source.
                                  type: string
                                parameters:
                                  description: Values for the parameters that the
                                    plugin announces.
                                  items:
                                    description: One argument of a plugin, in one
                                      of three forms.
                                    properties:
                                      array:
                                        description: Its value, as a list.
                                        items:
                                          type: string
                                        type: array
                                      map:
                                        additionalProperties:
                                          type: string
                                        description: Its value, as pairs.
                                        type: object
                                      name:
                                        description: The parameter.
                                        type: string
                                      string:
                                        description: Its value, as one string.
                                        type: string
                                    type: object
                                  type: array
                              type: object
                            ref:
                              description: A name by which the application's other
                                sources can reach this one's files, as `$name`.
                              type: string
                            repoURL:
                              description: The repository's address.
                              type: string
                            targetRevision:
                              description: A branch, tag or commit, or a chart's version.
                                For Git, `HEAD` if unset.
                              type: string
                          required:
                          - repoURL
                          type: object
                        type: array
                    required:
                    - revision
                    type: object
                required:
                - operation
                - phase
                - startedAt
                type: object
              reconciledAt:
                description: When the cluster was last compared with a freshly fetched
                  source.
                format: date-time
                type: string
              resourceHealthSource:
                description: Whether each resource's health is kept here or in the
                  controller's cache.
                type: string
              resources:
                description: The resources that belong to the application.
                items:
                  description: The state of one managed resource.
                  properties:
                    group:
                      description: Its API group.
                      type: string
                    health:
                      description: Whether something works.
                      properties:
                        message:
                          description: The reason.
                          type: string
                        status:
                          description: A word such as `Healthy`, `Progressing` or
                            `Degraded`.
                          type: string
                      type: object
                    hook:
                      description: Set if it is a hook.
                      type: boolean
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      type: string
                    requiresPruning:
                      description: Set if the source no longer has it.
                      type: boolean
                    status:
                      description: Whether it matches the source.
                      type: string
                    syncWave:
                      description: Its turn within a sync. Lower goes first.
                      format: int64
                      type: integer
                    version:
                      description: Its API version.
                      type: string
                  type: object
                type: array
              sourceType:
                description: The tool that renders the source.
                type: string
              sourceTypes:
                description: The same, for each of several sources.
                items:
                  type: string
                type: array
              summary:
                description: What the application's resources add up to.
                properties:
                  externalURLs:
                    description: The addresses at which it can be reached from outside.
                    items:
                      type: string
                    type: array
                  images:
                    description: The container images in use.
                    items:
                      type: string
                    type: array
                type: object
              sync:
                description: Whether the cluster matches the source.
                properties:
                  comparedTo:
                    description: The parts of the spec that the last comparison used.
                    properties:
                      destination:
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
                            description: The address of the cluster's API. Set this
                              or `name`.
                            type: string
                        type: object
                      ignoreDifferences:
                        description: The fields that were left out.
                        items:
                          description: Fields of some resources that comparing leaves
                            out.
                          properties:
                            group:
                              description: The resources' API group. Empty is the
                                core group.
                              type: string
                            jqPathExpressions:
                              description: The fields, as jq paths.
                              items:
                                type: string
                              type: array
                            jsonPointers:
                              description: The fields, as JSON pointers.
                              items:
                                type: string
                              type: array
                            kind:
                              description: The resources' kind.
                              type: string
                            managedFieldsManagers:
                              description: Field managers, all of whose fields are
                                left out.
                              items:
                                type: string
                              type: array
                            name:
                              description: Only resources of this name.
                              type: string
                            namespace:
                              description: Only resources in this namespace.
                              type: string
                          required:
                          - kind
                          type: object
                        type: array
                      source:
                        description: The only source.
                        properties:
                          chart:
                            description: The chart within a Helm repository.
                            type: string
                          directory:
                            description: Settings for a folder of plain manifests
                              and Jsonnet.
                            properties:
                              exclude:
                                description: 'A glob: matching files are skipped.'
                                type: string
                              include:
                                description: 'A glob: only matching files are read.'
                                type: string
                              jsonnet:
                                description: What Jsonnet files are evaluated with.
                                properties:
                                  extVars:
                                    description: Values for `std.extVar`.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                  libs:
                                    description: More folders to import from.
                                    items:
                                      type: string
                                    type: array
                                  tlas:
                                    description: Arguments for a file's top-level
                                      function.
                                    items:
                                      description: One input of a Jsonnet file.
                                      properties:
                                        code:
                                          description: Evaluate `value` as Jsonnet.
                                          type: boolean
                                        name:
                                          description: What the file calls it.
                                          type: string
                                        value:
                                          description: A string, or an expression
                                            if `code` is set.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                type: object
                              recurse:
                                description: Read subfolders too.
                                type: boolean
                            type: object
                          helm:
                            description: How to render a Helm chart.
                            properties:
                              fileParameters:
                                description: Single values read from files, as with
                                  `--set-file`.
                                items:
                                  description: One value of a chart that a file holds.
                                  properties:
                                    name:
                                      description: The value's path.
                                      type: string
                                    path:
                                      description: The file.
                                      type: string
                                  type: object
                                type: array
                              ignoreMissingValueFiles:
                                description: Skip a file of values that does not exist,
                                  instead of failing.
                                type: boolean
                              parameters:
                                description: Single values, as with `--set`.
                                items:
                                  description: One value of a chart.
                                  properties:
                                    forceString:
                                      description: Keep it a string even if it looks
                                        like a number or a boolean.
                                      type: boolean
                                    name:
                                      description: The value's path, such as `image.tag`.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              passCredentials:
                                description: Send the repository's credentials to
                                  other hosts too.
                                type: boolean
                              releaseName:
                                description: What the chart sees as the release's
                                  name. The application's name if unset.
                                type: string
                              skipCrds:
                                description: Leave out the chart's `crds/` folder.
                                type: boolean
                              valueFiles:
                                description: Files of values, of which later ones
                                  win.
                                items:
                                  type: string
                                type: array
                              values:
                                description: Values as YAML text. Ignored when `valuesObject`
                                  is set.
                                type: string
                              valuesObject:
                                description: Values as data.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              version:
                                description: The major version of Helm to run.
                                type: string
                            type: object
                          kustomize:
                            description: Changes to make to a kustomization before
                              building it.
                            properties:
                              commonAnnotations:
                                additionalProperties:
                                  type: string
                                description: Annotations for every resource.
                                type: object
                              commonAnnotationsEnvsubst:
                                description: Expand environment variables in `commonAnnotations`.
                                type: boolean
                              commonLabels:
                                additionalProperties:
                                  type: string
                                description: Labels for every resource.
                                type: object
                              components:
                                description: The folders of more components to include.
                                items:
                                  type: string
                                type: array
                              forceCommonAnnotations:
                                description: Let `commonAnnotations` replace annotations
                                  that the kustomization sets itself.
                                type: boolean
                              forceCommonLabels:
                                description: Let `commonLabels` replace labels that
                                  the kustomization sets itself.
                                type: boolean
                              images:
                                description: Replacement images, each as `[old=]new[:tag]`.
                                items:
                                  type: string
                                type: array
                              labelWithoutSelector:
                                description: Keep `commonLabels` out of selectors.
                                type: boolean
                              namePrefix:
                                description: Put before every resource's name.
                                type: string
                              nameSuffix:
                                description: Put after every resource's name.
                                type: string
                              namespace:
                                description: Moves every resource to this namespace.
                                type: string
                              patches:
                                description: More patches to apply.
                                items:
                                  description: A strategic merge patch or a JSON patch.
                                  properties:
                                    options:
                                      additionalProperties:
                                        type: boolean
                                      description: Switches such as `allowNameChange`.
                                      type: object
                                    patch:
                                      description: The patch itself.
                                      type: string
                                    path:
                                      description: The file that holds the patch.
                                      type: string
                                    target:
                                      description: 'The resources to patch: those
                                        that meet every condition given.'
                                      properties:
                                        annotationSelector:
                                          description: A selector that their annotations
                                            match.
                                          type: string
                                        group:
                                          description: Their API group.
                                          type: string
                                        kind:
                                          description: Their kind.
                                          type: string
                                        labelSelector:
                                          description: A selector that their labels
                                            match.
                                          type: string
                                        name:
                                          description: Their name, or a pattern for
                                            it.
                                          type: string
                                        namespace:
                                          description: Their namespace.
                                          type: string
                                        version:
                                          description: Their API version.
                                          type: string
                                      type: object
                                  type: object
                                type: array
                              replicas:
                                description: Replacement replica counts.
                                items:
                                  description: How many pods one workload runs.
                                  properties:
                                    count:
                                      anyOf:
                                      - type: integer
                                      - type: string
                                      description: The number of pods.
                                      x-kubernetes-int-or-string: true
                                    name:
                                      description: The workload.
                                      type: string
                                  required:
                                  - count
                                  - name
                                  type: object
                                type: array
                              version:
                                description: Which of the installed versions of Kustomize
                                  to run.
                                type: string
                            type: object
                          path:
                            description: The folder within a Git repository.
                            type: string
                          plugin:
                            description: Settings for a tool that was added to Argo
                              CD to render manifests.
                            properties:
                              env:
                                description: Added to the plugin's environment.
                                items:
                                  description: One variable of a plugin's environment.
                                  properties:
                                    name:
                                      description: The variable.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                              name:
                                description: The plugin to run. If unset, each one
                                  is asked whether it recognizes the source.
                                type: string
                              parameters:
                                description: Values for the parameters that the plugin
                                  announces.
                                items:
                                  description: One argument of a plugin, in one of
                                    three forms.
                                  properties:
                                    array:
                                      description: Its value, as a list.
                                      items:
                                        type: string
                                      type: array
                                    map:
                                      additionalProperties:
                                        type: string
                                      description: Its value, as pairs.
                                      type: object
                                    name:
                                      description: The parameter.
                                      type: string
                                    string:
                                      description: Its value, as one string.
                                      type: string
                                  type: object
                                type: array
                            type: object
                          ref:
                            description: A name by which the application's other sources
                              can reach this one's files, as `$name`.
                            type: string
                          repoURL:
                            description: The repository's address.
                            type: string
                          targetRevision:
                            description: A branch, tag or commit, or a chart's version.
                              For Git, `HEAD` if unset.
                            type: string
                        required:
                        - repoURL
                        type: object
                      sources:
                        description: Several sources.
                        items:
                          description: A place in a Git or Helm repository, and how
                            to turn it into manifests.
                          properties:
                            chart:
                              description: The chart within a Helm repository.
                              type: string
                            directory:
                              description: Settings for a folder of plain manifests
                                and Jsonnet.
                              properties:
                                exclude:
                                  description: 'A glob: matching files are skipped.'
                                  type: string
                                include:
                                  description: 'A glob: only matching files are read.'
                                  type: string
                                jsonnet:
                                  description: What Jsonnet files are evaluated with.
                                  properties:
                                    extVars:
                                      description: Values for `std.extVar`.
                                      items:
                                        description: One input of a Jsonnet file.
                                        properties:
                                          code:
                                            description: Evaluate `value` as Jsonnet.
                                            type: boolean
                                          name:
                                            description: What the file calls it.
                                            type: string
                                          value:
                                            description: A string, or an expression
                                              if `code` is set.
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                    libs:
                                      description: More folders to import from.
                                      items:
                                        type: string
                                      type: array
                                    tlas:
                                      description: Arguments for a file's top-level
                                        function.
                                      items:
                                        description: One input of a Jsonnet file.
                                        properties:
                                          code:
                                            description: Evaluate `value` as Jsonnet.
                                            type: boolean
                                          name:
                                            description: What the file calls it.
                                            type: string
                                          value:
                                            description: A string, or an expression
                                              if `code` is set.
                                            type: string
                                        required:
                                        - name
                                        - value
                                        type: object
                                      type: array
                                  type: object
                                recurse:
                                  description: Read subfolders too.
                                  type: boolean
                              type: object
                            helm:
                              description: How to render a Helm chart.
                              properties:
                                fileParameters:
                                  description: Single values read from files, as with
                                    `--set-file`.
                                  items:
                                    description: One value of a chart that a file
                                      holds.
                                    properties:
                                      name:
                                        description: The value's path.
                                        type: string
                                      path:
                                        description: The file.
                                        type: string
                                    type: object
                                  type: array
                                ignoreMissingValueFiles:
                                  description: Skip a file of values that does not
                                    exist, instead of failing.
                                  type: boolean
                                parameters:
                                  description: Single values, as with `--set`.
                                  items:
                                    description: One value of a chart.
                                    properties:
                                      forceString:
                                        description: Keep it a string even if it looks
                                          like a number or a boolean.
                                        type: boolean
                                      name:
                                        description: The value's path, such as `image.tag`.
                                        type: string
                                      value:
                                        description: What it is set to.
                                        type: string
                                    type: object
                                  type: array
                                passCredentials:
                                  description: Send the repository's credentials to
                                    other hosts too.
                                  type: boolean
                                releaseName:
                                  description: What the chart sees as the release's
                                    name. The application's name if unset.
                                  type: string
                                skipCrds:
                                  description: Leave out the chart's `crds/` folder.
                                  type: boolean
                                valueFiles:
                                  description: Files of values, of which later ones
                                    win.
                                  items:
                                    type: string
                                  type: array
                                values:
                                  description: Values as YAML text. Ignored when `valuesObject`
                                    is set.
                                  type: string
                                valuesObject:
                                  description: Values as data.
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                version:
                                  description: The major version of Helm to run.
                                  type: string
                              type: object
                            kustomize:
                              description: Changes to make to a kustomization before
                                building it.
                              properties:
                                commonAnnotations:
                                  additionalProperties:
                                    type: string
                                  description: Annotations for every resource.
                                  type: object
                                commonAnnotationsEnvsubst:
                                  description: Expand environment variables in `commonAnnotations`.
                                  type: boolean
                                commonLabels:
                                  additionalProperties:
                                    type: string
                                  description: Labels for every resource.
                                  type: object
                                components:
                                  description: The folders of more components to include.
                                  items:
                                    type: string
                                  type: array
                                forceCommonAnnotations:
                                  description: Let `commonAnnotations` replace annotations
                                    that the kustomization sets itself.
                                  type: boolean
                                forceCommonLabels:
                                  description: Let `commonLabels` replace labels that
                                    the kustomization sets itself.
                                  type: boolean
                                images:
                                  description: Replacement images, each as `[old=]new[:tag]`.
                                  items:
                                    type: string
                                  type: array
                                labelWithoutSelector:
                                  description: Keep `commonLabels` out of selectors.
                                  type: boolean
                                namePrefix:
                                  description: Put before every resource's name.
                                  type: string
                                nameSuffix:
                                  description: Put after every resource's name.
                                  type: string
                                namespace:
                                  description: Moves every resource to this namespace.
                                  type: string
                                patches:
                                  description: More patches to apply.
                                  items:
                                    description: A strategic merge patch or a JSON
                                      patch.
                                    properties:
                                      options:
                                        additionalProperties:
                                          type: boolean
                                        description: Switches such as `allowNameChange`.
                                        type: object
                                      patch:
                                        description: The patch itself.
                                        type: string
                                      path:
                                        description: The file that holds the patch.
                                        type: string
                                      target:
                                        description: 'The resources to patch: those
                                          that meet every condition given.'
                                        properties:
                                          annotationSelector:
                                            description: A selector that their annotations
                                              match.
                                            type: string
                                          group:
                                            description: Their API group.
                                            type: string
                                          kind:
                                            description: Their kind.
                                            type: string
                                          labelSelector:
                                            description: A selector that their labels
                                              match.
                                            type: string
                                          name:
                                            description: Their name, or a pattern
                                              for it.
                                            type: string
                                          namespace:
                                            description: Their namespace.
                                            type: string
                                          version:
                                            description: Their API version.
                                            type: string
                                        type: object
                                    type: object
                                  type: array
                                replicas:
                                  description: Replacement replica counts.
                                  items:
                                    description: How many pods one workload runs.
                                    properties:
                                      count:
                                        anyOf:
                                        - type: integer
                                        - type: string
                                        description: The number of pods.
                                        x-kubernetes-int-or-string: true
                                      name:
                                        description: The workload.
                                        type: string
                                    required:
                                    - count
                                    - name
                                    type: object
                                  type: array
                                version:
                                  description: Which of the installed versions of
                                    Kustomize to run.
                                  type: string
                              type: object
                            path:
                              description: The folder within a Git repository.
                              type: string
                            plugin:
                              description: Settings for a tool that was added to Argo
                                CD to render manifests.
                              properties:
                                env:
                                  description: Added to the plugin's environment.
                                  items:
                                    description: One variable of a plugin's environment.
                                    properties:
                                      name:
                                        description: The variable.
                                        type: string
                                      value:
                                        description: What it is set to.
                                        type: string
                                    required:
                                    - name
                                    - value
                                    type: object
                                  type: array
                                name:
                                  description: The plugin to run. If unset, each one
                                    is asked whether it recognizes the source.
                                  type: string
                                parameters:
                                  description: Values for the parameters that the
                                    plugin announces.
                                  items:
                                    description: One argument of a plugin, in one
                                      of three forms.
                                    properties:
                                      array:
                                        description: Its value, as a list.
                                        items:
                                          type: string
                                        type: array
                                      map:
                                        additionalProperties:
                                          type: string
                                        description: Its value, as pairs.
                                        type: object
                                      name:
                                        description: The parameter.
                                        type: string
                                      string:
                                        description: Its value, as one string.
                                        type: string
                                    type: object
                                  type: array
                              type: object
                            ref:
                              description: A name by which the application's other
                                sources can reach this one's files, as `$name`.
                              type: string
                            repoURL:
                              description: The repository's address.
                              type: string
                            targetRevision:
                              description: A branch, tag or commit, or a chart's version.
                                For Git, `HEAD` if unset.
                              type: string
                          required:
                          - repoURL
                          type: object
                        type: array
                    required:
                    - destination
                    type: object
                  revision:
                    description: The revision that was compared.
                    type: string
                  revisions:
                    description: The same, for each of several sources.
                    items:
                      type: string
                    type: array
                  status:
                    description: '`Synced`, `OutOfSync` or `Unknown`.'
                    type: string
                required:
                - status
                type: object
            type: object
        required:
        - metadata
        - spec
        type: object
    served: true
    storage: true
