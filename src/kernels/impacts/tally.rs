//! Adds up the outcome of a busy substep, with the same result in whatever order its events were taken.
//!
//! A sum of floats depends on their order, and a sum of integers does not. So each event's work is noted, and
//! then all are added in fixed point, with 62 bits for the largest.

use std::mem::take;

use super::{Impacts, Outcome};
use crate::kernels::simd::Real;
use crate::model::Account;

/// Those that a lone impact can give work to.
const ACCOUNTS: [Account; 3] = [Account::Impacts, Account::Friction, Account::Belts];

/// One event's part of the [`Outcome`].
#[derive(Clone, Copy)]
pub struct Tally {
    /// The first of its balls.
    pub ball: u32,
    is_impact: bool,
    work: [f64; ACCOUNTS.len()],
}

impl Impacts<'_> {
    /// In a busy substep, moves the outcome of the last event to a tally.
    #[inline]
    pub(super) fn tally(&mut self, ball: u32) {
        if let Some(tallies) = &mut self.tallies {
            let Outcome { impacts, skin_renewals, work, .. } = &mut self.outcome;
            let work = ACCOUNTS.map(|account| take(&mut work[account]));
            tallies.push(Tally { ball, is_impact: take(impacts) > 0, work });
            *skin_renewals = 0;
        }
    }
}

impl Outcome {
    pub(super) fn add(&mut self, tallies: &[Tally]) {
        let impacts = tallies.iter().filter(|tally| tally.is_impact).count();
        self.impacts += impacts as u64;
        self.skin_renewals += (tallies.len() - impacts) as u64;
        for (index, account) in ACCOUNTS.into_iter().enumerate() {
            self.work[account] += sum(tallies.iter().map(|tally| tally.work[index]));
        }
    }
}

fn sum(terms: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = terms.clone().fold(1e-280, |largest, term| term.abs().at_least(largest));
    let scale = libm::ldexp(1.0, 62 - libm::frexp(largest).1);
    terms.map(|term| i128::from((term * scale) as i64)).sum::<i128>() as f64 / scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_the_same_in_any_order_and_keeps_what_floats_would_round_away() {
        let terms = [1e16, 1.0, -1e16, 0.5, 0.0];
        assert_eq!([sum(terms.into_iter()), sum(terms.into_iter().rev())], [1.5; 2]);
        assert_eq!(sum([0.0; 3].into_iter()), 0.0);
    }
}
