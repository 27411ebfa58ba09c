//! The Barnes–Hut tree code (Barnes and Hut, 1986). A cell of radius r at a distance d acts as one
//! multipole if r < θ d, where θ is the opening angle, and is opened otherwise.
//!
//! As in the fast multipole method, whatever is far from a whole cell is summed once for all its
//! bodies, into a [`LocalExpansion`] that its children inherit.

use bevy::math::{DVec2, Vec3};
use fearless_simd::{Level, Simd, dispatch};
use rayon::prelude::*;

use super::local_expansion::LocalExpansion;
use super::quadtree::{Cell, Quadtree};
use super::sums::{Multipole, Sums};
use super::{Attractor, Field, Scratch};
use crate::kernels::simd::LANES;

/// The most bodies that share one interaction list.
const GROUP_SIZE: usize = 32;
/// The children of a cell with more bodies than this are walked in parallel.
const PARALLEL_SIZE: usize = 1024;
/// A source joins a cell's local expansion if θ d exceeds this many of that cell's half-widths.
const LOCAL_SEPARATION: f64 = 1.35;

pub fn fields<'a>(
    bodies: &[Attractor],
    softening: f64,
    opening_angle: f64,
    room: &'a mut Scratch,
) -> &'a [Field] {
    let Scratch { tree, sorted, fields } = room;
    tree.rebuild(bodies);
    let core_radius = tree.bodies.iter().map(|body| 2.0 * body.core_radius).fold(0.0, f64::max);
    let walk = TreeWalk {
        tree,
        softening: softening / tree.width,
        opening_angle,
        core_radius,
        level: Level::new(),
    };
    sorted.resize(bodies.len(), Field::default());
    walk.descend(0, &[0], None, sorted, &mut InteractionLists::default());
    fields.resize(bodies.len(), Field::default());
    for (&field, &original) in sorted.iter().zip(&tree.original_indices) {
        fields[original as usize] = field;
    }
    fields
}

#[derive(Default)]
struct InteractionLists {
    /// Single bodies, far cells, and the cells that go into the local expansion.
    near: Vec<Multipole>,
    far: Vec<Multipole>,
    local: Vec<Multipole>,
}

struct TreeWalk<'a> {
    tree: &'a Quadtree,
    softening: f64,
    opening_angle: f64,
    /// The largest distance within which cores overlap, and the force stops growing.
    core_radius: f64,
    level: Level,
}

impl TreeWalk<'_> {
    /// Finds the fields at a cell's bodies. `sources` are the cells that the inherited expansion
    /// leaves out.
    fn descend(
        &self,
        index: usize,
        sources: &[u32],
        inherited: Option<&LocalExpansion>,
        fields: &mut [Field],
        lists: &mut InteractionLists,
    ) {
        let (cell, level) = (&self.tree.cells[index], self.level);
        let (origin, deferred) =
            (cell.region.centre(), self.classify_sources(cell, sources, lists));
        let own = (!lists.local.is_empty()).then(|| {
            let mut expansion = LocalExpansion::over(cell.region, self.softening as f32);
            for sums in &mut expansion.sums {
                dispatch!(level, simd => add_all(simd, sums, (inherited, origin), &[], &lists.local));
            }
            expansion
        });
        let expansion = own.as_ref().or(inherited);
        if cell.bodies.len() <= GROUP_SIZE {
            for (bodies, fields) in
                self.tree.bodies[cell.bodies.clone()].chunks(LANES).zip(fields.chunks_mut(LANES))
            {
                let mut sums = Sums::at(bodies, origin, self.softening as f32);
                dispatch!(level, simd => add_all(simd, &mut sums, (expansion, origin), &lists.near, &lists.far));
                fields
                    .iter_mut()
                    .enumerate()
                    .for_each(|(lane, field)| *field = sums.field(lane, self.tree));
            }
            return;
        }
        let mut rest = fields;
        let children = self.tree.children(index).map(|child| {
            (
                child,
                rest.split_off_mut(..self.tree.cells[child].bodies.len())
                    .expect("they share its bodies"),
            )
        });
        if cell.bodies.len() > PARALLEL_SIZE {
            let children = children.collect::<Vec<_>>().into_par_iter();
            children.for_each(|(child, fields)| {
                self.descend(child, &deferred, expansion, fields, &mut InteractionLists::default())
            });
        } else {
            children.for_each(|(child, fields)| {
                self.descend(child, &deferred, expansion, fields, lists)
            });
        }
    }

    /// Fills a cell's interaction lists, and returns the sources that it defers to its children.
    ///
    /// A source is far if its radius is less than θ times its softened distance, in which its
    /// multipole series is expanded. The series is less accurate inside the softening length than
    /// outside, so only half of that length counts.
    fn classify_sources(
        &self,
        target: &Cell,
        sources: &[u32],
        lists: &mut InteractionLists,
    ) -> Vec<u32> {
        let (region, is_group) = (target.region, target.bodies.len() <= GROUP_SIZE);
        let (origin, half_width) = (region.centre(), region.size().max_element() / 2.0);
        // For a few bodies, a local expansion costs more than it saves.
        let local_from = if target.bodies.len() > 2 * LANES {
            (LOCAL_SEPARATION * half_width).powi(2)
        } else {
            f64::INFINITY
        };
        let multipole = |at: DVec2, gm: f64, second_moment: Vec3| Multipole {
            position: (at - origin).as_vec2(),
            gm: gm as f32,
            second_moment,
        };
        [&mut lists.near, &mut lists.far, &mut lists.local].into_iter().for_each(Vec::clear);
        let mut deferred = Vec::with_capacity(if is_group { 0 } else { 2 * sources.len() });
        for &source in sources {
            let (mut index, end) = (source as usize, self.tree.cells[source as usize].skip);
            while index < end {
                let cell = &self.tree.cells[index];
                let squared =
                    cell.centre.max(region.min).min(region.max).distance_squared(cell.centre);
                let allowed =
                    self.opening_angle.powi(2) * (squared + (self.softening / 2.0).powi(2));
                let is_disjoint = cell.bodies.end <= target.bodies.start
                    || target.bodies.end <= cell.bodies.start;
                let is_far = is_disjoint && cell.radius.powi(2) < allowed;
                let add_to = |list: &mut Vec<Multipole>| {
                    let signed = |cell: &Cell, sign: f64| {
                        multipole(cell.centre, sign * cell.gm, cell.second_moment.as_vec3())
                    };
                    match self.tree.by_sign.get(index) {
                        None => list.push(signed(cell, 1.0)),
                        Some(sides) => list.extend(
                            sides
                                .iter()
                                .zip([1.0, -1.0])
                                .filter_map(|(side, sign)| Some(signed(side.as_ref()?, sign))),
                        ),
                    }
                };
                if is_far && local_from < allowed && squared > self.core_radius.powi(2) {
                    add_to(&mut lists.local);
                } else if !is_group && (cell.radius <= half_width || cell.is_leaf()) {
                    deferred.push(index as u32);
                } else if is_group && (is_far || cell.radius == 0.0 && !cell.is_leaf()) {
                    add_to(&mut lists.far);
                } else if cell.is_leaf() {
                    let bodies = self.tree.bodies[cell.bodies.clone()].iter();
                    lists
                        .near
                        .extend(bodies.map(|body| multipole(body.position, body.gm, Vec3::ZERO)));
                } else {
                    index += 1;
                    continue;
                }
                index = cell.skip;
            }
        }
        deferred
    }
}

#[inline(always)]
fn add_all<S: Simd>(
    simd: S,
    sums: &mut Sums,
    (expansion, origin): (Option<&LocalExpansion>, DVec2),
    near: &[Multipole],
    far: &[Multipole],
) {
    if let Some(expansion) = expansion {
        expansion.add_to(simd, sums, origin);
    }
    sums.add(simd, near, far);
}
