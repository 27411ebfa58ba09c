//! Numbers as people write them, for the window and for figures.

use super::{exact, rounded, text};

/// Each unit of time that suits a long or a short span: its key, and its seconds.
const TIME_UNITS: [(&str, f64); 7] = [
    ("unit-nanoseconds", 1e-9),
    ("unit-microseconds", 1e-6),
    ("unit-milliseconds", 1e-3),
    ("unit-seconds", 1.0),
    ("unit-hours", 3600.0),
    ("unit-days", 86_400.0),
    // The Julian year of astronomy.
    ("unit-years", 31_557_600.0),
];

/// To so many significant digits, with a power of ten where that is shorter: 1.5×10¹¹.
pub fn human(number: f64, digits: usize) -> String {
    let number = rounded(number, digits);
    let written = match format!("{number:e}").split_once('e') {
        Some((mantissa, exponent)) if number != 0.0 && !(1e-3..1e6).contains(&number.abs()) => {
            format!("{mantissa}×{}", power_of_ten(exponent))
        }
        _ => exact(number),
    };
    written.replace('-', "−")
}

/// The uncertainty has two digits, and the value ends at the same place: 1.520 ± 0.013.
pub fn with_uncertainty(value: f64, uncertainty: f64) -> String {
    /// Digits beyond these are of no use to a reader.
    const MOST_DIGITS: f64 = 7.0;
    if !uncertainty.is_normal() {
        return human(value, MOST_DIGITS as usize);
    }
    let place = |number: f64| libm::log10(number.abs()).floor();
    let (uncertainty, size) = (rounded(uncertainty, 2), value.abs().max(uncertainty));
    let (last, digits) = (place(uncertainty) - 1.0, place(size) - place(uncertainty) + 2.0);
    if digits > MOST_DIGITS {
        return format!("{} ± {}", human(value, MOST_DIGITS as usize), human(uncertainty, 1));
    }
    let exponent = if (1e-3..1e6).contains(&size) { 0.0 } else { place(size) };
    let written = |number: f64| {
        let number = ((number / libm::exp10(last)).round() + 0.0) * libm::exp10(last - exponent);
        format!("{number:.*}", (exponent - last).max(0.0) as usize).replace('-', "−")
    };
    let both = format!("{} ± {}", written(value), written(uncertainty));
    if exponent == 0.0 {
        both
    } else {
        format!("({both})×{}", power_of_ten(&exponent.to_string()))
    }
}

/// A reading with its unit, to four digits.
pub fn figure(number: f64, unit: &str) -> String {
    match unit {
        _ if number.is_nan() => "–".to_owned(),
        "s" => duration(number),
        "" | "°" | "%" | "°/s" => format!("{}{unit}", human(number, 4)),
        _ => format!("{} {unit}", human(number, 4)),
    }
}

pub fn duration(seconds: f64) -> String {
    let (name, size) = time_unit(seconds);
    format!("{} {name}", human(seconds / size, 4))
}

/// A time that is running, with steady decimals so that it does not jump about.
pub fn clock_reading(seconds: f64) -> String {
    let (name, size) = time_unit(seconds);
    match seconds / size {
        count if count.abs() < 1e5 => format!("{count:.2} {name}").replace('-', "−"),
        _ => duration(seconds),
    }
}

/// Seconds serve from a hundredth up to two hours.
fn time_unit(seconds: f64) -> (String, f64) {
    let suits = |&(_, size): &(&str, f64)| {
        seconds == 0.0 && size == 1.0 || seconds.abs() >= size * if size > 1.0 { 2.0 } else { 0.01 }
    };
    let (key, size) = TIME_UNITS.into_iter().rfind(suits).unwrap_or(TIME_UNITS[0]);
    (text!(key), size)
}

fn power_of_ten(exponent: &str) -> String {
    let raised = |sign: char| match sign.to_digit(10) {
        Some(digit) => ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'][digit as usize],
        None => '⁻',
    };
    "10".chars().chain(exponent.chars().map(raised)).collect()
}

/// The unit in which an axis is numbered, so that its numbers stay short: days, or 10¹¹ m.
#[derive(Clone, Debug, PartialEq)]
pub struct AxisUnit {
    pub name: String,
    /// In the SI unit.
    pub size: f64,
}

impl AxisUnit {
    /// For values of up to this size.
    pub fn suiting(largest: f64, unit: &str) -> Self {
        let (name, size) = if unit == "s" { time_unit(largest) } else { (unit.to_owned(), 1.0) };
        let count = largest / size;
        if !count.is_normal() || (1e-2..1e5).contains(&count) {
            return Self { name, size };
        }
        let exponent = libm::log10(count).floor();
        let name = format!("{} {name}", power_of_ten(&exponent.to_string()));
        Self { name: name.trim_end().to_owned(), size: size * libm::exp10(exponent) }
    }

    /// The number at a tick. `spacing` is that of the ticks, beside which a trace of rounding is zero.
    pub fn tick(&self, value: f64, spacing: f64) -> String {
        human(if value.abs() < 1e-6 * spacing { 0.0 } else { value / self.size }, 9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_in_a_textbook() {
        assert_eq!(figure(40.107_05, "°"), "40.11°");
        assert_eq!(figure(-1.7e-18, "J"), "−1.7×10⁻¹⁸ J");
        assert_eq!(figure(1.496e11, "m"), "1.496×10¹¹ m");
        assert_eq!([-0.0, 999_999.0].map(|number| human(number, 3)), ["0", "1×10⁶"]);
        assert_eq!(figure(f64::NAN, "m"), "–");
    }

    #[test]
    fn a_value_ends_where_its_uncertainty_does() {
        let pairs = [
            (1.52, 0.0131),
            (-1e-9, 0.3),
            (12_345.0, 678.0),
            (5.5016e-4, 7.27e-6),
            (4.905, 2.1e-15),
            (2.0, f64::NAN),
        ];
        assert_eq!(
            pairs.map(|(value, uncertainty)| with_uncertainty(value, uncertainty)),
            [
                "1.520 ± 0.013",
                "0.00 ± 0.30",
                "12350 ± 680",
                "(5.502 ± 0.073)×10⁻⁴",
                "4.905 ± 2×10⁻¹⁵",
                "2"
            ]
        );
    }

    #[test]
    fn a_time_is_given_in_the_unit_that_suits_it() {
        let written = [0.0, 0.004, 0.5, 3600.0, 36_000.0, 2_632_000.0, 3.155_76e9].map(duration);
        assert_eq!(written, ["0 s", "4 ms", "0.5 s", "3600 s", "10 h", "30.46 days", "100 years"]);
    }

    #[test]
    fn an_axis_takes_the_power_of_ten_into_its_unit() {
        let (far, long) = (AxisUnit::suiting(2.3e11, "m"), AxisUnit::suiting(6e7, "s"));
        assert_eq!((&*far.name, &*far.tick(-1.5e11, 5e10)), ("10¹¹ m", "−1.5"));
        assert_eq!((&*long.name, &*long.tick(8.64e6, 8.64e6)), ("days", "100"));
        assert_eq!(AxisUnit::suiting(3.0, "m").tick(1e-17, 0.5), "0");
    }
}
