//! The kinds of problem, each with a stable id.

use super::problem::Severity;

macro_rules! rules {
    ($($rule:ident $id:literal $severity:ident $summary:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Rule { $($rule),+ }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id),+ }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity),+ }
            }

            /// One sentence that says what the rule asks for.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary),+ }
            }
        }
    };
}

rules! {
    ApiVersion "api-version" Error "The CRD is written as `apiextensions.k8s.io/v1`."
    ValueType "value-type" Error "Every key has a value of the type that the server reads there."
    Metadata "metadata" Error "The name is `PLURAL.GROUP`, and labels, annotations, finalizers and owners are well-formed."
    Approval "approval" Error "A group under `k8s.io` or `kubernetes.io` has the approval annotation."
    Names "names" Error "The group, scope, kind and resource names are given and well-formed."
    Versions "versions" Error "Versions have distinct names and a schema each, and exactly one is stored."
    Conversion "conversion" Error "A webhook is configured, in full, exactly when the strategy is `Webhook`."
    Column "column" Error "A printer column has a name, a known type and format, and a path."
    Scale "scale" Error "The scale subresource reads its replicas from `.spec` and `.status`."
    SelectableField "selectable-field" Error "At most eight distinct string, integer or boolean fields are selectable."
    Structural "structural" Error "Every node has one type, and `allOf`, `anyOf`, `oneOf` and `not` only constrain values."
    UnsupportedKeyword "unsupported-keyword" Error "The schema uses only the part of JSON Schema that CRDs have."
    ResourceRoot "resource-root" Error "The root and embedded resources are objects that leave their metadata to the server."
    ListType "list-type" Error "List and map types fit their nodes, and list keys are always present."
    Pattern "pattern" Error "A pattern is valid in Go's RE2 dialect."
    Default "default" Error "A default has no unknown fields and passes its own schema and rules."
    CelEntry "cel-rule" Error "A rule's text, message, reason and field path are well-formed."
    CelCompile "cel-compile" Error "Rules and message expressions parse and type-check against the schema."
    CelOldSelf "cel-old-self" Error "`oldSelf` is used only where the server can pair old and new values."
    CelCost "cel-cost" Error "The estimated cost of each rule, and of all rules of a schema, is within the budget."
    RequestSize "request-size" Error "The CRD fits in one request of 3 MiB."
    Limit "limit" Error "Every pattern is small enough for crdsmith to judge."
    UnknownKeyword "unknown-keyword" Warning "Every key is one that the server knows."
    UnknownFormat "unknown-format" Warning "Every format is one that the server knows."
    DanglingPath "dangling-path" Warning "The paths of columns and of the scale subresource lead to fields."
    ApplySize "apply-size" Warning "The CRD fits in the 256 KiB annotation of client-side `kubectl apply`."
    StorageSize "storage-size" Warning "The CRD fits in etcd's default limit of 1.5 MiB."
    Unchecked "unchecked" Warning "crdsmith could judge everything in the CRD."
}

impl Rule {
    pub fn parse(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }
}
