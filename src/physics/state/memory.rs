//! What the solver carries from one step to the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;

use super::{Bodies, BodyShapes, BroadPhase, Compromises, Order, StepTotals, Substep};
use crate::kernels::collision::neighbours::Neighbours;
use crate::kernels::collision::spatial_order::SpatialOrder;
use crate::kernels::collision::warm_start::WarmStart;
use crate::kernels::fluid::sound::Stress;

/// A pile becomes calm when it has more than this many balls for each impact in a step.
const CALM_BALLS_PER_IMPACT: u64 = 100;
/// It stays calm down to this many.
const RESTLESS_BALLS_PER_IMPACT: u64 = 50;
/// A calm pile keeps its Verlet list for at most this many steps.
const MAX_LIST_AGE: u32 = 16;
/// It lists its pairs again sooner if one ball in this many has left its skin.
const BALLS_PER_SKIN_RENEWAL: u64 = 200;

/// The solver also carries each ball's `Support`, and the Verlet list of a calm pile.
#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct SolverMemory {
    /// The forces in the contacts, as they were when the Verlet list was last discarded.
    pub warm_start: WarmStart,
    /// The number of balls that rest on something, as a peak that decays slowly.
    pub supported: f64,
    /// All that the run has made so far.
    pub compromises: Compromises,
    pub is_calm: bool,
    /// For how many steps a calm pile has kept its Verlet list, and how often a ball has left its skin.
    pub kept: (u32, u64),
    pub pile_iterations: Option<f64>,
    /// By id, how far each ball has grown that was put into water.
    pub immersed_radii: BTreeMap<u32, f64>,
    pub water: Option<Stress>,
    /// How many substeps the last step planned, and how many it took.
    pub planned: u32,
    pub substeps: u32,
    /// The typical acceleration by attraction, over the length on which it changes, in 1/s².
    pub attraction_stiffness: f64,
    /// The load on the harder-pressed contacts, as an acceleration in radii/s².
    pub stress: f64,
    /// The substeps that distance constraints have lately asked for.
    pub for_constraints: f64,
    /// Those that they ask for just now, because they whip.
    pub for_whip: f64,
}

impl SolverMemory {
    /// Whether the coming step is to go on with the last one's order and pairs, if no edit prevents it.
    pub fn keeps_pairs(&self) -> bool {
        self.kept.0 > 0
    }
}

/// What a save keeps of it: the figures from which the substeps and the speed of sound are chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SavedMemory {
    pub substeps: u64,
    pub attraction_stiffness: f64,
    pub contact_stress: f64,
    pub link_substeps: f64,
    pub whip_substeps: f64,
    pub sound_speed: Option<f64>,
    pub water_head: f64,
    pub water_slip: f64,
}

impl From<&SolverMemory> for SavedMemory {
    fn from(memory: &SolverMemory) -> Self {
        let water = memory.water.unwrap_or_default();
        Self {
            substeps: memory.planned.into(),
            attraction_stiffness: memory.attraction_stiffness,
            contact_stress: memory.stress,
            link_substeps: memory.for_constraints,
            whip_substeps: memory.for_whip,
            sound_speed: water.sound,
            water_head: water.head,
            water_slip: water.rush,
        }
    }
}

impl From<SavedMemory> for SolverMemory {
    fn from(saved: SavedMemory) -> Self {
        let (head, rush, sound) = (saved.water_head, saved.water_slip, saved.sound_speed);
        Self {
            planned: saved.substeps as u32,
            attraction_stiffness: saved.attraction_stiffness,
            stress: saved.contact_stress,
            for_constraints: saved.link_substeps,
            for_whip: saved.whip_substeps,
            water: sound.map(|_| Stress { head, rush, sound, squeezed: 0 }),
            ..default()
        }
    }
}

pub fn note_calm(
    (bodies, substep, totals): (Res<Bodies>, Res<Substep>, Res<StepTotals>),
    shapes: Res<BodyShapes>,
    mut memory: ResMut<SolverMemory>,
) {
    let (balls, rarity) = (
        bodies.ball_count as u64,
        if memory.is_calm { RESTLESS_BALLS_PER_IMPACT } else { CALM_BALLS_PER_IMPACT },
    );
    memory.is_calm = substep.rules.is_piled()
        && totals.impacts * rarity < balls
        && shapes.walls.movers.is_empty();
    let (steps, skin_renewals) = (memory.kept.0 + 1, memory.kept.1 + totals.skin_renewals);
    let lasts =
        memory.is_calm && steps < MAX_LIST_AGE && skin_renewals * BALLS_PER_SKIN_RENEWAL < balls;
    memory.kept = if lasts { (steps, skin_renewals) } else { (0, 0) };
}

/// A copy of all that the solver carries, for a snapshot.
#[derive(Clone)]
pub struct SolverSnapshot {
    memory: SolverMemory,
    pairs: Option<Arc<(SpatialOrder, Neighbours)>>,
}

impl SolverSnapshot {
    pub fn capture(world: &World) -> Self {
        let memory = world.resource::<SolverMemory>().clone();
        let pairs = || {
            Arc::new((
                world.resource::<Order>().0.clone(),
                world.resource::<BroadPhase>().0.clone(),
            ))
        };
        Self { pairs: memory.keeps_pairs().then(pairs), memory }
    }

    pub fn restore(self, world: &mut World) {
        world.insert_resource(self.memory);
        if let Some((order, neighbours)) = self.pairs.map(Arc::unwrap_or_clone) {
            world.insert_resource(Order(order));
            world.insert_resource(BroadPhase(neighbours));
        }
    }

    /// Near enough for a memory budget.
    pub fn bytes(&self) -> usize {
        self.memory.warm_start.bytes()
            + self
                .pairs
                .as_ref()
                .map_or(0, |pairs| size_of_val(pairs.0.sorted()) * 2 + pairs.1.bytes())
    }
}

impl PartialEq for SolverSnapshot {
    fn eq(&self, other: &Self) -> bool {
        self.memory == other.memory
    }
}

impl std::fmt::Debug for SolverSnapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.memory.fmt(formatter)
    }
}
