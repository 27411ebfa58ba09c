//! Which columns of a table are laid over a plot.

use bevy::math::DVec2;

use super::headings::TRACK_MARK;
use super::{Column, Conversion, Table};
use crate::model::Track;
use crate::scene::{advice, excerpt};
use crate::text::text;

/// A heading that has one of these words in it is of error bars.
const ERROR_WORDS: [&str; 10] =
    ["err", "error", "errors", "uncertainty", "sd", "std", "sem", "sigma", "fehler", "delta"];
const ERROR_SIGNS: [&str; 6] = ["±", "σ", "Δ", "误差", "不确定", "标准差"];

/// By their places in the table.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub x: usize,
    /// One for each track.
    pub y: Vec<usize>,
    pub error: Option<usize>,
}

impl Column {
    /// The name of its track, if it has one, and its own.
    fn name_parts(&self) -> (&str, &str) {
        self.name.split_once(TRACK_MARK).unwrap_or(("", &self.name))
    }

    fn is_of_errors(&self) -> bool {
        let name = self.name.to_lowercase();
        name.split(|sign: char| !sign.is_alphabetic()).any(|word| ERROR_WORDS.contains(&word))
            || ERROR_SIGNS.iter().any(|sign| self.name.contains(sign))
    }
}

impl Table {
    /// The first columns whose units suit the axes, or else the first two, and a column after them that is headed as errors.
    pub fn suggestion(&self, units: [&str; 2]) -> Choice {
        let (columns, all) = (&self.columns, 0..self.columns.len());
        let suits = |index: usize, axis: usize| {
            matches!(Conversion::between(&columns[index].unit, units[axis]), Conversion::By(_))
        };
        let values = all.clone().filter(|&index| !columns[index].is_of_errors());
        let x =
            values.clone().find(|&index| suits(index, 0)).or(values.clone().next()).unwrap_or(0);
        let mut others = values.filter(|&index| index != x);
        let y = others
            .clone()
            .find(|&index| suits(index, 1))
            .or(others.next())
            .unwrap_or(usize::from(x == 0));
        let (track, own) = columns[y].name_parts();
        let of_tracks = all.filter(|&index| {
            index == y || !track.is_empty() && columns[index].name_parts().1 == own
        });
        Choice {
            x,
            y: of_tracks.collect(),
            error: Some(y + 1)
                .filter(|&next| next != x && columns.get(next).is_some_and(Column::is_of_errors)),
        }
    }

    /// `X,Y[+Y…][,ERROR]`, each a name in any letter case or a number from 1.
    pub fn choice(&self, written: &str) -> Result<Choice, String> {
        let find = |word: &str| {
            let named = self
                .columns
                .iter()
                .position(|column| column.name.to_lowercase() == word.trim().to_lowercase());
            let numbered = || {
                word.trim()
                    .parse::<usize>()
                    .ok()?
                    .checked_sub(1)
                    .filter(|&index| index < self.columns.len())
            };
            let names = self.columns.iter().map(|column| &*column.name);
            named.or_else(numbered).ok_or_else(|| {
                text!("no-such-column", name = excerpt(word), advice = advice(word, names))
            })
        };
        let each = |words: &str| {
            find(words).map(|index| vec![index]).or_else(|_| words.split('+').map(find).collect())
        };
        match written.split([',', '，']).collect::<Vec<_>>()[..] {
            [x, y] => Ok(Choice { x: find(x)?, y: each(y)?, error: None }),
            [x, y, error] => Ok(Choice { x: find(x)?, y: each(y)?, error: Some(find(error)?) }),
            _ => Err(text!("columns-misshapen")),
        }
    }

    /// In the units of the axes, from the rows that have both x and y.
    pub fn tracks(&self, choice: &Choice, units: [&str; 2]) -> Vec<Track> {
        let track = |&y: &usize| {
            let (y, shared) = (&self.columns[y], &self.columns[choice.x]);
            // A track may have a column of times of its own.
            let own = (y.name_parts().0, shared.name_parts().1);
            let x = self
                .columns
                .iter()
                .find(|column| {
                    !own.0.is_empty() && column.name_parts() == own && column.name != y.name
                })
                .unwrap_or(shared);
            let factor = DVec2::new(
                Conversion::between(&x.unit, units[0]).factor(),
                Conversion::between(&y.unit, units[1]).factor(),
            );
            let rows = x.values.iter().zip(&y.values).enumerate();
            let (rows, points): (Vec<usize>, Vec<DVec2>) =
                rows.filter_map(|(row, (&x, &y))| Some((row, DVec2::new(x?, y?) * factor))).unzip();
            let errors =
                choice.error.iter().map(|&index| &self.columns[index]).flat_map(|errors| {
                    let size = |point: &DVec2| match &*errors.unit {
                        "" => factor.y,
                        "%" if y.unit != "%" => point.y / 100.0,
                        unit => Conversion::between(unit, units[1]).factor(),
                    };
                    rows.iter()
                        .zip(&points)
                        .map(|(&row, point)| {
                            (errors.values[row].unwrap_or_default() * size(point)).abs()
                        })
                        .collect::<Vec<_>>()
                });
            let name = if choice.y.len() > 1 || !own.0.is_empty() {
                y.name.clone()
            } else {
                String::new()
            };
            Track { name, errors: errors.collect(), points }
        };
        choice.y.iter().map(track).collect()
    }

    /// Which columns those are, unless the table has no others.
    pub fn describe(&self, choice: &Choice) -> Option<String> {
        let name = |&index: &usize| excerpt(&self.columns[index].name);
        let y = choice.y.iter().map(name).collect::<Vec<_>>().join(", ");
        let error =
            choice.error.iter().map(|error| format!(" ± {}", name(error))).collect::<String>();
        (self.columns.len() > 2)
            .then(|| text!("columns-taken", x = name(&choice.x), y = y + &error))
    }

    /// What the user should know about the units of x and y.
    pub fn notes_on_units(&self, choice: &Choice, units: [&str; 2]) -> Vec<String> {
        let columns = [("x", choice.x, units[0])]
            .into_iter()
            .chain(choice.y.iter().map(|&y| ("y", y, units[1])));
        let note = |(axis, column, wanted): (&str, usize, &str)| {
            let unit = &self.columns[column].unit;
            let conversion = Conversion::between(unit, wanted);
            let message = match conversion {
                Conversion::By(1.0) => return None,
                Conversion::By(_) => "unit-converted",
                Conversion::Unstated => "unit-unstated",
                Conversion::Unknown => "unit-unknown",
                Conversion::Unlike => "unit-unlike",
            };
            Some(text!(
                message,
                axis = axis,
                unit = unit,
                wanted = wanted,
                factor = crate::text::human(conversion.factor(), 4)
            ))
        };
        let mut notes: Vec<String> = columns.filter_map(note).chain(self.note.clone()).collect();
        notes.dedup();
        notes
    }
}
