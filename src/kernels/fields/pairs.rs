//! A potential U(r) between each two bodies, as in molecular dynamics. The force on the second is −U′(r) along
//! the line from the first, and U is shifted to be zero at the cutoff.
//!
//! The pairs that may be within the cutoff are kept in a Verlet list, which holds until a body has left its skin.

use std::ops::ControlFlow;

use bevy::math::DVec2;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::formula::{Column, Formula, ROWS, Registers, Vocabulary};
use crate::kernels::collision::grid::{Circle, Grid};
use crate::kernels::parallel::{self, Results};
use crate::model::{Constants, Law, limits};
use crate::text::{exact, text};

pub const OF_PAIR: &[&str] = &["r"];
/// How far a body may move before the list is made again, as a share of the cutoff.
const SKIN: f64 = 0.04;
/// The bodies whose pairs make one piece of work.
const GROUP: usize = 256;

/// Why the forces could not be found.
#[derive(Clone, Copy, Debug)]
pub enum Failure {
    TooManyPairs,
    /// For a pair that this body is in.
    NotFinite(usize),
}

#[derive(Default)]
struct Group {
    pairs: Vec<[u32; 2]>,
    /// On the second body of each.
    forces: Vec<DVec2>,
    registers: Registers,
}

pub struct PairPotential {
    /// With U′, and with U″ too.
    sloped: Formula,
    curved: Formula,
    pub cutoff: f64,
    shift: f64,
    groups: Results<Group>,
    /// Where the bodies were when the list was made.
    listed_at: Vec<DVec2>,
}

impl PairPotential {
    /// On failure, returns the key at fault and the cause.
    pub fn read(
        law: &Law,
        constants: &Constants,
        gravity: f64,
    ) -> Result<Self, (&'static str, String)> {
        let vocabulary = Vocabulary { variables: OF_PAIR, constants, gravity: Some(gravity) };
        let formula =
            vocabulary.read(&law.potential).map_err(|mistake| ("potential", mistake.into()))?;
        let at_cutoff = |r: f64| {
            formula.at(&[r]).ok_or_else(|| {
                ("cutoff", text!("formula-not-finite", variable = "r", value = exact(r)))
            })
        };
        let shift = law.cutoff.map_or(Ok(0.0), at_cutoff)?;
        let sloped = formula.with_derivative(0, 0);
        let (curved, cutoff) =
            (sloped.clone().with_derivative(1, 0), law.cutoff.unwrap_or(f64::INFINITY));
        Ok(Self { sloped, curved, cutoff, shift, groups: Results::new(), listed_at: Vec::new() })
    }

    pub fn pair_count(&self) -> usize {
        self.groups.iter().map(|group| group.pairs.len()).sum()
    }

    /// Makes sure that the list holds for bodies at these places. Their order must stay the same.
    pub fn list(&mut self, places: &[DVec2]) -> Result<(), Failure> {
        let (skin, count) = (SKIN * self.cutoff, places.len());
        let is_within = |(now, then): (&DVec2, &DVec2)| now.distance_squared(*then) <= skin * skin;
        if self.listed_at.len() == count && places.iter().zip(&self.listed_at).all(is_within) {
            return Ok(());
        }
        let mut grid = Grid::default();
        let radius = (self.cutoff / 2.0 + skin).min(limits::LARGEST);
        grid.rebuild(places.iter().map(|&centre| (Circle { centre, radius }, true)));
        let listed = std::sync::atomic::AtomicUsize::new(0);
        self.groups = parallel::map((0..count.div_ceil(GROUP)).into_par_iter(), 1, |number| {
            let mut pairs = Vec::new();
            let room =
                limits::PAIRS.saturating_sub(listed.load(std::sync::atomic::Ordering::Relaxed));
            grid.partners(number * GROUP..count.min((number + 1) * GROUP), |a, b| {
                pairs.push([a, b]);
                if pairs.len() > room { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            listed.fetch_add(pairs.len(), std::sync::atomic::Ordering::Relaxed);
            Group { pairs, ..Group::default() }
        });
        if self.pair_count() > limits::PAIRS {
            (self.groups, self.listed_at) = Default::default();
            return Err(Failure::TooManyPairs);
        }
        self.listed_at = places.to_vec();
        Ok(())
    }

    /// Adds the force on each body.
    pub fn add_forces(&mut self, places: &[DVec2], sums: &mut [DVec2]) -> Result<(), Failure> {
        self.list(places)?;
        let Self { sloped, cutoff, groups, .. } = self;
        parallel::map(groups.par_iter_mut(), 1, |Group { pairs, forces, registers }| {
            forces.resize(pairs.len(), DVec2::ZERO);
            dispatch!(Level::new(), _ => for (some, forces) in pairs.chunks(ROWS).zip(forces.chunks_mut(ROWS)) {
                let (offsets, distances) = separations(some, places);
                let [_, slopes] = sloped.in_columns(std::slice::from_ref(&distances), some.len(), registers);
                for (row, force) in forces.iter_mut().enumerate().take(ROWS) {
                    *force = offsets[row] * force_over_distance(slopes[row], distances[row], *cutoff);
                }
            });
        });
        for group in groups.iter() {
            for (&[a, b], force) in group.pairs.iter().zip(&group.forces) {
                sums[a as usize] -= force;
                sums[b as usize] += force;
            }
        }
        let is_sound = |force: &DVec2| force.abs().element_sum() <= limits::LARGEST;
        sums.iter()
            .position(|force| !is_sound(force))
            .map_or(Ok(()), |body| Err(Failure::NotFinite(body)))
    }

    /// Folds over each pair within the cutoff, with its r and the first `N` of U, U′ and U″. There is a result for each group.
    pub fn fold<const N: usize, T: Default + Send>(
        &mut self,
        places: &[DVec2],
        take: impl Fn(&mut T, [usize; 2], f64, [f64; N]) + Sync,
    ) -> Result<Results<T>, Failure> {
        self.list(places)?;
        let (formula, cutoff) = (if N > 2 { &self.curved } else { &self.sloped }, self.cutoff);
        Ok(parallel::map(self.groups.par_iter_mut(), 1, |Group { pairs, registers, .. }| {
            let mut result = T::default();
            for some in pairs.chunks(ROWS) {
                let distances = separations(some, places).1;
                let values: [Column; N] =
                    formula.in_columns(std::slice::from_ref(&distances), some.len(), registers);
                for (row, pair) in some.iter().enumerate().filter(|each| distances[each.0] < cutoff)
                {
                    take(
                        &mut result,
                        pair.map(|body| body as usize),
                        distances[row],
                        values.each_ref().map(|column| column[row]),
                    );
                }
            }
            result
        }))
    }

    /// A pair that has no finite energy is left out, since the next step will stop at it.
    pub fn energy(&mut self, places: &[DVec2]) -> f64 {
        let shift = self.shift;
        let add = |sum: &mut f64, _, _, [energy]: [f64; 1]| {
            *sum += if energy.is_finite() { energy - shift } else { 0.0 }
        };
        self.fold(places, add).unwrap_or_default().iter().sum()
    }
}

/// −U′ / r. It has no branch, since whether a listed pair is within the cutoff cannot be predicted.
#[inline(always)]
fn force_over_distance(slope: f64, distance: f64, cutoff: f64) -> f64 {
    // Two that coincide have no direction between them.
    let is_felt = (distance < cutoff) & ((distance > 0.0) | !slope.is_finite());
    std::hint::select_unpredictable(is_felt, -slope / distance, 0.0)
}

/// From the first body of each pair to its second, and how far that is.
#[inline(always)]
fn separations(pairs: &[[u32; 2]], places: &[DVec2]) -> ([DVec2; ROWS], Column) {
    let mut offsets = [DVec2::ZERO; ROWS];
    for (offset, &[a, b]) in offsets.iter_mut().zip(pairs) {
        *offset = places[b as usize] - places[a as usize];
    }
    (offsets, std::array::from_fn(|row| offsets[row].length()))
}
