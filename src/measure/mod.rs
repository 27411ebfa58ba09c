//! Measuring the world, recording it, and working on what was recorded.

mod bottle;
pub mod curve;
mod links;
mod meters;
mod period;
mod probe;
pub mod quantities;
mod recording;
#[cfg(test)]
mod tests;
mod totals;
mod trace;

pub use bottle::Gauge;
pub use links::{Links, PlacedLink};
pub use meters::read;
pub use period::period;
pub use probe::Sounding;
pub use recording::{Axes, Recording, record};
pub use totals::{Scales, Totals, open_ledger};
pub use trace::{Sample, Trace};
