//! The matrix J M⁻¹ Jᵀ + γ of an articulation, in which two rows are coupled if they act on one body.
//!
//! The n rows on a hub would all be coupled, and take n³ operations to factorise. So such a body is split into k
//! parts of 1 / k of its mass, each with a few of the rows, and the parts are welded in a chain (body splitting). That
//! is the same rigid body, and takes linear time. The welds' impulses are further unknowns.

use std::ops::Range;

use bevy::math::DVec3;
use smallvec::SmallVec;

use crate::kernels::ldl::Ldl;

/// The most rows that may act on one part.
const ROWS_ON_PART: usize = 12;

type Gradients = SmallVec<[(u32, DVec3); 4]>;

/// A movable body, or a part of one.
struct Part {
    member: usize,
    /// How many parts its body has.
    count: f64,
    /// The unknowns that act on it, with their gradients. Those of its `welds` come first.
    gradients: Gradients,
    welds: usize,
}

#[derive(Default)]
pub struct Matrix {
    parts: Vec<Part>,
    /// For each row, the parts that it may act on.
    parts_of_rows: Vec<SmallVec<[u32; 2]>>,
    welds: Range<u32>,
    factors: Ldl,
}

impl Matrix {
    /// For so many rows. Takes each movable member, with the rows that may act on it.
    pub fn new<'a>(rows: usize, members: impl Iterator<Item = (usize, &'a [u32])>) -> Self {
        let (mut parts, mut parts_of_rows) = (Vec::new(), vec![SmallVec::new(); rows]);
        let (mut coupled, mut end) = (vec![Vec::new(); rows], rows as u32);
        for (member, own) in members {
            let count = own.len().div_ceil(ROWS_ON_PART);
            for (number, some) in own.chunks(ROWS_ON_PART).enumerate() {
                // A weld holds x, y and the angle. It pushes one part as it pulls the next.
                let mut gradients = Gradients::new();
                if number > 0 {
                    gradients.extend((end - 3..end).zip(DVec3::AXES.map(|axis| -axis)));
                }
                if number + 1 < count {
                    gradients.extend((end..end + 3).zip(DVec3::AXES));
                    end += 3;
                    coupled.resize(end as usize, Vec::new());
                }
                let unknowns = gradients.iter().map(|weld| weld.0).chain(some.iter().copied());
                unknowns.clone().for_each(|each| coupled[each as usize].extend(unknowns.clone()));
                some.iter().for_each(|&row| parts_of_rows[row as usize].push(parts.len() as u32));
                parts.push(Part { member, count: count as f64, welds: gradients.len(), gradients });
            }
        }
        Self { parts, parts_of_rows, welds: rows as u32..end, factors: Ldl::new(coupled) }
    }

    /// Takes each row's compliance and its gradient by each member, unless it is left out. `inverse_masses` has
    /// an entry for each member.
    pub fn factorise(
        &mut self,
        rows: impl Iterator<Item = Option<(f64, impl Iterator<Item = (usize, DVec3)>)>>,
        inverse_masses: &[DVec3],
    ) {
        self.factors.clear();
        self.parts.iter_mut().for_each(|part| part.gradients.truncate(part.welds));
        for (row, active) in (0..).zip(rows) {
            let Some((compliance, gradients)) = active else { continue };
            self.factors.add(row, row, compliance);
            for (member, gradient) in gradients {
                let mut own = self.parts_of_rows[row as usize].iter().map(|&part| part as usize);
                if let Some(part) = own.find(|&part| self.parts[part].member == member) {
                    self.parts[part].gradients.push((row, gradient));
                }
            }
        }
        for Part { member, count, gradients, .. } in &self.parts {
            for &(first, gradient) in gradients {
                let response = inverse_masses[*member] * count * gradient;
                for &(second, gradient) in gradients.iter().filter(|second| second.0 >= first) {
                    self.factors.add(first, second, response.dot(gradient));
                }
            }
        }
        self.factors.factorise();
    }

    /// Turns the error of each row into the change in its impulse.
    pub fn solve(&mut self, values: &mut Vec<f64>) {
        values.resize(self.welds.end as usize, 0.0);
        self.factors.solve(values);
        values.truncate(self.welds.start as usize);
    }
}
