//! A change to a text of several lines.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::in_words;

/// The lines kept at each end of an unchanged run.
const CONTEXT: usize = 4;

pub(super) fn change(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let (mut lines, mut inserts, mut deletions) = (Vec::new(), 0, 0);
    for hunk in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, in_old, in_new) = hunk.as_tag_tuple();
        let (in_old, in_new) = (old.get(in_old).unwrap_or_default(), new.get(in_new).unwrap_or_default());
        if tag == DiffTag::Equal {
            lines.extend(unchanged(in_old));
        } else {
            deletions += usize::from(!in_old.is_empty());
            inserts += usize::from(!in_new.is_empty());
            lines.extend(marked("- ", in_old).chain(marked("+ ", in_new)));
        }
    }
    let counted = |number, noun| format!("{} {noun}{}", in_words(number), if number == 1 { "" } else { "s" });
    let (inserts, deletions) = (counted(inserts, "insert"), counted(deletions, "deletion"));
    lines.insert(0, format!("! ± value change in multiline text ({inserts}, {deletions})"));
    lines
}

fn unchanged(run: &[&str]) -> Vec<String> {
    match (run.first_chunk::<CONTEXT>(), run.last_chunk::<CONTEXT>()) {
        (Some(first), Some(last)) if run.len() > 2 * CONTEXT + 1 => {
            // The stray parenthesis is dyff's.
            let gap = format!("  [{} lines unchanged)]", in_words(run.len() - 2 * CONTEXT));
            marked("  ", first).chain([gap]).chain(marked("  ", last)).collect()
        }
        _ => marked("  ", run).collect(),
    }
}

fn marked(prefix: &str, lines: &[&str]) -> impl Iterator<Item = String> {
    lines.iter().map(move |line| format!("{prefix}{line}"))
}
