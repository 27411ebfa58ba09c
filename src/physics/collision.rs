//! The systems for contacts and impacts.

pub mod contacts;
pub mod impacts;
pub mod merging;
pub mod piles;
pub mod walls;
mod wet_places;
