//! Reports with more changes than anyone reads.

use serde_json::{Value, json};

use super::{diff, pair, with_fields};
use crate::support::Sandbox;

/// `breaking` lowered maximums, and `safe` raised ones.
fn changes(breaking: usize, safe: usize) -> Sandbox {
    let fields = |maximum: fn(bool) -> u32| {
        let field = |n| (format!("field{n}"), json!({"type": "integer", "maximum": maximum(n < breaking)}));
        with_fields(Value::from_iter((0..breaking + safe).map(field)))
    };
    pair(&fields(|_| 10), &fields(|is_breaking| if is_breaking { 5 } else { 20 }))
}

#[test]
fn text_lists_every_finding_and_says_what_it_cut() {
    let sandbox = changes(20, 30);
    let brief = diff(&sandbox, &[])
        .prints("maximum-lowered (20)")
        .prints("and 20 more")
        .prints("witnesses of 19 more changes")
        .stdout;
    let full = diff(&sandbox, &["--verbose"]).stdout;
    let counts =
        |text: &str| ["- `.spec.field", "Witness:", "- rule:", "Ratcheting"].map(|it| text.matches(it).count());
    assert_eq!((counts(&brief), counts(&full)), ([30, 1, 5, 1], [50, 20, 20, 1]));
    assert!(brief.lines().all(|line| line.chars().count() <= 100), "{brief}");
}

#[test]
fn markdown_fits_a_comment_and_says_what_it_left_out() {
    let markdown = diff(&changes(600, 600), &["--format=markdown"]).exits(1).prints("Left out to fit").stdout;
    assert!(markdown.len() < 65_000, "{}", markdown.len());
    assert_eq!(markdown.matches("<details>").count(), markdown.matches("</details>").count());
    let left_out = 1200 - markdown.lines().filter(|line| line.starts_with("- ")).count();
    let said = |part: &str| {
        markdown.split_once(part).map_or(0, |(before, _)| before.rsplit(' ').next().unwrap().parse().unwrap())
    };
    assert_eq!(said(" of the breaking or risky changes") + said(" of the safe changes"), left_out);
}

#[test]
fn markdown_fits_however_long_one_name_is() {
    let fields = |maximum| with_fields(json!({"x".repeat(100_000): {"type": "integer", "maximum": maximum}}));
    let markdown = diff(&pair(&fields(10), &fields(5)), &["--format=markdown"]).prints("verdict: breaking").stdout;
    assert!(markdown.len() < 65_000, "{}", markdown.len());
}
