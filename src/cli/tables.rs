//! The two tables of a run.

use std::borrow::Cow;
use std::io::{self, Write};

use bevy::prelude::*;

use crate::measure::Totals;
use crate::model::{Clock, Rank};
use crate::scene::spawn::BallParts;
use crate::text::exact;

pub const BODIES_HEADER: &str = "t,id,name,kind,x,y,vx,vy,angle,spin,radius,mass";
pub const TOTALS_HEADER: &str =
    "t,balls,water,kinetic,potential,energy,px,py,angular_momentum,collisions";

pub fn write_bodies(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let time = exact(world.resource::<Clock>().time);
    let mut table = csv::Writer::from_writer(out);
    for ball in world.query::<BallParts>().iter(world).sort::<&Rank>() {
        let (position, velocity, turning) = (ball.position, ball.velocity, ball.turning);
        let place = [position.x, position.y, velocity.x, velocity.y];
        let rest = [turning.angle, turning.spin, ball.radius.0, ball.mass.0];
        let (id, name) = (ball.id.0.to_string(), as_text(&ball.appearance.name));
        let numbers = [place.map(exact), rest.map(exact)];
        let numbers = numbers.iter().flatten().map(String::as_str);
        table
            .write_record([&time, &id, &*name, "ball"].into_iter().chain(numbers))
            .map_err(cause)?;
    }
    table.flush()
}

pub fn write_totals(world: &mut World, out: &mut dyn Write) -> io::Result<()> {
    let (totals, clock) = (Totals::of(world), *world.resource::<Clock>());
    let Totals { balls, kinetic, potential, momentum, angular_momentum } = totals;
    let sums = [kinetic, potential, totals.energy(), momentum.x, momentum.y, angular_momentum];
    // Every particle of a scene is a ball.
    let water = 0;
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
