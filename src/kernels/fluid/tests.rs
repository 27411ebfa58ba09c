use fearless_simd::Level;

use super::*;
use crate::kernels::collision::walls::Walls;
use crate::model::{Id, Surface};

/// The pressures and accelerations in jumbled water, with a wall and two balls in it. Far drops make
/// its grid wrap round.
fn sums_with(vectors: Vectors) -> Vec<(f64, DVec2)> {
    let particle = |origin: u32| {
        let place = DVec2::new((origin % 90).into(), (origin / 90).into());
        let jumble = DVec2::from_angle(f64::from(origin * origin));
        let position = if origin < 2 { jumble * 500.0 } else { 0.95 * place + 0.3 * jumble };
        (Particle { position, velocity: jumble, area: 1.0, origin }, 0.0)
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
    water.pressures.into_iter().zip(water.accelerations).collect()
}

#[test]
fn the_narrowest_and_the_widest_vectors_give_the_same_sums() {
    let narrow = sums_with(Vectors(Level::baseline()));
    assert!(narrow.iter().filter(|(pressure, _)| *pressure > 0.0).count() > 500);
    assert!(narrow == sums_with(Vectors::default()));
}

/// Water with no solid in it, once it has been compressed.
fn compressed(particles: impl Iterator<Item = Particle>) -> Water {
    let mut water = Water { sound: 30.0, solids: vec![Solid::default()], ..Water::default() };
    water.fill(particles.map(|particle| (particle, 5.0)));
    water.find_neighbours();
    water.find_shore(&Walls::new([].into_iter()));
    water.compress(0.05);
    water
}

#[test]
fn every_neighbour_is_on_its_shortlist_and_some_strangers_are_not() {
    // The first two are drops, on either side of where places wrap around as seen from the rest.
    let wrap = 32_768.0 * REACH;
    let water = compressed((0..1200).map(|origin: u32| {
        let place = DVec2::new((origin % 40).into(), (origin / 40).into());
        let position = match origin {
            0 | 1 => DVec2::new(wrap + 1.0 + 2.0 * f64::from(origin), 5.0),
            _ => place + 0.4 * DVec2::from_angle(f64::from(origin * origin)),
        };
        Particle { position, area: 1.0, origin, ..Particle::default() }
    }));
    let (mut listed, mut around) = (0, 0);
    for (batches, (meetings, _)) in water.batches.iter().zip(&water.findings) {
        for (number, batch) in batches.iter().enumerate() {
            let shortlist = meetings.of(number).0;
            for (other, each) in (0..).zip(&water.particles) {
                let mut own = water.particles[batch.own.clone()].iter();
                let is_near =
                    own.any(|own| own.position.distance(each.position) < 0.9999 * water.reach);
                assert!(shortlist.contains(&other) || !is_near, "{each:?}");
            }
            (listed, around) = (listed + shortlist.len(), around + batch.candidates());
        }
    }
    assert!(10 * listed < 9 * around, "{listed} of {around}");
}

#[test]
fn the_forces_are_those_of_a_plain_sum_whether_or_not_the_weights_are_kept() {
    // One coarse drop sets the reach, so fine water has thousands of neighbours to a particle.
    for (gap, are_kept) in [(1.0, true), (0.1, false)] {
        let mut water = compressed((0..2500).map(|origin: u32| {
            let place = DVec2::new((origin % 50).into(), (origin / 50).into());
            let jumble = DVec2::from_angle(f64::from(origin * origin));
            let area = if origin == 0 { 1.0 } else { gap * gap };
            Particle {
                position: gap * (0.97 * place + 0.2 * jumble),
                velocity: jumble,
                area,
                origin,
            }
        }));
        assert_eq!(water.findings[2].0.are_kept, are_kept);
        water.apply_pressure_and_viscosity(1.0, 0.05);
        let (reach, viscosity) = (water.reach, water.effective_viscosity(1.0));
        let rows = || water.particles.iter().zip(&water.pushes);
        let (mut power, mut largest) = (0.0, 0.0_f64);
        let plain = rows().map(|(own, &own_push)| {
            let terms = rows().map(|(other, &push)| {
                let way = (other.position - own.position) / reach;
                let slope = kernel::SLOPE * (1.0 - way.length()).max(0.0).powi(3) * way;
                let pressure = f64::from(own_push + push) * water.sound.powi(2);
                let drag = 28.8 * viscosity / reach * (own.velocity - other.velocity).dot(way);
                let gradient = other.area * slope / reach.powi(3);
                power -= own.area * drag * gradient.dot(own.velocity);
                -(pressure + drag) * gradient
            });
            let sum: DVec2 = terms.sum();
            largest = largest.max(sum.length());
            sum
        });
        let errors = plain.zip(&water.accelerations).map(|(plain, own)| plain.distance(*own));
        let error = errors.fold(0.0, f64::max);
        assert!(error < 1e-3 * largest, "{error} of {largest}");

        water.work = Work::default();
        water.apply_pressure_and_viscosity(1.0, 0.05);
        let booked = water.work[crate::model::Account::Viscosity] / 0.05;
        assert!((booked / power - 1.0).abs() < 1e-3, "{booked} for {power}");
    }
}
