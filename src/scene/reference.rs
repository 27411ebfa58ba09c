//! Writes `docs/scene-keys.md` from the fields themselves, so that the manual cannot drift.

use crate::model::{BodyKind, InstrumentKind, WallKind};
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
const LIKE_BALLS: &str = "\nIt also takes every key of `[[ball]]` but `id`, `name`, `path` and a ball's own `position`.\n";
const LIKE_BODIES: &str =
    "\nIt also takes every key of `[[ball]]` but `radius`, `inertia` and `roll`.\n";
const LIKE_WALLS: &str = "\nIt also takes every key of `[[wall]]` but `points` and `smooth`.\n";
const LIKE_PLOTS: &str = "\nIt also takes the keys of `[[plot]]` from `formula` on.\n";
const LIKE_NETS: &str = "\nIt also takes the keys of [every net](#every-net).\n";
const LIKE_KNOTS: &str = "\nA net also takes the other keys of `[[ball]]`, for its knots, but `id`, \
    `position` and `pinned`.\nIts `inertia` is `\"none\"` by default.\n";

fn row(field: &Field) -> String {
    let help = field.help();
    assert!(!help.ends_with(".help"), "{help} is not in en.ftl");
    let key = if field.required {
        format!("**`{}`**", field.key)
    } else {
        format!("`{}`", field.spelling())
    };
    let default = field
        .slot
        .get()
        .filter(|_| !field.required && field.name.is_none())
        .map(|value| format!("`{value}`"));
    let range = match field.allowed {
        _ if let Kind::Choice(words) = field.slot.kind() => format!("`{}`", words.join("`, `")),
        Allowed::Any => String::new(),
        Allowed::Positive => "> 0".into(),
        Allowed::NotNegative => "≥ 0".into(),
        Allowed::Between(least, most) => format!("{} to {}", exact(least), exact(most)),
    };
    format!("| {key} | {} | {} | {range} | {help} |\n", default.unwrap_or_default(), field.unit)
}

fn section(page: &mut String, heading: &str, fields: &[Field], shown: impl Fn(&str) -> bool) {
    let rows: String = fields.iter().filter(|field| shown(field.topic)).map(row).collect();
    let header = "| key | default | unit | range | meaning |\n| --- | --- | --- | --- | --- |";
    write!(page, "\n## {heading}\n\n{header}\n{rows}").unwrap();
}

fn page() -> String {
    let mut page = PREFACE.to_owned();
    section(&mut page, "Top level", &Scene::default().about.fields(), |_| true);
    for table in Table::ALL {
        let mut draft = Draft::default();
        draft.scene.constants.set("any name", 0.0);
        let (fields, heading) = (draft.fields(table, 0), format!("`{}`", table.header()));
        let borrowed = match table {
            Table::Scatter
            | Table::Lattice
            | Table::Galaxy
            | Table::Instrument(InstrumentKind::Emitter) => LIKE_BALLS,
            Table::Body(BodyKind::Box | BodyKind::Polygon) => LIKE_BODIES,
            Table::Wall(WallKind::Arc | WallKind::Curve) => LIKE_WALLS,
            Table::Rope | Table::Cloth | Table::SoftBody => LIKE_NETS,
            Table::Sweep => LIKE_PLOTS,
            _ => "",
        };
        section(&mut page, &heading, &fields, |topic| borrowed.is_empty() || topic == table.name());
        page.push_str(borrowed);
    }
    section(&mut page, "Every net", &Draft::default().fields(Table::Rope, 0), |topic| {
        topic == "fabric"
    });
    page + LIKE_KNOTS
}

#[test]
fn the_manual_lists_every_key_as_the_program_has_it() {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(PAGE, page()).unwrap();
    }
    let written = std::fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(written == page(), "run `UPDATE_DOCS=1 cargo test --release manual`");
}
