//! Boxes and polygons: their inertia, their impacts, their friction, and how they float.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::harness::*;

fn slope(degrees: f64, materials: &str) -> String {
    let gravity = DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y * G);
    format!(
        "[world]\ngravity = {gravity}\nrestitution = 0\n{}\n[arena]\nsize = [100, 10]\n",
        materials.replace(';', "\n")
    )
}

#[test]
fn a_block_holds_by_static_friction_and_slides_against_kinetic_friction() {
    let on = |degrees| {
        after(
            &(slope(degrees, "friction = 0.3; static_friction = 0.6")
                + &block([5.0, 0.1], [1.0, 0.2], "")),
            2.0,
        )
        .plates
        .remove(0)
    };
    let critical = 0.6_f64.atan().to_degrees();
    near(on(critical - 0.2).at.x, 5.0, 1e-6);
    let (sin, cos) = (critical + 0.2).to_radians().sin_cos();
    near(on(critical + 0.2).v.x, 2.0 * G * (sin - 0.3 * cos), 0.01);
}

#[test]
fn a_block_topples_once_its_weight_passes_outside_its_foot() {
    let lean = |beyond: f64| {
        after(
            &(slope(0.3_f64.atan().to_degrees() + beyond, "friction = 1")
                + &block([5.0, 0.5], [0.3, 1.0], "")),
            4.0,
        )
        .plates[0]
            .angle
    };
    near(lean(-0.3), 0.0, 1e-5);
    near(lean(0.3), -90_f64.to_radians(), 1e-5);
}

#[test]
fn rolling_friction_slows_a_disc_steadily_and_holds_it_on_a_gentle_slope() {
    let rolling = ball([5.0, 0.25], [2.0, 0.0], &format!("spin = {}", -8_f64.to_degrees()));
    near(
        after(&(slope(0.0, "friction = 0.5; rolling_friction = 0.03") + &rolling), 3.0).balls[0]
            .v
            .x,
        2.0 - 2.0 * 0.03 * G,
        1e-6,
    );
    let resting = still([5.0, 0.25], "rolling_friction = 0.03");
    near(after(&(slope(1.5, "friction = 0.5") + &resting), 3.0).balls[0].at.x, 5.0, 1e-5);
}

#[test]
fn a_block_slides_down_a_free_wedge_which_recoils() {
    let wedge = table(
        "polygon",
        &format!("position = [5, 0]; points = [[0, 0], [{}, 0], [0, 2]]; mass = 2", 12_f64.sqrt()),
    );
    let centre = dvec2(5.0, 2.0) + DVec2::from_angle(-30_f64.to_radians()).rotate(dvec2(1.0, 0.1));
    let end = after(
        &(slope(0.0, "friction = 0") + &wedge + &block(centre, [0.4, 0.2], "angle = -30")),
        0.5,
    );
    near(end.plates[1].v.x, -0.5 * G * 0.75_f64.sqrt() / 2.0 / 2.25, 1e-6);
}

#[test]
fn a_blow_off_centre_sets_a_bar_spinning() {
    let scene = SPACE.to_owned()
        + &ball([-0.2, 0.7], [30.0, 0.0], "radius = 0.05; mass = 0.5")
        + &block([0.0, 0.0], [0.1, 2.0], "mass = 6");
    let (end, moment) = (after(&scene, 0.1), 6.0 * 4.01 / 12.0);
    let impulse = 60.0 / (2.0 + 1.0 / 6.0 + 0.49 / moment);
    near_vector(end.plates[0].v, [impulse / 6.0, 0.0], 1e-9);
    near(end.plates[0].spin, -0.7 * impulse / moment, 1e-9);
}

#[test]
fn a_symmetric_blow_has_a_symmetric_result() {
    let pair = [1.0, -1.0].map(|side| still([0.75_f64.sqrt() / 2.0, side * 0.25], "")).concat();
    let end = after(&(SPACE.to_owned() + &ball([-1.0, 0.0], [1.0, 0.0], "") + &pair), 2.0);
    near_vector(end.balls[0].v, [-0.2, 0.0], 1e-9);
    near_vector(end.balls[1].v, end.balls[2].v * dvec2(1.0, -1.0), 1e-9);

    let frames = film(&(room(3.0, 3.0, 0.5, 0.5) + &block([1.5, 1.2], [1.0, 0.4], "")), 0.9, STEP);
    assert!(frames.iter().all(|frame| frame.plates[0].angle.abs() < 1e-9));
    near(frames[35..].iter().map(|frame| frame.plates[0].at.y).fold(0.0, f64::max), 0.45, 1e-3);
}

#[test]
fn a_thin_fast_bar_stays_in_its_box_and_keeps_its_energy() {
    let others = still([2.2, 2.0], "radius = 0.01") + &block([0.5, 0.5], [0.5, 0.005], "");
    let frames = film(
        &format!(
            "{SPACE}[arena]\nsize = [3, 3]\n{others}{}",
            block([1.5, 1.5], [2.0, 0.005], "spin = 20000; velocity = [100, 70]")
        ),
        2.0,
        0.1,
    );
    assert!(frames[20].collisions > 300);
    keeps_energy(&frames, 1e-6);
}

#[test]
fn friction_in_an_elastic_blow_off_centre_never_adds_energy() {
    for (angle, speed) in [(20, 3), (50, -6), (75, 2), (130, 8)] {
        let bar =
            block([1.5, 2.0], [1.0, 0.04], &format!("angle = {angle}; velocity = [{speed}, 0]"));
        let frames = film(&(room(3.0, 3.0, 1.0, 1.0) + &bar), 3.0, STEP);
        assert!(frames.windows(2).all(|pair| pair[1].energy < pair[0].energy + 1e-4), "{angle}");
    }
}

#[test]
fn nothing_catches_on_the_seams_of_a_floor() {
    let floor = wall([[0.0, 0.0], [1.0, 0.0], [2.0, 0.0]])
        + &wall([[2.0, 0.0], [4.0, 0.0]])
        + &block([5.0, -0.5], [2.0, 1.0], "pinned = true")
        + &table(
            "polygon",
            "points = [[6, 0], [12, 0], [12, -2], [8, -0.3], [6, -2]]; pinned = true",
        );
    let riders =
        block([0.5, 0.2], [0.6, 0.4], "velocity = [3, 0]") + &ball([1.5, 0.25], [3.0, 0.0], "");
    let end = after(&format!("[world]\nfriction = 0\nrestitution = 0\n{floor}{riders}"), 3.0);
    near_vector(end.plates[1].v, [3.0, 0.0], 1e-6);
    near_vector(end.balls[0].v, [3.0, 0.0], 1e-6);
}

#[test]
fn a_pyramid_stands_and_is_the_same_on_any_number_of_threads() {
    let places = (0..12).flat_map(|row| {
        (0..12 - row).map(move |column| {
            dvec2(2.0 + 1.05 * f64::from(2 * column + row) / 2.0, f64::from(row) + 0.5)
        })
    });
    let folder = Folder::with(
        &(room(20.0, 15.0, 0.2, 0.6)
            + &places.map(|at| block(at, [1.0, 1.0], "")).collect::<String>()),
    );
    let frames = folder.frames("scene.toml --seconds 3");
    assert!(
        frames[0].plates.iter().zip(&frames[1].plates).all(|(start, end)| start
            .at
            .distance(end.at)
            < 0.002
            && end.v.length() < 1e-4)
    );
    let [one, two] = [1, 2].map(|threads| folder.run(&format!("run scene.toml --seconds 0.5 --set box.77.velocity=[0,-30] --threads {threads} --bodies -")));
    assert_eq!(one, two);
}

#[test]
fn a_polygon_has_the_centre_and_the_inertia_of_its_area_however_its_corners_are_listed() {
    // Four unit squares: three in a row, and one on top of the first.
    let plain = "[[0, 0], [3, 0], [3, 1], [1, 1], [1, 2], [0, 2]]";
    let untidy = "[[0, 2], [1, 2], [1, 2], [1, 1], [3, 1], [3, 0], [2, 0], [0, 0], [0, 2]]";
    for points in [plain, untidy] {
        let end = after(
            &(SPACE.to_owned()
                + &table(
                    "polygon",
                    &format!(
                        "points = {points}; position = [10, 0]; angle = 90; spin = {}",
                        1_f64.to_degrees()
                    ),
                )),
            1.0,
        );
        near_vector(end.plates[0].at, [9.25, 1.25], 1e-12);
        near(end.kinetic, (3.0 + 1.0 / 6.0 - 2.125) / 2.0, 1e-12);
    }
}

#[test]
fn a_box_rights_itself_and_floats_at_its_draught() {
    let water =
        "[arena]\nsize = [2, 2]\n[[water]]\nfrom = [0, 0]\nto = [2, 0.5]\nparticles = 900\n";
    let scene = water.to_owned() + &block([1.0, 0.65], [0.6, 0.2], "angle = 8; mass = 48");
    let frames = film(&scene, 8.0, 0.05);
    let mean = |part: fn(&Ball) -> f64| {
        frames[101..].iter().map(|frame| part(&frame.plates[0])).sum::<f64>() / 60.0
    };
    // It is 0.08 m deep, and raises the water by 0.048 m² over 2 m.
    near(mean(|raft| raft.at.y), 0.524 - 0.08 + 0.1, 0.01);
    near(mean(|raft| raft.angle), 0.0, 0.02);
}

#[test]
fn bad_shapes_and_joints_are_refused_with_the_place_and_the_cause() {
    let ring: Vec<String> =
        (0..201).map(|corner| DVec2::from_angle(f64::from(corner) / 33.0).to_string()).collect();
    let cases = [
        (
            table("polygon", "points = [[0, 0], [1, 1], [1, 0], [0, 1]]"),
            "line 2: polygon.0.points: the polygon crosses itself",
        ),
        (
            table("polygon", "points = [[0, 0], [1, 1], [2, 2]]"),
            "polygon.0.points: the polygon has no area",
        ),
        (
            table("polygon", &format!("points = [{}]", ring.join(", "))),
            "201 corners is beyond the limit of 200",
        ),
        (block([0.0, 0.0], [1.0, 0.0], ""), "box.0.size"),
        (
            block([0.0, 0.0], [1.0, 1.0], "path.y = 'ln(t)'"),
            "box.0.path.y: the formula has no finite value at t = 0",
        ),
        (block([0.0, 0.0], [1.0, 1.0], "path.x = 'sin(s)'"), "box.0.path.x"),
        (
            table("curve", "x = 's'; y = 'sqrt(s)'; range = [-1, 1]"),
            "curve.0.y: the formula has no finite value at s = -1",
        ),
        (table("curve", "x = '1'; y = '2'; range = [0, 1]"), "the wall has no length"),
        (
            still([0.0, 0.0], "name = 'wheel'")
                + &table("hinge", "between = ['weel']; at = [0, 0]"),
            "hinge.0.between: no body is named `weel`",
        ),
        (still([0.0, 0.0], "") + &table("hinge", "between = [0]"), "hinge.0.at"),
        (
            still([0.0, 0.0], "") + &table("hinge", "between = [0]; at = [0, 0]; limits = [5, -5]"),
            "hinge.0.limits",
        ),
        (
            still([0.0, 0.0], "") + &table("slider", "between = [0]; along = [0, 0]"),
            "slider.0.along",
        ),
        (still([0.0, 0.0], "") + &table("rod", "between = [0]"), "needs two bodies"),
    ];
    for (scene, message) in cases {
        let outcome = Folder::with(&scene).try_to("run scene.toml --seconds 0");
        assert!(
            outcome.status == Some(2) && outcome.err.contains(message),
            "{message}: {}",
            outcome.err
        );
    }
}

#[test]
fn a_gas_of_elastic_bricks_keeps_its_energy_however_they_spin() {
    for seed in 1..=6 {
        let brick = |index: u32| {
            let (place, turn) =
                (dvec2((index % 10).into(), (index / 10).into()), f64::from(seed * index * index));
            block(
                1.5 * place + 0.75,
                [0.6, 0.3],
                &format!("velocity = {}", 3.0 * DVec2::from_angle(turn)),
            )
        };
        let bricks: String = (0..100).map(brick).collect();
        let frames = film(&format!("{SPACE}[arena]\nsize = [15, 15]\n{bricks}"), 30.0, 5.0);
        keeps_energy(&frames, 1e-3);
    }
}

/// Fifteen boxes in a room with a horseshoe in it. The light ones come to spin at over a hundred radians a second.
fn unequal_bricks() -> impl Strategy<Value = String> {
    let brick =
        ([-6.0..6.0, -6.0..6.0], -1.0..1.0, 0..180, prop::sample::select(vec![0.05, 0.2, 0.3]));
    vec(brick, 16).prop_map(|bricks| {
        let written = |(index, (v, power, angle, height)): (u32, ([f64; 2], f64, i32, f64))| {
            let at = dvec2((index % 4).into(), (index / 4).into()) + 0.5;
            let keys = format!("velocity = {v:?}; mass = {}; angle = {angle}", libm::exp10(power));
            match index {
                5 => table("arc", &format!("center = {at}; radius = 0.35; to = 200")),
                _ => block(at, [0.6, height], &keys),
            }
        };
        format!("{SPACE}[arena]\nsize = [4, 4]\n")
            + &(0..).zip(bricks).map(written).collect::<String>()
    })
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn no_impact_is_missed_or_made_up_among_elastic_bricks_of_unequal_mass(scene in unequal_bricks()) {
        keeps_energy(&film(&scene, 10.0, 1.0), 2e-3);
    }
}

#[test]
fn a_box_lands_on_the_tip_of_an_upright_wall_whichever_way_that_was_drawn() {
    for ends in [[[1.0, 0.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 0.0]]] {
        let scene = room(2.0, 3.0, 0.0, 0.5) + &wall(ends) + &block([1.0, 1.3], [0.5, 0.2], "");
        near(after(&scene, 0.5).plates[0].at.y, 1.1, 1e-4);
    }
}
