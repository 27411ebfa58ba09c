//! The lines of a table that are not blank. They are counted before any is cut into cells, so that
//! a file beyond the limits costs little.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{Refusal, too_large};
use crate::model::limits;

/// Of titles, headers and footers, besides the rows of numbers.
pub const MOST_OTHER_LINES: usize = 10_000;
/// In bytes.
const LONGEST: usize = 1 << 16;

pub struct Line<'a> {
    /// From 1.
    pub number: u64,
    pub text: Cow<'a, str>,
}

/// A line of nothing but these is blank.
fn is_filler(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r' | b' ' | b'\t' | b',' | b';' | b'"')
}

pub fn of(text: &str) -> Result<Vec<Line<'_>>, Refusal> {
    let (mut lines, mut rest, mut number) = (Vec::new(), text, 1);
    while let Some(content) = rest.bytes().position(|byte| !is_filler(byte)) {
        let is_end = |byte: u8| byte == b'\n' || byte == b'\r';
        let start = rest[..content].bytes().rposition(is_end).map_or(0, |end| end + 1);
        let end = rest[content..].bytes().position(is_end).map_or(rest.len(), |end| content + end);
        let end = start + with_quoted_lines(&rest[start..], end - start);
        if lines.len() == limits::MEASURED_ROWS + MOST_OTHER_LINES || end - start > LONGEST {
            return Err(too_large());
        }
        number += line_ends(&rest.as_bytes()[..start]);
        lines.push(Line { number, text: narrowed(&rest[start..end]) });
        number += line_ends(&rest.as_bytes()[start..end]);
        rest = &rest[end..];
    }
    Ok(lines)
}

/// The length of the row that a text begins with, whose first line is so long. A quoted cell may go on
/// over a few lines. A quote that is never closed is only a stray one.
fn with_quoted_lines(text: &str, first_line: usize) -> usize {
    static ROW: LazyLock<Regex> = LazyLock::new(|| {
        let cell = r#"("([^"\n]|"")*(\n([^"\n]|"")*){0,9}"|[^",;\t\r\n]*)"#;
        Regex::new(&format!(r"\A({cell}[,;\t])*{cell}(\r|\n|\z)")).expect("a valid pattern")
    });
    let is_open = text[..first_line].bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let row = is_open.then(|| ROW.find(&text[..text.floor_char_boundary(LONGEST)])).flatten();
    row.map_or(first_line, |row| row.as_str().trim_end_matches(['\r', '\n']).len())
}

/// Each is `\n`, `\r\n` or `\r`.
fn line_ends(bytes: &[u8]) -> u64 {
    let count = |end: u8| bytes.iter().filter(|&&byte| byte == end).count();
    let pairs = bytes.windows(2).filter(|pair| (pair[0] == b'\r') & (pair[1] == b'\n')).count();
    (count(b'\n') + count(b'\r') - pairs) as u64
}

/// With the plain signs in place of full-width and typographic ones, and on one line.
fn narrowed(line: &str) -> Cow<'_, str> {
    let narrow = |wide: char| match wide {
        '！'..='～' => char::from_u32(wide as u32 - 0xfee0).unwrap_or(wide),
        '\r' | '\n' | '\u{3000}' | '\u{a0}' | '\u{202f}' => ' ',
        '−' => '-',
        _ => wide,
    };
    if line.is_ascii() && !line.contains('\n') {
        line.into()
    } else {
        line.chars().map(narrow).collect()
    }
}
