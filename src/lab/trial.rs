//! One run of a scene with no window, and the figures that sum it up.

use bevy::prelude::*;

use super::event::{Condition, Event};
use super::measure::Measure;
use super::tally::Tally;
use crate::measure::{self, Estimate};
use crate::model::{Clock, Quantity, SolverSettings, Statistic, limits};
use crate::physics::{self, Fault};
use crate::scene::{InputError, Scene};
use crate::text::{brief, exact, text};

/// A time within this share of a step of a step's end counts as that end.
pub const ROUNDING: f64 = 1e-6;

/// What follows the run for one measure.
enum Observer {
    Curve(Box<Tally>),
    Event(Box<Event>),
    /// With whether it held when it was last looked at.
    Success(Condition, Option<bool>),
}

pub struct Trial {
    pub world: World,
    /// How many it is to take.
    pub steps: u64,
    /// One of each for each measure, with the first and the last time that count.
    quantities: Vec<Quantity>,
    observers: Vec<(Observer, [f64; 2])>,
}

impl Trial {
    pub fn new(scene: Scene, seconds: f64, measures: &[Measure]) -> Result<Self, InputError> {
        let steps = step_count(&scene, seconds)?;
        let whole = [scene.clock.time, scene.clock.time + steps as f64 * scene.solver.step];
        let found: Vec<_> = measures
            .iter()
            .map(|measure| subjects(measure, &scene, whole))
            .collect::<Result<_, _>>()?;
        let mut world = crate::simulation::headless_world();
        scene.spawn(&mut world);
        let observers = measures.iter().zip(&found).map(|(measure, &(quantity, condition))| {
            let observer = match (measure.statistic, condition) {
                (Statistic::When, Some(condition)) => {
                    Observer::Event(Event::new(condition, quantity, &mut world).into())
                }
                (_, Some(condition)) => Observer::Success(condition, None),
                (statistic, None) => {
                    Observer::Curve(Tally::new(statistic, quantity, measure.stretch(whole)).into())
                }
            };
            (
                observer,
                [measure.from.unwrap_or(f64::NEG_INFINITY), measure.to.unwrap_or(f64::INFINITY)],
            )
        });
        let (observers, quantities) =
            (observers.collect(), found.iter().map(|each| each.0).collect());
        let mut trial = Self { world, steps, quantities, observers };
        trial.observe(false);
        Ok(trial)
    }

    fn observe(&mut self, has_stepped: bool) {
        if self.observers.is_empty() {
            return;
        }
        let world = &mut self.world;
        let (time, rounding) =
            (world.resource::<Clock>().time, ROUNDING * world.resource::<SolverSettings>().step);
        for ((observer, [from, to]), value) in
            self.observers.iter_mut().zip(measure::read(world, &self.quantities))
        {
            let counts = (*from - rounding..=*to + rounding).contains(&time);
            match observer {
                Observer::Curve(tally) if counts => {
                    tally.take(time, value);
                    tally.watch(world);
                }
                Observer::Event(event) if has_stepped => {
                    event.watch(world, counts && time > *from + rounding)
                }
                Observer::Success(condition, held) if counts => *held = condition.holds(world),
                _ => {}
            }
        }
    }

    pub fn step(&mut self) -> Result<(), Fault> {
        physics::step(&mut self.world)?;
        measure::audit(&mut self.world);
        self.observe(true);
        Ok(())
    }

    /// One for each measure, or why it has none.
    pub fn results(&mut self) -> Vec<Result<Estimate, String>> {
        let result = |(observer, _): &mut (Observer, _)| match observer {
            Observer::Curve(tally) => tally.result(&mut self.world),
            Observer::Event(event) => {
                event.found.filter(|found| found.value.is_finite()).ok_or_else(|| text!("no-event"))
            }
            Observer::Success(_, held) => {
                held.map(|held| Estimate::new(held.into(), 0.0)).ok_or_else(|| text!("no-value"))
            }
        };
        self.observers.iter_mut().map(result).collect()
    }
}

/// The quantity that a measure names, and its condition if it has one. `whole` is the run's first and last time.
fn subjects(
    measure: &Measure,
    scene: &Scene,
    whole: [f64; 2],
) -> Result<(Quantity, Option<Condition>), InputError> {
    let refused = |cause| Measure::refusal(&measure.to_string(), cause);
    let [from, to] = measure.stretch(whole);
    if from > to + ROUNDING * scene.solver.step {
        return Err(refused(text!(
            "stretch-outside",
            start = brief(whole[0]),
            end = brief(whole[1])
        )));
    }
    let quantity = match measure.statistic {
        Statistic::Success => Quantity::TIME,
        _ => {
            scene.quantity(&measure.path).map_err(|cause| Measure::refusal(&measure.path, cause))?
        }
    };
    let condition =
        measure.statistic.has_condition().then(|| Condition::read(&measure.condition, scene));
    Ok((quantity, condition.transpose().map_err(refused)?))
}

/// The whole steps that reach so many seconds.
pub fn step_count(scene: &Scene, seconds: f64) -> Result<u64, InputError> {
    let (step, least) = (scene.solver.step, if seconds > 0.0 { 1.0 } else { 0.0 });
    let steps = (seconds / step - ROUNDING).ceil().max(least);
    let end = scene.clock.time + steps * step;
    let cause = if steps > limits::STEPS {
        text!(
            "too-many-steps",
            seconds = exact(seconds),
            step = exact(step),
            limit = brief(limits::STEPS)
        )
    } else if steps > 0.0 && end > limits::LARGEST.min(1e15 * step) {
        text!("clock-too-far", time = exact(end), step = exact(step))
    } else {
        return Ok(steps as u64);
    };
    Err(InputError::new("--seconds", cause))
}
