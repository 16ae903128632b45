//! The outline of a CRD that has every kind of node.

use crdsmith_fixtures::definitions;

const CRD: &str = r#"
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: routes.example.com, labels: {team: edge}}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Route, plural: routes, shortNames: [rt]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    additionalPrinterColumns: [{name: Main Host, type: string, jsonPath: .to.host, description: Dropped.}]
    schema:
      openAPIV3Schema:
        type: object
        required: [to, undeclared]
        properties:
          backups:
            type: object
            additionalProperties:
              type: array
              maxItems: 4
              x-kubernetes-validations: [{rule: self.size() > 0}]
              items: &endpoint
                type: object
                description: Dropped.
                x-kubernetes-validations: [{rule: "self.host != ''", message: needs a host}]
                properties:
                  host: {type: string, default: "true", pattern: "^a\n"}
                  port: {anyOf: [{type: integer}, {type: string}], x-kubernetes-int-or-string: true}
          to: *endpoint
          near: {type: object, required: [host], properties: {host: {type: string}}}
          "odd.name": {x-kubernetes-preserve-unknown-fields: true, nullable: false, x-unknown: 1}
  - name: v2
    served: true
    storage: false
    schema:
      openAPIV3Schema: {type: object, properties: {target: *endpoint}}
"#;

fn outline(text: &str) -> String {
    definitions(text)[0].outline()
}

#[test]
fn shows_every_keyword_and_each_shape_once() {
    insta::assert_snapshot!(outline(CRD), @r#"
    routes.example.com
      metadata labels={"team":"edge"}
      names kind=Route plural=routes shortNames=["rt"]
      spec group=example.com scope=Cluster

    version v1 served storage subresources={"status":{}}
      column "Main Host" jsonPath=.to.host type=string
    schema: object required=["undeclared"]
      backups: map<list<object> maxItems=4> as .to
        rule.* "self.size() > 0"
        rule.*[*] "self.host != ''" message="needs a host"
      near: object
        host!: string
      ["odd.name"]: any nullable=false preserve-unknown-fields x-unknown=1
      to!: object
        rule "self.host != ''" message="needs a host"
        host: string default="true" pattern="^a\n"
        port: int-or-string

    version v2 served storage=false
    schema: object
      target: object as .to of v1
        rule "self.host != ''" message="needs a host"
    "#);
}

#[test]
fn a_field_added_to_a_repeated_shape_is_one_more_line() {
    let added = outline(&CRD.replace("  port: {", "  weight: {type: integer}\n                  port: {"));
    assert_eq!(added, outline(CRD).replace("port: int-or-string\n", "port: int-or-string\n    weight: integer\n"));
    assert_ne!(added, outline(CRD));
}

#[test]
fn descriptions_play_no_part() {
    assert_eq!(outline(&CRD.replace("Dropped.", "Reworded.")), outline(CRD));
}
