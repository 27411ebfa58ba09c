//! The passes over one group's batches.

use bevy::math::{DVec2, Vec4};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::batch::Kick;
use super::packing::Batches;
use crate::kernels::collision::neighbours::Group;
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

impl Batches {
    pub fn run(&mut self, pass: Pass, speeds: &mut [Vec4], displacements: &mut [Vec4]) -> f64 {
        dispatch!(Level::new(), simd => self.run_with(simd, pass, speeds, displacements))
    }

    #[inline(always)]
    fn run_with<S: Simd>(
        &mut self,
        simd: S,
        pass: Pass,
        speeds: &mut [Vec4],
        displacements: &mut [Vec4],
    ) -> f64 {
        let (lanes, mut sum) = (f32x8::from_fn(simd, |lane| lane as f32), f32x8::splat(simd, 0.0));
        for (batch, notes) in self.batches.iter_mut().zip(&mut self.notes) {
            if let Pass::Iteration { relaxation, measures } = pass {
                let work = batch.iterate(simd, speeds, relaxation);
                if measures {
                    sum = lanes.simd_lt(notes.count as f32).select(sum + work, sum);
                }
                continue;
            }
            match pass {
                Pass::Prepare(kick) => batch.prepare(simd, notes, speeds, &kick),
                Pass::BeginRelaxing(kick) => {
                    batch.begin_relaxing(simd, notes, (speeds, displacements), &kick)
                }
                Pass::Book | Pass::Iteration { .. } => batch.book(simd, notes),
            }
        }
        sum.as_slice().iter().map(|&lane| f64::from(lane)).sum()
    }

    /// Gives the pairs their warm starts, and each ball its normal impulses and those of friction. Returns
    /// the sum of the squares of the stresses, and their sum.
    #[inline]
    pub fn unpack(
        &mut self,
        group: &mut Group,
        rate: f32,
        mut give: impl FnMut(usize, [DVec2; 2]),
    ) -> DVec2 {
        self.run(Pass::Book, &mut [], &mut []);
        let mut stresses = DVec2::ZERO;
        for (batch, notes) in self.batches.iter().zip(&self.notes) {
            for lane in 0..notes.count {
                let force = batch.impulse.lane(lane) * f64::from(rate);
                group.pairs[notes.pairs[lane] as usize].warm_start = force;
                let (push, friction) =
                    (notes.normal_impulse.lane(lane), notes.friction_impulse.lane(lane));
                give(batch.balls[0][lane] as usize, [-push, -friction]);
                give(batch.balls[1][lane] as usize, [push, friction]);
                let stress =
                    force.x / (batch.mass.lane(lane).x * notes.radii.lane(lane).min_element());
                stresses += DVec2::new(stress * stress, stress);
            }
        }
        stresses
    }
}
