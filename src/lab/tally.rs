//! Sums a curve up in one number, as its values come in.
//!
//! Each uncertainty is that of reading the number off the run. How far the run itself is from the truth is for a
//! convergence study to say.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::periods::{NoPeriod, Swing};
use crate::measure::{self, AliasChecks, Estimate, noise, swing};
use crate::model::{Quantity, SolverSettings, Statistic};
use crate::text::text;

/// A swing is taken from at most the last so many steps, and at least half as many.
const MOST_KEPT: usize = 1 << 22;
/// The uncertainty of a mean is from the scatter among the means of so many parts of its time (batch means).
const BATCHES: usize = 8;
/// The share of its variance that a damped cosine must account for, in a curve that has a steady period and in one that has not.
const LEAST_EXPLAINED: [f64; 2] = [0.5, 0.99];

pub struct Tally {
    statistic: Statistic,
    quantity: Quantity,
    /// The first and the last time that it expects.
    stretch: [f64; 2],
    latest: f64,
    /// Times and values: for a swing all of them, and else the last two.
    points: Vec<DVec2>,
    /// The highest or the lowest so far, and how far beyond it the curve may have gone between the steps.
    extreme: Option<Estimate>,
    /// The time that has passed and the area under the curve, in all and in each batch.
    integral: DVec2,
    batches: [DVec2; BATCHES],
    pub alias_checks: AliasChecks,
}

impl Tally {
    pub fn new(statistic: Statistic, quantity: Quantity, stretch: [f64; 2]) -> Self {
        let (points, extreme, integral, batches, alias_checks) = default();
        Self {
            statistic,
            quantity,
            stretch,
            latest: f64::NAN,
            points,
            extreme,
            integral,
            batches,
            alias_checks,
        }
    }

    pub fn take(&mut self, time: f64, value: f64) {
        self.latest = value;
        if !value.is_finite() {
            return;
        }
        if let Some(last) = self.points.last() {
            let (part, [first, end]) =
                (DVec2::new(1.0, last.y.midpoint(value)) * (time - last.x), self.stretch);
            let batch = (last.x.midpoint(time) - first) / (end - first) * BATCHES as f64;
            self.integral += part;
            self.batches[(batch as usize).min(BATCHES - 1)] += part;
        }
        let sign = if self.statistic == Statistic::Min { -1.0 } else { 1.0 };
        match (&mut self.extreme, &self.points[..]) {
            (Some(extreme), [.., before, last])
                if last.y == extreme.value && sign * value < sign * last.y =>
            {
                // This bounds the miss at a sharp tip, as of a bounce, and so at a round one too.
                extreme.uncertainty = (value - before.y).abs() / 2.0;
            }
            (Some(extreme), _) if sign * value <= sign * extreme.value => {}
            (extreme, _) => *extreme = Some(Estimate::new(value, 0.0)),
        }
        let most = if self.statistic.is_of_swing() { MOST_KEPT } else { 2 };
        if self.points.len() == most {
            self.points.drain(..most / 2);
        }
        self.points.push(DVec2::new(time, value));
    }

    /// Call after each step that it has taken a value of.
    pub fn watch(&mut self, world: &mut World) {
        if self.statistic.is_of_swing() {
            self.swing().watch(world);
        }
    }

    fn swing(&mut self) -> Swing<'_> {
        Swing { quantity: self.quantity, points: &self.points, checks: &mut self.alias_checks }
    }

    pub fn result(&mut self, world: &mut World) -> Result<Estimate, String> {
        let found = match self.statistic {
            _ if self.points.is_empty() => None,
            statistic if statistic.is_of_swing() => return self.of_swing(world),
            Statistic::Peak | Statistic::Min => self.extreme,
            Statistic::Mean if self.integral.x > 0.0 => {
                let means: Vec<f64> = self
                    .batches
                    .iter()
                    .filter(|batch| batch.x > 0.0)
                    .map(|batch| batch.y / batch.x)
                    .collect();
                Some(Estimate {
                    value: self.integral.y / self.integral.x,
                    ..Estimate::of_mean(&means)
                })
            }
            _ => self.latest.is_finite().then_some(Estimate::new(self.latest, 0.0)),
        };
        let span = (self.stretch[1] - self.stretch[0]).max(world.resource::<SolverSettings>().step);
        Ok(found.ok_or_else(|| text!("no-value"))?.widened(noise::floor(
            world,
            self.quantity,
            span,
        )))
    }

    fn of_swing(&mut self, world: &mut World) -> Result<Estimate, String> {
        let period = self.swing().period(world);
        if self.statistic == Statistic::Decay && matches!(period, Ok(_) | Err(NoPeriod::Unsteady)) {
            return swing::decay(&self.points, LEAST_EXPLAINED[usize::from(period.is_err())]);
        }
        let period = period.map_err(NoPeriod::message)?;
        let estimate = Estimate::new(period, measure::period_uncertainty(&self.points, period));
        match self.statistic {
            Statistic::Amplitude => {
                let amplitude =
                    swing::amplitude(&self.points, period).ok_or_else(|| text!("no-period"))?;
                Ok(amplitude.widened(noise::floor(world, self.quantity, period)))
            }
            Statistic::Frequency => Ok(estimate.reciprocal()),
            _ => Ok(estimate),
        }
    }
}
