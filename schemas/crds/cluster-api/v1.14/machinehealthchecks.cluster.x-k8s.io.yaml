apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machinehealthchecks.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: capi-webhook-service
          namespace: capi-system
          path: /convert
      conversionReviewVersions:
      - v1
  group: cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: MachineHealthCheck
    listKind: MachineHealthCheckList
    plural: machinehealthchecks
    shortNames:
    - mhc
    - mhcs
    singular: machinehealthcheck
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - jsonPath: .status.expectedMachines
      name: ExpectedMachines
      type: integer
    - jsonPath: .spec.maxUnhealthy
      name: MaxUnhealthy
      type: string
    - jsonPath: .status.currentHealthy
      name: CurrentHealthy
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    deprecated: true
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Watches some of a cluster's machines, and has those that fail
          replaced or repaired.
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
            description: Which machines to watch, and for what.
            properties:
              clusterName:
                description: The Cluster that the machines belong to.
                maxLength: 63
                minLength: 1
                type: string
              maxUnhealthy:
                anyOf:
                - type: integer
                - type: string
                description: The most failed machines at which it still acts, as a
                  number or a percentage.
                x-kubernetes-int-or-string: true
              nodeStartupTimeout:
                description: How long a new machine may go without a Node. Zero means
                  for ever.
                type: string
              remediationTemplate:
                description: The template of an object that asks another controller
                  to repair the machine.
                properties:
                  apiVersion:
                    description: The template's group and version.
                    type: string
                  fieldPath:
                    description: Not used.
                    type: string
                  kind:
                    description: The template's kind.
                    type: string
                  name:
                    description: The template's name.
                    type: string
                  namespace:
                    description: 'Where the template is: beside this resource.'
                    type: string
                  resourceVersion:
                    description: Not used.
                    type: string
                  uid:
                    description: Not used.
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              selector:
                description: The labels of the machines to watch.
                properties:
                  matchExpressions:
                    description: Other conditions, all of which must hold.
                    items:
                      description: A condition on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: '`In`, `NotIn`, `Exists` or `DoesNotExist`.'
                          type: string
                        values:
                          description: What `In` and `NotIn` compare with.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              unhealthyConditions:
                description: Bad states of the machine's Node.
                items:
                  description: A state that a Node may stay in only for a while.
                  properties:
                    status:
                      description: The value of it that is bad.
                      minLength: 1
                      type: string
                    timeout:
                      description: How long that is tolerated.
                      type: string
                    type:
                      description: Which of the Node's conditions to look at.
                      minLength: 1
                      type: string
                  required:
                  - status
                  - timeout
                  - type
                  type: object
                maxItems: 100
                type: array
              unhealthyMachineConditions:
                description: Bad states of the Machine itself.
                items:
                  description: A state that a Machine may stay in only for a while.
                  properties:
                    status:
                      description: The value of it that is bad.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    timeout:
                      description: How long that is tolerated.
                      type: string
                    type:
                      description: Which of the Machine's conditions to look at. Those
                        that depend on this check are ruled out.
                      maxLength: 316
                      minLength: 1
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                      x-kubernetes-validations:
                      - message: 'type must not be one of: Ready, Available, HealthCheckSucceeded,
                          OwnerRemediated, ExternallyRemediated'
                        rule: '!(self in [''Ready'',''Available'',''HealthCheckSucceeded'',''OwnerRemediated'',''ExternallyRemediated''])'
                  required:
                  - status
                  - timeout
                  - type
                  type: object
                maxItems: 100
                minItems: 1
                type: array
                x-kubernetes-list-type: atomic
              unhealthyRange:
                description: The numbers of failed machines at which it acts, such
                  as `[1-3]`. It overrides the single limit.
                maxLength: 32
                minLength: 1
                pattern: ^\[[0-9]+-[0-9]+\]$
                type: string
            required:
            - clusterName
            - selector
            type: object
          status:
            description: The result of the last round of checks.
            properties:
              conditions:
                description: The conditions in Cluster API's own, earlier form.
                items:
                  description: One fact about the resource, and how bad it is.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Why, for people.
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: Why, as one word for programs.
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: '`Error`, `Warning` or `Info`, where the status
                        is `False`.'
                      maxLength: 32
                      type: string
                    status:
                      description: '`True`, `False` or `Unknown`.'
                      type: string
                    type:
                      description: Which fact.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - lastTransitionTime
                  - status
                  - type
                  type: object
                type: array
              currentHealthy:
                description: How many of them pass.
                format: int32
                minimum: 0
                type: integer
              expectedMachines:
                description: How many machines the selector finds.
                format: int32
                minimum: 0
                type: integer
              observedGeneration:
                description: The generation of the spec that this is about.
                format: int64
                type: integer
              remediationsAllowed:
                description: How many more may fail before remediation stops.
                format: int32
                minimum: 0
                type: integer
              targets:
                description: The names of the machines.
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 10000
                type: array
              v1beta2:
                properties:
                  conditions:
                    description: Whether remediation is allowed, and whether the check
                      is paused.
                    items:
                      description: One fact about the resource, in the form that Kubernetes
                        recommends.
                      properties:
                        lastTransitionTime:
                          description: When the status last changed.
                          format: date-time
                          type: string
                        message:
                          description: Why, for people.
                          maxLength: 32768
                          type: string
                        observedGeneration:
                          description: The generation of the spec that this is about.
                          format: int64
                          minimum: 0
                          type: integer
                        reason:
                          description: Why, as one word for programs.
                          maxLength: 1024
                          minLength: 1
                          pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                          type: string
                        status:
                          description: Whether a condition holds.
                          enum:
                          - "True"
                          - "False"
                          - Unknown
                          type: string
                        type:
                          description: Which fact.
                          maxLength: 316
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                          type: string
                      required:
                      - lastTransitionTime
                      - message
                      - reason
                      - status
                      - type
                      type: object
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - type
                    x-kubernetes-list-type: map
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - description: Whose machines are watched
      jsonPath: .spec.clusterName
      name: Cluster
      type: string
    - description: How many are watched
      jsonPath: .status.expectedMachines
      name: Replicas
      type: integer
    - description: How many pass the checks
      jsonPath: .status.currentHealthy
      name: Healthy
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Paused")].status
      name: Paused
      priority: 10
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Watches some of a cluster's machines, and has those that fail
          replaced or repaired.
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
            description: Which machines to watch, and for what.
            properties:
              checks:
                description: What makes a machine count as failed. Any one of these
                  is enough.
                minProperties: 1
                properties:
                  nodeStartupTimeoutSeconds:
                    description: How long a new machine may go without a Node. Zero
                      means for ever.
                    format: int32
                    minimum: 0
                    type: integer
                  unhealthyMachineConditions:
                    description: Bad states of the Machine itself.
                    items:
                      description: A state that a Machine may stay in only for a while.
                      properties:
                        status:
                          description: The value of it that is bad.
                          enum:
                          - "True"
                          - "False"
                          - Unknown
                          type: string
                        timeoutSeconds:
                          description: How long that is tolerated.
                          format: int32
                          minimum: 0
                          type: integer
                        type:
                          description: Which of the Machine's conditions to look at.
                            Those that depend on this check are ruled out.
                          maxLength: 316
                          minLength: 1
                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                          type: string
                          x-kubernetes-validations:
                          - message: 'type must not be one of: Ready, Available, HealthCheckSucceeded,
                              OwnerRemediated, ExternallyRemediated'
                            rule: '!(self in [''Ready'',''Available'',''HealthCheckSucceeded'',''OwnerRemediated'',''ExternallyRemediated''])'
                      required:
                      - status
                      - timeoutSeconds
                      - type
                      type: object
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                  unhealthyNodeConditions:
                    description: Bad states of the machine's Node.
                    items:
                      description: A state that a Node may stay in only for a while.
                      properties:
                        status:
                          description: The value of it that is bad.
                          minLength: 1
                          type: string
                        timeoutSeconds:
                          description: How long that is tolerated.
                          format: int32
                          minimum: 0
                          type: integer
                        type:
                          description: Which of the Node's conditions to look at.
                          minLength: 1
                          type: string
                      required:
                      - status
                      - timeoutSeconds
                      - type
                      type: object
                    maxItems: 100
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              clusterName:
                description: The Cluster that the machines belong to.
                maxLength: 63
                minLength: 1
                type: string
              remediation:
                description: What is done about a failed machine.
                minProperties: 1
                properties:
                  templateRef:
                    description: The template of an object that asks another controller
                      to repair the machine.
                    properties:
                      apiVersion:
                        description: The template's group and version.
                        maxLength: 317
                        minLength: 1
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*\/[a-z]([-a-z0-9]*[a-z0-9])?$
                        type: string
                      kind:
                        description: The template's kind.
                        maxLength: 63
                        minLength: 1
                        pattern: ^[a-zA-Z]([-a-zA-Z0-9]*[a-zA-Z0-9])?$
                        type: string
                      name:
                        description: The template's name.
                        maxLength: 253
                        minLength: 1
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                        type: string
                    required:
                    - apiVersion
                    - kind
                    - name
                    type: object
                  triggerIf:
                    description: Holds remediation back while too many machines have
                      failed at once.
                    minProperties: 1
                    properties:
                      unhealthyInRange:
                        description: The numbers of failed machines at which it acts,
                          such as `[1-3]`. It overrides the single limit.
                        maxLength: 32
                        minLength: 1
                        pattern: ^\[[0-9]+-[0-9]+\]$
                        type: string
                      unhealthyLessThanOrEqualTo:
                        anyOf:
                        - type: integer
                        - type: string
                        description: The most failed machines at which it still acts,
                          as a number or a percentage.
                        x-kubernetes-int-or-string: true
                    type: object
                type: object
              selector:
                description: The labels of the machines to watch.
                properties:
                  matchExpressions:
                    description: Other conditions, all of which must hold.
                    items:
                      description: A condition on one label.
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: '`In`, `NotIn`, `Exists` or `DoesNotExist`.'
                          type: string
                        values:
                          description: What `In` and `NotIn` compare with.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have exactly these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
            required:
            - clusterName
            - selector
            type: object
          status:
            description: The result of the last round of checks.
            minProperties: 1
            properties:
              conditions:
                description: Whether remediation is allowed, and whether the check
                  is paused.
                items:
                  description: One fact about the resource, in the form that Kubernetes
                    recommends.
                  properties:
                    lastTransitionTime:
                      description: When the status last changed.
                      format: date-time
                      type: string
                    message:
                      description: Why, for people.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: The generation of the spec that this is about.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: Why, as one word for programs.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: Whether a condition holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: Which fact.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              currentHealthy:
                description: How many of them pass.
                format: int32
                minimum: 0
                type: integer
              deprecated:
                description: What is reported only for the clients of earlier versions.
                properties:
                  v1beta1:
                    description: What goes when v1beta1 does.
                    properties:
                      conditions:
                        description: The conditions in Cluster API's own, earlier
                          form.
                        items:
                          description: One fact about the resource, and how bad it
                            is.
                          properties:
                            lastTransitionTime:
                              description: When the status last changed.
                              format: date-time
                              type: string
                            message:
                              description: Why, for people.
                              maxLength: 10240
                              minLength: 1
                              type: string
                            reason:
                              description: Why, as one word for programs.
                              maxLength: 256
                              minLength: 1
                              type: string
                            severity:
                              description: '`Error`, `Warning` or `Info`, where the
                                status is `False`.'
                              maxLength: 32
                              type: string
                            status:
                              description: '`True`, `False` or `Unknown`.'
                              type: string
                            type:
                              description: Which fact.
                              maxLength: 256
                              minLength: 1
                              type: string
                          required:
                          - lastTransitionTime
                          - status
                          - type
                          type: object
                        type: array
                    type: object
                type: object
              expectedMachines:
                description: How many machines the selector finds.
                format: int32
                minimum: 0
                type: integer
              observedGeneration:
                description: The generation of the spec that this is about.
                format: int64
                minimum: 1
                type: integer
              remediationsAllowed:
                description: How many more may fail before remediation stops.
                format: int32
                minimum: 0
                type: integer
              targets:
                description: The names of the machines.
                items:
                  maxLength: 253
                  minLength: 1
                  type: string
                maxItems: 10000
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
