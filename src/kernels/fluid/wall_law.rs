//! The drag of the boundary layers on solids, and on the front and back faces of the flat world.
//!
//! In water those layers are a fraction of a millimetre thick, so a wall law stands in for them. A steady
//! flow u at a distance d from a wall has the stress k u. Here k is ν / d, or that of Blasius's one-seventh
//! power law if the flow is turbulent. A flow that changes has the stress of Stokes's layer as well:
//!
//! ```text
//! τ / ρ = √(ν / π) ∫ (du/dt′) / √(t − t′) dt′,   which is √(i ν ω) u at the angular frequency ω
//! ```
//!
//! That integral over the past is a sum of exponentials, Σ w (u − ū), where each ū is a running mean
//! that follows u at a rate λ, and w = √(ν λ) ln 10 / π for rates a factor of ten apart.

use std::f64::consts::{FRAC_PI_2, LN_10, PI};

use bevy::math::{DMat3, DVec2, DVec3};

use super::Water;
use super::solids::{GROUND, Solid};
use crate::model::{Account, LayerMemory};

/// The rates λ, in 1/s. They give the stress to a few percent, for ω from 1 to 100 rad/s.
const RATES: [f64; 4] = [0.3, 3.0, 30.0, 300.0];
/// The power law holds above this Reynolds number u d / ν, where it equals the laminar law.
const TURBULENT_REYNOLDS: f64 = 157.4;
/// The drag of thin layers is weak, so several substeps share one impulse of it. That may take this share of a
/// particle's slip, and stand for at most this time in seconds.
const SHARED_IMPULSE: (f64, f64) = (0.03, 0.6 / RATES[3]);

#[derive(Clone)]
pub struct WallLaw {
    /// The distance between the faces.
    pub thickness: f64,
    /// By each particle's `origin`: the solid whose faces it is between, and its running means.
    pub frames: Vec<u32>,
    pub memories: Vec<LayerMemory>,
    /// The time for which no drag has been given yet.
    owed: f64,
    /// Room for those of a substep.
    drags: Vec<Drag>,
}

impl WallLaw {
    /// Each particle's frame is the ground.
    pub fn new(thickness: f64, memories: Vec<LayerMemory>) -> Self {
        Self {
            thickness,
            frames: vec![GROUND; memories.len()],
            memories,
            owed: 0.0,
            drags: Vec::new(),
        }
    }
}

/// The coefficient k of a steady flow, in m/s.
fn steady_coefficient(viscosity: f64, speed: f64, distance: f64) -> f64 {
    let excess = speed * distance / (viscosity * TURBULENT_REYNOLDS);
    viscosity / distance * if excess > 1.0 { (excess * excess.sqrt()).sqrt() } else { 1.0 }
}

/// The weights w at a distance from a wall. Layers thicker than that are part of the steady law.
fn weights(viscosity: f64, distance: f64) -> [f64; 4] {
    let (slowest, band) = (FRAC_PI_2 * viscosity.sqrt() / distance, 10_f64.sqrt().sqrt());
    RATES.map(f64::sqrt).map(|root| {
        let share = ((root * band - slowest) / (root * (band - band.recip()))).clamp(0.0, 1.0);
        viscosity.sqrt() * root * LN_10 / PI * share
    })
}

/// An acceleration of a particle, `bias` − `rate` × its velocity past a solid at the end of the substep.
#[derive(Clone, Copy)]
struct Drag {
    particle: usize,
    solid: usize,
    /// The velocity of the solid's material at the particle, per unit of its spin.
    arm: DVec2,
    rate: f64,
    bias: DVec2,
    belt: DVec2,
}

impl Water {
    /// Call once all other accelerations are known, with those of the solids. The drag is implicit, since that
    /// of honey can stop a particle within a substep. Returns what it adds to each solid's acceleration.
    pub(super) fn apply_wall_law(
        &mut self,
        of_solids: &[DVec3],
        h: f64,
        ends_step: bool,
    ) -> Option<Vec<DVec3>> {
        let viscosity = self.properties.viscosity;
        let is_due = |law: &mut WallLaw| {
            // The drag is strongest in the row by a wall, or else between close faces.
            let depth = (self.support_radius / 4.0).min(law.thickness / 2.0);
            let strongest =
                (3.0 * viscosity / depth + weights(viscosity, depth).iter().sum::<f64>()) / depth;
            law.owed += h;
            viscosity > 0.0
                && (ends_step || law.owed + h > SHARED_IMPULSE.1.min(SHARED_IMPULSE.0 / strongest))
        };
        let mut law = self.wall_law.take_if(is_due)?;
        let duration = std::mem::take(&mut law.owed);
        let mut drags = std::mem::take(&mut law.drags);
        drags.clear();
        self.list_drags(&mut law, (duration, duration / h), &mut drags);
        let changes = self.solve_recoil(&drags, of_solids, h);
        for drag in &drags {
            let area = self.particles[drag.particle].area;
            let push = self.push_of(drag, of_solids[drag.solid] + changes[drag.solid], h);

            self.accelerations[drag.particle] += push;
            self.solids[drag.solid].force -= (push * area).extend(drag.arm.dot(push * area));
            let mean_slip = self.slip(drag, of_solids[drag.solid] + changes[drag.solid], h / 2.0);
            self.work[Account::Viscosity] += area * push.dot(mean_slip) * h;
            self.work[Account::Belts] += area * push.dot(drag.belt) * h;
        }
        self.wall_law = Some(WallLaw { drags, ..law });
        Some(changes)
    }

    /// A particle's velocity past a solid that has this acceleration, a time from now.
    #[inline(always)]
    fn slip(&self, drag: &Drag, of_solid: DVec3, time: f64) -> DVec2 {
        let (particle, solid) = (&self.particles[drag.particle], &self.solids[drag.solid]);
        let motion = solid.velocity + of_solid * time;
        particle.velocity + self.accelerations[drag.particle] * time
            - motion.truncate()
            - drag.arm * motion.z
            - drag.belt
    }

    #[inline(always)]
    fn push_of(&self, drag: &Drag, of_solid: DVec3, h: f64) -> DVec2 {
        (drag.bias - self.slip(drag, of_solid, h) * drag.rate) / (1.0 + drag.rate * h)
    }

    /// Those of a `duration` that is so many `substeps`. It also advances the running means.
    fn list_drags(
        &self,
        law: &mut WallLaw,
        (duration, substeps): (f64, f64),
        drags: &mut Vec<Drag>,
    ) {
        let (viscosity, radius) = (self.properties.viscosity, self.support_radius);
        // Between two faces, the mean flow of Poiseuille's profile has the stress 6 ν u / b.
        let (from_face, per_thickness) = (law.thickness / 6.0, 2.0 * substeps / law.thickness);
        let of_faces = weights(viscosity, from_face);
        let blends = RATES.map(|rate| -libm::expm1(-rate * duration));
        let past = |weights: [f64; 4], memory: &LayerMemory| {
            memory
                .0
                .iter()
                .zip(weights)
                .map(|(mean, weight)| mean.as_dvec2() * weight)
                .sum::<DVec2>()
        };
        for (index, particle) in self.particles.iter().enumerate() {
            let (solid, memory) = (
                law.frames[particle.origin as usize] as usize,
                &mut law.memories[particle.origin as usize],
            );
            let slip = particle.velocity - self.solids[solid].velocity_at(particle.position);
            for (mean, blend) in memory.0.iter_mut().zip(blends) {
                *mean += (slip.as_vec2() - *mean) * blend as f32;
            }
            let steady = steady_coefficient(viscosity, slip.length(), from_face);
            let bias =
                (past(of_faces, memory) - slip * of_faces.iter().sum::<f64>()) * per_thickness;
            drags.push(Drag {
                particle: index,
                solid,
                arm: (particle.position - self.solids[solid].centre).perp(),
                rate: steady * per_thickness,
                bias,
                belt: DVec2::ZERO,
            });
        }
        let of_walls = weights(viscosity, radius / 6.0);
        for contact in &self.boundary.contacts {
            let (index, solid) = (contact.particle as usize, &self.solids[contact.solid as usize]);
            let (particle, belt) =
                (&self.particles[index], contact.lining(&self.linings, solid).belt);
            // A link does not turn with its balls.
            let arm = if contact.is_on_link {
                DVec2::ZERO
            } else {
                (particle.position - solid.centre).perp()
            };
            let slip =
                particle.velocity - solid.velocity.truncate() - arm * solid.velocity.z - belt;
            // The particles within a support radius share the wall's stress, and their mirror images' too.
            let per_depth = 2.0 * substeps * contact.integral.gradient.x.max(0.0)
                / (radius * (1.0 - contact.integral.volume.min(0.5)));
            let distance = (contact.distance * radius).max(particle.area.sqrt() / 4.0);
            let steady = steady_coefficient(viscosity, slip.length(), distance);
            // Its memory is of the flow past its own frame, and says nothing of any other solid.
            let is_frame =
                contact.solid == law.frames[particle.origin as usize] && belt == DVec2::ZERO;
            let unsteady = past(of_walls, &law.memories[particle.origin as usize])
                - slip * of_walls.iter().sum::<f64>();
            let bias = if is_frame { unsteady * per_depth } else { DVec2::ZERO };
            drags.push(Drag {
                particle: index,
                solid: contact.solid as usize,
                arm,
                rate: steady * per_depth,
                bias,
                belt,
            });
        }
    }

    /// Solves (M + h D) Δa = F for each solid that can move, where D is the matrix of its drag.
    fn solve_recoil(&self, drags: &[Drag], of_solids: &[DVec3], h: f64) -> Vec<DVec3> {
        let mut sums = vec![(DMat3::ZERO, DVec3::ZERO); self.solids.len()];
        for drag in drags.iter().filter(|drag| self.solids[drag.solid].mobility.is_some()) {
            let (particle, (damping, force)) =
                (&self.particles[drag.particle], &mut sums[drag.solid]);
            let arm = drag.arm;
            let push = self.push_of(drag, of_solids[drag.solid], h) * particle.area;
            *force -= push.extend(arm.dot(push));
            let shape = DMat3::from_cols(
                DVec2::X.extend(arm.x),
                DVec2::Y.extend(arm.y),
                arm.extend(arm.length_squared()),
            );
            *damping += shape * (particle.area * drag.rate * h / (1.0 + drag.rate * h));
        }
        let solve = |(solid, (damping, force)): (&Solid, (DMat3, DVec3))| {
            solid.mobility.map_or(DVec3::ZERO, |mobility| {
                (DMat3::IDENTITY + mobility * damping).inverse() * (mobility * force)
            })
        };
        self.solids.iter().zip(sums).map(solve).collect()
    }
}
