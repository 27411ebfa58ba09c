//! Curved walls, belts, and whatever follows a path.

use crate::harness::*;

const SMOOTH: &str = "[world]\nrestitution = 0\nfriction = 0\n";

#[test]
fn a_ball_that_does_not_bounce_loses_nothing_on_an_arc_a_curve_or_a_smooth_wall() {
    let corners: Vec<String> = (0..=7)
        .map(|corner| {
            (DVec2::from_angle(f64::from(corner % 7) * std::f64::consts::TAU / 7.0) * 2.0)
                .to_string()
        })
        .collect();
    let rings = [
        table("arc", "center = [0, 0]; radius = 2"),
        table("curve", "x = '2 cos(s)'; y = '2 sin(s)'; range = [0, 6.283185307179586]"),
        table("wall", &format!("points = [{}]; smooth = true", corners.join(", "))),
    ];
    for ring in rings {
        let frames = film(
            &(SMOOTH.to_owned() + &ring + &ball([0.0, -1.9], [11.0, 0.0], "radius = 0.1")),
            10.0,
            0.1,
        );
        keeps_energy(&frames, 2e-4);
        frames.iter().for_each(|frame| near(frame.balls[0].at.length(), 1.9, 1e-4));
    }
}

#[test]
fn a_fast_ball_that_passes_the_centre_of_a_tight_ring_still_bounces() {
    for offset in [0.02, 0.04, 0.06] {
        let ring = table("arc", "center = [0, 0]; radius = 0.35");
        let scene = format!("{SPACE}{ring}{}", ball([0.0, offset], [40.0, 0.0], "radius = 0.2"));
        keeps_energy(&film(&scene, 1.0, 0.5), 1e-6);
    }
}

#[test]
fn a_box_slides_to_and_fro_in_a_bowl_and_a_plank_rocks_on_a_log() {
    let height = 3.91_f64.sqrt() - 0.1;
    let sliding = block(
        [0.0, -height],
        [0.6, 0.2],
        &format!("velocity = [3, 0]; spin = {}", (3.0 / height).to_degrees()),
    );
    keeps_energy(
        &film(
            &(SMOOTH.to_owned() + &table("arc", "center = [0, 0]; radius = 2") + &sliding),
            10.0,
            0.5,
        ),
        1e-3,
    );

    let log = "[world]\nrestitution = 0\nfriction = 1\n".to_owned()
        + &table("arc", "center = [0, -1]; radius = 1");
    let [period] =
        measured(&(log + &block([0.0, 0.05], [3.0, 0.1], "spin = 3")), 8.0, ["box.0.angle:period"]);
    near(period, std::f64::consts::TAU * ((9.01 / 12.0 + 0.0025) / (G * 0.95)).sqrt(), 2e-3);
}

#[test]
fn a_belt_loses_to_friction_as_much_as_it_gives_to_a_box() {
    let belt = "[world]\nfriction = 0.4\n".to_owned()
        + &table("wall", "points = [[0, 0], [20, 0]]; belt = 2");
    let found = measured(
        &(belt.clone() + &block([1.0, 0.2], [1.0, 0.4], "")),
        2.0,
        ["box.0.vx", "belt_work", "friction_loss", "error"],
    );
    found
        .into_iter()
        .zip([2.0, 4.0, 2.0, 0.0])
        .for_each(|(found, expected)| near(found, expected, 1e-6));
    near(after(&(belt + &still([1.0, 0.25], "")), 2.0).balls[0].v.x, 2.0 / 3.0, 1e-6);
}

#[test]
fn a_wall_on_a_path_lifts_a_box_and_bats_a_ball_and_its_work_is_booked() {
    let lift = SMOOTH.to_owned()
        + &table("wall", "points = [[-2, 0], [2, 0]]; path.y = 't^2'")
        + &block([0.0, 0.1], [1.0, 0.2], "");
    let [height, work, force] = measured(&lift, 2.0, ["box.0.y", "path_work", "box.0.fy"]);
    near(height, 4.1, 1e-4);
    near(work, G * 4.0 + 8.0, 1e-3);
    near(force, 2.0, 1e-4);

    let bat = SPACE.to_owned()
        + &block([0.0, 0.0], [0.2, 2.0], "path.x = '3 t'")
        + &still([1.0, 0.3], "");
    let [speed, work] = measured(&bat, 1.0, ["ball.0.vx", "path_work"]);
    near(speed, 6.0, 1e-9);
    near(work, 18.0, 1e-9);
}

#[test]
fn a_path_is_added_to_the_starting_pose_and_goes_on_after_a_save() {
    let folder = Folder::with(&still([1.0, 2.0], "path = { x = 'cos(t)', angle = '30 t' }"));
    folder.run("run scene.toml --seconds 0 --save start.toml");
    folder.run("run start.toml --seconds 1 --save middle.toml");
    let end = folder.frames("middle.toml --seconds 1").pop().unwrap().balls.remove(0);
    near_vector(end.at, [1.0 + 2_f64.cos(), 2.0], 1e-9);
    near_vector(end.v, [-(2_f64.sin()), 0.0], 1e-6);
    near(end.angle.to_degrees(), 60.0, 1e-9);
}

#[test]
fn a_path_that_runs_out_of_values_stops_the_run_and_says_so() {
    let outcome = Folder::with(&still([0.0, 0.0], "path.x = 'sqrt(1 - t)'"))
        .try_to("run scene.toml --seconds 2");
    assert!(
        outcome.status == Some(1)
            && outcome.err.contains("a formula of a path has no finite value"),
        "{}",
        outcome.err
    );
}

#[test]
fn the_formulas_of_a_curve_and_of_a_path_can_be_set() {
    let folder = Folder::with(
        &(table("curve", "x = 's'; y = '0'; range = [0, 1]") + &still([0.0, 2.0], "")),
    );
    let saved = folder.run("run scene.toml --seconds 0 --set curve.0.y=s^2 --set curve.0.position.y=3 --set ball.0.path.x=2t --save -");
    assert!(
        ["y = \"s^2\"", "position = [0, 3]", "path.x = \"2t\""]
            .iter()
            .all(|line| saved.contains(line)),
        "{saved}"
    );
}

#[test]
fn a_fast_ball_keeps_its_energy_round_a_tight_bend() {
    let elastic = "world = { restitution = 1, friction = 0 }\n";
    let half_pipe = |radius: f64| {
        table("arc", &format!("center = [0, 0]; radius = {radius}; from = 180; to = 360"))
            + &wall([[-radius, 0.0], [-radius, 9.0]])
            + &wall([[radius, 0.0], [radius, 9.0]])
            + &still([0.01 - radius, 2.0], "radius = 0.01")
    };
    let parabola = table("curve", "x = 's'; y = '16 s^2'; range = [-1.5, 1.5]")
        + &still(dvec2(-1.0, 16.0) + 0.01 * dvec2(32.0, 1.0).normalize(), "radius = 0.01");
    for track in [half_pipe(0.3), half_pipe(0.05), half_pipe(0.02), parabola] {
        keeps_energy(&film(&(elastic.to_owned() + &track), 5.0, 0.1), 1e-2);
    }
}
