use bevy::math::DVec2;

use super::{Attractor, Field, Scratch, accelerations, potentials};
use crate::model::SolverSettings;
use crate::scene::Random;

/// Two clumps of very unequal masses, dense in the middle.
pub fn clumps(count: u32, scale: f64) -> Vec<Attractor> {
    let mut random = Random::new(1);
    let body = |index: u32| {
        let place = random.in_disc();
        let position =
            (place * place.length_squared() + DVec2::X * f64::from(index % 2 * 3)) * scale;
        Attractor {
            position,
            gm: scale.powi(3) * f64::from(index % 7 + 1).powi(3),
            core_radius: 0.0,
        }
    };
    (0..count).map(body).collect()
}

fn direct_sum(bodies: &[Attractor], softening: f64) -> Vec<Field> {
    super::direct_sum(bodies, softening).collect()
}

fn tree_sum(bodies: &[Attractor], softening: f64, opening: f64, room: &mut Scratch) -> Vec<Field> {
    let both = accelerations(bodies, softening, opening, room)
        .iter()
        .zip(potentials(bodies, softening, opening));
    both.map(|(&acceleration, potential)| Field { acceleration, potential }).collect()
}

/// The rms errors of the acceleration and of the potential, over their rms values.
fn errors(found: &[Field], exact: &[Field]) -> DVec2 {
    let squares = |field: &Field, from: &Field| {
        DVec2::new(
            field.acceleration.distance_squared(from.acceleration),
            (field.potential - from.potential).powi(2),
        )
    };
    let error: DVec2 = found.iter().zip(exact).map(|(found, exact)| squares(found, exact)).sum();
    (error / exact.iter().map(|exact| squares(exact, &Field::default())).sum::<DVec2>())
        .map(f64::sqrt)
}

#[test]
fn the_tree_agrees_with_the_direct_sum_at_any_scale_and_more_closely_at_a_smaller_angle() {
    let room = &mut Scratch::default();
    for (scale, softening) in [(1e-9, 0.02), (1.0, 0.0), (1.0, 0.1), (1.0, 0.5), (1e18, 0.02)] {
        let (bodies, softening) = (clumps(3000, scale), softening * scale);
        let exact = direct_sum(&bodies, softening);
        for (opening, bound) in
            [(SolverSettings::default().opening_angle, 3e-3), (0.2, 1e-4), (0.0, 1e-5)]
        {
            let errors = errors(&tree_sum(&bodies, softening, opening, room), &exact);
            assert!(errors.x < bound && errors.y < bound, "{errors} at {opening}, {softening}");
        }
    }
}

#[test]
fn bodies_on_one_spot_pull_others_as_one_and_stay_finite() {
    let at = |x: f64| Attractor { position: DVec2::X * x, gm: 1.0, core_radius: 0.0 };
    let bodies: Vec<_> = std::iter::repeat_n(at(0.0), 1000).chain([at(2.0)]).collect();
    for fields in [direct_sum(&bodies, 0.0), tree_sum(&bodies, 0.0, 0.5, &mut Scratch::default())] {
        assert!((fields[1000].acceleration.x + 250.0).abs() < 1e-3);
        assert!(fields[..1000].iter().all(|field| (field.acceleration.x - 0.25).abs() < 1e-6));
        assert!(fields[..1000].iter().all(|field| (field.potential + 0.5).abs() < 1e-6));
    }
}

#[test]
fn the_tree_agrees_with_the_direct_sum_for_mixed_signs() {
    let neutral: fn(usize) -> f64 = |index| if index % 4 < 2 { 1.0 } else { -1.0 };
    for sign in [neutral, |index| if index % 2 == 0 { 1.0 } else { -1.0 }, |_| -1.0] {
        let signed =
            |(index, body): (usize, Attractor)| Attractor { gm: body.gm * sign(index), ..body };
        let bodies: Vec<_> = clumps(3000, 1.0).into_iter().enumerate().map(signed).collect();
        let (room, opening) = (&mut Scratch::default(), SolverSettings::default().opening_angle);
        let errors = errors(&tree_sum(&bodies, 0.02, opening, room), &direct_sum(&bodies, 0.02));
        assert!(errors.max_element() < 0.01, "{errors}");
    }
}

#[test]
fn cores_that_share_the_sort_of_a_large_tree_get_the_sums_of_one() {
    let bodies = clumps(20_000, 1.0);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| accelerations(&bodies, 0.02, 0.45, &mut Scratch::default()).to_vec())
    });
    assert!(one == three);
}
