//! The markers of a root struct. Most become a piece of the CRD, spelt as it is there.

use super::options::Options;
use super::schema::flag;
use super::{Effect, Part};
use crate::args::{Arg, Form};
use crate::errors::{Errors, fail};
use crate::value::{Takes, Value};

const COLUMN: Options = Options {
    known: &[
        ("name", "name", Takes::Text),
        ("path", "jsonPath", Takes::Text),
        ("type", "type", Takes::Word(&["string", "integer", "number", "boolean", "date"])),
        ("format", "format", Takes::Text),
        ("description", "description", Takes::Text),
        ("priority", "priority", Takes::Count),
    ],
    required: &["name", "path"],
};

const SCALE: Options = Options {
    known: &[
        ("spec_replicas", "specReplicasPath", Takes::Text),
        ("status_replicas", "statusReplicasPath", Takes::Text),
        ("label_selector", "labelSelectorPath", Takes::Text),
    ],
    required: &["spec_replicas", "status_replicas"],
};

const SERVICE: Options = Options {
    known: &[
        ("namespace", "namespace", Takes::Text),
        ("name", "name", Takes::Text),
        ("path", "path", Takes::Text),
        ("port", "port", Takes::Count),
    ],
    required: &["namespace", "name"],
};

/// `service` and `review_versions` are read apart, and listed to be suggested.
const CLIENT: Options = Options {
    known: &[
        ("service", "service", Takes::Object),
        ("url", "url", Takes::Text),
        ("ca_bundle", "caBundle", Takes::Text),
        ("review_versions", "conversionReviewVersions", Takes::Texts),
    ],
    required: &[],
};

/// Nothing if the name is not one of these markers.
pub fn parse(arg: &Arg, errors: &mut Errors) -> syn::Result<Option<Effect>> {
    let name = arg.name.to_string();
    let names = |key, value: Value| Effect::Setting(Part::Spec, value.under(key).under("names"));
    let version = |key, value: Value| Effect::Setting(Part::Version, value.under(key));
    Ok(Some(match name.as_str() {
        "group" | "version" | "kind" | "plural" => Effect::Identity(Takes::Text.read(arg)?),
        "scope" => match Takes::Word(&["Namespaced", "Cluster"]).read(arg)? {
            Value::Expression(tokens) => return fail(tokens, r#"write `scope = "Namespaced"` or `scope = "Cluster"`"#),
            scope => Effect::Identity(scope),
        },
        "singular" => names("singular", Takes::Text.read(arg)?),
        "list_kind" => names("listKind", Takes::Text.read(arg)?),
        "short_names" => names("shortNames", Takes::Texts.read(arg)?),
        "categories" => names("categories", Takes::Texts.read(arg)?),
        "labels" | "annotations" => Effect::Setting(Part::Metadata, Takes::TextMap.read(arg)?.under(&name)),
        "column" => version("additionalPrinterColumns", Value::List(vec![COLUMN.read_list(arg, errors)?])),
        "status_subresource" => flag(arg, version("subresources", Value::Object(Vec::new()).under("status")))?,
        "scale" => version("subresources", SCALE.read_list(arg, errors)?.under("scale")),
        "selectable_fields" => version("selectableFields", selectable_fields(arg)?),
        "storage" | "served" => version(&name, Takes::Flag.read(arg)?),
        "deprecated" => deprecated(arg)?,
        "conversion" => {
            Effect::Setting(Part::Spec, Takes::Word(&["None"]).read(arg)?.under("strategy").under("conversion"))
        }
        "conversion_webhook" => Effect::Setting(Part::Spec, webhook(arg, errors)?.under("conversion")),
        "kube" => super::kube::parse(arg, errors)?,
        "kube_compatible" => flag(arg, Effect::KubeCompatible)?,
        "extend_spec" => Effect::Setting(Part::Spec, Takes::Object.read(arg)?),
        "extend_version" => Effect::Setting(Part::Version, Takes::Object.read(arg)?),
        _ => return Ok(None),
    }))
}

fn selectable_fields(arg: &Arg) -> syn::Result<Value> {
    match Takes::Texts.read(arg)? {
        Value::List(paths) => Ok(Value::List(paths.into_iter().map(|path| path.under("jsonPath")).collect())),
        _ => fail(&arg.name, r#"write the list in place, as in `selectable_fields = [".spec.color"]`"#),
    }
}

fn deprecated(arg: &Arg) -> syn::Result<Effect> {
    let mut entries = vec![("deprecated".to_owned(), Value::Bool(true))];
    if Takes::Flag.read(arg).is_ok() {
        return flag(arg, Effect::Setting(Part::Version, Value::Object(entries)));
    }
    entries.push(("deprecationWarning".to_owned(), Takes::Text.read(arg)?));
    Ok(Effect::Setting(Part::Version, Value::Object(entries)))
}

fn webhook(arg: &Arg, errors: &mut Errors) -> syn::Result<Value> {
    let mut args = Arg::parse_all(arg.parts(r#"service(namespace = "…", name = "…")"#)?, errors);
    let mut take = |name: &str| args.iter().position(|arg| arg.name == name).map(|index| args.remove(index));
    let (service, review_versions) = (take("service"), take("review_versions"));
    let has_url = args.iter().any(|arg| arg.name == "url" && matches!(arg.form, Form::Value(_)));
    let mut client = CLIENT.read(&arg.name, &args, errors);
    match service {
        Some(service) if !has_url => client.push(("service".to_owned(), SERVICE.read_list(&service, errors)?)),
        None if has_url => {}
        _ => return fail(&arg.name, r#"`conversion_webhook` needs either `service(…)` or `url = "…"`"#),
    }
    let review_versions = match review_versions {
        Some(given) => Takes::Texts.read(&given)?,
        None => Value::List(vec![Value::Text("v1".to_owned())]),
    };
    let webhook = vec![
        ("clientConfig".to_owned(), Value::Object(client)),
        ("conversionReviewVersions".to_owned(), review_versions),
    ];
    let strategy = Value::Text("Webhook".to_owned());
    Ok(Value::Object(vec![("strategy".to_owned(), strategy), ("webhook".to_owned(), Value::Object(webhook))]))
}
