//! Keeps a comment within what GitHub accepts, and remembers what did not fit.

use std::collections::BTreeMap;

use crdsmith_model::prose::list;

/// GitHub refuses 65,536 characters. The rest is for headings, the notice and what a workflow adds.
const MOST_BYTES: usize = 60_000;

/// What a report can leave out, in the order in which it says so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Block {
    Finding,
    SafeChange,
    Line,
    Evidence,
    Places,
}

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    left_out: BTreeMap<Block, usize>,
}

impl Budget {
    /// `text` if the report stays within `percent` of its size with it, and otherwise nothing.
    pub fn take(&mut self, part: Block, percent: usize, text: String) -> String {
        if text.is_empty() || self.spent + text.len() <= MOST_BYTES * percent / 100 {
            self.spent += text.len();
            return text;
        }
        *self.left_out.entry(part).or_default() += 1;
        String::new()
    }

    pub fn notice(&self) -> String {
        let parts = self.left_out.iter().map(|(part, count)| match part {
            Block::Finding => format!("{count} of the breaking or risky changes"),
            Block::SafeChange => format!("{count} of the safe changes"),
            Block::Line => format!("{count} of the warnings and lines on other objects"),
            Block::Evidence => format!("the witness or waiver for {count} of the changes"),
            Block::Places => format!("the places for {count} of the changes"),
        });
        match list(parts) {
            parts if parts.is_empty() => parts,
            parts => format!("**Left out to fit a comment:** {parts}. `--format html` has everything.\n\n"),
        }
    }
}
