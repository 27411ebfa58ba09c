//! Gathers the runs of a sweep into one result for each point and measure.

use super::convergence::{self, LEVELS};
use super::{Outcome, Sweep};
use crate::measure::Estimate;
use crate::model::{Findings, Runs, Statistic, limits};
use crate::scene::{Scene, Source};
use crate::text::{exact, text};

const MOST_REMARKS: usize = 8;

pub struct Point {
    pub values: Vec<f64>,
    /// One for each measure.
    pub results: Vec<Summary>,
}

pub struct Summary {
    pub result: Result<Estimate, String>,
    /// Those of a convergence study, from the coarsest on.
    pub levels: Vec<Estimate>,
    /// What the user should know about its repeats.
    pub remark: Option<String>,
}

pub struct Collector<'a> {
    sweep: &'a Sweep,
    /// The runs so far of the point that is due.
    pending: Vec<Outcome>,
    findings: Findings,
    /// How many runs are not to be trusted, and the place and the warning of the first.
    doubted: Option<(usize, String, String)>,
}

/// It tells whether saved results are still those of a scene. This is the FNV-1a hash, which is the same everywhere.
pub fn fingerprint(scene: &Scene) -> String {
    let text = Source::of_scene(&scene.clone().without_looks()).text;
    let hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    });
    format!("{hash:016x}")
}

/// Why its results cannot be drawn, if they cannot.
pub fn check_drawable(sweep: &Sweep) -> Result<(), String> {
    match () {
        () if sweep.measures.is_empty() => Err(text!("needs-measure")),
        () if sweep.ranges.len() > 2 => Err(text!("sweep-too-many-axes")),
        () if sweep.points() > limits::DRAWN_POINTS as u64 => {
            Err(text!("too-many-points", count = sweep.points(), limit = limits::DRAWN_POINTS))
        }
        () => Ok(()),
    }
}

impl<'a> Collector<'a> {
    pub fn new(sweep: &'a Sweep) -> Self {
        Self { sweep, pending: Vec::new(), findings: Findings::default(), doubted: None }
    }

    /// Takes the runs in order, and returns a point with its last.
    pub fn take(&mut self, number: u64, outcome: Outcome) -> Option<Point> {
        let values = self.sweep.values(self.sweep.run(number).point);
        if let Some(warning) = outcome.warnings.first() {
            self.doubted.get_or_insert_with(|| (0, listed(&values), warning.clone())).0 += 1;
        }
        self.pending.push(outcome);
        if (self.pending.len() as u64) < self.sweep.runs_a_point() {
            return None;
        }
        let results = (0..self.sweep.measures.len()).map(|measure| self.sum_up(measure)).collect();
        let point = Point { values, results };
        self.pending.clear();
        self.note(&point);
        Some(point)
    }

    fn sum_up(&self, measure: usize) -> Summary {
        let Runs { repeats, converge, .. } = self.sweep.plan;
        let (statistic, mut remark) = (self.sweep.measures[measure].statistic, None);
        let of_level = |runs: &[Outcome]| {
            let each: Vec<Result<Estimate, String>> = runs
                .iter()
                .map(|run| run.results.as_ref().map_err(Clone::clone)?[measure].clone())
                .collect();
            let (result, said) = over_repeats(each, statistic);
            remark = said;
            result
        };
        let levels: Result<Vec<Estimate>, String> =
            self.pending.chunks(repeats as usize).map(of_level).collect();
        let result =
            levels.clone().and_then(|levels| match <[Estimate; LEVELS]>::try_from(&levels[..]) {
                Ok(levels) => convergence::verdict(levels),
                Err(_) => Ok(levels[0]),
            });
        Summary { result, levels: levels.ok().filter(|_| converge).unwrap_or_default(), remark }
    }

    /// With no parameter, each level of a study has a row, which starts with its refinement.
    fn note(&mut self, Point { values, results }: &Point) {
        let Some(Summary { result, levels, remark }) = results.first() else { return };
        let Findings { results: rows, remarks, .. } = &mut self.findings;
        let [first, second] =
            [0, 1].map(|axis| values.as_slice().get(axis).copied().unwrap_or_default());
        let row = |first: f64, estimate: &Estimate| {
            [first, second, estimate.value, estimate.uncertainty.max(0.0)]
        };
        if values.is_empty() {
            rows.extend(
                (0..).zip(levels).map(|(level, estimate)| row(f64::from(1 << level), estimate)),
            );
        }
        if rows.len() < limits::DRAWN_POINTS {
            rows.extend(result.iter().map(|estimate| row(first, estimate)));
        }
        if let Some(cause) =
            result.as_ref().err().or(remark.as_ref()).filter(|_| remarks.len() < MOST_REMARKS)
        {
            remarks.push(if values.is_empty() {
                cause.clone()
            } else {
                text!("sweep-failed-at", value = listed(values), cause = cause)
            });
        }
    }

    /// Of the points so far.
    pub fn findings(&self) -> Findings {
        let mut findings = self.findings.clone();
        findings.remarks.extend(self.doubted.iter().map(
            |(count, value, warning)| match &**value {
                "" => warning.clone(),
                _ => text!("sweep-doubted", count = count, value = value, warning = warning),
            },
        ));
        findings
    }
}

fn listed(values: &[f64]) -> String {
    values.iter().map(|&value| exact(value)).collect::<Vec<_>>().join(", ")
}

/// The mean of the repeats with its standard error, or their success rate, and what else there is to say.
fn over_repeats(
    mut runs: Vec<Result<Estimate, String>>,
    statistic: Statistic,
) -> (Result<Estimate, String>, Option<String>) {
    let found: Vec<Estimate> = runs.iter().flatten().copied().collect();
    let (count, all) = (found.len(), runs.len());
    if count < 2 {
        runs.sort_by_key(Result::is_ok);
        return (runs.swap_remove(0), None);
    }
    let values: Vec<f64> = found.iter().map(|estimate| estimate.value).collect();
    let (mean, reading) = (
        Estimate::of_mean(&values),
        found.iter().map(|estimate| estimate.uncertainty).sum::<f64>() / count as f64,
    );
    let result = match statistic {
        Statistic::Success => Estimate::of_rate(values.iter().sum(), count as f64),
        // Repeats that agree better than each can be read share its error.
        _ => Estimate::new(mean.value, mean.uncertainty.max(reading)),
    };
    let remark = match runs.iter().find_map(|run| run.as_ref().err()) {
        Some(cause) => Some(text!("repeats-missing", count = count, all = all, cause = cause)),
        None => (statistic != Statistic::Success && values.iter().all(|&value| value == values[0]))
            .then(|| text!("repeats-alike")),
    };
    (Ok(result), remark)
}
