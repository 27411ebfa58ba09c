//! `sloshbox calibrate`: finds the values of some keys with which a scene best matches a measured table.

use std::path::PathBuf;

use clap::Args;

use super::output::Output;
use super::progress::Progress;
use super::timing::check_number;
use super::{Failure, Setup, figure, tables, tell};
use crate::lab::calibration::{Calibration, Target};
use crate::lab::measure::Measure;
use crate::model::{Quantity, Runs};
use crate::scene::field::Allowed;
use crate::text::{human, text};

#[derive(Args)]
pub struct Arguments {
    #[arg(help = text!("help-scene"))]
    scene: PathBuf,
    #[arg(long, value_name = "FILE", help = text!("help-table-file"))]
    table: PathBuf,
    #[arg(long, value_name = "X,Y[,ERROR]", help = text!("help-columns"))]
    columns: Option<String>,
    #[arg(long, value_name = "QUANTITY", help = text!("help-calibrated"), allow_hyphen_values = true)]
    measure: String,
    #[arg(long, value_name = "KEY[=GUESS]", required = true, help = text!("help-free"))]
    free: Vec<String>,
    #[arg(long, value_name = "T", help = text!("help-offset"), default_value_t = 0.0, allow_negative_numbers = true)]
    offset: f64,
    #[arg(long, value_name = "KEY", help = text!("help-against"), requires = "seconds")]
    against: Option<String>,
    #[arg(long, value_name = "T", help = text!("help-seconds"), requires = "against", allow_negative_numbers = true)]
    seconds: Option<f64>,
    #[arg(long, value_name = "VX[,VY]", help = text!("help-nudge"), requires = "against", allow_hyphen_values = true)]
    #[arg(value_parser = super::sweep::parse_nudge)]
    nudge: Option<bevy::math::DVec2>,
    #[command(flatten)]
    setup: Setup,
}

impl Arguments {
    pub fn execute(self) -> Result<(), Failure> {
        check_number("--offset", self.offset, Allowed::Any)?;
        check_number("--seconds", self.seconds.unwrap_or_default(), Allowed::NotNegative)?;
        let source = self.setup.source(&self.scene)?;
        let (measure, scene) = (Measure::parse(&self.measure)?, source.load()?);
        let unit = scene.quantity(&measure.path).map_or("", Quantity::unit);
        let (target, units) = match self.against.zip(self.seconds) {
            Some((key, seconds)) => {
                let runs = Runs {
                    seconds,
                    measure: vec![self.measure],
                    nudge: self.nudge.unwrap_or_default(),
                    ..Runs::default()
                };
                let units = [source.setting(&key, &[])?.unit, measure.statistic.unit(unit)];
                (Target::Sweep(runs, key), units)
            }
            None => (Target::Curve(self.measure), ["s", unit]),
        };
        let mut track =
            figure::read_tracks(&self.table, self.columns.as_deref(), units)?.swap_remove(0);
        track.points.iter_mut().for_each(|point| point.x += self.offset);
        let (calibration, progress) =
            (Calibration::new(source, &self.free, target, track)?, Progress::start());
        let found = bevy::tasks::block_on(calibration.solve(&|share, _| {
            progress.show(share);
            true
        }));
        drop(progress);
        let (found, mut output) = (found.map_err(Failure::Other)?, Output::create("-".as_ref())?);
        output.write(|out| tables::write_constants(&calibration.keys(), &found.values, out))?;
        output.finish()?;
        tell(&text!("calibration-rms", rms = human(found.rms, 3), unit = units[1]));
        found.warnings.iter().for_each(|warning| tell(&text!("warning", message = warning)));
        Ok(())
    }
}
