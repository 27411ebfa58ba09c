//! Buoyancy next to another solid, across [`super::gaps`] that are too thin for particles to flow through.
//!
//! Real water creeps under a cork that lies on the bottom, and lifts it. Particles stay out of such a gap, or jam in it
//! like sand. So the pressure p on such a body is split into a hydrostatic part q = head + g·x, whose head is the mean
//! over its open surface, and the rest:
//!
//! ```text
//! F = −∮ q n ds + the particles' force for p − q on the open surface − the drag of the squeeze film
//! ```
//!
//! The first term is Archimedes' law, integrated over the body's own outline. In the last, water that is drawn in at
//! the gap's two ends at a speed u loses the pressure ρ u² / 2.
//!
//! The particles do not feel the difference between F and their own force. So only its part across the gap is applied:
//! along the gap it could do work without end. Nor may it drive a body anywhere but where its weight and buoyancy pull it.

use std::f64::consts::PI;

use bevy::math::{DVec2, DVec3};

use super::boundary::BoundaryContact;
use super::gaps::{self, Shape};
use super::solids::{GROUND, Solid};
use super::surface::{Patch, Surface};
use super::{Particle, SUPPORT_IN_SPACINGS, Water};
use crate::kernels::collision::walls::Walls;
use crate::maths;
use crate::model::Account;

/// A film bears no more than this times the water's steady pressure. That of a splash would fling a light body away.
const MAX_PRESSURE: f64 = 2.0;
/// A film has its whole force while the dry surface has up to the first of these shares of ∮ q ds, and none from the second.
const DRY_SHARES: (f64, f64) = (0.02, 0.1);
/// Jammed particles bear up to this share of q more than q. Beyond that they are a cushion, which the body feels.
const JAMMING: f64 = 0.05;
/// They are not jammed if they flow faster than this times √(q / ρ).
const CREEP: f64 = 0.03;
/// A body is at rest if it is slower than this times √(q / ρ).
const TREMBLING: f64 = 0.006;
/// It goes the way that a force pulls it if the cosine of the angle between the two is at least this.
const LEAST_SLOPE: f64 = 0.2;

/// A body that has a film somewhere on its surface.
pub struct FilmedBody {
    solid: u32,
    surface: Surface,
    /// The acceleration of a support that is driven, such as a lift. Gravity is taken in its frame.
    frame_acceleration: DVec2,
    /// ∇q. It is that gravity, unless the pressure is too low for it, as in free fall.
    gradient: DVec2,
    /// The solid that gets the reaction.
    support: u32,
    shape: Shape,
}

/// A particle's contact with a filmed body.
struct Touch {
    /// The particle's offset from the body's centre, and its pressure.
    offset: DVec2,
    pressure: f64,
    /// The length of surface that it stands for, and the film's share in that.
    length: f64,
    film: f64,
    /// Its force on the body for each unit of pressure, and the weight of its mirror water.
    per_pressure: DVec3,
    of_mirror: DVec3,
}

/// The value of q at a body's centre, unless no water touches its open surface.
fn head(touches: &[Touch], gradient: DVec2) -> Option<f64> {
    let weigh = |touch: &Touch| {
        DVec2::new(touch.pressure - gradient.dot(touch.offset), 1.0)
            * (touch.length * (1.0 - touch.film))
    };
    let sum: DVec2 = touches.iter().map(weigh).sum();
    (sum.y > 0.0).then(|| sum.x / sum.y)
}

/// From 1 for a body that is wet wherever q is positive, to 0 for one in spray. The pressure of a few drops is no
/// water level, and nothing would balance the force of a film that had it.
fn immersion(surface: &Surface, hydrostatic: impl Fn(DVec2) -> f64) -> f64 {
    let load = |patch: &Patch| patch.length * hydrostatic(patch.offset);
    let dry = surface.patches.iter().filter(|patch| !patch.is_wet && patch.film == 0.0);
    let share = dry.map(load).sum::<f64>() / surface.patches.iter().map(load).sum::<f64>();
    ((DRY_SHARES.1 - share) / (DRY_SHARES.1 - DRY_SHARES.0)).clamp(0.0, 1.0)
}

impl Water {
    /// Finds the bodies that have films.
    pub fn find_films(&mut self, walls: &Walls) {
        let mut touching = vec![(Vec::new(), false); self.solids.len()];
        for contacts in self.boundary.contacts.chunk_by(|a, b| a.particle == b.particle) {
            for contact in
                contacts.iter().filter(|each| !each.is_on_link && self.may_have_films(each.solid))
            {
                let (own, is_near_another) = &mut touching[contact.solid as usize];
                own.push(contact);
                *is_near_another |= contacts.iter().any(|other| other.solid != contact.solid);
            }
        }
        let near_others = (0..).zip(touching).filter(|(_, (_, is_near_another))| *is_near_another);
        self.filmed =
            near_others.filter_map(|(solid, (own, _))| self.filmed(solid, &own, walls)).collect();
    }

    fn may_have_films(&self, solid: u32) -> bool {
        let Solid { inertia, is_wedged, .. } = self.solids[solid as usize];
        inertia.is_some() && !is_wedged && self.is_resolved(solid)
    }

    fn filmed(
        &self,
        solid: u32,
        contacts: &[&BoundaryContact],
        walls: &Walls,
    ) -> Option<FilmedBody> {
        let wetting: Vec<&Particle> = contacts
            .chunk_by(|a, b| a.particle == b.particle)
            .map(|own| &self.particles[own[0].particle as usize])
            .collect();
        let mut surface = self.survey(solid, &wetting, walls);
        let frame_acceleration = match self.solids[self.support(solid, &surface, walls) as usize] {
            Solid { inertia: None, acceleration, .. } => acceleration.truncate(),
            _ => DVec2::ZERO,
        };
        let gravity = self.gravity - frame_acceleration;
        let touches: Vec<Touch> = contacts
            .iter()
            .filter_map(|each| self.touch(each, (&surface, gravity), walls))
            .collect();
        let depths = touches.iter().map(|touch| gravity.dot(touch.offset));
        let span = depths.clone().reduce(f64::max)? - depths.reduce(f64::min)?;
        let most = touches.iter().map(|touch| touch.pressure).fold(0.0, f64::max);
        let gradient = gravity * (2.0 * most / span).min(1.0);
        let head = head(&touches, gradient)?;
        gaps::seal(&mut surface, |patch| head + gradient.dot(patch.offset) > 0.0);
        let shape = Shape::of(solid, &surface, self.support_radius / SUPPORT_IN_SPACINGS)?;
        Some(FilmedBody {
            solid,
            support: self.support(solid, &surface, walls),
            surface,
            frame_acceleration,
            gradient,
            shape,
        })
    }

    /// The bottle whose outline winds round a body, or else the nearest solid that water cannot move. A body that
    /// it can move finds its own side of the film.
    fn support(&self, solid: u32, surface: &Surface, walls: &Walls) -> u32 {
        let centre = self.solids[solid as usize].centre;
        let angle = |piece: u32| {
            let side = walls.segment(piece);
            maths::angle_between(side.from - centre, side.to - centre)
        };
        let mut bottles = (1..).zip(&walls.movers).take_while(|(_, mover)| mover.plate.is_none());
        let bottle = bottles.find(|(bottle, mover)| {
            *bottle != solid && mover.pieces.clone().map(angle).sum::<f64>().abs() > PI
        });
        let faced =
            surface.patches.iter().filter(|patch| patch.film > 0.0).filter_map(|patch| patch.faces);
        let nearest = faced
            .filter(|opposite| !self.may_have_films(opposite.solid))
            .min_by(|a, b| a.distance.total_cmp(&b.distance));
        bottle
            .map(|(bottle, _)| bottle)
            .or(nearest.map(|opposite| opposite.solid))
            .unwrap_or(GROUND)
    }

    /// These are the terms of [`super::coupling`] for water at rest.
    fn touch(
        &self,
        contact: &BoundaryContact,
        (surface, gravity): (&Surface, DVec2),
        walls: &Walls,
    ) -> Option<Touch> {
        let (particle, solid) =
            (&self.particles[contact.particle as usize], &self.solids[contact.solid as usize]);
        let film = surface.touched(contact, particle.position, walls)?.film;
        let pressure = self.acting_pressure(contact.particle);
        let area = contact.gradient() * (2.0 * particle.area / self.support_radius);
        let weight = contact.integral.moment
            * contact.local_components(gravity)
            * (particle.area * self.submergence(pressure));
        Some(Touch {
            offset: particle.position - solid.centre,
            pressure,
            length: area.length(),
            film,
            per_pressure: solid.wrench(particle.position, area),
            of_mirror: solid.wrench(particle.position, contact.normal.rotate(weight)),
        })
    }

    /// Finds what the films add to the force on each solid in this substep.
    pub fn find_film_forces(&mut self, walls: &Walls) {
        self.film_forces.clear();
        if self.filmed.is_empty() {
            return;
        }
        let mut touches: Vec<Vec<Touch>> = self.filmed.iter().map(|_| Vec::new()).collect();
        for contact in self.boundary.contacts.iter().filter(|contact| !contact.is_on_link) {
            if let Ok(at) = self.filmed.binary_search_by_key(&contact.solid, |body| body.solid) {
                let FilmedBody { surface, frame_acceleration, .. } = &self.filmed[at];
                touches[at].extend(self.touch(
                    contact,
                    (surface, self.gravity - frame_acceleration),
                    walls,
                ));
            }
        }
        self.film_forces.resize(self.solids.len(), DVec3::ZERO);
        for (body, touches) in self.filmed.iter().zip(touches) {
            let Some(force) = self.missing_force(body, &touches) else { continue };
            let (solid, force) = (&self.solids[body.solid as usize], force * body.shape.weight);
            let support = &self.solids[body.support as usize];
            self.film_forces[body.solid as usize] += force;
            self.film_forces[body.support as usize] -=
                support.wrench(solid.centre, force.truncate()) + DVec3::Z * force.z;
        }
    }

    /// F, less the force that the particles give the body anyway.
    fn missing_force(&self, body: &FilmedBody, touches: &[Touch]) -> Option<DVec3> {
        let (solid, head) = (&self.solids[body.solid as usize], head(touches, body.gradient)?);
        let hydrostatic = |offset: DVec2| (head + body.gradient.dot(offset)).max(0.0);

        // The outline gives −∮ q n ds, and the films' area, the load ∫ q ds on them and the flow out of them.
        let (mut lacking, mut area) = (DVec3::ZERO, DVec3::ZERO);
        let (mut length, mut load, mut outflow, mut flow) = (0.0, 0.0, 0.0, 0.0);
        for patch in body.surface.patches.iter().filter(|patch| patch.is_wet || patch.film > 0.0) {
            let (point, pressure) = (solid.centre + patch.offset, hydrostatic(patch.offset));
            let inward = solid.wrench(point, -patch.normal * patch.length);
            lacking += inward * pressure;
            if let Some(opposite) = patch.faces.filter(|_| pressure > 0.0) {
                let other = &self.solids[opposite.solid as usize];
                let approach =
                    patch.normal.dot(solid.velocity_at(point) - other.velocity_at(point));
                area += inward * patch.film;
                length += patch.film * patch.length;
                load += patch.film * patch.length * pressure;
                outflow += patch.film * patch.length * approach;
                flow += patch.film * patch.length * approach.abs();
            }
        }
        let at_rest =
            lacking + solid.inertia? * (solid.acceleration - body.frame_acceleration.extend(0.0));

        // The particles give a part of that already, and in the films they press by p − q too.
        let (mut dry_load, mut mirror_weight) = (load, 0.0);
        let (mut of_excess, mut excess_load) = (DVec3::ZERO, 0.0);
        for touch in touches {
            let pressure = hydrostatic(touch.offset);
            lacking -= touch.per_pressure * pressure + touch.of_mirror;
            dry_load -= touch.film * touch.length * pressure;
            mirror_weight += touch.of_mirror.truncate().length();
            of_excess += touch.per_pressure * (touch.film * (touch.pressure - pressure));
            excess_load += touch.film * touch.length * (touch.pressure - pressure);
        }

        // More than these two is lacking only where fast water has left the open surface.
        let dry_load = dry_load.max(0.0);
        lacking *= ((dry_load + mirror_weight) / lacking.truncate().length()).min(1.0);
        let (pressure, speed) = (load / length, outflow / (2.0 * body.shape.width));
        let stillness = (1.0 - flow / (2.0 * body.shape.width * CREEP * pressure.sqrt())).max(0.0);
        let jammed_load = (dry_load + JAMMING * load) * stillness;
        let jammed = if excess_load > jammed_load { jammed_load / excess_load } else { 1.0 };
        let inflow_loss = (speed.min(0.0).powi(2) / 2.0).min(pressure);
        let calm = (MAX_PRESSURE * self.steady_pressure / head.abs()).min(1.0);
        let whole = (lacking - of_excess * jammed - area * inflow_loss)
            * calm
            * immersion(&body.surface, hydrostatic);
        let along = whole.truncate() - body.shape.across * whole.truncate();
        let force = whole - solid.wrench(solid.centre + body.shape.middle, along);
        (load > 0.0).then(|| force - self.propulsion(body, force, at_rest, pressure))
    }

    /// The part of a force that speeds a body up, unless it goes the way that its weight and buoyancy, `at_rest`, pull.
    fn propulsion(&self, body: &FilmedBody, force: DVec3, at_rest: DVec3, pressure: f64) -> DVec3 {
        let [solid, support] = [body.solid, body.support].map(|each| &self.solids[each as usize]);
        let spin = if solid.is_round { 0.0 } else { solid.velocity.z - support.velocity.z };
        let velocity = (solid.velocity.truncate() - support.velocity_at(solid.centre)).extend(spin);
        // Times the radius of gyration, a spin can be compared with a velocity.
        let scale =
            solid.inertia.map_or(DVec3::ONE, |inertia| (inertia / inertia.x).map(f64::sqrt));
        let (heading, speed) = (velocity * scale).normalize_and_length();
        let downhill = heading.dot((at_rest / scale).normalize_or_zero()) / LEAST_SLOPE;
        let share =
            (1.0 - downhill).clamp(0.0, 1.0) * (speed / (TREMBLING * pressure.sqrt())).min(1.0);
        heading * scale * (heading.dot(force / scale).max(0.0) * share)
    }

    /// Adds those forces to the solids.
    pub(super) fn apply_films(&mut self) {
        self.solids
            .iter_mut()
            .zip(&self.film_forces)
            .for_each(|(solid, force)| solid.force += force);
    }

    /// Call once the solids have all their accelerations, for a substep of length `h`.
    pub(super) fn book_films(&mut self, of_solids: &[DVec3], h: f64) {
        for ((solid, force), acceleration) in
            self.solids.iter().zip(&self.film_forces).zip(of_solids)
        {
            self.work[Account::Numerical] +=
                force.dot(solid.velocity + acceleration * (h / 2.0)) * h;
        }
    }
}
