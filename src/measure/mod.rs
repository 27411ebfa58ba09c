//! Measuring the world, recording it, and working on what was recorded.

mod audit;
mod bottle;
pub mod curve;
mod estimate;
pub mod fit;
pub mod least_squares;
mod meters;
pub mod noise;
mod period;
mod probe;
pub mod quantities;
mod recording;
pub mod spectrum;
pub mod swing;
#[cfg(test)]
mod tests;
mod trace;

pub use audit::{Imbalance, audit};
pub use bottle::Gauge;
pub use estimate::Estimate;
pub use meters::read;
pub use period::{AliasChecks, period, period_uncertainty};
pub use probe::ProbeReading;
pub use recording::{Axes, Recording, record};
pub use trace::{Sample, Trace};
