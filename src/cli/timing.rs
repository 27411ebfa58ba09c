//! What `run` and `sweep` share: what to write, and when.

use std::path::{Path, PathBuf};

use bevy::prelude::*;
use clap::Args;

use super::output::{Output, check_distinct};
use super::{Failure, bad_flag, tables};
use crate::lab::trial::{ROUNDING, Trial};
use crate::model::{Clock, SolverSettings};
use crate::physics::Fault;
use crate::scene::field::Allowed;
use crate::scene::{carried, validate};
use crate::text::{exact, text};

#[derive(Args)]
pub struct Timing {
    #[arg(help = text!("help-scene"))]
    pub scene: PathBuf,
    #[arg(long, value_name = "DT", help = text!("help-every"), allow_negative_numbers = true)]
    every: Option<f64>,
    #[arg(long, value_name = "FILE", help = text!("help-bodies"))]
    bodies: Option<PathBuf>,
    #[arg(long, value_name = "FILE", help = text!("help-totals"))]
    totals: Option<PathBuf>,
    #[arg(long, value_name = "QUANTITY[:STATISTIC][@FROM..TO]", help = text!("help-measure"))]
    #[arg(allow_hyphen_values = true)]
    pub measure: Vec<String>,
    #[arg(long, help = text!("help-bom"))]
    bom: bool,
}

/// The bodies and the totals, where they were asked for.
pub type Tables = [Option<Output>; 2];

pub fn check_number(flag: &str, number: f64, allowed: Allowed) -> Result<(), Failure> {
    allowed
        .broken_by(number)
        .map_or(Ok(()), |rule| Err(bad_flag(flag, validate::refusal(rule, &exact(number)))))
}

impl Timing {
    /// Checks the flags, and that no two outputs are one. `measures` is whether there are any to print.
    pub fn check(
        &self,
        measures: bool,
        save: Option<&Path>,
        figure: Option<&Path>,
    ) -> Result<(), Failure> {
        self.every.map_or(Ok(()), |every| check_number("--every", every, Allowed::Positive))?;
        let measured = ("--measure", measures.then_some(Path::new("-")));
        let tables = [("--bodies", self.bodies.as_deref()), ("--totals", self.totals.as_deref())];
        let scene = ("SCENE", Some(&*self.scene).filter(|scene| scene.is_file()));
        // A save may replace the scene that it came from, but a table may not.
        check_distinct(&[scene, tables[0], tables[1], ("--out", figure)])?;
        // A scene is saved as text, which would destroy the figure that it came from.
        let carrier = ("SCENE", scene.1.filter(|scene| carried::is_picture(scene)));
        check_distinct(&[
            measured,
            carrier,
            tables[0],
            tables[1],
            ("--save", save),
            ("--out", figure),
        ])
    }

    /// A reader that has seen enough is no failure, unless other outputs were lost by it.
    pub fn explain(&self, failure: Failure, saves: bool) -> Failure {
        let outputs =
            [self.bodies.is_some(), self.totals.is_some(), !self.measure.is_empty(), saves];
        match failure {
            Failure::OutputClosed if outputs.into_iter().filter(|&asked| asked).count() > 1 => {
                Failure::Other(text!("output-closed"))
            }
            failure => failure,
        }
    }

    /// With their headers, after these leading columns.
    pub fn open_tables(&self, leading: &[String]) -> Result<Tables, Failure> {
        let open = |path: &Option<PathBuf>| {
            path.as_deref().map(|path| Output::table(path, self.bom)).transpose()
        };
        let mut outputs = [open(&self.bodies)?, open(&self.totals)?];
        for (output, header) in outputs.iter_mut().zip(tables::headers()) {
            output.iter_mut().try_for_each(|output| {
                output.write(|out| tables::write_header(leading, &header, out))
            })?;
        }
        Ok(outputs)
    }

    /// The table of measures with its header, if any were asked for.
    pub fn open_results(
        &self,
        leading: &[String],
        measures: &[String],
    ) -> Result<Option<Output>, Failure> {
        if measures.is_empty() {
            return Ok(None);
        }
        let mut output = Output::table("-".as_ref(), self.bom)?;
        let names: Vec<String> = measures
            .iter()
            .cloned()
            .chain(measures.iter().map(|measure| format!("{measure}:uncertainty")))
            .collect();
        output.write(|out| tables::write_header(leading, &names, out))?;
        Ok(Some(output))
    }

    pub fn spools(&self) -> Tables {
        [&self.bodies, &self.totals].map(|path| path.as_ref().map(|_| Output::spool()))
    }

    /// Takes a trial's steps and writes its rows, never twice for one time. It calls `stepped` after
    /// each step. A fault ends the tables at the last good state.
    pub fn follow(
        &self,
        trial: &mut Trial,
        (outputs, leading): (&mut Tables, &[String]),
        mut stepped: impl FnMut(),
    ) -> Result<Result<(), Fault>, Failure> {
        let mut last_time = None;
        let mut record = |world: &mut World| {
            let time = world.resource::<Clock>().time;
            let is_new = last_time.replace(time) != Some(time);
            let mut writers = outputs
                .iter_mut()
                .zip([tables::write_bodies, tables::write_totals])
                .filter(|_| is_new);
            writers.try_for_each(|(output, write)| {
                output
                    .iter_mut()
                    .try_for_each(|output| output.write(|out| write(world, leading, out)))
            })
        };
        // How many multiples of `--every` the clock has passed.
        let beat = |world: &World| {
            let step = world.resource::<SolverSettings>().step;
            let time = world.resource::<Clock>().time + ROUNDING * step;
            self.every.map(|every| (time / every.max(step / 2.0)).floor())
        };
        record(&mut trial.world)?;
        for _ in 0..trial.steps {
            let before = beat(&trial.world);
            if let Err(fault) = trial.step() {
                return record(&mut trial.world).map(|()| Err(fault));
            }
            if beat(&trial.world) != before {
                record(&mut trial.world)?;
            }
            stepped();
        }
        record(&mut trial.world).map(Ok)
    }
}
