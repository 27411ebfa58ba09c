//! The two SPH summation passes over each particle's neighbours.
//!
//! The density pass sums all that does not depend on the pressure. Each particle's stress follows
//! from it, and the force pass sums the divergence of that. With v = vⱼ − vᵢ and r = xⱼ − xᵢ:
//!
//! ```text
//! density pass:  Σ A W,   Σ A ∇W,   Σ A r ⊗ ∇W,   Σ A v ⊗ ∇W,   Σ A K (v·r) ∇W
//! force pass:    Σ A Tⱼ ∇W, for a matrix T of each particle
//! ```
//!
//! A batch of particles is summed against one neighbour at a time, in f32, with a SIMD lane for
//! each particle. A lane adds its terms in memory order, and terms from outside the support radius
//! are zero. So the result does not depend on the processor's SIMD width.
//!
//! Lengths are in fixed-point units. Each sum is scaled to support radii once it is complete.

use bevy::prelude::{Deref, DerefMut};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cell_list::{Batch, FIXED_SCALE};
use super::culling;
use super::kernel::{GRADIENT_NORM, KERNEL_NORM, LATTICE_SUM};
use super::neighbour_list::NeighbourList;
use super::occluder::Occluder;
use super::packed::{CHUNK, Packed, SimdLevel, load};
use crate::kernels::simd::MAX_LANES;

use crate::maths;

/// By this kernel's moments, the pair force K (v·r) ∇W gives a kinematic viscosity of K / 28.8.
const VISCOSITY_FACTOR: f32 = 28.8;
/// How many neighbours ahead of the sums their distances are found.
const ROOTS_AHEAD: usize = 6;
/// Scales a sum of weight × offset to a sum of A ∇W. A weight is A (1 − q)³, where q is the
/// distance in support radii.
const GRADIENT_SCALE: f32 =
    GRADIENT_NORM as f32 / (FIXED_SCALE * FIXED_SCALE * FIXED_SCALE * FIXED_SCALE);

/// One sum for each particle of a chunk, and padding for the last batch's spare lanes.
#[derive(Clone, Deref, DerefMut)]
pub struct Sums([f32; CHUNK + MAX_LANES]);

impl Default for Sums {
    fn default() -> Self {
        Self([0.0; _])
    }
}

/// The results of the density pass for each particle of a chunk.
#[derive(Default)]
pub struct DensitySums {
    /// The relative density ρ / ρ₀ = Σ A W.
    pub densities: Sums,
    /// The x and y of its gradient, Σ A ∇W. At a free surface it points into the water.
    pub gradients: [Sums; 2],
    /// The xx, xy and yy of the moment Σ A r ⊗ ∇W, which is the identity deep in the water.
    pub moments: [Sums; 3],
    /// The uncorrected velocity gradient Σ A v ⊗ ∇W: the x and y of ∂v/∂x, and then of ∂v/∂y.
    pub velocity_gradients: [Sums; 4],
    /// The x and y of the acceleration per unit viscosity, Σ A K (v·r) ∇W.
    pub viscous: [Sums; 2],
}

/// The inputs of the passes over one chunk.
#[derive(Clone, Copy)]
pub struct PairSums<'a> {
    pub packed: &'a Packed,
    pub batches: &'a [Batch],
    pub occluders: &'a [Occluder],
    pub simd_level: SimdLevel,
}

impl PairSums<'_> {
    pub fn sum_density(self, neighbour_list: &mut NeighbourList, sums: &mut DensitySums) {
        // The kernel's factor 1 + 4 q is computed as −4 ((1 − q) − 5/4).
        let density_scale =
            (-4.0 * KERNEL_NORM / *LATTICE_SUM) as f32 / maths::power(FIXED_SCALE.into(), 5) as f32;
        let moment_scale = GRADIENT_SCALE / FIXED_SCALE;
        let DensitySums { densities, gradients, moments, velocity_gradients, viscous } = sums;
        neighbour_list.reset(self.batches, self.simd_level.lanes());
        dispatch!(self.simd_level.0, simd => for batch in self.batches {
            let lanes = self.list_and_sum(simd, batch, neighbour_list);
            store([lanes.density], density_scale, batch, std::array::from_mut(densities));
            store(lanes.gradient, GRADIENT_SCALE, batch, gradients);
            store(lanes.moment, moment_scale, batch, moments);
            store(lanes.velocity_gradient, GRADIENT_SCALE, batch, velocity_gradients);
            store(lanes.viscous, VISCOSITY_FACTOR * moment_scale, batch, viscous);
        });
    }

    /// The x and y of Σ A Tⱼ ∇W for each particle.
    pub fn sum_stress(
        self,
        neighbour_list: &mut NeighbourList,
        stresses: &[[f32; 4]],
    ) -> [Sums; 2] {
        let mut sums = Default::default();
        dispatch!(self.simd_level.0, simd => for (number, batch) in self.batches.iter().enumerate() {
            if !neighbour_list.is_cached {
                self.list_and_sum(simd, batch, neighbour_list);
            }
            let lanes = self.batch_stress(simd, batch, neighbour_list.of(number), stresses);
            store(lanes, GRADIENT_SCALE, batch, &mut sums);
        });
        sums
    }

    /// For each particle, the least sum of a neighbour's distance and the way to that neighbour, in support radii.
    /// Each substep is thus one round of the Bellman–Ford search for shortest paths.
    pub fn least_distance(self, neighbour_list: &mut NeighbourList, distances: &[f32]) -> Sums {
        let mut sums = Sums::default();
        dispatch!(self.simd_level.0, simd => for (number, batch) in self.batches.iter().enumerate() {
            if !neighbour_list.is_cached {
                self.list_and_sum(simd, batch, neighbour_list);
            }
            let least = self.batch_distance(simd, batch, neighbour_list.of(number), distances);
            store([least], 1.0, batch, std::array::from_mut(&mut sums));
        });
        sums
    }

    #[inline(always)]
    fn batch_distance<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (neighbours, weights): (&[u32], &[f32]),
        distances: &[f32],
    ) -> S::f32s {
        let positions = FixedPositions::for_batch(simd, batch, self.packed);
        let mut least = S::f32s::splat(simd, f32::MAX);
        for (&other, weight) in neighbours.iter().zip(weights.chunks_exact(S::f32s::LEN)) {
            let way = length::<S>(positions.offset_to(other as usize)) * FIXED_SCALE.recip();
            let is_seen = S::f32s::from_slice(simd, weight).simd_gt(0.0) & way.simd_gt(0.0);
            least = is_seen.select(least.min(way + distances[other as usize]), least);
        }
        least
    }

    /// The x and y of Σ A ∇W alone, with nothing cached.
    pub fn sum_gradient(self) -> [Sums; 2] {
        let (mut sums, most) =
            (Default::default(), self.batches.iter().map(Batch::candidates).max());
        let mut list = vec![0; most.unwrap_or(0) + MAX_LANES];
        dispatch!(self.simd_level.0, simd => for batch in self.batches {
            let count = culling::cull(simd, batch, self.packed, &mut list);
            let lanes = match &self.occluders[batch.occluders.clone()] {
                [] => self.batch_gradient(simd, batch, &list[..count], &[]),
                occluders => self.batch_gradient(simd, batch, &list[..count], occluders),
            };
            store(lanes, GRADIENT_SCALE, batch, &mut sums);
        });
        sums
    }

    #[inline(always)]
    fn batch_gradient<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        neighbours: &[u32],
        occluders: &[Occluder],
    ) -> [S::f32s; 2] {
        let positions = FixedPositions::for_batch(simd, batch, self.packed);
        let (areas, mut sums) = (positions.trim(&self.packed.area), [S::f32s::splat(simd, 0.0); 2]);
        for &other in neighbours {
            let offset @ [x, y] = positions.offset_to(other as usize);
            let [weight, _] =
                weigh(simd, (offset, length::<S>(offset)), areas[other as usize], occluders);
            add(&mut sums, [weight * x, weight * y]);
        }
        sums
    }

    /// Adds a batch to the neighbour list, and returns its sums for the density pass.
    #[inline(always)]
    fn list_and_sum<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        neighbour_list: &mut NeighbourList,
    ) -> BatchSums<S::f32s> {
        let listed = neighbour_list.add(
            #[inline(always)]
            |list| culling::cull(simd, batch, self.packed, list),
        );
        // Most batches have no occluder, and get a copy of the loop that tests for none.
        match &self.occluders[batch.occluders.clone()] {
            [] => self.batch_density(simd, batch, listed, &[]),
            occluders => self.batch_density(simd, batch, listed, occluders),
        }
    }

    #[inline(always)]
    fn batch_density<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (neighbours, weights): (&[u32], &mut [f32]),
        occluders: &[Occluder],
    ) -> BatchSums<S::f32s> {
        let (positions, own) =
            (FixedPositions::for_batch(simd, batch, self.packed), batch.own.start);
        let [vxs, vys, areas] = [&self.packed.vx, &self.packed.vy, &self.packed.area]
            .map(|column| positions.trim(column));
        let [own_vx, own_vy]: [S::f32s; 2] = [load(simd, vxs, own), load(simd, vys, own)];
        let zero = S::f32s::splat(simd, 0.0);
        let mut sums = BatchSums {
            density: zero,
            gradient: [zero; _],
            moment: [zero; _],
            velocity_gradient: [zero; _],
            viscous: [zero; _],
        };
        // A square root takes long, so each is begun before it is needed. Narrow vectors do best with all at once.
        let ahead = if S::f32s::LEN < 8 { neighbours.len() } else { ROOTS_AHEAD };
        for (&other, cached) in
            neighbours.iter().zip(weights.chunks_exact_mut(S::f32s::LEN)).take(ahead)
        {
            length::<S>(positions.offset_to(other as usize)).store_slice(cached);
        }
        let mut rest = &mut *weights;
        for (place, &other) in neighbours.iter().enumerate() {
            if let Some(&later) = neighbours.get(place + ahead) {
                let cached = &mut rest[ahead * S::f32s::LEN..][..S::f32s::LEN];
                length::<S>(positions.offset_to(later as usize)).store_slice(cached);
            }
            let cached;
            (cached, rest) = rest.split_at_mut(S::f32s::LEN);
            let (other, distance) = (other as usize, S::f32s::from_slice(simd, cached));
            let offset @ [x, y] = positions.offset_to(other);
            let [weight, one_minus_q] = weigh(simd, (offset, distance), areas[other], occluders);
            weight.store_slice(cached);
            sums.density += weight * (one_minus_q * (one_minus_q - 1.25 * FIXED_SCALE));
            let (slope_x, slope_y) = (weight * x, weight * y);
            add(&mut sums.gradient, [slope_x, slope_y]);
            add(&mut sums.moment, [slope_x * x, slope_x * y, slope_y * y]);
        }
        // In one loop, the twelve sums would not fit in the sixteen registers that most processors have.
        for (&other, weight) in neighbours.iter().zip(weights.chunks_exact(S::f32s::LEN)) {
            let (other, weight) = (other as usize, S::f32s::from_slice(simd, weight));
            let [x, y] = positions.offset_to(other);
            let (slope_x, slope_y) = (weight * x, weight * y);
            let vx = S::f32s::splat(simd, vxs[other]) - own_vx;
            let vy = S::f32s::splat(simd, vys[other]) - own_vy;
            let terms = [vx * slope_x, vy * slope_x, vx * slope_y, vy * slope_y];
            add(&mut sums.velocity_gradient, terms);
            let parting = terms[0] + terms[3];
            add(&mut sums.viscous, [parting * x, parting * y]);
        }
        sums
    }

    #[inline(always)]
    fn batch_stress<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (neighbours, weights): (&[u32], &[f32]),
        stresses: &[[f32; 4]],
    ) -> [S::f32s; 2] {
        let positions = FixedPositions::for_batch(simd, batch, self.packed);
        let stresses = positions.trim(stresses);
        let mut sums = [S::f32s::splat(simd, 0.0); 2];
        for (&other, weight) in neighbours.iter().zip(weights.chunks_exact(S::f32s::LEN)) {
            let ([x, y], [xx, yx, xy, yy]) =
                (positions.offset_to(other as usize), stresses[other as usize]);
            let weight = S::f32s::from_slice(simd, weight);
            add(&mut sums, [(x * xx + y * xy) * weight, (x * yx + y * yy) * weight]);
        }
        sums
    }
}

#[inline(always)]
fn length<S: Simd>([x, y]: [S::f32s; 2]) -> S::f32s {
    (x * x + y * y).sqrt()
}

/// A neighbour's weight A (1 − q)³, which is zero if a wall hides it, and 1 − q.
#[inline(always)]
fn weigh<S: Simd>(
    simd: S,
    ([x, y], distance): ([S::f32s; 2], S::f32s),
    area: f32,
    occluders: &[Occluder],
) -> [S::f32s; 2] {
    let (mut area, zero) = (S::f32s::splat(simd, area), S::f32s::splat(simd, 0.0));
    for occluder in occluders {
        area = occluder.hides(simd, x, y).select(zero, area);
    }
    let one_minus_q = S::f32s::splat(simd, FIXED_SCALE) - distance;
    // In a browser, `max` takes many instructions.
    let one_minus_q = one_minus_q.simd_gt(zero).select(one_minus_q, zero);
    [area * one_minus_q * (one_minus_q * one_minus_q), one_minus_q]
}

/// The [`DensitySums`] of one batch, before they are scaled.
struct BatchSums<V> {
    density: V,
    gradient: [V; 2],
    moment: [V; 3],
    velocity_gradient: [V; 4],
    viscous: [V; 2],
}

#[inline(always)]
fn add<V: Copy + std::ops::AddAssign, const N: usize>(sums: &mut [V; N], terms: [V; N]) {
    for index in 0..N {
        sums[index] += terms[index];
    }
}

/// The fixed-point positions of all particles, and those of one batch's lanes.
struct FixedPositions<'a, S: Simd> {
    simd: S,
    xs: &'a [i32],
    ys: &'a [i32],
    own: [S::i32s; 2],
}

impl<'a, S: Simd> FixedPositions<'a, S> {
    #[inline(always)]
    fn for_batch(simd: S, batch: &Batch, packed: &'a Packed) -> Self {
        let (xs, ys) = (&packed.x[..], &packed.y[..packed.x.len()]);
        Self {
            simd,
            xs,
            ys,
            own: [load(simd, xs, batch.own.start), load(simd, ys, batch.own.start)],
        }
    }

    /// Trims a column to the length of the positions, so that the compiler checks an index only
    /// once.
    #[inline(always)]
    fn trim<'b, T>(&self, column: &'b [T]) -> &'b [T] {
        &column[..self.xs.len()]
    }

    /// The offset from each lane's particle to another particle.
    #[inline(always)]
    fn offset_to(&self, other: usize) -> [S::f32s; 2] {
        let x = S::i32s::splat(self.simd, self.xs[other]) - self.own[0];
        let y = S::i32s::splat(self.simd, self.ys[other]) - self.own[1];
        [S::f32s::float_from(x), S::f32s::float_from(y)]
    }
}

/// Stores a batch's sums in its chunk's array. Lanes past the batch's end hold unused values, which
/// the next batch overwrites.
#[inline(always)]
fn store<S: Simd, V: SimdFloat<S, Element = f32>, const N: usize>(
    lanes: [V; N],
    scale: f32,
    batch: &Batch,
    chunk: &mut [Sums; N],
) {
    for index in 0..N {
        (lanes[index] * scale).store_slice(&mut chunk[index][batch.own.start % CHUNK..][..V::LEN]);
    }
}
