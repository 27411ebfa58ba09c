//! Laws that hold for any scene, tried on random ones from a fixed seed.

use proptest::prelude::*;

use crate::harness::*;

/// Up to 40 balls of mixed sizes, masses and spins, apart from each other, in a square 10 m wide.
fn balls() -> impl Strategy<Value = String> {
    let one = (0.02..0.6, -2.0..2.0, [-9.0..9.0, -9.0..9.0], -900.0..900.0);
    prop::collection::vec(one, 2..40).prop_map(|balls: Vec<(f64, f64, [f64; 2], f64)>| {
        let written = |(index, (radius, decades, v, spin)): (usize, (f64, f64, [f64; 2], f64))| {
            let at = dvec2((index % 7) as f64, (index / 7) as f64) * 1.3 + 1.0;
            ball(
                at,
                v,
                &format!("radius = {radius}; mass = {}; spin = {spin}", 10_f64.powf(decades)),
            )
        };
        balls.into_iter().enumerate().map(written).collect()
    })
}

fn restitution() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn both_momenta_are_kept(balls in balls(), restitution in restitution(), friction in 0.0..1.0) {
        let world = format!("[world]\ngravity = [0, 0]\nrestitution = {restitution}\nfriction = {friction}\n");
        let frames = film(&(world + &balls), 2.0, 2.0);
        let scale: f64 = frames[0].balls.iter().map(|ball| ball.mass * ball.v.length()).sum();
        near_vector(frames[1].momentum, frames[0].momentum, 1e-12 * scale);
        near(frames[1].angular_momentum, frames[0].angular_momentum, 1e-11 * scale);
    }

    #[test]
    fn energy_never_grows_and_nothing_escapes(balls in balls(), restitution in restitution(), friction in 0.0..1.0) {
        let ramp = wall([[0.0, 0.3], [10.0, 0.1]]);
        let frames = film(&(room(10.0, 10.0, restitution, friction) + &ramp + &balls), 6.0, 0.1);
        let mut least = frames[0].energy;
        for frame in &frames {
            // Easing out of an overlap may lift a ball by a hair.
            prop_assert!(frame.energy <= least + 1e-4 * frames[0].energy, "at {} s: {} after {least} of {}", frame.t, frame.energy, frames[0].energy);
            least = least.min(frame.energy);
            for ball in &frame.balls {
                prop_assert!(ball.at.y > 0.3 - 0.02 * ball.at.x && ball.at.x > 0.0 && ball.at.max_element() < 10.0);
            }
        }
    }

    #[test]
    fn a_smooth_elastic_box_keeps_its_energy(balls in balls()) {
        keeps_energy(&film(&(format!("{SPACE}[arena]\nsize = [10, 10]\n") + &balls), 5.0, 1.0), 1e-10);
    }
}
