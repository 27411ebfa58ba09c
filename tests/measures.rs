//! Measures with their uncertainties, events, repeats and convergence.

use std::f64::consts::TAU;

use crate::harness::*;
use crate::lab::{SPRING, number};

/// A measure's value and its uncertainty.
fn estimate(row: &Row, measure: &str) -> (f64, f64) {
    (number(row, measure), number(row, &format!("{measure}:uncertainty")))
}

fn measure(scene: &str, flags: &str, measure: &str) -> (f64, f64) {
    estimate(
        &rows(&Folder::with(scene).run(&format!("sweep scene.toml {flags} --measure {measure}")))
            [0],
        measure,
    )
}

#[test]
fn a_damped_spring_gives_its_frequency_amplitude_and_decay_over_a_stretch() {
    let damped = format!("{SPRING}damping = 0.2\n");
    let of = |written: &str| measure(&damped, "--seconds 20", written);
    let omega = (16.0_f64 - 0.01).sqrt();
    let (frequency, error) = of("ball.bob.x:frequency");
    assert!((frequency - omega / TAU).abs() < 2.0 * error && error < 2e-3, "{frequency} ± {error}");
    near(of("ball.bob.x:decay").0, 0.1, 1e-5);
    near(of("ball.bob.vx:decay@12..").0, 0.1, 1e-5);
    near(of("ball.bob.x:amplitude@8..12").0 / (-0.1_f64 * 9.6).exp(), 1.0, 0.03);
    let (least, error) = of("ball.bob.x:min@..5");
    assert!(
        (least - 2.0 + (-0.1 * TAU / 2.0 / omega).exp()).abs() < error + 1e-4 && error < 3e-3,
        "{least} ± {error}"
    );
    assert_eq!(of("t@1..2.5"), (2.5, 0.0));
    near(measure(SPRING, "--seconds 9", "ball.bob.x:amplitude").0, 1.0, 1e-4);
}

#[test]
fn a_first_landing_is_found_far_within_a_step_with_the_speed_before_it() {
    let scene = room(10.0, 10.0, 0.8, 0.0) + &ball([1.0, 8.5], [0.7, 0.0], "radius = 0.5");
    let (fall, of) = ((16.0 / G).sqrt(), |written: &str| measure(&scene, "--seconds 5", written).0);
    near(of("t:when(collisions>0)"), fall, 1e-7);
    near(of("ball.0.vy:when(collisions>0)"), -G * fall, 1e-6);
    near(of("ball.0.x:when(collisions>=2)"), 1.0 + 0.7 * fall * 2.6, 1e-6);
    near(of("t:when(ball.0.y<2*2)"), (9.0 / G).sqrt(), 1e-7);
    near(of("t:when(ball.0.vy<0)@1.5.."), 1.8 * fall, 1e-6);
    let never =
        Folder::with(&scene).try_to("run scene.toml --seconds 1 --measure t:when(collisions>0)");
    assert!(never.out.ends_with("\n,\n") && never.err.contains("never came true"), "{}", never.out);
}

#[test]
fn a_sweep_takes_a_list_and_a_logarithmic_range() {
    let table = rows(&Folder::with(SPRING).run("sweep scene.toml --seconds 0 --vary ball.bob.mass=5,1,2 --vary world.drag=0.01:10:4:log --measure t"));
    let column = |key: &str| table.iter().map(|row| number(row, key)).collect::<Vec<_>>();
    assert_eq!(
        (column("ball.bob.mass")[3..9].to_vec(), column("world.drag")[..4].to_vec()),
        (vec![5.0, 1.0, 1.0, 1.0, 1.0, 2.0], vec![0.01, 0.1, 1.0, 10.0])
    );
}

#[test]
fn repeats_with_a_scatter_give_a_standard_error_and_a_success_rate() {
    let folder = Folder::with(&ball([0.0, 0.0], [3.0, 0.0], ""));
    let sweep = "sweep scene.toml --seconds 2 --repeats 400 --scatter ball.0.velocity.x=0.5 --measure ball.0.x --measure success(ball.0.x>7)";
    let table = folder.run(&format!("{sweep} --threads 1 --totals t.csv"));
    assert!(
        table == folder.run(&format!("{sweep} --threads 3"))
            && folder.read("t.csv").starts_with("repeat,t,")
    );
    // x is normal about 6 with a deviation of 1, so 15.87% pass 7.
    for (measure, expected, error) in
        [("ball.0.x", 6.0, 0.05), ("success(ball.0.x>7)", 0.1587, 0.0183)]
    {
        let found = estimate(&rows(&table)[0], measure);
        near(found.0, expected, 3.0 * error);
        near(found.1 / error, 1.0, 0.15);
    }
    assert!(
        folder
            .try_to("sweep scene.toml --seconds 1 --repeats 3 --measure ball.0.x")
            .err
            .contains("nothing in them was random")
    );
    let gas = "[arena]\nsize = [9, 9]\n[[scatter]]\ncount = 20\nradius = 0.1\nspeed = 3";
    assert!(measure(gas, "--seconds 0 --repeats 5", "px").1 > 1.0);
}

#[test]
fn a_nudge_sets_a_still_tank_ringing_at_its_own_frequency() {
    let tank = "[[bottle]]\nshape = 'box'\nposition = [0, 0]\nsize = [0.6, 0.6]\nfill = 0.4\nparticles = 600";
    let wavenumber = TAU / 1.2;
    let theory = (G * wavenumber * (0.24 * wavenumber).tanh()).sqrt() / TAU;
    near(
        measure(tank, "--seconds 4 --nudge 0.05", "bottle.0.water_x:frequency").0 / theory,
        1.0,
        0.015,
    );
}

#[test]
fn a_convergence_study_covers_the_true_error_or_gives_no_number() {
    let euler = "--set solver.integrator=semi-implicit-euler --set solver.substeps=1 --seconds 1";
    let (stone, exact) = (still([0.0, 0.0], ""), -G / 2.0);
    let (coarse, (fine, error)) = (
        measure(&stone, euler, "ball.0.y").0,
        measure(&stone, &format!("{euler} --converge"), "ball.0.y"),
    );
    near((coarse - exact) / (fine - exact), 4.0, 1e-6);
    assert!((1.0..2.0).contains(&(error / (fine - exact).abs())), "{fine} ± {error}");
    let outcome = Folder::with(&stone).try_to(&format!(
        "sweep scene.toml {euler} --set solver.step=1 --converge --measure ball.0.y"
    ));
    assert!(
        outcome.out.ends_with("\n,\n") && outcome.err.contains("has not converged"),
        "{}",
        outcome.err
    );
}

#[test]
fn a_convergence_study_doubles_the_particles_of_a_file_a_save_and_a_tap() {
    let folder = Folder::with(
        "[[bottle]]\nshape = 'box'\nposition = [0, 0]\nsize = [1, 1]\nfill = 0.4\nparticles = 100",
    );
    folder.run("run scene.toml --seconds 0 --save saved.toml");
    folder.write(
        "tap.toml",
        "format = 1\n[[tap]]\nposition = [0, 0]\nwidth = 1\nvelocity = [0, -50]",
    );
    for scene in ["scene", "saved", "tap"] {
        folder.run(&format!(
            "sweep {scene}.toml --seconds 0.1 --converge --measure t --totals t.csv"
        ));
        let counts: Vec<f64> = rows(&folder.read("t.csv"))
            .iter()
            .skip(1)
            .step_by(2)
            .map(|row| number(row, "water"))
            .collect();
        // A jet has a whole number of particles across: 6, 8 and 12.
        near(counts[1] / counts[0], 2.0, 0.25);
        near(counts[2] / counts[0], 4.0, 0.15);
    }
}
