//! Records the joints' impulses on their bodies, and their work in the ledger.

use bevy::math::{DVec2, DVec3};

use super::{Articulation, Stage};
use crate::kernels::body::Body;
use crate::kernels::joints::distance::{JERK_THRESHOLD, STRAINED, TOLERANCE};
use crate::kernels::joints::equations::{Role, places};
use crate::kernels::rules::Rules;
use crate::model::{Account, LinkKind, Work};

impl Articulation {
    /// Books the kick that has just been solved.
    pub fn book(&mut self, bodies: &mut [Body], rules: &Rules) -> Work {
        let (h, is_first, mut work) =
            (rules.substep, self.stage != Stage::SecondKick, Work::default());
        let mut rows = self.system.rows.iter();
        for notes in self.notes.chunk_by_mut(|a, b| a.connection == b.connection) {
            let connection = &mut self.connections[notes[0].connection];
            let link = connection.link;
            // What its second body had in this kick and in the first, and its rigid rows' net and gross work.
            let (mut impulse, mut force, mut net, mut gross, mut stored) =
                (DVec3::ZERO, DVec3::ZERO, 0.0, 0.0, 0.0);
            for (index, (note, row)) in notes.iter_mut().zip(&mut rows).enumerate() {
                let (mut mean_rate, value) = (0.0, row.equation.value);
                let borne = row.impulse + std::mem::take(&mut note.by_blows);
                for term in &row.equation.terms {
                    let body = &mut bodies[term.body as usize];
                    body.record_link(term.gradient * row.impulse);
                    mean_rate +=
                        term.gradient.dot(body.coasting.vector().midpoint(body.motion.vector()));
                    if !is_first {
                        body.support.acceleration +=
                            term.gradient.truncate() * (note.force * body.inverse_mass);
                    }
                    if term.body == link.ends[1] {
                        (impulse, force) =
                            (impulse + term.gradient * borne, force + term.gradient * note.force);
                    }
                }
                if index == 0 && !link.kind.is_joint() {
                    connection.link.impulse +=
                        if link.kind == LinkKind::String { borne } else { -borne };
                }
                let kick_work = row.impulse * mean_rate;
                if !link.broken {
                    work[Account::Dampers] +=
                        note.damper_share * (row.impulse - note.undamped) * mean_rate;
                }
                let size = if row.equation.is_angle { 1.0 } else { connection.size };
                match row.equation.role {
                    Role::Motor | Role::Friction => {
                        work[Account::Motors] += kick_work;
                        // A motor with no limit stalls only against what cannot give way.
                        let (aim, travel) = (note.bias * h, value - note.start);
                        self.is_strained |= !is_first
                            && !link.broken
                            && connection.settings.strength.is_none()
                            && aim.abs() > TOLERANCE * size
                            && travel / aim < 0.5;
                    }
                    _ if is_first || link.broken => {}
                    Role::Elastic => {
                        work[Account::Motors] += note.drive * (value - note.start);
                        stored = link.stiffness * value * value / 2.0;
                        connection.link.broken |= value + link.length > link.longest;
                    }
                    role => {
                        (net, gross) = (
                            net + note.work + kick_work,
                            gross + note.work.abs() + kick_work.abs(),
                        );
                        connection.link.broken |= note.is_overloaded
                            || !row.equation.is_angle && note.force.abs() > link.strongest;
                        let error = match role {
                            Role::Lock => value.abs(),
                            Role::Limit => -value,
                            _ => 0.0,
                        };
                        self.is_strained |= !connection.link.broken && error > STRAINED * size;
                    }
                }
                if is_first {
                    (note.force, note.work) = (row.impulse / (rules.lead * h), kick_work);
                }
            }
            let arm = connection.arm(1, places(bodies, None)(link.ends[1]));
            connection.impulse += impulse - DVec3::Z * arm.perp_dot(impulse.truncate());
            if net.abs() > JERK_THRESHOLD * gross {
                // A jerk can only take energy, unless it is that of a motor that starts.
                work[if net > 0.0 && connection.settings.speed.is_some() {
                    Account::Motors
                } else {
                    Account::Impacts
                }] += net;
            }
            connection.link.broken |= !is_first && force.truncate().length() > link.strongest;
            if connection.link.broken {
                work[Account::Impacts] -= stored;
            }
        }
        work
    }

    /// What each joint put on a body in the last substep: the arm to where it acts, its force and its moment.
    pub fn loads_on(&self, body: u32, place: DVec3) -> Vec<(DVec2, DVec3)> {
        let (mut loads, mut rows) = (Vec::new(), self.system.rows.iter());
        for notes in self.notes.chunk_by(|a, b| a.connection == b.connection) {
            let connection = &self.connections[notes[0].connection];
            let terms = notes
                .iter()
                .zip(&mut rows)
                .flat_map(|(note, row)| row.equation.terms.iter().map(|term| (term, note.force)));
            let own: Vec<_> = terms
                .filter(|(term, _)| term.body == body)
                .map(|(term, force)| (term.gradient, force))
                .collect();
            match connection.link.ends.iter().position(|&end| end == body) {
                Some(end) => loads.push((
                    connection.arm(end, place),
                    own.iter().map(|(gradient, force)| gradient * force).sum(),
                )),
                // A string pulls on a wheel where it leaves the rim.
                None => loads.extend(own.iter().map(|(gradient, force)| {
                    (-gradient.truncate().perp() * gradient.z, gradient * force)
                })),
            }
        }
        loads
    }
}
