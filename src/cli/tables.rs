//! The tables that the commands write.

use std::io::{self, Write};

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::lab::names::with_unit;
use crate::lab::table::Table;
use crate::maths;
use crate::measure::Estimate;
use crate::model::*;
use crate::physics::Totals;
use crate::scene::spawn::BallParts;
use crate::text::{as_cell, exact};

const BODIES: &str = "t,id,name,kind,x,y,vx,vy,angle,spin,radius,mass";
const TOTALS: &str = "t,balls,water,kinetic,potential,energy,px,py,angular_momentum,collisions";

/// Of the bodies and of the totals.
pub fn headers() -> [Vec<String>; 2] {
    let totals = TOTALS.split(',').chain(with_error(Account::key, "error"));
    [BODIES.split(',').map(str::to_owned).collect(), totals.map(str::to_owned).collect()]
}

/// A cell for each account, and one for the error. That keeps its released place, before the newer accounts.
fn with_error<T>(of_account: impl Fn(Account) -> T, error: T) -> impl Iterator<Item = T> {
    let mut cells = Vec::from(Account::ALL.map(of_account));
    cells.insert(Account::Motors as usize, error);
    cells.into_iter()
}

fn write_row(cells: impl Iterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let mut table = csv::Writer::from_writer(out);
    table.write_record(cells).map_err(cause)?;
    table.flush()
}

pub fn write_header(leading: &[String], names: &[String], out: &mut dyn Write) -> io::Result<()> {
    write_row(leading.iter().chain(names).map(|name| as_cell(name)), out)
}

pub fn write_bodies(world: &mut World, leading: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (now, thickness) =
        (world.resource::<Clock>().time, world.resource::<WorldSettings>().thickness);
    let (time, mut table) = (exact(now), csv::Writer::from_writer(out));
    let mut row = |(id, name, kind): (Id, &str, &str), motion: [DVec2; 2], rest: [f64; 4]| {
        let numbers = motion.iter().flat_map(DVec2::to_array).chain(rest).map(exact);
        let labels = [time.clone(), id.0.to_string(), as_cell(name), kind.to_owned()];
        table.write_record(leading.iter().cloned().chain(labels).chain(numbers)).map_err(cause)
    };
    let mut balls = world.query::<BallParts>();
    let mut balls: Vec<_> = balls.iter(world).collect();
    balls.sort_by_key(|ball| (ball.kind(), *ball.rank));
    for ball in balls {
        let [angle, spin] = [ball.turning.angle, ball.turning.spin].map(maths::degrees);
        let rest = [angle, spin, ball.radius.0, ball.mass.0];
        row(
            (*ball.id, &ball.appearance.name, ball.kind().name()),
            [ball.position.0, ball.velocity.0],
            rest,
        )?;
    }
    for (_, bottle) in world.query::<(&Rank, &Bottle)>().iter(world).sort::<&Rank>() {
        let (shell, speeds) = (bottle.shell(thickness), bottle.speeds(now));
        let motion = [bottle.pose(now).place(shell.centre), speeds.truncate()];
        let [angle, spin] = [bottle.place(now).z, speeds.z].map(maths::degrees);
        let rest = [angle, spin, shell.reach, shell.mass];
        row((bottle.id.unwrap_or_default(), &bottle.name, "bottle"), motion, rest)?;
    }
    let mut water = world.query::<(&Rank, &Id, &Position, &Velocity, &Mass, &Parcel)>();
    for (_, id, position, velocity, mass, parcel) in water.iter(world).sort::<&Rank>() {
        row((*id, "", "water"), [position.0, velocity.0], [0.0, 0.0, parcel.gap() / 2.0, mass.0])?;
    }
    table.flush()
}

pub fn write_totals(world: &mut World, leading: &[String], out: &mut dyn Write) -> io::Result<()> {
    let (totals, clock, ledger) =
        (Totals::of(world), world.resource::<Clock>(), world.resource::<Ledger>());
    let Totals { balls, water, kinetic, potential, momentum, angular_momentum, .. } = totals;
    let sums = [kinetic, potential, totals.energy(), momentum.x, momentum.y, angular_momentum];
    let books = with_error(|account| ledger.entry(account), ledger.error(totals.energy()));
    let (leading, time) =
        (leading.iter().map(|cell| format!("{cell},")).collect::<String>(), exact(clock.time));
    let (sums, books) = (sums.map(exact).join(","), books.map(exact).collect::<Vec<_>>().join(","));
    writeln!(out, "{leading}{time},{balls},{water},{sums},{},{books}", clock.collisions)
}

/// The values, and then their uncertainties. One that is missing gets an empty cell.
pub fn write_results(
    leading: &[String],
    results: &[Result<Estimate, String>],
    out: &mut dyn Write,
) -> io::Result<()> {
    let values = results.iter().map(|result| result.as_ref().ok().map(|found| found.value));
    let uncertainties =
        results.iter().map(|result| result.as_ref().ok().map(|found| found.uncertainty));
    write_row(leading.iter().cloned().chain(values.chain(uncertainties).map(cell)), out)
}

fn cell(number: Option<f64>) -> String {
    number.filter(|number| number.is_finite()).map(exact).unwrap_or_default()
}

/// Those of a fit, a row each.
pub fn write_constants(
    names: &[String],
    constants: &[Estimate],
    out: &mut dyn Write,
) -> io::Result<()> {
    writeln!(out, "constant,value,uncertainty")?;
    names.iter().zip(constants).try_for_each(|(name, found)| {
        write_row(
            [as_cell(name), exact(found.value), cell(Some(found.uncertainty))].into_iter(),
            out,
        )
    })
}

/// Why those cells are empty.
pub fn excuses(
    measures: &[String],
    results: &[Result<Estimate, String>],
) -> impl Iterator<Item = String> {
    measures
        .iter()
        .zip(results)
        .filter_map(|(measure, result)| Some(format!("{measure}: {}", result.as_ref().err()?)))
}

/// A user's table, as it was understood.
pub fn write_measured(Table { columns, .. }: &Table, out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> =
        columns.iter().map(|column| with_unit(&column.name, &column.unit)).collect();
    write_header(&[], &names, out)?;
    let row = |row: usize| {
        columns.iter().map(move |column| column.values[row].map(exact).unwrap_or_default())
    };
    (0..columns[0].values.len())
        .try_for_each(|index| writeln!(out, "{}", row(index).collect::<Vec<_>>().join(",")))
}

/// Keeps the kind of an I/O error, which tells a closed pipe from a full disk.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error.to_string()),
        _ => error.into(),
    }
}
