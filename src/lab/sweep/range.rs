//! The values that one parameter takes in a sweep.

use std::fmt;

use crate::model::limits;
use crate::scene::{InputError, excerpt};
use crate::text::{exact, rounded, text};

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Both ends included, by equal steps or else by equal factors.
    Spaced {
        from: f64,
        to: f64,
        count: u64,
        is_log: bool,
    },
    Listed(Vec<f64>),
}

/// `KEY=FROM:TO:COUNT[:log]` or `KEY=1,2,5`
#[derive(Clone, Debug, PartialEq)]
pub struct Range {
    pub key: String,
    pub values: Values,
}

impl Range {
    pub fn parse(written: &str) -> Result<Self, InputError> {
        let range = Self::unchecked(written).ok_or_else(|| text!("vary-misshapen"));
        let range = range.and_then(|range| range.values.check().map(|()| range));
        range.map_err(|cause| InputError::new(format!("--vary {}", excerpt(written)), cause))
    }

    /// For one that is still being edited.
    pub fn unchecked(written: &str) -> Option<Self> {
        let (key, values) = written.split_once('=')?;
        Some(Self { key: key.trim().to_owned(), values: Values::read(values)? })
    }
}

impl Values {
    pub fn read(written: &str) -> Option<Self> {
        let parts: Vec<&str> = written.split([':', '：']).map(str::trim).collect();
        match parts[..] {
            [list] => list
                .split([',', '，'])
                .map(|value| value.trim().parse().ok())
                .collect::<Option<_>>()
                .map(Self::Listed),
            [from, to, count] | [from, to, count, "log"] => Some(Self::Spaced {
                from: from.parse().ok()?,
                to: to.parse().ok()?,
                count: count.parse().ok()?,
                is_log: parts.len() == 4,
            }),
            _ => None,
        }
    }

    fn check(&self) -> Result<(), String> {
        match *self {
            _ if self.count() > limits::RUNS => Err(text!("too-many-runs", limit = limits::RUNS)),
            Self::Listed(ref values) if values.iter().any(|value| !value.is_finite()) => {
                Err(text!("vary-not-finite"))
            }
            Self::Spaced { from, to, .. } if !(to - from).is_finite() => {
                Err(text!("vary-not-finite"))
            }
            Self::Spaced { from, to, count, .. } if count == 0 || count == 1 && from != to => {
                Err(text!("vary-too-few"))
            }
            Self::Spaced { from, to, is_log: true, .. }
                if !(to / from).is_normal() || to / from < 0.0 =>
            {
                Err(text!("vary-log-through-zero"))
            }
            _ => Ok(()),
        }
    }

    pub fn count(&self) -> u64 {
        match self {
            Self::Spaced { count, .. } => *count,
            Self::Listed(values) => values.len() as u64,
        }
    }

    /// The last digits are dropped, so that 0.1 to 0.5 passes through 0.3.
    pub fn at(&self, index: u64) -> f64 {
        match *self {
            Self::Listed(ref values) => values[index as usize],
            Self::Spaced { from, .. } if index == 0 => from,
            Self::Spaced { to, count, .. } if index + 1 == count => to,
            Self::Spaced { from, to, count, is_log: true } => {
                rounded(from * libm::pow(to / from, index as f64 / (count - 1) as f64), 14)
            }
            Self::Spaced { from, to, count, .. } => {
                let (last, index) = ((count - 1) as f64, index as f64);
                let value = (from * (last - index) + to * index) / last;
                if value.abs() < 1e-14 * (to - from).abs() { 0.0 } else { rounded(value, 15) }
            }
        }
    }

    pub fn is_log(&self) -> bool {
        matches!(self, Self::Spaced { is_log: true, from, .. } if *from > 0.0)
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Spaced { from, to, count, is_log } => write!(
                f,
                "{}:{}:{count}{}",
                exact(from),
                exact(to),
                if is_log { ":log" } else { "" }
            ),
            Self::Listed(ref values) => f.write_str(
                &values.iter().map(|&value| exact(value)).collect::<Vec<_>>().join(", "),
            ),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.key, self.values)
    }
}
