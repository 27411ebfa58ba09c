//! The linear system of the joints, with bounds on its impulses.
//!
//! A limit or a string can push only one way, and a motor may be weak. A row that is at such a bound, and
//! would pass it, is left out of the matrix. A solve that would take another row past its bound stops
//! there, and goes on without that row. This is the active set method.

use bevy::math::DVec3;
use smallvec::SmallVec;

use super::matrix::Matrix;
use crate::kernels::body::Body;
use crate::kernels::joints::equations::{Equation, GROUND};
use crate::kernels::solver::convergence::Residual;

/// The bounds that one solve stops at one by one. After those it clamps, if that helps, or else leaves out all the rows
/// that would pass a bound. The next iteration mends the rest.
const MAX_STOPS: u32 = 8;

#[derive(Default)]
pub struct Row {
    /// It has no term for the ground.
    pub equation: Equation,
    /// For each of those terms, its body's index among the members.
    members: SmallVec<[u32; 4]>,
    /// J M⁻¹ Jᵀ
    pub inverse_mass: f64,
    /// The ω² with which its bodies swing sideways, for each unit of its force.
    pub geometric_stiffness: f64,
    pub target: f64,
    pub impulse: f64,
    compliance: f64,
    bounds: [f64; 2],
    search_direction: f64,
    /// Whether it is in the matrix as that was last factorised.
    is_active: bool,
    /// Whether a bound has put it out of the present solve.
    is_stopped: bool,
}

impl Row {
    /// Its impulse after a change, within its bounds.
    fn clamped(&self, change: f64) -> f64 {
        (self.impulse + change).max(self.bounds[0]).min(self.bounds[1])
    }

    /// The share of a change that its bounds allow.
    fn room(&self, change: f64) -> f64 {
        if change == 0.0 {
            1.0
        } else {
            (self.bounds[usize::from(change > 0.0)] - self.impulse) / change
        }
    }

    /// Its gradient by each member.
    fn gradients(&self) -> impl Iterator<Item = (usize, DVec3)> {
        self.members
            .iter()
            .zip(&self.equation.terms)
            .map(|(&member, term)| (member as usize, term.gradient))
    }
}

#[derive(Default)]
pub struct System {
    pub rows: Vec<Row>,
    /// The bodies that any row may act on, in order.
    pub members: Vec<u32>,
    /// These two have an entry for each member.
    velocities: Vec<DVec3>,
    inverse_masses: Vec<DVec3>,
    matrix: Matrix,
    is_factorised: bool,
    changes: Vec<f64>,
}

impl System {
    /// Takes each row's equation, and every body that it may come to act on.
    pub fn new(rows: Vec<(Equation, impl Iterator<Item = u32>)>, bodies: &[Body]) -> Self {
        let (mut equations, mut incidence) = (Vec::with_capacity(rows.len()), Vec::new());
        for (row, (equation, own)) in (0..).zip(rows) {
            equations.push(equation);
            incidence.extend(own.map(|body| (body, row)));
        }
        incidence.sort_unstable();
        incidence.dedup();
        let (members, rows_on): (Vec<u32>, Vec<SmallVec<[u32; 8]>>) = incidence
            .chunk_by(|a, b| a.0 == b.0)
            .map(|own| (own[0].0, own.iter().map(|entry| entry.1).collect()))
            .unzip();
        let movable =
            (0..members.len()).filter(|&member| bodies[members[member] as usize].is_movable());
        let mut system = Self {
            rows: equations.iter().map(|_| Row::default()).collect(),
            velocities: vec![DVec3::ZERO; members.len()],
            inverse_masses: vec![DVec3::ZERO; members.len()],
            matrix: Matrix::new(
                equations.len(),
                movable.map(|member| (member, &rows_on[member][..])),
            ),
            members,
            ..Self::default()
        };
        system.weigh(bodies);
        equations
            .into_iter()
            .enumerate()
            .for_each(|(row, equation)| system.linearise(row, equation));
        system
    }

    /// Takes the members' masses, which change in water. Each row must then be linearised.
    pub fn weigh(&mut self, bodies: &[Body]) {
        for (inverse, &body) in self.inverse_masses.iter_mut().zip(&self.members) {
            *inverse = bodies[body as usize].inverse_masses();
        }
        self.is_factorised = false;
    }

    #[inline]
    pub fn linearise(&mut self, index: usize, equation: Equation) {
        let row = &mut self.rows[index];
        (row.equation, row.inverse_mass, row.geometric_stiffness) = (equation, 0.0, 0.0);
        let terms = &mut row.equation.terms;
        terms.retain(|term| term.body != GROUND);
        row.members.clear();
        for term in &*terms {
            let member = self.members.partition_point(|&body| body < term.body);
            let inverse = self.inverse_masses[member];
            // A string that slides over a wheel has two terms on it.
            let all =
                terms.iter().filter(|other| other.body == term.body).map(|other| other.gradient);
            row.inverse_mass += term.gradient.dot(inverse * all.sum::<DVec3>());
            row.geometric_stiffness += term.curvature.x * inverse.x + term.curvature.y * inverse.z;
            row.members.push(member as u32);
        }
    }

    pub fn load(&mut self, bodies: &[Body]) {
        for (velocity, &body) in self.velocities.iter_mut().zip(&self.members) {
            *velocity = bodies[body as usize].motion.vector();
        }
    }

    /// Starts from rest, but for those of these impulses that are on its members.
    pub fn load_blow(&mut self, blow: &[(u32, DVec3)]) {
        self.velocities.fill(DVec3::ZERO);
        for (body, impulse) in blow {
            if let Ok(member) = self.members.binary_search(body) {
                self.velocities[member] += self.inverse_masses[member] * impulse;
            }
        }
    }

    pub fn velocity_of(&self, body: u32) -> DVec3 {
        self.velocities[self.members.partition_point(|&member| member < body)]
    }

    /// Each movable body, with its velocity.
    pub fn velocities(&self) -> impl Iterator<Item = (u32, DVec3)> {
        let movable = (0..self.members.len()).filter(|&member| self.inverse_masses[member].x > 0.0);
        movable.map(|member| (self.members[member], self.velocities[member]))
    }

    /// Jᵀ λ, for each body that has any.
    pub fn impulses(&self) -> impl Iterator<Item = (u32, DVec3)> {
        let mut sums = vec![None; self.members.len()];
        for row in self.rows.iter().filter(|row| row.impulse != 0.0) {
            for (member, gradient) in row.gradients() {
                *sums[member].get_or_insert(DVec3::ZERO) += gradient * row.impulse;
            }
        }
        self.members.iter().zip(sums).filter_map(|(&body, sum)| Some((body, sum?)))
    }

    /// J v
    pub fn rate(&self, row: usize) -> f64 {
        self.rows[row]
            .gradients()
            .map(|(member, gradient)| gradient.dot(self.velocities[member]))
            .sum()
    }

    /// Starts a new equation, with the least impulse that its bounds allow.
    pub fn restart(&mut self, index: usize, target: f64, compliance: f64, bounds: [f64; 2]) {
        let row = &mut self.rows[index];
        self.is_factorised &= row.compliance == compliance;
        (row.target, row.compliance, row.bounds, row.impulse, row.search_direction) =
            (target, compliance, bounds, 0.0, 0.0);
        self.push(index, 0.0);
    }

    /// Adds to a row's impulse as far as its bounds allow, and returns what it added.
    fn push(&mut self, index: usize, change: f64) -> f64 {
        let row = &mut self.rows[index];
        let impulse = row.clamped(change);
        let change = impulse - std::mem::replace(&mut row.impulse, impulse);
        for (member, gradient) in row.gradients() {
            self.velocities[member] += self.inverse_masses[member] * gradient * change;
        }
        change
    }

    fn factorise(&mut self) {
        let rows =
            self.rows.iter().map(|row| row.is_active.then(|| (row.compliance, row.gradients())));
        self.matrix.factorise(rows, &self.inverse_masses);
        self.is_factorised = true;
    }

    /// How far a row's equation is from holding.
    fn error(&self, index: usize) -> f64 {
        let Row { target, compliance, impulse, .. } = self.rows[index];
        target - self.rate(index) - compliance * impulse
    }

    /// The changes that make all equations hold, but for those at a bound.
    fn find_changes(&mut self, changes: &mut Vec<f64>) {
        changes.clear();
        for index in 0..self.rows.len() {
            let (error, row) = (self.error(index), &mut self.rows[index]);
            let is_clamped = row.impulse <= row.bounds[0] && error <= 0.0
                || row.impulse >= row.bounds[1] && error >= 0.0;
            let is_active = row.inverse_mass > 0.0 && !is_clamped && !row.is_stopped;
            self.is_factorised &= std::mem::replace(&mut row.is_active, is_active) == is_active;
            changes.push(if is_active { error } else { 0.0 });
        }
        if !self.is_factorised {
            self.factorise();
        }
        self.matrix.solve(changes);
    }

    /// The solution is the minimum of a quadratic energy, whose gradient is minus the errors. Changes that bounds cut short
    /// may raise it, and by far too much where joints repeat each other. This is whether they lower it.
    fn descends_if_clamped(&self, changes: &[f64]) -> bool {
        let (mut impulses, mut fall) = (vec![DVec3::ZERO; self.members.len()], 0.0);
        for (index, (row, change)) in self.rows.iter().zip(changes).enumerate() {
            let change = row.clamped(*change) - row.impulse;
            fall += change * (self.error(index) - row.compliance * change / 2.0);
            row.gradients().for_each(|(member, gradient)| impulses[member] += gradient * change);
        }
        let energies = impulses
            .iter()
            .zip(&self.inverse_masses)
            .map(|(each, inverse)| each.dot(each * inverse) / 2.0);
        fall > energies.sum()
    }

    pub fn solve(&mut self) -> Residual {
        let mut changes = std::mem::take(&mut self.changes);
        let before = SmallVec::<[DVec3; 16]>::from_slice(&self.velocities);
        self.rows.iter_mut().for_each(|row| row.is_stopped = false);
        for stops in 0..=2 * MAX_STOPS {
            self.find_changes(&mut changes);
            let rooms = self.rows.iter().zip(&changes).map(|(row, &change)| row.room(change));
            let (share, is_hurried) = (rooms.fold(1.0, f64::min), stops >= MAX_STOPS);
            let is_last = share == 1.0 || is_hurried && self.descends_if_clamped(&changes);
            for (index, &wanted) in changes.iter().enumerate() {
                let room = self.rows[index].room(wanted);
                let change = self
                    .push(index, if is_last || room == share { wanted } else { wanted * share });
                self.rows[index].search_direction += change;
                self.rows[index].is_stopped |= room == share || is_hurried && room < 1.0;
            }
            if is_last {
                break;
            }
        }
        self.changes = changes;
        self.residual(&before)
    }

    /// Joints that repeat each other can trade impulses to no effect, so its size is Σ m Δv², since the velocities were these.
    fn residual(&self, before: &[DVec3]) -> Residual {
        let mut residual = Residual::default();
        for ((after, before), &inverse) in
            self.velocities.iter().zip(before).zip(&self.inverse_masses)
        {
            let masses = DVec3::select(inverse.cmpgt(DVec3::ZERO), inverse.recip(), DVec3::ZERO);
            residual.size += (after - before).dot(masses * (after - before));
        }
        for row in self.rows.iter().filter(|row| row.inverse_mass > 0.0) {
            // Rounding in the velocities leaves a residual even when the impulse is zero.
            let speeds = row
                .gradients()
                .map(|(member, gradient)| gradient.abs().dot(self.velocities[member].abs()));
            residual.scale += row.impulse.powi(2) * row.inverse_mass
                + 1e-6 * speeds.sum::<f64>().powi(2) / row.inverse_mass;
        }
        residual
    }

    /// Moves each impulse further along its search direction, as the contact solver does.
    pub fn extrapolate(&mut self, momentum: f64) {
        for index in 0..self.rows.len() {
            self.rows[index].search_direction =
                self.push(index, self.rows[index].search_direction * momentum);
        }
    }
}
