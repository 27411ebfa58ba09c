//! The particles as a structure of arrays of 32-bit numbers, so that a SIMD vector can be loaded
//! from any index. Each column ends in a vector of padding. Velocities are in units of c, and areas in square support radii.

use bevy::math::IVec2;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Particle;
use crate::kernels::simd::MAX_LANES;

/// The number of particles that a thread takes at a time. No batch spans two chunks.
pub const CHUNK: usize = 384;

/// The SIMD instruction set that the sums use. The default is the widest that the processor has.
#[derive(Clone, Copy)]
pub struct SimdLevel(pub Level);

impl Default for SimdLevel {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl SimdLevel {
    /// The most particles in a batch.
    pub fn lanes(self) -> usize {
        fn of<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        dispatch!(self.0, simd => of(simd))
    }
}

#[derive(Default)]
pub struct Packed {
    pub x: Vec<i32>,
    pub y: Vec<i32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    pub area: Vec<f32>,
}

/// One chunk of each column.
pub struct ChunkColumns<'a>([&'a mut [i32]; 2], [&'a mut [f32]; 3]);

impl Packed {
    /// Resizes the columns for `count` particles, and returns their chunks to be filled.
    pub fn chunks(
        &mut self,
        count: usize,
    ) -> impl IndexedParallelIterator<Item = ChunkColumns<'_>> {
        fn split<T: Copy + Default + Send>(
            column: &mut Vec<T>,
            count: usize,
        ) -> rayon::slice::ChunksMut<'_, T> {
            column.resize(count + MAX_LANES, T::default());
            column[..count].par_chunks_mut(CHUNK)
        }
        let [x, y] = [&mut self.x, &mut self.y].map(|column| split(column, count));
        let [vx, vy, area] =
            [&mut self.vx, &mut self.vy, &mut self.area].map(|column| split(column, count));
        let columns = (x, y, vx, vy, area).into_par_iter();
        columns.map(|(x, y, vx, vy, area)| ChunkColumns([x, y], [vx, vy, area]))
    }
}

impl ChunkColumns<'_> {
    pub fn fill(
        self,
        particles: &[Particle],
        fixed_positions: impl Iterator<Item = IVec2>,
        (support_radius, sound): (f64, f64),
    ) {
        let Self([x, y], [vx, vy, area]) = self;
        for ((x, y), fixed_position) in x.iter_mut().zip(y).zip(fixed_positions) {
            (*x, *y) = fixed_position.into();
        }
        let (per_speed, per_area) = (sound.recip(), support_radius.powi(2).recip());
        for (((vx, vy), area), particle) in vx.iter_mut().zip(vy).zip(area).zip(particles) {
            (*vx, *vy) = (particle.velocity * per_speed).as_vec2().into();
            *area = (particle.area * per_area) as f32;
        }
    }
}

/// Loads a SIMD vector from a column, starting at row `first`.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, column: &[V::Element], first: usize) -> V {
    V::from_slice(simd, &column[first..first + V::LEN])
}

/// Adds the terms in eight running sums, so that no addition waits for the one before.
pub fn total(terms: &[f32; CHUNK]) -> f64 {
    let add =
        |sums: [f32; 8], terms: &[f32; 8]| std::array::from_fn(|lane| sums[lane] + terms[lane]);
    terms.as_chunks().0.iter().fold([0.0; 8], add).into_iter().map(f64::from).sum()
}
