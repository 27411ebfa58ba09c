//! Whether a table's decimal mark is a point or a comma, and its numbers by that.

use std::collections::BTreeSet;

use super::Refusal;
use crate::model::limits;
use crate::scene::excerpt;
use crate::text::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// By either mark.
pub fn is_number(cell: &str) -> bool {
    Mark::Point.read_strictly(cell).or_else(|| Mark::Comma.read_strictly(cell)).is_some()
}

pub fn is_missing(cell: &str) -> bool {
    let words = ["", "-", "--", "nan", "na", "n/a", "null"];
    words.iter().any(|word| cell.eq_ignore_ascii_case(word)) || is_spreadsheet_error(cell)
}

/// Such as `#DIV/0!`, `#NAME?`, `#N/A` or `Err:502`, in any of a spreadsheet's languages.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    let is_unavailable = |word: &str| {
        ["N/A", "NV", "N/D", "N/B", "Н/Д"].iter().any(|known| word.eq_ignore_ascii_case(known))
    };
    match cell.strip_prefix('#') {
        Some(word) => word.ends_with(['!', '?']) && !word.contains(' ') || is_unavailable(word),
        None => cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    }
}

impl Mark {
    /// Zero reads the same with either mark.
    pub fn read(self, cell: &str) -> Option<f64> {
        let other = if self == Self::Point { Self::Comma } else { Self::Point };
        self.read_strictly(cell).or_else(|| other.read_strictly(cell).filter(|&zero| zero == 0.0))
    }

    /// The other mark may part the thousands, in threes.
    fn read_strictly(self, cell: &str) -> Option<f64> {
        let is_numeral = |byte: u8| byte.is_ascii_digit() || b"+-.,eE ".contains(&byte);
        if !cell.bytes().all(is_numeral) {
            return None;
        }
        let (decimal, grouping) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let (whole, rest) = cell.split_at(cell.find([decimal, 'e', 'E']).unwrap_or(cell.len()));
        let groups: Vec<&str> =
            whole.trim_start_matches(['-', '+']).split([grouping, ' ']).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
            && !rest.contains(['e', 'E']);
        if groups.len() > 1 && !is_grouped || rest.contains(grouping) {
            return None;
        }
        let plain = whole.replace([grouping, ' '], "") + &rest.replace(decimal, ".");
        plain.parse().ok().filter(|number: &f64| number.abs() <= limits::LARGEST)
    }

    /// Takes each cell with its line and its column. One such as `0,5` settles it, and one such as `1,500` does not.
    pub fn of<'a>(
        cells: impl Iterator<Item = (u64, usize, &'a str)> + Clone,
        separator: u8,
    ) -> Result<Self, Refusal> {
        let (mut point, mut comma, mut doubtful) = (None, None, None);
        let (mut marks_in_zeros, mut marks_in_doubt) = (BTreeSet::new(), BTreeSet::new());
        let hundreds = cells.clone().filter(|(.., cell)| {
            cell.len() == 3 && cell.bytes().all(|digit| digit.is_ascii_digit())
        });
        let with_hundreds: BTreeSet<usize> = hundreds.map(|(_, column, _)| column).collect();
        for (line, column, cell) in cells {
            // A point may part thousands among semicolons, or where 998 is followed by 1.002.
            let may_group =
                cell.contains(',') || separator == b';' || with_hundreds.contains(&column);
            let marks = cell.matches(['.', ',']);
            let first = match (Self::Point.read_strictly(cell), Self::Comma.read_strictly(cell)) {
                (Some(0.0), _) | (_, Some(0.0)) => {
                    marks_in_zeros.extend(marks);
                    continue;
                }
                (Some(_), None) => &mut point,
                (None, Some(_)) => &mut comma,
                (one, other) if one != other && may_group => {
                    marks_in_doubt.extend(marks);
                    &mut doubtful
                }
                _ => continue,
            };
            first.get_or_insert((line, excerpt(cell)));
        }
        match (point, comma, doubtful) {
            (Some(point), Some(comma), _) => Err((
                Some(point.0.max(comma.0)),
                text!("table-both-marks", point = point.1, comma = comma.1),
            )),
            (None, Some(_), _) => Ok(Self::Comma),
            // A zero may have been written by another hand, so it vouches only for its own mark.
            (None, None, Some(_))
                if marks_in_doubt.len() == 1 && marks_in_doubt == marks_in_zeros =>
            {
                Ok(if marks_in_zeros.contains(",") { Self::Comma } else { Self::Point })
            }
            (None, None, Some((line, cell))) => {
                Err((Some(line), text!("table-doubtful", cell = cell)))
            }
            _ => Ok(Self::Point),
        }
    }
}
