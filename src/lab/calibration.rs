//! Fits the scene to the data: finds the values of some of its keys with which it best matches a measured table.
//!
//! It is least squares in which each evaluation is a run, and the Jacobian comes from finite differences of runs.

mod memo;
mod prediction;

use std::cell::RefCell;

use nalgebra::DMatrix;

use memo::Memo;
use prediction::Predicted;
pub use prediction::Target;

use crate::measure::Estimate;
use crate::measure::least_squares::{self, Model, Settings, sum_of_squares};
use crate::model::{Track, limits};
use crate::platform;
use crate::scene::field::{Allowed, Kind};
use crate::scene::filling::Resolution;
use crate::scene::{InputError, Source, excerpt};
use crate::text::{exact, human, text};

/// The finite difference, as a share of a value, and the precision of the Jacobian that it gives. Water is noisier.
const DRY: (f64, f64) = (1e-4, 3e-3);
const WET: (f64, f64) = (0.03, 0.05);
/// The values of each key that are tried before the search, so that it starts in the right valley.
const SCANNED: u32 = 9;
/// About so many runs are expected for each key. Nothing tells it beforehand.
const EXPECTED_RUNS: f64 = 50.0;

struct Free {
    key: String,
    allowed: Allowed,
    start: f64,
}

pub struct Calibration {
    source: Source,
    /// Every run has particles of the same size.
    resolution: Resolution,
    free: Vec<Free>,
    target: Target,
    /// In the order of x.
    track: Track,
    differences: (f64, f64),
}

#[derive(Clone, Debug)]
pub struct Calibrated {
    /// In the order of the keys.
    pub values: Vec<Estimate>,
    /// Of the differences from the table, in its unit.
    pub rms: f64,
    pub warnings: Vec<String>,
}

/// Told the share of the work that seems to be done, and the best values so far. It returns whether to go on.
pub type Report<'a> = &'a (dyn Fn(f64, &[f64]) -> bool + Sync);

impl Calibration {
    /// Each of `free` is `KEY`, or `KEY=GUESS`.
    pub fn new(
        source: Source,
        free: &[String],
        target: Target,
        track: Track,
    ) -> Result<Self, InputError> {
        if free.len() > limits::FREE_CONSTANTS {
            return Err(InputError::new(
                "--free",
                text!("too-many-free", limit = limits::FREE_CONSTANTS),
            ));
        }
        let scene = source.load()?;
        let free: Vec<Free> =
            free.iter().map(|written| Free::read(written, &source)).collect::<Result<_, _>>()?;
        let track = target.usable(track, &scene)?;
        if track.points.len() <= free.len() {
            return Err(InputError::new("--table", text!("fit-too-few")));
        }
        let differences = if scene.particles.is_empty() { DRY } else { WET };
        Ok(Self { resolution: source.resolution(&[]), source, free, target, track, differences })
    }

    pub fn keys(&self) -> Vec<String> {
        self.free.iter().map(|free| free.key.clone()).collect()
    }

    /// The search knows no limits, so a value beyond one stands for its mirror image.
    fn values(&self, searched: &[f64]) -> Vec<f64> {
        self.free.iter().zip(searched).map(|(free, &value)| free.allowed.reflect(value)).collect()
    }

    pub fn settings(&self, values: &[f64]) -> Vec<String> {
        self.free
            .iter()
            .zip(values)
            .map(|(free, &value)| format!("{}={}", free.key, exact(value)))
            .collect()
    }

    pub async fn solve(&self, report: Report<'_>) -> Result<Calibrated, String> {
        let mut memo = Memo::default();
        loop {
            let outcome = self.search(&memo);
            let (lacking, best) = (memo.lacking.take(), memo.best.take());
            if lacking.is_empty() {
                return outcome;
            }
            let done = memo.made.len() as f64 / self.free.len() as f64 / EXPECTED_RUNS;
            let may_go_on = || report(1.0 - libm::exp(-done), &best);
            let run = async |index: u64| {
                let (count, settings) = &lacking[index as usize];
                let (scene, points) =
                    ((&self.source, &self.resolution), &self.track.points[..*count]);
                self.target.predict(scene, settings, points, &may_go_on).await
            };
            let take = |index: u64, predicted| {
                memo.made.insert(lacking[index as usize].clone(), predicted);
                true
            };
            platform::in_order(lacking.len() as u64, run, take).await;
            may_go_on().then_some(()).ok_or_else(|| text!("interrupted"))?;
        }
    }

    fn search(&self, memo: &Memo) -> Result<Calibrated, String> {
        let mut best: Vec<f64> = self.free.iter().map(|free| free.start).collect();
        let all = self.track.points.len();
        let search = |count: usize, start: &[f64]| Search {
            calibration: self,
            count,
            memo,
            best: RefCell::new((f64::INFINITY, start.to_vec())),
        };
        let (step, precision) = self.differences;
        let settings = Settings {
            tolerance: step / 100.0,
            patience: 15,
            precision,
            is_weighted: !self.track.errors.is_empty(),
            is_linear: false,
        };
        let whole = search(all, &best);
        whole.predict(&best)?;
        // A bounce or a swing drifts out of step with the table as it goes on, so its start is matched first.
        let stages = [all / 8, all / 4, all / 2]
            .into_iter()
            .filter(|&count| self.target.is_curve() && count > 4 * best.len());
        let mut staged = best.clone();
        for count in stages.collect::<Vec<_>>() {
            let part = search(count, &staged);
            let start = part.scan(&staged);
            staged = least_squares::search(
                &part,
                &start,
                Settings { tolerance: 1e-3, patience: 5, ..settings },
            )
            .map_or(start, |reached| reached.0);
        }
        whole.residuals(&best);
        best = whole.scan(&staged);
        let solution = least_squares::solve(&whole, &best, settings)
            .map_err(|reason| reason.message(&self.keys()))?;
        let searched: Vec<f64> = solution.constants.iter().map(|constant| constant.value).collect();
        let values = self
            .values(&searched)
            .into_iter()
            .zip(&solution.constants)
            .map(|(value, found)| Estimate { value, ..*found })
            .collect();
        self.judge(values, whole.predict(&searched)?)
    }

    fn judge(
        &self,
        values: Vec<Estimate>,
        (predicted, mut warnings): (Vec<f64>, Vec<String>),
    ) -> Result<Calibrated, String> {
        let heights: Vec<f64> = self.track.points.iter().map(|point| point.y).collect();
        let differences: Vec<f64> = heights
            .iter()
            .zip(predicted)
            .map(|(measured, predicted)| measured - predicted)
            .collect();
        let (count, squares) = (heights.len() as f64, sum_of_squares(&differences));
        let rms = (squares / count).sqrt();
        // The scatter of the table about its own mean. A scene that does no better than half of it explains nothing.
        let scatter = Estimate::of_mean(&heights).uncertainty * count.sqrt();
        if rms > 0.5 * scatter {
            return Err(text!(
                "calibration-no-match",
                rms = human(rms, 3),
                scatter = human(scatter, 3)
            ));
        }
        let likeness = differences.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / squares;
        warnings.extend(
            (least_squares::has_pattern(likeness, differences.len()) && rms > 1e-6 * scatter)
                .then(|| text!("fit-pattern")),
        );
        for (free, Estimate { value, uncertainty }) in self.free.iter().zip(&values) {
            let reach = uncertainty.max(10.0 * self.differences.0 * free.scale(*value));
            if [value - reach, value + reach]
                .into_iter()
                .any(|near| free.allowed.broken_by(near).is_some())
            {
                warnings.push(text!("calibration-at-limit", key = free.key));
            }
        }
        Ok(Calibrated { values, rms, warnings })
    }
}

impl Free {
    fn read(written: &str, source: &Source) -> Result<Self, InputError> {
        let refused = |cause| InputError::new(format!("--free {}", excerpt(written)), cause);
        let key = written.split('=').next().unwrap_or_default().trim().to_owned();
        let guess = Vec::from_iter(written.contains('=').then(|| written.to_owned()));
        let setting = source.setting(&key, &guess).map_err(|error| refused(error.cause))?;
        // A material that is unset is the world's, so any value will do to start from.
        let start = setting
            .number
            .or((setting.kind == Kind::Number).then_some(0.5))
            .filter(|_| setting.kind != Kind::Count);
        Ok(Self {
            key,
            allowed: setting.allowed,
            start: start.ok_or_else(|| refused(text!("key-not-continuous")))?,
        })
    }

    /// The size by which changes of a value are judged.
    fn scale(&self, value: f64) -> f64 {
        value.abs().max(if self.start == 0.0 { 0.01 } else { 0.01 * self.start.abs() })
    }

    fn scanned(&self, index: u32, value: f64) -> f64 {
        let share = (f64::from(index) + 0.5) / f64::from(SCANNED);
        match self.allowed {
            Allowed::Between(least, most) if most - least <= 1.0 => least + (most - least) * share,
            _ if value == 0.0 => libm::exp10(4.0 * share - 3.0),
            _ => value * libm::exp2(5.0 * share - 2.5),
        }
    }
}

/// The match with the first so many points of the table.
struct Search<'a> {
    calibration: &'a Calibration,
    count: usize,
    memo: &'a Memo,
    /// The least sum of squares so far, and where it was.
    best: RefCell<(f64, Vec<f64>)>,
}

impl Search<'_> {
    fn best(&self) -> Vec<f64> {
        self.best.borrow().1.clone()
    }

    fn recall(&self, places: &[Vec<f64>]) -> Option<Vec<&Predicted>> {
        let Self { calibration, count, memo, .. } = self;
        let run =
            |searched: &Vec<f64>| (*count, calibration.settings(&calibration.values(searched)));
        memo.recall(places.iter().map(run).collect())
    }

    fn predict(&self, searched: &[f64]) -> Predicted {
        self.recall(&[searched.to_vec()])
            .unwrap_or_default()
            .pop()
            .cloned()
            .unwrap_or(Err(String::new()))
    }

    /// These are asked for together, so that the cores can share them.
    fn at_each(&self, places: &[Vec<f64>]) -> Vec<Option<Vec<f64>>> {
        self.recall(places);
        places.iter().map(|place| self.residuals(place)).collect()
    }

    /// Tries each key in turn over a wide range, and returns the best place that it has seen.
    fn scan(&self, start: &[f64]) -> Vec<f64> {
        self.residuals(start);
        for (place, free) in self.calibration.free.iter().enumerate() {
            let best = self.best();
            let changed = |index: u32| {
                let mut values = best.clone();
                values[place] = free.scanned(index, best[place]);
                values
            };
            self.at_each(&(0..SCANNED).map(changed).collect::<Vec<_>>());
        }
        self.best()
    }
}

impl Model for Search<'_> {
    fn residuals(&self, searched: &[f64]) -> Option<Vec<f64>> {
        let Track { points, errors, .. } = &self.calibration.track;
        let rows = self.predict(searched).ok()?.0.into_iter().zip(points).enumerate();
        let residuals: Vec<f64> = rows
            .map(|(row, (predicted, point))| {
                (predicted - point.y) / errors.get(row).unwrap_or(&1.0)
            })
            .collect();
        let (squares, mut best) = (sum_of_squares(&residuals), self.best.borrow_mut());
        if squares < best.0 {
            *best = (squares, searched.to_vec());
            self.memo.best.replace(self.calibration.values(searched));
        }
        Some(residuals)
    }

    /// By central differences. The best match often lies on a kink, where a bounce meets a point of the table, and
    /// one-sided differences would then make two keys with the same effect seem to differ.
    fn jacobian(&self, searched: &[f64]) -> Option<DMatrix<f64>> {
        let Calibration { free, differences: (share, _), track, .. } = self.calibration;
        let sides = |(free, &value): (&Free, &f64)| {
            let step = share * free.scale(value);
            let is_allowed = |value: f64| free.allowed.broken_by(value).is_none();
            // A difference across a limit would be one between mirror images.
            [value - step, value + step]
                .map(|side| if is_allowed(side) == is_allowed(value) { side } else { value })
        };
        let sides: Vec<[f64; 2]> = free.iter().zip(searched).map(sides).collect();
        let moved = |place: usize| {
            sides[place].map(|side| [&searched[..place], &[side], &searched[place + 1..]].concat())
        };
        let places: Vec<_> = (0..free.len()).flat_map(moved).collect();
        let all: Vec<Vec<f64>> = self.at_each(&places).into_iter().collect::<Option<_>>()?;
        // A key that has no effect still changes the rounding.
        let rounding = 1e-11 * track.points.iter().map(|point| point.y.abs()).fold(0.0, f64::max);
        Some(DMatrix::from_fn(self.count, free.len(), |row, column| {
            let change = all[2 * column + 1][row] - all[2 * column][row];
            if (change * track.errors.get(row).unwrap_or(&1.0)).abs() > rounding {
                change / (sides[column][1] - sides[column][0])
            } else {
                0.0
            }
        }))
    }
}
