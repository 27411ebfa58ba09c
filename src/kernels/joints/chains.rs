//! Finds the tensions along a chain of ties all at once.
//!
//! A pull J in one tie changes how fast it stretches by −J / μ, and does the like to its two
//! neighbours through the balls that they share. So a chain's equations are tridiagonal, and one
//! pass down it and one back solve them exactly (the Thomas algorithm), whatever the masses.
//! Chains that meet each other, or contacts, take turns until they agree.

use bevy::math::DVec2;

use super::span::Span;
use crate::kernels::body::Body;
use crate::kernels::solver::resting::Residual;

/// One tie's equation: stretching − target = give · impulse.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    pub ends: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// Whether its first end is the last row's second, in the same chain.
    pub continues: bool,
    pub span: Span,
    pub target: f64,
    pub compliance: f64,
    /// The least and the most that `impulse` may be.
    pub bounds: [f64; 2],
    /// Positive in tension.
    pub impulse: f64,
    /// The way that the sweeps have been moving `impulse`.
    pub trend: f64,
    /// What the pass down leaves: its change is `change` − `lean` · the next row's.
    change: f64,
    lean: f64,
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

    /// 1 / μ
    pub fn inverse_mass(&self) -> f64 {
        self.inverse_masses[0] + self.inverse_masses[1]
    }

    /// Starts a new equation, with no impulse.
    pub fn restart(&mut self, target: f64, compliance: f64, bounds: [f64; 2]) {
        (self.target, self.compliance, self.bounds) = (target, compliance, bounds);
        (self.impulse, self.trend) = (0.0, 0.0);
    }

    pub fn within_bounds(&self, impulse: f64) -> f64 {
        impulse.max(self.bounds[0]).min(self.bounds[1])
    }

    pub fn pull(&mut self, impulse: f64, velocities: &mut (impl Velocities + ?Sized)) {
        self.impulse += impulse;
        for end in 0..2 {
            *velocities.of(self.ends[end]) +=
                self.span.pulls[end] * (impulse * self.inverse_masses[end]);
        }
    }

    /// How much a pull in `next` slows this one's stretching.
    fn coupling(&self, next: &Self) -> f64 {
        self.inverse_masses[1] * self.span.pulls[1].dot(next.span.pulls[0])
    }
}

/// Solves each chain once.
pub fn iterate(rows: &mut [Row], velocities: &mut (impl Velocities + ?Sized)) -> Residual {
    let chains = rows.chunk_by_mut(|_, next| next.continues);
    chains.map(|chain| solve(chain, velocities)).fold(Residual::default(), Residual::and)
}

fn solve(chain: &mut [Row], velocities: &mut (impl Velocities + ?Sized)) -> Residual {
    let mut residual = Residual::default();
    let (mut coupling, mut change, mut lean) = (0.0, 0.0, 0.0);
    for index in 0..chain.len() {
        let onward = chain.get(index + 1).map_or(0.0, |next| chain[index].coupling(next));
        let row = &mut chain[index];
        let ends = row.ends.map(|end| *velocities.of(end));
        let excess = row.span.stretching(ends) - row.target - row.compliance * row.impulse;
        // A tie at a bound that it would pass sits this round out.
        let stuck =
            if excess > 0.0 { row.impulse >= row.bounds[1] } else { row.impulse <= row.bounds[0] };
        let mass = if stuck {
            0.0
        } else {
            (row.inverse_mass() + row.compliance - coupling * lean).recip()
        };
        (change, lean, coupling) = ((excess - coupling * change) * mass, onward * mass, onward);
        (row.change, row.lean) = (change, lean);
        // Rounding in the velocities leaves something to correct even under no load.
        residual.scale +=
            1e-6 * (ends[0].abs() + ends[1].abs()).length_squared() / row.inverse_mass();
    }
    change = 0.0;
    for row in chain.iter_mut().rev() {
        let impulse = row.within_bounds(row.impulse + row.change - row.lean * change);
        change = impulse - row.impulse;
        row.pull(change, velocities);
        (row.impulse, row.trend) = (impulse, row.trend + change);
        residual.size += change * change * row.inverse_mass();
        residual.scale += impulse * impulse * row.inverse_mass();
    }
    residual
}

/// Carries each impulse further along its trend, as `resting::extrapolate` does.
pub fn extrapolate(rows: &mut [Row], velocities: &mut (impl Velocities + ?Sized), momentum: f64) {
    for row in rows {
        row.trend *= momentum;
        row.pull(row.trend, velocities);
    }
}

/// Sweeps until the rows agree, or `most` times.
pub fn settle(rows: &mut [Row], velocities: &mut [DVec2], most: u32) {
    let mut progress = crate::kernels::solver::resting::Convergence::default();
    while progress.another(iterate(rows, velocities), most) {
        extrapolate(rows, velocities, progress.momentum);
    }
}
