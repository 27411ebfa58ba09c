//! Where the rows of numbers begin and end, between a header and a footer.

use std::ops::Range;

use super::Refusal;
use super::numbers::{Mark, is_missing, is_number};
use super::rows::Row;
use crate::text::text;

/// The indices of those that hold a number.
pub fn numeric_columns(data: &[Row]) -> Vec<usize> {
    let width = data.iter().map(Row::width).max().unwrap_or_default();
    (0..width).filter(|&index| data.iter().any(|row| is_number(row.cell(index)))).collect()
}

/// The rows from the first point to the last, and those beside them that differ only by gaps.
pub fn of_data(rows: &[Row]) -> Range<usize> {
    let first = rows.iter().position(Row::has_point).unwrap_or_default();
    let end = rows.iter().rposition(Row::has_point).map_or(0, |last| last + 1);
    let numeric = numeric_columns(&rows[first..end]);
    let fits = |row: &&Row| {
        let is_value = |cell: &str| is_number(cell) || is_missing(cell);
        row.cells.len() > 1 && numeric.iter().all(|&index| is_value(row.cell(index)))
    };
    let before = rows[..first].iter().rev().take_while(fits).count();
    let end = end + rows[end..].iter().take_while(fits).count();
    first - before
        ..end - rows[first + 1..end].iter().rev().take_while(|row| is_labelled_summary(row)).count()
}

/// Whether it is a footer such as `Mean,0.5,1.42`, which would otherwise pass for a point.
fn is_labelled_summary(row: &Row) -> bool {
    const LABELS: [&str; 19] = [
        "mean",
        "average",
        "avg",
        "median",
        "sum",
        "total",
        "sd",
        "std",
        "stdev",
        "std dev",
        "mittelwert",
        "summe",
        "moyenne",
        "平均",
        "平均值",
        "均值",
        "合计",
        "总计",
        "标准差",
    ];
    LABELS.iter().any(|label| row.cell(0).trim_end_matches([':', '.']).eq_ignore_ascii_case(label))
}

/// A first or last line with a mistake in it is no header or footer.
pub fn check_edges(
    (above, below): (&[Row], Option<&Row>),
    numeric: &[usize],
) -> Result<(), Refusal> {
    let begins_as_number = |row: &&Row| {
        row.cell(numeric[0])
            .trim_start_matches(['-', '+', '.'])
            .starts_with(|first: char| first.is_ascii_digit())
    };
    let has_number = |row: &Row| numeric.iter().any(|&index| is_number(row.cell(index)));
    let under_header = above.iter().rev().skip(1).any(|row| row.width() > 1);
    let first = above.last().filter(|row| begins_as_number(row) || under_header && has_number(row));
    for row in first.into_iter().chain(below.filter(begins_as_number)).filter(|row| row.width() > 1)
    {
        let is_mistake = |cell: &str| !is_number(cell) && !is_missing(cell);
        if let Some(&index) = numeric.iter().find(|&&index| is_mistake(row.cell(index))) {
            row.number(index, Mark::Point)?;
        }
    }
    Ok(())
}

/// An empty first cell is a gap, unless the row is a header of numbered columns, or sums or means.
pub fn check_unlabelled(data: &[Row], has_header: bool, mark: Mark) -> Result<(), Refusal> {
    let numeric = numeric_columns(data);
    let is_unlabelled =
        |row: &Row| data.len() > 2 && row.cell(0).is_empty() && row.cell(numeric[0]).is_empty();
    let (first, last) = (&data[0], &data[data.len() - 1]);
    let numbers: Vec<f64> = first.cells.iter().filter_map(|cell| mark.read(cell)).collect();
    let counts_columns = numbers.len() > 1
        && (numbers[0] == 0.0 || numbers[0] == 1.0)
        && numbers.windows(2).all(|pair| pair[1] == pair[0] + 1.0);
    if is_unlabelled(first) && !has_header && counts_columns {
        return Err((Some(first.line), text!("table-numbered-header")));
    }
    let filled = numeric.iter().filter(|&&index| is_number(last.cell(index)));
    let column = |&index: &usize| {
        let values: Vec<f64> = data.iter().filter_map(|row| mark.read(row.cell(index))).collect();
        (values, last_digit(last.cell(index)))
    };
    let columns: Vec<_> = filled.map(column).collect();
    let is_summary = columns.iter().all(|(values, digit)| ends_in_sum_or_mean(values, *digit))
        && !columns.iter().all(|(values, digit)| rises_evenly(values, *digit));
    if is_unlabelled(last) && is_summary {
        return Err((Some(last.line), text!("table-odd-row")));
    }
    Ok(())
}

/// What a one in the last written digit is worth, with a margin for rounding in binary.
fn last_digit(cell: &str) -> f64 {
    let (digits, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let decimals = digits.rfind(['.', ',']).map_or(0, |mark| digits.len() - mark - 1);
    libm::exp10(exponent.parse::<f64>().unwrap_or_default() - decimals as f64) * 1.001
}

fn ends_in_sum_or_mean(column: &[f64], digit: f64) -> bool {
    column.split_last().is_some_and(|(last, rest)| {
        let sum: f64 = rest.iter().sum();
        let is_near = |figure: f64| (last - figure).abs() <= digit / 2.0 + 1e-12 * figure.abs();
        rest.len() > 1 && (is_near(sum) || is_near(sum / rest.len() as f64))
    })
}

/// As times do. In 0, 33, 67, 100, the last is the sum of the rest by chance.
fn rises_evenly(column: &[f64], digit: f64) -> bool {
    let rise = |pair: &[f64]| pair[1] - pair[0];
    let tolerance = digit.min(0.1 * rise(column).abs());
    column.windows(2).all(|pair| (rise(pair) - rise(column)).abs() <= tolerance)
}
