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

/// An angle in the degrees that users read. Of the numbers that convert to exactly these radians, it is
/// the one with the fewest digits, so that what was typed as 30 is not shown as 29.999999999999996.
pub fn degrees(radians: f64) -> f64 {
    let nearest = radians.to_degrees();
    let candidates = [nearest, nearest.next_down(), nearest.next_up()];
    let mut exact = candidates.into_iter().filter(|degrees| degrees.to_radians() == radians);
    match (exact.next(), exact.next().filter(|_| radians != 0.0)) {
        (Some(one), Some(other)) if other.to_string().len() < one.to_string().len() => other,
        (one, _) => one.unwrap_or(nearest),
    }
}

/// Rounds the last bit of an angle so that some number of degrees converts to it exactly. A file can
/// then hold it.
#[inline]
pub fn storable(radians: f64) -> f64 {
    radians.to_degrees().to_radians()
}

/// Sets an angle to a [`storable`] one, unless it has not changed.
#[inline]
pub fn store_angle(stored: &mut f64, radians: f64) {
    if *stored != radians {
        *stored = storable(radians);
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_degrees_and_stored_radians_each_come_back_exactly() {
        for hundredths in -100_000..100_000 {
            let typed = f64::from(hundredths) / 100.0;
            assert_eq!(degrees(typed.to_radians()), typed);
            let stored = storable(typed.sin() * typed);
            assert_eq!(degrees(stored).to_radians(), stored);
        }
    }
}
