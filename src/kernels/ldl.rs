//! A direct solver for A x = b, where A is sparse, symmetric and positive definite: Gaussian elimination
//! in the form A = L D Lᵀ.
//!
//! Eliminating an unknown couples all those that it was coupled to, so the one with the fewest goes first
//! (minimum degree ordering). A chain or a tree then gains no new couplings, and takes linear time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

#[derive(Default)]
pub struct Ldl {
    /// The unknowns, in the order in which they are eliminated.
    order: Vec<u32>,
    /// For each unknown, where in `entries` its couplings to later ones are. Those are sorted by number.
    columns: Vec<Range<usize>>,
    entries: Vec<(u32, f64)>,
    diagonal: Vec<f64>,
}

impl Ldl {
    /// Takes, for each unknown, those that it may be coupled to, in any order.
    pub fn new(mut coupled: Vec<Vec<u32>>) -> Self {
        let count = coupled.len();
        let mut ldl =
            Self { columns: vec![0..0; count], diagonal: vec![0.0; count], ..Self::default() };
        let degree_of = |unknown: u32, others: &mut Vec<u32>| {
            others.retain(|&other| other != unknown);
            others.sort_unstable();
            others.dedup();
            Reverse((others.len(), unknown))
        };
        let mut by_degree: BinaryHeap<_> =
            (0..).zip(&mut coupled).map(|(unknown, others)| degree_of(unknown, others)).collect();
        let mut is_eliminated = vec![false; count];
        while let Some(Reverse((degree, pivot))) = by_degree.pop() {
            // An entry stays in the heap when its degree changes.
            let is_stale = degree != coupled[pivot as usize].len();
            if is_stale || std::mem::replace(&mut is_eliminated[pivot as usize], true) {
                continue;
            }
            let later = std::mem::take(&mut coupled[pivot as usize]);
            for &other in &later {
                let own = &mut coupled[other as usize];
                own.retain(|&each| each != pivot);
                own.extend(&later);
                by_degree.push(degree_of(other, own));
            }
            ldl.order.push(pivot);
            ldl.columns[pivot as usize] = ldl.entries.len()..ldl.entries.len() + later.len();
            ldl.entries.extend(later.into_iter().map(|other| (other, 0.0)));
        }
        ldl
    }

    /// Begins a new matrix of zeros. An unknown that keeps its zero on the diagonal is left out, and comes to zero.
    pub fn clear(&mut self) {
        self.diagonal.fill(0.0);
        self.entries.iter_mut().for_each(|entry| entry.1 = 0.0);
    }

    /// Adds to the coupling of two unknowns, or to the diagonal.
    pub fn add(&mut self, a: u32, b: u32, value: f64) {
        if a == b {
            self.diagonal[a as usize] += value;
            return;
        }
        // The earlier one holds it.
        let (column, row) = if self.columns[a as usize].end <= self.columns[b as usize].start
            && !self.columns[a as usize].is_empty()
        {
            (a, b)
        } else {
            (b, a)
        };
        let entries = &mut self.entries[self.columns[column as usize].clone()];
        if let Ok(index) = entries.binary_search_by_key(&row, |entry| entry.0) {
            entries[index].1 += value;
        }
    }

    /// Turns the matrix into its factors. The diagonal then holds 1 / D.
    pub fn factorise(&mut self) {
        for turn in 0..self.order.len() {
            let pivot = self.order[turn] as usize;
            let inverse =
                if self.diagonal[pivot] > 0.0 { self.diagonal[pivot].recip() } else { 0.0 };
            self.diagonal[pivot] = inverse;
            let column = self.columns[pivot].clone();
            for index in column.clone() {
                let (row, coupling) = self.entries[index];
                if coupling != 0.0 {
                    self.diagonal[row as usize] -= coupling * coupling * inverse;
                    for further in index + 1..column.end {
                        let (other, value) = self.entries[further];
                        self.add(row, other, -coupling * value * inverse);
                    }
                }
                self.entries[index].1 = coupling * inverse;
            }
        }
    }

    /// Turns b into x, by forward and back substitution.
    pub fn solve(&self, values: &mut [f64]) {
        let column = |pivot: usize| self.entries[self.columns[pivot].clone()].iter();
        for pivot in self.order.iter().map(|&pivot| pivot as usize) {
            let own = values[pivot];
            column(pivot).for_each(|&(row, factor)| values[row as usize] -= factor * own);
        }
        for pivot in self.order.iter().rev().map(|&pivot| pivot as usize) {
            let later: f64 =
                column(pivot).map(|&(row, factor)| factor * values[row as usize]).sum();
            values[pivot] = values[pivot] * self.diagonal[pivot] - later;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_with_a_tail_is_solved_exactly() {
        let edges = [(0, 1), (1, 2), (2, 3), (3, 4), (4, 0), (2, 5), (5, 6)];
        let (mut coupled, wanted) = (vec![Vec::new(); 7], [3.0, -1.0, 4.0, 1.0, -5.0, 9.0, 2.0]);
        let mut values = wanted.map(|x| 4.0 * x);
        for (a, b) in edges {
            coupled[a].push(b as u32);
            coupled[b].push(a as u32);
            values[a] -= wanted[b];
            values[b] -= wanted[a];
        }
        let mut ldl = Ldl::new(coupled);
        (0..7).for_each(|unknown| ldl.add(unknown, unknown, 4.0));
        edges.into_iter().for_each(|(a, b)| ldl.add(a as u32, b as u32, -1.0));
        ldl.factorise();
        ldl.solve(&mut values);
        assert!(
            values.iter().zip(wanted).all(|(found, x)| (found - x).abs() < 1e-13),
            "{values:?}"
        );
    }
}
