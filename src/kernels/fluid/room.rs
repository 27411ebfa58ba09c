//! Whether water has room to give way, as it has not in a full vessel.
//!
//! Water that is squeezed into too little room has a pressure that is the same everywhere. A body that was forced in
//! would raise that without limit. So would a higher speed of sound, since the compression could not fall.

use super::Particle;
use super::pools::Pools;
use crate::kernels::collision::aabb_tree::AabbTree;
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

/// Sums over some water of its pressure p, less that of its surface tension.
#[derive(Clone, Default)]
struct Pressures {
    /// Σ A, Σ A p and Σ A p², over the particles of area A.
    area: f64,
    sum: f64,
    squares: f64,
    region: Option<Region>,
}

impl Pressures {
    fn add(&mut self, particle: &Particle, of_tension: f64) {
        let pressure = (particle.pressure - of_tension).abs();
        self.area += particle.area;
        self.sum += particle.area * pressure;
        self.squares += particle.area * pressure * pressure;
        let own = Region { min: particle.position, max: particle.position };
        self.region = Some(self.region.map_or(own, |region| region.union(own)));
    }

    fn mean(&self) -> f64 {
        if self.area > 0.0 { self.sum / self.area } else { 0.0 }
    }

    /// g times the water's extent.
    fn hydrostatic(&self, gravity: f64) -> f64 {
        gravity * self.region.unwrap_or_default().size().length()
    }

    /// The part of the mean that is the same everywhere. It is zero under a free surface.
    fn uniform_part(&self) -> f64 {
        let mean = self.mean();
        let variance = self.squares / self.area - mean * mean;
        if mean > 0.0 {
            mean * (1.0 - variance / (LEAST_SPREAD * mean).powi(2)).max(0.0)
        } else {
            0.0
        }
    }

    fn is_squeezed(&self, gravity: f64, sound: f64) -> bool {
        let explained = HYDROSTATIC_SHARE * self.hydrostatic(gravity) + NOISE * sound * sound;
        self.mean() > explained && self.uniform_part() > 0.0
    }

    fn is_overfilled(&self, gravity: f64, sound: f64) -> bool {
        let [least, most] = OVERFILLED.1.map(|compression| compression * sound * sound);
        self.uniform_part() > (OVERFILLED.0 * self.hydrostatic(gravity)).max(least).min(most)
    }
}

impl Pools {
    pub fn room(&self, walls: &Walls, gravity: f64) -> Room {
        let vessels: Vec<_> =
            walls.movers.iter().filter(|mover| walls.is_sealed_vessel(mover)).collect();
        let tree = AabbTree::new(vessels.iter().map(|vessel| vessel.bounds()));
        let (mut whole, mut contents) =
            (Pressures::default(), vec![Pressures::default(); vessels.len()]);
        for pool in self.iter() {
            let of_tension = pool.internal_pressure();
            for particle in &pool.particles {
                whole.add(particle, of_tension);
                let near = tree.meeting(Region { min: particle.position, max: particle.position });
                let mut around = near
                    .filter(|&index| walls.encloses(vessels[index as usize], particle.position));
                if let Some(index) = around.next() {
                    contents[index as usize].add(particle, of_tension);
                }
            }
        }
        let sound = self[0].sound;
        let uniform = contents.iter().map(|inside| inside.uniform_part() * inside.area);
        Room {
            is_lacking: contents
                .iter()
                .chain([&whole])
                .any(|some| some.is_squeezed(gravity, sound)),
            overfill_pressure: uniform.sum::<f64>() / whole.area,
            is_overfilled: contents.iter().any(|inside| inside.is_overfilled(gravity, sound)),
        }
    }
}
