//! Takes the runs of a sweep, and writes their rows and their results as they come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::cli::output::Output;
use crate::cli::progress::Progress;
use crate::cli::timing::{Tables, Timing};
use crate::cli::{Failure, tables, tell};
use crate::lab::sweep::findings::{Collector, Point};
use crate::lab::sweep::{Outcome, Sweep};
use crate::model::Findings;
use crate::platform;
use crate::text::{exact, text};

/// All the work is counted in so many parts.
const PARTS: f64 = 1e18;

pub struct Report {
    /// They are whole, but not yet in their places.
    pub outputs: Vec<Output>,
    pub findings: Findings,
    failed: u64,
    elapsed: f64,
}

impl Report {
    pub fn finish(self, sweep: &Sweep) -> Result<(), Failure> {
        Output::finish_all(self.outputs)?;
        tell(&text!(
            "sweep-summary",
            runs = sweep.runs(),
            elapsed = format!("{:.2}", self.elapsed)
        ));
        match self.failed {
            0 => Ok(()),
            failed => {
                Err(Failure::Other(text!("sweep-failed", failed = failed, runs = sweep.runs())))
            }
        }
    }
}

struct Work<'a> {
    timing: &'a Timing,
    sweep: &'a Sweep,
    progress: Progress,
    parts_done: AtomicU64,
}

pub fn run_all(timing: &Timing, sweep: &Sweep) -> Result<Report, Failure> {
    let keys: Vec<String> = sweep.ranges.iter().map(|range| range.key.clone()).collect();
    let mut outputs = timing.open_tables(
        &[keys.clone(), of_run(sweep, ["refinement", "repeat"].map(String::from))].concat(),
    )?;
    let mut measured = timing.open_results(&keys, &sweep.plan.measure)?;
    let work = Work { timing, sweep, progress: Progress::start(), parts_done: AtomicU64::new(0) };
    let (mut collector, mut failed, mut ending) = (Collector::new(sweep), 0, Ok(()));
    let mut take = |number: u64, (rows, outcome): (Tables, Outcome)| {
        for (output, rows) in outputs.iter_mut().flatten().zip(rows.into_iter().flatten()) {
            output.append(rows)?;
        }
        let has_failed = outcome.results.is_err();
        failed += u64::from(has_failed);
        work.tell_of_run(number, &outcome);
        let Some(point) = collector.take(number, outcome) else { return Ok(()) };
        if !has_failed || sweep.runs_a_point() > 1 {
            work.tell_of_point(number, &point);
        }
        let (leading, results): (Vec<_>, Vec<_>) = (
            point.values.into_iter().map(exact).collect(),
            point.results.into_iter().map(|each| each.result).collect(),
        );
        // Each row is sent at once, so that a sweep that is stopped keeps what it has.
        measured
            .iter_mut()
            .try_for_each(|out| out.write(|out| tables::write_results(&leading, &results, out)))
    };
    bevy::tasks::block_on(platform::in_order(
        sweep.runs(),
        async |number| work.run(number),
        |number, outcome| {
            ending = outcome.and_then(|outcome| take(number, outcome));
            ending.is_ok()
        },
    ));
    let (outputs, elapsed) = (
        outputs.into_iter().flatten().chain(measured).collect(),
        work.progress.started.elapsed().as_secs_f64(),
    );
    ending.map(|()| Report { outputs, findings: collector.findings(), failed, elapsed })
}

/// Of the cells for a run's refinement and its repeat, those that the sweep has any use for.
fn of_run(sweep: &Sweep, cells: [String; 2]) -> Vec<String> {
    cells
        .into_iter()
        .zip([sweep.plan.converge, sweep.plan.repeats > 1])
        .filter(|each| each.1)
        .map(|each| each.0)
        .collect()
}

impl Work<'_> {
    fn run(&self, number: u64) -> Result<(Tables, Outcome), Failure> {
        let (mut rows, run) = (self.timing.spools(), self.sweep.run(number));
        let mut trial = match self.sweep.trial(number) {
            Ok(trial) => trial,
            Err(error) => return Ok((rows, Outcome::failed(error.to_string()))),
        };
        let values = self.sweep.values(run.point).into_iter().map(exact);
        let leading: Vec<String> = values
            .chain(of_run(self.sweep, [1 << run.level, run.repeat].map(|cell| cell.to_string())))
            .collect();
        let parts = (PARTS * self.sweep.share_of(number) / trial.steps as f64) as u64;
        let stepped =
            || self.progress.show(self.parts_done.fetch_add(parts, Relaxed) as f64 / PARTS);
        let ending = self.timing.follow(&mut trial, (&mut rows, &leading), stepped)?;
        Ok((rows, self.sweep.outcome(number, &mut trial, ending)))
    }

    fn say(&self, number: u64, what: &str) {
        let values = self.sweep.varied(self.sweep.run(number).point).join(" ");
        let message = if values.is_empty() { "sweep-run-alone" } else { "sweep-run" };
        self.progress.tell(&text!(
            message,
            run = number + 1,
            runs = self.sweep.runs(),
            values = values,
            what = what
        ));
    }

    fn tell_of_run(&self, number: u64, Outcome { results, warnings }: &Outcome) {
        let runs = self.sweep.runs();
        warnings.iter().for_each(|warning| self.say(number, &text!("warning", message = warning)));
        match results {
            Err(cause) => self.say(number, &text!("sweep-run-failed", cause = cause)),
            // With no bar, a line marks each tenth of the way.
            Ok(_) if self.progress.is_hidden() && 10 * (number + 1) / runs > 10 * number / runs => {
                self.say(number, &text!("sweep-run-done"))
            }
            Ok(_) => {}
        }
    }

    fn tell_of_point(&self, number: u64, point: &Point) {
        for (measure, summary) in self.sweep.plan.measure.iter().zip(&point.results) {
            let levels =
                summary.levels.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
            let study = summary
                .result
                .as_ref()
                .ok()
                .filter(|_| !levels.is_empty())
                .map(|result| text!("converged", levels = levels, result = result));
            for what in
                summary.result.as_ref().err().into_iter().chain(&summary.remark).chain(&study)
            {
                self.say(number, &format!("{measure}: {what}"));
            }
        }
    }
}
