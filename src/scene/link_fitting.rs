//! Keeps rods and strings at their lengths when an edit moves a ball or changes a length.
//!
//! First the linked balls trail after the one that was moved, as in the inverse kinematics of FABRIK
//! (Aristidou and Lasenby, 2011). That is exact for a chain with no pin. Then all of them are projected
//! on the constraints by the Gauss–Newton method: with C the errors in length and J their Jacobian,
//! the least move that mends them is Δx = −Jᵀ λ, where J Jᵀ λ = C.

use std::collections::{HashMap, HashSet, VecDeque};

use bevy::math::DVec2;

use super::{BodyRef, InputError, Scene, validate};
use crate::kernels::graph::Graph;
use crate::kernels::joints::route::{self, Route, Stop};
use crate::model::{Id, LinkKind};
use crate::text::text;

/// As a share of a link's length.
const TOLERANCE: f64 = 1e-10;
const MOST_PROJECTIONS: usize = 60;
const MOST_GRADIENT_STEPS: usize = 400;

/// A rod or a string, with its balls by their places in the scene's list.
struct Constraint {
    link: usize,
    ends: [usize; 2],
    wheels: Vec<usize>,
    is_held: [bool; 2],
    /// Whether it may not be slack.
    is_taut: bool,
}

impl Scene {
    /// A string among those `resized` is kept taut.
    pub fn fit_links(&mut self, moved: &[Id], resized: &[Id]) -> Result<(), InputError> {
        if !self.links.iter().any(|link| link.kind.is_inextensible()) {
            return Ok(());
        }
        let places: HashMap<Id, usize> =
            (self.balls.iter().enumerate()).filter_map(|(at, ball)| Some((ball.id?, at))).collect();
        // What a joint holds is not moved for a link's sake. The run takes up any error that this leaves.
        let jointed: HashSet<Id> = self
            .links
            .iter()
            .filter(|link| link.kind.is_joint())
            .flat_map(|link| link.ends)
            .collect();
        let is_held: Vec<bool> = self
            .balls
            .iter()
            .map(|ball| ball.is_fixed() || ball.id.is_some_and(|id| jointed.contains(&id)))
            .collect();
        let (moved, resized): (HashSet<usize>, HashSet<&Id>) = (
            moved.iter().filter_map(|id| places.get(id).copied()).collect(),
            resized.iter().collect(),
        );
        let links = self.links.iter().enumerate().filter(|(_, link)| {
            link.kind.is_inextensible()
                && link.bodies().all(|id| places.contains_key(&id))
                && !link.ends.iter().all(|end| jointed.contains(end))
        });
        let all: Vec<Constraint> = links
            .map(|(index, link)| Constraint {
                link: index,
                ends: link.ends.map(|id| places[&id]),
                wheels: link.pulleys.iter().map(|pulley| places[&pulley.ball]).collect(),
                is_held: link.ends.map(|id| is_held[places[&id]]),
                is_taut: link.kind == LinkKind::Rod
                    || (moved.is_empty() && resized.contains(&link.id)),
            })
            .collect();
        // A link that was resized keeps its pinned end, or else its first.
        let held_ends = all.iter().filter_map(|each| {
            let is_changed = resized.contains(&self.links[each.link].id)
                || each.wheels.iter().any(|wheel| moved.contains(wheel));
            is_changed.then(|| each.ends[usize::from(each.is_held[1])])
        });
        let mut leaders: Vec<usize> = moved.iter().copied().chain(held_ends).collect();
        leaders.sort_unstable();
        leaders.dedup();

        let reached = self.trail(&all, leaders);
        if !(0..MOST_PROJECTIONS).any(|_| self.project(&reached)) {
            return Err(InputError::new("link", text!("links-cannot-reach")));
        }
        for each in &reached {
            let mut stops = self.stops_of(each);
            route::rewind(&mut stops);
            self.links[each.link]
                .pulleys
                .iter_mut()
                .zip(&stops[1..])
                .for_each(|(pulley, stop)| pulley.wrap = stop.wrap);
            for end in each.ends {
                validate::inside(&self.balls[end], self.arena.as_ref())
                    .map_err(|cause| InputError::new("ball.position", cause))?;
            }
        }
        Ok(())
    }

    fn stops_of(&self, constraint: &Constraint) -> Vec<Stop> {
        let body = |index: usize| BodyRef::Ball(&self.balls[index]);
        let wheels: Vec<_> = constraint.wheels.iter().copied().map(body).collect();
        self.links[constraint.link].stops(constraint.ends.map(body), &wheels)
    }

    /// The direction in which it pulls each end, and by how much it is too long.
    fn error_of(&self, constraint: &Constraint) -> ([DVec2; 2], f64) {
        let route = Route::over(&self.stops_of(constraint));
        let excess = route.length - self.links[constraint.link].length;
        (route.directions(), if constraint.is_taut { excess } else { excess.max(0.0) })
    }

    /// Goes breadth first from the leaders, and moves each free ball along the link that led to it.
    /// Returns the constraints that it came to.
    fn trail<'a>(&mut self, all: &'a [Constraint], leaders: Vec<usize>) -> Vec<&'a Constraint> {
        let edges = (0..).zip(all).map(|(index, each)| (index, each.ends.map(|end| end as u32)));
        let graph = Graph::new(self.balls.len(), edges);
        let (mut is_placed, mut is_reached) =
            (vec![false; self.balls.len()], vec![false; all.len()]);
        leaders.iter().for_each(|&ball| is_placed[ball] = true);
        let mut queue = VecDeque::from(leaders);
        while let Some(ball) = queue.pop_front() {
            for edge in graph.at(ball as u32) {
                let (constraint, follower) = (&all[edge.link as usize], edge.far_end as usize);
                is_reached[edge.link as usize] = true;
                if !constraint.is_held[usize::from(constraint.ends[1] == follower)]
                    && !std::mem::replace(&mut is_placed[follower], true)
                {
                    let (directions, excess) = self.error_of(constraint);
                    self.balls[follower].position +=
                        directions[usize::from(constraint.ends[1] == follower)] * excess;
                    queue.push_back(follower);
                }
            }
        }
        all.iter()
            .zip(is_reached)
            .filter_map(|(each, is_reached)| is_reached.then_some(each))
            .collect()
    }

    /// Takes one Gauss–Newton step. Returns whether none was needed.
    fn project(&mut self, constraints: &[&Constraint]) -> bool {
        let (mut rows, mut errors, mut is_met) = (Vec::new(), Vec::new(), true);
        for &each in constraints {
            let (directions, excess) = self.error_of(each);
            let rounding = 1e-14 * self.balls[each.ends[0]].position.length();
            is_met &= excess.abs() <= TOLERANCE * self.links[each.link].length + rounding;
            if each.is_taut || excess > 0.0 {
                let free = |end: usize| f64::from(u8::from(!each.is_held[end]));
                rows.push([0, 1].map(|end| (each.ends[end], directions[end] * free(end))));
                errors.push(excess);
            }
        }
        if !is_met {
            let moves = least_moves(&rows, errors, self.balls.len());
            self.balls.iter_mut().zip(moves).for_each(|(ball, shift)| ball.position += shift);
        }
        is_met
    }
}

/// Solves J Jᵀ λ = C by conjugate gradients, and returns Jᵀ λ. Each row of J has two balls.
fn least_moves(rows: &[[(usize, DVec2); 2]], mut residual: Vec<f64>, balls: usize) -> Vec<DVec2> {
    let square = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>();
    let (mut moves, mut trial) = (vec![DVec2::ZERO; balls], vec![DVec2::ZERO; balls]);
    let (mut direction, first) = (residual.clone(), square(&residual));
    for _ in 0..MOST_GRADIENT_STEPS {
        trial.fill(DVec2::ZERO);
        for (row, amount) in rows.iter().zip(&direction) {
            row.iter().for_each(|&(ball, way)| trial[ball] += way * *amount);
        }
        let (before, curvature) =
            (square(&residual), trial.iter().map(|way| way.length_squared()).sum::<f64>());
        if before <= 1e-20 * first || curvature <= 1e-12 * before {
            break;
        }
        let step = before / curvature;
        moves.iter_mut().zip(&trial).for_each(|(sum, way)| *sum += *way * step);
        for (row, left) in rows.iter().zip(&mut residual) {
            *left -= step * row.iter().map(|&(ball, way)| way.dot(trial[ball])).sum::<f64>();
        }
        let kept = square(&residual) / before;
        direction.iter_mut().zip(&residual).for_each(|(way, left)| *way = left + kept * *way);
    }
    moves
}
