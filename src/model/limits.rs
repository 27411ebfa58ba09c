//! Limits far above real use. Input beyond them is refused at once.

pub const BALLS: usize = 2_000_000;
pub const LINKS: usize = 2_000_000;
/// Of water.
pub const PARTICLES: usize = 1_000_000;
pub const LARGEST_ID: u32 = 4_000_000_000;
pub const BOTTLES: usize = 100;
/// Of one polygon.
pub const CORNERS: usize = 200;
/// Hinges, sliders, welds and gears, with the links that have anchors or pulleys.
pub const JOINTS: usize = 10_000;
pub const JOINTS_ON_BODY: usize = 100;
/// On one string.
pub const PULLEYS: usize = 32;
/// The arcs that one curve is fitted with.
pub const ARCS: usize = 20_000;
pub const PROFILE_POINTS: usize = 1_000;
pub const BEADS: usize = 100_000;
/// Points of all walls together.
pub const WALL_POINTS: usize = 1_000_000;
/// Tables that generate balls.
pub const GENERATORS: usize = 1_000;
pub const POCKETS: usize = 100;
pub const PLOTS: usize = 32;
/// In one plot.
pub const CURVES: usize = 16;
pub const INSTRUMENTS: usize = 100;
/// Fields and pair potentials together.
pub const FIELDS: usize = 32;
pub const CONSTANTS: usize = 100;
/// That one pair potential has within its reach.
pub const PAIRS: usize = 8_000_000;
/// Of a measured table.
pub const MEASURED_ROWS: usize = 100_000;
/// In one sweep.
pub const RUNS: u64 = 1_000_000;
/// Of a sweep that is drawn, or saved with its scene.
pub const DRAWN_POINTS: usize = 10_000;
/// In one fit.
pub const FREE_CONSTANTS: usize = 12;
pub const SUBSTEPS: u64 = 10_000;
/// Steps in one `run`.
pub const STEPS: f64 = 1e10;
/// Room for a save with the most balls.
pub const FILE_BYTES: u64 = 1 << 30;
/// The size of any quantity, so that products such as m v² stay finite.
pub const LARGEST: f64 = 1e60;
/// The same for an angle in radians, which a file holds in degrees.
pub const LARGEST_ANGLE: f64 = LARGEST / 60.0;
/// The size of a quantity that must be positive, since the solver divides by it.
pub const SMALLEST: f64 = 1e-60;
