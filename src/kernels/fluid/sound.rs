//! Chooses the speed of sound, and with it the substep.
//!
//! Real water's 1,500 m/s would take thousands of substeps to a step. Water under a pressure p gives by
//! p / (ρ c²), so c need only be high enough to keep that small.

use super::Water;

/// The reaches that sound may cross in a substep.
const CROSSING: f64 = 0.6;
/// The most that ν h / reach² may be before viscosity overshoots.
pub const THICKEST: f64 = 0.03;
/// Up to this many substeps a second, c stays ten times the speed of the flow. That is 28 to the
/// usual step, less a little for what viscosity adds.
const LAVISH: f64 = 1675.0;
/// The seconds over which past pressures and speeds are remembered.
const MEMORY: f64 = 0.5;
/// Water that has given by more than this share, for so many steps running, has no room.
const CRUSHED: (f64, u32) = (0.08, 12);

/// What the water has lately been through, as squares of speeds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stress {
    /// Twice the mean pressure, which is g times the depth in a still tank.
    pub head: f64,
    /// The mean square of its speed past solids.
    pub rush: f64,
    /// The last speed of sound, if there was one.
    pub sound: Option<f64>,
    /// For how many steps it has been squeezed hard.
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
        self.squeezed >= CRUSHED.1
    }

    /// Takes in a step that has just been made.
    pub fn after(self, water: &Water, step: f64) -> Self {
        let (now, share) = (Self::of(water), step / (step + MEMORY));
        let touches = &water.shore.touches;
        let rush = touches.iter().map(|touch| water.slip(touch).length_squared()).sum::<f64>()
            / touches.len().max(1) as f64;
        let is_squeezed = now.head / 2.0 > CRUSHED.0 * water.sound.powi(2);
        Self {
            squeezed: if is_squeezed { self.squeezed + 1 } else { 0 },
            head: self.head + share * (now.head - self.head),
            sound: Some(water.sound),
            rush: rush.max(self.rush * (1.0 - share / 2.0)),
        }
    }
}

impl Water {
    /// `threat` is the fastest that a solid is coming at the water, and `most` the substeps a second
    /// that may be spent.
    pub fn choose_sound(&mut self, stress: Stress, gravity: f64, threat: f64, most: f64) {
        let area: f64 = self.particles.iter().map(|particle| particle.area).sum();
        let speed_at = |rate: f64| CROSSING * self.reach * rate;
        let at_rest = 10.0 * (gravity * area.sqrt()).sqrt();
        let flow = stress.head.max(stress.rush).sqrt();
        // Violent water is allowed to give more, so that it still runs in real time.
        let violent = (5.0 * stress.head.sqrt()).max(3.0 * stress.rush.sqrt().max(threat));
        let wanted = at_rest.max(violent).max((10.0 * flow.max(threat)).min(speed_at(LAVISH)));
        // Water that is squeezed gains energy when it is made stiffer, so that is done by degrees.
        let allowed =
            stress.sound.map_or(f64::INFINITY, |last| (1.1 * last).max(at_rest).max(3.0 * threat));
        self.sound = wanted.min(allowed).max(speed_at(most / 500.0)).min(speed_at(most));
    }

    /// The substeps a second that it needs, with a viscosity in m²/s. `lightness` is one over the
    /// area of water that weighs as much as the lightest solid. One that weighs only a few particles
    /// gives way to them, and so rings faster than they do.
    pub fn substep_rate(&self, viscosity: f64, lightness: f64) -> f64 {
        let haste = 1.0 + (lightness * self.reach.powi(2)).min(1.0);
        haste * self.sound / (CROSSING * self.reach) + viscosity / (THICKEST * self.reach.powi(2))
    }
}
