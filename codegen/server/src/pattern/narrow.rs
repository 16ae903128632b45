//! Cuts a pattern down to the characters that a text has.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

/// Matches as `hir` does in any text that has only the given characters.
pub(super) fn narrow(hir: &Hir, characters: impl Iterator<Item = char>) -> Hir {
    within(hir, &ClassUnicode::new(characters.map(|c| ClassUnicodeRange::new(c, c))))
}

fn within(hir: &Hir, alphabet: &ClassUnicode) -> Hir {
    let each = |parts: &[Hir]| parts.iter().map(|part| within(part, alphabet)).collect::<Vec<_>>();
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) => {
            let mut class = class.clone();
            class.intersect(alphabet);
            Hir::class(Class::Unicode(class))
        }
        HirKind::Repetition(repeat) => Hir::repetition(repeat.with(within(&repeat.sub, alphabet))),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
        _ => hir.clone(),
    }
}
