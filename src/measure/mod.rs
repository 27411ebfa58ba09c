//! Measuring the world, recording it, and working on what was recorded.

mod audit;
mod bottle;
pub mod curve;
mod links;
mod meters;
pub mod noise;
mod period;
mod probe;
pub mod quantities;
mod recording;
#[cfg(test)]
mod tests;
mod totals;
mod trace;

pub use audit::{Imbalance, audit};
pub use bottle::Gauge;
pub use links::{Links, PlacedLink};
pub use meters::read;
pub use period::{AliasChecks, period};
pub use probe::ProbeReading;
pub use recording::{Axes, Recording, record};
pub use totals::{Totals, TotalsQuery, open_ledger};
pub use trace::{Sample, Trace};
