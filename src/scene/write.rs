//! Writes a scene as TOML that reads back exactly.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use toml_writer::{ToTomlKey, TomlWrite};

use super::draft::Table;
use super::field::{BallName, Ends, Section, Value};
use super::links::{Directory, WrittenLink};
use super::plots::WrittenPlot;
use super::setup::WrittenSetup;
use super::{Ball, FORMAT, Particle, Scene};
use crate::model::{
    About, BodyKind, Bottle, Game, Instrument, LinkKind, Pocket, SweepPlan, Wall, WallKind,
};
use crate::physics::SavedMemory;
use crate::platform;
use crate::text::exact;

impl Scene {
    pub fn save(&self, path: &Path) -> io::Result<()> {
        platform::write_file(path, |file| self.write(file))
    }

    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        writeln!(out, "format = {FORMAT}")?;
        write_fields(out, &self.about, &values(About::default()))?;
        // The settings are written in full, so that the file shows what there is to change.
        write_table(out, Table::World, &self.world, &[])?;
        if !self.constants.is_empty() {
            writeln!(out, "\n{}", Table::Constants.header())?;
        }
        for (name, value) in self.constants.iter() {
            writeln!(out, "{} = {}", name.as_str().to_toml_key(), exact(*value))?;
        }
        write_table(out, Table::View, &self.view, &[])?;
        if let Some(arena) = &self.arena {
            write_table(out, Table::Arena, arena, &[])?;
        }
        write_table(out, Table::Solver, &self.solver, &[])?;
        write_table(out, Table::Clock, &self.clock, &[])?;
        self.ledger.iter().try_for_each(|ledger| write_table(out, Table::Ledger, ledger, &[]))?;
        self.memory.iter().try_for_each(|memory| {
            write_table(out, Table::Memory, memory, &values(SavedMemory::default()))
        })?;
        self.game
            .iter()
            .try_for_each(|game| write_table(out, Table::Game, game, &values(Game::default())))?;
        self.tabletop
            .cloth
            .iter()
            .try_for_each(|cloth| write_table(out, Table::BilliardCloth, cloth, &[]))?;
        write_list(out, Table::Pocket, Pocket::default(), self.tabletop.pockets.iter().copied())?;
        for instrument in &self.lab.instruments {
            let blank = Instrument { kind: instrument.kind, ..Instrument::default() };
            let mut instrument = instrument.clone();
            // A body that has gone could not be named on opening.
            instrument.law.on.iter_mut().for_each(|on| on.retain(|name| self.has_body(name)));
            write_table(out, Table::Instrument(instrument.kind), &instrument, &values(blank))?;
        }
        write_list(
            out,
            Table::Plot,
            WrittenPlot::default(),
            self.lab.plots.iter().map(|plot| self.write_plot(plot)),
        )?;
        if let Some(sweep) = &self.lab.sweep {
            write_table(out, Table::Sweep, sweep, &values(SweepPlan::default()))?;
        }
        for kind in WallKind::ALL {
            write_list(
                out,
                Table::Wall(kind),
                Wall::of_kind(kind),
                self.walls.iter().filter(|wall| wall.kind() == kind).cloned(),
            )?;
        }
        for kind in BodyKind::ALL {
            let as_written = |ball: &Ball| {
                let mut ball = ball.clone();
                if self.clock.time == 0.0 {
                    ball.shift_by_path(-1.0);
                }
                ball
            };
            write_list(
                out,
                Table::Body(kind),
                Ball::of_kind(kind),
                self.balls.iter().filter(|ball| ball.kind() == kind).map(as_written),
            )?;
        }
        write_list(out, Table::Bottle, Bottle::default(), self.bottles.iter().cloned())?;
        write_list(out, Table::Particle, Particle::default(), self.particles.iter().copied())?;
        let balls = if self.links.is_empty() { Directory::default() } else { Directory::of(self) };
        LinkKind::ALL.into_iter().try_for_each(|kind| {
            let links = self.links.iter().filter(|link| link.kind == kind);
            write_list(
                out,
                Table::Link(kind),
                WrittenLink::of_kind(kind),
                links.map(|link| balls.write(link)),
            )
        })?;
        let setup = self.setup.as_deref().map(WrittenSetup::of);
        setup.iter().try_for_each(|setup| write_table(out, Table::Setup, setup, &[]))
    }
}

fn values(mut section: impl Section) -> Vec<Option<Value>> {
    section.fields().iter().map(|field| field.slot.get()).collect()
}

/// Writes of each entry what differs from `blank`.
fn write_list<T: Section>(
    out: &mut impl Write,
    table: Table,
    blank: T,
    mut list: impl Iterator<Item = T>,
) -> io::Result<()> {
    let defaults = values(blank);
    list.try_for_each(|entry| write_table(out, table, &entry, &defaults))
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
            Self::Words(words) => {
                let words: Vec<_> =
                    words.iter().map(|word| Self::Text(word.clone()).to_string()).collect();
                write!(f, "[{}]", words.join(", "))
            }
            Self::Color([red, green, blue]) => write!(f, "\"#{red:02x}{green:02x}{blue:02x}\""),
            Self::Points(points) => {
                let points: Vec<_> =
                    points.iter().map(|&point| Self::Vector(point).to_string()).collect();
                write!(f, "[{}]", points.join(", "))
            }
            Self::Poses(rows) => {
                let rows: Vec<_> =
                    rows.iter().map(|row| format!("[{}]", row.map(exact).join(", "))).collect();
                write!(f, "[{}]", rows.join(", "))
            }
            Self::Numbers(numbers) => one_or_many(f, numbers.iter().map(|&number| exact(number))),
            Self::Balls(names) => one_or_many(f, names.iter().map(BallName::to_string)),
            Self::Ends(Ends(names)) => write!(
                f,
                "[{}]",
                names.iter().map(BallName::to_string).collect::<Vec<_>>().join(", ")
            ),
            Self::Choice(word) => f.value(*word),
            Self::Formula(typed)
                if typed
                    .parse()
                    .is_ok_and(|number: f64| number.is_finite() && exact(number) == typed.0) =>
            {
                f.write_str(typed)
            }
            Self::Formula(typed) => f.value(typed.as_str()),
            Self::Formulas(parts) => {
                let [x, y] = parts.clone().map(Self::Formula);
                write!(f, "[{x}, {y}]")
            }
        }
    }
}

impl Display for BallName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) => f.value(name.as_str()),
            Self::Id(id) => write!(f, "{id}"),
        }
    }
}

fn one_or_many(f: &mut fmt::Formatter, each: impl Iterator<Item = String>) -> fmt::Result {
    match &each.collect::<Vec<_>>()[..] {
        [one] => f.write_str(one),
        many => write!(f, "[{}]", many.join(", ")),
    }
}
