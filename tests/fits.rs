//! `fit` and `calibrate`.

use crate::harness::*;
use crate::lab::{SPRING, number};

fn constants(table: &str) -> Vec<(String, f64, f64)> {
    rows(table)
        .iter()
        .map(|row| (row["constant"].clone(), number(row, "value"), number(row, "uncertainty")))
        .collect()
}

/// Up to ±1, with no pattern that a fit could follow.
fn noise(row: u32) -> f64 {
    (f64::from(row * row) * 12.9898).sin()
}

#[test]
fn a_table_is_fitted_by_a_named_law_or_a_formula_and_drawn_with_its_residuals() {
    let folder = Folder::with("");
    let rows: String = (1..=12)
        .map(|row| format!("{row};{};0.01\n", 2.007 * f64::from(row).sqrt() + 0.01 * noise(row)))
        .collect();
    folder
        .write("pendulum.csv", format!("Pendulum\nL (m);T (s);error\n{}", rows.replace('.', ",")));
    let power = constants(&folder.run("fit pendulum.csv Power-Law --out fit.svg"));
    assert!(
        power[1].0 == "n" && (power[1].1 - 0.5).abs() < 3.0 * power[1].2 && power[1].2 < 2e-3,
        "{power:?}"
    );
    assert!(
        ["Residual (s)", "χ²", "L (m)"].iter().all(|words| folder.read("fit.svg").contains(words))
    );
    let gravity = constants(
        &folder.run("fit pendulum.csv 2*pi*sqrt(x/g) --guess g=1 --columns l,t --stretch 2.."),
    );
    assert!((gravity[0].1 - 9.8).abs() < 3.0 * gravity[0].2 && gravity[0].2 < 0.02, "{gravity:?}");
    let outcome = folder.try_to("fit pendulum.csv a*sqrt(x/b)");
    assert!(
        outcome.status == Some(1)
            && outcome.out.is_empty()
            && outcome.err.contains("cannot tell a, b apart"),
        "{}",
        outcome.err
    );
    assert_eq!(folder.try_to("fit pendulum.csv line --columns L,U").status, Some(2));
}

/// A ball that bounces under drag, filmed at 25 frames a second to within a centimetre.
fn filmed_bounce() -> Folder {
    let folder = Folder::with(&(room(10.0, 10.0, 1.0, 0.0) + &still([5.0, 4.0], "radius = 0.1")));
    let frames = folder.frames("scene.toml --seconds 4 --every 0.04 --set solver.step=0.01 --set world.restitution=0.72 --set world.drag=0.3");
    let rows: String = (0..)
        .zip(frames)
        .map(|(row, frame)| format!("{},{}\n", frame.t, 100.0 * frame.balls[0].at.y + noise(row)))
        .collect();
    folder.write("film.csv", format!("t (s),y (cm)\n{rows}"));
    folder
}

#[test]
fn drag_and_restitution_are_found_from_a_film_of_a_bounce() {
    let (folder, calibrate) = (
        filmed_bounce(),
        "calibrate scene.toml --table film.csv --measure ball.0.y --free world.restitution --free world.drag",
    );
    let table = folder.run(&format!("{calibrate} --threads 1"));
    assert_eq!(table, folder.run(&format!("{calibrate} --threads 3")));
    for ((_, value, error), truth) in constants(&table).into_iter().zip([0.72, 0.3]) {
        assert!((value - truth).abs() < 3.0 * error && error < 0.003, "{table}");
    }
}

#[test]
fn keys_that_the_film_cannot_fix_get_no_number() {
    let folder = filmed_bounce();
    for (free, cause) in [
        (
            "world.drag --free ball.0.mass --set world.restitution=0.72",
            "cannot tell world.drag, ball.0.mass apart",
        ),
        (
            "ball.0.position.x --free world.drag --set world.restitution=0.72",
            "do not fix ball.0.position.x",
        ),
        ("world.drag --offset 1.3", "no values were found"),
    ] {
        let outcome = folder.try_to(&format!(
            "calibrate scene.toml --table film.csv --measure ball.0.y --free {free}"
        ));
        assert!(
            outcome.status == Some(1) && outcome.out.is_empty() && outcome.err.contains(cause),
            "{free}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_stiffness_is_found_from_frequencies_against_mass() {
    let folder = Folder::with(SPRING);
    let rows: String = (1..6)
        .map(|row| {
            format!(
                "{},{}\n",
                200 * row,
                (25.0 / (0.2 * f64::from(row))).sqrt() / std::f64::consts::TAU
            )
        })
        .collect();
    folder.write("f.csv", format!("m (g),f (Hz)\n{rows}"));
    let found = folder.run("calibrate scene.toml --table f.csv --against ball.bob.mass --seconds 8 --measure ball.bob.x:frequency --free spring.0.stiffness");
    near(constants(&found)[0].1, 25.0, 0.01);
}
