//! The passes over one group's batches.

use bevy::math::DVec2;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::admission::CompactBody;
use super::batch::{Geometry, Kick, States};
use super::circles::Circles;
use super::faces::Faces;
use super::packing::Batches;
use crate::kernels::body::Body;
use crate::kernels::collision::neighbours::{Groups, Pair};
use crate::kernels::collision::shapes::Shapes;
use crate::kernels::rules::Rules;
use crate::kernels::solver::formulas::Relaxation;

#[derive(Clone, Copy)]
pub enum Pass {
    Prepare(Kick),
    BeginRelaxing(Kick),
    /// If it `measures`, it returns the sum of the impulses of friction times their slips.
    Iteration {
        relaxation: Relaxation,
        measures: bool,
    },
    Book,
}

/// The packed contacts within a block, or those that cross between blocks.
#[derive(Default)]
pub struct Contacts {
    of_balls: Batches<Circles>,
    of_plates: Batches<Faces>,
}

impl Contacts {
    /// Packs the tight pairs of these groups, which have so many bodies. `body_of` takes an index from the first.
    pub fn pack<'a>(
        &mut self,
        ([plates, balls], count): (&mut Groups, usize),
        scene: (&Shapes, &[Body]),
        body_of: impl Fn(u32) -> &'a CompactBody,
        rules: &Rules,
    ) {
        self.of_balls.clear(if balls.pairs.is_empty() { 0 } else { count });
        self.of_balls.pack(balls, &body_of, rules);
        self.of_plates.clear(if plates.pairs.is_empty() { 0 } else { count });
        self.of_plates.pack(plates, scene, body_of, rules);
    }

    pub fn run(&mut self, pass: Pass, states: &mut States) -> f64 {
        self.of_balls.run(pass, states) + self.of_plates.run(pass, states)
    }

    pub fn holds(&self, body: usize) -> bool {
        self.of_balls.holds(body) || self.of_plates.holds(body)
    }

    /// Takes the groups that it was packed from. See [`Batches::unpack`].
    #[inline]
    pub fn unpack(
        &mut self,
        [plates, balls]: &mut Groups,
        rate: f32,
        mut give: impl FnMut(usize, [DVec2; 2]),
    ) -> DVec2 {
        self.of_balls.unpack(&mut balls.pairs, rate, &mut give)
            + self.of_plates.unpack(&mut plates.pairs, rate, give)
    }
}

impl<G: Geometry> Batches<G> {
    fn run(&mut self, pass: Pass, states: &mut States) -> f64 {
        dispatch!(Level::new(), simd => self.run_with(simd, pass, states))
    }

    #[inline(always)]
    fn run_with<S: Simd>(&mut self, simd: S, pass: Pass, states: &mut States) -> f64 {
        let (lanes, mut sum) = (f32x8::from_fn(simd, |lane| lane as f32), f32x8::splat(simd, 0.0));
        for (batch, notes) in self.batches.iter_mut().zip(&mut self.notes) {
            if let Pass::Iteration { relaxation, measures } = pass {
                let work = batch.iterate(simd, states.speeds, relaxation);
                if measures {
                    sum = lanes.simd_lt(notes.count as f32).select(sum + work, sum);
                }
                continue;
            }
            match pass {
                Pass::Prepare(kick) => batch.prepare(simd, notes, states.speeds, &kick),
                Pass::BeginRelaxing(kick) => batch.begin_relaxing(simd, notes, states, &kick),
                Pass::Book | Pass::Iteration { .. } => batch.book(simd, notes),
            }
        }
        sum.as_slice().iter().map(|&lane| f64::from(lane)).sum()
    }

    /// Gives the pairs their warm starts, and each ball its normal impulses and those of friction. Returns
    /// the sum of the squares of the stresses, and their sum.
    #[inline]
    fn unpack(
        &mut self,
        pairs: &mut [Pair],
        rate: f32,
        mut give: impl FnMut(usize, [DVec2; 2]),
    ) -> DVec2 {
        self.run(Pass::Book, &mut States::default());
        let mut stresses = DVec2::ZERO;
        for (batch, notes) in self.batches.iter().zip(&self.notes) {
            for lane in 0..notes.count {
                let force = batch.impulse.lane(lane) * f64::from(rate);
                pairs[notes.pairs[lane] as usize].warm_start = force;
                let (push, friction) =
                    (notes.normal_impulse.lane(lane), notes.friction_impulse.lane(lane));
                give(batch.balls[0][lane] as usize, [-push, -friction]);
                give(batch.balls[1][lane] as usize, [push, friction]);
                let stress =
                    force.x / (batch.mass.lane(lane).x * notes.sizes.lane(lane).min_element());
                stresses += DVec2::new(stress * stress, stress);
            }
        }
        stresses
    }
}
