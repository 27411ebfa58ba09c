//! A direct solver for trees of distance constraints, in linear time: Gaussian elimination from the leaves to
//! the root (Baraff, *Linear-Time Dynamics using Lagrange Multipliers*, 1996). On a chain it is the Thomas algorithm.
//!
//! Each ball has a 2 × 2 mobility W, which starts as 1 / m. A constraint pulls its child along n₁ and its parent
//! along n₂. With the compliance γ, its inverse effective mass is s, and it stiffens the parent:
//!
//! ```text
//! s = γ + n₁·W₁ n₁ + n₂·W₂ n₂          W₂ ← W₂ − (W₂ n₂) (W₂ n₂)ᵀ / s
//! ```
//!
//! Back substitution then finds each impulse, from the root to the leaves. That is exact at any ratio of
//! masses and with any number of rods on one ball, unless an impulse reaches a bound.
//!
//! Constraints that close loops are in further *layers*, each of which is a forest. The layers and the contacts
//! are solved in turn until they converge (block Gauss–Seidel).

use bevy::math::{DMat2, DVec2};

use super::span::Span;
use crate::kernels::body::Body;
use crate::kernels::simd::Real;
use crate::kernels::solver::convergence::{Convergence, Residual};

/// One constraint's equation: rate of stretch − target = compliance · impulse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// The child and the parent. No later row of its tree acts on the child, if that is movable.
    pub ends: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// Rows are sorted by this.
    pub layer: u32,
    /// The rows of one tree are consecutive.
    pub tree: u32,
    pub span: Span,
    pub target: f64,
    pub compliance: f64,
    /// The least and the most that `impulse` may be.
    pub bounds: [f64; 2],
    /// The accumulated impulse, which is positive in tension.
    pub impulse: f64,
    /// The direction in which the iterations have been moving `impulse`.
    pub search_direction: f64,
    /// How far the equation was from holding, when it was last eliminated.
    error: f64,
    /// The result of elimination: its impulse changes by `change` − `gain` · the later rows' impulse on the parent.
    change: f64,
    gain: DVec2,
}

/// A ball, during the solution of a tree.
#[derive(Clone, Copy)]
pub struct Node {
    /// The change that the rows eliminated so far make in its mobility, and would make in its velocity. Both are zero between uses.
    mobility: DMat2,
    velocity: DVec2,
    /// What it has had in the back substitution so far.
    impulse: DVec2,
}

impl Node {
    pub const UNUSED: Self =
        Self { mobility: DMat2::ZERO, velocity: DVec2::ZERO, impulse: DVec2::ZERO };
}

/// The velocities that rows act on: the balls' own, or a trial set.
pub trait Velocities {
    fn of(&mut self, ball: u32) -> &mut DVec2;
}

impl Velocities for [Body] {
    fn of(&mut self, ball: u32) -> &mut DVec2 {
        &mut self[ball as usize].motion.velocity
    }
}

impl Velocities for [DVec2] {
    fn of(&mut self, ball: u32) -> &mut DVec2 {
        &mut self[ball as usize]
    }
}

impl Row {
    pub fn new(ends: [u32; 2], balls: &[Body], [layer, tree]: [u32; 2]) -> Self {
        let inverse_masses = ends.map(|end| balls[end as usize].inverse_mass);
        Self { ends, inverse_masses, layer, tree, ..Self::default() }
    }

    /// The inverse of the effective mass: 1 / μ = 1 / m₁ + 1 / m₂.
    pub fn inverse_mass(&self) -> f64 {
        self.inverse_masses[0] + self.inverse_masses[1]
    }

    /// Starts a new equation, with no impulse.
    pub fn restart(&mut self, target: f64, compliance: f64, bounds: [f64; 2]) {
        (self.target, self.compliance, self.bounds) = (target, compliance, bounds);
        (self.impulse, self.search_direction) = (0.0, 0.0);
    }

    pub fn clamp_impulse(&self, impulse: f64) -> f64 {
        impulse.at_least(self.bounds[0]).at_most(self.bounds[1])
    }

    pub fn apply_impulse(&mut self, impulse: f64, velocities: &mut (impl Velocities + ?Sized)) {
        // Rounding must not carry it past a bound.
        self.impulse = self.clamp_impulse(self.impulse + impulse);
        for end in 0..2 {
            *velocities.of(self.ends[end]) +=
                self.span.directions[end] * (impulse * self.inverse_masses[end]);
        }
    }

    /// Takes the velocities of its ends.
    #[inline(always)]
    fn error_at(&self, velocities: [DVec2; 2]) -> f64 {
        self.span.stretching(velocities) - self.target - self.compliance * self.impulse
    }

    #[inline(always)]
    fn eliminate(&mut self, velocities: [DVec2; 2], nodes: &mut [Node]) {
        let (child, [on_child, on_parent]) = (nodes[self.ends[0] as usize], self.span.directions);
        let parent = &mut nodes[self.ends[1] as usize];
        (self.error, parent.impulse) = (self.error_at(velocities), DVec2::ZERO);
        // A row at a bound that it would pass is left out of this iteration.
        let is_clamped = (self.error > 0.0) & (self.impulse >= self.bounds[1])
            | (self.error <= 0.0) & (self.impulse <= self.bounds[0]);
        if is_clamped {
            (self.change, self.gain) = (0.0, DVec2::ZERO);
            return;
        }
        let response = on_parent * self.inverse_masses[1] + parent.mobility * on_parent;
        let of_rest = self.compliance + self.inverse_masses[0] + on_parent.dot(response);
        let effective_mass = (of_rest + on_child.dot(child.mobility * on_child)).recip();
        let error = self.error + self.span.stretching([child.velocity, parent.velocity]);
        (self.change, self.gain) = (error * effective_mass, response * effective_mass);
        parent.velocity += response * self.change;
        parent.mobility -=
            DMat2::from_cols(response * response.x, response * response.y) * effective_mass;
    }

    /// Changes its impulse, and returns whether a bound has cut that short. `change` is then what it really was.
    #[inline(always)]
    fn substitute(
        &mut self,
        velocities: &mut (impl Velocities + ?Sized),
        nodes: &mut [Node],
    ) -> bool {
        let ([child, parent], [on_child, on_parent]) =
            (self.ends.map(|end| end as usize), self.span.directions);
        let later = nodes[parent].impulse;
        let wanted = self.change - self.gain.dot(later);
        let [least, most] = self.bounds.map(|bound| bound - self.impulse);
        self.change = wanted.at_least(least).at_most(most);
        nodes[child] = Node { impulse: on_child * self.change, ..Node::UNUSED };
        nodes[parent] = Node { impulse: later + on_parent * self.change, ..Node::UNUSED };
        self.advance(self.change, velocities);
        self.change != wanted
    }

    #[inline(always)]
    fn advance(&mut self, change: f64, velocities: &mut (impl Velocities + ?Sized)) {
        self.apply_impulse(change, velocities);
        self.search_direction += change;
    }
}

/// Solves each layer, and then those between the last and the first again, backward. There is a node for each ball.
///
/// An iteration that went one way round three layers or more would leave errors that rotate into each other. The warm
/// start would amplify those, and the net could explode. A symmetric one only damps them.
pub fn iterate(
    rows: &mut [Row],
    velocities: &mut (impl Velocities + ?Sized),
    nodes: &mut [Node],
) -> Residual {
    let (mut residual, is_same) = (Residual::default(), |a: &Row, b: &Row| a.tree == b.tree);
    for tree in rows.chunk_by_mut(is_same) {
        residual = residual.and(solve_tree(tree, velocities, nodes));
    }
    if let [first, .., last] = rows {
        let (first, last) = (first.layer, last.layer);
        let between = rows.partition_point(|row| row.layer <= first)
            ..rows.partition_point(|row| row.layer < last);
        for tree in rows.get_mut(between).unwrap_or_default().chunk_by_mut(is_same).rev() {
            residual.size += solve_tree(tree, velocities, nodes).size;
        }
    }
    residual
}

#[inline(always)]
fn solve_tree(
    rows: &mut [Row],
    velocities: &mut (impl Velocities + ?Sized),
    nodes: &mut [Node],
) -> Residual {
    let (mut residual, mut is_cut_short) = (Residual::default(), false);
    for row in &mut *rows {
        let ends = row.ends.map(|end| *velocities.of(end));
        row.eliminate(ends, nodes);
        // Rounding in the velocities leaves a residual even when the impulse is zero.
        residual.scale +=
            1e-6 * (ends[0].abs() + ends[1].abs()).length_squared() / row.inverse_mass();
    }
    for row in rows.iter_mut().rev() {
        is_cut_short |= row.substitute(velocities, nodes);
        residual.size += row.change * row.change * row.inverse_mass();
        residual.scale += row.impulse * row.impulse * row.inverse_mass();
    }
    if is_cut_short && rows.len() > 1 {
        guard_descent(rows, velocities, nodes);
    }
    residual
}

/// The solution is the minimum of a quadratic energy, whose gradient is minus the errors. A step that bounds have cut short may
/// have raised that energy. It is then taken back, and the rows are solved one at a time, which cannot.
fn guard_descent(
    rows: &mut [Row],
    velocities: &mut (impl Velocities + ?Sized),
    nodes: &mut [Node],
) {
    let fall = |row: &Row| {
        row.change * row.error.midpoint(row.error_at(row.ends.map(|end| *velocities.of(end))))
    };
    if rows.iter().map(fall).sum::<f64>() <= 0.0 {
        rows.iter_mut().for_each(|row| row.advance(-row.change, velocities));
        for index in (0..rows.len()).chain((0..rows.len()).rev()) {
            solve_tree(&mut rows[index..=index], velocities, nodes);
        }
    }
}

/// Speeds up convergence by moving each impulse further along its search direction, as the contact
/// solver does.
pub fn extrapolate(rows: &mut [Row], velocities: &mut (impl Velocities + ?Sized), momentum: f64) {
    for row in rows {
        row.search_direction =
            row.clamp_impulse(row.impulse + row.search_direction * momentum) - row.impulse;
        row.apply_impulse(row.search_direction, velocities);
    }
}

/// Iterates until the rows converge, or `max_iterations` times. Returns how many times that was.
pub fn solve(
    rows: &mut [Row],
    velocities: &mut [DVec2],
    nodes: &mut [Node],
    max_iterations: u32,
) -> u32 {
    let mut convergence = Convergence::default();
    while convergence.another(iterate(rows, velocities, nodes), max_iterations) {
        extrapolate(rows, velocities, convergence.momentum);
    }
    convergence.done
}
