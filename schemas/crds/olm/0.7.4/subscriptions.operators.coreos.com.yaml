apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: subscriptions.operators.coreos.com
spec:
  group: operators.coreos.com
  names:
    categories:
    - all
    - olm
    kind: Subscription
    listKind: SubscriptionList
    plural: subscriptions
    singular: subscription
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - description: Which operator is followed
      jsonPath: .spec.name
      name: Package
      type: string
    - description: Which catalog offers it
      jsonPath: .spec.source
      name: Source
      type: string
    - description: Which line of releases is followed
      jsonPath: .spec.channel
      name: Channel
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Installs an operator from a catalog, and keeps it up to date.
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
            description: Which operator to follow.
            properties:
              channel:
                description: The line of releases to follow, such as `stable`. The
                  package's default if unset.
                type: string
              installPlanApproval:
                description: Whether an installation or upgrade waits for a person.
                enum:
                - Manual
                - Automatic
                type: string
              name:
                description: The operator's package.
                type: string
              source:
                description: The CatalogSource that offers it.
                type: string
              sourceNamespace:
                description: The namespace of that CatalogSource.
                type: string
              startingCSV:
                description: The version to install first, instead of the channel's
                  newest.
                type: string
            required:
            - name
            - source
            type: object
          status:
            description: Whatever OLM reports. This release gives it no schema.
            type: object
            x-kubernetes-preserve-unknown-fields: true
        type: object
    served: true
    storage: true
    subresources:
      status: {}
