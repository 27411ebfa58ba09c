//! Reads a table of measurements as Tracker, Excel or a phone app saves it. What has two readings is
//! refused, with the reason.

mod choice;
mod extent;
mod headings;
mod lines;
mod numbers;
mod rows;
#[cfg(test)]
mod tests;
mod units;

use std::path::Path;

pub use choice::Choice;
use numbers::{Mark, is_missing, is_spreadsheet_error};
use rows::Row;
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

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// Those that hold numbers. There are at least two.
    pub columns: Vec<Column>,
    /// What the user should know about how it was read.
    pub note: Option<String>,
}

/// The line at fault, if it is one, and the cause.
type Refusal = (Option<u64>, String);

fn too_large() -> Refusal {
    (None, text!("table-too-large", rows = limits::MEASURED_ROWS, columns = MOST_COLUMNS))
}

impl Table {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::read(scene::read_bytes(path, MOST_BYTES)?).map_err(|(line, cause)| match line {
            Some(line) => {
                InputError::new(text!("file-line", file = path.display(), line = line), cause)
            }
            None => InputError::new(path.display(), cause),
        })
    }

    fn read(bytes: Vec<u8>) -> Result<Self, Refusal> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err((None, text!("table-workbook")));
        }
        let text = scene::decode(bytes).map_err(|_| (None, text!("table-not-text")))?;
        let lines = lines::of(&text)?;
        let (rows, separator) = rows::split(&lines)?;
        let extent = extent::of_data(&rows);
        let (above, below, data) = (&rows[..extent.start], rows.get(extent.end), &rows[extent]);
        if data.len() > limits::MEASURED_ROWS {
            return Err(too_large());
        }
        let (headings, numeric) = (headings::of(above), extent::numeric_columns(data));
        check_widths(data, &headings, separator)?;
        check_units_in_cells(data, &numeric)?;
        extent::check_edges((above, below), &numeric)?;
        let cells = data
            .iter()
            .flat_map(|row| numeric.iter().map(move |&index| (row.line, index, row.cell(index))));
        let mark = Mark::of(cells, separator)?;
        extent::check_unlabelled(data, !headings.is_empty(), mark)?;
        let column = |&index: &usize| {
            let (name, unit) = headings.get(index).cloned().unwrap_or_default();
            let name =
                if name.is_empty() { text!("table-column", number = index + 1) } else { name };
            let values =
                data.iter().map(|row| row.number(index, mark)).collect::<Result<_, _>>()?;
            Ok(Column { name, unit, values })
        };
        let columns = numeric.iter().map(column).collect::<Result<_, _>>()?;
        Ok(Self { columns, note: note_on_errors(data) })
    }
}

impl Row<'_> {
    fn number(&self, index: usize, mark: Mark) -> Result<Option<f64>, Refusal> {
        let cell = self.cell(index);
        let refused = || {
            (Some(self.line), text!("table-not-number", cell = excerpt(cell), column = index + 1))
        };
        if is_missing(cell) { Ok(None) } else { mark.read(cell).map(Some).ok_or_else(refused) }
    }
}

fn note_on_errors(data: &[Row]) -> Option<String> {
    let cells = data.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, cell)));
    let mut errors = cells.filter(|(_, cell)| is_spreadsheet_error(cell));
    let (line, cell) = errors.next()?;
    Some(text!("table-errors", count = 1 + errors.count(), cell = excerpt(cell), line = line))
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
        _ if separator == b' ' => return check_spaced_gaps(data),
        _ => return Ok(()),
    };
    Err((Some(widest.line), cause))
}

/// A column of cells such as `1.5 Hz` would be left out as text, and another taken in its place.
fn check_units_in_cells(data: &[Row], numeric: &[usize]) -> Result<(), Refusal> {
    let has_unit = |cell: &str| {
        let unit =
            cell.trim_start_matches(|sign: char| sign.is_ascii_digit() || "+-.,".contains(sign));
        unit.len() < cell.len() && units::is_unit(unit.trim())
    };
    let is_of_quantities = |index: &usize| {
        let cells = || data.iter().map(|row| row.cell(*index));
        !numeric.contains(index)
            && has_unit(data[0].cell(*index))
            && cells().all(has_unit)
            && !cells().all(|cell| cell == data[0].cell(*index))
    };
    match (0..data[0].width()).find(is_of_quantities) {
        Some(index) => Err((
            Some(data[0].line),
            text!("table-unit-in-cell", cell = excerpt(data[0].cell(index)), column = index + 1),
        )),
        None => Ok(()),
    }
}

/// Between spaces an empty cell leaves no trace, so the numbers after it would slip a column.
fn check_spaced_gaps(data: &[Row]) -> Result<(), Refusal> {
    let columns = extent::numeric_columns(data).last().map_or(0, |last| last + 1);
    match data.iter().find(|row| (2..columns).contains(&row.width())) {
        Some(row) => {
            Err((Some(row.line), text!("table-spaced-gap", cells = row.width(), columns = columns)))
        }
        None => Ok(()),
    }
}
