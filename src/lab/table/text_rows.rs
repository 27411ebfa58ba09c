//! From the bytes of a file to rows of cells.

use encoding_rs::{Encoding, GB18030, UTF_8, WINDOWS_1252};

use super::Refusal;
use super::numbers::{is_missing, is_number};
use crate::text::text;

/// In the order of trust: a comma or a space may also stand within a number.
const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];

/// It has at least one cell that is not empty.
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn cell(&self, index: usize) -> &str {
        self.cells.get(index).map_or("", String::as_str)
    }

    /// Less the empty cells at its end.
    pub fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }

    fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }

    pub fn is_data(&self) -> bool {
        let only_numbers = self.cells.iter().all(|cell| is_number(cell) || is_missing(cell));
        self.numbers() > 1 || self.numbers() == 1 && only_numbers && self.cells.len() > 1
    }
}

/// Digits and separators are the same in each of these, so a wrong guess can spoil only a name.
pub fn decode(bytes: &[u8]) -> Result<String, Refusal> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err((None, text!("table-workbook")));
    }
    let is_valid = |encoding: &&'static Encoding| {
        encoding.decode_without_bom_handling_and_without_replacement(bytes).is_some()
    };
    // A byte-order mark overrules the guess.
    let (text, ..) =
        [UTF_8, GB18030].into_iter().find(is_valid).unwrap_or(WINDOWS_1252).decode(bytes);
    if text.contains('\0') {
        return Err((None, text!("table-not-text")));
    }
    let narrow = |wide: char| match wide {
        '！'..='～' => char::from_u32(wide as u32 - 0xfee0).unwrap_or(wide),
        '\u{3000}' | '\u{a0}' | '\u{202f}' => ' ',
        '−' => '-',
        '\r' => '\n',
        _ => wide,
    };
    Ok(text.replace("\r\n", "\n").chars().map(narrow).collect())
}

/// Finds the separator that gives rows of numbers.
pub fn split(text: &str) -> Result<(Vec<Row>, u8), Refusal> {
    let tries = SEPARATORS.into_iter().map(|separator| (rows(text, separator), separator));
    let count = |rows: &[Row]| rows.iter().filter(|row| row.numbers() > 1).count();
    // A title may happen to have one such row.
    let best = tries.min_by_key(|(rows, _)| std::cmp::Reverse(count(rows).min(2)));
    best.filter(|(rows, _)| count(rows) > 0).ok_or_else(|| (None, text!("table-no-numbers")))
}

/// Each line stands alone, so that a stray quote in a title cannot swallow the rest.
fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).has_headers(false).buffer_capacity(256);
    let row = |(line, content): (u64, &str)| {
        let mut cells: Vec<String> = if content.contains('"') {
            let record = reader.from_reader(content.as_bytes()).into_records().next()?.ok()?;
            record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect()
        } else {
            content.split(char::from(separator)).map(|cell| cell.trim().to_owned()).collect()
        };
        if separator == b' ' {
            cells.retain(|cell| !cell.is_empty() && cell != "#");
            // A unit in brackets belongs to the name before it.
            cells.dedup_by(|unit, name| {
                let joins = unit.starts_with(['(', '[']) && !name.starts_with(['(', '[']);
                name.push_str(if joins { unit } else { "" });
                joins
            });
        }
        Some(Row { line, cells }).filter(|row| row.width() > 0)
    };
    (1..).zip(text.lines()).filter_map(row).collect()
}
