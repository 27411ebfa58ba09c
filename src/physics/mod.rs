//! The systems that advance the world. [`schedule`] states their order.

mod accumulators;
mod attraction;
mod bottle_transfer;
mod bottles;
mod fault;
mod flight;
mod force_parts;
mod forces;
mod gather;
mod impacts;
mod link_substeps;
mod link_transfer;
mod links;
mod memory;
mod merging;
mod pair_collisions;
mod piles;
mod scatter;
mod schedule;
mod substeps;
mod tabletop;
mod wall_collisions;
mod water;
mod water_transfer;
mod workspace;

use bevy::prelude::*;

pub use bottle_transfer::gather_bottles;
pub use fault::Fault;
pub use force_parts::{ForceParts, Slot};
pub use gather::rebuild_walls;
pub use link_transfer::drop_loose_links;
pub use memory::{Keepsake, SavedMemory, SolverMemory};
pub use schedule::{AfterStep, step};
pub use water_transfer::WaterFigures;
pub use workspace::SolidWalls;

use crate::model::{
    About, Clock, Enclosure, Hand, Incidents, Lab, Ledger, Match, SolverSettings, Spoon, Tabletop,
    ViewSettings, WorldSettings,
};

pub fn plugin(app: &mut App) {
    app.init_resource::<About>()
        .init_resource::<WorldSettings>()
        .init_resource::<SolverSettings>()
        .init_resource::<ViewSettings>()
        .init_resource::<Enclosure>()
        .init_resource::<Clock>()
        .init_resource::<Lab>()
        .init_resource::<Ledger>()
        .init_resource::<Hand>()
        .init_resource::<Spoon>()
        .init_resource::<Tabletop>()
        .init_resource::<Incidents>()
        .init_resource::<Match>()
        .init_resource::<tabletop::Cloth>()
        .add_plugins((workspace::plugin, schedule::plugin));
}

/// An empty world that can be stepped, with no window.
pub fn headless_world() -> World {
    let mut app = App::empty();
    app.add_plugins(plugin);
    std::mem::take(app.world_mut())
}

/// How many pairs the last step packed into its pile.
#[cfg(test)]
pub fn packed_pairs(world: &World) -> usize {
    let groups = world.resource::<workspace::Nearby>().groups().iter();
    groups.map(|group| group.pairs.len() - group.loose.len()).sum()
}
