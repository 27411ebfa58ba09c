//! Eight numbers at a time, with whatever vector instructions the processor turns out to have. Each
//! lane is rounded as a lone f32 would be, so the result does not depend on those.

use std::ops::{Add, Mul, Neg, Sub};

use bevy::math::{DVec2, Vec4};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, f32x16, i32x8, u8x32};

pub const LANES: usize = 8;
/// The lanes in the widest vector of any processor.
pub const MAX_LANES: usize = 16;

/// A number, or a SIMD vector of numbers. A formula that is written for this serves both.
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    fn times(self, factor: f64) -> Self;
    fn at_most(self, limit: Self) -> Self;
    fn at_least(self, limit: Self) -> Self;
    fn positive_part(self) -> Self;
}

// Here and below, a comparison compiles to one instruction, in a browser too. `min` and `max` also test for NaN.
macro_rules! real_for {
    ($float:ty) => {
        impl Real for $float {
            #[inline(always)]
            fn times(self, factor: f64) -> Self {
                self * factor as Self
            }

            #[inline(always)]
            fn at_most(self, limit: Self) -> Self {
                if self < limit { self } else { limit }
            }

            #[inline(always)]
            fn at_least(self, limit: Self) -> Self {
                if self > limit { self } else { limit }
            }

            #[inline(always)]
            fn positive_part(self) -> Self {
                self.at_least(0.0)
            }
        }
    };
}
real_for!(f32);
real_for!(f64);

macro_rules! real_for_vector {
    ($vector:ident) => {
        impl<S: Simd> Real for $vector<S> {
            #[inline(always)]
            fn times(self, factor: f64) -> Self {
                self * factor as f32
            }

            #[inline(always)]
            fn at_most(self, limit: Self) -> Self {
                self.simd_lt(limit).select(self, limit)
            }

            #[inline(always)]
            fn at_least(self, limit: Self) -> Self {
                self.simd_gt(limit).select(self, limit)
            }

            #[inline(always)]
            fn positive_part(self) -> Self {
                self.at_least(Self::splat(self.simd, 0.0))
            }
        }
    };
}
real_for_vector!(f32x8);
real_for_vector!(f32x16);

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

/// Two numbers for each lane, such as an x and a y.
#[derive(Clone, Copy, Default)]
pub struct Pairs(pub [Lanes; 2]);

impl Pairs {
    #[inline(always)]
    pub fn get<S: Simd>(self, simd: S) -> [f32x8<S>; 2] {
        [self.0[0].get(simd), self.0[1].get(simd)]
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> DVec2 {
        DVec2::new(self.0[0].0[lane].into(), self.0[1].0[lane].into())
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, pair: impl Into<[f32; 2]>) {
        [self.0[0].0[lane], self.0[1].0[lane]] = pair.into();
    }
}

impl<S: Simd> From<[f32x8<S>; 2]> for Pairs {
    #[inline(always)]
    fn from([first, second]: [f32x8<S>; 2]) -> Self {
        Self([first.into(), second.into()])
    }
}

/// Eight balls' records, as a vector for each of the four numbers in a record.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, records: &[Vec4], balls: &[u32; LANES]) -> [f32x8<S>; 4] {
    transpose([
        two(simd, records, [balls[0], balls[4]]),
        two(simd, records, [balls[1], balls[5]]),
        two(simd, records, [balls[2], balls[6]]),
        two(simd, records, [balls[3], balls[7]]),
    ])
}

#[inline(always)]
fn two<S: Simd>(simd: S, records: &[Vec4], [low, high]: [u32; 2]) -> f32x8<S> {
    let low: f32x4<S> = records[low as usize].to_array().simd_into(simd);
    low.combine(records[high as usize].to_array())
}

/// The reverse of [`gather`].
#[inline(always)]
pub fn scatter<S: Simd>(numbers: [f32x8<S>; 4], records: &mut [Vec4], balls: &[u32; LANES]) {
    for (lane, two) in transpose(numbers).into_iter().enumerate() {
        let (low, high) = two.split();
        records[balls[lane] as usize] = Vec4::from_array(low.into());
        records[balls[lane + 4] as usize] = Vec4::from_array(high.into());
    }
}

/// Of the 4 × 4 matrix in the low halves, and of that in the high ones.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high, bd_low, bd_high) =
        (mix::<S, 0>(a, c), mix::<S, 2>(a, c), mix::<S, 0>(b, d), mix::<S, 2>(b, d));
    [
        mix::<S, 0>(ac_low, bd_low),
        mix::<S, 2>(ac_low, bd_low),
        mix::<S, 0>(ac_high, bd_high),
        mix::<S, 2>(ac_high, bd_high),
    ]
}

/// In each half: `a[N], b[N], a[N + 1], b[N + 1]`. Written so, it compiles to one instruction.
#[inline(always)]
fn mix<S: Simd, const N: usize>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    let twice = u8x32::from_fn(a.simd, |byte| (4 * (N + byte % 16 / 8) + byte % 4) as u8);
    let is_b = i32x8::from_fn(a.simd, |lane| lane as i32 % 2).simd_eq(1);
    is_b.select(b.swizzle_dyn_within_blocks(twice), a.swizzle_dyn_within_blocks(twice))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn records_go_into_their_lanes_and_back_with_the_narrowest_and_the_widest_vectors() {
        let record = |ball: u32| Vec4::new(0.1, 0.2, 0.3, 0.4) + ball as f32;
        let (records, balls): (Vec<_>, _) =
            ((0..8).map(record).collect(), [5, 0, 7, 2, 1, 6, 3, 4]);
        for level in [Level::baseline(), Level::new()] {
            let mut copies = [Vec4::ZERO; 8];
            dispatch!(level, simd => {
                let numbers = gather(simd, &records, &balls);
                for (part, lanes) in numbers.into_iter().enumerate() {
                    assert_eq!(Lanes::from(lanes).0, balls.map(|ball| record(ball)[part]));
                }
                scatter(numbers, &mut copies, &balls);
            });
            assert_eq!(copies[..], records);
        }
    }
}
