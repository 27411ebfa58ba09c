//! The rules that every scene and every edit must meet.

use std::collections::HashMap;

use bevy::math::DVec2;

use super::field::{Allowed, Field, Section};
use super::{Ball, BodyRef, InputError, Particle, Scene, error};
use crate::formula::Formula;
use crate::kernels::biarc::Untraceable;
use crate::kernels::fields::{self, pairs::PairPotential};
use crate::kernels::geometry::Region;
use crate::kernels::polygon;
use crate::measure::fit;
use crate::model::*;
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

/// The key at fault, and the cause.
pub type Refusal = (&'static str, String);

/// Checks how a link stands to its bodies.
pub fn link(link: &Link, ends: [BodyRef; 2], wheels: &[BodyRef]) -> Result<(), Refusal> {
    let (settings, is_held_straight) =
        (link.settings(), link.is_central() && ends.iter().all(|end| end.is_ball()));
    at_most("too-many-pulleys", wheels.len() as u64, limits::PULLEYS)
        .map_err(|cause| ("over", cause))?;
    let stops: Vec<BodyRef> = [&ends[..1], wheels, &ends[1..]].concat();
    let (key, message, body) = match wheels.iter().find(|wheel| !wheel.is_ball()) {
        _ if link.ends[0] == link.ends[1] => ("between", "link-to-itself", ends[1]),
        Some(&wheel) => ("over", "pulley-not-round", wheel),
        _ if let Some(&wheel) = wheels.iter().find(|wheel| link.ends.contains(&wheel.id())) => {
            ("over", "pulley-at-end", wheel)
        }
        _ if let Some(pair) = stops.windows(2).find(|pair| pair[0].id() == pair[1].id()) => {
            ("over", "pulley-twice", pair[0])
        }
        _ if link.solid && !wheels.is_empty() => ("solid", "pulley-solid", wheels[0]),
        _ if link.solid && !is_held_straight => {
            ("solid", "solid-needs-balls", ends[usize::from(ends[0].is_ball())])
        }
        _ if link.kind.is_inextensible() && link.length < limits::SMALLEST => {
            ("length", "link-no-length", ends[0])
        }
        _ if link.length > limits::LARGEST => ("length", "link-too-long", ends[0]),
        _ if link.kind == LinkKind::Slider && settings.along.length() < limits::SMALLEST => {
            ("along", "slider-no-direction", ends[1])
        }
        _ if settings.limits.is_some_and(|limits| limits.x > limits.y) => {
            ("limits", "limits-reversed", ends[1])
        }
        _ => return Ok(()),
    };
    Err((key, text!(message, ball = body.title())))
}

/// The cost of solving joints together grows as the cube of the number on one movable body.
pub fn joint_counts(scene: &Scene) -> Result<(), String> {
    let joints = scene.links.iter().filter(|link| !link.is_central());
    at_most("too-many-joints", joints.clone().count() as u64, limits::JOINTS)?;
    let mut counts: HashMap<Id, u64> = HashMap::new();
    joints.flat_map(Link::bodies).for_each(|id| *counts.entry(id).or_default() += 1);
    scene
        .balls
        .iter()
        .filter(|ball| ball.is_fixed())
        .for_each(|ball| _ = counts.remove(&ball.id.unwrap_or_default()));
    at_most(
        "too-many-joints-on-body",
        counts.into_values().max().unwrap_or_default(),
        limits::JOINTS_ON_BODY,
    )
}

pub fn build(build: &Build, time: f64) -> Result<(), Refusal> {
    if let Some(Plate::Polygon(corners)) = &build.plate {
        corner_count(corners.len()).map_err(|cause| ("points", cause))?;
        let (extent, area) = (
            Region::of_points(corners.iter().copied()).unwrap_or_default().size(),
            polygon::area(corners),
        );
        if polygon::simplified(corners).len() > 2
            && let Some((first, second)) = polygon::self_crossing(corners)
        {
            return Err(("points", text!("polygon-crosses", first = first, second = second)));
        }
        if area <= (1e-12 * extent.length_squared()).max(limits::SMALLEST) {
            return Err(("points", text!("polygon-no-area")));
        }
    }
    path(&build.path, time)
}

/// It must have a value as the scene starts.
pub fn path(path: &Course, time: f64) -> Result<(), Refusal> {
    let trajectory = path.read()?;
    let lost = (trajectory.at(time) + trajectory.rate(time, 1e-6))
        .to_array()
        .iter()
        .position(|part| !part.is_finite());
    lost.map_or(Ok(()), |part| {
        Err((Course::KEYS[part], text!("formula-not-finite", variable = "t", value = exact(time))))
    })
}

/// Returns the number of points in its outline.
pub fn wall(wall: &Wall, time: f64) -> Result<usize, Refusal> {
    let outline = wall.trace().map_err(|fault| match fault {
        Untraceable::Unreadable(key, cause) => (key, cause),
        Untraceable::NotFinite(key, s) => {
            (key, text!("formula-not-finite", variable = "s", value = exact(s)))
        }
        Untraceable::TooIntricate => ("range", text!("curve-too-intricate", limit = limits::ARCS)),
    })?;
    let key = ["points", "radius", "range"][wall.kind() as usize];
    if outline.pieces().next().is_none() {
        return Err((key, text!("wall-no-length")));
    }
    let numbers =
        outline.points.iter().flat_map(DVec2::to_array).chain(outline.curvatures.iter().copied());
    if let Some(rule) = numbers.into_iter().find_map(|number| Allowed::Any.broken_by(number)) {
        return Err((key, rule));
    }
    path(&wall.path, time).map(|()| outline.points.len())
}

/// Every rule for a body that did not come from a file, which it also settles.
pub fn edited_body(
    ball: &mut Ball,
    (arena, constants): (Option<&Arena>, &Constants),
    time: f64,
) -> Result<(), InputError> {
    ball.build.path.bind(constants);
    let table = ball.kind().name();
    section(table, ball)?;
    build(&ball.build, time).map_err(|refusal| refused(table, refusal))?;
    ball.settle();
    inside(ball, arena).map_err(|cause| refused(table, ("position", cause)))
}

/// The like for a wall.
pub fn edited_wall(
    edited: &mut Wall,
    constants: &Constants,
    time: f64,
) -> Result<usize, InputError> {
    edited.bind(constants);
    section(edited.kind().name(), edited)?;
    wall(edited, time).map_err(|refusal| refused(edited.kind().name(), refusal))
}

pub fn refused(table: &str, (key, cause): Refusal) -> InputError {
    InputError::new(format!("{table}.{key}"), cause)
}

pub fn corner_count(count: usize) -> Result<(), String> {
    at_most("too-many-corners", count as u64, limits::CORNERS)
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
    script.path.read()?;
    if bottle.free && !script.is_empty() {
        Err(("free", text!("free-and-scripted")))
    } else {
        Ok(())
    }
}

/// On failure, returns the key at fault and the cause.
pub fn plot(plot: &Plot, constants: &Constants) -> Result<(), Refusal> {
    at_most("too-many-curves", plot.y.len() as u64, limits::CURVES)
        .map_err(|cause| ("y", cause))?;
    let known = Statistic::of_curves().map(Statistic::name);
    if let Some(word) = plot.measures.iter().find(|word| known.clone().all(|name| name != *word)) {
        let advice = error::advice(word, known);
        return Err((
            "measures",
            text!("no-such-statistic", word = error::excerpt(word), advice = advice),
        ));
    }
    overlays(&plot.overlays, constants)
}

/// What its runs name is checked when they start, so that a scene still opens after that has gone.
pub fn sweep(plan: &SweepPlan, constants: &Constants) -> Result<(), Refusal> {
    at_most("too-many-points", plan.findings.results.len() as u64, limits::DRAWN_POINTS)
        .map_err(|cause| ("results", cause))?;
    overlays(&plan.overlays, constants)
}

pub fn overlays(overlays: &Overlays, constants: &Constants) -> Result<(), Refusal> {
    let (count, starts) = (overlays.measured.len(), &overlays.track_starts);
    measured_point_count(count).map_err(|cause| ("measured", cause))?;
    if ![0, 1, count].contains(&overlays.errors.len()) {
        return Err(("errors", text!("errors-miscounted", count = count)));
    }
    at_most("too-many-curves", starts.len() as u64 + 1, limits::CURVES)
        .map_err(|cause| ("track_starts", cause))?;
    if !starts.is_sorted()
        || starts.iter().any(|&start| start.fract() != 0.0 || start > count as f64)
    {
        return Err(("track_starts", text!("track-starts-misplaced", count = count)));
    }
    if !overlays.formula.trim().is_empty() {
        Formula::of_plot(&overlays.formula, constants, 0.0)
            .map_err(|mistake| ("formula", mistake.into()))?;
    }
    fit::guesses(&overlays.guesses, 1.0).map_err(|mistake| ("guesses", mistake.into()))?;
    if !overlays.fit_formula.trim().is_empty() {
        fit::Law::read(&overlays.fit_formula, &overlays.guesses, (constants, 1.0))
            .map_err(|mistake| ("fit_formula", mistake.into()))?;
    }
    Ok(())
}

/// Checks the formulas of a field or a pair potential.
pub fn law(
    Instrument { kind, law, .. }: &Instrument,
    constants: &Constants,
) -> Result<(), Refusal> {
    // Any gravity will do, unless a formula divides by it.
    let gravity = WorldSettings::default().gravity.length();
    match kind {
        InstrumentKind::Field if law.from.is_some() != law.to.is_some() => {
            Err((if law.to.is_some() { "from" } else { "to" }, text!("field-one-corner")))
        }
        InstrumentKind::Field => fields::Field::read(law, constants, gravity).map(drop),
        InstrumentKind::Pair => PairPotential::read(law, constants, gravity).map(drop),
        _ => Ok(()),
    }
}

/// Every rule for plots and instruments that did not come from a file.
pub fn edited_lab(lab: &mut Lab, constants: &Constants) -> Result<(), InputError> {
    lab_counts(lab.plots.len(), lab.instruments.len())
        .and_then(|()| {
            field_count(lab.instruments.iter().filter(|each| each.kind.has_law()).count())
        })
        .map_err(|cause| InputError::new(text!("lab"), cause))?;
    for each in &mut lab.plots {
        section("plot", &mut each.overlays)?;
        plot(each, constants).map_err(|refusal| refused("plot", refusal))?;
    }
    if let Some(plan) = &mut lab.sweep {
        section("sweep", plan)?;
        sweep(plan, constants).map_err(|refusal| refused("sweep", refusal))?;
    }
    lab.instruments.iter_mut().try_for_each(|each| {
        section(each.kind.name(), each)?;
        law(each, constants).map_err(|refusal| refused(each.kind.name(), refusal))
    })
}

pub fn field_count(count: usize) -> Result<(), String> {
    at_most("too-many-fields", count as u64, limits::FIELDS)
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

pub(super) fn at_most(message: &str, count: u64, limit: usize) -> Result<(), String> {
    if count > limit as u64 { Err(text!(message, count = count, limit = limit)) } else { Ok(()) }
}
