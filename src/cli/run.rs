//! `sloshbox run`: steps a scene with no window, and writes tables.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::output::{Output, check_distinct};
use super::{Failure, Setup, bad_flag, tables, tell};
use crate::measure::Totals;
use crate::model::{Clock, limits};
use crate::physics::{self, Fault};
use crate::scene::Scene;
use crate::scene::field::Allowed;
use crate::scene::validate;
use crate::text::{brief, exact, text};

#[derive(Args)]
pub struct Run {
    #[arg(help = text!("help-scene"))]
    scene: PathBuf,
    #[arg(long, value_name = "T", help = text!("help-seconds"), allow_negative_numbers = true)]
    seconds: f64,
    #[arg(long, value_name = "DT", help = text!("help-every"), allow_negative_numbers = true)]
    every: Option<f64>,
    #[arg(long, value_name = "FILE", help = text!("help-bodies"))]
    bodies: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = text!("help-totals"))]
    totals: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = text!("help-save"))]
    save: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

/// A time within this share of a step of a step's end counts as that end.
const ROUNDING: f64 = 1e-6;

impl Run {
    pub fn execute(self) -> Result<(), Failure> {
        let outputs = [&self.bodies, &self.totals, &self.save].into_iter().flatten().count();
        match self.step_and_write() {
            Err(Failure::OutputClosed) if outputs > 1 => {
                Err(Failure::Other(text!("output-closed")))
            }
            outcome => outcome,
        }
    }

    fn step_and_write(&self) -> Result<(), Failure> {
        self.check_flags()?;
        let scene = self.setup.load(&self.scene)?;
        let (step, steps) = (scene.solver.step, self.step_count(&scene)?);
        let open = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
        // Tried now, so that a long run does not end with nowhere to save.
        drop(open(&self.save)?);
        let (bodies, totals) = (open(&self.bodies)?, open(&self.totals)?);
        // Stopping by ourselves lets the unfinished tables be removed.
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));

        let mut world = physics::headless_world();
        scene.spawn(&mut world);
        let mut recorder = Recorder::start(bodies, totals, &mut world)?;
        // How many multiples of `--every` the clock has passed.
        let beat = |world: &World| {
            let time = world.resource::<Clock>().time + ROUNDING * step;
            self.every.map(|every| (time / every.max(step / 2.0)).floor())
        };
        let (progress, started) = (Progress::new(steps), Instant::now());
        let mut outcome = Ok(());
        for done in 1..=steps {
            if INTERRUPTED.load(Ordering::Relaxed) {
                return Err(Failure::Other(text!("interrupted")));
            }
            let before = beat(&world);
            outcome = physics::step(&mut world);
            if outcome.is_err() {
                break;
            }
            if beat(&world) != before {
                recorder.record(&mut world)?;
            }
            progress.show(done, started);
        }
        progress.0.finish_and_clear();

        recorder.record(&mut world)?;
        recorder.finish()?;
        if let Some(path) = &self.save {
            Output::save(path, &mut world)?;
        }
        outcome.map_err(|fault| stopped(&self.scene, fault, &mut world))?;
        tell(&summary(&mut world, steps, started.elapsed()));
        Ok(())
    }

    fn check_flags(&self) -> Result<(), Failure> {
        let numbers = [
            ("--seconds", Some(self.seconds), Allowed::NotNegative),
            ("--every", self.every, Allowed::Positive),
        ];
        for (flag, number, allowed) in numbers {
            if let Some((number, rule)) = number.and_then(|n| Some((n, allowed.broken_by(n)?))) {
                return Err(bad_flag(flag, validate::refusal(rule, &exact(number))));
            }
        }
        let tables = [("--bodies", self.bodies.as_deref()), ("--totals", self.totals.as_deref())];
        let scene = ("SCENE", Some(&*self.scene).filter(|scene| scene.is_file()));
        // A save may replace the scene that it came from, but a table may not.
        check_distinct(&[scene, tables[0], tables[1]])?;
        check_distinct(&[tables[0], tables[1], ("--save", self.save.as_deref())])
    }

    fn step_count(&self, scene: &Scene) -> Result<u64, Failure> {
        let least = if self.seconds > 0.0 { 1.0 } else { 0.0 };
        let steps = (self.seconds / scene.solver.step - ROUNDING).ceil().max(least);
        if steps > limits::STEPS {
            let (seconds, step, limit) =
                (exact(self.seconds), exact(scene.solver.step), brief(limits::STEPS));
            return Err(bad_flag(
                "--seconds",
                text!("too-many-steps", seconds = seconds, step = step, limit = limit),
            ));
        }
        let end = scene.clock.time + steps * scene.solver.step;
        if steps > 0.0 && end > limits::LARGEST.min(1e15 * scene.solver.step) {
            return Err(bad_flag(
                "--seconds",
                text!("clock-too-far", time = exact(end), step = exact(scene.solver.step)),
            ));
        }
        Ok(steps as u64)
    }
}

/// Writes rows to the tables that were asked for, never twice for one time.
struct Recorder {
    bodies: Option<Output>,
    totals: Option<Output>,
    last_time: Option<f64>,
}

impl Recorder {
    fn start(
        mut bodies: Option<Output>,
        mut totals: Option<Output>,
        world: &mut World,
    ) -> Result<Self, Failure> {
        for (table, header) in
            [(&mut bodies, tables::BODIES_HEADER), (&mut totals, tables::TOTALS_HEADER)]
        {
            table.iter_mut().try_for_each(|table| table.write(|out| writeln!(out, "{header}")))?;
        }
        let mut recorder = Self { bodies, totals, last_time: None };
        recorder.record(world)?;
        Ok(recorder)
    }

    fn record(&mut self, world: &mut World) -> Result<(), Failure> {
        let time = world.resource::<Clock>().time;
        if self.last_time.replace(time) == Some(time) {
            return Ok(());
        }
        self.bodies
            .iter_mut()
            .try_for_each(|table| table.write(|out| tables::write_bodies(world, out)))?;
        self.totals
            .iter_mut()
            .try_for_each(|table| table.write(|out| tables::write_totals(world, out)))
    }

    fn finish(self) -> Result<(), Failure> {
        self.bodies.into_iter().chain(self.totals).try_for_each(Output::finish)
    }
}

/// A bar on standard error, if that is a terminal, once a run has lasted long enough to need one.
struct Progress(ProgressBar);

impl Progress {
    fn new(steps: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {eta}");
        Self(ProgressBar::new(steps).with_style(style.expect("a valid template")))
    }

    fn show(&self, done: u64, started: Instant) {
        if started.elapsed() > Duration::from_millis(500) {
            self.0.set_position(done);
        }
    }
}

fn stopped(scene: &Path, fault: Fault, world: &mut World) -> Failure {
    Failure::Other(format!("{}: {}", scene.display(), fault.describe(world)))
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
