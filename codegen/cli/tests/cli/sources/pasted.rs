//! Manifests copied from pages and charts.

use super::{CLEAN, against_clean_file, reads_as_clean};

fn numbered(gutter: fn(usize) -> String) -> String {
    CLEAN.lines().zip(1..).map(|(line, number)| format!("{}{line}\n", gutter(number))).collect()
}

#[test]
fn gutters_are_ignored_with_a_note() {
    let gutters: [fn(usize) -> String; 5] = [
        |number| format!("{number:6}\t"),
        |number| format!("{number} "),
        |number| format!("{number:<4}"),
        |number| format!("{number:3} | "),
        |number| format!("{number}:"),
    ];
    for gutter in gutters {
        reads_as_clean(numbered(gutter)).tells("ignored the line numbers");
    }
}

#[test]
fn titles_and_fences_are_ignored_with_a_note() {
    reads_as_clean(format!("crds/widgets.yaml (raw)\n\n{CLEAN}")).tells("ignored the title");
    reads_as_clean(format!("Our CRDs\n---\n{CLEAN}")).tells("ignored the title");
    reads_as_clean(format!("Apply this:\n\n```yaml\n{CLEAN}```\n\nThen run:\n```sh\nmake: all\n```\n"))
        .tells("ignored the Markdown");
    reads_as_clean(format!("Widgets\n\n{}", numbered(|number| format!("{number:4}  "))))
        .tells("the line numbers and the title");
}

#[test]
fn a_repair_hides_no_fault() {
    against_clean_file(format!("a: [1,\n---\n{CLEAN}")).exits(2).tells("broken YAML");
    against_clean_file(format!("```yaml\n{}```\n", CLEAN.replace("  scope", " scope")))
        .exits(2)
        .tells("other.yaml:11: broken YAML");
}

#[test]
fn lost_line_breaks_are_named() {
    let one_line = CLEAN.split_whitespace().collect::<Vec<_>>().join(" ");
    for start in ["", "--- ", "# Generated. "] {
        against_clean_file(format!("{start}{one_line}")).exits(2).tells("lost its line breaks");
    }
}

#[test]
fn a_template_is_read_only_if_spec_is_plain() {
    let plain = CLEAN.replace("{{ name }}", "x");
    let labels = "  labels:\n    {{- include \"labels\" . | nindent 4 }}\n  name: {{ .Values.name }}";
    let template =
        format!("{{{{- if .Values.crds }}}}\n{}{{{{- end }}}}\n", plain.replace("  name: widgets.example.com", labels));
    against_clean_file(&template).exits(0).tells("read as a Helm template");
    for inside in ["scope: {{ .Values.scope }}", "{{- if .Values.x }}\n  scope: Namespaced\n  {{- end }}"] {
        against_clean_file(template.replace("scope: Namespaced", inside))
            .exits(2)
            .tells(":13: this Helm")
            .tells("helm template");
    }
    against_clean_file(format!("{plain}{{{{ toYaml .Values.more | indent 10 }}}}\n")).exits(2).tells("helm template");
}

#[test]
fn a_fence_within_a_list_item_is_read() {
    let indented: String = CLEAN.lines().map(|line| format!("   {line}\n")).collect();
    reads_as_clean(format!("1. Apply this:\n   ```yaml\n{indented}   ```\n")).tells("ignored the Markdown");
}
