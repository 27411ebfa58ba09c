//! Lifts a user's systems out of `FixedUpdate`, which runs once a step, into the substeps.
//!
//! Bevy has no way to move a system, so this is done as the schedule is built. Each system in a
//! [`PhysicsSet`] is exchanged for a stand-in that only notes that its turn has come. Bevy thus still
//! decides its order and its run conditions, once a step, and the substeps run the system itself.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use bevy::ecs::schedule::{
    FlattenedDependencies, InternedSystemSet, NodeId, ScheduleBuildError, ScheduleBuildPass,
    ScheduleGraph, SystemKey, SystemSetKey, SystemWithAccess, graph::DiGraph,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use indexmap::IndexSet;

use super::PhysicsSet;

#[derive(Resource, Default)]
pub struct Lifted {
    pub systems: HashMap<SystemKey, (PhysicsSet, SystemWithAccess)>,
    /// Those whose stand-ins have run since the last step, in order.
    pub called: Arc<Mutex<Vec<SystemKey>>>,
}

#[derive(Debug)]
pub struct Lifting {
    /// The set of the one system that takes the step.
    pub stepping: InternedSystemSet,
    /// The systems in each set.
    pub members: HashMap<SystemSetKey, Vec<SystemKey>>,
}

impl ScheduleBuildPass for Lifting {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        set: SystemSetKey,
        systems: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        self.members.insert(set, systems.iter().copied().collect());
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        mut dependencies: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let members = |set: InternedSystemSet| {
            graph
                .system_sets
                .get_key(set)
                .and_then(|key| self.members.get(&key))
                .cloned()
                .unwrap_or_default()
        };
        let (stepping, stages) =
            (members(self.stepping), PhysicsSet::ALL.map(|stage| (stage, members(stage.intern()))));
        for (stage, keys) in stages {
            for key in keys.into_iter().filter(|key| !stepping.contains(key)) {
                stepping.iter().for_each(|&step| dependencies.add_edge(key, step));
                let lifted = world.resource::<Lifted>();
                let Some(slot) =
                    graph.systems.get_mut(key).filter(|_| !lifted.systems.contains_key(&key))
                else {
                    continue;
                };
                let called = lifted.called.clone();
                let mut stand_in = IntoSystem::into_system(move || {
                    called.lock().iter_mut().for_each(|called| called.push(key))
                });
                stand_in.initialize(world);
                let system = std::mem::replace(slot, SystemWithAccess::new(Box::new(stand_in)));
                world.resource_mut::<Lifted>().systems.insert(key, (stage, system));
            }
        }
        Ok(())
    }
}
