//! `sloshbox sweep`: runs a scene for each combination of some values.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clap::Args;

use super::output::Output;
use super::progress::Progress;
use super::timing::{Tables, Timing};
use super::{Failure, Setup, bad_flag, tables, tell};
use crate::lab::sweep::{Range, Sweep};
use crate::lab::trial::{Measure, Trial};
use crate::model::limits;
use crate::scene::InputError;
use crate::text::{exact, text};

/// A run's progress is counted in so many parts.
const PARTS: u64 = 1 << 40;
/// If none of so many runs, spread over the sweep, can start, then the input is at fault.
const TRIED: u64 = 64;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    timing: Timing,
    #[arg(long, value_name = "KEY=FROM:TO:COUNT", required = true, help = text!("help-vary"))]
    vary: Vec<String>,
    #[command(flatten)]
    setup: Setup,
}

/// The rows of one run, and its measures or else why it failed.
struct Outcome {
    rows: Tables,
    results: Result<Vec<Result<f64, String>>, String>,
    warnings: Vec<String>,
}

struct Work<'a> {
    timing: &'a Timing,
    sweep: Sweep,
    measures: Vec<Measure>,
    parts_done: AtomicU64,
}

impl Arguments {
    pub fn execute(self) -> Result<(), Failure> {
        let work = self.prepare()?;
        let failed = work.run_all().map_err(|failure| self.timing.explain(failure, false))?;
        if failed > 0 {
            Err(Failure::Other(text!("sweep-failed", failed = failed, runs = work.sweep.runs())))
        } else {
            Ok(())
        }
    }

    fn prepare(&self) -> Result<Work<'_>, Failure> {
        let (timing, measures) = (&self.timing, self.timing.check(None)?);
        let ranges: Vec<Range> =
            self.vary.iter().map(|written| Range::parse(written)).collect::<Result<_, _>>()?;
        let mut keys = ranges.iter().map(|range| &range.key).enumerate();
        if let Some((_, key)) =
            keys.find(|(index, key)| ranges[..*index].iter().any(|range| range.key == **key))
        {
            return Err(bad_flag("--vary", text!("vary-twice", key = key)));
        }
        let runs = ranges.iter().map(|range| range.count).fold(1, u64::saturating_mul);
        if runs > limits::RUNS {
            return Err(bad_flag("--vary", text!("too-many-runs", limit = limits::RUNS)));
        }
        let sweep = Sweep::new(self.setup.source(&timing.scene)?, ranges);
        let work = Work { timing, sweep, measures, parts_done: AtomicU64::new(0) };
        if let Err(error) = work.trial(0) {
            let mut others = (1..runs).rev().step_by(runs.div_ceil(TRIED) as usize);
            others.find(|&run| work.trial(run).is_ok()).ok_or(error)?;
        }
        Ok(work)
    }
}

impl Work<'_> {
    fn trial(&self, run: u64) -> Result<Trial, InputError> {
        self.sweep.trial(run, self.timing.seconds, &self.measures)
    }

    fn leading(&self, run: u64) -> Vec<String> {
        self.sweep.values(run).into_iter().map(exact).collect()
    }

    fn run(&self, run: u64, progress: &Progress) -> Result<Outcome, Failure> {
        let mut rows = self.timing.spools();
        let mut trial = match self.trial(run) {
            Ok(trial) => trial,
            Err(error) => {
                return Ok(Outcome { rows, results: Err(error.to_string()), warnings: Vec::new() });
            }
        };
        let (parts, all) = (PARTS / trial.steps.max(1), (PARTS * self.sweep.runs()) as f64);
        let stepped = || progress.show(self.parts_done.fetch_add(parts, Relaxed) as f64 / all);
        let outcome = self.timing.follow(&mut trial, (&mut rows, &self.leading(run)), stepped)?;
        let results =
            outcome.map(|()| trial.results()).map_err(|fault| fault.describe(&mut trial.world));
        Ok(Outcome { rows, results, warnings: Sweep::warnings(&mut trial) })
    }

    /// Returns how many runs failed.
    fn run_all(&self) -> Result<u64, Failure> {
        let keys: Vec<String> = self.sweep.ranges.iter().map(|range| range.key.clone()).collect();
        let (mut outputs, runs) = (self.timing.open_tables(&keys)?, self.sweep.runs());
        let mut measured = self.timing.open_results(&keys)?;
        let (progress, mut failed, mut ending) = (Progress::start(), 0, Ok(()));
        let mut take = |run: u64, Outcome { rows, results, warnings }: Outcome| {
            for (output, rows) in outputs.iter_mut().flatten().zip(rows.into_iter().flatten()) {
                output.append(rows)?;
            }
            let say = |what: &str| {
                progress.tell(&text!(
                    "sweep-run",
                    run = run + 1,
                    runs = runs,
                    values = self.sweep.varied(run).join(" "),
                    what = what
                ))
            };
            match &results {
                Ok(results) => {
                    tables::excuses(&self.timing.measure, results).for_each(|excuse| say(&excuse))
                }
                Err(cause) => say(&text!("sweep-run-failed", cause = cause)),
            }
            for warning in warnings {
                say(&text!("warning", message = warning));
            }
            // With no bar, a line marks each tenth of the way.
            if results.is_ok() && progress.is_hidden() && 10 * (run + 1) / runs > 10 * run / runs {
                say(&text!("sweep-run-done"));
            }
            failed += u64::from(results.is_err());
            let results = results.unwrap_or_else(|cause| vec![Err(cause); self.measures.len()]);
            measured.iter_mut().try_for_each(|out| {
                out.write(|out| tables::write_results(&self.leading(run), &results, out))
            })
        };
        self.sweep.for_each(
            rayon::current_num_threads(),
            |run| self.run(run, &progress),
            |run, outcome| {
                ending = outcome.and_then(|outcome| take(run, outcome));
                ending.is_ok()
            },
        );
        let elapsed = format!("{:.2}", progress.started.elapsed().as_secs_f64());
        drop(progress);
        ending?;
        Output::finish_all(outputs.into_iter().flatten().chain(measured))?;
        tell(&text!("sweep-summary", runs = runs, elapsed = elapsed));
        Ok(failed)
    }
}
