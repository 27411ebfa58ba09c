//! From the lines of a table to rows of cells.

use std::borrow::Cow;

use super::lines::{Line, MOST_OTHER_LINES};
use super::numbers::is_number;
use super::{MOST_COLUMNS, Refusal, too_large};
use crate::model::limits;
use crate::text::text;

/// In the order of trust: a comma or a space may also stand within a number.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];

pub struct Row<'a> {
    pub line: u64,
    pub cells: Vec<Cow<'a, str>>,
}

impl<'a> Row<'a> {
    /// Each line stands alone, so that a stray quote in a title cannot swallow the rest. A row that
    /// is too wide is cut off just past the limit.
    fn of(line: &'a Line, separator: u8) -> Self {
        let is_cell = |cell: &Cow<str>| separator != b' ' || !cell.is_empty() && cell != "#";
        let mut cells: Vec<Cow<str>> = if line.text.contains('"') {
            let mut reader = csv::ReaderBuilder::new();
            reader.delimiter(separator).has_headers(false).buffer_capacity(256);
            let record = reader.from_reader(line.text.as_bytes()).into_records().flatten().next();
            let cells = record.iter().flatten().map(|cell| cell.trim().trim_matches('"'));
            within_limit(cells.map(|cell| cell.to_owned().into()).filter(is_cell))
        } else {
            let cells = line.text.split(char::from(separator));
            within_limit(cells.map(|cell| cell.trim().into()).filter(is_cell))
        };
        if separator == b' ' {
            // A unit in brackets belongs to the name before it.
            cells.dedup_by(|unit, name| {
                let joins = unit.starts_with(['(', '[']) && !name.starts_with(['(', '[']);
                if joins {
                    name.to_mut().push_str(unit);
                }
                joins
            });
        }
        Self { line: line.number, cells }
    }

    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", |cell| cell)
    }

    /// Less the empty cells at its end.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    /// Whether it has two numbers, as no title or header does.
    pub fn has_point(&self) -> bool {
        self.cells.iter().filter(|cell| is_number(cell)).nth(1).is_some()
    }
}

/// There is room for a header in which each name has a unit after a space.
fn within_limit<'a>(mut cells: impl Iterator<Item = Cow<'a, str>>) -> Vec<Cow<'a, str>> {
    let mut kept: Vec<_> = cells.by_ref().take(2 * MOST_COLUMNS).collect();
    kept.extend(cells.find(|cell| !cell.is_empty()));
    kept
}

/// Finds the separator that gives rows of numbers. At least one of the rows has a point.
pub fn split<'a>(lines: &'a [Line]) -> Result<(Vec<Row<'a>>, u8), Refusal> {
    let has_point = |line: &Line, separator: u8| {
        line.text.contains(char::from(separator)) && Row::of(line, separator).has_point()
    };
    let has_points = |separator: u8, count: usize| {
        lines.iter().filter(|line| has_point(line, separator)).nth(count - 1).is_some()
    };
    // A title may happen to have one such row.
    let best = |count: usize| SEPARATORS.into_iter().find(|&each| has_points(each, count));
    let separator = best(2).or_else(|| best(1)).ok_or_else(|| (None, text!("table-no-numbers")))?;

    let first = lines.iter().position(|line| has_point(line, separator)).unwrap_or_default();
    let last = lines.iter().rposition(|line| has_point(line, separator)).unwrap_or_default();
    let is_too_wide = |line: &Line| {
        line.text.bytes().filter(|&byte| byte == separator).count() >= MOST_COLUMNS
            && Row::of(line, separator).width() > MOST_COLUMNS
    };
    let others = lines.len() - (last - first + 1);
    if last - first >= limits::MEASURED_ROWS
        || others > MOST_OTHER_LINES
        || lines[first..=last].iter().any(is_too_wide)
    {
        return Err(too_large());
    }
    let rows = lines.iter().map(|line| Row::of(line, separator)).filter(|row| row.width() > 0);
    Ok((rows.collect(), separator))
}
