//! Keeps a comment within what GitHub accepts, and remembers what did not fit.

use std::collections::BTreeMap;

use crdsmith_model::prose::list;

/// GitHub refuses 65,536 characters. The rest is for headings, the notice and what a workflow adds.
const MOST_BYTES: usize = 60_000;

/// What a report can leave out, in the order in which it says so.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Block {
    Warning,
    Finding,
    Line,
    Evidence,
    SafeChange,
    Places,
}

#[derive(Default)]
pub(super) struct Budget {
    spent: usize,
    left_out: BTreeMap<Block, usize>,
}

impl Budget {
    /// `text` if the report stays within `percent` of its size with it, and otherwise nothing.
    /// Parts come worst first, so once one is left out, so are the rest of its kind, and the safe changes after a finding.
    pub fn take(&mut self, part: Block, percent: usize, text: String) -> String {
        let is_cut = self.left_out.contains_key(&part)
            || part == Block::SafeChange && self.left_out.contains_key(&Block::Finding);
        if text.is_empty() || !is_cut && self.spent + text.len() <= MOST_BYTES * percent / 100 {
            self.spent += text.len();
            return text;
        }
        *self.left_out.entry(part).or_default() += 1;
        String::new()
    }

    /// Counts what is never left out.
    pub fn spend(&mut self, text: &str) {
        self.spent += text.len();
    }

    pub fn notice(&self) -> String {
        let parts = self.left_out.iter().map(|(part, count)| match part {
            Block::Warning => format!("{count} of the warnings"),
            Block::Finding => format!("the {count} mildest of the breaking or risky changes"),
            Block::SafeChange => format!("{count} of the safe changes"),
            Block::Line => format!("{count} of the lines on other objects"),
            Block::Evidence => format!("the witness or waiver for {count} of the changes"),
            Block::Places => format!("the places for {count} of the changes"),
        });
        match list(parts) {
            parts if parts.is_empty() => parts,
            parts => format!("**Left out to fit a comment:** {parts}. `--format html` has everything.\n\n"),
        }
    }
}
