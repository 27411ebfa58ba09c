//! Runs a scene for each value of some parameters. The window and the command line both sweep through this.
//!
//! A *point* is one combination of values. It takes a run for each repeat, at each level of a convergence study.

mod convergence;
pub mod drawing;
pub mod findings;
pub mod parameters;
pub mod range;

use bevy::math::DVec2;

pub use range::Range;

use super::measure::Measure;
use super::trial::Trial;
use crate::measure::{Estimate, Imbalance};
use crate::model::{Parcel, Runs, limits};
use crate::physics::{Fault, Quality};
use crate::platform;
use crate::scene::field::{Allowed, Kind};
use crate::scene::filling::Resolution;
use crate::scene::{InputError, Random, Scene, Source, excerpt, validate};
use crate::text::{exact, text};

/// With fewer, a tank's period is several percent off.
const FEWEST_PARTICLES: usize = 500;
/// If none of so many runs, spread over the sweep, can start, then the input is at fault.
const TRIED: u64 = 64;
/// A level of a convergence study takes about so many times as long as the one before.
const COST_OF_LEVEL: f64 = 2.5;

pub struct Sweep {
    source: Source,
    pub plan: Runs,
    pub ranges: Vec<Range>,
    /// For each range, whether its key takes only whole numbers.
    are_whole: Vec<bool>,
    pub measures: Vec<Measure>,
    /// Keys, each with the standard deviation that it has among the repeats.
    scatter: Vec<(String, f64)>,
    /// The results of water depend on the size of its particles, so every run has the same, unless `particles` is varied.
    resolution: Resolution,
}

/// Which run it is.
#[derive(Clone, Copy)]
pub struct Run {
    pub point: u64,
    pub level: u32,
    pub repeat: u64,
}

/// A run's measures, or else why it failed.
pub struct Outcome {
    pub results: Result<Vec<Result<Estimate, String>>, String>,
    /// Why it is not to be trusted.
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn failed(cause: String) -> Self {
        Self { results: Err(cause), warnings: Vec::new() }
    }
}

impl Sweep {
    pub fn new(source: Source, plan: Runs) -> Result<Self, InputError> {
        let ranges: Vec<Range> =
            plan.vary.iter().map(|written| Range::parse(written)).collect::<Result<_, _>>()?;
        let mut keys = ranges.iter().map(|range| &range.key).enumerate();
        if let Some((_, key)) =
            keys.find(|(index, key)| ranges[..*index].iter().any(|range| range.key == **key))
        {
            return Err(InputError::new("--vary", text!("vary-twice", key = key)));
        }
        let is_whole = |range: &Range| {
            source.setting(&range.key, &[]).is_ok_and(|setting| setting.kind == Kind::Count)
        };
        let mut sweep = Self {
            are_whole: ranges.iter().map(is_whole).collect(),
            measures: plan
                .measure
                .iter()
                .map(|written| Measure::parse(written))
                .collect::<Result<_, _>>()?,
            scatter: plan
                .scatter
                .iter()
                .map(|written| read_scatter(written))
                .collect::<Result<_, _>>()?,
            resolution: Resolution::default(),
            source,
            plan,
            ranges,
        };
        sweep.check_counts()?;
        sweep.resolution = sweep.resolution_with(&[]);
        // The finest run of a convergence study must be able to start as well.
        let can_start = |point: u64| {
            sweep.trial(point * sweep.runs_a_point() + sweep.runs_a_point() - 1).map(drop)
        };
        if let Err(error) = can_start(0) {
            let mut others =
                (1..sweep.points()).rev().step_by(sweep.points().div_ceil(TRIED) as usize);
            others.find(|&point| can_start(point).is_ok()).ok_or(error)?;
        }
        Ok(sweep)
    }

    fn check_counts(&self) -> Result<(), InputError> {
        let (flag, cause) = match () {
            () if self.runs() > limits::RUNS => {
                ("--vary", text!("too-many-runs", limit = limits::RUNS))
            }
            () if !self.scatter.is_empty() && self.plan.repeats < 2 => {
                ("--scatter", text!("scatter-needs-repeats"))
            }
            () if self.plan.converge && self.measures.is_empty() => {
                ("--converge", text!("needs-measure"))
            }
            () => return Ok(()),
        };
        Err(InputError::new(flag, cause))
    }

    /// That of the scene as it is written, but for these settings of `particles`.
    fn resolution_with(&self, counts: &[String]) -> Resolution {
        // A bottle that the scene leaves empty takes its size from one end of the sweep.
        let tries = [Vec::new(), self.varied(self.points() - 1), self.varied(0)];
        let found = tries.map(|varied| self.source.resolution(&[&varied, counts].concat()));
        found.iter().fold(Resolution::default(), |first, next| first.or(next))
    }

    pub fn points(&self) -> u64 {
        self.ranges.iter().map(|range| range.values.count()).fold(1, u64::saturating_mul)
    }

    fn levels(&self) -> u32 {
        if self.plan.converge { convergence::LEVELS as u32 } else { 1 }
    }

    pub fn runs_a_point(&self) -> u64 {
        self.plan.repeats.saturating_mul(self.levels().into())
    }

    pub fn runs(&self) -> u64 {
        self.points().saturating_mul(self.runs_a_point())
    }

    pub fn run(&self, number: u64) -> Run {
        let (point, within) = (number / self.runs_a_point(), number % self.runs_a_point());
        Run {
            point,
            level: (within / self.plan.repeats) as u32,
            repeat: within % self.plan.repeats,
        }
    }

    /// The part of all the work that a run is, roughly.
    pub fn share_of(&self, number: u64) -> f64 {
        let cost = |level: u32| crate::maths::power(COST_OF_LEVEL, level);
        cost(self.run(number).level)
            / (0..self.levels()).map(cost).sum::<f64>()
            / (self.points() * self.plan.repeats) as f64
    }

    /// One for each range. The last changes fastest.
    pub fn values(&self, mut point: u64) -> Vec<f64> {
        let mut values = vec![0.0; self.ranges.len()];
        for ((range, &is_whole), value) in
            self.ranges.iter().zip(&self.are_whole).zip(&mut values).rev()
        {
            let exact = range.values.at(point % range.values.count());
            (*value, point) =
                (if is_whole { exact.round() } else { exact }, point / range.values.count());
        }
        values
    }

    /// As `KEY=VALUE`.
    pub fn varied(&self, point: u64) -> Vec<String> {
        let pairs = self.ranges.iter().zip(self.values(point));
        pairs.map(|(range, value)| format!("{}={}", range.key, exact(value))).collect()
    }

    /// All that a run changes in the scene. A repeat has the next seed, and the same deviations at every point.
    pub fn settings(&self, Run { point, repeat, .. }: Run) -> Result<Vec<String>, InputError> {
        let mut settings = self.varied(point);
        if self.plan.repeats == 1 {
            return Ok(settings);
        }
        let seed = (self.source.setting("seed", &settings)?.number.unwrap_or_default() as u64)
            .wrapping_add(repeat);
        settings.extend((repeat > 0).then(|| format!("seed={seed}")));
        let mut random = Random::new(!seed);
        for (key, deviation) in &self.scatter {
            let refused = |cause| InputError::new(format!("--scatter {}", excerpt(key)), cause);
            let setting =
                self.source.setting(key, &settings).map_err(|error| refused(error.cause))?;
            let middle = setting.number.ok_or_else(|| refused(text!("key-without-number")))?;
            let value = setting.allowed.reflect(middle + deviation * random.normal());
            settings.push(format!(
                "{key}={}",
                exact(if setting.kind == Kind::Count { value.round() } else { value })
            ));
        }
        Ok(settings)
    }

    pub fn trial(&self, number: u64) -> Result<Trial, InputError> {
        let run = self.run(number);
        let mut scene = self.scene(run)?;
        scene.nudge(self.plan.nudge);
        let refinement = convergence::refine(&mut scene, run.level);
        let mut trial = Trial::new(scene, self.plan.seconds, &self.measures)?;
        trial.world.resource_mut::<Quality>().refinement = refinement;
        Ok(trial)
    }

    fn scene(&self, run: Run) -> Result<Scene, InputError> {
        let varied = self.varied(run.point);
        let counts: Vec<String> =
            varied.iter().filter(|setting| setting.contains(".particles=")).cloned().collect();
        let resolution =
            if counts.is_empty() { &self.resolution } else { &self.resolution_with(&counts) };
        let load = |settings: Vec<String>| {
            self.source.load_varied(&settings, &resolution.refined(run.level))
        };
        self.settings(run).and_then(load).map_err(|error| {
            let setting =
                varied.iter().find(|setting| error.place == format!("--set {}", excerpt(setting)));
            InputError {
                place: setting.map_or(error.place, |setting| format!("--vary {setting}")),
                ..error
            }
        })
    }

    /// Of a trial whose steps have ended like this.
    pub fn outcome(&self, number: u64, trial: &mut Trial, ending: Result<(), Fault>) -> Outcome {
        let results =
            ending.map(|()| trial.results()).map_err(|fault| fault.describe(&mut trial.world));
        let count = trial.world.query::<&Parcel>().iter(&trial.world).len();
        // A convergence study shows by itself whether its water is too coarse, and reports only its finest run.
        let coarse = ((1..FEWEST_PARTICLES).contains(&count) && !self.plan.converge)
            .then(|| text!("sweep-coarse", count = count));
        let imbalance =
            Imbalance::of(&mut trial.world).filter(|_| self.run(number).level + 1 == self.levels());
        Outcome {
            results,
            warnings: imbalance
                .map(|imbalance| imbalance.to_string())
                .into_iter()
                .chain(coarse)
                .collect(),
        }
    }

    /// Takes every run, and gives each outcome to `take` in order. `stepped` is told the share of all the work that each
    /// step was. Either ends the sweep by returning false.
    pub async fn carry_out(
        &self,
        stepped: impl Fn(f64) -> bool + Sync,
        mut take: impl FnMut(u64, Outcome) -> bool,
    ) {
        let run = async |number: u64| {
            let mut trial = match self.trial(number) {
                Ok(trial) => trial,
                Err(error) => return Some(Outcome::failed(error.cause)),
            };
            let (share, mut ending) = (self.share_of(number) / trial.steps as f64, Ok(()));
            for _ in 0..trial.steps {
                platform::pause().await;
                stepped(share).then_some(())?;
                ending = trial.step();
                if ending.is_err() {
                    break;
                }
            }
            Some(self.outcome(number, &mut trial, ending))
        };
        platform::in_order(self.runs(), run, |number, outcome| {
            outcome.is_some_and(|outcome| take(number, outcome))
        })
        .await;
    }
}

/// `KEY=DEVIATION`
pub fn read_scatter(written: &str) -> Result<(String, f64), InputError> {
    let refused = |cause| InputError::new(format!("--scatter {}", excerpt(written)), cause);
    let parts = written
        .split_once('=')
        .and_then(|(key, number)| Some((key.trim().to_owned(), number.trim().parse().ok()?)));
    let (key, deviation) = parts.ok_or_else(|| refused(text!("scatter-misshapen")))?;
    match Allowed::NotNegative.broken_by(deviation) {
        Some(rule) => Err(refused(validate::refusal(rule, &exact(deviation)))),
        None => Ok((key, deviation)),
    }
}

impl Scene {
    /// Adds a velocity to all that can move, as a jerk of the table the other way would.
    fn nudge(&mut self, velocity: DVec2) {
        if velocity != DVec2::ZERO {
            self.balls
                .iter_mut()
                .filter(|ball| !ball.is_fixed())
                .for_each(|ball| ball.velocity += velocity);
            self.bottles
                .iter_mut()
                .filter(|bottle| bottle.free)
                .for_each(|bottle| bottle.motion.velocity += velocity);
            self.particles.iter_mut().for_each(|particle| particle.velocity += velocity);
        }
    }
}
