//! Runs a scene for each value of some parameters, on all cores.

pub mod from_panel;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use super::trial::{Measure, Trial};
use crate::measure::Imbalance;
use crate::model::{Parcel, limits};
use crate::scene::field::Kind;
use crate::scene::filling::Resolution;
use crate::scene::{InputError, Scene, Source, excerpt};
use crate::text::{exact, rounded, text};

/// With fewer, a tank's period is several percent off.
const FEWEST_PARTICLES: usize = 500;

/// `KEY=FROM:TO:COUNT`
#[derive(Clone, Debug)]
pub struct Range {
    pub key: String,
    pub from: f64,
    pub to: f64,
    pub count: u64,
    /// Whether its values are rounded to whole numbers, as its key requires.
    whole: bool,
}

impl Range {
    pub fn parse(written: &str) -> Result<Self, InputError> {
        let parts = || {
            let (key, numbers) = written.split_once('=')?;
            let [from, to, count] =
                numbers.split(':').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
            Some(Self {
                key: key.trim().to_owned(),
                from: from.parse().ok()?,
                to: to.parse().ok()?,
                count: count.parse().ok()?,
                whole: false,
            })
        };
        let range = parts()
            .ok_or_else(|| text!("vary-misshapen"))
            .and_then(|range| range.check().map(|()| range));
        range.map_err(|cause| InputError::new(format!("--vary {}", excerpt(written)), cause))
    }

    fn check(&self) -> Result<(), String> {
        match self.count {
            _ if !(self.to - self.from).is_finite() => Err(text!("vary-not-finite")),
            count if count > limits::RUNS => Err(text!("too-many-runs", limit = limits::RUNS)),
            count if count == 0 || count == 1 && self.from != self.to => Err(text!("vary-too-few")),
            _ => Ok(()),
        }
    }

    pub fn value(&self, index: u64) -> f64 {
        if self.whole { self.exact_value(index).round() } else { self.exact_value(index) }
    }

    fn exact_value(&self, index: u64) -> f64 {
        if index == 0 || index + 1 == self.count {
            return if index == 0 { self.from } else { self.to };
        }
        // The last digits are dropped, so that 0.1 to 0.5 passes through 0.3.
        let (last, index) = ((self.count - 1) as f64, index as f64);
        let value = (self.from * (last - index) + self.to * index) / last;
        if value.abs() < 1e-14 * (self.to - self.from).abs() { 0.0 } else { rounded(value, 15) }
    }
}

/// A scene as it was written, and the ways in which it is changed. The window and the command line
/// both sweep through this.
pub struct Sweep {
    source: Source,
    pub ranges: Vec<Range>,
    /// The results of water depend on the size of its particles, so every run has the same, unless
    /// `particles` is varied.
    resolution: Resolution,
}

impl Sweep {
    pub fn new(source: Source, mut ranges: Vec<Range>) -> Self {
        for range in &mut ranges {
            range.whole = source.kind_of(&range.key) == Some(Kind::Count);
        }
        let mut sweep = Self { source, ranges, resolution: Resolution::default() };
        sweep.resolution = sweep.resolution_with(&[]);
        sweep
    }

    /// That of the scene as it is written, but for these settings of `particles`.
    fn resolution_with(&self, counts: &[String]) -> Resolution {
        // A bottle that the scene leaves empty takes its size from one end of the sweep.
        let tries = [Vec::new(), self.varied(self.runs() - 1), self.varied(0)];
        let found = tries.map(|varied| self.source.resolution(&[&varied, counts].concat()));
        found.iter().fold(Resolution::default(), |first, next| first.or(next))
    }

    pub fn runs(&self) -> u64 {
        self.ranges.iter().map(|range| range.count).product()
    }

    /// One for each range. The last changes fastest.
    pub fn values(&self, mut run: u64) -> Vec<f64> {
        let mut values = vec![0.0; self.ranges.len()];
        for (range, value) in self.ranges.iter().zip(&mut values).rev() {
            (*value, run) = (range.value(run % range.count), run / range.count);
        }
        values
    }

    /// As `KEY=VALUE`.
    pub fn varied(&self, run: u64) -> Vec<String> {
        let pairs = self.ranges.iter().zip(self.values(run));
        pairs.map(|(range, value)| format!("{}={}", range.key, exact(value))).collect()
    }

    pub fn trial(&self, run: u64, seconds: f64, measures: &[Measure]) -> Result<Trial, InputError> {
        Trial::new(self.scene(run)?, seconds, measures)
    }

    /// Why a finished run is not to be trusted.
    pub fn warnings(trial: &mut Trial) -> Vec<String> {
        let count = trial.world.query::<&Parcel>().iter(&trial.world).len();
        let is_coarse = (1..FEWEST_PARTICLES).contains(&count);
        let coarse = is_coarse.then(|| text!("sweep-coarse", count = count));
        Imbalance::of(&mut trial.world)
            .map(|imbalance| imbalance.to_string())
            .into_iter()
            .chain(coarse)
            .collect()
    }

    fn scene(&self, run: u64) -> Result<Scene, InputError> {
        let varied = self.varied(run);
        let counts: Vec<String> =
            varied.iter().filter(|setting| setting.contains(".particles=")).cloned().collect();
        let resolution =
            if counts.is_empty() { &self.resolution } else { &self.resolution_with(&counts) };
        self.source.load_varied(&varied, resolution).map_err(|error| {
            let setting =
                varied.iter().find(|setting| error.place == format!("--set {}", excerpt(setting)));
            InputError {
                place: setting.map_or(error.place, |setting| format!("--vary {setting}")),
                ..error
            }
        })
    }

    /// Does `work` for each run, on so many threads, and gives the results to `take` in order,
    /// until that returns false.
    pub fn for_each<R: Send>(
        &self,
        threads: usize,
        work: impl Fn(u64) -> R + Sync,
        mut take: impl FnMut(u64, R) -> bool,
    ) {
        let (next, runs) = (AtomicU64::new(0), self.runs());
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for _ in 0..runs.min(threads as u64) {
                let (sender, next, work) = (sender.clone(), &next, &work);
                scope.spawn(move || {
                    let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                        .take_while(|&run| run < runs);
                    claimed.all(|run| sender.send((run, work(run))).is_ok())
                });
            }
            drop(sender);
            let (mut waiting, mut due) = (BTreeMap::new(), 0);
            for (run, result) in results {
                waiting.insert(run, result);
                while let Some(result) = waiting.remove(&due) {
                    if !take(due, result) {
                        return;
                    }
                    due += 1;
                }
            }
        });
    }
}
