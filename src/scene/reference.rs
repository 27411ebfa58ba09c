//! Writes `docs/scene-keys.md` from the fields themselves, so that the manual cannot drift.

use std::fmt::Write;

use super::Scene;
use super::draft::{Draft, Table};
use super::field::{Allowed, Field, Kind, Section};
use crate::text::exact;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/scene-keys.md");
const PREFACE: &str = "# Scene keys

Every key of a [scene file](scenes.md). A key in bold is required. This page is written from
`src/scene/tables.rs` and `assets/locales/en.ftl` by `UPDATE_DOCS=1 cargo test --release manual`.
";

fn row(field: &Field) -> String {
    let help = field.help();
    assert!(!help.ends_with(".help"), "{help} is not in en.ftl");
    let key =
        if field.required { format!("**`{}`**", field.key) } else { format!("`{}`", field.key) };
    let default = field.slot.get().filter(|_| !field.required).map(|value| format!("`{value}`"));
    let range = match field.allowed {
        _ if let Kind::Choice(words) = field.slot.kind() => format!("`{}`", words.join("`, `")),
        Allowed::Any => String::new(),
        Allowed::Positive => "> 0".into(),
        Allowed::NotNegative => "≥ 0".into(),
        Allowed::Between(least, most) => format!("{} to {}", exact(least), exact(most)),
    };
    format!("| {key} | {} | {} | {range} | {help} |\n", default.unwrap_or_default(), field.unit)
}

fn page() -> String {
    let mut page = PREFACE.to_owned();
    let mut add = |heading: &str, fields: Vec<Field>, generates: bool| {
        let own =
            fields.iter().filter(|field| !generates || !["ball", "surface"].contains(&field.topic));
        let rows: String = own.map(row).collect();
        let header = "| key | default | unit | range | meaning |\n| --- | --- | --- | --- | --- |";
        write!(page, "\n## {heading}\n\n{header}\n{rows}").unwrap();
        if generates {
            page.push_str("\nIt also takes every key of `[[ball]]` but `id`, `name` and a ball's own `position`.\n");
        }
    };
    add("Top level", Scene::default().about.fields(), false);
    for table in Table::ALL {
        let generates = matches!(table, Table::Scatter | Table::Lattice | Table::Galaxy);
        add(&format!("`{}`", table.header()), Draft::default().fields(table, 0), generates);
    }
    page
}

#[test]
fn the_manual_lists_every_key_as_the_program_has_it() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "run `UPDATE_DOCS=1 cargo test --release manual`");
}
