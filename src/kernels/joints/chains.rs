//! A direct solver for chains of distance constraints: the tridiagonal matrix (Thomas) algorithm.
//!
//! An impulse J in one constraint changes its rate of stretch by −J / μ, where μ is its effective
//! mass, and changes its two neighbours' rates through the balls that they share. So the changes ΔJ
//! along a chain satisfy
//!
//! ```text
//! kᵢ₋₁ ΔJᵢ₋₁ + (1 / μᵢ + γᵢ) ΔJᵢ + kᵢ ΔJᵢ₊₁ = rate of stretchᵢ − targetᵢ − γᵢ Jᵢ
//! ```
//!
//! where γ is the compliance and kᵢ is the coupling of rows i and i + 1. Forward elimination and
//! back substitution solve this exactly at any mass ratio, unless an impulse reaches a bound.
//! Chains that meet each other, or contacts, are solved in turn until they converge (block
//! Gauss–Seidel).

use bevy::math::DVec2;

use super::span::Span;
use crate::kernels::body::Body;
use crate::kernels::solver::iteration::Residual;

/// One constraint's equation: rate of stretch − target = compliance · impulse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    pub ends: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// Whether it continues a chain: its first end is the previous row's second.
    pub continues: bool,
    pub span: Span,
    pub target: f64,
    pub compliance: f64,
    /// The least and the most that `impulse` may be.
    pub bounds: [f64; 2],
    /// The accumulated impulse, which is positive in tension.
    pub impulse: f64,
    /// The direction in which the iterations have been moving `impulse`.
    pub search_direction: f64,
    /// The result of forward elimination: this row's ΔJ is `change` − `upper` · the next row's ΔJ.
    change: f64,
    upper: f64,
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
    pub fn new(ends: [u32; 2], balls: &[Body], continues: bool) -> Self {
        let inverse_masses = ends.map(|end| balls[end as usize].inverse_mass);
        Self { ends, inverse_masses, continues, ..Self::default() }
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
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    pub fn apply_impulse(&mut self, impulse: f64, velocities: &mut (impl Velocities + ?Sized)) {
        self.impulse += impulse;
        for end in 0..2 {
            *velocities.of(self.ends[end]) +=
                self.span.directions[end] * (impulse * self.inverse_masses[end]);
        }
    }

    /// The off-diagonal term: how much a unit impulse in `next` slows this row's stretching.
    fn coupling(&self, next: &Self) -> f64 {
        self.inverse_masses[1] * self.span.directions[1].dot(next.span.directions[0])
    }
}

/// Solves each chain once.
pub fn iterate(rows: &mut [Row], velocities: &mut (impl Velocities + ?Sized)) -> Residual {
    let chains = rows.chunk_by_mut(|_, next| next.continues);
    chains.map(|chain| solve_chain(chain, velocities)).fold(Residual::default(), Residual::and)
}

fn solve_chain(chain: &mut [Row], velocities: &mut (impl Velocities + ?Sized)) -> Residual {
    let mut residual = Residual::default();
    let (mut coupling, mut change, mut upper) = (0.0, 0.0, 0.0);
    for index in 0..chain.len() {
        let next_coupling = chain.get(index + 1).map_or(0.0, |next| chain[index].coupling(next));
        let row = &mut chain[index];
        let ends = row.ends.map(|end| *velocities.of(end));
        let error = row.span.stretching(ends) - row.target - row.compliance * row.impulse;
        // A row at a bound that it would pass is left out of this iteration.
        let is_clamped =
            if error > 0.0 { row.impulse >= row.bounds[1] } else { row.impulse <= row.bounds[0] };
        let effective_mass = if is_clamped {
            0.0
        } else {
            (row.inverse_mass() + row.compliance - coupling * upper).recip()
        };
        (change, upper, coupling) = (
            (error - coupling * change) * effective_mass,
            next_coupling * effective_mass,
            next_coupling,
        );
        (row.change, row.upper) = (change, upper);
        // Rounding in the velocities leaves a residual even when the impulse is zero.
        residual.scale +=
            1e-6 * (ends[0].abs() + ends[1].abs()).length_squared() / row.inverse_mass();
    }
    change = 0.0;
    for row in chain.iter_mut().rev() {
        let impulse = row.clamp_impulse(row.impulse + row.change - row.upper * change);
        change = impulse - row.impulse;
        row.apply_impulse(change, velocities);
        (row.impulse, row.search_direction) = (impulse, row.search_direction + change);
        residual.size += change * change * row.inverse_mass();
        residual.scale += impulse * impulse * row.inverse_mass();
    }
    residual
}

/// Speeds up convergence by moving each impulse further along its search direction, as the contact
/// solver does.
pub fn extrapolate(rows: &mut [Row], velocities: &mut (impl Velocities + ?Sized), momentum: f64) {
    for row in rows {
        row.search_direction *= momentum;
        row.apply_impulse(row.search_direction, velocities);
    }
}

/// Iterates until the rows converge, or `max_iterations` times.
pub fn solve(rows: &mut [Row], velocities: &mut [DVec2], max_iterations: u32) {
    let mut convergence = crate::kernels::solver::iteration::Convergence::default();
    while convergence.another(iterate(rows, velocities), max_iterations) {
        extrapolate(rows, velocities, convergence.momentum);
    }
}
