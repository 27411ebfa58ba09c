//! Whether water has room to give way, as it has not in a full vessel.
//!
//! Water that is squeezed into too little room has a pressure that is the same everywhere. A body that was forced in
//! would raise that without limit. So would a higher speed of sound, since the compression could not fall.

use super::Particle;
use super::pools::Pools;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Region;

/// Pressure that rises evenly from a free surface has a standard deviation of 0.58 times its mean.
/// Water counts as squeezed below this ratio.
const LEAST_SPREAD: f64 = 0.4;
/// A mean pressure of up to this share of ρ g times the water's extent may be hydrostatic.
const HYDROSTATIC_SHARE: f64 = 0.75;
/// The relative compression that is only noise.
const NOISE: f64 = 7e-4;
/// A bottle is overfilled if its uniform pressure is so many times the hydrostatic one, within these bounds on the compression.
const OVERFILLED: (f64, [f64; 2]) = (10.0, [0.003, 0.01]);

#[derive(Clone, Copy, Default)]
pub struct Room {
    pub is_lacking: bool,
    /// The part of the water's mean pressure that comes from overfilled, sealed bottles.
    pub overfill_pressure: f64,
    /// Whether that pressure is high enough in any of them to be reported.
    pub is_overfilled: bool,
}

/// The statistics of some water's pressure, less that of its surface tension.
#[derive(Default)]
struct Pressures {
    area: f64,
    mean: f64,
    variance: f64,
    extent: f64,
}

impl Pressures {
    fn of(pools: &Pools, is_counted: impl Fn(&Particle) -> bool) -> Option<Self> {
        let (mut area, mut sum, mut squares, mut region) = (0.0, 0.0, 0.0, None::<Region>);
        for pool in pools.iter() {
            let of_tension = pool.internal_pressure();
            for particle in pool.particles.iter().filter(|particle| is_counted(particle)) {
                let pressure = (particle.pressure - of_tension).abs();
                area += particle.area;
                sum += particle.area * pressure;
                squares += particle.area * pressure * pressure;
                let own = Region { min: particle.position, max: particle.position };
                region = Some(region.map_or(own, |region| region.union(own)));
            }
        }
        let (mean, extent) = (sum / area, region?.size().length());
        Some(Self { area, mean, variance: squares / area - mean * mean, extent })
    }

    /// The part of the mean that is the same everywhere. It is zero under a free surface.
    fn uniform_part(&self) -> f64 {
        self.mean * (1.0 - self.variance / (LEAST_SPREAD * self.mean).powi(2)).max(0.0)
    }

    fn is_squeezed(&self, gravity: f64, sound: f64) -> bool {
        let explained = HYDROSTATIC_SHARE * gravity * self.extent + NOISE * sound * sound;
        self.mean > explained && self.uniform_part() > 0.0
    }

    fn is_overfilled(&self, gravity: f64, sound: f64) -> bool {
        let [least, most] = OVERFILLED.1.map(|compression| compression * sound * sound);
        self.uniform_part() > (OVERFILLED.0 * gravity * self.extent).max(least).min(most)
    }
}

impl Pools {
    pub fn room(&self, walls: &Walls, gravity: f64) -> Room {
        let (Some(whole), sound) = (Pressures::of(self, |_| true), self[0].sound) else {
            return Room::default();
        };
        let mut room = Room { is_lacking: whole.is_squeezed(gravity, sound), ..Room::default() };
        let vessels = walls.movers.iter().filter(|mover| walls.is_sealed_vessel(mover));
        let contents = vessels
            .filter_map(|vessel| Pressures::of(self, |each| walls.encloses(vessel, each.position)));
        for inside in contents {
            room.is_lacking |= inside.is_squeezed(gravity, sound);
            room.overfill_pressure += inside.uniform_part() * inside.area / whole.area;
            room.is_overfilled |= inside.is_overfilled(gravity, sound);
        }
        room
    }
}
