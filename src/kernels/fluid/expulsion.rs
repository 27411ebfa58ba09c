//! Expels the water that is inside a box or a polygon: one that has been put into water, or that has closed a gap
//! on a particle which could not get out. Left there, the particle would be compressed without limit.
//!
//! A few particles in each step are moved to the plate's surface, as if a tap let them in there.

use bevy::math::DVec2;

use super::surface::Surface;
use super::{Particle, Water, sound};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::walls::{Mover, Walls};
use crate::kernels::geometry::Segment;
use crate::model::Account;

/// In spacings: how far from the plate a particle is put, and how far from any solid that must be.
const HEIGHT: f64 = 0.5;
const CLEARANCE: f64 = 0.3;
/// In spacings: a place that is this far from all particles has as much room as is needed.
const ENOUGH_ROOM: f64 = 0.7;

impl Water {
    /// Call after a drift. Each plate expels as much as a layer of this `thickness` round it would hold, rounded up.
    pub fn expel_from_plates(&mut self, walls: &Walls, thickness: f64) {
        let plates = (1..).zip(&walls.movers).filter(|(_, mover)| mover.plate.is_some());
        for (solid, plate) in plates {
            let (centre, reach) = (self.solids[solid].centre, self.solids[solid].radius);
            let is_inside = |&index: &usize| walls.encloses(plate, self.particles[index].position);
            let mut trapped: Vec<usize> =
                self.cell_list.near(centre, reach).filter(is_inside).collect();
            let Some(&first) = trapped.first() else { continue };
            let spacing = self.particles[first].area.sqrt();
            let surface = Surface::new(&self.solids[solid], Some(plate), spacing / 2.0, walls);
            let perimeter: f64 = surface.patches.iter().map(|patch| patch.length).sum();
            trapped.truncate((perimeter * thickness / spacing.powi(2)).ceil() as usize);
            let mut outlets = self.outlets(&surface, centre, spacing, walls);
            for index in trapped {
                let from = self.particles[index].position;
                let open =
                    outlets.iter().filter(|each| !walls.bar(from, each.position - from, 0.0));
                let best = open.max_by(|a, b| {
                    let [to_a, to_b] = [a, b].map(|each| each.position.distance(from));
                    a.room.total_cmp(&b.room).then(to_b.total_cmp(&to_a))
                });
                let Some(&outlet) = best else { continue };
                self.move_to(index, outlet);
                for other in &mut outlets {
                    other.room = other.room.min(other.position.distance(outlet.position));
                }
            }
        }
    }

    /// The places round a plate that are clear of all solids.
    fn outlets(
        &self,
        surface: &Surface,
        centre: DVec2,
        spacing: f64,
        walls: &Walls,
    ) -> Vec<Outlet> {
        let places = surface
            .patches
            .iter()
            .map(|patch| centre + patch.offset + patch.normal * (HEIGHT * spacing));
        let is_clear = |&centre: &DVec2| {
            let is_in = |mover: &Mover| mover.plate.is_some() && walls.encloses(mover, centre);
            !self.meets_solid(Circle { centre, radius: CLEARANCE * spacing }, walls)
                && !walls.movers.iter().any(is_in)
        };
        let outlet = |position: DVec2| {
            let near = self.cell_list.near(position, spacing).map(|index| &self.particles[index]);
            let near = near.filter(|each| {
                self.is_in_sight(Segment { from: position, to: each.position }, walls)
            });
            let (mut room, mut pressure) = (spacing, 0.0);
            for each in near {
                if each.position.distance(position) < room {
                    (room, pressure) = (each.position.distance(position), each.pressure);
                }
            }
            Outlet { position, room: room.min(ENOUGH_ROOM * spacing), pressure }
        };
        places.filter(is_clear).map(outlet).collect()
    }

    fn move_to(&mut self, index: usize, Outlet { position, pressure, .. }: Outlet) {
        let before = self.particles[index];
        let after = Particle { position, pressure, ..before };
        let [lost, gained] =
            [before, after].map(|Particle { area, position, pressure, .. }| {
                sound::compression_energy([(area, pressure)].into_iter(), (Some(self.sound), 0.0))
                    - area * self.gravity.dot(position)
            });
        self.work[Account::Numerical] += gained - lost;
        self.particles[index] = after;
    }
}

#[derive(Clone, Copy)]
struct Outlet {
    position: DVec2,
    /// The distance to the nearest particle, and that one's pressure.
    room: f64,
    pressure: f64,
}
