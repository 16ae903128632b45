use crdsmith_model::{Document, yaml};

use super::*;

fn documents(text: &str) -> Vec<Document> {
    let file = "test.yaml".into();
    let nodes = yaml::parse(text, &file, &mut Vec::new()).unwrap();
    nodes.into_iter().map(|root| Document { file: file.clone(), root, chart: None }).collect()
}

fn summaries(old: &str, new: &str) -> Vec<String> {
    summarize(pair(documents(old), documents(new), None)).into_iter().map(|change| change.summary).collect()
}

fn role(rules: &str) -> String {
    format!("apiVersion: rbac.authorization.k8s.io/v1\nkind: Role\nmetadata: {{name: r}}\nrules: {rules}")
}

fn deployment(metadata: &str, container: &str) -> String {
    format!(
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: d, {metadata}}}\n\
         spec: {{template: {{spec: {{containers: [{{name: c, {container}}}]}}}}}}"
    )
}

#[test]
fn rules_that_are_split_or_covered_by_a_wildcard_gain_nothing() {
    let old = role("[{apiGroups: [apps], resources: [a, b], verbs: [get, list]}]");
    let split = "{apiGroups: [apps], resources: [b], verbs: [list, get]}";
    let new = role(&format!("[{split}, {{apiGroups: [apps], resources: [a], verbs: [get, list]}}]"));
    assert_eq!(summaries(&old, &new), [""; 0]);
    let wide = role("[{apiGroups: [apps], resources: ['*'], verbs: [get, list]}]");
    assert_eq!(summaries(&old, &wide), ["permission gained: `get` and `list` on `*.apps`"]);
}

#[test]
fn naming_resources_loses_the_others() {
    let old = role("[{apiGroups: [''], resources: [secrets], verbs: [get]}]");
    let new = role("[{apiGroups: [''], resources: [secrets], resourceNames: [tls], verbs: [get]}]");
    assert_eq!(summaries(&old, &new), ["permission lost: `get` on `secrets`"]);
}

#[test]
fn what_a_server_fills_in_is_no_change() {
    let written = deployment("", "image: 'a:1', ports: [{containerPort: 1}, {containerPort: 2}]");
    let live = deployment(
        "namespace: n, uid: u, generation: 3, annotations: {deployment.kubernetes.io/revision: '3'}",
        "image: 'a:1', imagePullPolicy: IfNotPresent, resources: {}, \
         ports: [{containerPort: 1, protocol: TCP}, {containerPort: 2, protocol: TCP}]",
    );
    assert_eq!(summaries(&live, &written), [""; 0]);
    assert_eq!(summaries(&written, &live.replace("IfNotPresent", "Always")).len(), 1);
    assert_eq!(summaries(&written, &live.replace("2, protocol: TCP", "2, protocol: UDP")).len(), 2);
}

#[test]
fn credentials_in_arguments_and_variables_are_not_shown() {
    let container =
        |value| format!("args: [--token, {value}, --level={value}], env: [{{name: DB_PASSWORD, value: {value}}}]");
    assert_eq!(
        summaries(&deployment("", &container("a")), &deployment("", &container("b"))),
        [
            "argument list gains `--token=(hidden)` and `--level=b`; loses `--token=(hidden)` and `--level=a`",
            "environment changes `DB_PASSWORD`",
        ]
    );
}

#[test]
fn secrets_compare_by_what_the_server_stores() {
    let secret = |data| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: s}}\n{data}");
    let encoded = secret("data: {a: b25l}");
    assert_eq!(summaries(&encoded, &secret("stringData: {a: one}")), [""; 0]);
    assert_eq!(summaries(&encoded, &secret("stringData: {a: two}")), ["`data.a` changed"]);
}

#[test]
fn namesakes_in_other_namespaces_are_other_objects() {
    let (old, new) = (deployment("namespace: a", ""), deployment("namespace: b", ""));
    assert_eq!(summaries(&old, &new), ["removed", "added"]);
}
