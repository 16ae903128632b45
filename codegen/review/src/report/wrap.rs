//! Breaks sentences into the lines of a terminal.

use crate::inert;

pub(super) const WIDTH: usize = 100;

/// A code span up to this long is never broken, nor is a command that a reader would copy.
const LONGEST_KEPT: usize = 50;

/// The first line starts with `lead`, and the others with `indent` spaces.
pub fn wrap(text: &str, lead: &str, indent: usize) -> Vec<String> {
    wrap_within(WIDTH, text, lead, indent)
}

pub(super) fn wrap_within(most: usize, text: &str, lead: &str, indent: usize) -> Vec<String> {
    let (mut lines, mut line, mut width, mut is_fresh) = (Vec::new(), lead.to_owned(), lead.chars().count(), true);
    for word in words(text) {
        let length = word.chars().count();
        if !is_fresh && width + 1 + length > most {
            lines.push(std::mem::replace(&mut line, " ".repeat(indent)));
            width = indent;
        } else if !is_fresh {
            line.push(' ');
            width += 1;
        }
        line.push_str(word);
        width += length;
        is_fresh = false;
    }
    lines.push(line);
    lines.iter().map(|line| inert::line(line)).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut in_span = false;
    let outside_spans = text.split(move |c| {
        in_span ^= c == '`';
        c == ' ' && !in_span
    });
    outside_spans
        .flat_map(|word| word.split(move |c| c == ' ' && word.len() > LONGEST_KEPT && !word.starts_with("`kubectl ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_spans() {
        let long = "x".repeat(92);
        assert_eq!(wrap(&format!("{long} `a b c` d"), "- ", 4), [format!("- {long}"), "    `a b c` d".to_owned()]);
    }

    #[test]
    fn a_break_cannot_start_a_workflow_command() {
        assert_eq!(wrap(&format!("{} ::error::x", "x".repeat(99)), "", 2)[1], "  \\::error::x");
    }
}
