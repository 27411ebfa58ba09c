//! Lets a substep pass over the systems that have nothing to do. In a small scene, calling them would take most of its time.

use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::prelude::*;

use super::collision::piles;
use super::state::{BodyShapes, BottleStates, BroadPhase, Fields, Fluid, Followers, Links};
use super::user_systems::UserStep;

/// Each condition is asked once in a substep or an iteration, when the first system of its set is reached.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(clippy::enum_variant_names, reason = "they are read after `Only::`")]
pub enum Only {
    WithWater,
    WithFields,
    WithPile,
    WithContacts,
    WithConstraints,
    WithBottlesOrPaths,
    WithUserSystems,
}

pub fn configure(app: &mut App, schedules: [InternedScheduleLabel; 2]) {
    for schedule in schedules {
        let sets = (
            Only::WithWater.run_if(Fluid::is_wet),
            Only::WithFields.run_if(Fields::any),
            Only::WithPile.run_if(piles::is_open),
            Only::WithContacts.run_if(has_contacts),
            Only::WithConstraints.run_if(|links: Res<Links>| !links.constraints.is_empty()),
            Only::WithBottlesOrPaths.run_if(has_bottles_or_paths),
            Only::WithUserSystems.run_if(UserStep::any),
        );
        app.configure_sets(schedule, sets);
    }
}

fn has_contacts(broad_phase: Res<BroadPhase>) -> bool {
    broad_phase.groups().iter().any(|group| !group.contacts.is_empty())
}

/// A plate in water has a moving outline, as those do.
fn has_bottles_or_paths(
    bottles: Res<BottleStates>,
    followers: Res<Followers>,
    shapes: Res<BodyShapes>,
) -> bool {
    !(bottles.each.is_empty() && followers.is_empty() && shapes.walls.movers.is_empty())
}
