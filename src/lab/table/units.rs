//! The units in a table's header, and how they turn into a plot's.

/// Its spellings, the unit that plots use, and how many of those it is.
const UNITS: &[(&[&str], &str, f64)] = &[
    (&["s", "sec", "second", "seconds", "秒"], "s", 1.0),
    (&["ms", "毫秒"], "s", 1e-3),
    (&["µs", "μs", "us", "微秒"], "s", 1e-6),
    (&["ns"], "s", 1e-9),
    (&["min", "分", "分钟"], "s", 60.0),
    (&["h", "小时"], "s", 3600.0),
    (&["d", "day", "days", "天"], "s", 86_400.0),
    (&["m", "米"], "m", 1.0),
    (&["km", "千米"], "m", 1e3),
    (&["dm"], "m", 0.1),
    (&["cm", "厘米"], "m", 1e-2),
    (&["mm", "毫米"], "m", 1e-3),
    (&["in"], "m", 0.0254),
    (&["ft"], "m", 0.3048),
    (&["°", "º", "deg", "degrees", "度"], "°", 1.0),
    (&["rad", "弧度"], "°", 180.0 / std::f64::consts::PI),
    (&["rpm"], "°/s", 6.0),
    (&["kg", "千克"], "kg", 1.0),
    (&["g", "克"], "kg", 1e-3),
    (&["N", "牛"], "N", 1.0),
    (&["mN"], "N", 1e-3),
    (&["kN"], "N", 1e3),
    (&["J", "焦"], "J", 1.0),
    (&["mJ"], "J", 1e-3),
    (&["kJ"], "J", 1e3),
    (&["Pa", "帕"], "Pa", 1.0),
    (&["hPa", "mbar"], "Pa", 100.0),
    (&["kPa"], "Pa", 1e3),
    (&["Hz", "hz", "赫", "赫兹"], "Hz", 1.0),
    (&["kHz"], "Hz", 1e3),
    (&["mHz"], "Hz", 1e-3),
    (&["%"], "%", 1.0),
];

/// A rate and a frequency have the same unit.
const PER_SECOND: [&str; 5] = ["1/s", "/s", "s^-1", "s-1", "s⁻¹"];

/// The unit that plots would use, spelled as they spell it, and how many of those this one is.
fn resolve(unit: &str) -> Option<(String, f64)> {
    if PER_SECOND.contains(&unit) {
        return Some(("Hz".to_owned(), 1.0));
    }
    let unit = unit
        .replace("^2", "²")
        .replace("s2", "s²")
        .replace(['*', ' ', '⋅'], "·")
        .replace("·s^-1", "/s")
        .replace("·s⁻¹", "/s");
    let (mut spelled, mut size, mut sign) = (String::new(), 1.0, 1);
    for part in unit.split_inclusive(['/', '·']) {
        let name = part.trim_end_matches(['/', '·', '²']);
        let (_, base, factor) = UNITS.iter().find(|(names, ..)| names.contains(&name))?;
        size *= libm::pow(*factor, f64::from(sign * if part.contains('²') { 2 } else { 1 }));
        spelled = spelled + base + &part[name.len()..];
        sign = if part.ends_with('/') { -1 } else { sign };
    }
    (!spelled.is_empty()).then_some((spelled, size))
}

/// Without brackets round it.
pub fn bare(cell: &str) -> &str {
    cell.trim_matches(['(', ')', '[', ']', ' '])
}

pub fn is_unit(cell: &str) -> bool {
    resolve(bare(cell)).is_some()
}

/// How a column's numbers become those of an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conversion {
    By(f64),
    /// The column has no unit, or one that is not known, or that of another quantity. Its numbers
    /// are taken as they are.
    Unstated,
    Unknown,
    Unlike,
}

impl Conversion {
    pub fn between(column: &str, axis: &str) -> Self {
        match resolve(column) {
            _ if column == axis => Self::By(1.0),
            _ if column.is_empty() => Self::Unstated,
            Some((unit, factor)) if unit == axis || unit == "Hz" && PER_SECOND.contains(&axis) => {
                Self::By(factor)
            }
            Some((unit, _)) if unit == "%" && axis.is_empty() => Self::By(0.01),
            Some(_) => Self::Unlike,
            None => Self::Unknown,
        }
    }

    pub fn factor(self) -> f64 {
        if let Self::By(factor) = self { factor } else { 1.0 }
    }
}
