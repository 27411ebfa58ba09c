//! Two-way coupling of water and rigid bodies, by boundary integrals with a mirrored pressure.
//!
//! A solid stands in for the water that would be in its place. That water would have the particle's
//! own pressure p, extrapolated by the hydrostatic gradient ρ (g − a), where a is the solid's
//! acceleration. With V = ∫ W dA and the moment M = ∫ ∇W ⊗ (x′ − x) dA over the solid, the particle
//! accelerates by
//!
//! ```text
//! −2 (p / ρ) ∇V + M (a − g)
//! ```
//!
//! The solid gets the opposite force at the particle's position, which conserves linear and angular
//! momentum and sums to Archimedes' law. The term in a is an added mass, and is solved implicitly.

use bevy::math::{DMat2, DMat3, DVec2, DVec3};

use super::boundary::BoundaryContact;
use super::{Particle, Water};
use crate::model::Account;

/// The solid that all fixed walls are part of. The bottles come next, and then the balls.
pub const GROUND: u32 = 0;
/// Where p / (ρ c²) is below this, the particle counts as spray and the hydrostatic term fades out.
const SPRAY_PRESSURE: f64 = 2e-4;
/// The coefficient of friction at the free end of a wall.
const FREE_END_FRICTION: f64 = 1.0;

/// A rigid body as the water sees it. Three-vectors hold x, y and an angular part. A mass is given
/// as the area of water that weighs as much.
#[derive(Clone, Copy, Debug, Default)]
pub struct Solid {
    pub centre: DVec2,
    pub velocity: DVec3,
    /// The diagonal of its mass matrix, (m, m, I). `None` if water cannot move it.
    pub inertia: Option<DVec3>,
    /// The acceleration that it would have without the water.
    pub acceleration: DVec3,
    /// A ball's radius as the water sees it. A ball that is put into water grows to its true
    /// radius.
    pub radius: f64,
    /// Water slips round a ball, and cannot turn it.
    pub is_round: bool,
    /// The water's force on it in this substep. `impulse` is from the particles that collide with
    /// it.
    pub force: DVec3,
    pub impulse: DVec3,
    /// The kinetic energy that those collisions dissipated.
    pub dissipated: f64,
    /// The inverse of its mass matrix with the added mass: its change of velocity per unit impulse.
    /// `None` if water cannot move it.
    pub mobility: Option<DMat3>,
}

impl Solid {
    /// The velocity of a point per unit angular velocity of the solid.
    pub(super) fn tangential_arm(&self, point: DVec2) -> DVec2 {
        if self.is_round { DVec2::ZERO } else { (point - self.centre).perp() }
    }

    pub(super) fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.velocity.truncate() + self.tangential_arm(point) * self.velocity.z
    }

    /// The solid's contributions to a particle's relative density, and to its rate of change.
    pub(super) fn density_terms(
        &self,
        particle: &Particle,
        contact: &BoundaryContact,
        sound: f64,
    ) -> [f32; 2] {
        let relative_velocity = particle.velocity - self.velocity_at(particle.position);
        // The particle approaches its mirror image twice as fast as it approaches the wall. The
        // pressure force is doubled likewise. If only one of them were, the wall would add energy.
        let rate =
            2.0 * relative_velocity.dot(contact.normal.rotate(contact.integral.gradient)) / sound;
        [contact.integral.volume as f32, rate as f32]
    }

    /// A force at a point, and its torque.
    pub(super) fn wrench(&self, point: DVec2, force: DVec2) -> DVec3 {
        force.extend(self.tangential_arm(point).dot(force))
    }
}

/// A solid gives a particle an acceleration of `base` + `transfer` × the solid's own acceleration.
/// Both are in the contact's frame of normal and tangent.
pub struct Coupling {
    base: DVec2,
    transfer: DMat2,
    /// [`Solid::tangential_arm`] at the particle, stored so that the whole substep uses one value.
    tangential_arm: DVec2,
}

impl Coupling {
    /// The part of a solid's acceleration, or of a change in its velocity, that the particle gets.
    fn transferred(&self, contact: &BoundaryContact, motion: DVec3) -> DVec2 {
        let at_particle = motion.truncate() + self.tangential_arm * motion.z;
        contact.normal.rotate(self.transfer * contact.local_components(at_particle))
    }

    /// A force at the particle, and its torque on the solid.
    fn wrench(&self, force: DVec2) -> DVec3 {
        force.extend(self.tangential_arm.dot(force))
    }
}

impl Water {
    /// A particle's velocity relative to the solid that it touches.
    pub(super) fn relative_velocity(&self, contact: &BoundaryContact) -> DVec2 {
        let particle = &self.particles[contact.particle as usize];
        particle.velocity - self.solids[contact.solid as usize].velocity_at(particle.position)
    }

    /// The acceleration that a solid gives a particle, as a function of the solid's own.
    fn coupling(&self, contact: &BoundaryContact) -> Coupling {
        let (solid, index) = (&self.solids[contact.solid as usize], contact.particle as usize);
        let (integral, pressure) = (contact.integral, f64::from(self.pressure_terms[index]));
        let submergence = (pressure / SPRAY_PRESSURE).min(1.0);
        let tangential_arm = solid.tangential_arm(self.particles[index].position);
        let centripetal = tangential_arm.perp() * solid.velocity.z.powi(2);
        let transfer = integral.moment * submergence;
        let repulsion =
            2.0 * pressure * self.sound.powi(2) / self.support_radius * integral.gradient;
        Coupling {
            base: transfer * contact.local_components(centripetal - self.gravity) - repulsion,
            transfer,
            tangential_arm,
        }
    }

    /// Adds the solids' forces to the particles, and the particles' to the solids.
    pub fn apply_boundary_forces(&mut self, h: f64) {
        self.couplings =
            self.boundary.contacts.iter().map(|contact| self.coupling(contact)).collect();
        self.apply_free_end_friction(h);
        let accelerations = self.solve_solid_accelerations();
        for (contact, coupling) in self.boundary.contacts.iter().zip(&self.couplings) {
            let (particle, solid) = (
                &self.particles[contact.particle as usize],
                &mut self.solids[contact.solid as usize],
            );
            let induced = coupling.transferred(contact, accelerations[contact.solid as usize]);
            let acceleration = contact.normal.rotate(coupling.base) + induced;
            self.accelerations[contact.particle as usize] += acceleration;
            solid.force -= coupling.wrench(acceleration * particle.area);
        }
    }

    /// Round the free end of a wall, neighbours pass in and out of sight, and under pressure that
    /// keeps the water stirring. A little Coulomb friction there dissipates that motion.
    fn apply_free_end_friction(&mut self, h: f64) {
        let (mut first, damping_rate) = (0, self.sound / self.support_radius);
        for contacts in self.boundary.contacts.chunk_by(|a, b| a.particle == b.particle) {
            let unpaired: DVec2 = contacts
                .iter()
                .map(|contact| contact.normal.rotate(contact.integral.edge_gradient))
                .sum();
            if let Some(index) =
                contacts.iter().position(|contact| contact.integral.edge_gradient != DVec2::ZERO)
            {
                let (contact, relative_velocity) =
                    (&contacts[index], self.relative_velocity(&contacts[index]));
                let pressure =
                    f64::from(self.pressure_terms[contact.particle as usize]) * self.sound;
                let friction = (relative_velocity * damping_rate).clamp_length_max(
                    FREE_END_FRICTION * unpaired.length() * pressure * damping_rate,
                );
                self.couplings[first + index].base -= contact.local_components(friction);
                self.work[Account::Friction] -= self.particles[contact.particle as usize].area
                    * friction.dot(relative_velocity)
                    * h;
            }
            first += contacts.len();
        }
    }

    /// Passes each solid's change of velocity, as computed with its `mobility`, to the particles that
    /// make up its added mass. They also drift by their part of it for `time`. Returns the reaction
    /// impulse on each solid.
    pub fn accelerate_added_masses(&mut self, changes: &[DVec3], time: f64) -> Vec<DVec3> {
        let mut impulses = vec![DVec3::ZERO; changes.len()];
        for (contact, coupling) in self.boundary.contacts.iter().zip(&self.couplings) {
            let solid = contact.solid as usize;
            if changes[solid] != DVec3::ZERO {
                let particle = &mut self.particles[contact.particle as usize];
                let velocity_change = coupling.transferred(contact, changes[solid]);
                particle.velocity += velocity_change;
                particle.position += velocity_change * time;
                impulses[solid] -= coupling.wrench(velocity_change * particle.area);
            }
        }
        impulses
    }

    /// Solves (mass + added mass) a = F for each solid. The water's force on a solid depends on the
    /// solid's acceleration, and treating that explicitly would make a light ball or a thin bottle
    /// unstable.
    fn solve_solid_accelerations(&mut self) -> Vec<DVec3> {
        let uncoupled = |solid: &Solid| {
            solid
                .inertia
                .map(|inertia| (DMat3::from_diagonal(inertia), inertia * solid.acceleration))
        };
        let mut equations: Vec<Option<(DMat3, DVec3)>> =
            self.solids.iter().map(uncoupled).collect();
        for (contact, coupling) in self.boundary.contacts.iter().zip(&self.couplings) {
            let Some((inertia, force)) = &mut equations[contact.solid as usize] else { continue };
            let area = self.particles[contact.particle as usize].area;
            *force -= coupling.wrench(contact.normal.rotate(coupling.base) * area);
            let [x, y, turning] =
                DVec3::AXES.map(|motion| coupling.wrench(coupling.transferred(contact, motion)));
            *inertia += DMat3::from_cols(x, y, turning) * area;
        }
        let solve = |(equation, solid): (Option<(DMat3, DVec3)>, &mut Solid)| {
            solid.mobility = equation.map(|equation| equation.0.inverse()).filter(DMat3::is_finite);
            solid
                .mobility
                .zip(equation)
                .map_or(solid.acceleration, |(mobility, equation)| mobility * equation.1)
        };
        equations.into_iter().zip(&mut self.solids).map(solve).collect()
    }
}
