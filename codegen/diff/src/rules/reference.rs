//! `docs/rules.md`.

use super::Rule;

const INTRODUCTION: &str = "\
# Diff rules

`crdsmith explain --markdown` writes this page, and `crdsmith explain RULE` prints one entry.
The verdicts are the usual ones. A node's keywords are judged together, so a field that becomes required and has a
default is safe, and a change that cannot be decided is risky.
`fixtures/rules` has an example of each rule.

| Rule | Change | Upgrade | Rollback |
|---|---|---|---|
";

impl Rule {
    pub fn reference() -> String {
        let row = |rule: &Self| {
            let (id, (upgrade, rollback)) = (rule.id(), rule.verdicts());
            format!("| [`{id}`](#{id}) | {} | {upgrade} | {rollback} |\n", rule.title())
        };
        let section = |rule: &Self| {
            let effect = [Some(rule.effect()), rule.ratcheting()].into_iter().flatten().collect::<Vec<_>>().join(" ");
            format!("\n## {}\n\n{effect}\n\n**What to do.** {}\n", rule.id(), rule.remedy())
        };
        INTRODUCTION.to_owned() + &Self::ALL.iter().map(row).chain(Self::ALL.iter().map(section)).collect::<String>()
    }
}
