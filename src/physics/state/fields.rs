//! The fields, the pair potentials, the charges and the magnets of a step.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::kernels::body::Body;
use crate::kernels::fields::dipoles::Dipole;
use crate::kernels::fields::pairs::PairPotential;
use crate::kernels::fields::{Effect, Field, TestBody};
use crate::maths;
use crate::model::Id;

#[derive(Resource, Default)]
pub struct Fields {
    /// Each list of bodies here is in the order of their slots.
    pub external: Vec<ExternalField>,
    pub pairs: Vec<ActingPair>,
    /// Each charged body's slot and charge.
    pub charges: Vec<(usize, f64)>,
    pub magnets: Vec<Magnet>,
    /// The substeps a second that they all need, and the substep after which that is worked out again.
    pub rate: f64,
    pub holds_until: u32,
}

impl Fields {
    pub fn any(fields: Res<Self>) -> bool {
        !(fields.external.is_empty() && fields.pairs.is_empty())
            || fields.charges.len() > 1
            || fields.magnets.len() > 1
    }
}

pub struct ExternalField {
    pub id: Id,
    pub field: Field,
    pub members: Vec<Member>,
    /// In this step.
    pub work: f64,
}

/// A movable body that a field may act on.
#[derive(Clone, Copy, Default)]
pub struct Member {
    pub slot: usize,
    pub mass: f64,
    pub charge: f64,
    /// As it began this substep. A held one is in a magnetic field, and rests on something or has a link.
    pub is_inside: bool,
    pub is_held: bool,
    /// For one that has a link: whether it was inside when it was last taken over a step of the potential.
    pub was_inside: bool,
    pub effect: Effect,
    /// Received in this step.
    pub impulse: DVec2,
}

impl Member {
    pub fn as_test_body(&self, body: &Body, time: f64) -> TestBody {
        let (Self { mass, charge, .. }, Body { position, radius, motion, .. }) = (*self, *body);
        TestBody {
            position,
            velocity: motion.velocity,
            time,
            mass,
            charge,
            radius,
            spin: motion.spin,
        }
    }
}

pub struct ActingPair {
    pub id: Id,
    pub potential: PairPotential,
    pub slots: Vec<usize>,
}

pub struct Magnet {
    pub slot: usize,
    /// In the body's own axes.
    pub moment: DVec2,
    /// Received in this step.
    pub angular_impulse: f64,
}

impl Magnet {
    /// As it will be after coasting for so long.
    pub fn dipole(&self, bodies: &[Body], ahead: f64) -> Dipole {
        let body = &bodies[self.slot];
        Dipole {
            position: body.position + body.motion.velocity * ahead,
            moment: maths::direction(body.angle + body.motion.spin * ahead).rotate(self.moment),
            core_radius: body.core_radius(),
        }
    }
}
