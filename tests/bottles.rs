//! Bottles that are scripted, and bottles that are free.

use std::f64::consts::{PI, TAU};

use crate::harness::*;

/// `more` is further keys, parted by semicolons.
pub fn bottle(at: [f64; 2], size: [f64; 2], more: &str) -> String {
    format!("[[bottle]]\nposition = {at:?}\nsize = {size:?}\n{}\n", more.replace(';', "\n"))
}

/// The bodies that are outside a sealed box.
fn leaked(frame: &Frame, size: [f64; 2]) -> usize {
    let shell = frame.bottles[0];
    let own = |body: &Ball| DVec2::from_angle(-shell.angle).rotate(body.at - shell.at);
    frame
        .water
        .iter()
        .chain(&frame.balls)
        .filter(|body| own(body).abs().cmpgt(DVec2::from(size) / 2.0).any())
        .count()
}

#[test]
fn a_fill_is_a_share_of_the_inner_area_in_any_shape_and_starts_level() {
    let shapes = [
        ("shape = 'box'", 1.0),
        ("shape = 'cup'", 0.86),
        ("profile = [[0, 9], [2, 5], [4, 9]]", 0.5),
    ];
    for (shape, share) in shapes {
        let keys = format!("{shape}; fill = 0.3; angle = 25; particles = 600");
        let frames = film(
            &format!("[world]\nthickness = 0.1\n{}", bottle([3.0, 1.0], [0.6, 1.0], &keys)),
            1.0,
            1.0,
        );
        near(frames[0].water_mass(), 100.0 * 0.3 * 0.6 * share, 1e-9);
        near(frames[0].water.len() as f64, 600.0, 60.0);
        near_vector(frames[1].centre(), frames[0].centre(), 4e-3);
    }
}

#[test]
fn in_a_tilted_bottle_the_surface_stays_level() {
    let scene = bottle(
        [0.0, 0.0],
        [0.6, 1.0],
        "shape = 'box'; fill = 0.4; particles = 600; tilt = [[0, 0], [4, 30]]",
    );
    let (frames, slope) = (film(&scene, 7.0, 0.1), (PI / 6.0).tan());
    let own = dvec2(-slope * 0.36 / 4.8, 0.2 + slope * slope * 0.36 / 9.6);
    near_vector(
        frames[50..].iter().map(Frame::centre).sum::<DVec2>() / 21.0,
        DVec2::from_angle(PI / 6.0).rotate(own),
        2e-3,
    );
}

#[test]
fn whirled_and_shaken_it_loses_no_water_no_bead_and_no_volume() {
    let script =
        "tilt = [[0, 0], [1, 720]]; shake = { amplitude = [0.2, 0.1], frequency = 4, until = 2 }";
    let filled = |keys: &str| {
        film(
            &bottle([0.0, 0.0], [0.6, 1.0], &format!("shape = 'box'; {script}; {keys}")),
            8.0,
            0.25,
        )
    };
    let (water, beads) =
        (filled("fill = 0.4; particles = 600"), filled("beads = 40; bead_radius = 0.02"));
    assert!(water.iter().chain(&beads).all(|frame| leaked(frame, [0.6, 1.0]) == 0));
    near(water[32].centre().y, 0.2, 0.006);
    assert!(beads[32].deepest_overlap() < 0.03);
}

#[test]
fn a_shake_eases_in_and_out_and_is_set_by_its_parts() {
    let folder = Folder::with(&bottle(
        [0.0, 0.0],
        [1.0, 1.0],
        "shape = 'box'; shake = { amplitude = [0.1, 0], until = 3 }",
    ));
    for frame in
        folder.frames("scene.toml --seconds 3.5 --every 0.05 --set bottle.0.shake.frequency=2")
    {
        let share = (2.0 * frame.t.min(3.0 - frame.t)).clamp(0.0, 1.0);
        near(
            frame.bottles[0].at.x,
            0.1 * share * share * (3.0 - 2.0 * share) * (2.0 * TAU * frame.t).sin(),
            1e-12,
        );
    }
}

#[test]
fn measured_poses_are_followed_without_stopping() {
    let rows: Vec<_> =
        [0.0, 0.3, 0.5, 1.0, 1.2, 2.0, 2.5].map(|t: f64| [t, t * t, 0.0, 0.0]).into();
    for frame in film(
        &bottle([0.0, 0.0], [1.0, 1.0], &format!("shape = 'box'; poses = {rows:?}")),
        1.95,
        0.05,
    ) {
        near(frame.bottles[0].at.x, frame.t * frame.t, 1e-9);
        near(frame.bottles[0].v.x, 2.0 * frame.t, 1e-5);
    }
}

#[test]
fn a_moving_wall_bats_a_ball_at_twice_its_speed() {
    let sliding = bottle(
        [0.0, 0.0],
        [1.0, 1.0],
        "shape = 'box'; poses = [[0, 0, 0, 0], [5, 10, 0, 0], [10, 20, 0, 0]]",
    );
    near_vector(
        after(&format!("{SPACE}{sliding}{}", still([2.0, 0.5], "")), 2.0).balls[0].v,
        [4.0, 0.0],
        1e-6,
    );
}

#[test]
fn a_bead_in_a_spinning_bottle_is_flung_out_as_on_a_rotating_rod() {
    // On a smooth floor that turns at ω, x = x₀ cosh ω t.
    let turning = bottle(
        [0.0, 0.0],
        [8.0, 1.0],
        "shape = 'box'; poses = [[0, 0, 0, 0], [9, 0, 0, 810], [18, 0, 0, 1620]]",
    );
    let bead =
        ball([0.5, 0.01], [-0.01 * PI / 2.0, 0.5 * PI / 2.0], "radius = 0.01; restitution = 0");
    near_vector(
        after(&format!("{SPACE}{turning}{bead}"), 1.0).balls[0].at,
        [-0.01, 0.5 * (PI / 2.0).cosh()],
        3e-3,
    );
}

#[test]
fn a_free_box_and_an_elastic_ball_inside_keep_energy_and_both_momenta() {
    let shell =
        bottle([0.0, 0.0], [1.0, 2.0], "shape = 'box'; free = true; mass = 0.5; spin = 100");
    let frames =
        film(&format!("{SPACE}{shell}{}", ball([0.1, 0.5], [3.0, 1.0], "radius = 0.1")), 10.0, 1.0);
    near(frames[0].kinetic, 5.0 + 0.5 * 9.0 / 12.0 * 100_f64.to_radians().powi(2) / 2.0, 1e-9);
    assert!(frames[10].collisions > 20 && leaked(&frames[10], [1.0, 2.0]) == 0);
    keeps_energy(&frames, 1e-6);
    near_vector(frames[10].momentum, [3.0, 1.0], 1e-9);
    near(frames[10].angular_momentum, frames[0].angular_momentum, 1e-5);
}

#[test]
fn water_spreads_along_a_spinning_bottle_and_keeps_both_momenta() {
    let keys = "shape = 'box'; fill = 0.3; particles = 600; free = true; mass = 15; velocity = [2, 0]; spin = 400";
    let frames = film(&(SPACE.to_owned() + &bottle([0.0, 0.0], [0.3, 1.0], keys)), 2.0, 2.0);
    near_vector(
        frames[1].momentum / frames[0].momentum.length(),
        frames[0].momentum.normalize(),
        1e-6,
    );
    near(frames[1].angular_momentum / frames[0].angular_momentum, 1.0, 0.01);
    assert!(frames[1].bottles[0].spin < 0.45 * frames[0].bottles[0].spin);
}

#[test]
fn a_light_bottle_of_water_lands_and_stands_still() {
    for thickness in [0.044, 1.0] {
        let world = format!(
            "[world]\nthickness = {thickness}\nrestitution = 0.1\n[arena]\nsize = [1, 1]\n"
        );
        let shell = bottle(
            [0.5, 0.03],
            [0.065, 0.2],
            "fill = 0.4; particles = 300; free = true; mass = 0.01",
        );
        let frames = film(&(world + &shell), 3.0, 1.0);
        near(frames[3].bottles[0].angle, 0.0, 1e-3);
        near_vector(frames[3].bottles[0].at, frames[2].bottles[0].at, 2e-5);
    }
}

#[test]
fn an_open_box_floats_as_a_boat() {
    let lake =
        "[world]\nviscosity = 5\n[arena]\nsize = [1, 1]\n[[water]]\nfrom = [0, 0]\nto = [1, 0.4]\n";
    let boat =
        bottle([0.5, 0.41], [0.5, 0.2], "shape = 'box'; sealed = false; free = true; mass = 40");
    // It draws 0.08 m and lifts the lake by 0.04, and its centre is 2/45 m above its base.
    near(after(&format!("{lake}{boat}"), 8.0).bottles[0].at.y, 0.44 - 0.08 + 2.0 / 45.0, 0.005);
}

#[test]
fn a_saved_bottle_is_not_filled_again_and_carries_on_its_script() {
    let keys =
        "fill = 0.3; particles = 200; beads = 5; bead_radius = 0.03; tilt = [[0, 0], [1, 30]]";
    let folder = Folder::with(&bottle([0.0, 0.0], [0.6, 1.0], keys));
    let first = folder.frames("scene.toml --seconds 0.5 --save saved.toml");
    let second = folder.frames("saved.toml --seconds 0.5");
    assert_eq!((second[0].water.len(), second[0].balls.len()), (first[1].water.len(), 5));
    assert_eq!(
        (second[0].bottles[0].angle, second[1].bottles[0].angle),
        (first[1].bottles[0].angle, 30_f64.to_radians())
    );
}

#[test]
fn a_free_bottle_of_water_and_beads_keeps_its_momenta_and_gains_no_energy() {
    let keys = "fill = 0.3; particles = 300; beads = 6; bead_radius = 0.006; free = true; mass = 0.01; spin = 500";
    let shell = bottle([0.0, 0.0], [0.065, 0.2], keys);
    let frames = film(
        &format!("{SPACE}{shell}{}", ball([-0.3, 0.1], [1.0, 0.0], "radius = 0.02; mass = 1")),
        1.0,
        0.1,
    );
    near_vector(frames[10].momentum, frames[0].momentum, 1e-5);
    assert!(frames.iter().all(|frame| frame.kinetic < 1.02 * frames[0].kinetic));
}

#[test]
fn a_saved_bottle_is_filled_afresh_when_its_fill_or_its_place_is_set() {
    let keys = "shape = 'box'; fill = 0.2; particles = 200; beads = 5; bead_radius = 0.03";
    let folder = Folder::with(&bottle([0.0, 0.0], [0.6, 1.0], keys));
    folder.run("run scene.toml --seconds 0.1 --save saved.toml");
    let with =
        |setting: &str| folder.frames(&format!("saved.toml --seconds 0 --set {setting}")).remove(0);
    let (same, fuller, moved) =
        (with("world.drag=0"), with("bottle.0.fill=0.4"), with("bottle.0.position.x=5"));
    near(fuller.water.len() as f64 / same.water.len() as f64, 2.0, 0.25);
    near(moved.centre().x, 5.0, 0.1);
    assert_eq!([&same, &fuller, &moved].map(|frame| frame.balls.len()), [5; 3]);
    assert!(with("bottle.0.fill=0").water.is_empty() && with("bottle.0.beads=2").balls.len() == 2);
}

#[test]
fn a_jump_in_measured_poses_does_not_swing_the_bottle_before_it() {
    let poses = "shape = 'box'; poses = [[0, 0, 0, 0], [1, 0, 0, 0], [1.1, 1, 0, 0], [2, 1, 0, 0]]";
    for frame in film(&bottle([0.0, 0.0], [1.0, 1.0], poses), 2.0, 0.1) {
        near(frame.bottles[0].at.x, if frame.t < 1.05 { 0.0 } else { 1.0 }, 1e-12);
    }
}

#[test]
fn water_that_has_no_room_stops_the_run_and_says_why() {
    let sinking =
        "shape = 'box'; fill = 0.5; particles = 200; poses = [[0, 0, 0, 0], [2, 0, -0.95, 0]]";
    let folder =
        Folder::with(&(room(2.0, 2.0, 0.5, 0.2) + &bottle([1.0, 0.0], [0.6, 1.0], sinking)));
    let outcome = folder.try_to("run scene.toml --seconds 3");
    assert!(outcome.status == Some(1) && outcome.err.contains("crushed"), "{}", outcome.err);
    let outcome = folder.try_to("run scene.toml --seconds 3 --set bottle.0.position.x=9");
    assert!(
        outcome.status == Some(2) && outcome.err.contains("outside the arena"),
        "{}",
        outcome.err
    );
}

#[test]
fn a_fast_elastic_ball_in_a_light_free_box_keeps_its_energy() {
    for (speed, mass) in [(30.0, 0.5), (100.0, 0.05), (300.0, 5.0)] {
        let shell =
            bottle([0.0, 0.0], [0.3, 0.5], &format!("shape = 'box'; free = true; mass = {mass}"));
        let inside = ball([0.05, 0.2], [speed, 0.3 * speed], "radius = 0.02");
        keeps_energy(&film(&format!("{SPACE}{shell}{inside}"), 0.5, 0.1), 1e-3);
    }
}
