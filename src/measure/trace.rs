//! The kinetic energy of the last few seconds, for the bottle's plot.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::Scales;
use crate::model::{Bottle, Clock};

const MOST_POINTS: usize = 900;

/// Pairs of a time and an energy.
#[derive(Resource, Default, Deref)]
pub struct KineticTrace(VecDeque<[f64; 2]>);

/// Call after each step.
pub fn trace_kinetic_energy(
    mut trace: ResMut<KineticTrace>,
    scales: Scales,
    clock: Res<Clock>,
    bottles: Query<(), With<Bottle>>,
) {
    // After a reset or an undo, what lay ahead is no longer this run's.
    trace.0.retain(|point| point[0] < clock.time && !bottles.is_empty());
    if trace.len() == MOST_POINTS {
        trace.0.pop_front();
    }
    if !bottles.is_empty() {
        trace.0.push_back([clock.time, scales.without_fields().kinetic]);
    }
}
