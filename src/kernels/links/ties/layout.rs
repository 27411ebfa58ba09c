//! Strings the ties together into chains.

use bevy::math::DVec2;

use super::{Tie, Ties};
use crate::kernels::body::Body;
use crate::kernels::links::Bond;
use crate::kernels::links::chains::Row;
use crate::kernels::links::web::Web;
use crate::model::LinkKind;

impl Ties {
    /// Makes ties of the `chosen` bonds.
    pub fn new(chosen: &[u32], bonds: &[Bond], balls: &[Body]) -> Self {
        let mut ties = Self::default();
        if chosen.is_empty() {
            return ties;
        }
        let numbered = chosen.iter().map(|&index| (index, bonds[index as usize].ends));
        let web = Web::new(balls.len(), numbered);
        let mut used = vec![false; bonds.len()];
        // The chain that last passed through each ball, by the number of its first row.
        let mut passed = vec![usize::MAX; balls.len()];
        // A chain that starts at a loose end or a pin runs the whole length of a rope.
        let is_end = |ball: u32| web.at(ball).len() % 2 == 1 || !balls[ball as usize].is_movable();
        let ends = chosen.iter().flat_map(|&index| bonds[index as usize].ends);
        for start in ends.clone().filter(|&ball| is_end(ball)).chain(ends) {
            while let Some(first) = web.at(start).iter().find(|strand| !used[strand.link as usize])
            {
                let (chain, kind) = (ties.rows.len(), bonds[first.link as usize].kind);
                let (mut ball, mut next) = (start, Some(first));
                while let Some(strand) = next {
                    let row = Row::new([ball, strand.far_end], balls, ties.rows.len() > chain);
                    ties.add(strand.link, row, &web, bonds, balls);
                    (used[strand.link as usize], passed[ball as usize]) = (true, chain);
                    ball = strand.far_end;
                    // A string may be slack, which cuts a chain, so each is one by itself.
                    let goes_on = kind != LinkKind::String && balls[ball as usize].is_movable();
                    next = web.at(ball).iter().filter(|_| goes_on).find(|strand| {
                        !used[strand.link as usize]
                            && bonds[strand.link as usize].kind == kind
                            && passed[strand.far_end as usize] != chain
                    });
                }
            }
        }
        let rods = (0..).zip(ties.ties.iter().zip(&ties.rows));
        let rods = rods.filter(|(_, (tie, _))| bonds[tie.bond as usize].kind != LinkKind::String);
        ties.rods = Web::new(balls.len(), rods.map(|(index, (_, row))| (index, row.ends)));
        ties.trial = vec![DVec2::ZERO; balls.len()];
        ties
    }

    fn add(&mut self, bond: u32, mut row: Row, web: &Web, bonds: &[Bond], balls: &[Body]) {
        let crowding = |end: usize| web.at(row.ends[end]).len() as f64 * row.inverse_masses[end];
        self.ties.push(Tie { bond, crowding: crowding(0) + crowding(1), ..Tie::default() });
        row.span = row.span_in(&bonds[bond as usize], balls);
        self.rows.push(row);
    }
}
