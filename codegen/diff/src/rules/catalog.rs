//! Every rule, with the texts of `crdsmith explain` and `docs/rules.md`.

use super::{Entry, Ratcheting, Verdict};

macro_rules! catalog {
    ($(
        $rule:ident $id:literal $title:literal ($upgrade:ident, $rollback:ident $(, $ratcheting:ident)?)
        $effect:literal
        $remedy:literal;
    )+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(clippy::enum_variant_names, reason = "three rules are about CEL rules")]
        pub enum Rule {
            $($rule),+
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),+];

            pub(super) fn entry(self) -> Entry {
                match self {
                    $(Self::$rule => Entry {
                        id: $id,
                        title: $title,
                        verdicts: (Verdict::$upgrade, Verdict::$rollback),
                        ratcheting: None$(.or(Some(Ratcheting::$ratcheting)))?,
                        effect: $effect,
                        remedy: $remedy,
                    }),+
                }
            }
        }
    };
}

catalog! {
    // Fields
    FieldAdded "field-added" "A field was added" (Safe, Breaking)
        "Existing objects are untouched. After a rollback the server prunes the field from objects that set it."
        "Keep new fields optional, and treat their absence as the old behaviour.";
    DefaultedFieldAdded "defaulted-field-added" "A field with a default was added" (Risky, Breaking)
        "The server fills the default into every object that it reads or writes, old ones included. GitOps tools \
         may see drift, and rules around the field now see a value."
        "Choose a default that means the old behaviour, or leave the field unset and default it in the controller.";
    RequiredFieldAdded "required-field-added" "A required field was added" (Breaking, Breaking, Holder)
        "No existing manifest has the field, so the server refuses each one that sets the enclosing object."
        "Make the field optional or give it a default. Require it in the next API version.";
    FieldDeprecated "field-deprecated" "A field was deprecated" (Safe, Safe)
        "Its description now has a line such as \"Deprecated since v1.2.\" The server treats the field as before, and \
         `crdsmith validate` warns of resources that set it."
        "Keep honouring the field. The gate's `deprecation.remove-after` can accept its removal some releases on.";
    FieldUndeprecated "field-undeprecated" "A field is no longer deprecated" (Safe, Safe)
        "Its description no longer says so. The server treats the field as before."
        "Nothing is needed.";
    FieldRemoved "field-removed" "A field was removed" (Breaking, Safe)
        "The server prunes the field from requests and from stored objects as it reads them, and the next write \
         loses the value for good. Strict validation, kubectl's default, refuses manifests that set it."
        "Keep the field, describe it as deprecated, and drop it in the next API version.";
    FieldRenamed "field-renamed" "A field was likely renamed" (Breaking, Breaking)
        "The server knows no renames: it prunes the old name, and nothing copies the value to the new one."
        "Keep both fields and let the controller read either, or rename in a new API version with a conversion \
         webhook.";
    FieldMoved "field-moved" "A field was likely moved" (Breaking, Breaking)
        "The server prunes the field at its old place, and nothing copies the value to the new one."
        "Keep the field in both places and let the controller read either, or move it in a new API version with a \
         conversion webhook.";
    FieldDeclared "field-declared" "A field was declared where any value was stored" (Breaking, Safe, Type)
        "The enclosing object kept unknown fields, so users could store anything under this name. Values that do \
         not fit the new schema are now refused or pruned."
        "Check that no object uses the name for something else, for instance with `--resources`, and waive the \
         change. Or declare the field with `x-kubernetes-preserve-unknown-fields` and no type.";
    FieldUndeclared "field-undeclared" "A field lost its schema and is still stored" (Safe, Breaking)
        "The enclosing object keeps unknown fields, so the value stays, but nothing validates it any more."
        "Validate the value in the controller.";
    FieldMadeRequired "field-made-required" "An optional field became required" (Breaking, Safe, Holder)
        "Objects that leave the field out are refused, unless it has a default."
        "Give the field a default, or require it in the next API version.";
    FieldMadeOptional "field-made-optional" "A required field became optional" (Safe, Breaking)
        "Existing objects are untouched. Clients that count on the field may meet objects without it."
        "Make sure that the controller copes with its absence.";

    // Types
    TypeChanged "type-changed" "The type of a value changed" (Breaking, Breaking, Type)
        "Values of the old type are refused. Stored objects keep theirs, and one such object can stop a typed \
         client from listing any."
        "Add a field of the new type under another name, or change the type in a new API version with a conversion \
         webhook.";
    TypeNarrowed "type-narrowed" "A value may have fewer types" (Breaking, Safe, Type)
        "Values of the types that were dropped are refused."
        "Keep the wider type until the next API version.";
    TypeWidened "type-widened" "A value may have more types" (Safe, Breaking)
        "Existing objects are untouched. Clients built for the old type may fail to decode new objects."
        "Upgrade the controller and other clients before anyone uses the new type.";
    NullableAdded "nullable-added" "A value may now be null" (Safe, Breaking)
        "The server stores an explicit null where it dropped or refused one. That is risky if a default replaced it, or \
         if an enum or a constraint around the field may now refuse it."
        "Make sure that clients treat null as they treat absence.";
    NullableRemoved "nullable-removed" "A value may no longer be null" (Breaking, Safe, Value)
        "A null is dropped from objects, or replaced by the default. In a required field or a list it is refused."
        "Keep `nullable: true` while any client writes nulls.";
    MapToStruct "map-to-struct" "A map became an object with fixed fields" (Breaking, Safe)
        "Every key that is not one of the declared fields is pruned."
        "Keep the map, and restrict its keys with a CEL rule in the next API version.";
    StructToMap "struct-to-map" "An object with fixed fields became a map" (Safe, Breaking)
        "Any key is stored now. The former fields are judged against the schema of the map's values."
        "Make sure that the values' schema accepts what each field did.";
    PreserveAdded "preserve-added" "Unknown fields are now kept" (Safe, Breaking)
        "Fields that the schema does not declare are stored, misspelt ones included. That is risky where \
         `maxProperties` counts them, or a transition rule compares them."
        "Set `x-kubernetes-preserve-unknown-fields` on the smallest object that needs it.";
    PreserveRemoved "preserve-removed" "Unknown fields are now pruned" (Breaking, Safe)
        "Whatever the schema does not declare is pruned from requests and from stored objects."
        "Keep `x-kubernetes-preserve-unknown-fields`, or first declare every field in use and check with \
         `--resources`.";
    UnknownFieldsRefused "unknown-fields-refused" "Unknown fields are now refused" (Breaking, Safe, Holder)
        "With `additionalProperties: false`, an object that has an undeclared field is refused."
        "Leave `additionalProperties` out, and let the server prune.";
    UnknownFieldsAllowed "unknown-fields-allowed" "Unknown fields are no longer refused" (Safe, Breaking)
        "Objects with undeclared fields are accepted."
        "Nothing is needed.";
    EmbeddedAdded "embedded-added" "An object must now be a Kubernetes resource" (Breaking, Safe, Value)
        "The server demands `apiVersion` and `kind`, validates `metadata`, and prunes what object metadata does not \
         have."
        "Add a new field for embedded resources.";
    EmbeddedRemoved "embedded-removed" "An object is no longer a Kubernetes resource" (Safe, Breaking)
        "`apiVersion`, `kind` and `metadata` are no longer validated. Unless the object keeps unknown fields, they \
         are also pruned, which is breaking."
        "Keep `x-kubernetes-preserve-unknown-fields` on the object.";

    // Values
    EnumTightened "enum-tightened" "Fewer values are allowed" (Breaking, Safe, Value)
        "Objects that use a value outside the new `enum` are refused."
        "Keep the value and describe it as deprecated. Drop it in the next API version.";
    EnumLoosened "enum-loosened" "More values are allowed" (Safe, Breaking)
        "Existing objects are untouched. Clients that match on the values may meet one that they do not know."
        "Upgrade the controller and other clients before anyone uses a new value.";
    MinimumRaised "minimum-raised" "A minimum was added or raised" (Breaking, Safe, Value)
        "Numbers below the new minimum are refused."
        "Keep the old bound, and report small values in the object's status.";
    MinimumLowered "minimum-lowered" "A minimum was lowered or dropped" (Safe, Breaking)
        "Smaller numbers are accepted."
        "Make sure that the controller copes with them.";
    MaximumLowered "maximum-lowered" "A maximum was added or lowered" (Breaking, Safe, Value)
        "Numbers above the new maximum are refused."
        "Keep the old bound, and report large values in the object's status.";
    MaximumRaised "maximum-raised" "A maximum was raised or dropped" (Safe, Breaking)
        "Larger numbers are accepted."
        "Make sure that they fit the clients' number types.";
    MultipleTightened "multiple-tightened" "A number must be a multiple of something new" (Breaking, Safe, Value)
        "Numbers that are no multiple of the new `multipleOf` are refused."
        "Change `multipleOf` only to a divisor of the old one.";
    MultipleLoosened "multiple-loosened" "A number may be a multiple of something smaller" (Safe, Breaking)
        "More numbers are accepted."
        "Make sure that the controller copes with them.";
    LengthTightened "length-tightened" "A string's length is more limited" (Breaking, Safe, Value)
        "Strings outside the new `minLength` and `maxLength` are refused."
        "Choose a limit that no real object reaches, confirm it with `--resources`, and waive the change.";
    LengthLoosened "length-loosened" "A string's length is less limited" (Safe, Breaking)
        "Longer or shorter strings are accepted. A higher maximum raises the estimated cost of CEL rules."
        "Make sure that names and labels derived from the string still fit.";
    ItemCountTightened "item-count-tightened" "A list's length is more limited" (Breaking, Safe, Holder)
        "Lists outside the new `minItems` and `maxItems` are refused."
        "Choose a limit that no real object reaches, confirm it with `--resources`, and waive the change.";
    ItemCountLoosened "item-count-loosened" "A list's length is less limited" (Safe, Breaking)
        "Longer or shorter lists are accepted. A higher maximum raises the estimated cost of CEL rules."
        "Make sure that the controller copes with them, the empty list included.";
    PropertyCountTightened "property-count-tightened" "An object's size is more limited" (Breaking, Safe, Holder)
        "Objects and maps outside the new `minProperties` and `maxProperties` are refused."
        "Choose a limit that no real object reaches, confirm it with `--resources`, and waive the change.";
    PropertyCountLoosened "property-count-loosened" "An object's size is less limited" (Safe, Breaking)
        "Larger or smaller objects and maps are accepted."
        "Make sure that the controller copes with them, the empty one included.";
    PatternTightened "pattern-tightened" "A pattern matches less" (Breaking, Safe, Value)
        "Strings that only the old pattern matches are refused. Patterns are compared as sets of strings; a pair \
         too large to compare is risky."
        "Let the new pattern match all that the old one did, for instance as an alternative.";
    PatternLoosened "pattern-loosened" "A pattern matches more" (Safe, Breaking)
        "Every string that was accepted still is."
        "Make sure that the controller copes with the new strings.";
    FormatTightened "format-tightened" "A format was added or changed" (Breaking, Safe, Value)
        "Strings that are not in the new format are refused. The server does not enforce a narrower number format, \
         but generated clients may overflow, which is risky."
        "Add a field with the new format under another name.";
    FormatLoosened "format-loosened" "A format was dropped or widened" (Safe, Breaking)
        "Every value that was accepted still is. CEL rules see dates, durations and bytes as plain strings once \
         their format is gone."
        "Check the CEL rules and the clients that parse the value.";
    ConstraintRestated "constraint-restated" "A constraint changed and accepts the same values" (Safe, Safe)
        "The new wording means what the old one did, or the other keywords of the node already imply it."
        "Nothing is needed.";
    DefaultAdded "default-added" "A default was added" (Risky, Risky)
        "The server fills the value into every object that lacks it, stored ones included. GitOps tools may see \
         drift, and rules around the field now see a value."
        "Choose a default that means what absence did.";
    DefaultChanged "default-changed" "A default changed" (Risky, Risky)
        "New objects that leave the field out get the new value, and so do old ones that are replaced. Objects that \
         were written with the old default keep it."
        "Keep the default within an API version.";
    DefaultRemoved "default-removed" "A default was removed" (Risky, Risky)
        "Objects that leave the field out no longer get a value. If the field is required they are refused, which \
         is breaking."
        "Keep the default within an API version.";

    // Lists and merging
    ListMadeUnique "list-made-unique" "A list's items must now be unique" (Breaking, Risky, Duplicates)
        "A `set` refuses equal items, and a `map` list items with equal keys. Server-side apply also merges the \
         list in a new way."
        "Confirm with `--resources` that no object has duplicates, and waive the change.";
    ListMergingChanged "list-merging-changed" "A list merges in another way" (Risky, Breaking)
        "Server-side apply tracks owners differently. Two appliers that share a list which becomes `atomic` get a \
         conflict as soon as one changes it, and one that forces its way deletes the items of the other. In a list \
         that stops being `atomic`, an applier no longer replaces the items of others."
        "Check every client that applies to the list, and have them apply again after the upgrade.";
    MapMergingChanged "map-merging-changed" "An object merges in another way" (Risky, Risky)
        "Server-side apply replaces an `atomic` object whole and merges a `granular` one by field, so appliers may \
         conflict or drop each other's fields."
        "Check every client that applies to the object, and have them apply again after the upgrade.";
    MergingRestated "merging-restated" "The default way of merging is spelt out or left out" (Safe, Safe)
        "A list with no list type is `atomic`, and an object with no map type is `granular`."
        "Nothing is needed.";

    // Combinations and CEL
    CombinationTightened "combination-tightened" "`allOf`, `anyOf`, `oneOf` or `not` accepts less"
        (Breaking, Safe, Holder)
        "Values that do not meet the new combination are refused. Where that cannot be decided and no such value is \
         found, the change is risky."
        "Let new branches speak only of new fields.";
    CombinationLoosened "combination-loosened" "`allOf`, `anyOf`, `oneOf` or `not` accepts more" (Safe, Breaking)
        "Every value that was accepted still is."
        "Make sure that the controller copes with the new combinations.";
    RuleTightened "rule-tightened" "A CEL rule was added or changed" (Breaking, Safe, Rule)
        "Values for which the rule is false are refused, and so are those for which it fails, as when it reads an \
         absent field without `has()`. Where no such value is found, the change is risky."
        "Guard each optional field with `has()`. To spare stored objects, set `optionalOldSelf` and let the rule \
         pass when the old value fails it too.";
    RuleLoosened "rule-loosened" "A CEL rule was dropped or weakened" (Safe, Breaking)
        "Every value and update that was accepted still is."
        "Make sure that the controller does not count on the rule.";
    RuleHarmless "rule-harmless" "A new CEL rule refuses nothing that was accepted" (Safe, Safe)
        "The rule constrains only new fields, or holds for every value that the old schema allows."
        "Nothing is needed.";

    // Versions
    VersionAdded "version-added" "An API version was added" (Safe, Breaking)
        "Existing clients are untouched. kubectl prefers the newest stable version, so its output may change. Where \
         that version offers less, `preferred-version-changed` says so."
        "Keep the schemas of all served versions alike, or convert between them with a webhook.";
    PreferredVersionChanged "preferred-version-changed" "kubectl now uses a version that offers less" (Breaking, Safe)
        "kubectl's `get`, `edit`, `patch`, `label` and `scale` go through the newest stable version. They fail where it \
         lacks a subresource or a selectable field, and without a webhook they delete the stored fields that it lacks. \
         Other differences are risky."
        "Give the new version all that the earlier one has, or tell users to name the version, as in \
         `kubectl get widgets.v1beta1.example.com`.";
    VersionRemoved "version-removed" "A served version was removed" (Breaking, Safe)
        "Requests to the version fail. If it ever was the storage version, the server refuses the CRD until it is \
         gone from `status.storedVersions`. Server-side apply fails on each object whose `managedFields` name it."
        "Deprecate the version, and stop serving it a release later. Remove it only after users have stored their \
         objects again and repaired their `managedFields`.";
    StorageVersionRemoved "storage-version-removed" "A version that objects are stored in was removed"
        (Breaking, Breaking)
        "The server refuses the CRD, since `status.storedVersions` names the version. No policy or waiver softens \
         this."
        "Ship a release that has both versions and stores the new one. Remove the old one after users have migrated \
         their objects.";
    UnservedVersionRemoved "unserved-version-removed" "A version that was not served was removed" (Risky, Safe)
        "No request can use the version, but the server refuses the CRD while `status.storedVersions` names it, and \
         server-side apply fails on each object whose `managedFields` do. The change is safe when OLD and \
         `--resources` both come from a cluster and show neither."
        "Give users the steps that `crdsmith diff` prints, or keep the version.";
    VersionUnserved "version-unserved" "A version is no longer served" (Breaking, Safe)
        "Requests to the version fail. Stored objects stay readable through the other versions."
        "Deprecate the version at least one release earlier.";
    VersionServed "version-served" "A version is served again" (Safe, Breaking)
        "Existing clients are untouched."
        "Keep the schemas of all served versions alike, or convert between them with a webhook.";
    VersionDeprecated "version-deprecated" "A version was deprecated" (Risky, Safe)
        "Requests still work and get a warning, which fails clients that treat warnings as errors."
        "Name the version to move to in `deprecationWarning`.";
    VersionUndeprecated "version-undeprecated" "A version is no longer deprecated" (Safe, Risky)
        "Requests no longer get a warning."
        "Nothing is needed.";
    StorageChanged "storage-changed" "The storage version changed" (Risky, Risky)
        "Objects are stored in the new version from their next write on. From then on the server refuses a CRD that \
         lacks it."
        "Serve the new version for one release before storing it, so that a rollback stays possible.";
    VersionsDisagree "versions-disagree" "Served versions newly differ, with no webhook" (Risky, Safe)
        "Without a webhook the server only relabels an object. A field that one version lacks is pruned on its way \
         through that version, and a value that one refuses can enter through the other."
        "Make the same change in every served version, or add a conversion webhook.";
    VersionsLoseFields "versions-lose-fields" "The storage version lacks fields that were stored" (Breaking, Safe)
        "A served version still accepts the fields, but without a webhook they are pruned on their way into \
         storage."
        "Declare the fields in the storage version, or add a conversion webhook.";
    ConversionChanged "conversion-changed" "Conversion between versions changed" (Risky, Risky)
        "Every request for a version other than the stored one depends on the conversion. If a webhook cannot be \
         reached, they all fail. Where a webhook is removed, server-side apply leaves a `caBundle` that an injector \
         wrote, and the server refuses the CRD for it."
        "Deploy a webhook and its certificate before the CRD. Turn one off with the printed steps.";

    // The CRD
    CrdAdded "crd-added" "A CRD was added" (Safe, Breaking)
        "Nothing that exists is touched. Removing it again deletes its objects."
        "Helm does not install a CRD that an upgrade adds to `crds/`; apply it yourself.";
    CrdRemoved "crd-removed" "A CRD was removed" (Breaking, Safe)
        "Deleting a CRD deletes all of its objects, and tools that prune do so by themselves."
        "Keep shipping the CRD until users have moved their objects, and protect it from pruning.";
    CrdRefused "crd-refused" "The server refuses the new CRD" (Breaking, Safe)
        "`crdsmith check` finds an error that the old CRD did not have. Or the old CRD leaves \
         `preserveUnknownFields: true` on the cluster, with which the new one may have no default and no webhook."
        "Run `crdsmith check` on the new CRD and fix what it reports.";
    CrdUnusable "crd-unusable" "The server would accept the new CRD, but it does not work" (Breaking, Safe)
        "`crdsmith check` newly warns of `ca-bundle`, `name-clash` or `repeated-rule`: the CRD is never served, or \
         server-side apply refuses it. A clash is risky for a CRD that is installed, which only misses its new name. \
         So is a first `unknown-keyword`, for which `kubectl apply` refuses the CRD, and a `dropped-keyword`."
        "Run `crdsmith check` on the new CRDs and fix what it warns of.";
    FieldUnwritable "field-unwritable" "The server refuses values that the schema allows" (Breaking, Safe)
        "`crdsmith check` newly warns of `typed-int-or-string` or `scale-type`. It is breaking where server-side apply \
         took both halves of an int-or-string before, and otherwise risky. A new `format-range` is breaking from Kubernetes \
         1.36, and safe for an older target."
        "Run `crdsmith check` on the new CRDs and fix what it warns of.";
    CrdTooLarge "crd-too-large" "The CRD has grown past a size limit" (Breaking, Safe)
        "Client-side `kubectl apply` refuses a CRD of more than 256 KiB, and etcd by default one of more than 1.5 MiB. \
         The first is risky for a CRD that is new."
        "Shorten descriptions or drop old versions. For the first limit, users can switch to server-side apply.";
    KubernetesRaised "kubernetes-raised" "The CRD needs a newer version of Kubernetes" (Safe, Safe)
        "Older clusters cannot install it. This is breaking if the version that it needs is newer than the target."
        "Set `kubernetes` in the settings to the oldest version that you support, and announce it when that rises.";
    CrdApiChanged "crd-api-changed" "The CRD moved between `apiextensions.k8s.io` v1beta1 and v1" (Safe, Risky)
        "The CRD's meaning is compared on its own. Servers since Kubernetes 1.22 take only v1, so going to v1beta1 \
         is risky."
        "Use `crdsmith convert --to v1`.";
    PruningEnabled "pruning-enabled" "The CRD now prunes unknown fields" (Breaking, Safe)
        "With `preserveUnknownFields`, v1beta1's default, the server stored every field. It now prunes all that the \
         schema does not declare, in stored objects too."
        "Set `x-kubernetes-preserve-unknown-fields` on each object, as `crdsmith convert --to v1` does, or check \
         with `--resources` that nothing is lost.";
    PruningDisabled "pruning-disabled" "The CRD no longer prunes unknown fields" (Safe, Breaking)
        "Every field is stored, misspelt ones included."
        "Prefer `x-kubernetes-preserve-unknown-fields` on the objects that need it.";
    ScopeChanged "scope-changed" "The scope changed" (Breaking, Breaking)
        "The server refuses to change the scope of an established CRD."
        "Add a CRD of another name, and copy the objects.";
    KindChanged "kind-changed" "The kind, plural or group changed" (Breaking, Breaking)
        "The server refuses to change these in an established CRD."
        "Add a CRD of another name, and copy the objects.";
    NameAdded "name-added" "A short name or category was added" (Safe, Risky)
        "kubectl accepts another name for the resource."
        "Choose a short name that no other resource has.";
    NameRemoved "name-removed" "A short name, category, singular or list kind is gone" (Risky, Safe)
        "Commands and clients that use the name stop finding the resource. Objects are untouched."
        "Keep the old name.";
    MetadataChanged "metadata-changed" "A label or annotation of the CRD changed" (Safe, Safe)
        "The API is untouched. Version stamps of tools and releases count as wording."
        "Check the tools that select CRDs by it.";
    StatusSubresourceAdded "status-subresource-added" "The status subresource was turned on" (Breaking, Breaking)
        "The server ignores `status` in ordinary creates and updates, so a controller that writes it that way loses \
         it silently."
        "Ship a controller that writes to `/status`, and the RBAC for it, in the same release.";
    StatusSubresourceRemoved "status-subresource-removed" "The status subresource was turned off" (Breaking, Breaking)
        "Requests to `/status` fail, and ordinary updates overwrite the status."
        "Keep the subresource.";
    ScaleAdded "scale-added" "The scale subresource was turned on" (Safe, Breaking)
        "`kubectl scale` and autoscalers work. The server also refuses every write, without ratcheting, to an object \
         whose replica counts are no integers from 0 to 2147483647, or whose selector is no string. That is breaking \
         where the old schema allowed such a value, and risky where it only lacked the upper bound."
        "Bound the replica fields, and check with `--resources` that no object has such a value.";
    ScaleRemoved "scale-removed" "The scale subresource was turned off" (Breaking, Safe)
        "`kubectl scale` and autoscalers fail."
        "Keep the subresource.";
    ScaleChanged "scale-changed" "The scale subresource uses other fields" (Risky, Risky)
        "Autoscalers read and write other fields than before. The server tests those fields as it does for \
         `scale-added`, which can be breaking."
        "Have the controller fill both the old and the new fields for a release.";
    ColumnAdded "column-added" "A printer column was added" (Safe, Risky)
        "`kubectl get` prints one more column. It is risky if its path cannot be read, since other columns then vanish."
        "Add columns at the end, or with a priority, for scripts that count them.";
    ColumnRemoved "column-removed" "A printer column was removed" (Risky, Safe)
        "Scripts that read the output of `kubectl get` may fail. A version's first column removes `Age`, which the \
         server adds only where there is none."
        "Give the column a priority, which leaves it to `-o wide`.";
    ColumnChanged "column-changed" "A printer column changed" (Risky, Risky)
        "`kubectl get` prints another value under the same heading. A change of order, format or priority alone is \
         safe."
        "Add a column under another heading.";
    SelectableFieldAdded "selectable-field-added" "A selectable field was added" (Safe, Breaking)
        "Field selectors can use the field."
        "Nothing is needed.";
    SelectableFieldRemoved "selectable-field-removed" "A selectable field was removed" (Breaking, Safe)
        "Lists and watches that select by the field fail."
        "Keep the field selectable.";
    Unclassified "unclassified" "A change that no rule knows" (Risky, Risky)
        "A key that Kubernetes does not know, or a value of the wrong type, differs. Its effect was not checked."
        "Run `crdsmith check`, which says what is wrong with the key.";
}
