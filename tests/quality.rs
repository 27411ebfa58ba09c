//! The solver's effort follows what a scene needs, and it says where it has saved time.

use crate::harness::*;

/// Three balls under one that is 1,000 times as heavy.
fn loaded_stack() -> String {
    let stacked = |row: u32| {
        let mass = if row == 3 { 1000 } else { 1 };
        still([0.0, 0.25 + 0.5 * f64::from(row)], &format!("mass = {mass}"))
    };
    wall([[-5.0, 0.0], [5.0, 0.0]]) + &(0..4).map(stacked).collect::<String>()
}

/// How a scene ends alone, and with 20,000 balls that fall far away.
fn alone_and_in_company(scene: &str, seconds: f64) -> [Frame; 2] {
    let far = |index: u32| dvec2(1000.0 + f64::from(index % 200), f64::from(index / 200));
    let company: String = (0..20_000).map(|index| still(far(index), "")).collect();
    [scene, &(scene.to_owned() + &company)].map(|scene| after(scene, seconds))
}

#[test]
fn a_quick_spring_rings_the_same_with_twenty_thousand_balls_far_away() {
    let ends = still([0.0, 0.0], "pinned = true") + &still([0.0, -1.0], "feels_gravity = false");
    let scene = ends + &link("spring", 0, 1, "stiffness = 2500; length = 0.9");
    let [alone, in_company] = alone_and_in_company(&scene, 1.0);
    near(alone.balls[1].at.y, -0.9 - 0.1 * 50_f64.cos(), 1e-4);
    near_vector(in_company.balls[1].at, alone.balls[1].at, 1e-12);
}

#[test]
fn a_heap_of_sixty_stands_the_same_with_twenty_thousand_balls_far_away() {
    let columns =
        (0..60).map(|ball| dvec2(f64::from(ball / 20), 0.25 + 0.5 * f64::from(ball % 20)));
    let scene =
        wall([[-5.0, 0.0], [5.0, 0.0]]) + &columns.map(|at| still(at, "")).collect::<String>();
    let [alone, in_company] = alone_and_in_company(&scene, 1.0);
    // A large scene spares the substeps that would lessen an overlap of under 0.0002 radii.
    for (ball, (one, other)) in (0..).zip(alone.balls.iter().zip(&in_company.balls)) {
        near_vector(other.at, one.at, f64::from(ball % 20 + 1) * 2e-4 * 0.25);
    }
}

#[test]
fn a_loaded_stack_stands_the_same_with_twenty_thousand_balls_far_away() {
    let [alone, in_company] = alone_and_in_company(&loaded_stack(), 1.5);
    near(alone.balls[3].at.y, 1.75, 0.002);
    for (one, other) in alone.balls.iter().zip(&in_company.balls) {
        near_vector(other.at, one.at, 1e-6);
    }
}

#[test]
fn run_says_where_accuracy_was_given_up_and_only_then() {
    let notes = |scene: &str| {
        let said = Folder::with(scene).try_to("run scene.toml --seconds 1").err;
        said.lines().filter(|line| line.starts_with("note: ")).collect::<String>()
    };
    let on_spring = |stiffness: f64| {
        still([0.0, 0.0], "pinned = true")
            + &still([0.0, -1.0], "")
            + &link("spring", 0, 1, &format!("stiffness = {stiffness:e}"))
    };
    assert_eq!(notes(&on_spring(100.0)) + &notes(&loaded_stack()), "");
    assert!(notes(&on_spring(1e10)).contains("too stiff to follow"));

    let at = |index: u32| {
        dvec2(
            0.3 + 0.51 * f64::from(index % 60) + 0.01 * f64::from(index / 60 % 3),
            0.3 + 0.51 * f64::from(index / 60),
        )
    };
    let heap = room(31.0, 40.0, 0.2, 0.3)
        + &(0..3000).map(|index| still(at(index), "")).collect::<String>();
    assert!(notes(&heap).contains("allowed to overlap"));
}
