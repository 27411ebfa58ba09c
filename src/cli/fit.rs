//! `sloshbox fit`: fits a formula to a measured table, in the table's own units.

use std::path::PathBuf;

use bevy::prelude::default;
use clap::Args;

use super::output::{Output, check_distinct};
use super::{Failure, bad_flag, figure, tables, tell};
use crate::lab::chart::{Chart, Series, Style};
use crate::lab::measure;
use crate::lab::table::Table;
use crate::measure::fit;
use crate::model::{Constants, Overlays, WorldSettings};
use crate::publish::{self, FIGURE_SIZE, Format};
use crate::text::text;

#[derive(Args)]
pub struct Arguments {
    #[arg(help = text!("help-table-file"))]
    file: PathBuf,
    #[arg(help = text!("help-law"), allow_hyphen_values = true)]
    law: String,
    #[arg(long, value_name = "NAME=VALUE", help = text!("help-guess"))]
    guess: Vec<String>,
    #[arg(long, value_name = "X,Y[,ERROR]", help = text!("help-columns"))]
    columns: Option<String>,
    #[arg(long, value_name = "FROM..TO", help = text!("help-stretch"), allow_hyphen_values = true)]
    stretch: Option<String>,
    #[arg(long, value_name = "FILE", help = text!("help-figure"))]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn execute(self) -> Result<(), Failure> {
        let format =
            self.out.as_deref().map(|out| Format::of(out, Format::OF_PLOTS)).transpose()?;
        check_distinct(&[("FILE", Some(&self.file)), ("--out", self.out.as_deref())])?;
        let (overlays, known) =
            (self.overlays()?, (&Constants::default(), WorldSettings::default().gravity.length()));
        let table = Table::open(&self.file)?;
        let choice = self
            .columns
            .as_ref()
            .map_or(Ok(table.suggestion(["?"; 2])), |written| table.choice(written))
            .map_err(|cause| bad_flag("--columns", cause))?;
        let [x, y] = [choice.x, choice.y[0]].map(|index| &table.columns[index]);
        // A chart's units last as long as the program, which ends with this figure.
        let units = [x, y].map(|column| &*column.unit.clone().leak());
        let track = table.tracks(&choice, units).swap_remove(0);
        table.describe(&choice).iter().chain(&table.note).for_each(|note| tell(note));
        let fitted =
            fit::of_overlays(&overlays, &track.within(&overlays), known).map_err(Failure::Other)?;
        let series = Series {
            name: text!("series-measured"),
            unit: units[1],
            style: Style::Measured,
            points: track.points,
            errors: track.errors,
            ..default()
        };
        let mut chart = Chart {
            x_name: x.name.clone(),
            x_unit: units[0],
            y_name: y.name.clone(),
            series: vec![series],
            ..default()
        };
        chart.lay_over(&overlays, known);
        let (mut drawn, mut printed) =
            (self.out.as_deref().map(Output::create).transpose()?, Output::create("-".as_ref())?);
        if let Some((drawn, format)) = drawn.as_mut().zip(format) {
            drawn.write(|out| publish::write_chart(&chart, None, (format, FIGURE_SIZE), out))?;
        }
        printed.write(|out| tables::write_constants(&fitted.law.names, &fitted.constants, out))?;
        figure::tell_notes(&chart);
        Output::finish_all(drawn.into_iter().chain([printed]))
    }

    fn overlays(&self) -> Result<Overlays, Failure> {
        let mut overlays = Overlays { residuals: true, ..default() };
        figure::choose_fit(&mut overlays, &self.law, &self.guess);
        if let Some(written) = &self.stretch {
            let [from, to] = measure::stretch(written)
                .ok_or_else(|| bad_flag("--stretch", text!("stretch-misshapen")))?;
            overlays.stretch = Some((from.unwrap_or(f64::MIN), to.unwrap_or(f64::MAX)).into());
        }
        figure::check(&overlays, &Constants::default(), "LAW").map(|()| overlays)
    }
}
