//! Chooses the artificial speed of sound c, and from it the substep h by the CFL condition.
//!
//! Real water's 1,500 m/s would take thousands of substeps to a step. A pressure p compresses water
//! by p / (ρ c²), so c need only be high enough to keep that small. With the support radius H:
//!
//! ```text
//! 1 / h ≥ c / (CFL_NUMBER · H) + ν / (MAX_DIFFUSION_NUMBER · H²)
//! ```

use super::Water;

/// The CFL number c h / H: the support radii that sound may cross in a substep.
const CFL_NUMBER: f64 = 0.6;
/// The largest diffusion number ν h / H² at which explicit viscosity does not overshoot.
pub const MAX_DIFFUSION_NUMBER: f64 = 0.03;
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
    pub fn of(water: &Water) -> Self {
        let rows = water.particles.iter().zip(&water.pressures);
        let (area, pressure) = rows.fold((0.0, 0.0), |sums, (each, pressure)| {
            (sums.0 + each.area, sums.1 + each.area * pressure)
        });
        Self { head: 2.0 * pressure / area, ..Self::default() }
    }

    pub fn is_crushing(self) -> bool {
        self.squeezed >= CRUSH_LIMIT.1
    }

    /// Updates the record with the step that has just been made.
    pub fn after(self, water: &Water, step: f64) -> Self {
        let (now, blend) = (Self::of(water), step / (step + SMOOTHING_TIME));
        let contacts = &water.boundary.contacts;
        let slip_squared = contacts
            .iter()
            .map(|contact| water.relative_velocity(contact).length_squared())
            .sum::<f64>()
            / contacts.len().max(1) as f64;
        let is_squeezed = now.head / 2.0 > CRUSH_LIMIT.0 * water.sound.powi(2);
        Self {
            squeezed: if is_squeezed { self.squeezed + 1 } else { 0 },
            head: self.head + blend * (now.head - self.head),
            sound: Some(water.sound),
            rush: slip_squared.max(self.rush * (1.0 - blend / 2.0)),
        }
    }
}

impl Water {
    /// `impact_speed` is the highest speed at which a solid approaches the water. Up to `usual_rate`
    /// substeps a second, c stays ten times the speed of the flow, and it never takes more than
    /// `max_rate`. Returns whether those limits have held c below that.
    pub fn choose_sound(
        &mut self,
        stress: Stress,
        gravity: f64,
        impact_speed: f64,
        [usual_rate, max_rate]: [f64; 2],
    ) -> bool {
        let area: f64 = self.particles.iter().map(|particle| particle.area).sum();
        let speed_at = |rate: f64| CFL_NUMBER * self.support_radius * rate;
        let at_rest = 10.0 * (gravity * area.sqrt()).sqrt();
        let flow = stress.head.max(stress.rush).sqrt();
        // Violent flow is allowed to compress more, so that it still runs in real time.
        let violent = (5.0 * stress.head.sqrt()).max(3.0 * stress.rush.sqrt().max(impact_speed));
        let wanted =
            at_rest.max(violent).max((10.0 * flow.max(impact_speed)).min(speed_at(usual_rate)));
        // Raising c adds energy to compressed water, so c is raised gradually.
        let allowed = stress
            .sound
            .map_or(f64::INFINITY, |last| (1.1 * last).max(at_rest).max(3.0 * impact_speed));
        self.sound = wanted.min(allowed).max(speed_at(max_rate / 500.0)).min(speed_at(max_rate));
        wanted.min(speed_at(max_rate)) < 10.0 * flow
    }

    /// The substeps a second that the water needs, for a kinematic viscosity in m²/s.
    /// `inverse_mass` is that of the lightest solid, with mass measured as an area of water. A
    /// solid as light as a few particles recoils from them, and so oscillates faster than they do.
    pub fn substep_rate(&self, viscosity: f64, inverse_mass: f64) -> f64 {
        let frequency_factor = 1.0 + (inverse_mass * self.support_radius.powi(2)).min(1.0);
        frequency_factor * self.sound / (CFL_NUMBER * self.support_radius)
            + viscosity / (MAX_DIFFUSION_NUMBER * self.support_radius.powi(2))
    }
}
