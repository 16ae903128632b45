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
  - name: v1alpha1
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
              sync:
                description: A request to make the cluster match the source.
                properties:
                  dryRun:
                    description: Report what would happen and change nothing.
                    type: boolean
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
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  revision:
                    description: Deploy this revision instead of the spec's.
                    type: string
                  source:
                    description: Deploy this source instead of the spec's, as a rollback
                      does.
                    properties:
                      directory:
                        description: Settings for a folder of plain manifests and
                          Jsonnet.
                        properties:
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
                          parameters:
                            description: Single values, as with `--set`.
                            items:
                              description: A new value for something that has a name.
                              properties:
                                name:
                                  description: What to change.
                                  type: string
                                value:
                                  description: What it is set to.
                                  type: string
                              type: object
                            type: array
                          releaseName:
                            description: What the chart sees as the release's name.
                              The application's name if unset.
                            type: string
                          valueFiles:
                            description: Files of values, of which later ones win.
                            items:
                              type: string
                            type: array
                        type: object
                      ksonnet:
                        description: How to render a ksonnet app.
                        properties:
                          environment:
                            description: Which of its environments to render.
                            type: string
                          parameters:
                            description: Replacements for its parameters.
                            items:
                              description: One parameter of a ksonnet app.
                              properties:
                                component:
                                  description: The component that has it.
                                  type: string
                                name:
                                  description: The parameter.
                                  type: string
                                value:
                                  description: What it is set to.
                                  type: string
                              required:
                              - name
                              - value
                              type: object
                            type: array
                        type: object
                      kustomize:
                        description: Changes to make to a kustomization before building
                          it.
                        properties:
                          commonLabels:
                            description: Labels for every resource.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          imageTags:
                            description: Replacement tags by image, for Kustomize
                              1.
                            items:
                              description: A new value for something that has a name.
                              properties:
                                name:
                                  description: What to change.
                                  type: string
                                value:
                                  description: What it is set to.
                                  type: string
                              type: object
                            type: array
                          images:
                            description: Replacement images, for Kustomize 2.
                            items:
                              type: string
                            type: array
                          namePrefix:
                            description: Put before every resource's name.
                            type: string
                        type: object
                      path:
                        description: The folder.
                        type: string
                      plugin:
                        description: A tool that was added to Argo CD to render manifests.
                        properties:
                          name:
                            description: The plugin to run.
                            type: string
                        type: object
                      repoURL:
                        description: The repository's address.
                        type: string
                      targetRevision:
                        description: A branch, tag or commit. `HEAD` if unset.
                        type: string
                    required:
                    - path
                    - repoURL
                    type: object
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
                          SyncStrategyApply:
                            description: How manifests are applied.
                            properties:
                              force:
                                description: Delete and recreate a resource that cannot
                                  be patched.
                                type: boolean
                            type: object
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
                  namespace:
                    description: The namespace for manifests that name none.
                    type: string
                  server:
                    description: The address of the cluster's API.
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
                    jsonPointers:
                      description: The fields, as JSON pointers.
                      items:
                        type: string
                      type: array
                    kind:
                      description: The resources' kind.
                      type: string
                    name:
                      description: Only resources of this name.
                      type: string
                    namespace:
                      description: Only resources in this namespace.
                      type: string
                  required:
                  - group
                  - jsonPointers
                  - kind
                  type: object
                type: array
              info:
                description: Facts to show with the application.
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
              source:
                description: A folder of a Git repository, and how to turn it into
                  manifests.
                properties:
                  directory:
                    description: Settings for a folder of plain manifests and Jsonnet.
                    properties:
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
                      parameters:
                        description: Single values, as with `--set`.
                        items:
                          description: A new value for something that has a name.
                          properties:
                            name:
                              description: What to change.
                              type: string
                            value:
                              description: What it is set to.
                              type: string
                          type: object
                        type: array
                      releaseName:
                        description: What the chart sees as the release's name. The
                          application's name if unset.
                        type: string
                      valueFiles:
                        description: Files of values, of which later ones win.
                        items:
                          type: string
                        type: array
                    type: object
                  ksonnet:
                    description: How to render a ksonnet app.
                    properties:
                      environment:
                        description: Which of its environments to render.
                        type: string
                      parameters:
                        description: Replacements for its parameters.
                        items:
                          description: One parameter of a ksonnet app.
                          properties:
                            component:
                              description: The component that has it.
                              type: string
                            name:
                              description: The parameter.
                              type: string
                            value:
                              description: What it is set to.
                              type: string
                          required:
                          - name
                          - value
                          type: object
                        type: array
                    type: object
                  kustomize:
                    description: Changes to make to a kustomization before building
                      it.
                    properties:
                      commonLabels:
                        description: Labels for every resource.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      imageTags:
                        description: Replacement tags by image, for Kustomize 1.
                        items:
                          description: A new value for something that has a name.
                          properties:
                            name:
                              description: What to change.
                              type: string
                            value:
                              description: What it is set to.
                              type: string
                          type: object
                        type: array
                      images:
                        description: Replacement images, for Kustomize 2.
                        items:
                          type: string
                        type: array
                      namePrefix:
                        description: Put before every resource's name.
                        type: string
                    type: object
                  path:
                    description: The folder.
                    type: string
                  plugin:
                    description: A tool that was added to Argo CD to render manifests.
                    properties:
                      name:
                        description: The plugin to run.
                        type: string
                    type: object
                  repoURL:
                    description: The repository's address.
                    type: string
                  targetRevision:
                    description: A branch, tag or commit. `HEAD` if unset.
                    type: string
                required:
                - path
                - repoURL
                type: object
              syncPolicy:
                description: When syncs start.
                properties:
                  automated:
                    description: Makes the controller sync without being asked.
                    properties:
                      prune:
                        description: Delete live resources that the source no longer
                          has.
                        type: boolean
                    type: object
                type: object
            required:
            - destination
            - project
            - source
            type: object
          status:
            description: The application as the controller last saw it.
            properties:
              conditions:
                description: Errors and warnings that hold now.
                items:
                  description: Something about the application that needs attention.
                  properties:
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
                    deployedAt:
                      description: When the sync ended.
                      x-kubernetes-preserve-unknown-fields: true
                    id:
                      description: Counts up with each deployment.
                      format: int64
                      type: integer
                    revision:
                      description: The revision that was deployed.
                      type: string
                    source:
                      description: The source as it was then.
                      properties:
                        directory:
                          description: Settings for a folder of plain manifests and
                            Jsonnet.
                          properties:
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
                            parameters:
                              description: Single values, as with `--set`.
                              items:
                                description: A new value for something that has a
                                  name.
                                properties:
                                  name:
                                    description: What to change.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                type: object
                              type: array
                            releaseName:
                              description: What the chart sees as the release's name.
                                The application's name if unset.
                              type: string
                            valueFiles:
                              description: Files of values, of which later ones win.
                              items:
                                type: string
                              type: array
                          type: object
                        ksonnet:
                          description: How to render a ksonnet app.
                          properties:
                            environment:
                              description: Which of its environments to render.
                              type: string
                            parameters:
                              description: Replacements for its parameters.
                              items:
                                description: One parameter of a ksonnet app.
                                properties:
                                  component:
                                    description: The component that has it.
                                    type: string
                                  name:
                                    description: The parameter.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              type: array
                          type: object
                        kustomize:
                          description: Changes to make to a kustomization before building
                            it.
                          properties:
                            commonLabels:
                              description: Labels for every resource.
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            imageTags:
                              description: Replacement tags by image, for Kustomize
                                1.
                              items:
                                description: A new value for something that has a
                                  name.
                                properties:
                                  name:
                                    description: What to change.
                                    type: string
                                  value:
                                    description: What it is set to.
                                    type: string
                                type: object
                              type: array
                            images:
                              description: Replacement images, for Kustomize 2.
                              items:
                                type: string
                              type: array
                            namePrefix:
                              description: Put before every resource's name.
                              type: string
                          type: object
                        path:
                          description: The folder.
                          type: string
                        plugin:
                          description: A tool that was added to Argo CD to render
                            manifests.
                          properties:
                            name:
                              description: The plugin to run.
                              type: string
                          type: object
                        repoURL:
                          description: The repository's address.
                          type: string
                        targetRevision:
                          description: A branch, tag or commit. `HEAD` if unset.
                          type: string
                      required:
                      - path
                      - repoURL
                      type: object
                  required:
                  - deployedAt
                  - id
                  - revision
                  - source
                  type: object
                type: array
              observedAt:
                description: When the cluster was last looked at.
                x-kubernetes-preserve-unknown-fields: true
              operationState:
                description: The operation that is running, or else the last one.
                properties:
                  finishedAt:
                    description: When it ended.
                    x-kubernetes-preserve-unknown-fields: true
                  message:
                    description: The latest word on progress or failure.
                    type: string
                  operation:
                    description: What was asked for.
                    properties:
                      sync:
                        description: A request to make the cluster match the source.
                        properties:
                          dryRun:
                            description: Report what would happen and change nothing.
                            type: boolean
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
                              required:
                              - kind
                              - name
                              type: object
                            type: array
                          revision:
                            description: Deploy this revision instead of the spec's.
                            type: string
                          source:
                            description: Deploy this source instead of the spec's,
                              as a rollback does.
                            properties:
                              directory:
                                description: Settings for a folder of plain manifests
                                  and Jsonnet.
                                properties:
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
                                  parameters:
                                    description: Single values, as with `--set`.
                                    items:
                                      description: A new value for something that
                                        has a name.
                                      properties:
                                        name:
                                          description: What to change.
                                          type: string
                                        value:
                                          description: What it is set to.
                                          type: string
                                      type: object
                                    type: array
                                  releaseName:
                                    description: What the chart sees as the release's
                                      name. The application's name if unset.
                                    type: string
                                  valueFiles:
                                    description: Files of values, of which later ones
                                      win.
                                    items:
                                      type: string
                                    type: array
                                type: object
                              ksonnet:
                                description: How to render a ksonnet app.
                                properties:
                                  environment:
                                    description: Which of its environments to render.
                                    type: string
                                  parameters:
                                    description: Replacements for its parameters.
                                    items:
                                      description: One parameter of a ksonnet app.
                                      properties:
                                        component:
                                          description: The component that has it.
                                          type: string
                                        name:
                                          description: The parameter.
                                          type: string
                                        value:
                                          description: What it is set to.
                                          type: string
                                      required:
                                      - name
                                      - value
                                      type: object
                                    type: array
                                type: object
                              kustomize:
                                description: Changes to make to a kustomization before
                                  building it.
                                properties:
                                  commonLabels:
                                    description: Labels for every resource.
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  imageTags:
                                    description: Replacement tags by image, for Kustomize
                                      1.
                                    items:
                                      description: A new value for something that
                                        has a name.
                                      properties:
                                        name:
                                          description: What to change.
                                          type: string
                                        value:
                                          description: What it is set to.
                                          type: string
                                      type: object
                                    type: array
                                  images:
                                    description: Replacement images, for Kustomize
                                      2.
                                    items:
                                      type: string
                                    type: array
                                  namePrefix:
                                    description: Put before every resource's name.
                                    type: string
                                type: object
                              path:
                                description: The folder.
                                type: string
                              plugin:
                                description: A tool that was added to Argo CD to render
                                  manifests.
                                properties:
                                  name:
                                    description: The plugin to run.
                                    type: string
                                type: object
                              repoURL:
                                description: The repository's address.
                                type: string
                              targetRevision:
                                description: A branch, tag or commit. `HEAD` if unset.
                                type: string
                            required:
                            - path
                            - repoURL
                            type: object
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
                                  SyncStrategyApply:
                                    description: How manifests are applied.
                                    properties:
                                      force:
                                        description: Delete and recreate a resource
                                          that cannot be patched.
                                        type: boolean
                                    type: object
                                type: object
                            type: object
                        type: object
                    type: object
                  phase:
                    description: '`Running`, `Terminating`, `Succeeded`, `Failed`
                      or `Error`.'
                    type: string
                  startedAt:
                    description: When it began.
                    x-kubernetes-preserve-unknown-fields: true
                  syncResult:
                    description: What a sync deployed.
                    properties:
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
                      source:
                        description: The source as it was for this sync.
                        properties:
                          directory:
                            description: Settings for a folder of plain manifests
                              and Jsonnet.
                            properties:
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
                              parameters:
                                description: Single values, as with `--set`.
                                items:
                                  description: A new value for something that has
                                    a name.
                                  properties:
                                    name:
                                      description: What to change.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              releaseName:
                                description: What the chart sees as the release's
                                  name. The application's name if unset.
                                type: string
                              valueFiles:
                                description: Files of values, of which later ones
                                  win.
                                items:
                                  type: string
                                type: array
                            type: object
                          ksonnet:
                            description: How to render a ksonnet app.
                            properties:
                              environment:
                                description: Which of its environments to render.
                                type: string
                              parameters:
                                description: Replacements for its parameters.
                                items:
                                  description: One parameter of a ksonnet app.
                                  properties:
                                    component:
                                      description: The component that has it.
                                      type: string
                                    name:
                                      description: The parameter.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                            type: object
                          kustomize:
                            description: Changes to make to a kustomization before
                              building it.
                            properties:
                              commonLabels:
                                description: Labels for every resource.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              imageTags:
                                description: Replacement tags by image, for Kustomize
                                  1.
                                items:
                                  description: A new value for something that has
                                    a name.
                                  properties:
                                    name:
                                      description: What to change.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              images:
                                description: Replacement images, for Kustomize 2.
                                items:
                                  type: string
                                type: array
                              namePrefix:
                                description: Put before every resource's name.
                                type: string
                            type: object
                          path:
                            description: The folder.
                            type: string
                          plugin:
                            description: A tool that was added to Argo CD to render
                              manifests.
                            properties:
                              name:
                                description: The plugin to run.
                                type: string
                            type: object
                          repoURL:
                            description: The repository's address.
                            type: string
                          targetRevision:
                            description: A branch, tag or commit. `HEAD` if unset.
                            type: string
                        required:
                        - path
                        - repoURL
                        type: object
                    required:
                    - revision
                    - source
                    type: object
                required:
                - operation
                - phase
                - startedAt
                type: object
              reconciledAt:
                description: When the cluster was last compared with a freshly fetched
                  source.
                x-kubernetes-preserve-unknown-fields: true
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
                    status:
                      description: Whether it matches the source.
                      type: string
                    version:
                      description: Its API version.
                      type: string
                  type: object
                type: array
              sourceType:
                description: The tool that renders the source.
                type: string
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
                          namespace:
                            description: The namespace for manifests that name none.
                            type: string
                          server:
                            description: The address of the cluster's API.
                            type: string
                        type: object
                      source:
                        description: A folder of a Git repository, and how to turn
                          it into manifests.
                        properties:
                          directory:
                            description: Settings for a folder of plain manifests
                              and Jsonnet.
                            properties:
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
                              parameters:
                                description: Single values, as with `--set`.
                                items:
                                  description: A new value for something that has
                                    a name.
                                  properties:
                                    name:
                                      description: What to change.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              releaseName:
                                description: What the chart sees as the release's
                                  name. The application's name if unset.
                                type: string
                              valueFiles:
                                description: Files of values, of which later ones
                                  win.
                                items:
                                  type: string
                                type: array
                            type: object
                          ksonnet:
                            description: How to render a ksonnet app.
                            properties:
                              environment:
                                description: Which of its environments to render.
                                type: string
                              parameters:
                                description: Replacements for its parameters.
                                items:
                                  description: One parameter of a ksonnet app.
                                  properties:
                                    component:
                                      description: The component that has it.
                                      type: string
                                    name:
                                      description: The parameter.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                            type: object
                          kustomize:
                            description: Changes to make to a kustomization before
                              building it.
                            properties:
                              commonLabels:
                                description: Labels for every resource.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              imageTags:
                                description: Replacement tags by image, for Kustomize
                                  1.
                                items:
                                  description: A new value for something that has
                                    a name.
                                  properties:
                                    name:
                                      description: What to change.
                                      type: string
                                    value:
                                      description: What it is set to.
                                      type: string
                                  type: object
                                type: array
                              images:
                                description: Replacement images, for Kustomize 2.
                                items:
                                  type: string
                                type: array
                              namePrefix:
                                description: Put before every resource's name.
                                type: string
                            type: object
                          path:
                            description: The folder.
                            type: string
                          plugin:
                            description: A tool that was added to Argo CD to render
                              manifests.
                            properties:
                              name:
                                description: The plugin to run.
                                type: string
                            type: object
                          repoURL:
                            description: The repository's address.
                            type: string
                          targetRevision:
                            description: A branch, tag or commit. `HEAD` if unset.
                            type: string
                        required:
                        - path
                        - repoURL
                        type: object
                    required:
                    - destination
                    - source
                    type: object
                  revision:
                    description: The revision that was compared.
                    type: string
                  status:
                    description: '`Synced`, `OutOfSync` or `Unknown`.'
                    type: string
                required:
                - comparedTo
                - revision
                - status
                type: object
            type: object
        type: object
    served: true
    storage: true
