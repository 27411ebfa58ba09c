//! A chart as CSV.

use std::io::{self, Write};

use crate::lab::chart::Chart;
use crate::lab::names::with_unit;
use crate::text::{as_cell, exact, text};

/// A column for each curve, with a column of x before each that does not share the last one's.
pub fn write(chart: &Chart, out: &mut dyn Write) -> io::Result<()> {
    let (mut columns, mut last_x) = (Vec::<(String, Vec<f64>)>::new(), None);
    for series in &chart.series {
        let (x, y): (Vec<f64>, Vec<f64>) =
            series.points.iter().map(|point| (point.x, point.y)).unzip();
        if last_x.replace(x.clone()).is_none_or(|last| last != x) {
            columns.push((with_unit(&chart.x_name, chart.x_unit), x));
        }
        columns.push((with_unit(&series.name, series.unit), y));
    }
    // These come last, so that every other column keeps its place.
    for series in chart.series.iter().filter(|series| !series.errors.is_empty()) {
        let (name, unit) = if series.shades.is_empty() {
            (&series.name, series.unit)
        } else {
            (&chart.shade.0, chart.shade.1)
        };
        columns.extend(
            (!series.shades.is_empty()).then(|| (with_unit(name, unit), series.shades.clone())),
        );
        columns
            .push((with_unit(&text!("uncertainty-of", name = name), unit), series.errors.clone()));
    }
    for series in chart.residuals.iter().flat_map(|residuals| &residuals.series) {
        let (x, y) = series.points.iter().map(|point| (point.x, point.y)).unzip();
        columns.extend([
            (with_unit(&chart.x_name, chart.x_unit), x),
            (with_unit(&series.name, series.unit), y),
        ]);
    }
    // Without a byte-order mark, Excel garbles the units and any Chinese.
    out.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(columns.iter().map(|column| as_cell(&column.0)))?;
    for row in 0..columns.iter().map(|column| column.1.len()).max().unwrap_or_default() {
        table.write_record(
            columns.iter().map(|column| column.1.get(row).copied().map(exact).unwrap_or_default()),
        )?;
    }
    table.flush()
}
