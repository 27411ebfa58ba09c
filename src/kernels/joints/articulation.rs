//! An articulation: joints, and links that turn their bodies, which movable bodies connect into one mechanism.
//!
//! The method is RATTLE, as for a rod. The first kick finds the impulses λ with which every equation
//! holds at the end of the flight, by Newton's method. The second removes the velocity that would break one.
//! Each iteration solves (J M⁻¹ Jᵀ + γ) Δλ = target − J v − γ λ directly, where γ is the compliance. That is
//! exact at any ratio of masses, where iteration alone would let a heavy load pull a light chain apart.

mod blows;
mod booking;
mod matrix;
mod system;

use bevy::math::DVec3;
use smallvec::SmallVec;

use super::distance::{MAX_CORRECTION, STABILITY_LIMIT, TOLERANCE, damper_share};
use super::equations::{Connection, Equation, Role, Term, places};
use super::swinging::{Rates, Swinging};
use crate::kernels::body::Body;
use crate::kernels::collision::walls::Walls;
use crate::kernels::rules::Rules;
use crate::kernels::solver::convergence::Residual;
use system::{Row, System};

/// Compliances, as shares of the inverse effective mass. They keep equations that repeat or contradict each
/// other from dividing by zero, and a motor gives way before a joint does.
const RIGID: f64 = 1e-10;
const DRIVEN: f64 = 1e-8;
/// The iterations of a first kick that look again at where the bodies will end.
const NEWTON_STEPS: u32 = 12;
/// A spring whose (ω h)² is above this is taken implicitly, which damps it.
const STIFF: f64 = 0.25;
const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

#[derive(Default)]
pub struct Articulation {
    pub connections: Vec<Connection>,
    system: System,
    /// For each row.
    notes: Vec<Note>,
    stage: Stage,
    /// Whether a joint has been far from what it asks, and whether a spring was too stiff to follow.
    pub is_strained: bool,
    pub has_stiff_spring: bool,
}

/// What a row keeps through a substep.
#[derive(Clone, Copy, Default)]
struct Note {
    connection: usize,
    /// C at the start.
    start: f64,
    /// The mean rate of change of C at which the first kick would be zero.
    bias: f64,
    /// The torque that drives a hinge.
    drive: f64,
    /// In this kick: the impulse of its spring and its drive alone, and the damper's share in the rest.
    undamped: f64,
    damper_share: f64,
    /// Of the first kick.
    force: f64,
    work: f64,
    /// The impulse of the blows that it has passed on in the flight, and whether one has been too much for it.
    by_blows: f64,
    is_overloaded: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    /// With the iterations so far.
    FirstKick(u32),
    Flight,
    #[default]
    SecondKick,
}

impl Articulation {
    pub fn new(mut connections: Vec<Connection>, bodies: &[Body]) -> Self {
        let (mut notes, mut rows) = (Vec::new(), Vec::new());
        connections.iter_mut().for_each(|connection| connection.note_start(&places(bodies, None)));
        for (index, connection) in connections.iter().enumerate() {
            connection.for_each_equation(&places(bodies, None), |equation| {
                notes.push(Note { connection: index, ..Note::default() });
                rows.push((equation, connection.bodies()));
            });
        }
        let system = System::new(rows, bodies);
        Self { system, connections, notes, ..Self::default() }
    }

    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.system.members.iter().copied()
    }

    /// The kicks work on a copy of the bodies' velocities, which this takes.
    pub(super) fn load(&mut self, bodies: &[Body]) {
        self.system.load(bodies);
    }

    pub(super) fn store(&self, bodies: &mut [Body]) {
        for (body, velocity) in self.system.velocities() {
            bodies[body as usize].motion = velocity.into();
        }
    }

    /// Takes every equation afresh, where the bodies now are.
    fn linearise(&mut self, bodies: &[Body]) {
        let (place, mut row) = (places(bodies, None), 0);
        self.system.weigh(bodies);
        for connection in &mut self.connections {
            connection.note_start(&place);
            connection.for_each_equation(&place, |equation| {
                self.system.linearise(row, equation);
                row += 1;
            });
        }
    }

    pub(super) fn prepare(&mut self, bodies: &[Body], rules: &Rules) {
        self.stage = Stage::FirstKick(0);
        self.begin_kick(bodies, rules, rules.lead * rules.substep);
        self.aim_at_end(bodies, rules.substep, |_, body| bodies[body as usize].coasting.vector());
    }

    pub(super) fn begin_relaxing(&mut self, bodies: &[Body], rules: &Rules) {
        self.stage = Stage::SecondKick;
        self.begin_kick(bodies, rules, (1.0 - rules.lead) * rules.substep);
    }

    /// The kick stands for the force over this `duration`.
    fn begin_kick(&mut self, bodies: &[Body], rules: &Rules, duration: f64) {
        self.linearise(bodies);
        let (h, is_first) = (rules.substep, self.stage != Stage::SecondKick);
        for (index, note) in self.notes.iter_mut().enumerate() {
            let (Connection { link, settings, .. }, row) =
                (&self.connections[note.connection], &self.system.rows[index]);
            let (&Equation { role, value, .. }, inverse_mass) = (&row.equation, row.inverse_mass);
            let breaking =
                if row.equation.is_angle { f64::INFINITY } else { link.breaking_impulse(rules) };
            let strongest =
                breaking.min(STABILITY_LIMIT * rules.lead / (row.geometric_stiffness * h));
            let (target, compliance, bounds) = match role {
                _ if link.broken => (0.0, 0.0, [0.0; 2]),
                Role::Lock | Role::Gear => (0.0, RIGID * inverse_mass, [-strongest, strongest]),
                Role::Limit => (-value.max(0.0) / h, RIGID * inverse_mass, [0.0, strongest]),
                Role::Motor => {
                    let room = settings.limits.map_or(ANY, |limits| {
                        [(limits.x - value).min(0.0) / h, (limits.y - value).max(0.0) / h]
                    });
                    let most = settings
                        .strength
                        .map_or(breaking, |strength| breaking.min(strength * duration));
                    (
                        settings.speed.unwrap_or_default().max(room[0]).min(room[1]),
                        DRIVEN * inverse_mass,
                        [-most, most],
                    )
                }
                Role::Friction => {
                    let most = -settings.escapement * duration;
                    (0.0, DRIVEN * inverse_mass, [-most, most])
                }
                Role::Elastic => {
                    if is_first {
                        let rate = self.system.rate(index);
                        note.drive = settings.torque
                            + if rate == 0.0 {
                                0.0
                            } else {
                                settings.escapement.max(0.0) * rate.signum()
                            };
                    }
                    // This is velocity Verlet, with the damper at the mean rate of the flight.
                    let is_stiff = link.stiffness * inverse_mass * h * h > STIFF;
                    let is_implicit = is_first || is_stiff || link.damping * inverse_mass * h > 1.0;
                    let undamped = note.drive - link.stiffness * value;
                    let force = undamped
                        - if is_implicit { 0.0 } else { link.damping * (value - note.start) / h };
                    let of_spring = if is_stiff { link.stiffness * h } else { 0.0 };
                    let resistance = of_spring + if is_implicit { link.damping } else { 0.0 };
                    (note.undamped, note.damper_share) =
                        (undamped * duration, damper_share(link.damping, of_spring));
                    self.has_stiff_spring |= is_stiff;
                    if resistance * duration > 0.0 {
                        (force / resistance, (resistance * duration).recip(), ANY)
                    } else {
                        (0.0, 0.0, [force * duration; 2])
                    }
                }
            };
            if is_first {
                (note.start, note.bias, note.is_overloaded) = (value, target, false);
            }
            self.system.restart(index, target, compliance, bounds);
        }
    }

    pub(super) fn iterate(&mut self, bodies: &[Body], h: f64) -> Residual {
        let residual = self.system.solve();
        self.aim_at_end(bodies, h, |system, body| system.velocity_of(body));
        residual
    }

    /// A step of Newton's method, in the first kick. The flight is not straight, so the mean rate of C is not quite J v.
    ///
    /// The velocities must suit the joints. With those that contacts leave, the targets round a loop would contradict each other.
    fn aim_at_end(&mut self, bodies: &[Body], h: f64, velocity: impl Fn(&System, u32) -> DVec3) {
        let Stage::FirstKick(done @ ..NEWTON_STEPS) = self.stage else { return };
        self.stage = Stage::FirstKick(done + 1);
        let system = &self.system;
        let place = |index: u32| {
            bodies.get(index as usize).map_or(DVec3::ZERO, |body| {
                let motion = velocity(system, index).into();
                Body { motion, ..*body }.place_at(h)
            })
        };
        let mut at_end = SmallVec::<[f64; 32]>::new();
        for connection in &self.connections {
            connection.for_each_equation(&place, |equation| at_end.push(equation.value));
        }
        for (index, (note, end)) in self.notes.iter().zip(&at_end).enumerate() {
            let terms = self.system.rows[index].equation.terms.iter();
            let rate: f64 =
                terms.map(|term| term.gradient.dot(velocity(&self.system, term.body))).sum();
            self.system.rows[index].target = note.bias + rate - (end - note.start) / h;
        }
    }

    pub(super) fn extrapolate(&mut self, momentum: f64) {
        self.system.extrapolate(momentum);
    }

    /// Whether a row holds both ways, whatever the load.
    fn is_rigid(&self, index: usize) -> bool {
        let connection = &self.connections[self.notes[index].connection];
        let role = self.system.rows[index].equation.role;
        !connection.link.broken
            && (matches!(role, Role::Lock | Role::Gear)
                || role == Role::Motor && connection.settings.strength.is_none())
    }

    fn hold_rigid(&mut self, index: usize) {
        let bounds = if self.is_rigid(index) { ANY } else { [0.0; 2] };
        self.system.restart(index, 0.0, RIGID * self.system.rows[index].inverse_mass, bounds);
    }

    /// Position projection: moves the bodies toward what the joints ask, and gives them no speed.
    pub fn correct_positions(&mut self, bodies: &mut [Body], walls: &Walls, rules: &Rules) {
        let error_of = |row: &Row, note: &Note| {
            let connection = &self.connections[note.connection];
            let size = if row.equation.is_angle { 1.0 } else { connection.size };
            match row.equation.role {
                Role::Lock if !connection.link.broken && row.inverse_mass > 0.0 => {
                    (row.equation.value, size)
                }
                Role::Limit if !connection.link.broken && row.inverse_mass > 0.0 => {
                    (row.equation.value.min(0.0), size)
                }
                _ => (0.0, size),
            }
        };
        let errors: SmallVec<[_; 32]> = self
            .system
            .rows
            .iter()
            .zip(&self.notes)
            .map(|(row, note)| error_of(row, note))
            .collect();
        if errors.iter().all(|(error, size)| error.abs() <= TOLERANCE * size) {
            return;
        }
        for (index, (error, size)) in errors.into_iter().enumerate() {
            self.hold_rigid(index);
            let (row, most) =
                (&self.system.rows[index], MAX_CORRECTION * size * rules.substep / rules.step);
            // Near a dead centre a correction would overshoot sideways (Levenberg–Marquardt damping).
            let compliance = RIGID * row.inverse_mass + 2.0 * error.abs() * row.geometric_stiffness;
            match row.equation.role {
                Role::Lock if error != 0.0 => {
                    self.system.restart(index, -error.clamp(-most, most), compliance, ANY)
                }
                Role::Limit if !self.connections[self.notes[index].connection].link.broken => {
                    self.system.restart(
                        index,
                        -row.equation.value.max(-most),
                        compliance,
                        [0.0, f64::INFINITY],
                    )
                }
                _ => {}
            }
        }
        self.system.load_blow(&[]);
        self.system.solve();
        for (body, shift) in self.system.velocities() {
            let body = &mut bodies[body as usize];
            body.angle += shift.z;
            walls.displace(body, shift.truncate(), 0.0);
        }
    }

    /// A spring's angular frequency counts as turning.
    pub fn rates(&self, bodies: &[Body]) -> Rates {
        let (mut swinging, mut transverse, mut of_springs) =
            (Swinging::default(), 0.0_f64, 0.0_f64);
        for (row, note) in self.system.rows.iter().zip(&self.notes) {
            transverse = transverse.max(note.force.abs() * row.geometric_stiffness);
            for &Term { body, gradient, curvature } in &row.equation.terms {
                let Some(motion) = bodies.get(body as usize).map(|body| body.motion) else {
                    continue;
                };
                if curvature.x > 0.0 {
                    let across = gradient.truncate().perp_dot(motion.velocity);
                    swinging.add_arm(curvature.x.recip(), across * curvature.x, note.force);
                }
                if curvature.y > 0.0 {
                    swinging.add_arm(curvature.y, motion.spin, note.force);
                }
            }
            if row.equation.role == Role::Elastic {
                let stiffness = self.connections[note.connection].link.stiffness;
                of_springs = of_springs.max(stiffness * row.inverse_mass);
            }
        }
        let members = self.bodies().filter_map(|body| bodies.get(body as usize));
        swinging.kinetic_energy =
            members.map(|body| body.translational_energy() + body.rotational_energy()).sum();
        swinging.rates(transverse).max(Rates { turning: of_springs.sqrt(), ..Rates::default() })
    }
}
