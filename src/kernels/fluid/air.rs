//! Which voids hold air, and how far each particle is from it. A void that the air cannot reach is a vacuum.
//!
//! Air spreads along a free surface from each particle to the next. It also crosses dry places, as when a lid is
//! lifted or water wells up between two floating bodies. So a flood fill explores each void whose surface has no air
//! yet. Taking such a void for a vacuum would suck water into it, with energy from nowhere.

use std::collections::VecDeque;

use bevy::math::{DVec2, IVec2, Vec2};
use bevy::platform::collections::HashMap;

use super::packed::CHUNK;
use super::stress::Surroundings;
use super::{SUPPORT_IN_SPACINGS, Water};
use crate::kernels::collision::grid::Circle;
use crate::kernels::collision::walls::Walls;
use crate::kernels::geometry::Segment;

/// A particle is at a free surface if |∇S| H is more than the first of these and its kernel sum S is less than the
/// second. In the top row of still water they are 1.25 and 0.73.
const SURFACE: (f32, f32) = (0.8, 0.82);
/// Spray has a smaller S than this, and may have no slope.
const SPRAY_DENSITY: f32 = 0.6;
/// No distance is followed past this, in support radii.
const FARTHEST: f32 = 1e4;
/// In spacings: the side of the flood fill's cells. No narrower gap lets air through.
const CELL: f64 = 0.7;
/// In spacings: a point is in the water if it is nearer than this to a particle.
const WET_REACH: f64 = 1.0;

pub fn is_at_surface(around: &Surroundings) -> bool {
    around.density < SPRAY_DENSITY
        || Vec2::from(around.gradient).length() > SURFACE.0 && around.density < SURFACE.1
}

/// A particle's distance from the air through the water, from its `last` and the shortest way by a neighbour.
pub fn distance(last: f32, by_neighbour: f32, is_at_surface: bool) -> f32 {
    if is_at_surface && last.min(by_neighbour) < 1.0 {
        0.0
    } else {
        by_neighbour.min(last + 1.0).min(FARTHEST)
    }
}

enum Cell {
    Solid,
    Water { touches_air: bool },
    Void,
}

struct FloodFill<'a> {
    water: &'a Water,
    walls: &'a Walls,
    spacing: f64,
    /// The number of the search that first came to each cell of a void, and whether each search found air.
    visited: HashMap<IVec2, usize>,
    found_air: Vec<bool>,
}

impl Water {
    /// Gives air to each particle at a free surface whose void is open to it.
    pub fn let_air_in(&mut self, walls: &Walls) {
        let mut fill = FloodFill {
            water: self,
            walls,
            spacing: self.support_radius / SUPPORT_IN_SPACINGS,
            visited: HashMap::new(),
            found_air: Vec::new(),
        };
        let airless = self.chunks.iter().enumerate().flat_map(|(number, chunk)| {
            chunk.airless_surface.iter().map(move |row| number * CHUNK + row)
        });
        let reached: Vec<usize> =
            airless.filter(|&index| fill.finds_air(self.particles[index].position)).collect();
        reached.into_iter().for_each(|index| self.particles[index].air_distance = 0.0);
    }
}

impl FloodFill<'_> {
    /// Searches the void beside a particle, breadth first. One that is larger than all the water cannot have been
    /// left by it, so it counts as open too.
    fn finds_air(&mut self, particle: DVec2) -> bool {
        let (side, search) = (CELL * self.spacing, self.found_air.len());
        let own = (particle / side).round().as_ivec2();
        let beside = (-2..=2).flat_map(|x| (-2..=2).map(move |y| own + IVec2::new(x, y)));
        let mut queue: VecDeque<IVec2> =
            beside.filter(|cell| self.is_in_sight(particle, cell.as_dvec2() * side)).collect();
        let mut area = 0.0;
        let found = loop {
            let Some(cell) = queue.pop_front() else { break false };
            match self.visited.get(&cell) {
                Some(&earlier) if earlier != search && self.found_air[earlier] => break true,
                Some(_) => continue,
                None => {}
            }
            match self.cell_at(cell.as_dvec2() * side) {
                Cell::Water { touches_air: true } => break true,
                Cell::Void if area > self.water.area => break true,
                Cell::Void => {
                    area += side * side;
                    self.visited.insert(cell, search);
                    queue.extend([IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|to| cell + to));
                }
                _ => {}
            }
        };
        self.found_air.push(found);
        found
    }

    /// A void's cells keep half a side clear of solids, so no wall passes between two that are neighbours.
    fn cell_at(&self, centre: DVec2) -> Cell {
        let (water, reach) = (self.water, WET_REACH * self.spacing);
        if water.meets_solid(Circle { centre, radius: CELL * self.spacing / 2.0 }, self.walls) {
            return Cell::Solid;
        }
        let near = water.cell_list.near(centre, reach).map(|index| &water.particles[index]);
        let wetting = near.filter(|particle| {
            particle.position.distance_squared(centre) < reach * reach
                && self.is_in_sight(centre, particle.position)
        });
        let air_distance = wetting.map(|particle| particle.air_distance).reduce(f32::min);
        air_distance.map_or(Cell::Void, |distance| Cell::Water { touches_air: distance == 0.0 })
    }

    fn is_in_sight(&self, from: DVec2, to: DVec2) -> bool {
        self.water.is_in_sight(Segment { from, to }, self.walls)
    }
}
