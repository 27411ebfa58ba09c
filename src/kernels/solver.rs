//! The contact solver: sequential impulses, which is projected Gauss–Seidel iteration on velocities
//! (Catto, *Iterative Dynamics with Temporal Coherence*, 2005).
//!
//! A substep gives each contact its impulse in two kicks, one before the bodies move and one after,
//! as in RATTLE. The flight between the kicks is a free parabola, on which impacts stay exact. The
//! first kick brings the surfaces to touching at the end of the flight, and pushes them out of any
//! overlap. The second, the relax pass, stops their approach and takes the push-out speed back.
//!
//! [`formulas`] has the equations, and [`iteration`] applies them to any kind of contact point.
//! [`resting`] makes the contacts of balls, and [`bottle_contacts`] those of bottles' corners.
//! [`pile`] applies the same equations to eight contacts at a time.

pub mod bottle_contacts;
pub mod formulas;
pub mod impulse;
pub mod iteration;
pub mod pile;
pub mod resting;
