//! The two SPH summation passes over each particle's neighbours.
//!
//! The density pass sums all that does not depend on the pressure. The pressure follows from it,
//! and the force pass sums the pressure gradient. With v = vᵢ − vⱼ and r = xᵢ − xⱼ:
//!
//! ```text
//! density pass:  Σ A W,   Σ A v·∇W,   Σ A K (v·r) ∇W
//! force pass:    −Σ A (Pᵢ + Pⱼ) ∇W, where P = p / ρ
//! ```
//!
//! A batch of particles is summed against one neighbour at a time, in f32, with a SIMD lane for
//! each particle. A lane adds its terms in memory order, and terms from outside the support radius
//! are zero. So the result does not depend on the processor's SIMD width.
//!
//! Lengths are in fixed-point units. Each sum is scaled to support radii once it is complete.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cell_list::{Batch, FIXED_SCALE};
use super::culling;
use super::kernel::{GRADIENT_NORM, KERNEL_NORM, LATTICE_SUM};
use super::neighbour_list::NeighbourList;
use super::occluder::Occluder;
use super::packed::{CHUNK, MAX_LANES, Packed, SimdLevel, load};

use crate::maths;

/// By this kernel's moments, the pair force K (v·r) ∇W gives a kinematic viscosity of K / 28.8.
const VISCOSITY_FACTOR: f32 = 28.8;
/// Scales a sum of weight × offset to a sum of A ∇W. A weight is A (1 − q)³, where q is the
/// distance in support radii.
const GRADIENT_SCALE: f32 =
    GRADIENT_NORM as f32 / (FIXED_SCALE * FIXED_SCALE * FIXED_SCALE * FIXED_SCALE);

/// One sum for each particle of a chunk, and padding for the last batch's spare lanes.
pub type Sums = [f32; CHUNK + MAX_LANES];

/// The results of the density pass for each particle of a chunk.
pub struct DensitySums {
    /// The relative density, ρ / ρ₀ = Σ A W.
    pub densities: Sums,
    /// Its rate of change, Σ A v·∇W.
    pub rates: Sums,
    /// The x and y of the acceleration per unit viscosity, Σ A K (v·r) ∇W.
    pub viscous: [Sums; 2],
}

impl Default for DensitySums {
    fn default() -> Self {
        Self { densities: [0.0; _], rates: [0.0; _], viscous: [[0.0; _]; 2] }
    }
}

/// The inputs of both passes over one chunk.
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
        let viscous_scale = -VISCOSITY_FACTOR * GRADIENT_SCALE / FIXED_SCALE;
        neighbour_list.reset(self.batches, self.simd_level.lanes());
        dispatch!(self.simd_level.0, simd => for batch in self.batches {
            let [density, rate, x, y] = self.list_and_sum(simd, batch, neighbour_list);
            store(density * density_scale, batch, &mut sums.densities);
            store(rate * GRADIENT_SCALE, batch, &mut sums.rates);
            store(x * viscous_scale, batch, &mut sums.viscous[0]);
            store(y * viscous_scale, batch, &mut sums.viscous[1]);
        });
    }

    /// The x and y of each particle's acceleration by pressure, −Σ A (Pᵢ + Pⱼ) ∇W. As with
    /// viscosity, a pair's forces are equal, opposite and central, which conserves linear and
    /// angular momentum.
    pub fn sum_pressure(
        self,
        neighbour_list: &mut NeighbourList,
        pressure_terms: &[f32],
    ) -> [Sums; 2] {
        let mut sums = [[0.0; _]; 2];
        dispatch!(self.simd_level.0, simd => for (number, batch) in self.batches.iter().enumerate() {
            if !neighbour_list.is_cached {
                self.list_and_sum(simd, batch, neighbour_list);
            }
            let [x, y] =
                self.batch_pressure(simd, batch, neighbour_list.of(number), pressure_terms);
            store(x * -GRADIENT_SCALE, batch, &mut sums[0]);
            store(y * -GRADIENT_SCALE, batch, &mut sums[1]);
        });
        sums
    }

    /// Adds a batch to the neighbour list, and returns its sums for the density pass.
    #[inline(always)]
    fn list_and_sum<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        neighbour_list: &mut NeighbourList,
    ) -> [S::f32s; 4] {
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
    ) -> [S::f32s; 4] {
        let (positions, own) =
            (FixedPositions::for_batch(simd, batch, self.packed), batch.own.start);
        let [vxs, vys, areas] = [&self.packed.vx, &self.packed.vy, &self.packed.area]
            .map(|column| positions.trim(column));
        let [own_vx, own_vy]: [S::f32s; 2] = [load(simd, vxs, own), load(simd, vys, own)];
        let zero = S::f32s::splat(simd, 0.0);
        let [mut density, mut rate, mut viscous_x, mut viscous_y] = [zero; 4];
        for (&other, cached) in neighbours.iter().zip(weights.chunks_exact_mut(S::f32s::LEN)) {
            let other = other as usize;
            let ([x, y], mut area) =
                (positions.offset_to(other), S::f32s::splat(simd, areas[other]));
            for occluder in occluders {
                area = occluder.hides(simd, x, y).select(zero, area);
            }
            let one_minus_q =
                (S::f32s::splat(simd, FIXED_SCALE) - (x * x + y * y).sqrt()).max(zero);
            let weight = area * one_minus_q * (one_minus_q * one_minus_q);
            weight.store_slice(cached);
            density += weight * (one_minus_q * (one_minus_q - 1.25 * FIXED_SCALE));
            // The weighted product of their distance and their speed of approach.
            let closing = weight * ((own_vx - vxs[other]) * x + (own_vy - vys[other]) * y);
            rate += closing;
            viscous_x += closing * x;
            viscous_y += closing * y;
        }
        [density, rate, viscous_x, viscous_y]
    }

    #[inline(always)]
    fn batch_pressure<S: Simd>(
        self,
        simd: S,
        batch: &Batch,
        (neighbours, weights): (&[u32], &[f32]),
        pressure_terms: &[f32],
    ) -> [S::f32s; 2] {
        let positions = FixedPositions::for_batch(simd, batch, self.packed);
        let pressure_terms = positions.trim(pressure_terms);
        let own_pressure: S::f32s = load(simd, pressure_terms, batch.own.start);
        let [mut sum_x, mut sum_y] = [S::f32s::splat(simd, 0.0); 2];
        for (&other, weight) in neighbours.iter().zip(weights.chunks_exact(S::f32s::LEN)) {
            let [x, y] = positions.offset_to(other as usize);
            let term =
                (own_pressure + pressure_terms[other as usize]) * S::f32s::from_slice(simd, weight);
            sum_x += term * x;
            sum_y += term * y;
        }
        [sum_x, sum_y]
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
    fn trim<'b>(&self, column: &'b [f32]) -> &'b [f32] {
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
fn store<S: Simd, V: SimdBase<S, Element = f32>>(lanes: V, batch: &Batch, chunk: &mut Sums) {
    lanes.store_slice(&mut chunk[batch.own.start % CHUNK..][..V::LEN]);
}
