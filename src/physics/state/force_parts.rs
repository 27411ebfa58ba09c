//! Each ball's `MeanForce`, split by source. Few balls are ever asked, so the parts are worked out on
//! demand, from what the last step left behind.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Accumulators, Bodies, StepTotals, Substep};
use crate::kernels::body::Body;
use crate::model::{BySource, Source};

/// A ball's index in [`Bodies`]. A ball that has yet to take a step has one beyond their end.
#[derive(Component, Clone, Copy)]
pub struct Slot(pub u32);

impl Default for Slot {
    fn default() -> Self {
        Self(u32::MAX)
    }
}

#[derive(SystemParam)]
pub struct ForceParts<'w> {
    bodies: Res<'w, Bodies>,
    accumulators: Res<'w, Accumulators>,
    substep: Res<'w, Substep>,
    totals: Res<'w, StepTotals>,
}

impl ForceParts<'_> {
    pub fn of(&self, slot: Slot) -> BySource<DVec2> {
        let body = self.bodies.balls().get(slot.0 as usize).filter(|_| self.totals.fault.is_none());
        let rate = self.substep.rules.step.recip();
        body.map_or_else(default, |body| {
            let ball = &self.accumulators[slot.0 as usize];
            let weighed = if ball.feels_gravity { ball.mass } else { 0.0 };
            mean_forces((body, weighed), (&self.accumulators, slot.0 as usize), rate)
        })
    }

    pub fn read(world: &mut World, slot: Slot) -> BySource<DVec2> {
        let read = |In(slot): In<Slot>, parts: ForceParts| parts.of(slot);
        world.run_system_cached_with(read, slot).unwrap_or_default()
    }
}

/// Each source's impulse in the step, times `rate`, which is one over the step's length. `weighed` is the
/// mass that gravity acts on.
#[inline]
pub fn mean_forces(
    (body, weighed): (&Body, f64),
    (accumulators, slot): (&Accumulators, usize),
    rate: f64,
) -> BySource<DVec2> {
    let mut forces = BySource::default();
    if body.is_movable() {
        for source in Source::ALL {
            forces[source] = accumulators.impulses[source]
                .get(slot)
                .map_or(DVec2::ZERO, |impulse| impulse * rate);
        }
        forces[Source::Gravity] += accumulators.gravity * weighed;
        forces[Source::Wind] += accumulators.wind;
    }
    forces[Source::Link] += body.link_impulse * rate;
    if accumulators.has_drag() {
        forces[Source::Drag] += accumulators[slot].drag_impulse * rate;
    }
    forces[Source::Contact] += body.normal_impulse * rate;
    forces[Source::Friction] += body.friction_impulse * rate;
    forces
}
