//! Angles and powers that come out the same, to the last bit, on every machine.
//!
//! IEEE 754 fixes the results of +, −, ×, ÷ and √. It leaves sines, exponentials and powers to each
//! system's library, and those differ. Sloshbox takes them from `libm`, which is built from the
//! first five alone, and `clippy.toml` forbids the others.

use bevy::math::DVec2;

/// The unit vector at an angle in radians, anticlockwise from the x axis.
#[inline]
pub fn direction(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

/// In radians, from −π to π.
#[inline]
pub fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// The radians from one vector to another, from −π to π.
#[inline]
pub fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

/// A small whole power, by repeated squaring. `powi` calls the system's `pow` on Windows,
/// which is safe only for a square.
#[inline]
pub fn power(base: f64, exponent: u32) -> f64 {
    let (mut product, mut square) = (1.0, base);
    for bit in 0..u32::BITS - exponent.leading_zeros() {
        product *= if exponent >> bit & 1 == 1 { square } else { 1.0 };
        square *= square;
    }
    product
}
