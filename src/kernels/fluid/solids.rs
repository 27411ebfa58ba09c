//! The forces between water and solids.
//!
//! A solid stands in for the water that would be in its place. That water would have the particle's
//! own pressure p, and more or less by the hydrostatic gradient ρ (g − a), where a is the solid's
//! acceleration. The solid gets the opposite force at the particle's place, which keeps both momenta
//! and adds up to Archimedes' law.

use bevy::math::{DMat2, DMat3, DVec2, DVec3};

use super::shore::Touch;
use super::{Particle, Water};
use crate::model::Account;

/// The solid that all fixed walls are part of. The bottles come next, and then the balls.
pub const GROUND: u32 = 0;
/// Under this share of c², a pressure is too slight to have a gradient: the particle is a loose drop.
const SLIGHT: f64 = 2e-4;
/// The coefficient of friction at the free end of a wall.
const RUBBING: f64 = 1.0;

/// Vectors of three hold x, y and a turning part. Masses are areas of water that weigh as much.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solid {
    pub centre: DVec2,
    pub velocity: DVec3,
    /// Its mass twice, and its moment of inertia. `None` if water cannot move it.
    pub inertia: Option<DVec3>,
    /// What it would have without the water.
    pub acceleration: DVec3,
    /// Of a ball, as the water finds it. One that is put into water grows to its size.
    pub radius: f64,
    /// Water slips round a ball, and cannot turn it.
    pub is_round: bool,
    /// What the water gives it in this substep: a force, and then a blow from the hard stops.
    pub force: DVec3,
    pub blow: DVec3,
    /// The energy that those stops took.
    pub lost: f64,
    /// The change in its velocity from a unit blow, with its skin of water. `None` if it has none.
    pub yielding: Option<DMat3>,
}

impl Solid {
    /// How a point moves when the solid turns by a radian.
    pub(super) fn sweep(&self, point: DVec2) -> DVec2 {
        if self.is_round { DVec2::ZERO } else { (point - self.centre).perp() }
    }

    pub(super) fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity.truncate() + self.sweep(point) * self.velocity.z
    }

    /// Its part in the density of a particle that it touches, and in how fast that grows.
    pub(super) fn crowding(&self, particle: &Particle, touch: &Touch, sound: f64) -> [f32; 2] {
        let slip = particle.velocity - self.velocity_at(particle.position);
        // Its mirror image comes to meet it, so it closes twice as fast. The push is doubled
        // likewise, and were one of them not, the wall would pump energy in.
        let rate = 2.0 * slip.dot(touch.normal.rotate(touch.cover.slope)) / sound;
        [touch.cover.volume as f32, rate as f32]
    }

    /// A force at a point, and its torque.
    pub(super) fn wrench(&self, point: DVec2, force: DVec2) -> DVec3 {
        force.extend(self.sweep(point).dot(force))
    }
}

/// A solid gives a particle an acceleration of `given` + `carried` times its own. Each is along the
/// normal and the tangent.
pub struct Press {
    given: DVec2,
    carried: DMat2,
    /// The solid's [`Solid::sweep`] at the particle, kept so that all of a substep uses the same.
    sweep: DVec2,
}

impl Press {
    /// The part of a solid's acceleration, or of a change in its velocity, that a particle here gets.
    fn carry(&self, touch: &Touch, motion: DVec3) -> DVec2 {
        let there = motion.truncate() + self.sweep * motion.z;
        touch.normal.rotate(self.carried * touch.resolve(there))
    }

    /// A force at the particle, and its torque on the solid.
    fn wrench(&self, force: DVec2) -> DVec3 {
        force.extend(self.sweep.dot(force))
    }
}

impl Water {
    /// A particle's velocity relative to the solid that it touches.
    pub(super) fn slip(&self, touch: &Touch) -> DVec2 {
        let particle = &self.particles[touch.particle as usize];
        particle.velocity - self.solids[touch.solid as usize].velocity_at(particle.position)
    }

    /// What a solid does to a particle.
    fn press(&self, touch: &Touch) -> Press {
        let (solid, index) = (&self.solids[touch.solid as usize], touch.particle as usize);
        let (cover, pressure) = (touch.cover, f64::from(self.pushes[index]));
        let immersed = (pressure / SLIGHT).min(1.0);
        let sweep = solid.sweep(self.particles[index].position);
        let inward = sweep.perp() * solid.velocity.z.powi(2);
        let carried = cover.borne * immersed;
        let push = 2.0 * pressure * self.sound.powi(2) / self.reach * cover.slope;
        Press { given: carried * touch.resolve(inward - self.gravity) - push, carried, sweep }
    }

    /// Adds the solids' forces to the particles, and the particles' to the solids.
    pub fn press_solids(&mut self, h: f64) {
        self.presses = self.shore.touches.iter().map(|touch| self.press(touch)).collect();
        self.rub_on_free_ends(h);
        let accelerations = self.foresee_solids();
        for (touch, press) in self.shore.touches.iter().zip(&self.presses) {
            let (particle, solid) =
                (&self.particles[touch.particle as usize], &mut self.solids[touch.solid as usize]);
            let carried = press.carry(touch, accelerations[touch.solid as usize]);
            let pushed = touch.normal.rotate(press.given) + carried;
            self.accelerations[touch.particle as usize] += pushed;
            solid.force -= press.wrench(pushed * particle.area);
        }
    }

    /// Round the free end of a wall, neighbours flick in and out of sight, and under pressure that
    /// keeps the water stirring. A little friction there takes it out again.
    fn rub_on_free_ends(&mut self, h: f64) {
        let (mut first, quickest) = (0, self.sound / self.reach);
        for touches in self.shore.touches.chunk_by(|a, b| a.particle == b.particle) {
            let unpaired: DVec2 =
                touches.iter().map(|touch| touch.normal.rotate(touch.cover.edges)).sum();
            if let Some(index) = touches.iter().position(|touch| touch.cover.edges != DVec2::ZERO) {
                let (touch, slip) = (&touches[index], self.slip(&touches[index]));
                let pressure = f64::from(self.pushes[touch.particle as usize]) * self.sound;
                let rub = (slip * quickest)
                    .clamp_length_max(RUBBING * unpaired.length() * pressure * quickest);
                self.presses[first + index].given -= touch.resolve(rub);
                self.work[Account::Friction] -=
                    self.particles[touch.particle as usize].area * rub.dot(slip) * h;
            }
            first += touches.len();
        }
    }

    /// Gives a solid's skin its share of a change in velocity that was worked out by its `yielding`.
    /// The skin also moves by that for `time`. Returns the blow that the solid gets.
    pub fn jolt_skin(&mut self, index: usize, change: DVec3, time: f64) -> DVec3 {
        let mut blow = DVec3::ZERO;
        for (touch, press) in self
            .shore
            .touches
            .iter()
            .zip(&self.presses)
            .filter(|each| each.0.solid as usize == index)
        {
            let particle = &mut self.particles[touch.particle as usize];
            let share = press.carry(touch, change);
            particle.velocity += share;
            particle.position += share * time;
            blow -= press.wrench(share * particle.area);
        }
        blow
    }

    /// The force on a solid depends on its acceleration: it carries a skin of water along. Solving
    /// for both at once is what keeps a light ball or a thin bottle from rattling itself apart.
    fn foresee_solids(&mut self) -> Vec<DVec3> {
        let alone = |solid: &Solid| {
            solid
                .inertia
                .map(|inertia| (DMat3::from_diagonal(inertia), inertia * solid.acceleration))
        };
        let mut laws: Vec<Option<(DMat3, DVec3)>> = self.solids.iter().map(alone).collect();
        for (touch, press) in self.shore.touches.iter().zip(&self.presses) {
            let Some((inertia, force)) = &mut laws[touch.solid as usize] else { continue };
            let area = self.particles[touch.particle as usize].area;
            *force -= press.wrench(touch.normal.rotate(press.given) * area);
            let [x, y, turning] =
                DVec3::AXES.map(|motion| press.wrench(press.carry(touch, motion)));
            *inertia += DMat3::from_cols(x, y, turning) * area;
        }
        let solve = |(law, solid): (Option<(DMat3, DVec3)>, &mut Solid)| {
            solid.yielding = law.map(|law| law.0.inverse()).filter(DMat3::is_finite);
            solid.yielding.zip(law).map_or(solid.acceleration, |(yielding, law)| yielding * law.1)
        };
        laws.into_iter().zip(&mut self.solids).map(solve).collect()
    }
}
