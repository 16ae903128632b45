//! GitHub Actions workflow commands.

use crdsmith_model::prose::printable;

use super::{Annotation, Level};

/// One line for each annotation.
pub fn github(annotations: &[Annotation]) -> String {
    annotations.iter().map(command).collect()
}

fn command(annotation: &Annotation) -> String {
    let level = match annotation.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let file = annotation.file().map(|file| format!("file={},", property(&file))).unwrap_or_default();
    let line = annotation.origin.line().map(|line| format!("line={line},")).unwrap_or_default();
    let title = property(&format!("{} ({})", annotation.title, annotation.rule));
    let message: Vec<_> = annotation.message.lines().map(data).collect();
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
    use crdsmith_model::Origin;

    use super::*;

    fn annotation(title: &str, message: &str, origin: Origin) -> Annotation {
        Annotation { rule: "rule", level: Level::Error, title: title.into(), message: message.into(), origin }
    }

    #[test]
    fn text_cannot_end_a_command_or_start_one() {
        let hostile = annotation("a::b,line=9\n", "100%\n::stop-commands::x\r\u{1b}", Origin::in_file("./a,b.yaml", 3));
        assert_eq!(
            github(&[hostile]),
            "::error file=a%2Cb.yaml,line=3,title=a%3A%3Ab%2Cline=9\\n (rule)::100%25%0A::stop-commands::x\\r\\u{1b}\n"
        );
    }

    #[test]
    fn an_unknown_place_is_left_out() {
        assert_eq!(github(&[annotation("t", "m", Origin::Unknown)]), "::error title=t (rule)::m\n");
    }
}
