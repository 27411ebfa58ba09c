//! The linear system of the joints, with bounds on its impulses.
//!
//! A limit or a string can push only one way, and a motor may be weak. A row that is at such a bound, and
//! would pass it, is left out of the matrix. A solve that would take another row past its bound stops
//! there, and goes on without that row. This is the active set method.

use std::collections::{BTreeMap, BTreeSet};

use bevy::math::DVec3;

use crate::kernels::body::Body;
use crate::kernels::joints::equations::{Equation, GROUND};
use crate::kernels::ldl::Ldl;
use crate::kernels::solver::iteration::Residual;

/// The bounds that one solve may stop at. After that it clamps, and the next iteration mends the rest.
const MAX_STOPS: u32 = 8;

pub struct Row {
    /// It has no term for the ground.
    pub equation: Equation,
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
}

#[derive(Default)]
pub struct System {
    pub rows: Vec<Row>,
    /// The bodies that any row acts on.
    pub members: Vec<u32>,
    /// These two are by the index of any body.
    velocities: Vec<DVec3>,
    inverse_masses: Vec<DVec3>,
    /// Each term on a movable body, sorted by body: that body, the row, and the term's place in the row.
    incidence: Vec<(u32, u32, usize)>,
    matrix: Ldl,
    is_factorised: bool,
    changes: Vec<f64>,
}

impl System {
    /// Takes each row's equation, and every body that it may come to act on.
    pub fn new(rows: Vec<(Equation, Vec<u32>)>, bodies: &[Body]) -> Self {
        let mut rows_on: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        for (row, (_, own)) in (0..).zip(&rows) {
            own.iter().for_each(|&body| rows_on.entry(body).or_default().push(row));
        }
        let mut coupled = vec![BTreeSet::new(); rows.len()];
        for (_, sharing) in rows_on.iter().filter(|(body, _)| bodies[**body as usize].is_movable())
        {
            sharing.iter().for_each(|&row| {
                coupled[row as usize].extend(sharing.iter().filter(|&&other| other != row))
            });
        }
        let (count, equations) = (
            rows_on.keys().last().map_or(0, |&last| last as usize + 1),
            rows.iter().map(|row| row.0.clone()),
        );
        let blank = |equation| {
            let (
                inverse_mass,
                geometric_stiffness,
                target,
                impulse,
                compliance,
                bounds,
                search_direction,
                is_active,
            ) = Default::default();
            Row {
                equation,
                inverse_mass,
                geometric_stiffness,
                target,
                impulse,
                compliance,
                bounds,
                search_direction,
                is_active,
            }
        };
        let mut system = Self {
            rows: equations.clone().map(blank).collect(),
            members: rows_on.into_keys().collect(),
            velocities: vec![DVec3::ZERO; count],
            inverse_masses: vec![DVec3::ZERO; count],
            matrix: Ldl::new(coupled),
            ..Self::default()
        };
        system.linearise(equations, bodies);
        system
    }

    #[inline]
    pub fn holds(&self, body: u32) -> bool {
        self.inverse_masses.get(body as usize).is_some_and(|inverse| inverse.x > 0.0)
    }

    pub fn linearise(&mut self, equations: impl Iterator<Item = Equation>, bodies: &[Body]) {
        self.members.iter().for_each(|&body| {
            self.inverse_masses[body as usize] = bodies[body as usize].inverse_masses()
        });
        self.incidence.clear();
        self.is_factorised = false;
        for ((number, row), mut equation) in (0..).zip(&mut self.rows).zip(equations) {
            equation.terms.retain(|term| term.body != GROUND);
            (row.inverse_mass, row.geometric_stiffness) = (0.0, 0.0);
            for (place, term) in equation.terms.iter().enumerate() {
                let inverse = self.inverse_masses[term.body as usize];
                // A string that slides over a wheel has two terms on it.
                let all = equation
                    .terms
                    .iter()
                    .filter(|other| other.body == term.body)
                    .map(|other| other.gradient);
                row.inverse_mass += term.gradient.dot(inverse * all.sum::<DVec3>());
                row.geometric_stiffness +=
                    term.curvature.x * inverse.x + term.curvature.y * inverse.z;
                if inverse.x > 0.0 {
                    self.incidence.push((term.body, number, place));
                }
            }
            row.equation = equation;
        }
        self.incidence.sort_unstable();
    }

    pub fn load(&mut self, bodies: &[Body]) {
        self.members.iter().for_each(|&body| {
            self.velocities[body as usize] = bodies[body as usize].motion.vector()
        });
    }

    pub fn store(&self, bodies: &mut [Body]) {
        self.changes().for_each(|(body, velocity)| bodies[body as usize].motion = velocity.into());
    }

    /// Starts from rest, but for these impulses.
    pub fn load_blow(&mut self, blow: &[(u32, DVec3)]) {
        self.members.iter().for_each(|&body| self.velocities[body as usize] = DVec3::ZERO);
        for &(body, impulse) in
            blow.iter().filter(|part| (part.0 as usize) < self.inverse_masses.len())
        {
            self.velocities[body as usize] += self.inverse_masses[body as usize] * impulse;
        }
    }

    /// The velocity of each movable body.
    pub fn changes(&self) -> impl Iterator<Item = (u32, DVec3)> {
        self.members
            .iter()
            .filter(|&&body| self.holds(body))
            .map(|&body| (body, self.velocities[body as usize]))
    }

    /// Jᵀ λ, for each body that has any.
    pub fn impulses(&self) -> Vec<(u32, DVec3)> {
        let mut sums: BTreeMap<u32, DVec3> = BTreeMap::new();
        for row in self.rows.iter().filter(|row| row.impulse != 0.0) {
            row.equation.terms.iter().for_each(|term| {
                *sums.entry(term.body).or_default() += term.gradient * row.impulse
            });
        }
        sums.into_iter().collect()
    }

    /// J v
    pub fn rate(&self, row: usize) -> f64 {
        self.rows[row]
            .equation
            .terms
            .iter()
            .map(|term| term.gradient.dot(self.velocities[term.body as usize]))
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
        let impulse = (row.impulse + change).max(row.bounds[0]).min(row.bounds[1]);
        let change = impulse - std::mem::replace(&mut row.impulse, impulse);
        for term in &row.equation.terms {
            self.velocities[term.body as usize] +=
                self.inverse_masses[term.body as usize] * term.gradient * change;
        }
        change
    }

    fn factorise(&mut self) {
        self.matrix.restart(
            self.rows
                .iter()
                .map(|row| if row.is_active { row.inverse_mass + row.compliance } else { 0.0 }),
        );
        for sharing in self.incidence.chunk_by(|a, b| a.0 == b.0) {
            let active = sharing.iter().filter(|entry| self.rows[entry.1 as usize].is_active);
            let gradient = |&(_, row, place): &(u32, u32, usize)| {
                self.rows[row as usize].equation.terms[place].gradient
            };
            for first in active.clone() {
                let response = self.inverse_masses[first.0 as usize] * gradient(first);
                for second in active.clone().filter(|second| second.1 > first.1) {
                    self.matrix.add(first.1, second.1, response.dot(gradient(second)));
                }
            }
        }
        self.matrix.factorise();
        self.is_factorised = true;
    }

    pub fn solve(&mut self) -> Residual {
        let (mut residual, mut stopped) = (Residual::default(), Vec::new());
        let mut changes = std::mem::take(&mut self.changes);
        for stops in 0..=MAX_STOPS {
            changes.clear();
            for index in 0..self.rows.len() {
                let (rate, row) = (self.rate(index), &mut self.rows[index]);
                let error = row.target - rate - row.compliance * row.impulse;
                let is_clamped = row.impulse <= row.bounds[0] && error <= 0.0
                    || row.impulse >= row.bounds[1] && error >= 0.0;
                let is_active = row.inverse_mass > 0.0 && !is_clamped && !stopped.contains(&index);
                self.is_factorised &= std::mem::replace(&mut row.is_active, is_active) == is_active;
                changes.push(if is_active { error } else { 0.0 });
            }
            if !self.is_factorised {
                self.factorise();
            }
            self.matrix.solve(&mut changes);

            let room = |(row, change): (&Row, &f64)| {
                if *change == 0.0 {
                    1.0
                } else {
                    (row.bounds[usize::from(*change > 0.0)] - row.impulse) / change
                }
            };
            let nearest = self
                .rows
                .iter()
                .zip(&changes)
                .map(room)
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let stop = nearest.filter(|&(_, share)| share < 1.0 && stops < MAX_STOPS);
            for (index, wanted) in changes.iter().enumerate() {
                let share = stop
                    .map_or(1.0, |(stopping, share)| if stopping == index { 1.0 } else { share });
                let change = self.push(index, wanted * share);
                self.rows[index].search_direction += change;
                residual.size += change * change * self.rows[index].inverse_mass;
            }
            let Some((index, _)) = stop else { break };
            stopped.push(index);
        }
        self.changes = changes;
        for row in self.rows.iter().filter(|row| row.inverse_mass > 0.0) {
            // Rounding in the velocities leaves a residual even when the impulse is zero.
            let speeds = row
                .equation
                .terms
                .iter()
                .map(|term| term.gradient.abs().dot(self.velocities[term.body as usize].abs()));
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
