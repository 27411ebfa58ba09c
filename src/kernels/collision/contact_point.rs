//! Where two bodies touch, and how an impulse there moves them. Resting contacts and impacts share it.
//!
//! An impulse is in the contact's axes, x along the normal and y along the tangent. It acts on the
//! second body, and the first gets its opposite.

mod booking;
mod probing;

use bevy::math::{DMat3, DVec2, DVec3};

use crate::kernels::body::{Body, Motion};
use crate::kernels::jacobian::Jacobian;

#[derive(Clone, Debug)]
pub struct ContactPoint {
    /// On a solid link, the second body is its nearer end.
    pub bodies: [u32; 2],
    pub kind: ContactKind,
    pub jacobian: Jacobian<f64>,
    /// The speed at which the second surface runs along the tangent, if it is a belt.
    pub belt: f64,
    /// Full inverse mass matrices that stand in for the bodies' own. Water adds such a mass to a bottle.
    pub mobilities: Option<Box<[DMat3; 2]>>,
}

#[derive(Clone, Copy, Debug)]
pub enum ContactKind {
    /// A ball or a plate against another, a wall or a bottle.
    Plain,
    OnLink(FarEnd),
    /// A corner of one outline against a side of another. It is rigid, since an outline has no thickness to sink into.
    Corner,
    /// A corner at which a wall stops a bottle that is held. It has neither a bounce nor friction.
    Stop,
}

impl ContactKind {
    pub fn is_of_corner(self) -> bool {
        matches!(self, Self::Corner | Self::Stop)
    }

    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stop)
    }

    pub fn far_end(self) -> Option<FarEnd> {
        if let Self::OnLink(end) = self { Some(end) } else { None }
    }
}

/// A link has no mass, so it passes an impulse on to its ends by the lever rule.
#[derive(Clone, Copy, Debug)]
pub struct FarEnd {
    pub body: u32,
    /// How far the contact is toward it, from 0 to ½. It gets that share of the impulse.
    pub share: f64,
    /// The link's half-thickness over its length, with a sign. Friction on its surface makes a couple.
    pub twist: f64,
}

/// Taken from the 2 × 2 matrix J M⁻¹ Jᵀ, where M is the mass matrix.
#[derive(Clone, Copy, Debug)]
pub struct EffectiveMass {
    /// The impulses that change the relative velocity by 1 m/s, along the normal and the tangent.
    pub normal: f64,
    pub tangent: f64,
    /// The slip that a unit normal impulse causes, by turning a body. It is zero between circles.
    pub coupling: f64,
}

impl ContactPoint {
    /// Between two balls, for a contact at these distances from their centres.
    #[inline(always)]
    pub fn of_circles(bodies: [u32; 2], normal: DVec2, [of_a, of_b]: [f64; 2]) -> Self {
        let jacobian =
            Jacobian { normal: normal.into(), levers: [of_a, -of_b], eccentricities: None };
        Self { bodies, kind: ContactKind::Plain, jacobian, belt: 0.0, mobilities: None }
    }

    /// Between any two bodies, for a contact at these arms from their centres.
    #[inline]
    pub fn at_arms(bodies: [u32; 2], normal: DVec2, [first, second]: [DVec2; 2]) -> Self {
        let jacobian = Jacobian {
            normal: normal.into(),
            levers: [first.dot(normal), second.dot(normal)],
            eccentricities: Some([first.perp_dot(normal), second.perp_dot(normal)]),
        };
        Self { bodies, kind: ContactKind::Plain, jacobian, belt: 0.0, mobilities: None }
    }

    #[inline(always)]
    pub fn normal(&self) -> DVec2 {
        self.jacobian.normal.into()
    }

    #[inline(always)]
    pub fn sides<'a>(&self, bodies: &'a [Body]) -> (&'a Body, &'a Body) {
        (&bodies[self.bodies[0] as usize], &bodies[self.bodies[1] as usize])
    }

    /// Every body that it pushes on.
    #[inline(always)]
    pub fn all_bodies(&self) -> impl Iterator<Item = u32> + use<> {
        self.bodies.into_iter().chain(self.kind.far_end().map(|end| end.body))
    }

    /// The velocity of the second surface relative to the first, if each body has this motion.
    #[inline(always)]
    pub fn relative(&self, bodies: &[Body], motion: impl Fn(&Body) -> Motion) -> DVec2 {
        self.relative_of(|body| motion(&bodies[body as usize]).vector())
    }

    #[inline(always)]
    fn relative_of(&self, motion: impl Fn(u32) -> DVec3) -> DVec2 {
        let (a, b) = (motion(self.bodies[0]), motion(self.bodies[1]));
        let Some(FarEnd { body, share, twist }) = self.kind.far_end() else {
            return self.jacobian.relative(a.into(), b.into()).into();
        };
        let difference = (motion(body) - b).with_z(0.0);
        let by_turning = DVec2::Y * (twist * self.normal().dot(difference.truncate()));
        DVec2::from(self.jacobian.relative(a.into(), (b + difference * share).into())) + by_turning
    }

    /// Visits each body with its part of an impulse: x and y in the world's axes, and the moment.
    #[inline(always)]
    pub fn distribute(&self, impulse: DVec2, mut give: impl FnMut(u32, DVec3)) {
        let (push, [on_a, on_b]) = self.jacobian.wrench(impulse.into());
        let mut push = DVec2::from(push);
        give(self.bodies[0], -push.extend(on_a));
        if let Some(FarEnd { body, share, twist }) = self.kind.far_end() {
            let passed_on = push * share + self.normal() * (twist * impulse.y);
            give(body, passed_on.extend(0.0));
            push -= passed_on;
        }
        give(self.bodies[1], push.extend(on_b));
    }

    /// M⁻¹ times its part of an impulse: the change in one body's velocity and spin.
    #[inline(always)]
    pub fn response(&self, bodies: &[Body], body: u32, part: DVec3) -> DVec3 {
        match &self.mobilities {
            Some(both) => both[usize::from(body == self.bodies[1])] * part,
            None => bodies[body as usize].inverse_masses() * part,
        }
    }

    /// v += M⁻¹ Jᵀ impulse
    #[inline(always)]
    pub fn apply(&self, bodies: &mut [Body], impulse: DVec2) {
        self.distribute(
            impulse,
            #[inline(always)]
            |body, part| {
                let change = self.response(bodies, body, part);
                bodies[body as usize].motion += change;
            },
        );
    }

    /// It is infinite if no impulse here can move anything.
    #[inline(always)]
    pub fn effective_mass(&self, bodies: &[Body]) -> EffectiveMass {
        if self.mobilities.is_some() || self.kind.far_end().is_some() {
            return self.probe_effective_mass(bodies);
        }
        let (a, b) = self.sides(bodies);
        let ([normal, tangent], coupling) = self.jacobian.inverse_masses(
            a.inverse_mass + b.inverse_mass,
            [a.inverse_inertia, b.inverse_inertia],
        );
        EffectiveMass {
            normal: normal.recip(),
            tangent: tangent.recip(),
            coupling: coupling.unwrap_or_default(),
        }
    }
}
