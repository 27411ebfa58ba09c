//! What each joint asks of its bodies, as functions C of their poses, with their gradients J.
//!
//! ```text
//! hinge    p₂ − p₁ = 0                          the two anchors stay together; θ₂ − θ₁ is its travel
//! slider   n·(p₂ − p₁) = 0 and θ₂ − θ₁ = 0      n is across its axis; along the axis is its travel
//! weld     p₂ − p₁ = 0 and θ₂ − θ₁ = 0
//! gear     θ₂ − ratio · θ₁ = constant
//! rod      |p₂ − p₁| = L
//! string   the length of its route ≤ L
//! ```

use bevy::math::{DVec2, DVec3};
use smallvec::{SmallVec, smallvec};

use super::Joint;
use super::route::{Route, Stop};
use crate::kernels::body::Body;
use crate::maths;
use crate::model::{JointSettings, LinkKind};

/// The index that stands for the fixed world.
pub const GROUND: u32 = u32::MAX;

/// A joint, or a link that turns its bodies.
#[derive(Clone, Debug)]
pub struct Connection {
    pub link: Joint,
    pub anchors: [DVec2; 2],
    pub settings: JointSettings,
    pub wheels: Vec<Wheel>,
    /// The length that an error in it is judged against.
    pub size: f64,
    /// What it has given its second body in this step, with the moment about the anchor.
    pub impulse: DVec3,
    pub threading: Threading,
    pub opening: Opening,
}

#[derive(Clone, Copy, Debug)]
pub struct Wheel {
    pub body: u32,
    pub radius: f64,
    pub wrap: f64,
    /// Whether the string turns it. Otherwise the string slides over it.
    pub grips: bool,
}

/// How a string lay when a kick began.
#[derive(Clone, Debug, Default)]
pub struct Threading {
    touched: Vec<usize>,
    heading: DVec2,
    /// How long each part of it may become.
    allowed: SmallVec<[f64; 2]>,
}

/// How far a hinge or a weld was open when a kick began: in the world's axes, and in those of its first body.
///
/// A kick holds the second of those, and leaves closing it to position projection. If it held the first, a loop of
/// joints that is open by a hair could not turn, and would be stressed without limit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Opening {
    in_world: DVec2,
    own: DVec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    /// C = 0
    #[default]
    Lock,
    /// C does not change.
    Gear,
    /// C ≥ 0
    Limit,
    /// C changes at the motor's speed.
    Motor,
    /// C does not change, unless that takes more than the dry friction.
    Friction,
    /// The force is the steady torque − k C − c dC/dt.
    Elastic,
}

#[derive(Clone, Debug, Default)]
pub struct Equation {
    pub role: Role,
    pub value: f64,
    pub is_angle: bool,
    pub terms: SmallVec<[Term; 2]>,
}

/// One body's part in an equation.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub body: u32,
    /// By its x, y and angle.
    pub gradient: DVec3,
    /// Bounds on the second derivatives, by its position and by its angle.
    pub curvature: DVec2,
}

impl Term {
    /// For a C that grows along `direction` at the end of this arm.
    fn at(body: u32, arm: DVec2, direction: DVec2) -> Self {
        Self {
            body,
            gradient: direction.extend(arm.perp_dot(direction)),
            curvature: DVec2::Y * arm.length(),
        }
    }

    fn turning(body: u32, factor: f64) -> Self {
        Self { body, gradient: DVec3::Z * factor, curvature: DVec2::ZERO }
    }
}

impl Equation {
    fn new(role: Role, value: f64, terms: [Term; 2]) -> Self {
        Self {
            role,
            value,
            is_angle: terms[1].gradient.truncate() == DVec2::ZERO,
            terms: terms.into(),
        }
    }

    /// The equation for sign · (C − offset).
    fn as_role(&self, role: Role, sign: f64, offset: f64) -> Self {
        let terms = self
            .terms
            .iter()
            .map(|term| Term { gradient: term.gradient * sign, ..*term })
            .collect();
        Self { role, value: sign * (self.value - offset), terms, ..*self }
    }
}

/// Gives a body's x, y and angle.
pub trait Places: Fn(u32) -> DVec3 {}
impl<F: Fn(u32) -> DVec3> Places for F {}

/// The bodies where they are, or where they will be at a time of their flight.
pub fn places(bodies: &[Body], time: Option<f64>) -> impl Places {
    move |index| {
        bodies
            .get(index as usize)
            .map_or(DVec3::ZERO, |body| body.place_at(time.unwrap_or(body.time)))
    }
}

impl Connection {
    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.link
            .ends
            .into_iter()
            .chain(self.wheels.iter().map(|wheel| wheel.body))
            .filter(|&body| body != GROUND)
    }

    /// The arm from a body's centre to its anchor.
    pub fn arm(&self, end: usize, place: DVec3) -> DVec2 {
        turned(self.anchors[end], place.z)
    }

    pub fn stops(&self, place: &impl Places) -> SmallVec<[Stop; 4]> {
        let [first, last] = [0, 1].map(|end| {
            let place = place(self.link.ends[end]);
            Stop::end(place.truncate() + self.arm(end, place))
        });
        let wheels = self.wheels.iter().map(|&Wheel { body, radius, wrap, .. }| Stop {
            centre: place(body).truncate(),
            radius,
            wrap,
        });
        [first].into_iter().chain(wheels).chain([last]).collect()
    }

    /// Notes how it lies as a kick begins. The parts of a string share its slack, so it slips on its wheels until it is taut.
    pub fn note_start(&mut self, place: &impl Places) {
        if matches!(self.link.kind, LinkKind::Hinge | LinkKind::Weld) {
            let [first, second] = self.link.ends.map(place);
            let in_world = (second - first).truncate() + (self.arm(1, second) - self.arm(0, first));
            self.opening = Opening { in_world, own: turned(in_world, -first.z) };
        } else if self.link.kind == LinkKind::String {
            let route = Route::over(&self.stops(place));
            self.threading = Threading {
                touched: route.touched().collect(),
                heading: route.legs[0].direction,
                allowed: smallvec![],
            };
            let parts = self.string_parts(place);
            let slack = (self.link.length - route.length)
                / parts.iter().filter(|part| !part.terms.is_empty()).count() as f64;
            self.threading.allowed = parts.iter().map(|part| slack - part.value).collect();
        }
    }

    /// It always has the same number of them, in the same roles.
    #[inline(always)]
    pub fn for_each_equation(&self, place: &impl Places, mut visit: impl FnMut(Equation)) {
        let (Joint { kind, ends: [a, b], length, .. }, settings) = (self.link, &self.settings);
        let (first, second) = (place(a), place(b));
        let arms = [turned(self.anchors[0] + self.opening.own, first.z), self.arm(1, second)];
        let apart = (second - first).truncate() + (arms[1] - arms[0]) + self.opening.in_world;
        let along = |direction: DVec2, first_arm: DVec2| {
            Equation::new(
                Role::Lock,
                direction.dot(apart),
                [Term::at(a, first_arm, -direction), Term::at(b, arms[1], direction)],
            )
        };
        let angle = Equation::new(
            Role::Lock,
            second.z - first.z - settings.rest_angle,
            [Term::turning(a, -1.0), Term::turning(b, 1.0)],
        );
        match kind {
            LinkKind::Hinge | LinkKind::Weld => {
                visit(along(DVec2::X, arms[0]));
                visit(along(DVec2::Y, arms[0]));
                if kind == LinkKind::Weld { visit(angle) } else { self.along_travel(angle, visit) }
            }
            LinkKind::Slider => {
                // The first body is pushed where the second now is.
                let axis = turned(settings.along.normalize(), first.z);
                visit(along(axis.perp(), arms[0] + apart));
                visit(angle);
                self.along_travel(along(axis, arms[0] + apart), visit);
            }
            LinkKind::Gear => {
                let terms = [Term::turning(a, -settings.ratio), Term::turning(b, 1.0)];
                visit(Equation::new(Role::Gear, second.z - settings.ratio * first.z, terms));
            }
            LinkKind::Rod | LinkKind::Spring => {
                let role = if kind == LinkKind::Rod { Role::Lock } else { Role::Elastic };
                let mut stretch =
                    along(apart.normalize_or(DVec2::X), arms[0]).as_role(role, 1.0, length);
                stretch.terms.iter_mut().for_each(|term| swing_on(term, apart.length()));
                visit(stretch);
            }
            LinkKind::String => {
                for (part, allowed) in
                    self.string_parts(place).drain(..).zip(&self.threading.allowed)
                {
                    visit(Equation { value: part.value + allowed, ..part });
                }
            }
        }
    }

    /// Visits those that act along the travel of a hinge or a slider.
    #[inline(always)]
    fn along_travel(&self, travel: Equation, mut visit: impl FnMut(Equation)) {
        let (Joint { stiffness, damping, .. }, settings) = (self.link, &self.settings);
        if let Some(limits) = settings.limits {
            visit(travel.as_role(Role::Limit, 1.0, limits.x));
            visit(travel.as_role(Role::Limit, -1.0, limits.y));
        }
        if settings.speed.is_some() {
            visit(travel.as_role(Role::Motor, 1.0, 0.0));
        }
        if settings.escapement < 0.0 {
            visit(travel.as_role(Role::Friction, 1.0, 0.0));
        }
        if [stiffness, damping, settings.torque, settings.escapement.max(0.0)] != [0.0; 4] {
            visit(travel.as_role(Role::Elastic, 1.0, 0.0));
        }
    }

    /// Each wheel that grips a string begins a new part of it, with a tension of its own. A part's value is
    /// minus its length, as measured between marks that turn with those wheels.
    fn string_parts(&self, place: &impl Places) -> SmallVec<[Equation; 2]> {
        let stops = self.stops(place);
        let route = Route::through(&stops, &self.threading.touched);
        let blank = Equation { role: Role::Limit, ..Equation::default() };
        let mut parts: SmallVec<[Equation; 2]> =
            smallvec![blank; 1 + self.wheels.iter().filter(|wheel| wheel.grips).count()];
        let (mut part, mut heading) =
            (0, maths::angle_between(self.threading.heading, route.legs[0].direction));
        for leg in &route.legs {
            heading += leg.turn;
            parts[part].value -= leg.length;
            for (end, sign) in [(0, 1.0), (1, -1.0)] {
                let wheel = leg.stops[end].checked_sub(1).and_then(|index| self.wheels.get(index));
                let (body, grips) =
                    wheel.map_or((self.link.ends[end], true), |wheel| (wheel.body, wheel.grips));
                let (own, rim) = (place(body), stops[leg.stops[end]].rim());
                let mut term = Term::at(body, leg.ends[end] - own.truncate(), leg.direction * sign);
                if wheel.is_some() {
                    (term.gradient.z, term.curvature.y) =
                        (if grips { term.gradient.z } else { 0.0 }, 0.0);
                }
                swing_on(&mut term, leg.length.max(rim.abs()));
                parts[part].value += sign * rim * (if grips { own.z } else { 0.0 } - heading);
                parts[part].terms.push(term);
                part += usize::from(end == 1 && wheel.is_some() && grips);
            }
        }
        parts
    }
}

/// Many anchors are at a centre or on the ground, and need no sine and cosine.
fn turned(vector: DVec2, angle: f64) -> DVec2 {
    if vector == DVec2::ZERO || angle == 0.0 {
        vector
    } else {
        maths::direction(angle).rotate(vector)
    }
}

/// Adds the curvature of a distance: a point that moves s across a line of this length is s² / 2 L farther.
fn swing_on(term: &mut Term, length: f64) {
    if length > 0.0 {
        term.curvature += DVec2::new(1.0, term.curvature.y.powi(2)) / length;
    }
}
