//! The bounds that the cost of a rule depends on, and advice on which to set.

use crdsmith_model::prose::{code, short_list};
use crdsmith_model::{Additional, Origin, Path, Schema, Step, Type};

use super::rules::RuleSite;
use super::site::Site;
use crate::Kubernetes;
use crate::cel::{self, Compiled, Estimate};

/// A `maxItems`, `maxProperties` or `maxLength` that an estimate depends on.
pub(super) struct Bound {
    path: Path,
    keyword: &'static str,
    value: Option<i64>,
    origin: Origin,
}

/// The keyword that limits how often a node repeats its children, if it does repeat them.
fn repetition(node: &Schema) -> Option<(&'static str, Option<i64>)> {
    match node.ty? {
        Type::Array => Some(("maxItems", node.max_items)),
        Type::Object => node.additional_properties.as_ref().map(|_| ("maxProperties", node.max_properties)),
        Type::String | Type::Integer | Type::Number | Type::Boolean => None,
    }
}

/// How many values a node can have in one resource, with `assumed` for each bound that is missing.
pub(super) fn bounded_runs(site: &Site, assumed: Option<i64>) -> Option<u64> {
    let mut bounds = site.upwards().skip(1).filter_map(|above| repetition(above.node));
    bounds.try_fold(1_u64, |runs, (_, bound)| Some(runs.saturating_mul(bound.or(assumed)?.try_into().unwrap_or(0))))
}

pub(super) fn enclosing_bounds(site: &Site) -> impl Iterator<Item = Bound> {
    let bound = |above: &Site| {
        let (keyword, value) = repetition(above.node)?;
        Some(Bound { path: above.path(), keyword, value, origin: above.node.origin.clone() })
    };
    site.upwards().skip(1).filter_map(bound).collect::<Vec<_>>().into_iter().rev()
}

pub(super) fn inner_bounds(at: &RuleSite, estimate: &Estimate) -> impl Iterator<Item = Bound> {
    let (node, path) = (at.site.node, at.site.path());
    estimate.sizes.iter().map(move |size| Bound {
        path: path.steps().iter().chain(size.path.steps()).cloned().collect(),
        keyword: size.keyword,
        value: size.bound,
        origin: node.at(&size.path).map(|sized| sized.origin.clone()).unwrap_or_default(),
    })
}

/// The rule as it would be with `bound` for every size that lacks one.
pub(super) fn recompile(at: &RuleSite, estimate: &Estimate, bound: i64, target: Kubernetes) -> Option<Compiled> {
    let mut node = at.typed_as.clone();
    for size in estimate.sizes.iter().filter(|size| size.bound.is_none()) {
        let sized = size.path.steps().iter().try_fold(&mut node, child_mut)?;
        match size.keyword {
            "maxItems" => sized.max_items = Some(bound),
            "maxProperties" => sized.max_properties = Some(bound),
            _ => sized.max_length = Some(bound),
        }
    }
    cel::compile_for(at.rule, &node, at.site.is_resource(), target).ok()
}

fn child_mut<'a>(node: &'a mut Schema, step: &Step) -> Option<&'a mut Schema> {
    match (step, &mut node.additional_properties) {
        (Step::Field(name), _) => node.properties.get_mut(&**name).map(AsMut::as_mut),
        (Step::Items, _) => node.items.as_deref_mut(),
        (Step::Values, Some(Additional::Schema(values))) => Some(values),
        (Step::Values, _) => None,
    }
}

pub(super) fn advice(bounds: &[Bound], fitting: Option<i64>) -> String {
    let (missing, given): (Vec<_>, Vec<_>) = bounds.iter().partition(|bound| bound.value.is_none());
    let named = |bounds: &[&Bound]| short_list(bounds.iter().map(|bound| bound.describe()), 6);
    if missing.is_empty() && given.is_empty() {
        return "simplify it; no bound in the schema limits what it computes".to_owned();
    } else if missing.is_empty() {
        return format!("lower {}, or simplify it", named(&given));
    }
    let each = if missing.len() > 1 { " for each" } else { "" };
    match fitting {
        Some(bound) => format!("set {}; {bound}{each} is low enough", named(&missing)),
        None if given.is_empty() => format!("set {}, or simplify it", named(&missing)),
        None => format!("set {}, lower {}, or simplify it", named(&missing), named(&given)),
    }
}

impl Bound {
    fn describe(&self) -> String {
        let value = self.value.map(|value| format!(" = {value}")).unwrap_or_default();
        let path = code(&self.path.to_string());
        match self.origin.rust() {
            Some(rust) => {
                let marker = heck::AsSnakeCase(self.keyword);
                format!("`{marker}{value}` on {path} ({} at {}:{})", code(&rust.item()), rust.file, rust.line)
            }
            None => format!("`{}{}` on {path}", self.keyword, value.replace(" =", ":")),
        }
    }
}
