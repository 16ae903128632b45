//! Fields with the rule `self == oldSelf` that an update can remove, since the server then does not run the rule.

use crdsmith_model::CelRule;
use crdsmith_model::prose::code;

use super::{Linter, Rule};
use crate::cel::syntax::{self, Access, Expr, Kind};
use crate::cel::{escape, unescape};
use crate::check::{Edge, Site};

pub(super) fn lint(site: &Site, linter: &mut Linter) {
    if !transitions(&site.node.rules).any(|rule| rule.descendants().any(compares_with_old)) {
        return;
    }
    // An item or a map's value that is removed is gone, and the next one is another.
    let way: Vec<_> = site.upwards().map_while(|field| Some((name(field)?, field, field.parent?))).collect();
    let names: Vec<_> = way.iter().rev().map(|(name, ..)| *name).collect();
    let holders: Vec<_> = way.iter().rev().map(|(.., holder)| *holder).collect();
    let is_guarded = |step: usize| {
        let guards = |(depth, holder): (usize, &&Site)| {
            transitions(&holder.node.rules).any(|rule| reads(&rule, &names[depth..=step]))
        };
        holders[..=step].iter().enumerate().any(guards)
    };
    let mut steps = way.iter().rev().enumerate();
    let Some((first, _)) =
        steps.find(|(step, (name, field, holder))| can_go(name, field, holder) && !is_guarded(*step))
    else {
        return;
    };
    let (own, how) = match &names[first..] {
        [own] => (own, "removed".to_owned()),
        [outer, .., own] => (own, format!("removed together with {}", code(outer))),
        [] => return,
    };
    let message = format!("the immutable field {} can be {how}, and then set to another value", code(own));
    let is_set = |object| {
        let spelt: Vec<_> = names[first..].iter().map(|name| escape(name).unwrap_or((*name).into())).collect();
        (1..=spelt.len())
            .map(|end| format!("has({object}.{})", spelt[..end].join(".")))
            .collect::<Vec<_>>()
            .join(" && ")
    };
    let (rule, outer) = (code(&format!("!({}) || ({})", is_set("oldSelf"), is_set("self"))), code(names[first]));
    let yaml = match names[first..].iter().all(|name| escape(name).is_some()) {
        true => format!("add the rule {rule} to the object that has {outer}"),
        false => format!("make {outer} required, since no rule can name the field"),
    };
    linter.report(Rule::RemovableImmutable, site, message, "`#[crd(immutable(keep_parents))]`", &yaml);
}

fn name<'a>(site: &Site<'a, '_>) -> Option<&'a str> {
    if let Edge::Field(name) = site.edge { Some(name) } else { None }
}

/// A default comes back, and is then held to the rule.
fn can_go(name: &str, field: &Site, holder: &Site) -> bool {
    // A whole `status` is the controller's to clear, and a `spec` like this has a lint of its own.
    let is_exempt = holder.is_root() && (name == "status" || name == "spec" && !field.node.required.is_empty());
    !is_exempt && (field.node.nullable || !holder.node.requires(name) && field.node.default.is_none())
}

fn transitions(rules: &[CelRule]) -> impl Iterator<Item = Expr> {
    rules.iter().filter(|rule| rule.rule.contains("oldSelf")).filter_map(|rule| syntax::parse(&rule.rule).ok())
}

fn compares_with_old(expr: &Expr) -> bool {
    let Kind::Call(call) = &expr.kind else { return false };
    let has = |wanted: &str| call.args.iter().any(|arg| matches!(&arg.kind, Kind::Name(name) if name == wanted));
    call.name == "==" && has("self") && has("oldSelf")
}

/// Whether a rule looks at this field of `oldSelf`, or at the whole of an object on the way to it.
fn reads(rule: &Expr, field: &[&str]) -> bool {
    let mut pending = vec![rule];
    while let Some(expr) = pending.pop() {
        let Some(path) = old_path(expr) else {
            pending.extend(expr.kind.children());
            continue;
        };
        let is_test = matches!(&expr.kind, Kind::Select(select) if select.access == Access::Presence);
        let agrees = path.iter().zip(field).all(|(spelt, name)| unescape(spelt).is_some_and(|read| read == *name));
        if agrees && (path.len() >= field.len() || !is_test) {
            return true;
        }
    }
    false
}

fn old_path(mut expr: &Expr) -> Option<Vec<&str>> {
    let mut path = Vec::new();
    while let Kind::Select(select) = &expr.kind {
        path.insert(0, select.field.as_str());
        expr = &select.operand;
    }
    matches!(&expr.kind, Kind::Name(name) if name == "oldSelf").then_some(path)
}
