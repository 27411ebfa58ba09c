//! What a world is made of: its components and resources. Units are SI and angles are radians.

mod ball;
mod books;
mod bottle;
mod build;
mod clock;
mod counters;
mod fields;
mod game;
mod lab;
mod ledger;
pub mod limits;
mod link;
mod pointer;
mod record;
mod settings;
mod surface;
mod wall;
mod water;

pub use ball::*;
pub use books::*;
pub use bottle::*;
pub use build::*;
pub use clock::*;
pub use counters::{Counters, next_body_id};
pub use fields::*;
pub use game::*;
pub use lab::*;
pub use ledger::*;
pub use link::*;
pub use pointer::*;
pub use record::*;
pub use settings::*;
pub use surface::*;
pub use wall::*;
pub use water::*;
