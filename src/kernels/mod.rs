//! The maths, on slices, with no ECS.
//!
//! Collisions have two regimes. An *impact* is over in an instant, and [`impacts`] takes each one
//! at its true time. A *resting contact* lasts, and [`resting`] holds it with a force. Deep in a
//! large pile, [`pile`] does the same by a shorter way.

pub mod attraction;
pub mod baize;
pub mod body;
pub mod bottle;
pub mod counting_sort;
pub mod flight;
pub mod geometry;
pub mod grid;
pub mod impacts;
pub mod impulse;
pub mod links;
pub mod loads;
pub mod neighbours;
pub mod parallel;
pub mod pile;
pub mod polygon;
pub mod prefetch;
pub mod resting;
pub mod rules;
pub mod segment_tree;
pub mod sides;
pub mod spatial_order;
pub mod time_of_impact;
pub mod walls;
pub mod water;
