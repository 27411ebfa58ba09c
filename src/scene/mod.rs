//! The scene: its file format, validation, spawning and saving.

pub mod built_in;
pub mod carried;
mod census;
pub mod constants;
mod decoding;
mod draft;
mod error;
pub mod field;
pub mod filling;
mod galaxy;
mod generate;
pub mod generator;
mod joint_seating;
mod link_fitting;
mod links;
mod load;
pub mod nets;
mod obstacles;
mod overrides;
mod parts;
mod pieces;
mod plots;
mod read;
mod records;
#[cfg(test)]
mod reference;
mod setup;
pub mod share_link;
mod slips;
mod source;
pub mod spawn;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod validate;
mod write;

pub use crate::model::Ball;
pub use decoding::decode;
pub use error::{InputError, advice, excerpt};
pub use generate::Random;
pub use links::{BodyRef, Directory};
pub use parts::Similarity;
pub use read::wrong_kind;
pub use records::{Particle, Scene};
pub use slips::plain;
pub use source::{Source, read_bytes};

/// The version of the file format that this program writes, and the newest that it reads.
const FORMAT: u64 = 1;
