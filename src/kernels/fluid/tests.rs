use bevy::math::DMat2;
use fearless_simd::Level;

use super::*;
use crate::kernels::collision::walls::Walls;

/// The pressures and accelerations in disordered water, with a wall and two balls in it. Distant
/// drops make its grid wrap round.
fn sums_with(simd_level: SimdLevel) -> Vec<(f64, DVec2)> {
    let particle = |origin: u32| {
        let place = DVec2::new((origin % 90).into(), (origin / 90).into());
        let jitter = DVec2::from_angle(f64::from(origin * origin));
        let position = if origin < 2 { jitter * 500.0 } else { 0.95 * place + 0.3 * jitter };
        Particle { position, velocity: jitter, area: 1.0, origin, ..Particle::default() }
    };
    let ball = |x: f64| Solid {
        centre: DVec2::new(x, 9.0),
        radius: 0.4,
        is_round: true,
        ..Solid::default()
    };
    let solids = vec![Solid::default(), ball(52.0), ball(50.0)];
    let properties = Properties { viscosity: 1.0, surface_tension: 1.0, air_pressure: 9.0 };
    let mut water = Water { sound: 30.0, simd_level, solids, properties, ..Water::default() };
    let wall = [DVec2::new(20.2, -1.0), DVec2::new(33.3, 12.0)];
    water.fill((0..1800).map(particle), 0.0);
    water.find_neighbours();
    let walls = Walls::new([(0, &crate::model::Outline::straight(wall.to_vec()), 0.0)].into_iter());
    water.find_boundary(&walls);
    water.find_cohesion(&walls);
    assert!(!water.boundary.occluders.is_empty());
    water.update_pressure(0.05);
    water.apply_pressure_and_viscosity(0.05);
    water.apply_boundary_forces(0.05, true);
    water
        .particles
        .iter()
        .map(|each| each.pressure + f64::from(each.air_distance))
        .zip(water.accelerations)
        .collect()
}

#[test]
fn the_narrowest_and_the_widest_vectors_give_the_same_sums() {
    let narrow = sums_with(SimdLevel(Level::baseline()));
    assert!(narrow.iter().filter(|(pressure, _)| *pressure > 0.0).count() > 500);
    assert!(narrow == sums_with(SimdLevel::default()));
}

/// Water with no solid in it, after one update of the pressure.
fn compressed(particles: impl Iterator<Item = Particle>) -> Water {
    let mut water = Water { sound: 30.0, solids: vec![Solid::default()], ..Water::default() };
    water.fill(particles.map(|particle| Particle { pressure: 5.0, ..particle }), 0.0);
    water.find_neighbours();
    water.find_boundary(&Walls::new([].into_iter()));
    water.update_pressure(0.05);
    water
}

#[test]
fn culling_keeps_every_neighbour_and_drops_some_other_candidates() {
    // The first two are drops, on either side of where positions wrap around as seen from the rest.
    let wrap = 32_768.0 * SUPPORT_IN_SPACINGS;
    let water = compressed((0..1200).map(|origin: u32| {
        let place = DVec2::new((origin % 40).into(), (origin / 40).into());
        let position = match origin {
            0 | 1 => DVec2::new(wrap + 1.0 + 2.0 * f64::from(origin), 5.0),
            _ => place + 0.4 * DVec2::from_angle(f64::from(origin * origin)),
        };
        Particle { position, area: 1.0, origin, ..Particle::default() }
    }));
    let (mut listed, mut around) = (0, 0);
    for (batches, density::ChunkState { neighbour_list, .. }) in
        water.batches.iter().zip(&water.chunks)
    {
        for (number, batch) in batches.iter().enumerate() {
            let neighbours = neighbour_list.of(number).0;
            for (other, each) in (0..).zip(&water.particles) {
                let mut own = water.particles[batch.own.clone()].iter();
                let is_near = own.any(|own| {
                    own.position.distance(each.position) < 0.9999 * water.support_radius
                });
                assert!(neighbours.contains(&other) || !is_near, "{each:?}");
            }
            (listed, around) = (listed + neighbours.len(), around + batch.candidates());
        }
    }
    assert!(10 * listed < 9 * around, "{listed} of {around}");
}

#[test]
fn the_forces_are_those_of_a_plain_sum_whether_or_not_the_weights_are_cached() {
    // One coarse drop sets the support radius, so each fine particle has thousands of neighbours.
    for (spacing, is_cached) in [(1.0, true), (0.1, false)] {
        let mut water = compressed((0..2500).map(|origin: u32| {
            let place = DVec2::new((origin % 50).into(), (origin / 50).into());
            let jitter = DVec2::from_angle(f64::from(origin * origin));
            let area = if origin == 0 { 1.0 } else { spacing * spacing };
            Particle {
                position: spacing * (0.97 * place + 0.2 * jitter),
                velocity: jitter,
                area,
                origin,
                ..Particle::default()
            }
        }));
        assert_eq!(water.chunks[2].neighbour_list.is_cached, is_cached);
        water.apply_pressure_and_viscosity(0.05);
        let (radius, sound) = (water.support_radius, water.sound);
        let viscosity = water.scaled_viscosities(0.05).iter().sum::<f64>() * sound * radius;
        let stresses =
            water.stresses.iter().map(|each| DMat2::from_cols_array(&each.map(f64::from)));
        let (rows, mut largest) = (water.particles.iter().zip(stresses), 0.0_f64);
        let plain = rows.clone().map(|(own, own_stress)| {
            let terms = rows.clone().map(|(other, other_stress)| {
                let offset = (other.position - own.position) / radius;
                let slope =
                    kernel::GRADIENT_NORM * (1.0 - offset.length()).max(0.0).powi(3) * offset;
                let gradient = other.area * slope / radius.powi(3);
                let viscous =
                    28.8 * viscosity / radius * (own.velocity - other.velocity).dot(offset);
                -((own_stress + other_stress) * gradient * sound * sound + viscous * gradient)
            });
            let sum: DVec2 = terms.sum();
            largest = largest.max(sum.length());
            sum
        });
        let errors = plain.zip(&water.accelerations).map(|(plain, own)| plain.distance(*own));
        let error = errors.fold(0.0, f64::max);
        assert!(error < 1e-3 * largest, "{error} of {largest}");
    }
}
