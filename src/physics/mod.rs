//! The systems that advance the world. [`schedule`] states their order. Each module imports only
//! those that come before it here.

pub mod state;

mod forces;

mod placed_links;

mod totals;

mod removal;

mod integration;

mod collision;

mod joints;

mod paths;

mod bottles;

mod fluid;

mod substeps;

mod gather;

mod scatter;

mod spawning;

mod emitters;

mod user_systems;

mod conditions;

mod schedule;

use bevy::prelude::*;

pub use bottles::transfer::gather_bottles;
pub use fluid::plumbing::USUAL_ACROSS;
pub use fluid::transfer::sound_speed;
pub use forces::potentials::Potentials;
pub use gather::rebuild_walls;
pub use placed_links::{PlacedLink, PlacedLinks};
pub use removal::{drop_loose_links, remove};
pub use schedule::{
    AfterStep, BeginStep, EndStep, Hook, Stepping, SubstepSchedule, last_fault, step,
};
pub use spawning::add_balls;
pub use state::force_parts::{ForceParts, Load};
pub use state::memory::{SavedMemory, SolverSnapshot};
pub use state::{
    BodyShapes, Compromise, Fault, PlateHull, Quality, Slot, SolverMemory, StepTotals,
};
pub use totals::{Totals, TotalsQuery, book_change, open_ledger};
pub use user_systems::PhysicsSet;

use crate::model::{
    Clock, Constants, Enclosure, Hand, Ledger, SolverSettings, Spoon, Throttle, WorldSettings,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<WorldSettings>()
        .init_resource::<SolverSettings>()
        .init_resource::<Enclosure>()
        .init_resource::<Clock>()
        .init_resource::<Constants>()
        .init_resource::<Ledger>()
        .init_resource::<Hand>()
        .init_resource::<Spoon>()
        .init_resource::<Throttle>()
        .add_plugins((state::plugin, schedule::plugin));
}

/// How many pairs the last step packed into its pile.
#[cfg(test)]
pub fn packed_pairs(world: &World) -> usize {
    let groups = world.resource::<state::BroadPhase>().groups().iter();
    groups.map(|group| group.pairs.len() - group.unpacked.len()).sum()
}
