//! `sloshbox run`: steps a scene with no window, and writes tables.

use std::path::PathBuf;
use std::time::Duration;

use bevy::prelude::*;
use clap::Args;

use super::output::Output;
use super::progress::Progress;
use super::timing::{Timing, check_number};
use super::{Failure, Setup, tables, tell};
use crate::lab::measure::Measure;
use crate::lab::trial::Trial;
use crate::measure::Imbalance;
use crate::model::Clock;
use crate::physics::{SolverMemory, Totals};
use crate::scene::field::Allowed;
use crate::text::{brief, text};

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    timing: Timing,
    #[arg(long, value_name = "T", help = text!("help-seconds"), allow_negative_numbers = true)]
    seconds: f64,
    #[arg(long, value_name = "FILE", help = text!("help-save"))]
    save: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        self.step_and_write().map_err(|failure| self.timing.explain(failure, self.save.is_some()))
    }

    fn step_and_write(&self) -> Result<(), Failure> {
        let timing = &self.timing;
        check_number("--seconds", self.seconds, Allowed::NotNegative)?;
        timing.check(!timing.measure.is_empty(), self.save.as_deref(), None)?;
        let measures: Vec<Measure> = timing
            .measure
            .iter()
            .map(|written| Measure::parse(written))
            .collect::<Result<_, _>>()?;
        let scene = self.setup.source(&timing.scene)?.load()?;
        let mut trial = Trial::new(scene, self.seconds, &measures)?;
        // Opened now, so that a long run does not end with nowhere to save.
        let mut save = self.save.as_deref().map(Output::create).transpose()?;
        let mut outputs = timing.open_tables(&[])?;
        let (progress, steps, mut done) = (Progress::start(), trial.steps, 0.0);
        // Inside the thread pool, so that no step waits for a thread to wake.
        let outcome = rayon::scope(|_| {
            timing.follow(&mut trial, (&mut outputs, &[]), || {
                done += 1.0;
                progress.show(done / steps as f64)
            })
        })?;
        let elapsed = progress.started.elapsed();
        drop(progress);
        // Two of them may share a terminal, so each is written out before the next begins.
        outputs.iter_mut().flatten().try_for_each(|table| table.write(|out| out.flush()))?;
        if let Some(save) = &mut save {
            save.write_scene(&mut trial.world)?;
        }
        let results = if outcome.is_ok() { trial.results() } else { Vec::new() };
        let mut measured =
            if outcome.is_ok() { timing.open_results(&[], &timing.measure)? } else { None };
        if let Some(measured) = &mut measured {
            measured.write(|out| tables::write_results(&[], &results, out))?;
        }
        Output::finish_all(outputs.into_iter().chain([save, measured]).flatten())?;
        tables::excuses(&timing.measure, &results).for_each(|excuse| tell(&excuse));
        if let Some(imbalance) = Imbalance::of(&mut trial.world) {
            tell(&text!("warning", message = imbalance));
        }
        for compromise in trial.world.resource::<SolverMemory>().compromises.iter() {
            tell(&text!("note", message = text!(compromise.key())));
        }
        outcome.map_err(|fault| Failure::stopped(&timing.scene, fault, &mut trial.world))?;
        tell(&summary(&mut trial.world, steps, elapsed));
        Ok(())
    }
}

fn summary(world: &mut World, steps: u64, elapsed: Duration) -> String {
    let (totals, clock) = (Totals::of(world), world.resource::<Clock>());
    text!(
        "run-summary",
        time = brief(clock.time),
        steps = steps,
        elapsed = format!("{:.2}", elapsed.as_secs_f64()),
        balls = totals.balls,
        collisions = clock.collisions,
        energy = brief(totals.energy()),
    )
}
