//! The fields that an API server fills in, whose presence on one side only is no change.

use Fill::{Assigned, Json, PullPolicy, Sibling};
use crdsmith_model::{Data, Node};
use serde_json::Value;

use super::pair::Identity;

const BOOKKEEPING: [&str; 6] =
    ["creationTimestamp", "generation", "managedFields", "resourceVersion", "selfLink", "uid"];

const BOOKKEEPING_ANNOTATIONS: [&str; 5] = [
    "deployment.kubernetes.io/revision",
    "deprecated.daemonset.template.generation",
    "kubectl.kubernetes.io/last-applied-configuration",
    "meta.helm.sh/release-name",
    "meta.helm.sh/release-namespace",
];

enum Fill {
    Json(&'static str),
    Sibling(&'static str),
    /// Any value, provided that the object was read from a server.
    Assigned,
    PullPolicy,
}

/// The keys that a field can stand under, its name, and what it is given.
type Row = (&'static [&'static str], &'static str, Fill);

const SPEC: &[&str] = &["spec"];
const CONTAINERS: &[&str] = &["containers", "initContainers"];
const PROBES: &[&str] = &["livenessProbe", "readinessProbe", "startupProbe"];
const WEBHOOKS: &[&str] = &["webhooks"];

const ANY_KIND: &[Row] = &[(&["metadata"], "annotations", Json("{}")), (&["metadata"], "labels", Json("{}"))];

const WORKLOAD: &[Row] = &[
    (SPEC, "backoffLimit", Json("6")),
    (SPEC, "completionMode", Json(r#""NonIndexed""#)),
    (SPEC, "completions", Json("1")),
    (SPEC, "concurrencyPolicy", Json(r#""Allow""#)),
    (SPEC, "dnsPolicy", Json(r#""ClusterFirst""#)),
    (SPEC, "enableServiceLinks", Json("true")),
    (SPEC, "failedJobsHistoryLimit", Json("1")),
    (SPEC, "manualSelector", Json("false")),
    (SPEC, "parallelism", Json("1")),
    (SPEC, "podManagementPolicy", Json(r#""OrderedReady""#)),
    (SPEC, "podReplacementPolicy", Json(r#""TerminatingOrFailed""#)),
    (SPEC, "progressDeadlineSeconds", Json("600")),
    (SPEC, "replicas", Json("1")),
    (SPEC, "restartPolicy", Json(r#""Always""#)),
    (SPEC, "revisionHistoryLimit", Json("10")),
    (SPEC, "schedulerName", Json(r#""default-scheduler""#)),
    (SPEC, "securityContext", Json("{}")),
    (SPEC, "selector", Assigned),
    (SPEC, "serviceAccount", Sibling("serviceAccountName")),
    (SPEC, "serviceName", Json(r#""""#)),
    (SPEC, "successfulJobsHistoryLimit", Json("3")),
    (SPEC, "suspend", Json("false")),
    (SPEC, "terminationGracePeriodSeconds", Json("30")),
    (SPEC, "volumeMode", Json(r#""Filesystem""#)),
    (&["labels"], "batch.kubernetes.io/controller-uid", Assigned),
    (&["labels"], "batch.kubernetes.io/job-name", Assigned),
    (&["labels"], "controller-uid", Assigned),
    (&["labels"], "job-name", Assigned),
    (&["persistentVolumeClaimRetentionPolicy"], "whenDeleted", Json(r#""Retain""#)),
    (&["persistentVolumeClaimRetentionPolicy"], "whenScaled", Json(r#""Retain""#)),
    (&["strategy", "updateStrategy"], "type", Json(r#""RollingUpdate""#)),
    (&["rollingUpdate"], "maxSurge", Json(r#""25%""#)),
    (&["rollingUpdate"], "maxSurge", Json("0")),
    (&["rollingUpdate"], "maxUnavailable", Json(r#""25%""#)),
    (&["rollingUpdate"], "maxUnavailable", Json("1")),
    (&["rollingUpdate"], "partition", Json("0")),
    (&["volumeClaimTemplates"], "apiVersion", Assigned),
    (&["volumeClaimTemplates"], "kind", Assigned),
    (&["volumeClaimTemplates"], "status", Assigned),
    (CONTAINERS, "imagePullPolicy", PullPolicy),
    (CONTAINERS, "resources", Json("{}")),
    (CONTAINERS, "terminationMessagePath", Json(r#""/dev/termination-log""#)),
    (CONTAINERS, "terminationMessagePolicy", Json(r#""File""#)),
    (&["ports"], "protocol", Json(r#""TCP""#)),
    (&["fieldRef"], "apiVersion", Json(r#""v1""#)),
    (&["resourceFieldRef"], "divisor", Json(r#""0""#)),
    (&["configMap", "downwardAPI", "projected", "secret"], "defaultMode", Json("420")),
    (&["hostPath"], "type", Json(r#""""#)),
    (&["jobTemplate", "template"], "metadata", Json("{}")),
    (&["httpGet"], "path", Json(r#""/""#)),
    (&["httpGet"], "scheme", Json(r#""HTTP""#)),
    (PROBES, "failureThreshold", Json("3")),
    (PROBES, "periodSeconds", Json("10")),
    (PROBES, "successThreshold", Json("1")),
    (PROBES, "timeoutSeconds", Json("1")),
];

const SERVICE: &[Row] = &[
    (SPEC, "allocateLoadBalancerNodePorts", Json("true")),
    (SPEC, "clusterIP", Assigned),
    (SPEC, "clusterIPs", Assigned),
    (SPEC, "externalTrafficPolicy", Json(r#""Cluster""#)),
    (SPEC, "internalTrafficPolicy", Json(r#""Cluster""#)),
    (SPEC, "ipFamilies", Assigned),
    (SPEC, "ipFamilyPolicy", Json(r#""SingleStack""#)),
    (SPEC, "sessionAffinity", Json(r#""None""#)),
    (SPEC, "type", Json(r#""ClusterIP""#)),
    (&["ports"], "nodePort", Assigned),
    (&["ports"], "protocol", Json(r#""TCP""#)),
    (&["ports"], "targetPort", Sibling("port")),
];

const WEBHOOK: &[Row] = &[
    (WEBHOOKS, "failurePolicy", Json(r#""Fail""#)),
    (WEBHOOKS, "matchPolicy", Json(r#""Equivalent""#)),
    (WEBHOOKS, "namespaceSelector", Json("{}")),
    (WEBHOOKS, "objectSelector", Json("{}")),
    (WEBHOOKS, "reinvocationPolicy", Json(r#""Never""#)),
    (WEBHOOKS, "timeoutSeconds", Json("10")),
    (&["clientConfig"], "caBundle", Assigned),
    (&["rules"], "scope", Json(r#""*""#)),
    (&["service"], "port", Json("443")),
];

const CRD: &[Row] = &[
    (SPEC, "preserveUnknownFields", Json("false")),
    (&["clientConfig"], "caBundle", Assigned),
    (&["conversion"], "strategy", Json(r#""None""#)),
    (&["names"], "listKind", Assigned),
    (&["names"], "singular", Assigned),
    (&["service"], "port", Json("443")),
];

fn rows(identity: &Identity) -> &'static [Row] {
    match (identity.group.as_str(), identity.kind.as_str()) {
        ("apps" | "batch", _) | ("", "Pod") => WORKLOAD,
        ("", "Service") => SERVICE,
        ("", "Namespace") => &[(SPEC, "finalizers", Assigned), (&["labels"], "kubernetes.io/metadata.name", Assigned)],
        ("", "Secret") => &[(&[""], "type", Json(r#""Opaque""#))],
        ("", "ServiceAccount") => &[(&[""], "secrets", Assigned)],
        ("admissionregistration.k8s.io", _) => WEBHOOK,
        ("apiextensions.k8s.io", _) => CRD,
        ("networking.k8s.io", _) => &[(&["ports"], "protocol", Json(r#""TCP""#)), (SPEC, "policyTypes", Assigned)],
        ("rbac.authorization.k8s.io", _) => &[(&["subjects", "roleRef"], "apiGroup", Assigned)],
        _ => &[],
    }
}

/// What a server fills in, for each side of a pair.
pub(super) struct Filled {
    pub old: Defaults,
    pub new: Defaults,
}

#[derive(Clone, Copy)]
pub(super) struct Defaults {
    rows: &'static [Row],
    from_server: bool,
}

impl Filled {
    pub fn of(identity: &Identity, old: Option<&Node>, new: Option<&Node>) -> Self {
        let [old, new] = [old, new].map(|object| {
            let metadata = object.and_then(|object| object.get("metadata"));
            let from_server = metadata.is_some_and(|it| it.get("uid").or(it.get("resourceVersion")).is_some());
            Defaults { rows: rows(identity), from_server }
        });
        Self { old, new }
    }
}

impl Defaults {
    /// Whether leaving out the entry `key` of `holder`, which stands under the key `parent`, means the same.
    pub fn supply(self, parent: &str, holder: &Node, key: &str, value: &Node) -> bool {
        let is_listed = |(parents, name, fill): &Row| {
            *name == key && parents.contains(&parent) && self.fills(fill, holder, &value.to_value())
        };
        let entries = value.entries();
        value.is_null()
            || ANY_KIND.iter().chain(self.rows).any(is_listed)
            || !entries.is_empty() && entries.iter().all(|(name, inner)| self.supply(key, value, name, inner))
    }

    fn fills(self, fill: &Fill, holder: &Node, value: &Value) -> bool {
        match fill {
            Json(json) => serde_json::from_str::<Value>(json).is_ok_and(|default| default == *value),
            Sibling(sibling) => holder.get(sibling).is_some_and(|sibling| sibling.to_value() == *value),
            Assigned => self.from_server,
            PullPolicy => holder.get("image").and_then(Node::as_str).is_some_and(|image| value == pull_policy(image)),
        }
    }
}

pub(super) fn pull_policy(image: &str) -> &'static str {
    let last = image.rsplit('/').next().unwrap_or_default();
    if last.ends_with(":latest") || !last.contains(':') { "Always" } else { "IfNotPresent" }
}

/// Removes what only a server or a client's apply writes.
pub(super) fn strip_bookkeeping(object: &mut Node) {
    object.remove("status");
    let Some(metadata) = object.get_mut("metadata") else { return };
    remove_all(metadata, &BOOKKEEPING);
    if let Some(annotations) = metadata.get_mut("annotations") {
        remove_all(annotations, &BOOKKEEPING_ANNOTATIONS);
    }
}

fn remove_all(map: &mut Node, keys: &[&str]) {
    if let Data::Map(entries) = &mut map.data {
        entries.retain(|(key, _)| !keys.contains(&key.as_str()));
    }
}
