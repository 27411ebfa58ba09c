//! Sums the field through a quadtree. A far cell stands in for its bodies (Barnes and Hut), and what
//! is far from a whole cell is summed once for all of it, in a [`Patch`] that its children inherit.

use bevy::math::{DVec2, Vec3};
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::patch::Patch;
use super::quadtree::{Cell, Quadtree};
use super::sums::{LANES, Pull, Sums};
use super::{Attractor, Field, Room};

/// The most bodies that share one list of pulls.
const GROUP: usize = 32;
/// A cell of more bodies than this shares its children among the cores.
const SHARED: usize = 1024;
/// A pull goes into a patch from this many of its half-widths away, over the opening angle.
const SMOOTH: f64 = 1.35;

pub fn fields<'a>(
    bodies: &[Attractor],
    softening: f64,
    opening: f64,
    room: &'a mut Room,
) -> &'a [Field] {
    let Room { tree, sorted, fields } = room;
    tree.rebuild(bodies);
    let core = tree.bodies.iter().map(|body| 2.0 * body.core).fold(0.0, f64::max);
    let summer =
        Summer { tree, softening: softening / tree.width, opening, core, level: Level::new() };
    sorted.resize(bodies.len(), Field::default());
    summer.descend(0, &[0], None, sorted, &mut Pulls::default());
    fields.resize(bodies.len(), Field::default());
    for (&field, &origin) in sorted.iter().zip(&tree.origins) {
        fields[origin as usize] = field;
    }
    fields
}

#[derive(Default)]
struct Pulls {
    /// Single bodies, cells, and cells that go into the patch.
    near: Vec<Pull>,
    far: Vec<Pull>,
    smooth: Vec<Pull>,
}

struct Summer<'a> {
    tree: &'a Quadtree,
    softening: f64,
    opening: f64,
    /// The greatest distance within which a pull stops growing.
    core: f64,
    level: Level,
}

impl Summer<'_> {
    /// Finds the fields of a cell's bodies. `sources` are the cells that the inherited patch leaves out.
    fn descend(
        &self,
        index: usize,
        sources: &[u32],
        inherited: Option<&Patch>,
        fields: &mut [Field],
        pulls: &mut Pulls,
    ) {
        let (cell, level) = (&self.tree.cells[index], self.level);
        let (middle, left) = (cell.region.centre(), self.sort_out(cell, sources, pulls));
        let own = (!pulls.smooth.is_empty()).then(|| {
            let mut patch = Patch::over(cell.region, self.softening as f32);
            for sums in &mut patch.sums {
                dispatch!(level, _simd => add_all(sums, (inherited, middle), &[], &pulls.smooth));
            }
            patch
        });
        let patch = own.as_ref().or(inherited);
        if cell.bodies.len() <= GROUP {
            for (bodies, fields) in
                self.tree.bodies[cell.bodies.clone()].chunks(LANES).zip(fields.chunks_mut(LANES))
            {
                let mut sums = Sums::at(bodies, middle, self.softening as f32);
                dispatch!(level, _simd => add_all(&mut sums, (patch, middle), &pulls.near, &pulls.far));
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
        if cell.bodies.len() > SHARED {
            let children = children.collect::<Vec<_>>().into_par_iter();
            children.for_each(|(child, fields)| {
                self.descend(child, &left, patch, fields, &mut Pulls::default())
            });
        } else {
            children.for_each(|(child, fields)| self.descend(child, &left, patch, fields, pulls));
        }
    }

    /// Lists the pulls that a cell takes itself, and returns the sources that it leaves to its children.
    ///
    /// A source is far if its radius is less than `opening` times its softened distance, on which its
    /// series depends. The series is poorer inside the softening than outside, so only half of that counts.
    fn sort_out(&self, target: &Cell, sources: &[u32], pulls: &mut Pulls) -> Vec<u32> {
        let (region, is_group) = (target.region, target.bodies.len() <= GROUP);
        let (middle, half_width) = (region.centre(), region.size().max_element() / 2.0);
        // For a few bodies, a patch is more work than it saves.
        let smooth_from = if target.bodies.len() > 2 * LANES {
            (SMOOTH * half_width).powi(2)
        } else {
            f64::INFINITY
        };
        let pull = |at: DVec2, strength: f64, spread: Vec3| Pull {
            at: (at - middle).as_vec2(),
            strength: strength as f32,
            spread,
        };
        [&mut pulls.near, &mut pulls.far, &mut pulls.smooth].into_iter().for_each(Vec::clear);
        let mut left = Vec::with_capacity(if is_group { 0 } else { 2 * sources.len() });
        for &source in sources {
            let (mut index, end) = (source as usize, self.tree.cells[source as usize].skip);
            while index < end {
                let cell = &self.tree.cells[index];
                let squared =
                    cell.centre.max(region.min).min(region.max).distance_squared(cell.centre);
                let allowed = self.opening.powi(2) * (squared + (self.softening / 2.0).powi(2));
                let apart = cell.bodies.end <= target.bodies.start
                    || target.bodies.end <= cell.bodies.start;
                let is_far = apart && cell.radius.powi(2) < allowed;
                let whole = || pull(cell.centre, cell.strength, cell.spread.as_vec3());
                if is_far && smooth_from < allowed && squared > self.core.powi(2) {
                    pulls.smooth.push(whole());
                } else if !is_group && (cell.radius <= half_width || cell.is_leaf()) {
                    left.push(index as u32);
                } else if is_group && (is_far || cell.radius == 0.0 && !cell.is_leaf()) {
                    pulls.far.push(whole());
                } else if cell.is_leaf() {
                    let bodies = self.tree.bodies[cell.bodies.clone()].iter();
                    pulls
                        .near
                        .extend(bodies.map(|body| pull(body.position, body.strength, Vec3::ZERO)));
                } else {
                    index += 1;
                    continue;
                }
                index = cell.skip;
            }
        }
        left
    }
}

#[inline(always)]
fn add_all(sums: &mut Sums, (patch, middle): (Option<&Patch>, DVec2), near: &[Pull], far: &[Pull]) {
    if let Some(patch) = patch {
        patch.add_to(sums, middle);
    }
    sums.add(near, far);
}
