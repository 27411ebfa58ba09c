//! The rules that every scene and every edit must meet.

use bevy::math::DVec2;

use super::field::{Field, Section};
use super::{Ball, InputError, Particle, error};
use crate::formula::Formula;
use crate::kernels::polygon;
use crate::model::{Arena, Bottle, Link, LinkKind, Plot, limits};
use crate::text::{exact, text};

/// Checks a field's value. `written` is that value as the user gave it, for the message.
pub fn field(field: &Field, written: impl FnOnce() -> String) -> Result<(), String> {
    field.broken_rule().map_or(Ok(()), |rule| Err(refusal(rule, &written())))
}

pub fn refusal(rule: String, written: &str) -> String {
    text!("refused-value", rule = rule, value = error::excerpt(written))
}

/// Checks every field of a section that did not come from a file.
pub fn section(table: &str, section: &mut impl Section) -> Result<(), InputError> {
    fields(table, &section.fields())
}

pub fn fields(table: &str, fields: &[Field]) -> Result<(), InputError> {
    fields.iter().try_for_each(|each| {
        field(each, || each.slot.get().map(|value| value.to_string()).unwrap_or_default())
            .map_err(|cause| InputError::new(format!("{table}.{}", each.key), cause))
    })
}

pub fn inside(ball: &Ball, arena: Option<&Arena>) -> Result<(), String> {
    within(ball.position, arena.filter(|_| ball.roles.hits_walls), "outside-arena")
}

pub fn water_inside(particle: &Particle, arena: Option<&Arena>) -> Result<(), String> {
    within(particle.position, arena, "particle-outside-arena")
}

fn within(position: DVec2, arena: Option<&Arena>, message: &str) -> Result<(), String> {
    use super::field::Value::Vector;
    match arena {
        Some(arena) if !arena.contains(position) => {
            Err(text!(message, position = Vector(position), size = Vector(arena.size)))
        }
        _ => Ok(()),
    }
}

/// Checks how a link stands to its balls. On failure, returns the key at fault and the cause.
pub fn link(
    link: &Link,
    ends: [&Ball; 2],
    pulley: Option<&Ball>,
) -> Result<(), (&'static str, String)> {
    let (key, message, ball) = match pulley {
        _ if link.ends[0] == link.ends[1] => ("between", "link-to-itself", ends[0]),
        Some(ball) if ends.iter().any(|end| end.id == ball.id) => ("over", "pulley-at-end", ball),
        Some(ball) if !ball.roles.pinned => ("over", "pulley-not-pinned", ball),
        Some(ball) if link.solid => ("solid", "pulley-solid", ball),
        _ if link.kind != LinkKind::Spring && link.length < limits::SMALLEST => {
            ("length", "link-no-length", ends[0])
        }
        _ if link.length > limits::LARGEST => ("length", "link-too-long", ends[0]),
        _ => return Ok(()),
    };
    Err((key, text!(message, ball = ball.title())))
}

/// On failure, returns the key at fault and the cause.
pub fn bottle(bottle: &Bottle) -> Result<(), (&'static str, String)> {
    let (profile, script) = (&bottle.profile, &bottle.motion.script);
    profile_point_count(profile.len()).map_err(|cause| ("profile", cause))?;
    if let Some((first, second)) = polygon::self_crossing(profile) {
        return Err(("profile", text!("profile-crosses", first = first, second = second)));
    }
    if !profile.is_empty() && polygon::area(profile) < limits::SMALLEST {
        return Err(("profile", text!("profile-no-area")));
    }
    let (tilts, poses) =
        (script.tilt.iter().map(|entry| entry.x), script.poses.iter().map(|row| row[0]));
    for (key, times) in [("tilt", tilts.collect::<Vec<_>>()), ("poses", poses.collect())] {
        if let Some(before) =
            times.windows(2).position(|times| times[1] - times[0] < limits::SMALLEST)
        {
            return Err((
                key,
                text!("times-must-rise", entry = before + 1, time = exact(times[before + 1])),
            ));
        }
    }
    if bottle.free && !script.is_empty() {
        Err(("free", text!("free-and-scripted")))
    } else {
        Ok(())
    }
}

/// On failure, returns the key at fault and the cause.
pub fn plot(plot: &Plot) -> Result<(), (&'static str, String)> {
    let overlays = &plot.overlays;
    at_most("too-many-curves", plot.y.len() as u64, limits::CURVES)
        .map_err(|cause| ("y", cause))?;
    measured_point_count(overlays.measured.len()).map_err(|cause| ("measured", cause))?;
    if overlays.formula.trim().is_empty() {
        return Ok(());
    }
    Formula::of_plot(&overlays.formula, 0.0).map(drop).map_err(|cause| ("formula", cause))
}

pub fn lab_counts(plots: usize, instruments: usize) -> Result<(), String> {
    at_most("too-many-plots", plots as u64, limits::PLOTS)?;
    at_most("too-many-instruments", instruments as u64, limits::INSTRUMENTS)
}

pub fn bottle_count(count: usize) -> Result<(), String> {
    at_most("too-many-bottles", count as u64, limits::BOTTLES)
}

pub fn pocket_count(count: usize) -> Result<(), String> {
    at_most("too-many-pockets", count as u64, limits::POCKETS)
}

pub fn particle_count(count: u64) -> Result<(), String> {
    at_most("too-many-particles", count, limits::PARTICLES)
}

pub fn link_count(count: usize) -> Result<(), String> {
    at_most("too-many-links", count as u64, limits::LINKS)
}

pub fn ball_count(count: u64) -> Result<(), String> {
    at_most("too-many-balls", count, limits::BALLS)
}

pub fn wall_point_count(count: usize) -> Result<(), String> {
    at_most("too-many-wall-points", count as u64, limits::WALL_POINTS)
}

pub fn profile_point_count(count: usize) -> Result<(), String> {
    at_most("too-many-profile-points", count as u64, limits::PROFILE_POINTS)
}

pub fn measured_point_count(count: usize) -> Result<(), String> {
    at_most("too-many-rows", count as u64, limits::MEASURED_ROWS)
}

pub fn generator_count(count: usize) -> Result<(), String> {
    at_most("too-many-generators", count as u64, limits::GENERATORS)
}

fn at_most(message: &str, count: u64, limit: usize) -> Result<(), String> {
    if count > limit as u64 { Err(text!(message, count = count, limit = limit)) } else { Ok(()) }
}
