//! A figure with its uncertainty.

use std::fmt;

use crate::text::with_uncertainty;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// One standard error, in the value's unit. It is NaN where nothing tells it.
    pub uncertainty: f64,
}

impl Estimate {
    pub fn new(value: f64, uncertainty: f64) -> Self {
        Self { value, uncertainty }
    }

    /// The mean, and its standard error s / √n.
    pub fn of_mean(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self::new(mean, (squares / (count - 1.0) / count).sqrt())
    }

    /// The share of successes, and half the width of its Wilson interval, which is not zero even if all succeed.
    pub fn of_rate(successes: f64, tries: f64) -> Self {
        let rate = successes / tries;
        Self::new(rate, (tries * rate * (1.0 - rate) + 0.25).sqrt() / (tries + 1.0))
    }

    /// With an independent uncertainty added, in quadrature.
    pub fn widened(self, more: f64) -> Self {
        Self::new(self.value, libm::hypot(self.uncertainty.max(0.0), more.max(0.0)))
    }

    pub fn reciprocal(self) -> Self {
        Self::new(self.value.recip(), self.uncertainty / self.value.powi(2))
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&with_uncertainty(self.value, self.uncertainty))
    }
}
