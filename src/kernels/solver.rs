//! The contact solver: sequential impulses, which is projected Gauss–Seidel iteration on velocities.

pub mod bottle_contacts;
pub mod impulse;
pub mod pile;
pub mod resting;
