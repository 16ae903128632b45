//! GitHub Actions workflow commands.

use crdsmith_model::prose::printable;
use crdsmith_model::{Diagnostic, Level};

use super::message;
use super::place::Place;

/// One line for each annotation.
pub fn github(annotations: &[Diagnostic]) -> String {
    annotations.iter().map(command).collect()
}

fn command(annotation: &Diagnostic) -> String {
    let level = match annotation.level {
        Level::Error | Level::Unchecked => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let place = Place::of(&annotation.origin);
    let file = place.as_ref().map(|place| format!("file={},", property(&place.file))).unwrap_or_default();
    let line = place.and_then(|place| place.line).map(|line| format!("line={line},")).unwrap_or_default();
    let rule = annotation.rule.map(|rule| format!(" ({rule})")).unwrap_or_default();
    let title = property(&format!("{}{rule}", annotation.subject));
    let message: Vec<_> = message(annotation).lines().map(data).collect();
    format!("::{level} {file}{line}title={title}::{}\n", message.join("%0A"))
}

fn data(line: &str) -> String {
    printable(line).replace('%', "%25")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use crdsmith_model::{Origin, Subject};

    use super::*;

    fn annotation(title: &str, message: &str, origin: Origin) -> Diagnostic {
        Diagnostic {
            rule: Some("rule"),
            subject: Subject::named(title),
            ..Diagnostic::new(Level::Error, origin, message)
        }
    }

    #[test]
    fn text_cannot_end_a_command_or_start_one() {
        let hostile = annotation("a::b,line=9\nc", "100%\n::stop-commands::x\r\u{1b}", Origin::in_file("/a,b.yaml", 3));
        assert_eq!(
            github(&[hostile]),
            "::error file=/a%2Cb.yaml,line=3,title=a%3A%3Ab%2Cline=9\\nc (rule)::100%25%0A::stop-commands::x\\r\\u{1b}\n"
        );
    }

    #[test]
    fn an_unknown_place_is_left_out() {
        assert_eq!(github(&[annotation("t", "m", Origin::Unknown)]), "::error title=t (rule)::m\n");
    }
}
