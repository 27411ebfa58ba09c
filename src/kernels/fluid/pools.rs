//! Splits a scene's water into pools, so that coarse water does not set the support radius of fine water elsewhere.
//!
//! A kernel must be wide enough for every particle that it reaches. So water that may meet in a step, or that wets the same
//! moving body, takes the support radius of its coarsest particle. All such bodies of water with about the same support
//! radius make one pool. Pools share the speed of sound and the substep, and nothing else.

use std::collections::BTreeMap;

use bevy::math::{DVec2, I64Vec2};
use bevy::prelude::{Deref, DerefMut};

use super::solids::Solid;
use super::{Particle, Water};
use crate::kernels::geometry::Region;
use crate::kernels::graph::Graph;

/// Water shares a pool with any whose spacing is up to this many times as large.
const LIKE_SPACING: f64 = 1.5;
/// The most by which one pool's support radius may be smaller than another's. The finest sets the substep of all.
const MAX_RATIO: f64 = 16.0;

/// The coarsest comes first.
#[derive(Default, Deref, DerefMut)]
pub struct Pools {
    #[deref]
    each: Vec<Water>,
    /// The pool that may wet each solid but the ground.
    owners: Vec<usize>,
}

impl Pools {
    /// Starts a step with one pool, and keeps its buffers.
    pub fn whole(&mut self) -> &mut Water {
        self.each.resize_with(1, Water::default);
        &mut self.each[0]
    }

    pub fn particles(&self) -> impl Iterator<Item = &Particle> + Clone {
        self.each.iter().flat_map(|pool| &pool.particles)
    }

    /// Each solid but the ground, as the pool that may wet it has left it.
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        (1..).zip(&self.owners).map(|(solid, &pool)| &self.each[pool].solids[solid])
    }

    /// Splits the [`Self::whole`]. In this step no particle goes farther than `travel`, and each solid stays in its region.
    pub fn split(&mut self, regions: &[Region], travel: f64) {
        let whole = &self.each[0];
        self.owners = vec![0; regions.len()];
        let coarsest = whole.particles.iter().map(|each| each.area).fold(0.0, f64::max);
        let is_like = |area: f64, largest: f64| area * LIKE_SPACING.powi(2) >= largest;
        if whole.particles.iter().all(|each| is_like(each.area, coarsest)) {
            return;
        }
        let (of_particles, of_solids) = largest_in_touch(whole, regions, travel);
        let least = coarsest / MAX_RATIO.powi(2);
        // The area of the largest particle in each pool.
        let mut areas: Vec<f64> = of_particles.iter().map(|area| area.max(least)).collect();
        areas.sort_by(|a, b| b.total_cmp(a));
        areas.dedup_by(|area, largest| is_like(*area, *largest));
        let pool_of = |area: &f64| areas.iter().rposition(|largest| largest >= area).unwrap_or(0);
        self.owners = of_solids.iter().map(pool_of).collect();

        let Water { particles, properties, wall_law, .. } = &mut self.each[0];
        let (particles, properties, wall_law) =
            (std::mem::take(particles), *properties, wall_law.clone());
        self.each.resize_with(areas.len(), || Water {
            properties,
            wall_law: wall_law.clone(),
            ..Water::default()
        });
        for (number, (pool, largest)) in self.each.iter_mut().zip(&areas).enumerate() {
            let own = particles.iter().zip(&of_particles).filter(|each| pool_of(each.1) == number);
            pool.fill(own.map(|each| *each.0), *largest);
        }
    }
}

/// For each particle and then each solid, the area of the largest particle in its connected body of water. That is found on a
/// grid whose cells are so wide that particles can meet only if their cells touch.
fn largest_in_touch(water: &Water, regions: &[Region], travel: f64) -> (Vec<f64>, Vec<f64>) {
    let cell_of = |point: DVec2| (point / (water.range() + 2.0 * travel)).floor().as_i64vec2();
    // The vertices of the graph are the solids, and then the cells that hold water.
    let mut cells: BTreeMap<[i64; 2], u32> = BTreeMap::new();
    let vertex_of = |particle: &Particle| {
        let next = (regions.len() + cells.len()) as u32;
        *cells.entry(cell_of(particle.position).into()).or_insert(next)
    };
    let vertices: Vec<u32> = water.particles.iter().map(vertex_of).collect();

    let around_cells = cells.iter().map(|(&cell, &vertex)| {
        let cell = I64Vec2::from(cell);
        (vertex, [cell.saturating_sub(I64Vec2::ONE), cell.saturating_add(I64Vec2::ONE)])
    });
    let around_solids =
        (0..).zip(regions.iter().map(|region| [region.min, region.max].map(cell_of)));
    let mut edges = Vec::new();
    for (vertex, [min, max]) in around_cells.chain(around_solids) {
        let within = cells
            .range(min.to_array()..=max.to_array())
            .filter(|(cell, _)| (min.y..=max.y).contains(&cell[1]));
        edges.extend(within.map(|(_, &other)| (0, [vertex, other])));
    }
    let components = Graph::new(regions.len() + cells.len(), edges.into_iter()).components();
    let mut largest = vec![0.0; components.len()];
    for (particle, &vertex) in water.particles.iter().zip(&vertices) {
        let own = &mut largest[components[vertex as usize] as usize];
        *own = particle.area.max(*own);
    }
    let at = |vertex: u32| largest[components[vertex as usize] as usize];
    (vertices.into_iter().map(at).collect(), (0..regions.len() as u32).map(at).collect())
}
