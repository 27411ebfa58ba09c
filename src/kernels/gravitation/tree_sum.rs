//! The Barnes–Hut tree code (Barnes and Hut, 1986). A cell of radius r at a distance d acts as one
//! multipole if r < θ d, where θ is the opening angle, and is opened otherwise.
//!
//! As in the fast multipole method, whatever is far from a whole cell is summed once for all its
//! bodies, into a [`LocalExpansion`] that its children inherit.

use bevy::math::{DVec2, Vec2};
use fearless_simd::{Level, Simd, SimdBase, dispatch, f32x8, f32x16};
use rayon::prelude::*;

use super::interaction_lists::{Criteria, GROUP_SIZE, InteractionLists};
use super::local_expansion::LocalExpansion;
use super::quadtree::{Cell, Quadtree};
use super::sums::{Monopole, Multipole, Summand, Sums, Vector};
use super::{Attractor, Scratch};
use crate::kernels::simd::LANES;

/// The children of a cell with more bodies than this are walked in parallel.
const PARALLEL_SIZE: usize = 1024;

/// The acceleration of each body, or else its potential and zero.
pub fn sum<'a>(
    summand: Summand,
    bodies: &[Attractor],
    (softening, opening_angle): (f64, f64),
    Scratch { tree, sorted, sums }: &'a mut Scratch,
) -> &'a [DVec2] {
    tree.rebuild(bodies);
    let criteria = Criteria {
        softening: softening / tree.width,
        opening_angle,
        core_radius: 2.0 * tree.max_core_radius,
    };
    let (walk, root) = (TreeWalk { tree, summand, criteria, level: Level::new() }, tree.root());
    sorted.resize(bodies.len(), DVec2::ZERO);
    walk.descend(root, (&[root], None), sorted, &mut InteractionLists::default());
    sums.resize(bodies.len(), DVec2::ZERO);
    for (&sum, key) in sorted.iter().zip(&tree.keys) {
        sums[key.original as usize] = sum;
    }
    sums
}

/// What acts on a cell: the sources that its inherited expansion leaves out, and that expansion.
type Surroundings<'a> = (&'a [u32], Option<&'a LocalExpansion>);

struct TreeWalk<'a> {
    tree: &'a Quadtree,
    summand: Summand,
    criteria: Criteria,
    level: Level,
}

impl TreeWalk<'_> {
    /// Finds the sums at a cell's bodies.
    fn descend(
        &self,
        index: u32,
        (sources, inherited): Surroundings,
        mut sums: &mut [DVec2],
        lists: &mut InteractionLists,
    ) {
        let cell = &self.tree.cells[index as usize];
        let deferred = lists.fill((self.tree, self.criteria), cell, sources);
        let own = dispatch!(self.level, simd => self.expand(simd, cell, inherited, lists));
        let expansion = own.as_ref().or(inherited);
        if cell.bodies.len() <= GROUP_SIZE {
            return dispatch!(self.level, simd => self.sum_group(simd, cell, expansion, lists, sums));
        }
        let children = cell.children.clone().map(|child| {
            let count = self.tree.cells[child as usize].bodies.len();
            (child, sums.split_off_mut(..count).expect("they share its bodies"))
        });
        if cell.bodies.len() > PARALLEL_SIZE {
            children.collect::<Vec<_>>().into_par_iter().for_each(|(child, sums)| {
                self.descend(child, (&deferred, expansion), sums, &mut InteractionLists::default())
            });
        } else {
            children
                .for_each(|(child, sums)| self.descend(child, (&deferred, expansion), sums, lists));
        }
    }

    /// A cell's own local expansion, if it has anything to add to the one that it inherits.
    #[inline(always)]
    fn expand<S: Simd>(
        &self,
        simd: S,
        cell: &Cell,
        inherited: Option<&LocalExpansion>,
        lists: &InteractionLists,
    ) -> Option<LocalExpansion> {
        if lists.local.is_empty() {
            return None;
        }
        let mut expansion = LocalExpansion::over(cell.region);
        let sources = Sources {
            expansion: inherited,
            origin: cell.region.centre(),
            near: &[],
            far: &lists.local,
        };
        let (nodes, values) = (expansion.nodes(), &mut expansion.values);
        self.sum_at(simd, (&nodes, DVec2::ZERO), &sources, |node, value| values[node] = value);
        Some(expansion)
    }

    #[inline(always)]
    fn sum_group<S: Simd>(
        &self,
        simd: S,
        group: &Cell,
        expansion: Option<&LocalExpansion>,
        InteractionLists { near, far, .. }: &InteractionLists,
        totals: &mut [DVec2],
    ) {
        let (tree, origin) = (self.tree, group.region.centre());
        // From the tree's units to SI.
        let potential = tree.gm / tree.width;
        let unit =
            if self.summand == Summand::Potential { potential } else { potential / tree.width };
        let (bodies, sources) =
            (&tree.bodies[group.bodies.clone()], Sources { expansion, origin, near, far });
        self.sum_at(simd, (bodies, origin), &sources, |body, sum| {
            totals[body] = sum.as_dvec2() * unit
        });
    }

    /// Gives the sum at each of these targets, after its index. Their positions less `shift` are from the sources' origin.
    #[inline(always)]
    fn sum_at<S: Simd>(
        &self,
        simd: S,
        (targets, shift): (&[Attractor], DVec2),
        sources: &Sources,
        mut give: impl FnMut(usize, Vec2),
    ) {
        let (softening, mut done) = (self.criteria.softening as f32, 0);
        while let rest @ [_, ..] = &targets[done..] {
            let mut give = |sum| {
                give(done, sum);
                done += 1;
            };
            // Sixteen lanes pay only if the processor has them, and more than eight targets are left.
            if S::f32s::LEN.min(rest.len()) > LANES {
                let sums = Sums::<S, f32x16<S>>::at(simd, rest, shift, softening);
                sources.added_to(sums, self.summand).each().take(rest.len()).for_each(&mut give);
            } else {
                let sums = Sums::<S, f32x8<S>>::at(simd, rest, shift, softening);
                sources.added_to(sums, self.summand).each().take(rest.len()).for_each(&mut give);
            }
        }
    }
}

/// An expansion, and the sources that it leaves out. Their positions are from `origin`.
struct Sources<'a> {
    expansion: Option<&'a LocalExpansion>,
    origin: DVec2,
    near: &'a [Monopole],
    far: &'a [Multipole],
}

impl Sources<'_> {
    #[inline(always)]
    fn added_to<S: Simd, V: Vector<S>>(
        &self,
        mut sums: Sums<S, V>,
        summand: Summand,
    ) -> Sums<S, V> {
        if let Some(expansion) = self.expansion {
            expansion.add_to(&mut sums, self.origin);
        }
        sums.add(summand, self.near, self.far);
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::gravitation::tests::clumps;

    #[test]
    fn the_sums_are_the_same_to_the_last_bit_with_the_narrowest_and_the_widest_vectors() {
        let (bodies, mut tree) = (clumps(3000, 1.0), Quadtree::default());
        tree.rebuild(&bodies);
        let criteria = Criteria { softening: 0.01, opening_angle: 0.45, core_radius: 0.0 };
        for summand in [Summand::Acceleration, Summand::Potential] {
            let [narrow, wide] = [Level::baseline(), Level::new()].map(|level| {
                let (walk, root) =
                    (TreeWalk { tree: &tree, summand, criteria, level }, tree.root());
                let mut sums = vec![DVec2::ZERO; bodies.len()];
                walk.descend(root, (&[root], None), &mut sums, &mut InteractionLists::default());
                sums
            });
            assert!(narrow == wide && wide.iter().all(|sum| sum.x != 0.0));
        }
    }
}
