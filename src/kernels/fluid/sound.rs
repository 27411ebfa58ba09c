//! Chooses the artificial speed of sound c, and from it the substep h by the CFL condition.
//!
//! Real water's 1,500 m/s would take thousands of substeps to a step. A pressure p compresses water
//! by p / (ρ c²), so c need only be high enough to keep that small. With the support radius H:
//!
//! ```text
//! 1 / h ≥ c / (CFL_NUMBER · H) + ν / (MAX_DIFFUSION_NUMBER · H²)
//! ```

use bevy::math::DVec2;

use super::pools::Pools;
use super::{Water, stress};
use crate::model::Account;

/// The CFL number c h / H: the support radii that sound may cross in a substep.
const CFL_NUMBER: f64 = 0.6;
/// The largest diffusion number ν h / H² at which explicit viscosity does not overshoot.
pub const MAX_DIFFUSION_NUMBER: f64 = 0.03;
/// The most by which the internal pressure of surface tension may compress the water.
pub const MAX_TENSION: f64 = 0.02;
/// The time constant, in seconds, over which past pressures and speeds are smoothed.
const SMOOTHING_TIME: f64 = 0.5;
/// Water that is compressed by more than this fraction, for this many steps in a row, is being
/// crushed.
const CRUSH_LIMIT: (f64, u32) = (0.08, 12);

/// The water's recent pressure and speed, both as squared speeds, from which c is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stress {
    /// Twice the mean pressure, which is g times the depth in a still tank.
    pub head: f64,
    /// The mean square of its speed relative to the solids that it touches.
    pub rush: f64,
    /// The last speed of sound, if there was one.
    pub sound: Option<f64>,
    /// The number of steps in a row for which its compression has exceeded the limit.
    pub squeezed: u32,
}

impl Stress {
    pub fn of(water: &Pools) -> Self {
        let (area, pressure) = water.particles().fold((0.0, 0.0), |sums, each| {
            (sums.0 + each.area, sums.1 + each.area * each.pressure.abs())
        });
        Self { head: 2.0 * pressure / area, ..Self::default() }
    }

    /// The speed of sound that suits this area of water, if nothing strikes it.
    fn usual_sound(self, area: f64, gravity: f64) -> f64 {
        10.0 * self.head.max(self.rush).max(gravity * area.sqrt()).sqrt()
    }

    pub fn is_crushing(self) -> bool {
        self.squeezed >= CRUSH_LIMIT.1
    }

    /// Updates the record with the step that has just been made. The head leaves out the pressure of overfilled
    /// bottles, whose water would be compressed no less if it were stiffer.
    pub fn after(self, water: &Pools, overfill_pressure: f64, step: f64) -> Self {
        let (now, blend, sound) = (Self::of(water), step / (step + SMOOTHING_TIME), water[0].sound);
        let slips = water.iter().flat_map(|pool| {
            pool.boundary
                .contacts
                .iter()
                .map(|contact| pool.relative_velocity(contact).length_squared())
        });
        let slip_squared = slips.clone().sum::<f64>() / slips.count().max(1) as f64;
        let is_squeezed = now.head / 2.0 > CRUSH_LIMIT.0 * sound * sound;
        Self {
            squeezed: if is_squeezed { self.squeezed + 1 } else { 0 },
            head: self.head + blend * ((now.head - 2.0 * overfill_pressure).max(0.0) - self.head),
            sound: Some(sound),
            rush: slip_squared.max(self.rush * (1.0 - blend / 2.0)),
        }
    }
}

impl Pools {
    /// `impact_speed` is the highest speed at which a solid approaches the water. Up to `usual_rate`
    /// substeps a second, c stays ten times the speed of the flow, and it never takes more than
    /// `max_rate`. Returns whether those limits let the water be compressed by more than 1% on the whole.
    pub fn choose_sound(
        &mut self,
        stress: Stress,
        gravity: f64,
        impact_speed: f64,
        [usual_rate, max_rate]: [f64; 2],
    ) -> bool {
        let (coarsest, finest) = (&self[0], &self[self.len() - 1]);
        let area: f64 = self.iter().map(|pool| pool.area).sum();
        let speed_at = |rate: f64| CFL_NUMBER * finest.support_radius * rate;
        let at_rest = (10.0 * (gravity * area.sqrt()).sqrt()).max(finest.sound_for_tension());
        // The internal pressure of surface tension is the same everywhere, and drives no flow.
        let flow = (stress.head - 2.0 * coarsest.internal_pressure()).max(stress.rush).sqrt();
        // Violent flow is allowed to compress more, so that it still runs in real time.
        let violent = (5.0 * stress.head.sqrt()).max(3.0 * stress.rush.sqrt().max(impact_speed));
        let wanted =
            at_rest.max(violent).max((10.0 * flow.max(impact_speed)).min(speed_at(usual_rate)));
        // The pressure is kept as c changes, so stiffer water holds less energy. It is raised gradually.
        let allowed = stress
            .sound
            .map_or(f64::INFINITY, |last| (1.1 * last).max(at_rest).max(3.0 * impact_speed));
        let sound = wanted.min(allowed).max(speed_at(max_rate / 500.0)).min(speed_at(max_rate));
        // It is compressed by its mean pressure, which is half the head, and by its rush against solids.
        let squeezing = (stress.head / 2.0 - coarsest.internal_pressure()).max(stress.rush);
        let is_soft = wanted.min(speed_at(max_rate)) < 10.0 * squeezing.sqrt();
        let [before, after] = [stress.sound, Some(sound)].map(|sound| {
            compression_energy(
                self.particles().map(|each| (each.area, each.pressure)),
                (sound, gravity),
            )
        });
        self[0].work[Account::Numerical] += after - before;
        let steady = stress.head.max(gravity * area.sqrt());
        self.iter_mut().for_each(|pool| (pool.sound, pool.steady_pressure) = (sound, steady));
        is_soft
    }
}

impl Water {
    /// The least speed of sound that can bear the surface tension.
    fn sound_for_tension(&self) -> f64 {
        (self.internal_pressure() / MAX_TENSION).sqrt()
    }

    /// Whether its viscosity or its surface tension needs more substeps a second than this.
    pub fn outruns(&self, rate: f64) -> bool {
        self.properties.viscosity > MAX_DIFFUSION_NUMBER * self.support_radius.powi(2) * rate
            || self.sound < self.sound_for_tension()
    }

    /// The substeps a second that the water needs.
    /// `inverse_mass` is that of the lightest solid, with mass measured as an area of water. A
    /// solid as light as a few particles recoils from them, and so oscillates faster than they do.
    pub fn substep_rate(&self, inverse_mass: f64) -> f64 {
        let frequency_factor = 1.0 + (inverse_mass * self.support_radius.powi(2)).min(1.0);
        frequency_factor * self.sound / (CFL_NUMBER * self.support_radius)
            + self.properties.viscosity / (MAX_DIFFUSION_NUMBER * self.support_radius.powi(2))
    }
}

/// The energy of compression of particles with these areas and pressures, for an areal density of 1 kg/m².
/// Before the first step there is no speed of sound, and the usual one stands in.
pub fn compression_energy(
    particles: impl Iterator<Item = (f64, f64)> + Clone,
    (sound, gravity): (Option<f64>, f64),
) -> f64 {
    let usual = || {
        let sums: DVec2 =
            particles.clone().map(|(area, pressure)| DVec2::new(area, area * pressure.abs())).sum();
        Stress { head: 2.0 * sums.y / sums.x, ..Stress::default() }.usual_sound(sums.x, gravity)
    };
    let stiffness = sound.unwrap_or_else(usual).powi(2);
    let of_each = particles.filter(|each| each.1 != 0.0).map(|(area, pressure)| {
        area * stiffness * f64::from(stress::compression_energy((pressure / stiffness) as f32))
    });
    of_each.sum()
}
