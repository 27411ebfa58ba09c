//! How much a quantity varies by the simulation's own noise, when nothing really moves.
//!
//! All noise is taken to be an uncertainty δ in where things are: rounding for a ball, the contacts' slop in a pile, and a share of
//! the particle spacing for water. In a swing of angular frequency ω, that makes δ ω in a speed,
//! m δ ω² in a force, and so on.

use bevy::prelude::*;

use crate::kernels::rules::SLOP;
use crate::model::*;

/// As a share of a body's size and its distance from the origin.
const ROUNDING: f64 = 1e-10;
/// In spacings: of the water's edge, which is read off single particles, of the level at a probe, which takes in a
/// few, and of a mean over all. Each is above the most that was measured in still water.
const EDGE: f64 = 0.5;
const PROBE: f64 = 0.15;
const MEAN: f64 = 0.03;
/// Weakly compressible water also rings with sound, by up to this share of its size.
const RINGING: f64 = 1e-3;

/// What a quantity belongs to, as far as its noise goes.
#[derive(Clone, Copy, Default)]
struct Jitter {
    mass: f64,
    size: f64,
    /// δ
    distance: f64,
}

/// The least amplitude that is more than noise, in the quantity's unit, for a swing of this period.
pub fn floor(world: &mut World, quantity: Quantity, period: f64) -> f64 {
    let Jitter { mass, size, distance } =
        world.run_system_cached_with(jitter, quantity).unwrap_or_default();
    let gravity = world.resource::<WorldSettings>().gravity.length();
    let omega = std::f64::consts::TAU / period;
    let (speed, acceleration) = (distance * omega, distance * omega * omega);
    let floor = match quantity.unit() {
        "m" => distance,
        "m/s" => speed,
        "m/s²" => acceleration,
        "°" => (distance / size).to_degrees(),
        "°/s" => (speed / size).to_degrees(),
        "kg·m/s" => mass * speed,
        "kg·m²/s" => mass * speed * size,
        "N" => mass * acceleration,
        "N·m" => mass * acceleration * size,
        "Pa" => WATER_DENSITY * (gravity * distance + size * acceleration),
        "J" if quantity.key == "kinetic" => mass * speed * speed,
        "J" => mass * gravity * distance + ROUNDING * world.resource::<Ledger>().peak_kinetic,
        _ => 0.0,
    };
    if floor.is_finite() { floor } else { 0.0 }
}

type Weighed<'a> = (&'a Id, &'a Position, &'a Mass, &'a Radius, &'a Roles, &'a Support);

fn jitter(
    In(Quantity { subject, key }): In<Quantity>,
    balls: Query<Weighed>,
    water: Query<(&Position, &Mass, &Parcel)>,
    (links, bottles): (Query<&Link>, Query<&Bottle>),
    world: Res<WorldSettings>,
) -> Jitter {
    let across = (water.iter().len() as f64).sqrt();
    let share = match key {
        "left_height" | "right_height" => EDGE,
        "height" => PROBE,
        _ => MEAN,
    } + RINGING * across;
    let of_ball = |(_, position, mass, radius, _, support): Weighed| {
        let size = radius.0 + position.length();
        let slop = if support.contacts > 1 { SLOP * radius.0 } else { 0.0 };
        Jitter { mass: mass.0, size, distance: ROUNDING * size + slop }
    };
    let of_water = |(_, mass, parcel): (&Position, &Mass, &Parcel)| Jitter {
        mass: mass.0,
        size: across * parcel.gap(),
        distance: share * parcel.gap(),
    };
    let of_named_ball = |id: Id| {
        let ball = balls.iter().find(|ball| *ball.0 == id && !ball.4.pinned)?;
        // One that floats shares in the noise of its water.
        let touches = |(position, _, parcel): &(&Position, &Mass, &Parcel)| {
            position.distance(ball.1.0) < ball.3.0 + 2.0 * parcel.gap()
        };
        let wet = water.iter().find(touches).map_or(0.0, |particle| of_water(particle).distance);
        let dry = of_ball(ball);
        Some(Jitter { size: ball.3.0, distance: dry.distance + wet, ..dry })
    };
    match subject {
        Subject::World if key.starts_with("water_") => together(water.iter().map(of_water)),
        Subject::World => {
            let moving = balls.iter().filter(|ball| !ball.4.pinned).map(of_ball);
            together(moving.chain(water.iter().map(of_water)))
        }
        Subject::Ball(id) => of_named_ball(id).unwrap_or_default(),
        Subject::Link(id) | Subject::Joint(id) => {
            let link = links.iter().find(|link| link.id == id);
            together(link.iter().flat_map(|link| link.ends).filter_map(of_named_ball))
        }
        Subject::Bottle(id) => {
            let Some(bottle) = bottles.iter().find(|bottle| bottle.id == Some(id)) else {
                return default();
            };
            let (shell, size) = (bottle.shell(world.thickness), bottle.size.max_element());
            let distance = ROUNDING * (size + bottle.motion.position.length());
            let is_scripted =
                !bottle.free && ["x", "y", "angle", "vx", "vy", "spin"].contains(&key);
            let held = water
                .iter()
                .filter(|particle| !is_scripted && particle.2.bottle.is_none_or(|own| own == id));
            let shell = Jitter { mass: shell.mass, size, distance };
            Jitter { size, ..together(held.map(of_water).chain([shell])) }
        }
        Subject::Probe(_) => together(water.iter().map(of_water)),
        Subject::Field(_) | Subject::Formula(_) => default(),
    }
}

/// Their whole mass, with the means by mass of the rest.
fn together(parts: impl Iterator<Item = Jitter>) -> Jitter {
    let sum = parts.fold(Jitter::default(), |sum, part| Jitter {
        mass: sum.mass + part.mass,
        size: sum.size + part.mass * part.size,
        distance: sum.distance + part.mass * part.distance,
    });
    Jitter { mass: sum.mass, size: sum.size / sum.mass, distance: sum.distance / sum.mass }
}
