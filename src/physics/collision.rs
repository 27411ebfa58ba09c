//! The systems for contacts and impacts.

pub mod impacts;
pub mod merging;
pub mod pairs;
pub mod piles;
pub mod walls;
