//! Writes a scene as TOML that reads back exactly.

use std::fmt::{self, Display};
use std::io::{self, Write};

use toml_writer::TomlWrite;

use super::draft::Table;
use super::field::{Section, Value};
use super::{FORMAT, Scene};
use crate::text::exact;

impl Scene {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "format = {FORMAT}")?;
        write_fields(out, &self.about, &defaults(&self.about))?;
        // The settings are written in full, so that the file shows what there is to change.
        write_table(out, Table::World, &self.world, &[])?;
        write_table(out, Table::View, &self.view, &[])?;
        if let Some(arena) = &self.arena {
            write_table(out, Table::Arena, arena, &[])?;
        }
        write_table(out, Table::Solver, &self.solver, &[])?;
        write_table(out, Table::Clock, &self.clock, &[])?;
        write_list(out, Table::Wall, &self.walls)?;
        write_list(out, Table::Ball, &self.balls)
    }
}

fn defaults<T: Section>(_: &T) -> Vec<Option<Value>> {
    T::default().fields().iter().map(|field| field.slot.get()).collect()
}

fn write_list(out: &mut impl Write, table: Table, list: &[impl Section]) -> io::Result<()> {
    let defaults = list.first().map(defaults).unwrap_or_default();
    list.iter().try_for_each(|entry| write_table(out, table, entry, &defaults))
}

fn write_table(
    out: &mut impl Write,
    table: Table,
    section: &impl Section,
    omitted: &[Option<Value>],
) -> io::Result<()> {
    writeln!(out, "\n{}", table.header())?;
    write_fields(out, section, omitted)
}

/// Leaves out each field whose value is the one at its place in `omitted`.
fn write_fields(
    out: &mut impl Write,
    section: &impl Section,
    omitted: &[Option<Value>],
) -> io::Result<()> {
    for (index, field) in section.clone().fields().iter().enumerate() {
        let value = field.slot.get();
        let wanted = field.required || omitted.get(index) != Some(&value);
        if let Some(value) = value.filter(|_| wanted) {
            writeln!(out, "{} = {value}", field.key)?;
        }
    }
    Ok(())
}

/// As TOML.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&exact(*number)),
            Self::Count(count) => write!(f, "{count}"),
            Self::Vector(vector) => write!(f, "[{}, {}]", exact(vector.x), exact(vector.y)),
            Self::Flag(flag) => write!(f, "{flag}"),
            Self::Text(text) => f.value(text.as_str()),
            Self::Color([red, green, blue]) => write!(f, "\"#{red:02x}{green:02x}{blue:02x}\""),
            Self::Points(points) => {
                let points: Vec<_> =
                    points.iter().map(|&point| Self::Vector(point).to_string()).collect();
                write!(f, "[{}]", points.join(", "))
            }
            Self::Choice(word) => f.value(*word),
        }
    }
}
