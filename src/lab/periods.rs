//! Gives a curve's period only where it can be trusted.
//!
//! A curve is read once a step, so a swing quicker than two steps shows as a slower one, its alias.
//! The samples alone cannot tell the two apart. So when a curve first shows a period, a copy of the
//! world is taken through the next three steps in short, uneven ones, to see what lies between.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::editor::Snapshot;
use crate::measure::{self, AliasChecks, Axes, Recording, Sample, Trace, curve, noise};
use crate::model::{Clock, Lab, Plot, Quantity, SolverSettings};
use crate::physics;
use crate::text::text;

/// In a cycle. With fewer, a swing and its alias are too much alike.
const FEWEST_STEPS: f64 = 4.0;
/// The steps between looks at a curve, and the most samples that a look takes in.
const LOOKS: (f64, usize) = (8.0, 1024);
/// The steps that the copy is taken through, and the short steps that it takes for them.
const CLOSE_LOOK: (f64, u32) = (3.0, 16);
/// A turn of the curve counts once it has gone back by this share of the swing's height.
const TURN: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoPeriod {
    Unsteady,
    Noise,
    TooQuick,
}

impl NoPeriod {
    pub fn message(self) -> String {
        text!(match self {
            Self::Unsteady => "no-period",
            Self::Noise => "period-in-noise",
            Self::TooQuick => "period-too-quick",
        })
    }
}

/// A quantity's times and values, up to the world's present.
pub struct Swing<'a> {
    pub quantity: Quantity,
    pub points: &'a [DVec2],
    pub checks: &'a mut AliasChecks,
}

impl Swing<'_> {
    /// Call after each step, since a swing can be checked only before it has died away.
    pub fn watch(&mut self, world: &mut World) {
        if !is_due(world, self.checks) {
            return;
        }
        self.checks.looked_at = world.resource::<Clock>().time;
        let recent = &self.points[self.points.len().saturating_sub(LOOKS.1)..];
        let is_new = |period: &f64| self.checks.is_alias(*period).is_none();
        if let Some(period) = measure::period(recent, 0.0).filter(is_new)
            && let Some(period) =
                measure::period(recent, noise::floor(world, self.quantity, period))
        {
            self.check(world, period);
        }
    }

    pub fn period(&mut self, world: &mut World) -> Result<f64, NoPeriod> {
        let shortest = FEWEST_STEPS * world.resource::<SolverSettings>().step;
        let apparent = measure::period(self.points, 0.0);
        let floor = noise::floor(world, self.quantity, apparent.unwrap_or(shortest));
        if let Some(period) = apparent.and_then(|_| measure::period(self.points, floor)) {
            self.check(world, period);
            return verdict(self.checks, period);
        }
        let (whole, recent) =
            (height(self.points), self.points.iter().rev().take(CLOSE_LOOK.1 as usize));
        let recent: Vec<f64> = recent.map(|point| point.y).collect();
        let zigzags = turns(&recent, (TURN * whole).max(2.0 * floor)) as f64
            > 2.0 * recent.len() as f64 / FEWEST_STEPS - 2.0;
        let was_quick = self.checks.found.iter().any(|&(_, is_alias)| is_alias);
        Err(match whole > 2.0 * floor {
            true if was_quick || zigzags && recent.len() > 8 => NoPeriod::TooQuick,
            true if apparent.is_none() => NoPeriod::Unsteady,
            _ => NoPeriod::Noise,
        })
    }

    fn check(&mut self, world: &mut World, period: f64) {
        if self.checks.is_alias(period).is_none() {
            let steps = period / world.resource::<SolverSettings>().step;
            let is_alias = steps < 0.99 * FEWEST_STEPS || self.is_quick(world, period);
            self.checks.found.push((period, is_alias));
        }
    }

    /// Whether it swings between the steps by much of the height that it had in its last period.
    fn is_quick(&self, world: &mut World, period: f64) -> bool {
        let start = world.resource::<Clock>().time - period;
        let last_cycle = &self.points[self.points.partition_point(|point| point.x < start)..];
        let shortest = FEWEST_STEPS * world.resource::<SolverSettings>().step;
        let least =
            (TURN * height(last_cycle)).max(2.0 * noise::floor(world, self.quantity, shortest));
        // A swing of four steps or more turns at most twice in three, and its aliases at least three times.
        turns(&between_steps(world, self.quantity), least) > 2
    }
}

fn is_due(world: &World, checks: &AliasChecks) -> bool {
    let since = world.resource::<Clock>().time - checks.looked_at;
    since.abs() >= LOOKS.0 * world.resource::<SolverSettings>().step
}

fn verdict(checks: &AliasChecks, period: f64) -> Result<f64, NoPeriod> {
    if checks.is_alias(period) == Some(true) { Err(NoPeriod::TooQuick) } else { Ok(period) }
}

/// From the lowest value to the highest.
fn height(points: &[DVec2]) -> f64 {
    let values: Vec<DVec2> = points.iter().map(|point| DVec2::X * point.y).collect();
    curve::range(&values).map_or(0.0, |[low, high]| high - low)
}

/// Multiples of the golden ratio make the short steps uneven, so that no swing keeps time with them.
fn between_steps(world: &mut World, quantity: Quantity) -> Vec<f64> {
    let mut copy = Snapshot::capture(world).into_world();
    let mean = CLOSE_LOOK.0 * world.resource::<SolverSettings>().step / f64::from(CLOSE_LOOK.1);
    let read_next = |index: u32| {
        let unevenness = (f64::from(index) * std::f64::consts::GOLDEN_RATIO).fract() - 0.5;
        copy.resource_mut::<SolverSettings>().step = mean * (1.0 + unevenness);
        physics::step(&mut copy).ok().map(|()| measure::read(&mut copy, &[quantity])[0])
    };
    (0..=CLOSE_LOOK.1).map_while(read_next).collect()
}

/// How often the values turn back by more than `least`, having come that far.
fn turns(values: &[f64], least: f64) -> usize {
    let (mut legs, mut is_rising) = (0_usize, None);
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for &value in values {
        (low, high) = (low.min(value), high.max(value));
        let rises = is_rising != Some(true) && value - low > least;
        if rises || is_rising != Some(false) && high - value > least {
            (legs, is_rising, low, high) = (legs + 1, Some(rises), value, value);
        }
    }
    legs.saturating_sub(1)
}

/// Lends a recorded curve as a swing, with at most so many of its latest samples.
fn with_trace(
    world: &mut World,
    axes: Axes,
    most: usize,
    work: impl FnOnce(&mut Swing, &mut World),
) {
    let (now, recording) = (world.resource::<Clock>().time, world.resource::<Recording>());
    let Some(trace) = recording.traces.get(&axes) else { return };
    let recent = trace.until(now).iter().rev().take(most).rev();
    let points: Vec<DVec2> = recent.map(|sample| sample.point.with_x(sample.time)).collect();
    let mut checks = trace.alias_checks.clone();
    work(&mut Swing { quantity: axes.y, points: &points, checks: &mut checks }, world);
    if let Some(trace) = world.resource_mut::<Recording>().traces.get_mut(&axes) {
        trace.alias_checks = checks;
    }
}

/// Watches each curve that is plotted.
pub fn watch_plots(world: &mut World) {
    let plots = &world.resource::<Lab>().plots;
    let curves = plots.iter().flat_map(|plot| plot.y.iter().map(|&y| Axes { x: plot.x, y }));
    let traces = &world.resource::<Recording>().traces;
    let is_waiting =
        |axes: &Axes| traces.get(axes).is_some_and(|trace| is_due(world, &trace.alias_checks));
    for axes in curves.filter(is_waiting).collect::<Vec<_>>() {
        with_trace(world, axes, LOOKS.1, |swing, world| swing.watch(world));
    }
}

/// Of one curve of a plot, and of its ghost. Against another quantity, the period is still one of time.
pub fn of_plot(world: &mut World, plot: &Plot, y: Quantity) -> [Result<f64, NoPeriod>; 2] {
    let (axes, now) = (Axes { x: plot.x, y }, world.resource::<Clock>().time);
    let counts =
        |sample: &Sample| plot.x != Quantity::TIME || plot.overlays.includes(sample.point.x);
    let mut periods = [None; 2];
    for (is_ghost, period) in [false, true].into_iter().zip(&mut periods) {
        let until = if is_ghost { f64::INFINITY } else { now };
        let find = |world: &World, floor: f64| {
            trace_of(world, axes, is_ghost)?.period((until, floor), counts)
        };
        *period = find(world, 0.0).and_then(|apparent| {
            let floor = noise::floor(world, y, apparent);
            find(world, floor)
        });
    }
    if let Some(period) = periods[0] {
        with_trace(world, axes, LOOKS.1, |swing, world| swing.check(world, period));
    }
    [false, true].map(|is_ghost| {
        let found = trace_of(world, axes, is_ghost).zip(periods[usize::from(is_ghost)]);
        found
            .map_or(Err(NoPeriod::Unsteady), |(trace, period)| verdict(&trace.alias_checks, period))
    })
}

fn trace_of(world: &World, axes: Axes, is_ghost: bool) -> Option<&Trace> {
    let recording = world.resource::<Recording>();
    if is_ghost { &recording.ghosts } else { &recording.traces }.get(&axes)
}
