//! One run of a scene with no window, and the figures that sum it up.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::periods::{NoPeriod, Swing};
use crate::measure::{self, AliasChecks};
use crate::model::{Clock, Quantity, limits};
use crate::physics::{self, Fault};
use crate::scene::{InputError, Scene, advice, excerpt};
use crate::text::{brief, exact, text};

/// A time within this share of a step of a step's end counts as that end.
pub const ROUNDING: f64 = 1e-6;
/// A period is taken from at most the last so many steps, and at least half as many.
const MOST_KEPT: usize = 1 << 22;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Statistic {
    #[default]
    Final,
    Peak,
    Mean,
    Period,
}

impl Statistic {
    pub const ALL: [Self; 4] = [Self::Final, Self::Peak, Self::Mean, Self::Period];

    pub fn name(self) -> &'static str {
        ["final", "peak", "mean", "period"][self as usize]
    }
}

/// `QUANTITY[:STATISTIC]`
#[derive(Clone, Debug)]
pub struct Measure {
    pub path: String,
    pub statistic: Statistic,
}

impl Measure {
    pub fn parse(written: &str) -> Result<Self, InputError> {
        // A name may have a colon in it, but then a key comes after.
        let Some((path, word)) = written.rsplit_once(':').filter(|(_, word)| !word.contains('.'))
        else {
            return Ok(Self { path: written.to_owned(), statistic: Statistic::Final });
        };
        let found = Statistic::ALL.into_iter().find(|statistic| statistic.name() == word.trim());
        found.map(|statistic| Self { path: path.to_owned(), statistic }).ok_or_else(|| {
            let advice = advice(word, Statistic::ALL.map(Statistic::name).into_iter());
            refusal(written, text!("no-such-statistic", word = excerpt(word), advice = advice))
        })
    }
}

fn refusal(measure: &str, cause: String) -> InputError {
    InputError::new(format!("--measure {}", excerpt(measure)), cause)
}

/// A statistic, as the values come in.
#[derive(Default)]
struct Tally {
    statistic: Statistic,
    latest: f64,
    peak: Option<f64>,
    /// Times and values: for a period all of them, and else the last.
    points: Vec<DVec2>,
    /// The time that has passed, and the area under the curve.
    integral: DVec2,
    alias_checks: AliasChecks,
}

impl Tally {
    fn take(&mut self, time: f64, value: f64) {
        self.latest = value;
        if !value.is_finite() {
            return;
        }
        self.peak = Some(self.peak.map_or(value, |peak| peak.max(value)));
        if let Some(last) = self.points.last() {
            self.integral += DVec2::new(1.0, last.y.midpoint(value)) * (time - last.x);
        }
        if self.statistic != Statistic::Period {
            self.points.clear();
        } else if self.points.len() == MOST_KEPT {
            self.points.drain(..MOST_KEPT / 2);
        }
        self.points.push(DVec2::new(time, value));
    }

    fn swing(&mut self, quantity: Quantity) -> Swing<'_> {
        Swing { quantity, points: &self.points, checks: &mut self.alias_checks }
    }

    fn result(&mut self, world: &mut World, quantity: Quantity) -> Result<f64, String> {
        let value = match self.statistic {
            _ if self.points.is_empty() => None,
            Statistic::Mean if self.integral.x > 0.0 => Some(self.integral.y / self.integral.x),
            Statistic::Final | Statistic::Mean => self.latest.is_finite().then_some(self.latest),
            Statistic::Peak => self.peak,
            Statistic::Period => {
                return self.swing(quantity).period(world).map_err(NoPeriod::message);
            }
        };
        value.ok_or_else(|| text!("no-value"))
    }
}

pub struct Trial {
    pub world: World,
    /// How many it is to take.
    pub steps: u64,
    quantities: Vec<Quantity>,
    tallies: Vec<Tally>,
}

impl Trial {
    pub fn new(scene: Scene, seconds: f64, measures: &[Measure]) -> Result<Self, InputError> {
        let steps = step_count(&scene, seconds)?;
        let find = |measure: &Measure| {
            scene.quantity(&measure.path).map_err(|cause| refusal(&measure.path, cause))
        };
        let quantities = measures.iter().map(find).collect::<Result<_, _>>()?;
        let tallies = measures
            .iter()
            .map(|measure| Tally { statistic: measure.statistic, ..default() })
            .collect();
        let mut trial =
            Self { world: crate::simulation::headless_world(), steps, quantities, tallies };
        scene.spawn(&mut trial.world);
        trial.read();
        Ok(trial)
    }

    fn read(&mut self) {
        if !self.quantities.is_empty() {
            let (time, values) = (
                self.world.resource::<Clock>().time,
                measure::read(&mut self.world, &self.quantities),
            );
            self.tallies.iter_mut().zip(values).for_each(|(tally, value)| tally.take(time, value));
        }
    }

    pub fn step(&mut self) -> Result<(), Fault> {
        physics::step(&mut self.world)?;
        measure::audit(&mut self.world);
        self.read();
        for (tally, &quantity) in self.tallies.iter_mut().zip(&self.quantities) {
            if tally.statistic == Statistic::Period {
                tally.swing(quantity).watch(&mut self.world);
            }
        }
        Ok(())
    }

    /// One for each measure, or why it has none.
    pub fn results(&mut self) -> Vec<Result<f64, String>> {
        let tallies = self.tallies.iter_mut().zip(&self.quantities);
        tallies.map(|(tally, &quantity)| tally.result(&mut self.world, quantity)).collect()
    }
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
