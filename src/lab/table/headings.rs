//! Each column's name and unit, from the rows above the numbers.

use super::rows::Row;
use super::units::{bare, is_unit};

/// It stands between the name of a track and that of its column.
pub const TRACK_MARK: &str = ": ";

/// A row of one cell is a title. Units may stand in the names, in a row under them, or in one above.
pub fn of(above: &[Row]) -> Vec<(String, String)> {
    let has_names = |row: &&Row| row.cells.iter().filter(|cell| !cell.is_empty()).count() > 1;
    let (units, above) = match above.split_last() {
        Some((last, rest))
            if holds_units(last)
                && rest
                    .iter()
                    .rfind(has_names)
                    .is_some_and(|names| names.width() >= last.width()) =>
        {
            (Some(last), rest)
        }
        _ => (None, above),
    };
    let mut rows = above.iter().rev().filter(has_names);
    let (Some(names), higher) = (rows.next(), rows.next()) else { return Vec::new() };
    let heading = |index: usize| {
        let (name, own) = split(names.cell(index).trim_start_matches(['#', ' ']));
        let under = units.map(|row| bare(row.cell(index)).to_owned());
        let over = higher
            .filter(|row| row.width() == names.width())
            .map(|row| split(row.cell(index)).1)
            .filter(|unit| is_unit(unit));
        (
            name,
            [under, Some(own), over]
                .into_iter()
                .flatten()
                .find(|unit| !unit.is_empty())
                .unwrap_or_default(),
        )
    };
    let mut headings: Vec<_> = (0..names.width()).map(heading).collect();
    // A row that gives units names quantities, and not tracks.
    let gives_units = |row: &Row| row.cells.iter().any(|cell| is_unit(&split(cell).1));
    if let Some(tracks) = higher.filter(|row| !gives_units(row)) {
        name_tracks(&mut headings, tracks);
    }
    headings
}

/// Tracker heads the columns of each of several tracks alike, and writes the track's name over the first of them.
fn name_tracks(headings: &mut [(String, String)], tracks: &Row) {
    let is_repeated = |index: usize| {
        !headings[index].0.is_empty()
            && headings[..index].iter().any(|other| other.0 == headings[index].0)
    };
    if (0..headings.len()).any(is_repeated) {
        for (index, (name, _)) in headings.iter_mut().enumerate() {
            let track =
                (0..=index).rev().map(|column| tracks.cell(column)).find(|cell| !cell.is_empty());
            if let Some(track) = track.filter(|track| !is_unit(track) && !name.is_empty()) {
                *name = format!("{track}{TRACK_MARK}{name}");
            }
        }
    }
}

/// A few that are not known, such as `count`, do not make it a row of names.
fn holds_units(row: &Row) -> bool {
    let cells = || row.cells.iter().filter(|cell| !cell.is_empty());
    let likely = cells().filter(|cell| is_unit(cell) || bare(cell) != *cell).count();
    cells().all(|cell| split(cell).1.is_empty() || is_unit(cell))
        && cells().any(|cell| is_unit(cell))
        && (likely == cells().count() || likely > 1 && 2 * likely > cells().count())
}

/// The name and the unit in `t (s)`, `t [s] Run 1`, `t/s`, `v/(m/s)` or `t_ms`.
fn split(heading: &str) -> (String, String) {
    let brackets = || {
        heading
            .match_indices(['(', '['])
            .filter(|&(at, _)| at > 0)
            .filter_map(|(at, _)| Some((at, at + heading[at..].find([')', ']'])? + 1)))
    };
    let known = brackets().find(|&(from, to)| is_unit(&heading[from..to]));
    // In `x_m`, the m may be a subscript, and then it does no harm. A unit of 3600 s would.
    let is_sure = |&at: &usize| {
        is_unit(&heading[at + 1..])
            && (heading[at..].starts_with('/')
                || !["h", "d", "g", "min", "in"].contains(&&heading[at + 1..]))
    };
    let marked = || heading.match_indices(['/', '_', ',', ' ']).map(|(at, _)| at).find(is_sure);
    match known
        .or_else(|| brackets().find(|&(_, to)| to == heading.len()))
        .or_else(|| Some((marked()?, heading.len())))
    {
        Some((from, to)) => (
            heading[..from].trim_end_matches(['/', ',', ' ']).to_owned() + &heading[to..],
            bare(&heading[from + 1..to]).to_owned(),
        ),
        None => (heading.to_owned(), String::new()),
    }
}
