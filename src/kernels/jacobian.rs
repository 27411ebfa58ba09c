//! The Jacobian J of a contact: how two bodies' motions give the relative velocity of their surfaces,
//! and how an impulse there moves them. It serves one `f64`, or eight `f32` at once.
//!
//! A contact's axes are its normal n, from the first body toward the second, and its tangent t. With
//! the arm r from a body's centre to the contact, its lever is ℓ = r·n and its eccentricity e = r × n:
//!
//! ```text
//! uₙ = n·(v₂ − v₁) + e₂ ω₂ − e₁ ω₁
//! uₜ = t·(v₂ − v₁) + ℓ₂ ω₂ − ℓ₁ ω₁
//! ```

use super::simd::Real;

#[derive(Clone, Copy, Debug)]
pub struct Jacobian<R> {
    pub normal: [R; 2],
    /// One of each for each body. The normal of two circles passes through both centres, so they have
    /// no eccentricities.
    pub levers: [R; 2],
    pub eccentricities: Option<[R; 2]>,
}

impl<R: Real> Jacobian<R> {
    /// J v: the velocity of the second surface relative to the first, for each body's x, y and spin.
    #[inline(always)]
    pub fn relative(&self, [ax, ay, a_spin]: [R; 3], [bx, by, b_spin]: [R; 3]) -> [R; 2] {
        let ([nx, ny], [a_lever, b_lever], [x, y]) = (self.normal, self.levers, [bx - ax, by - ay]);
        let parting = nx * x + ny * y;
        let slip = nx * y - ny * x + (b_lever * b_spin - a_lever * a_spin);
        match self.eccentricities {
            Some([of_a, of_b]) => [parting + (of_b * b_spin - of_a * a_spin), slip],
            None => [parting, slip],
        }
    }

    /// Jᵀ impulse: its x and y in the world's axes, and its moment about each body's centre. The
    /// second body gets these, and the first their opposites.
    #[inline(always)]
    pub fn wrench(&self, [push, friction]: [R; 2]) -> ([R; 2], [R; 2]) {
        let ([nx, ny], [a_lever, b_lever]) = (self.normal, self.levers);
        let (on_a, on_b) = (a_lever * friction, b_lever * friction);
        let moments = match self.eccentricities {
            Some([of_a, of_b]) => [on_a + of_a * push, on_b + of_b * push],
            None => [on_a, on_b],
        };
        ([nx * push - ny * friction, ny * push + nx * friction], moments)
    }

    /// J M⁻¹ Jᵀ, given 1 / m₁ + 1 / m₂ and each 1 / I. Its diagonal holds the inverse effective masses along
    /// the normal and the tangent. The other entry couples the two, and circles have none.
    #[inline(always)]
    pub fn inverse_masses(&self, inverse_mass: R, [of_a, of_b]: [R; 2]) -> ([R; 2], Option<R>) {
        let [a_lever, b_lever] = self.levers;
        let tangent = inverse_mass + of_a * a_lever * a_lever + of_b * b_lever * b_lever;
        let Some([a_offset, b_offset]) = self.eccentricities else {
            return ([inverse_mass, tangent], None);
        };
        // Off centre, a normal impulse also turns each body, by e / I.
        let (turn_a, turn_b) = (a_offset * of_a, b_offset * of_b);
        let normal = inverse_mass + turn_a * a_offset + turn_b * b_offset;
        ([normal, tangent], Some(turn_a * a_lever + turn_b * b_lever))
    }
}
