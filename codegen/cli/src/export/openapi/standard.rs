//! The schemas that every Kubernetes API shares.

use serde_json::{Map, Value, json};

use super::reference;

pub(super) fn schemas() -> Vec<(&'static str, Value)> {
    let (text, flag) = (json!({"type": "string"}), json!({"type": "boolean"}));
    let (int32, int64) = (json!({"type": "integer", "format": "int32"}), json!({"type": "integer", "format": "int64"}));
    let time = json!({"type": "string", "format": "date-time"});
    let texts = json!({"type": "object", "additionalProperties": text});
    let any_object = json!({"type": "object", "additionalProperties": true});

    let object_meta = object(&[
        (&["name", "generateName", "namespace", "uid", "resourceVersion"], &text),
        (&["labels", "annotations"], &texts),
        (&["generation", "deletionGracePeriodSeconds"], &int64),
        (&["creationTimestamp", "deletionTimestamp"], &time),
        (&["finalizers"], &array(&text)),
        (&["ownerReferences"], &array(&reference("OwnerReference"))),
        (&["managedFields"], &array(&any_object)),
    ]);
    let mut owner =
        object(&[(&["apiVersion", "kind", "name", "uid"], &text), (&["controller", "blockOwnerDeletion"], &flag)]);
    owner["required"] = json!(["apiVersion", "kind", "name", "uid"]);
    let list_meta = object(&[(&["continue", "resourceVersion"], &text), (&["remainingItemCount"], &int64)]);
    let status = object(&[
        (&["apiVersion", "kind", "status", "reason", "message"], &text),
        (&["code"], &int32),
        (&["metadata"], &reference("ListMeta")),
        (&["details"], &any_object),
    ]);
    let scale = object(&[
        (&["apiVersion", "kind"], &text),
        (&["metadata"], &reference("ObjectMeta")),
        (&["spec"], &object(&[(&["replicas"], &int32)])),
        (&["status"], &object(&[(&["replicas"], &int32), (&["selector"], &text)])),
    ]);
    vec![
        ("ListMeta", list_meta),
        ("ObjectMeta", object_meta),
        ("OwnerReference", owner),
        ("Scale", scale),
        ("Status", status),
    ]
}

/// What a request for all resources of one kind returns.
pub(super) fn list_of(item: &str) -> Value {
    let mut list = object(&[
        (&["apiVersion", "kind"], &json!({"type": "string"})),
        (&["metadata"], &reference("ListMeta")),
        (&["items"], &array(&reference(item))),
    ]);
    list["required"] = json!(["items"]);
    list
}

/// Takes the names of the fields grouped by their schema.
fn object(fields: &[(&[&str], &Value)]) -> Value {
    let fields =
        fields.iter().flat_map(|(names, schema)| names.iter().map(|name| ((*name).to_owned(), (*schema).clone())));
    json!({"type": "object", "properties": fields.collect::<Map<_, _>>()})
}

fn array(items: &Value) -> Value {
    json!({"type": "array", "items": items})
}
