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

#[test]
fn every_neighbour_is_on_its_shortlist_and_some_strangers_are_not() {
    // The first two are drops, on either side of where places wrap around as seen from the rest.
    let wrap = 32_768.0 * REACH;
    let particle = |origin: u32| {
        let place = DVec2::new((origin % 40).into(), (origin / 40).into());
        let position = match origin {
            0 | 1 => DVec2::new(wrap + 1.0 + 2.0 * f64::from(origin), 5.0),
            _ => place + 0.4 * DVec2::from_angle(f64::from(origin * origin)),
        };
        Particle { position, area: 1.0, origin, ..Particle::default() }
    };
    let mut water = Water { sound: 30.0, solids: vec![Solid::default()], ..Water::default() };
    water.fill((0..1200).map(particle));
    water.find_neighbours();
    water.find_shore(&Walls::new([].into_iter()));
    water.compress(0.05);
    let (mut listed, mut around) = (0, 0);
    let shortlists = water.shortlists.iter().flat_map(Shortlists::each);
    for (batch, shortlist) in water.batches.iter().flatten().zip(shortlists) {
        let is_listed = |other: usize| {
            let rows = |picks: &shortlist::Picks| other.wrapping_sub(picks.first);
            shortlist.iter().any(|picks| rows(picks) < WINDOW && picks.bits >> rows(picks) & 1 == 1)
        };
        for (other, each) in water.particles.iter().enumerate() {
            let mut own = water.particles[batch.own.clone()].iter();
            let is_near =
                own.any(|own| own.position.distance(each.position) < 0.9999 * water.reach);
            assert!(is_listed(other) || !is_near, "{each:?}");
            listed += usize::from(is_listed(other));
        }
        around += batch.others.iter().map(|run| run.len()).sum::<usize>();
    }
    assert!(10 * listed < 9 * around, "{listed} of {around}");
}
