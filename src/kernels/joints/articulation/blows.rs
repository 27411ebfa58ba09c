//! How the joints of an articulation answer a blow during the flight: at once, as a rigid body does.

use bevy::math::DVec3;

use super::{ANY, Articulation, RIGID, Stage};
use crate::kernels::body::Body;
use crate::kernels::joints::equations::{Equation, Role};
use crate::kernels::joints::{Reaction, RowIndex};
use crate::kernels::rules::SLOP;

impl Articulation {
    /// Adds their impulses. `number` is its own among the articulations.
    pub(in crate::kernels::joints) fn react(
        &mut self,
        number: u32,
        (blow, is_one_way): (&[(u32, DVec3)], bool),
        (bodies, h): (&[Body], f64),
        reaction: &mut Reaction,
    ) {
        self.stage = Stage::Flight;
        for index in 0..self.notes.len() {
            let (note, row) = (&self.notes[index], &self.system.rows[index]);
            let bounds = match row.equation.role {
                _ if note.is_overloaded || self.connections[note.connection].link.broken => {
                    [0.0; 2]
                }
                Role::Limit if is_one_way && self.rests_on_limit(index, bodies, h) => {
                    [0.0, f64::INFINITY]
                }
                Role::Lock | Role::Gear => ANY,
                // One that is already at its greatest force has none to spare.
                Role::Motor | Role::Friction if note.force.abs() < 0.999 * self.slips_at(index) => {
                    ANY
                }
                _ => [0.0; 2],
            };
            self.system.restart(index, 0.0, RIGID * row.inverse_mass, bounds);
        }
        self.system.load_blow(blow);
        self.system.solve();
        for (index, (row, note)) in self.system.rows.iter().zip(&self.notes).enumerate() {
            if row.equation.role == Role::Motor {
                reaction.motor_work += row.impulse * note.bias;
            }
            let share = self.impulse_through(index) / (self.strength(index) * h);
            reaction.note(RowIndex { articulation: Some(number), row: index }, row.impulse, share);
        }
        reaction.impulses.extend(self.system.impulses());
    }

    pub(in crate::kernels::joints) fn give_way(&mut self, index: usize) {
        let slips = self.slips_at(index) <= self.strength(index);
        let notes = &mut self.notes;
        if slips {
            notes[index].is_overloaded = true;
        } else {
            let connection = notes[index].connection;
            let own = notes.iter_mut().filter(|note| note.connection == connection);
            own.for_each(|note| note.is_overloaded = true);
        }
    }

    pub(in crate::kernels::joints) fn record_blow(&mut self, index: usize, impulse: f64) {
        self.notes[index].by_blows += impulse;
    }

    /// Whether a hinge or a slider is at this limit, and stays there through the substep.
    fn rests_on_limit(&self, index: usize, bodies: &[Body], h: f64) -> bool {
        let Equation { value, is_angle, terms, .. } = &self.system.rows[index].equation;
        let connection = &self.connections[self.notes[index].connection];
        let rates =
            terms.iter().map(|term| term.gradient.dot(bodies[term.body as usize].motion.vector()));
        let size = if *is_angle { 1.0 } else { connection.size };
        connection.link.kind.is_joint() && value + rates.sum::<f64>().abs() * h < SLOP * size
    }

    /// The force or the torque at which a motor or dry friction slips.
    fn slips_at(&self, index: usize) -> f64 {
        let settings = &self.connections[self.notes[index].connection].settings;
        match self.system.rows[index].equation.role {
            Role::Motor => settings.strength.unwrap_or(f64::INFINITY),
            Role::Friction => -settings.escapement,
            _ => f64::INFINITY,
        }
    }

    /// The greatest force or torque that a row bears, before it slips or breaks.
    fn strength(&self, index: usize) -> f64 {
        let link = &self.connections[self.notes[index].connection].link;
        let is_angle = self.system.rows[index].equation.is_angle;
        self.slips_at(index).min(if is_angle { f64::INFINITY } else { link.strongest })
    }

    /// The size of a row's impulse. The x and the y of a hinge or a weld count together.
    fn impulse_through(&self, index: usize) -> f64 {
        let Self { notes, system, .. } = self;
        let is_linear_lock = |index: usize| {
            let equation = &system.rows[index].equation;
            equation.role == Role::Lock && !equation.is_angle
        };
        let has_partner =
            notes.get(index + 1).is_some_and(|next| next.connection == notes[index].connection)
                && is_linear_lock(index)
                && is_linear_lock(index + 1);
        let beside = if has_partner { system.rows[index + 1].impulse } else { 0.0 };
        (system.rows[index].impulse.powi(2) + beside * beside).sqrt()
    }
}
