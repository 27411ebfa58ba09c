//! Two-way coupling of water and rigid bodies, by boundary integrals with a mirrored pressure.
//!
//! A solid stands in for the water that would be in its place. That water would have the particle's
//! own pressure p, extrapolated by its gradient. With V = ∫ W dA and the moment M = ∫ ∇W ⊗ (x′ − x) dA
//! over the solid, the particle accelerates by
//!
//! ```text
//! −2 (p / ρ) ∇V − M ∇p / ρ
//! ```
//!
//! Toward the solid the gradient is ρ (g − a), where a is the solid's acceleration. That term is an added mass, and
//! is solved implicitly. Along the solid, the gradient is inferred from the force that the particle feels.
//!
//! The solid gets the opposite force at the particle's position, which conserves linear and angular
//! momentum and sums to Archimedes' law.

mod free_ends;

use bevy::math::{DMat2, DMat3, DVec2, DVec3, Vec2, Vec3Swizzles};
use rayon::prelude::*;

use super::Water;
use super::boundary::BoundaryContact;
use super::forces::leapfrog_work;
use super::solids::Solid;
use super::stress::Symmetric;
use crate::kernels::parallel;
use crate::model::Account;

/// Where p / (ρ c²) is below this, the particle counts as spray and the hydrostatic term fades out.
const SPRAY_PRESSURE: f64 = 2e-4;
/// A particle that approaches a solid at u feels the pressure ρ u min(c, this × u), as from a Riemann solver with
/// a limiter (Zhang, Hu and Adams, 2017). Waves do not feel it, and a light, fast ball is stopped before it sinks in.
const IMPACT_DAMPING: f64 = 3.0;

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
        contact.normal.rotate(self.transfer * contact.local_components(self.at_particle(motion)))
    }

    fn at_particle(&self, motion: DVec3) -> DVec2 {
        motion.truncate() + self.tangential_arm * motion.z
    }

    /// A force at the particle, and its torque on the solid.
    fn wrench(&self, force: DVec2) -> DVec3 {
        force.extend(self.tangential_arm.dot(force))
    }
}

impl Water {
    /// Adds the solids' forces to the particles, and the particles' to the solids.
    pub fn apply_boundary_forces(&mut self, h: f64, ends_step: bool) {
        self.apply_films();
        self.find_couplings(h);
        self.apply_free_end_friction(h);
        self.accelerations.iter_mut().zip(&self.cohesion).for_each(|(sum, pull)| *sum += pull);
        let mut of_solids = self.solve_solid_accelerations();
        let mut pushes = vec![DVec2::ZERO; self.couplings.len()];
        self.exchange_forces(&mut pushes, |contact, coupling| {
            contact.normal.rotate(coupling.base)
                + coupling.transferred(contact, of_solids[contact.solid as usize])
        });
        if let Some(changes) = self.apply_wall_law(&of_solids, h, ends_step) {
            self.exchange_forces(&mut pushes, |contact, coupling| {
                coupling.transferred(contact, changes[contact.solid as usize])
            });
            of_solids.iter_mut().zip(changes).for_each(|(whole, change)| *whole += change);
        }
        let rows = self.boundary.contacts.iter().zip(&self.couplings).zip(pushes);
        let power = rows.map(|((contact, coupling), push)| {
            let index = contact.particle as usize;
            let gain =
                self.accelerations[index] - coupling.at_particle(of_solids[contact.solid as usize]);
            self.particles[index].area
                * push.dot(self.relative_velocity(contact) + gain * (h / 2.0))
        });
        self.work[Account::Numerical] += power.sum::<f64>() * h;
        self.book_films(&of_solids, h);
        self.book_cohesion(&of_solids, h);
    }

    fn find_couplings(&mut self, h: f64) {
        let heaviness = self.heaviness();
        let of_chunks = parallel::map(self.boundary.searches.par_iter(), 1, |search| {
            let mut couplings = Vec::with_capacity(search.contacts.len());
            for contacts in search.contacts.chunk_by(|a, b| a.particle == b.particle) {
                let felt = self.inferred_acceleration(contacts);
                couplings.extend(contacts.iter().map(|contact| {
                    self.coupling(contact, felt, heaviness[contact.solid as usize], h)
                }));
            }
            couplings
        });
        self.couplings.clear();
        self.couplings.extend(of_chunks.into_iter().flatten());
    }

    /// For each solid, a share from 0 to 1 of its mass against that of its mirror water. The reaction of an inferred
    /// force would toss a light solid about, so along that one the gradient is hydrostatic too.
    ///
    /// The same goes for its moment of inertia. A small plate's is far less than that of the mirror water round it,
    /// and taking that from its added mass would leave it a negative one.
    fn heaviness(&self) -> Vec<f64> {
        let mut mirrored = vec![DVec2::ZERO; self.solids.len()];
        for contact in &self.boundary.contacts {
            let (particle, solid) =
                (&self.particles[contact.particle as usize], contact.solid as usize);
            let lever = self.solids[solid].wrench(particle.position, contact.normal.perp()).z;
            mirrored[solid] +=
                particle.area * contact.integral.volume * DVec2::new(1.0, lever * lever);
        }
        let share = |(solid, mirrored): (&Solid, DVec2)| {
            solid
                .inertia
                .map_or(1.0, |inertia| (1.0 - (mirrored / inertia.xz()).max_element()).max(0.0))
        };
        self.solids.iter().zip(mirrored).map(share).collect()
    }

    /// −∇p / ρ at a particle with these contacts. It feels I − M times that from its neighbours and their images.
    fn inferred_acceleration(&self, contacts: &[BoundaryContact]) -> DVec2 {
        let particle = contacts[0].particle;
        let mut felt = self.accelerations[particle as usize] - self.gravity;
        let (mut open, repulsion) =
            (Symmetric::IDENTITY, 2.0 * self.acting_pressure(particle) / self.support_radius);
        for contact in contacts {
            felt -= contact.gradient() * repulsion;
            open = open + contact.moment() * -1.0;
        }
        Vec2::from(open.regularised_inverse().times(felt.as_vec2().into())).as_dvec2()
    }

    /// The acceleration that a solid gives a particle, as a function of the solid's own.
    fn coupling(
        &self,
        contact: &BoundaryContact,
        inferred: DVec2,
        heaviness: f64,
        h: f64,
    ) -> Coupling {
        let (solid, index) = (&self.solids[contact.solid as usize], contact.particle as usize);
        let (integral, pressure) = (contact.integral, self.acting_pressure(contact.particle));
        let repulsion = 2.0 * pressure / self.support_radius * integral.gradient;

        let along = integral.volume * heaviness;
        let added_mass =
            (integral.moment - DMat2::from_diagonal(DVec2::Y * along)) * self.submergence(pressure);
        let tangential_arm = solid.tangential_arm(self.particles[index].position);
        let centripetal = tangential_arm.perp() * solid.velocity.z.powi(2);
        let weight = self.gravity + self.cohesion.get(index).unwrap_or(&DVec2::ZERO);
        let hydrostatic = added_mass * contact.local_components(centripetal - weight);

        let approach = contact.normal.dot(self.relative_velocity(contact)).max(0.0);
        let impedance = (IMPACT_DAMPING * approach).min(self.sound);
        let rate = 2.0 * impedance * integral.gradient.x.max(0.0) / self.support_radius;
        let damping = rate / (1.0 + rate * h);
        Coupling {
            base: hydrostatic - repulsion
                + DVec2::new(-damping * approach, along * contact.normal.perp_dot(inferred)),
            transfer: added_mass + DMat2::from_diagonal(DVec2::X * (damping * h)),
            tangential_arm,
        }
    }

    /// It goes from 0 for spray to 1 for a particle under pressure.
    pub(super) fn submergence(&self, pressure: f64) -> f64 {
        (pressure.abs() / (SPRAY_PRESSURE * self.sound.powi(2))).min(1.0)
    }

    /// Gives each contact's particle an acceleration and its solid the reaction, and adds it to `pushes`.
    fn exchange_forces(
        &mut self,
        pushes: &mut [DVec2],
        push_of: impl Fn(&BoundaryContact, &Coupling) -> DVec2,
    ) {
        for ((contact, coupling), sum) in
            self.boundary.contacts.iter().zip(&self.couplings).zip(pushes)
        {
            let (push, index) = (push_of(contact, coupling), contact.particle as usize);
            *sum += push;
            self.accelerations[index] += push;
            self.solids[contact.solid as usize].force -=
                coupling.wrench(push * self.particles[index].area);
        }
    }

    /// Passes each solid's change of velocity, as computed with its `mobility`, to the particles that
    /// make up its added mass. They drift with it for that solid's times in `drifts`, to make up what they have
    /// missed in this substep of length `h`. Adds the reaction to each solid's `impulses`.
    pub fn accelerate_added_masses(
        &mut self,
        (changes, drifts): (&[DVec3], &[DVec3]),
        impulses: &mut [DVec3],
        h: f64,
    ) {
        if changes.iter().all(|&change| change == DVec3::ZERO) {
            return;
        }
        for (contact, coupling) in self.boundary.contacts.iter().zip(&self.couplings) {
            let solid = contact.solid as usize;
            if changes[solid] != DVec3::ZERO {
                let particle = &mut self.particles[contact.particle as usize];
                let velocity_change = coupling.transferred(contact, changes[solid]);
                let shift = coupling.transferred(contact, changes[solid] * drifts[solid]);
                self.work[Account::Numerical] += particle.area
                    * (velocity_change.dot(particle.velocity + velocity_change / 2.0)
                        + leapfrog_work(self.gravity, velocity_change, shift, h));
                particle.velocity += velocity_change;
                particle.position += shift;
                impulses[solid] -= coupling.wrench(velocity_change * particle.area);
            }
        }
    }

    /// Solves (mass + added mass) a = F for each solid. The water's force on a solid depends on the
    /// solid's acceleration, and treating that explicitly would make a light ball or a thin bottle
    /// unstable.
    fn solve_solid_accelerations(&mut self) -> Vec<DVec3> {
        let uncoupled = |solid: &Solid| {
            solid.inertia.map(|inertia| {
                (DMat3::from_diagonal(inertia), inertia * solid.acceleration + solid.force)
            })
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
