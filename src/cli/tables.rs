//! The two tables of a run.

use std::borrow::Cow;
use std::io::{self, Write};

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::measure::Totals;
use crate::model::*;
use crate::scene::spawn::BallParts;
use crate::text::exact;

pub const BODIES_HEADER: &str = "t,id,name,kind,x,y,vx,vy,angle,spin,radius,mass";
pub const TOTALS_HEADER: &str =
    "t,balls,water,kinetic,potential,energy,px,py,angular_momentum,collisions";

pub fn write_bodies(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let (now, thickness) =
        (world.resource::<Clock>().time, world.resource::<WorldSettings>().thickness);
    let (time, mut table) = (exact(now), csv::Writer::from_writer(out));
    let mut row = |(id, name, kind): (Id, &str, &str), motion: [DVec2; 2], rest: [f64; 4]| {
        let numbers = motion.iter().flat_map(DVec2::to_array).chain(rest).map(exact);
        let labels = [time.clone(), id.0.to_string(), as_text(name).into_owned(), kind.to_owned()];
        table.write_record(labels.into_iter().chain(numbers)).map_err(cause)
    };
    for ball in world.query::<BallParts>().iter(world).sort::<&Rank>() {
        let rest = [ball.turning.angle, ball.turning.spin, ball.radius.0, ball.mass.0];
        row((*ball.id, &ball.appearance.name, "ball"), [ball.position.0, ball.velocity.0], rest)?;
    }
    for (_, bottle) in world.query::<(&Rank, &Bottle)>().iter(world).sort::<&Rank>() {
        let (shell, speeds) = (bottle.shell(thickness), bottle.speeds(now));
        let motion = [bottle.pose(now).place(shell.centre), speeds.truncate()];
        let rest = [bottle.place(now).z, speeds.z, shell.reach, shell.mass];
        row((bottle.id.unwrap_or_default(), &bottle.name, "bottle"), motion, rest)?;
    }
    let mut water = world.query::<(&Rank, &Id, &Position, &Velocity, &Mass, &Parcel)>();
    for (_, id, position, velocity, mass, parcel) in water.iter(world).sort::<&Rank>() {
        row((*id, "", "water"), [position.0, velocity.0], [0.0, 0.0, parcel.gap() / 2.0, mass.0])?;
    }
    table.flush()
}

pub fn write_totals(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let (totals, clock) = (Totals::of(world), *world.resource::<Clock>());
    let Totals { balls, water, kinetic, potential, momentum, angular_momentum } = totals;
    let sums = [kinetic, potential, totals.energy(), momentum.x, momentum.y, angular_momentum];
    let (time, sums) = (exact(clock.time), sums.map(exact).join(","));
    writeln!(out, "{time},{balls},{water},{sums},{}", clock.collisions)
}

/// A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text.
fn as_text(name: &str) -> Cow<'_, str> {
    let formula =
        name.starts_with(['\t', '\r']) || name.trim_start().starts_with(['=', '+', '-', '@']);
    if formula { format!("'{name}").into() } else { name.into() }
}

/// Keeps the kind of an I/O error, which tells a closed pipe from a full disk.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error.to_string()),
        _ => error.into(),
    }
}
