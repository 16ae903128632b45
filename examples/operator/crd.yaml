apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: greetings.example.com
spec:
  group: example.com
  names:
    kind: Greeting
    listKind: GreetingList
    plural: greetings
    singular: greeting
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.message
      name: Message
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: Someone to be greeted.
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
            properties:
              language:
                default: English
                description: The language of the message.
                enum:
                - English
                - French
                type: string
              name:
                description: Whom to greet.
                maxLength: 63
                minLength: 1
                type: string
            required:
            - name
            type: object
          status:
            properties:
              message:
                type: string
              observedGeneration:
                description: The generation of the spec that the message is for.
                format: int64
                type: integer
            required:
            - message
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
