//! Each ball's `MeanForce`, split by source. Few balls are ever asked, so the parts are worked out on
//! demand, from what the last step left behind.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Accumulators, Bodies, BroadPhase, Fields, Links, StepTotals, Substep};
use crate::kernels::body::Body;
use crate::kernels::collision::contact::Contact;
use crate::model::{BySource, Id, Source};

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
    broad_phase: Res<'w, BroadPhase>,
    links: Res<'w, Links>,
    fields: Res<'w, Fields>,
}

/// One force on a body, at an arm from its centre.
#[derive(Clone, Copy, Debug)]
pub struct Load {
    pub source: Source,
    pub arm: DVec2,
    pub force: DVec2,
    /// About the centre, with any couple that comes with it.
    pub torque: f64,
}

impl ForceParts<'_> {
    pub fn of(&self, slot: Slot) -> BySource<DVec2> {
        let body = self.bodies.balls().get(slot.0 as usize).filter(|_| self.totals.fault.is_none());
        let rate = self.substep.rules.step.recip();
        body.map_or_else(default, |body| {
            let ball = &self.accumulators[slot.0 as usize];
            let weighed = if ball.feels_gravity { ball.mass } else { 0.0 };
            let (mut parts, own) = (BySource::default(), (&*self.accumulators, slot.0 as usize));
            mean_forces((body, weighed), own, rate, |source, force| parts[source] += force);
            parts
        })
    }

    /// The forces apart, each where it acts. Resting contacts and joints are as in the last substep. What that
    /// leaves of the step's mean, such as a blow, is put at the centre.
    pub fn loads(&self, slot: Slot) -> Vec<Load> {
        let (mut rest, Some(body)) = (self.of(slot), self.bodies.balls().get(slot.0 as usize))
        else {
            return Vec::new();
        };
        let mut loads: Vec<Load> = self.contact_loads(slot).into_iter().flatten().collect();
        let of_joints =
            self.links.constraints.articulations.loads_on(slot.0, body.place_at(body.time));
        loads.extend(of_joints.map(|(arm, wrench)| Load {
            source: Source::Link,
            arm,
            force: wrench.truncate(),
            torque: wrench.z,
        }));
        loads.iter().for_each(|load| rest[load.source] -= load.force);
        let greatest = loads.iter().map(|load| load.force.length()).fold(0.0, f64::max);
        let is_left = |source: &Source| {
            loads.iter().all(|load| load.source != *source)
                || rest[*source].length() > 0.2 * greatest
        };
        let left: Vec<Source> = Source::ALL.into_iter().filter(is_left).collect();
        loads.extend(left.into_iter().map(|source| Load {
            source,
            arm: DVec2::ZERO,
            force: rest[source],
            torque: if source == Source::Magnets { self.magnetic_torque(slot) } else { 0.0 },
        }));
        loads
    }

    fn magnetic_torque(&self, slot: Slot) -> f64 {
        let own = self.fields.magnets.iter().find(|magnet| magnet.slot == slot.0 as usize);
        own.map_or(0.0, |magnet| magnet.angular_impulse / self.substep.rules.step)
    }

    /// Each field's part of [`Source::Fields`].
    pub fn by_field(&self, slot: Slot) -> Vec<(Id, DVec2)> {
        let parts = self.fields.external.iter().filter_map(|each| {
            let member =
                each.members.binary_search_by_key(&(slot.0 as usize), |member| member.slot).ok()?;
            Some((each.id, each.members[member].impulse / self.substep.rules.step))
        });
        parts.filter(|_| self.totals.fault.is_none()).collect()
    }

    /// The normal force and the friction from each side. Points with one normal act at their centre of pressure.
    fn contact_loads(&self, slot: Slot) -> Vec<[Load; 2]> {
        let mut sides: Vec<[Load; 2]> = Vec::new();
        for group in self.broad_phase.groups() {
            for Contact { point, impulse, .. } in
                group.contacts.iter().filter(|contact| contact.impulse.x > 0.0)
            {
                let Some(own) =
                    point.bodies.iter().position(|&body| body + group.balls.start as u32 == slot.0)
                else {
                    continue;
                };
                let (normal, eccentricity) =
                    (point.normal(), point.jacobian.eccentricities.unwrap_or_default()[own]);
                let (arm, size) = (
                    normal.rotate(DVec2::new(point.jacobian.levers[own], -eccentricity)),
                    impulse * [-1.0, 1.0][own] / self.substep.rules.substep,
                );
                let new = [
                    (Source::Contact, normal * size.x),
                    (Source::Friction, normal.perp() * size.y),
                ]
                .map(|(source, force)| Load {
                    source,
                    arm,
                    force,
                    torque: arm.perp_dot(force),
                });
                match sides
                    .iter_mut()
                    .find(|side| side[0].force.normalize().dot(new[0].force.normalize()) > 0.999)
                {
                    Some(side) => {
                        let arm = side[0].arm.lerp(
                            arm,
                            new[0].force.length() / (new[0].force + side[0].force).length(),
                        );
                        *side = [0, 1].map(|part| Load {
                            arm,
                            force: side[part].force + new[part].force,
                            torque: side[part].torque + new[part].torque,
                            ..new[part]
                        });
                    }
                    None => sides.push(new),
                }
            }
        }
        sides
    }

    pub fn read(world: &mut World, slot: Slot) -> BySource<DVec2> {
        let read = |In(slot): In<Slot>, parts: ForceParts| parts.of(slot);
        world.run_system_cached_with(read, slot).unwrap_or_default()
    }
}

/// Gives each source's impulses in the step, times `rate`, which is one over the step's length. `weighed` is the
/// mass that gravity acts on.
#[inline(always)]
pub fn mean_forces(
    (body, weighed): (&Body, f64),
    (accumulators, slot): (&Accumulators, usize),
    rate: f64,
    mut add: impl FnMut(Source, DVec2),
) {
    if body.is_movable() {
        add(Source::Gravity, accumulators.gravity * weighed);
        add(Source::Wind, accumulators.wind);
        accumulators.varying_impulses().for_each(|(source, each)| add(source, each[slot] * rate));
    }
    add(Source::Link, body.link_impulse * rate);
    if accumulators.has_drag() {
        add(Source::Drag, accumulators[slot].drag_impulse * rate);
    }
    add(Source::Contact, body.normal_impulse * rate);
    add(Source::Friction, body.friction_impulse * rate);
}
