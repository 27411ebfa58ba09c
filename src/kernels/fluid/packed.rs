//! The particles as the sums read them: in 32 bits, with a column for each quantity, so that a vector
//! can be loaded from anywhere. Speeds are shares of c, and areas are in square reaches.

use bevy::math::IVec2;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::Particle;

/// In the widest vector of any processor. Each column has as many rows to spare at its end.
pub const MOST_LANES: usize = 16;
/// The particles that a core takes at a time. No batch lies in two shares.
pub const SHARE: usize = 384;

/// The vector instructions that the sums use: the widest that the processor has.
#[derive(Clone, Copy)]
pub struct Vectors(pub Level);

impl Default for Vectors {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl Vectors {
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

/// One share of each column.
pub struct Rows<'a>([&'a mut [i32]; 2], [&'a mut [f32]; 3]);

impl Packed {
    /// Makes room for so many particles, and hands that out to be filled.
    pub fn shares(&mut self, count: usize) -> impl IndexedParallelIterator<Item = Rows<'_>> {
        fn cut<T: Copy + Default + Send>(
            column: &mut Vec<T>,
            count: usize,
        ) -> rayon::slice::ChunksMut<'_, T> {
            column.resize(count + MOST_LANES, T::default());
            column[..count].par_chunks_mut(SHARE)
        }
        let [x, y] = [&mut self.x, &mut self.y].map(|column| cut(column, count));
        let [vx, vy, area] =
            [&mut self.vx, &mut self.vy, &mut self.area].map(|column| cut(column, count));
        let columns = (x, y, vx, vy, area).into_par_iter();
        columns.map(|(x, y, vx, vy, area)| Rows([x, y], [vx, vy, area]))
    }
}

impl Rows<'_> {
    pub fn fill(
        self,
        particles: &[Particle],
        places: impl Iterator<Item = IVec2>,
        (reach, sound): (f64, f64),
    ) {
        let Self([x, y], [vx, vy, area]) = self;
        for ((x, y), place) in x.iter_mut().zip(y).zip(places) {
            (*x, *y) = place.into();
        }
        let (per_speed, per_area) = (sound.recip(), reach.powi(2).recip());
        for (((vx, vy), area), particle) in vx.iter_mut().zip(vy).zip(area).zip(particles) {
            (*vx, *vy) = (particle.velocity * per_speed).as_vec2().into();
            *area = (particle.area * per_area) as f32;
        }
    }
}

/// A vector of a column's rows, from `first` on.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, column: &[V::Element], first: usize) -> V {
    V::from_slice(simd, &column[first..first + V::LEN])
}
