use fearless_simd::Level;

use super::*;
use crate::kernels::walls::Walls;
use crate::model::{Id, Surface};

/// The pressures and accelerations in jumbled water, with a wall and two balls in it. Far drops make
/// its grid wrap round.
fn sums_with(vectors: Vectors) -> Vec<(f64, DVec2)> {
    let particle = |origin: u32| {
        let place = DVec2::new((origin % 90).into(), (origin / 90).into());
        let jumble = DVec2::from_angle(f64::from(origin * origin));
        let position = if origin < 2 { jumble * 500.0 } else { 0.95 * place + 0.3 * jumble };
        Particle { position, velocity: jumble, pressure: 0.0, area: 1.0, origin }
    };
    let ball = |x: f64| Solid {
        centre: DVec2::new(x, 9.0),
        radius: 0.4,
        is_round: true,
        ..Solid::default()
    };
    let solids = vec![Solid::default(), ball(52.0), ball(50.0)];
    let mut water = Water { sound: 30.0, vectors, solids, ..Water::default() };
    let wall = [DVec2::new(20.2, -1.0), DVec2::new(33.3, 12.0)];
    water.fill((0..1800).map(particle));
    water.find_neighbours();
    water.find_shore(&Walls::new([(Id(0), &wall[..], Surface::default())].into_iter()));
    assert!(!water.shore.screens.is_empty());
    water.compress(0.05);
    water.apply_pressure_and_viscosity(1.0, 0.05);
    water.press_solids(0.05);
    water.particles.iter().map(|particle| particle.pressure).zip(water.accelerations).collect()
}

#[test]
fn the_narrowest_and_the_widest_vectors_give_the_same_sums() {
    let narrow = sums_with(Vectors(Level::baseline()));
    assert!(narrow.iter().filter(|(pressure, _)| *pressure > 0.0).count() > 500);
    assert!(narrow == sums_with(Vectors::default()));
}
