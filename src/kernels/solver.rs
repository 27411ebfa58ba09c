//! The contact solver: sequential impulses, which is projected Gauss–Seidel iteration on velocities
//! (Catto, *Iterative Dynamics with Temporal Coherence*, 2005).
//!
//! A substep gives each contact its impulse in two kicks, one before the bodies move and one after,
//! as in RATTLE. The flight between the kicks is a free parabola, on which impacts stay exact. The
//! first kick brings the surfaces to touching at the end of the flight, and pushes them out of any
//! overlap. The second, the relax pass, stops their approach and takes the push-out speed back.
//!
//! [`kicks`] begins and ends each kick, and [`iteration`] solves it by the [`formulas`]. What a kick
//! aims at is decided in [`resting`]. [`pile`] applies the same formulas to eight contacts at a time.

pub mod convergence;
pub mod formulas;
pub mod iteration;
pub mod kicks;
pub mod narrow_phase;
pub mod pile;
pub mod resting;
mod rolling;
pub mod wedging;
