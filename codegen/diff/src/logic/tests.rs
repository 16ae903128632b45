//! Implications that must be found, ones that must not, and a random search for one that is wrong.

use crdsmith_model::{CelRule, Origin, Schema, Step};
use crdsmith_server::cel::{Budget, Verdict, compile};
use serde_json::{Value, json};

use super::{compare, facts};

/// Rules are separated by `;`, and one that starts with `?` has `optionalOldSelf`.
fn rules(text: &str) -> Vec<CelRule> {
    let rule = |text: &str| CelRule {
        rule: text.trim_start_matches('?').to_owned(),
        optional_old_self: text.starts_with('?').then_some(true),
        ..CelRule::default()
    };
    text.split(';').map(str::trim).filter(|text| !text.is_empty()).map(rule).collect()
}

fn implies(old: &str, new: &str) -> bool {
    compare(&rules(old), &rules(new)).added.is_empty()
}

fn is_new(steps: &[Step]) -> bool {
    steps.iter().any(|step| step.name().is_some_and(|name| name.starts_with("new")))
}

fn implies_without_new_fields(old: &str, new: &str) -> bool {
    compare(&rules(old), &rules(new)).added.iter().all(|condition| condition.holds_without(&is_new))
}

#[test]
fn spellings_of_one_meaning_imply_each_other() {
    for (a, b) in [
        ("self.a<1&&self.b", "(self.b) // why\n && self.a < 1"),
        ("self.a; self.b", "self.b && self.a"),
        ("self.a || self.b", "!(!self.b && !self.a)"),
        ("self.min <= self.max", "!(self.max < self.min)"),
        ("size(self) > 0", "self.size() >= 1"),
        ("self == oldSelf", "oldSelf == self"),
        ("self in ['a', 'b']", "self == 'b' || 'a' == self"),
        ("!(self in [1, 2])", "self != 1 && self != 2"),
        ("self.all(x, x > 0)", "!self.exists(y, y <= 0)"),
        ("self.all(x, x.a && x.b)", "self.all(x, x.a); self.all(x, x.b)"),
        ("self.exists_one(x, x.a || x.b)", "self.exists_one(y, y.b || y.a)"),
        ("has(self.a) ? self.a > 0 : true", "!has(self.a) || self.a > 0"),
        ("self.a > 0", "has(self.a) && self.a > 0"),
        ("self.a == true", "self.a"),
        ("self < duration('1h')", "self < duration('60m')"),
        ("self >= oldSelf", "?!oldSelf.hasValue() || self >= oldSelf.value()"),
        ("not CEL (", "not CEL ("),
    ] {
        assert!(implies(a, b) && implies(b, a), "{a} and {b}");
    }
}

#[test]
fn a_loosened_rule_is_implied_and_the_reverse_is_not() {
    for (strict, loose) in [
        ("self.a && self.b", "self.a"),
        ("self.a", "self.b || self.a"),
        ("self <= 10", "self < 11"),
        ("self > 0.5", "self >= 0"),
        ("self < 5", "self != 5"),
        ("self in [1, 2]", "self in [3, 2, 1]"),
        ("self in [1, 2]", "self > 0"),
        ("self == 'a'", "self != 'b'"),
        ("self.a < self.b", "self.a <= self.b"),
        ("self <= duration('1h')", "self <= duration('2h')"),
        ("self.all(x, x.n < 5)", "self.all(y, y.n < 9 || y.free)"),
        ("self.exists(x, x.a && x.b)", "self.exists(x, x.a)"),
        ("!has(self.a) || self.a < 5", "!has(self.a) || self.a < 9"),
        ("self.a ? self.n < 5 : self.m < 5", "self.a ? self.n < 9 : self.m < 5"),
        ("self.a > 0", "!has(self.a) || self.a > 0"),
        ("self.a > 0", "self.a > 0 || self == oldSelf"),
        ("self > 0; self >= oldSelf", "self > 0 && self >= oldSelf"),
        ("has(self.a); !has(self.a) || self.b", "self.b"),
        ("?self > oldSelf.orValue(0)", "self > oldSelf"),
        ("self.a", ""),
    ] {
        assert!(implies(strict, loose), "{strict} implies {loose}");
        assert!(!implies(loose, strict), "{loose} does not imply {strict}");
    }
}

#[test]
fn what_errors_or_types_could_undo_is_not_implied() {
    for (old, new) in [
        ("", "self.a || !self.a"),
        ("", "has(self.a.b) || !has(self.a.b)"),
        ("", "self.items.all(x, true)"),
        ("self.b", "self.a ? self.b : self.b"),
        ("self > 0", "self >= 1"),
        ("self.set == self.list", "self.list == self.set"),
        ("dyn(self) != 1", "!(dyn(self) == 1)"),
        ("self <= 9007199254740992.0", "self <= 9007199254740992"),
        ("self.all(x, self.exists(y, x < y))", "self.all(y, self.exists(x, x < y))"),
        ("self.all(k, k > 0)", "self.all(k, v, k > 0)"),
        ("self.?a.orValue(self.b) > 0", "has(self.b)"),
        ("not CEL (", "nor this ("),
    ] {
        assert!(!implies(old, new), "{old} does not imply {new}");
    }
}

#[test]
fn conditions_name_their_rule_and_text() {
    let comparison = compare(&rules("self.a && self.b"), &rules("self.b; self.a && (self.c || self.d) && self.e"));
    let added: Vec<_> = comparison.added.iter().map(|condition| (condition.rule, condition.text.as_str())).collect();
    assert_eq!(added, [(1, "self.c || self.d"), (1, "self.e")]);
    assert!(comparison.dropped.is_empty());
}

#[test]
fn a_rule_about_new_fields_holds_without_them() {
    for (old, new) in [
        ("", "!has(self.new) || self.new > self.a"),
        ("", "has(self.new) ? self.a > 0 : true"),
        ("", "!(has(self.new) && has(self.a))"),
        ("", "has(self.new1) == has(self.new2)"),
        ("", "has(self.new) == has(oldSelf.new)"),
        ("", "self.?new.orValue(1) > 0"),
        ("", "self.?new.name.orValue('') != 'x'"),
        ("", "self.?new.orValue([]).all(x, x > 0)"),
        ("", "!has(self.a) || !has(self.a.new) || self.a.new > 0"),
        ("", "self.all(x, !has(x.new) || x.new > 0)"),
        ("", "!has(self.items) || self.items.all(x, !has(x.new))"),
        ("", "(has(self.a) ? 1 : 0) + (has(self.new) ? 1 : 0) <= 1"),
        ("", "[has(self.a), has(self.new)].filter(x, x == true).size() <= 1"),
        ("has(self.a)", "!has(self.a.new)"),
        ("has(self.a) || has(self.b)", "has(self.a) || has(self.b) || has(self.new)"),
        (
            "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) == 1",
            "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.new) ? 1 : 0) == 1",
        ),
        ("[has(self.a), has(self.b)].exists_one(x, x)", "[has(self.a), has(self.new), has(self.b)].exists_one(x, x)"),
        (
            "[has(self.a), has(self.b)].filter(x, x).size() == 1",
            "[has(self.a), has(self.b), has(self.new)].filter(x, x).size() == 1",
        ),
    ] {
        assert!(implies_without_new_fields(old, new), "{new}");
    }
    for new in [
        "self.new > 0",
        "has(self.new)",
        "has(self.a) == has(self.new)",
        "!has(self.a.new)",
        "self.?new.orValue(0) > 0",
        "self.items.all(x, !has(x.new))",
        "!has(self.a) || has(self.new)",
        "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.new) ? 1 : 0) <= 1",
    ] {
        assert!(!implies_without_new_fields("", new), "{new}");
    }
}

#[test]
fn facts_are_constants_patterns_and_paths() {
    let rule = "self.a__dash__b.all(x, x.n > 5 && x.s.matches('^a')) && oldSelf.m['k'] == 5";
    let found = facts(&rules(rule)[0]);
    assert_eq!(found.constants, [json!(5), json!("^a"), json!("k")]);
    assert_eq!(found.patterns, ["^a"]);
    let paths: Vec<_> = found.paths.iter().map(ToString::to_string).collect();
    assert_eq!(paths, [".", ".a-b", ".a-b[*]", ".a-b[*].n", ".a-b[*].s", ".m", ".m.k"]);
    assert!(found.uses_old_self && !facts(&rules("self == 'oldSelf'")[0]).uses_old_self);
}

fn random_rule(random: &mut fastrand::Rng, depth: u32) -> String {
    let numbers =
        ["self.a", "self.o.a", "self.new", "oldSelf.a", "self.?a.orValue(1)", "self.?new.orValue(1)", "size(self.l)"];
    let fields = ["self.a", "self.o", "self.o.a", "self.o.new", "self.l", "self.new"];
    let (number, field) = (random.choice(numbers).unwrap(), random.choice(fields).unwrap());
    let test = format!("{} {}", random.choice(["<", "<=", ">", ">=", "==", "!="]).unwrap(), random.i8(0..3));
    let kind = random.u32(..if depth == 0 { 6 } else { 12 });
    let mut part = || random_rule(random, depth - 1);
    match kind {
        0 | 1 => format!("has({field})"),
        2 | 3 => format!("{number} {test}"),
        4 => format!("{number} in [0, 2]"),
        5 => format!("(has({field}) ? 1 : 0) + (has(self.a) ? 1 : 0) {test}"),
        6 => format!("!({})", part()),
        7 => format!("({} && {})", part(), part()),
        8 | 9 => format!("({} || {})", part(), part()),
        10 => format!("({} ? {} : {})", part(), part(), part()),
        _ => format!("self.l.{}(x, x {test} || {})", if number.len() % 2 == 0 { "all" } else { "exists" }, part()),
    }
}

#[test]
fn no_value_contradicts_an_implication_between_random_rules() {
    let int = json!({"type": "integer"});
    let inner = json!({"type": "object", "properties": {"a": int, "new": int}});
    let fields = json!({"a": int, "new": int, "o": inner, "l": {"type": "array", "items": int}});
    let schema = Schema::from_json(json!({"type": "object", "properties": fields}), &Origin::Unknown).unwrap();
    let mut values = vec![json!({})];
    let choices =
        [("a", json!([0, 1, 2])), ("o", json!([{}, {"a": 0}, {"a": 1}, {"a": 2}])), ("l", json!([[], [1], [0, 2]]))];
    for (name, choices) in choices {
        for (mut value, choice) in
            values.clone().into_iter().flat_map(|it| choices.as_array().unwrap().iter().map(move |c| (it.clone(), c)))
        {
            value[name] = choice.clone();
            values.push(value);
        }
    }
    let olds = [None, Some(json!({})), Some(json!({"a": 1}))];
    let writes: Vec<(&Value, _)> =
        values.iter().flat_map(|it| olds.iter().map(move |old| (it, old.as_ref()))).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let texts: Vec<_> = (0..120).map(|index| random_rule(&mut random, index % 3)).collect();
    let passes = |text: &String| {
        let rule = compile(&rules(text)[0], &schema, false).unwrap();
        writes
            .iter()
            .map(|(it, old)| rule.evaluate(&schema, it, *old, &mut Budget::default()) == Verdict::Pass)
            .collect()
    };
    let judged: Vec<(_, Vec<bool>)> = texts.iter().map(|text| (text, passes(text))).collect();
    let mut found = 0;
    for _ in 0..3000 {
        let [(old, before), (new, after)] = [(); 2].map(|()| random.choice(&judged).unwrap());
        if implies_without_new_fields(old, new) {
            found += 1;
            assert!(before.iter().zip(after).all(|(before, after)| !before || *after), "{old} does not imply {new}");
        }
    }
    assert!(found > 300, "only {found} implications were put to the test");
}
