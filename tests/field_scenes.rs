//! Each built-in scene of fields does what its description predicts.

use std::f64::consts::{PI, TAU};

use crate::harness::*;

fn frames(scene_and_flags: &str) -> Vec<Frame> {
    Folder::with("").frames(scene_and_flags)
}

fn measure<const N: usize>(scene_and_flags: &str, quantities: [&str; N]) -> [f64; N] {
    Folder::with("").measure(scene_and_flags, quantities)
}

#[test]
fn the_cyclotron_gains_at_each_crossing_only_while_it_is_in_step() {
    let [tuned, by_magnet] =
        measure("cyclotron --seconds 19.5", ["field.gap.work", "field.dees.work"]);
    near_vector(dvec2(tuned, by_magnet), [20.0 * 0.2, 0.0], 0.04);
    assert!(measure("cyclotron --seconds 19.5 --set constants.f=0.55", ["kinetic:peak"])[0] < 1.2);
}

#[test]
fn the_spectrometer_parts_the_two_masses_and_stops_a_wrong_speed() {
    let run = frames("spectrometer --seconds 5 --every 0.05");
    for mass in [0.02, 0.022] {
        let heights = run
            .iter()
            .flat_map(|frame| &frame.balls)
            .filter(|ball| ball.mass == mass)
            .map(|ball| ball.at.y);
        near(heights.fold(0.0, f64::max), 2.0 * mass * 2.0 / (0.01 * 2.0), 1e-3);
    }
    let missed = frames("spectrometer --seconds 3 --set constants.E=2.6");
    assert!(missed[missed.len() - 1].balls.iter().all(|ball| ball.at.x < 0.0));
}

#[test]
fn each_alpha_particle_turns_through_rutherfords_angle() {
    let run = frames("rutherford --seconds 60 --every 60");
    for (start, end) in run[0].balls.iter().zip(&run[1].balls).skip(1) {
        near(
            end.v.to_angle().to_degrees(),
            (2.0 * (0.25 * 4.0 / (start.at.y * start.v.x)).atan()).to_degrees(),
            0.2,
        );
    }
}

#[test]
fn millikans_drops_drift_by_whole_charges() {
    let speeds =
        measure("millikan --seconds 1", ["ball.0.vy", "ball.1.vy", "ball.2.vy", "ball.3.vy"]);
    let of_one_electron = 1.602e-19 * 560.0 / 0.005 / 3.41e-10;
    (-1..)
        .zip(speeds)
        .for_each(|(more, speed)| near(speed / of_one_electron, f64::from(more), 1e-3));
}

#[test]
fn the_magnetic_pendulums_part_and_each_ends_over_a_magnet() {
    let run = frames("magnetic-pendulum --seconds 50 --every 1");
    assert!(run[..8].iter().any(|frame| frame.balls[3].at.distance(frame.balls[4].at) > 0.05));
    let (magnets, bobs) = run[50].balls.split_at(3);
    assert!(bobs.iter().all(|bob| magnets.iter().any(|magnet| magnet.at.distance(bob.at) < 0.01)));
}

#[test]
fn the_gauss_rifle_turns_the_magnets_binding_into_speed() {
    let [speed, kinetic, error] =
        measure("gauss-rifle --seconds 0.15", ["ball.last.vx", "kinetic", "error"]);
    near(speed, 1.7, 0.05);
    let gain = 7.0 / 8.0 * 2e-7 * 0.15 / 0.012_f64.powi(3);
    assert!(
        (0.8 * gain..gain).contains(&kinetic) && error.abs() < 0.01 * gain,
        "{kinetic} of {gain}, {error}"
    );
}

#[test]
fn the_paul_trap_holds_its_ion_up_to_mathieus_limit() {
    near(
        measure("paul-trap --seconds 15", ["ball.ion.x:period"])[0],
        2.0 * 2_f64.sqrt() / 0.3 / 4.0,
        0.06,
    );
    let farthest = |gradient: u32| {
        let start = "--set ball.0.position=[1.01,1] --set ball.0.velocity=[0,0]";
        measure(
            &format!("paul-trap --seconds 10 --set constants.G={gradient} {start}"),
            ["ball.ion.x:peak"],
        )[0] - 1.0
    };
    assert!(farthest(280) < 0.15 && farthest(294) > 0.5);
}

#[test]
fn the_crystal_keeps_its_neighbours_until_it_is_warm_enough_to_melt() {
    let run = frames("melting --seconds 64 --every 1");
    let bonds = |frame: &Frame, reach: f64| -> Vec<(usize, usize)> {
        let pairs = (0..240).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.filter(|&(a, b)| frame.balls[a].at.distance(frame.balls[b].at) < reach).collect()
    };
    let first = bonds(&run[0], 1.2);
    let kept = |frame: &Frame| {
        bonds(frame, 1.5).iter().filter(|bond| first.contains(bond)).count() as f64
            / first.len() as f64
    };
    let melted = run.iter().find(|frame| kept(frame) < 0.7).unwrap();
    near(melted.kinetic / 240.0, 0.4, 0.1);
    assert!(kept(&run[20]) > 0.99);
}

#[test]
fn mercurys_orbit_turns_as_einstein_says() {
    let turn = |boost: f64| {
        let run =
            frames(&format!("mercury --seconds 3.2e7 --every 4e4 --set constants.boost={boost}"));
        // The Laplace–Runge–Lenz vector points to the perihelion. It is read at each aphelion, where the extra force is weakest.
        let planet = |frame: &Frame| (frame.balls[1].at, frame.balls[1].v);
        let farthest = run.windows(3).filter(|three| {
            three[0].balls[1].v.dot(three[0].balls[1].at) > 0.0
                && three[1].balls[1].v.dot(three[1].balls[1].at) <= 0.0
        });
        let angles: Vec<f64> = farthest
            .map(|three| planet(&three[1]))
            .map(|(at, v)| (-v.perp() * at.perp_dot(v) - at.normalize() * 1.3272e20).to_angle())
            .collect();
        (angles[3] - angles[0]) / 3.0
    };
    let einstein = 6.0 * PI * 1.3272e20 / (299_792_458_f64.powi(2) * 5.546e10);
    near(einstein / TAU * 360.0 * 3600.0 * 415.2, 43.0, 0.1);
    near(turn(2000.0) / (2000.0 * einstein), 1.0, 0.02);
    near(turn(200_000.0).to_degrees(), 5.9, 0.2);
    near(turn(0.0), 0.0, 1e-5);
}

#[test]
fn the_stream_of_beads_spreads_as_ten_random_steps_do() {
    let end = frames("galton-stream --seconds 35").pop().unwrap();
    let places: Vec<f64> =
        end.balls.iter().filter(|ball| ball.radius < 0.1).map(|bead| bead.at.x - 6.0).collect();
    assert_eq!(places.len(), 200);
    near(places.iter().sum::<f64>() / 200.0, 0.0, 0.3);
    near((places.iter().map(|x| x * x).sum::<f64>() / 200.0).sqrt(), 0.4 * 10_f64.sqrt(), 0.25);
}
