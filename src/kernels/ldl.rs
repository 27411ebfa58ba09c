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
    /// Each unknown's place in the order of elimination. All the rest is indexed by those places.
    places: Vec<u32>,
    /// Where in `entries` each one's couplings to later ones are. Those are in order too.
    columns: Vec<Range<usize>>,
    entries: Vec<(u32, f64)>,
    diagonal: Vec<f64>,
    solution: Vec<f64>,
}

impl Ldl {
    /// Takes, for each unknown, those that it may be coupled to, in any order.
    pub fn new(mut coupled: Vec<Vec<u32>>) -> Self {
        let count = coupled.len();
        let mut ldl = Self {
            places: vec![u32::MAX; count],
            diagonal: vec![0.0; count],
            solution: vec![0.0; count],
            ..Self::default()
        };
        let degree_of = |unknown: u32, others: &mut Vec<u32>| {
            others.retain(|&other| other != unknown);
            // It is mostly two sorted runs, which this sort merges.
            others.sort();
            others.dedup();
            Reverse((others.len(), unknown))
        };
        let mut by_degree: BinaryHeap<_> =
            (0..).zip(&mut coupled).map(|(unknown, others)| degree_of(unknown, others)).collect();
        while let Some(Reverse((degree, pivot))) = by_degree.pop() {
            // An entry stays in the heap when its degree changes.
            if degree != coupled[pivot as usize].len() || ldl.places[pivot as usize] != u32::MAX {
                continue;
            }
            let later = std::mem::take(&mut coupled[pivot as usize]);
            for &other in &later {
                let own = &mut coupled[other as usize];
                own.retain(|&each| each != pivot);
                own.extend(&later);
                by_degree.push(degree_of(other, own));
            }
            ldl.places[pivot as usize] = ldl.columns.len() as u32;
            ldl.columns.push(ldl.entries.len()..ldl.entries.len() + later.len());
            ldl.entries.extend(later.into_iter().map(|other| (other, 0.0)));
        }
        ldl.entries.iter_mut().for_each(|entry| entry.0 = ldl.places[entry.0 as usize]);
        for column in &ldl.columns {
            ldl.entries[column.clone()].sort_unstable_by_key(|entry| entry.0);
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
        let [a, b] = [a, b].map(|unknown| self.places[unknown as usize]);
        if a == b {
            self.diagonal[a as usize] += value;
            return;
        }
        let (column, row) = (a.min(b), a.max(b));
        let entries = &mut self.entries[self.columns[column as usize].clone()];
        if let Ok(index) = entries.binary_search_by_key(&row, |entry| entry.0) {
            entries[index].1 += value;
        }
    }

    /// Turns the matrix into its factors. The diagonal then holds 1 / D.
    pub fn factorise(&mut self) {
        for (pivot, column) in self.columns.iter().enumerate() {
            let inverse =
                if self.diagonal[pivot] > 0.0 { self.diagonal[pivot].recip() } else { 0.0 };
            self.diagonal[pivot] = inverse;
            let (earlier, later) = self.entries.split_at_mut(column.end);
            let mut own = &mut earlier[column.start..];
            while let Some(((row, entry), further)) = own.split_first_mut() {
                let (coupling, factor) = (*entry, *entry * inverse);
                if coupling != 0.0 {
                    self.diagonal[*row as usize] -= coupling * factor;
                    // That row's column has an entry for each of the further ones, in the same order.
                    let mut place = self.columns[*row as usize].start - column.end;
                    for &(other, value) in &*further {
                        while later[place].0 != other {
                            place += 1;
                        }
                        later[place].1 -= factor * value;
                        place += 1;
                    }
                }
                (*entry, own) = (factor, further);
            }
        }
    }

    /// Turns b into x, by forward and back substitution.
    pub fn solve(&mut self, values: &mut [f64]) {
        let Self { places, columns, entries, diagonal, solution } = self;
        places.iter().zip(&*values).for_each(|(&place, &value)| solution[place as usize] = value);
        for (pivot, column) in columns.iter().enumerate() {
            let own = solution[pivot];
            entries[column.clone()]
                .iter()
                .for_each(|&(row, factor)| solution[row as usize] -= factor * own);
        }
        for (pivot, column) in columns.iter().enumerate().rev() {
            let later = entries[column.clone()]
                .iter()
                .map(|&(row, factor)| factor * solution[row as usize]);
            solution[pivot] = solution[pivot] * diagonal[pivot] - later.sum::<f64>();
        }
        places.iter().zip(values).for_each(|(&place, value)| *value = solution[place as usize]);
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
