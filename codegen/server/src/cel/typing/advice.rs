//! The wording of type errors, with the remedy that the types suggest.

use crdsmith_model::prose::{closest, code, short_list, shorten};

use crate::Feature;
use crate::cel::escape::{escape, unescape};
use crate::cel::library::{self, Overload, Style};
use crate::cel::node::TypedNode;
use crate::cel::syntax::{Call, Kind};
use crate::cel::types::Type;

fn show(text: &(impl ToString + ?Sized)) -> String {
    code(&shorten(&text.to_string(), 80))
}

fn suggestion(name: Option<&str>) -> String {
    name.map(|name| format!("; did you mean {}?", show(name))).unwrap_or_default()
}

pub(super) fn mismatch(given: &Type, wanted: &Type) -> String {
    format!("expected {}, but this is {}", show(wanted), show(given))
}

pub(super) fn no_message(name: &str) -> String {
    format!("there is no type {} to build a value of; write a map as `{{'key': value}}`", show(name))
}

pub(super) fn no_range(ty: &Type) -> String {
    format!("only a list or a map can be iterated over, and this is {}", show(ty))
}

pub(super) fn no_order(key: &Type) -> String {
    format!("values of {} have no order to sort by", show(key))
}

pub(super) fn reserved(word: &str) -> String {
    format!("{}; before that, write `__{word}__`", Feature::ReservedWords.refusal(&format!("the plain name `{word}`")))
}

pub(super) fn no_variable(name: &str, variables: &[(&str, Type)]) -> String {
    let is_field = matches!(variables.first(), Some((_, Type::Object(this))) if this.field(name).is_some());
    let field = is_field.then(|| format!("self.{name}"));
    let likely = field.as_deref().or_else(|| closest(name, variables.iter().map(|(name, _)| *name)));
    let advice = if likely.is_some() { suggestion(likely) } else { "; a rule sees `self` and `oldSelf`".to_owned() };
    format!("there is no variable {}{advice}", show(name))
}

pub(super) fn no_field(parent: &Type, name: &str) -> String {
    match parent {
        Type::Object(node) => format!("there is no field {}{}", show(name), why_no_field(*node, name)),
        Type::List(_) => format!("a list has no field {}; reach its items with `all` or an index", show(name)),
        other => format!("{} has no fields, so it has no {}", show(other), show(name)),
    }
}

fn why_no_field(node: TypedNode, spelling: &str) -> String {
    let name = unescape(spelling).unwrap_or(spelling.into());
    if node.property(&name).is_some_and(|field| !field.has_type()) {
        return " that rules can see; give it, or its items or values, a `type`".to_owned();
    }
    let is_cut_short = |full: &&str| full.strip_prefix(&*name).is_some_and(|rest| rest.starts_with(['-', '.', '/']));
    let likely = node.property_names().find(is_cut_short).or_else(|| closest(&name, node.property_names()));
    match likely.and_then(escape) {
        Some(likely) => suggestion(Some(&likely)),
        None if node.is_metadata() => "; of `metadata`, rules see only `name` and `generateName`".to_owned(),
        None if node.schema().preserve_unknown_fields => "; rules see only declared fields".to_owned(),
        None => String::new(),
    }
}

pub(super) fn no_function(call: &Call) -> String {
    let namespaced = match call.target.as_ref().map(|target| &target.kind) {
        Some(Kind::Name(namespace)) if namespace != "self" => format!("{namespace}.{}", call.name),
        _ => call.name.clone(),
    };
    let macros = ["all", "exists", "exists_one", "filter", "map"];
    if macros.contains(&call.name.as_str()) {
        return format!("`{0}` takes a variable and an expression, as in `self.{0}(x, x > 0)`", call.name);
    }
    let likely = closest(&call.name, library::names().chain(macros)).or_else(|| closest(&namespaced, library::names()));
    format!("there is no function {}{}", show(&call.name), suggestion(likely))
}

pub(super) fn no_overload(declared: &[Overload], given: &[Type], is_method: bool) -> String {
    let Some(first) = declared.first() else { return String::new() };
    if first.style == Style::Operator {
        let types = short_list(given.iter().map(show), 3);
        return format!("`{}` does not apply to {types}{}", first.name, operator_advice(&first.name, given));
    }
    let known = declared.iter().map(|overload| signature(&first.name, &overload.parameters, overload.is_method()));
    format!("there is no {}, only {}", signature(&first.name, given, is_method), short_list(known, 3))
}

fn operator_advice(operator: &str, given: &[Type]) -> &'static str {
    let is_number = |ty: &Type| matches!(ty, Type::Int | Type::Uint | Type::Double);
    match (operator, given) {
        ("[]", [Type::Object(_), _]) => "; write a field as `a.b`, with `__dash__` for `-` and `__dot__` for `.`",
        ("in", [_, Type::Object(_)]) | (_, [_, Type::Null] | [Type::Null, _]) => "; test for a field with `has`",
        (_, [Type::Optional(_), _] | [_, Type::Optional(_)]) => "; unwrap the optional with `value()` or `orValue(…)`",
        (_, [Type::Object(_), Type::Object(_)]) => "; objects in different places of a schema differ in type",
        (_, [a, b]) if is_number(a) && is_number(b) && a != b => "; convert one with `int(…)` or `double(…)`",
        ("+", [Type::String, _] | [_, Type::String]) => "; convert with `string(…)`, or use `'%s'.format([…])`",
        _ => "",
    }
}

fn signature(name: &str, types: &[Type], is_method: bool) -> String {
    let mut types = types.iter().map(Type::to_string);
    let receiver = is_method.then(|| types.next()).flatten().map(|ty| format!("{ty}.")).unwrap_or_default();
    show(&format!("{receiver}{name}({})", types.collect::<Vec<_>>().join(", ")))
}
