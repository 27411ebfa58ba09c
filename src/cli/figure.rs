//! The flags that lay a formula, a fit or a measured table over a figure.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{Failure, bad_flag, tell};
use crate::lab::chart::Chart;
use crate::lab::table::Table;
use crate::model::{Constants, Fit, Overlays, Track};
use crate::publish::SIDES;
use crate::scene::field::{Kind, Slot, Value};
use crate::scene::validate;
use crate::text::text;

#[derive(Args)]
pub struct Overlaid {
    #[arg(long, value_name = "FORMULA", help = text!("help-formula"), allow_hyphen_values = true)]
    formula: Option<String>,
    #[arg(long, value_name = "LAW", help = text!("help-law"), allow_hyphen_values = true)]
    fit: Option<String>,
    #[arg(long, value_name = "NAME=VALUE", help = text!("help-guess"), requires = "fit")]
    guess: Vec<String>,
    #[arg(long, value_name = "FILE", help = text!("help-measured"))]
    pub table: Option<PathBuf>,
    #[arg(long, value_name = "X,Y[,ERROR]", help = text!("help-columns"), requires = "table")]
    columns: Option<String>,
}

pub fn parse_size(written: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size = written
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| text!("size-misshapen", least = SIDES.start(), most = SIDES.end()))
}

/// In the units of the axes. It says which columns it took, and how it converted them.
pub fn read_tracks(
    path: &Path,
    columns: Option<&str>,
    units: [&str; 2],
) -> Result<Vec<Track>, Failure> {
    let table = Table::open(path)?;
    let choice = columns
        .map_or(Ok(table.suggestion(units)), |written| table.choice(written))
        .map_err(|cause| bad_flag("--columns", cause))?;
    table
        .describe(&choice)
        .into_iter()
        .chain(table.notes_on_units(&choice, units))
        .for_each(|note| tell(&note));
    Ok(table.tracks(&choice, units))
}

/// `law` is the name of a built-in one, or a formula.
pub fn choose_fit(overlays: &mut Overlays, law: &str, guesses: &[String]) {
    let Kind::Choice(words) = overlays.fit.kind() else { return };
    match words.iter().find(|word| word.eq_ignore_ascii_case(&law.trim().replace([' ', '_'], "-")))
    {
        Some(word) => overlays.fit.set(Some(Value::Choice(word))),
        None => (overlays.fit, overlays.fit_formula) = (Fit::Formula, law.to_owned()),
    }
    overlays.guesses = guesses.join("; ");
}

/// With the flag at fault in place of the key.
pub fn check(overlays: &Overlays, constants: &Constants, law_flag: &str) -> Result<(), Failure> {
    validate::overlays(overlays, constants).map_err(|(key, cause)| {
        let flags = [("formula", "--formula"), ("fit_formula", law_flag), ("guesses", "--guess")];
        bad_flag(
            flags.into_iter().find(|each| each.0 == key).map_or("--table", |each| each.1),
            cause,
        )
    })
}

impl Overlaid {
    pub fn is_asked(&self) -> bool {
        self.formula.is_some() || self.fit.is_some() || self.table.is_some()
    }

    pub fn apply(
        &self,
        overlays: &mut Overlays,
        units: [&str; 2],
        constants: &Constants,
    ) -> Result<(), Failure> {
        overlays.formula = self.formula.clone().unwrap_or(std::mem::take(&mut overlays.formula));
        self.fit.iter().for_each(|law| choose_fit(overlays, law, &self.guess));
        if let Some(path) = &self.table {
            overlays.lay_tracks(read_tracks(path, self.columns.as_deref(), units)?);
        }
        check(overlays, constants, "--fit")
    }
}

/// The figures that are written under it.
pub fn tell_notes(chart: &Chart) {
    chart.notes.iter().for_each(|note| tell(&note.replace('\u{a0}', " ")));
}
