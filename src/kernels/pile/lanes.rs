//! Eight numbers at a time, with whatever vector instructions the processor turns out to have. Each
//! lane is rounded as a lone f32 would be, so the result does not depend on those.

use bevy::math::{DVec2, Mat4, Vec4};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8};

pub const LANES: usize = 8;

/// As they are kept in memory.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S) -> f32x8<S> {
        self.0.simd_into(simd)
    }
}

impl<S: Simd> From<f32x8<S>> for Lanes {
    #[inline(always)]
    fn from(numbers: f32x8<S>) -> Self {
        Self(numbers.into())
    }
}

/// A vector for each lane.
#[derive(Clone, Copy, Default)]
pub struct Vectors<T = Lanes> {
    pub x: T,
    pub y: T,
}

impl Vectors {
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S) -> Vectors<f32x8<S>> {
        Vectors { x: self.x.get(simd), y: self.y.get(simd) }
    }

    #[inline(always)]
    pub fn of<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> Self {
        Self { x: x.into(), y: y.into() }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> DVec2 {
        DVec2::new(self.x.0[lane].into(), self.y.0[lane].into())
    }
}

/// Eight balls' records, as a vector for each of the four numbers in a record.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: &[Vec4], balls: &[u32; LANES]) -> [f32x8<S>; 4] {
    let (low, high) = (four(records, &balls[..4]), four(records, &balls[4..]));
    [
        join(simd, low.x_axis, high.x_axis),
        join(simd, low.y_axis, high.y_axis),
        join(simd, low.z_axis, high.z_axis),
        join(simd, low.w_axis, high.w_axis),
    ]
}

#[inline(always)]
fn four(records: &[Vec4], balls: &[u32]) -> Mat4 {
    let record = |lane: usize| records[balls[lane] as usize];
    Mat4::from_cols(record(0), record(1), record(2), record(3)).transpose()
}

#[inline(always)]
fn join<S: Simd>(simd: S, low: Vec4, high: Vec4) -> f32x8<S> {
    let (low, high): (f32x4<S>, f32x4<S>) =
        (low.to_array().simd_into(simd), high.to_array().simd_into(simd));
    low.combine(high)
}

/// The reverse of [`gather`].
#[inline(always)]
pub fn scatter<S: Simd>([x, y, z, w]: [f32x8<S>; 4], records: &mut [Vec4], balls: &[u32; LANES]) {
    let (x, y, z, w) = (x.split(), y.split(), z.split(), w.split());
    put_four([x.0, y.0, z.0, w.0], records, &balls[..4]);
    put_four([x.1, y.1, z.1, w.1], records, &balls[4..]);
}

#[inline(always)]
fn put_four<S: Simd>([x, y, z, w]: [f32x4<S>; 4], records: &mut [Vec4], balls: &[u32]) {
    let four = Mat4::from_cols_array_2d(&[x.into(), y.into(), z.into(), w.into()]).transpose();
    for lane in 0..4 {
        records[balls[lane] as usize] = four.col(lane);
    }
}
