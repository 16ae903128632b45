//! The indented fields of each version, with each shape spelt out in one place.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::shapes::{Field, Line, ShapeId, Shapes};
use crate::prose::printable;
use crate::{Path, Step};

/// A version's name and a path in it.
type Place<'a> = (&'a str, Path);

struct Printer<'a> {
    shapes: &'a Shapes,
    /// Where each shape is spelt out.
    homes: HashMap<ShapeId, Place<'a>>,
}

/// One text for each version's root.
pub(super) fn print(shapes: &Shapes, roots: &[(&str, Line)]) -> Vec<String> {
    let mut printer = Printer { shapes, homes: HashMap::new() };
    let tree = |(version, root)| {
        printer.find_homes(version, root);
        let mut text = String::new();
        printer.node("schema", root, &(version, Path::default()), 0, &mut text);
        text
    };
    roots.iter().map(|(version, root)| (*version, root)).map(tree).collect()
}

impl<'a> Printer<'a> {
    /// Shortest path first, so that references are short, and seldom move when a field is added.
    fn find_homes(&mut self, version: &'a str, root: &Line) {
        let ranked = |(path, id): (Path, ShapeId)| (path.steps().len(), path, id);
        let mut queue: BTreeSet<_> = inner(&Path::default(), root).map(ranked).into_iter().collect();
        while let Some((_, path, id)) = queue.pop_first() {
            if let Entry::Vacant(home) = self.homes.entry(id) {
                let below = |field: &Field| inner(&path.join(Step::field(&field.name)), &field.node);
                queue.extend(self.shapes.fields(id).iter().filter_map(below).map(ranked));
                home.insert((version, path));
            }
        }
    }

    fn node(&self, label: &str, node: &Line, (version, path): &Place, depth: usize, text: &mut String) {
        let indent = "  ".repeat(depth);
        let inner = inner(path, node);
        let elsewhere = inner.as_ref().and_then(|(path, id)| match self.homes.get(id)? {
            (other, home) if other != version => Some(format!(" as {home} of {other}")),
            (_, home) => (home != path).then(|| format!(" as {home}")),
        });
        let _ = writeln!(text, "{indent}{label}: {}{}", node.line, printable(elsewhere.as_deref().unwrap_or("")));
        for (way, rule) in &node.rules {
            let _ = writeln!(text, "{indent}  rule{} {rule}", way.iter().map(Step::to_string).collect::<String>());
        }
        let Some((path, id)) = inner.filter(|_| elsewhere.is_none()) else { return };
        for field in self.shapes.fields(id) {
            let step = Step::field(&field.name);
            let mark = if field.is_required { "!" } else { "" };
            let label = format!("{}{mark}", printable(step.to_string().trim_start_matches('.')));
            self.node(&label, &field.node, &(version, path.join(step)), depth + 1, text);
        }
    }
}

/// The path and shape of the struct that the node at `path` is or holds.
fn inner(path: &Path, node: &Line) -> Option<(Path, ShapeId)> {
    let (way, id) = node.inner.as_ref()?;
    Some((path.steps().iter().chain(way).cloned().collect(), *id))
}
