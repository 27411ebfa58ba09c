//! The maths, on slices, with no ECS. Each module imports only those that come before it here.
//!
//! Collisions have two regimes. An *impact* is over in an instant, and [`impacts`] takes each one at
//! its true time. A *resting contact* lasts, and the [`solver`] holds it with a force.

pub mod simd;

pub mod filter;

pub mod parallel;

pub mod counting_sort;

pub mod graph;

pub mod geometry;

pub mod polygon;

pub mod arc;

pub mod biarc;

pub mod plate;

pub mod path;

pub mod ldl;

pub mod jacobian;

pub mod body;

pub mod prefetch;

pub mod rules;

pub mod integration;

pub mod bottle;

pub mod collision;

pub mod solver;

pub mod joints;

pub mod impacts;

pub mod gravitation;

pub mod fields;

pub mod fluid;
