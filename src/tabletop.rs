//! A table seen from above, as for billiards. It is a plugin on top of the physics, whose schedule
//! does not name it.

mod cloth;
mod systems;

use bevy::prelude::*;
use systems::*;

use crate::model::{Incidents, Tabletop};
use crate::physics::{BeginStep, EndStep, Hook, SubstepSchedule};

pub fn plugin(app: &mut App) {
    let gather = (declare_needs, gather_rolls.run_if(is_laid)).chain();
    let in_substep = (
        apply_cloth_friction.in_set(Hook::Forces),
        grip_at_cushions.in_set(Hook::AfterImpacts),
        drop_into_pockets.in_set(Hook::EndOfSubstep),
    );
    app.init_resource::<Tabletop>()
        .init_resource::<Incidents>()
        .init_resource::<TableState>()
        .add_systems(BeginStep, gather.in_set(Hook::Gather))
        .add_systems(SubstepSchedule, in_substep.distributive_run_if(is_laid))
        .add_systems(EndStep, scatter_table.run_if(is_laid).in_set(Hook::Scatter));
}
