//! Reads a table of measurements as Tracker, Excel or a phone app saves it. What has two readings is
//! refused, with the reason.

mod headings;
mod numbers;
#[cfg(test)]
mod tests;
mod text_rows;
mod units;

use std::path::Path;

use bevy::math::DVec2;
use numbers::{Mark, is_missing, is_number};
use text_rows::Row;
pub use units::Conversion;

use crate::model::limits;
use crate::scene::{self, InputError, excerpt};
use crate::text::text;

const MOST_BYTES: u64 = 64 << 20;
const MOST_COLUMNS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub struct Column {
    pub name: String,
    /// As the header has it, or empty.
    pub unit: String,
    pub values: Vec<Option<f64>>,
}

/// The columns that hold numbers. There are at least two.
#[derive(Clone, Debug, PartialEq)]
pub struct Table(pub Vec<Column>);

/// The line at fault, if it is one, and the cause.
type Refusal = (Option<u64>, String);

impl Table {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::read(&scene::read_bytes(path, MOST_BYTES)?).map_err(|(line, cause)| match line {
            Some(line) => {
                InputError::new(text!("file-line", file = path.display(), line = line), cause)
            }
            None => InputError::new(path.display(), cause),
        })
    }

    fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let (rows, separator) = text_rows::split(&text_rows::decode(bytes)?)?;
        let first = rows.iter().position(Row::is_data).unwrap_or_default();
        let last = rows.iter().rposition(Row::is_data).unwrap_or_default();
        let (above, data) = (&rows[..first], &rows[first..=last]);
        let width = data.iter().map(Row::width).max().unwrap_or_default();
        if data.len() > limits::MEASURED_ROWS || width > MOST_COLUMNS {
            return Err((
                None,
                text!("table-too-large", rows = limits::MEASURED_ROWS, columns = MOST_COLUMNS),
            ));
        }
        let headings = headings::of(above);
        check_widths(data, &headings, separator)?;
        let numeric: Vec<usize> =
            (0..width).filter(|&index| data.iter().any(|row| is_number(row.cell(index)))).collect();
        check_edges((above, rows.get(last + 1)), data, &numeric)?;
        let cells = data
            .iter()
            .flat_map(|row| numeric.iter().map(move |&index| (row.line, index, row.cell(index))));
        let mark = Mark::of(cells, separator)?;
        let column = |&index: &usize| {
            let (name, unit) = headings.get(index).cloned().unwrap_or_default();
            let name =
                if name.is_empty() { text!("table-column", number = index + 1) } else { name };
            let values =
                data.iter().map(|row| row.number(index, mark)).collect::<Result<_, _>>()?;
            Ok(Column { name, unit, values })
        };
        numeric.iter().map(column).collect::<Result<_, _>>().map(Self)
    }

    /// One column against another, each in the unit of its axis, from the rows that have both.
    pub fn points(&self, columns: [usize; 2], units: [&str; 2]) -> Vec<DVec2> {
        let [x, y] = columns.map(|index| &self.0[index]);
        let factor = DVec2::new(
            Conversion::between(&x.unit, units[0]).factor(),
            Conversion::between(&y.unit, units[1]).factor(),
        );
        x.values
            .iter()
            .zip(&y.values)
            .filter_map(|(&x, &y)| Some(DVec2::new(x?, y?) * factor))
            .collect()
    }
}

impl Row {
    fn number(&self, index: usize, mark: Mark) -> Result<Option<f64>, Refusal> {
        let cell = self.cell(index);
        let refused = || {
            (Some(self.line), text!("table-not-number", cell = excerpt(cell), column = index + 1))
        };
        if is_missing(cell) { Ok(None) } else { mark.read(cell).map(Some).ok_or_else(refused) }
    }
}

/// A first or last line with a mistake in it is no header or footer, and a row of sums is no point.
fn check_edges(
    (above, below): (&[Row], Option<&Row>),
    data: &[Row],
    numeric: &[usize],
) -> Result<(), Refusal> {
    let begins_as_number = |row: &Row| {
        row.cell(numeric[0])
            .trim_start_matches(['-', '+', '.'])
            .starts_with(|first: char| first.is_ascii_digit())
    };
    let has_number = |row: &Row| numeric.iter().any(|&index| is_number(row.cell(index)));
    let under_header = above.iter().rev().skip(1).any(|row| row.width() > 1);
    let first = above.last().filter(|row| begins_as_number(row) || under_header && has_number(row));
    for row in first
        .into_iter()
        .chain(below.filter(|row| begins_as_number(row)))
        .filter(|row| row.width() > 1)
    {
        if let Some(&index) = numeric
            .iter()
            .find(|&&index| !is_number(row.cell(index)) && !is_missing(row.cell(index)))
        {
            row.number(index, Mark::Point)?;
        }
    }
    let unnumbered: Vec<&Row> = data.iter().filter(|row| row.cell(numeric[0]).is_empty()).collect();
    match unnumbered[..] {
        [row]
            if data.len() > 2
                && [&data[0], &data[data.len() - 1]].iter().any(|edge| edge.line == row.line) =>
        {
            Err((Some(row.line), text!("table-odd-row")))
        }
        _ => Ok(()),
    }
}

/// Commas that part both the columns and the decimals make more cells than there are columns.
fn check_widths(data: &[Row], headings: &[(String, String)], separator: u8) -> Result<(), Refusal> {
    let has_decimals =
        data.iter().any(|row| row.cells.iter().any(|cell| cell.contains(['.', ','])));
    let widest = data
        .iter()
        .max_by_key(|row| (row.width(), std::cmp::Reverse(row.line)))
        .expect("there is a row");
    let cause = match (headings.len(), widest.width()) {
        (0, 3..) if separator == b',' && !has_decimals => text!("table-commas-no-header"),
        (named @ 1.., cells) if cells > named => {
            text!(
                if separator == b',' { "table-commas" } else { "table-too-wide" },
                cells = cells,
                named = named
            )
        }
        (named @ 1.., cells) if separator == b' ' && cells < named => {
            text!("table-spaces", cells = cells, named = named)
        }
        _ => return Ok(()),
    };
    Err((Some(widest.line), cause))
}
