//! Selecting, moving, copying, snapping and typing figures.

use std::f64::consts::TAU;

use super::player::*;
use crate::model::{Id, Item, Lab, Ledger, Selection};
use crate::scene::Source;

const PENDULUM: &str = "[arena]\nsize = [16, 10]\n[[ball]]\nposition = [8, 8]\npinned = true\n\
    [[ball]]\nposition = [8, 5]\n[[rod]]\nbetween = [0, 1]\n";

fn three_balls() -> Player {
    let ball = |x: u32| format!("[[ball]]\nposition = [{x}, 5]\nradius = 0.5\n");
    let mut player = Player::with(&format!(
        "{ROOM}{}{}{}[[spring]]\nbetween = [0, 1]\nstiffness = 9",
        ball(3),
        ball(6),
        ball(12)
    ));
    player.click_on("Select");
    player
}

fn selected(player: &Player) -> Vec<Item> {
    player.get::<Selection>().iter().copied().collect()
}

/// Where a bob of this length hangs from a pin, at so many degrees.
fn hanging(pin: impl Into<DVec2>, length: f64, degrees: f64) -> DVec2 {
    pin.into() + DVec2::from_angle(degrees.to_radians()).rotate(DVec2::NEG_Y) * length
}

#[test]
fn a_box_and_shift_select_and_a_drag_moves_all_that_is_selected() {
    let mut player = three_balls();
    player.drag(&[[1.0, 3.0], [7.0, 7.0]]);
    assert_eq!(selected(&player), [Item::Ball(Id(0)), Item::Ball(Id(1)), Item::Link(Id(0))]);
    player.send_key(Key::Shift, true);
    player.click([12.0, 5.0]);
    player.send_key(Key::Shift, false);
    player.drag(&[[3.0, 5.0], [4.0, 3.0], [9.0, 2.0]]);
    // The arena stops the last of them, and so all.
    let places = |player: &mut Player| [0, 1, 2].map(|ball| player.ball(ball).position);
    places(&mut player).into_iter().zip([6.5, 9.5, 15.5]).for_each(|(at, x)| near(at, [x, 2.0]));
    player.enter("Mass", "3");
    assert!(player.scene().balls.iter().all(|ball| ball.mass == 3.0));
    ["z", "z"].into_iter().for_each(|key| player.control(key));
    assert_eq!(places(&mut player), [3.0, 6.0, 12.0].map(|x| dvec2(x, 5.0)));
    player.click([8.0, 1.0]);
    assert!(selected(&player).is_empty() && player.scene().balls.len() == 3);
}

#[test]
fn handles_turn_and_resize_the_selection() {
    let mut player = three_balls();
    player.drag(&[[1.0, 3.0], [7.0, 7.0]]);
    let handles = |player: &Player| player.get::<crate::tools::Handles>().all.clone();
    let (middle, top) = (dvec2(4.5, 5.0), handles(&player)[4].1);
    // A little short of a right angle, to which it snaps.
    player.drag(&[top.into(), (middle + dvec2(-3.0, 0.05)).into()]);
    near(player.ball(0).position, [4.5, 3.5]);
    let corner = handles(&player)[0].1;
    player.drag(&[corner.into(), middle.lerp(corner, 2.0).into()]);
    near(player.ball(0).position, [4.5, 2.0]);
    assert_eq!((player.ball(0).radius, player.scene().links[0].length), (1.0, 6.0));
}

#[test]
fn what_is_copied_keeps_its_links_and_can_be_pasted_in_another_scene() {
    let mut player = three_balls();
    player.control("a");
    player.control("x");
    assert!(player.scene().balls.is_empty() && player.scene().links.is_empty());
    player.control("n");
    player.right_click([1.0, 1.0]);
    player.click_on("Paste Ctrl+V");
    // As near to the click as the room allows.
    near(player.ball(0).position, [0.5, 1.0]);
    assert_eq!((player.scene().balls.len(), selected(&player).len()), (3, 4));

    let mut player = three_balls();
    player.click([4.5, 5.0]);
    player.control("c");
    player.click_on("New");
    player.move_to([4.0, 2.0]);
    player.control("v");
    let scene = player.scene();
    assert_eq!(
        (scene.balls.len(), scene.links[0].ends, scene.links[0].stiffness),
        (2, [Id(0), Id(1)], 9.0)
    );
    near(scene.balls[0].position, [2.5, 2.0]);
}

#[test]
fn a_wall_snaps_to_fifteen_degrees_and_to_a_corner_and_takes_typed_figures() {
    let mut player = Player::with(ROOM);
    let last = |player: &mut Player| player.scene().walls.pop().unwrap().points().to_vec();
    player.keys("4");
    player.hold_along(&[[2.0, 2.0], [6.0, 4.35]]);
    assert_eq!(player.labels(), ["4.64 m   30°"]);
    player.button(false);
    let ramp = last(&mut player);
    assert!(((ramp[1] - ramp[0]).to_angle().to_degrees() - 30.0).abs() < 1e-12);

    player.hold_along(&[(ramp[1] + 0.05).into(), [9.0, 9.0]]);
    player.keys("2,5");
    player.press(Key::Tab);
    player.keys("-90");
    player.press(Key::Enter);
    player.button(false);
    assert_eq!(last(&mut player), [ramp[1], ramp[1] - DVec2::Y * 2.5]);

    player.click_on("Snap to the grid");
    player.drag(&[[10.06, 1.94], [13.05, 3.04]]);
    assert_eq!(last(&mut player), [dvec2(10.0, 2.0), dvec2(13.0, 3.0)]);
    player.keys("v");
    player.click([11.5, 2.5]);
    player.drag(&[[13.0, 3.0], [14.03, 5.97]]);
    player.enter("Points 1: x", "2 pi");
    assert_eq!(last(&mut player), [dvec2(TAU, 2.0), dvec2(14.0, 6.0)]);
}

#[test]
fn a_paused_edit_keeps_a_rod_whole_and_the_ledger_closed() {
    let mut player = Player::with(PENDULUM);
    player.keys("v");
    player.click([8.0, 6.5]);
    player.enter("Length", "2");
    player.enter("Angle", "10°");
    assert!(player.ball(1).position.distance(hanging([8.0, 8.0], 2.0, 10.0)) < 1e-9);
    for tool in ["v", "2"] {
        player.keys(tool);
        let (bob, degrees) = (player.ball(1).position, if tool == "v" { -50.0 } else { 35.0 });
        player.drag(&[bob.into(), hanging([8.0, 8.0], 4.0, degrees).into()]);
        near(player.ball(1).position, hanging([8.0, 8.0], 2.0, degrees));
    }
    player.keys(&".".repeat(40));
    let energy = crate::physics::Totals::of(player.app.world_mut()).energy();
    assert!(
        player.get::<Ledger>().error(energy).abs() < 1e-4 && player.ball(1).velocity.length() > 2.0
    );
}

#[test]
fn six_pendulums_are_built_from_nothing_and_their_periods_presented() {
    let mut player = Player::with("");
    player.resize(1280, 720);
    player.click_through(&["New", "Rod"]);
    player.hold_along(&[[6.0, 5.0], [6.3, 3.5]]);
    player.keys("2");
    player.press(Key::Tab);
    player.keys("10");
    player.button(false);
    player.click_on("Period");
    let lengths = [2.0, 0.5, 1.0, 1.5, 2.5, 3.0];
    for length in &lengths[1..] {
        player.click_on("Duplicate");
        player.enter("Length", &length.to_string());
        player.click_on("Period");
    }
    player.click_through(&["Play", "Present"]);
    player.wait(720);
    for length in lengths {
        let period = TAU * (length / 9.81_f64).sqrt() * (1.0 + 10_f64.to_radians().powi(2) / 16.0);
        assert!(player.sees(&format!("T = {} s", crate::text::human(period, 4))), "{length} m");
    }
    assert_eq!(player.scene().clock.collisions, 0);
}

#[test]
fn a_label_is_written_in_one_go_moved_and_saved() {
    let mut player = Player::with(ROOM);
    player.click_on("Text");
    player.click([4.0, 4.0]);
    player.wait(2);
    player.keys("v = 0 <b>");
    player.press(Key::Enter);
    player.keys("v");
    player.drag(&[[4.2, 4.0], [6.2, 5.0]]);
    let saved = Source::of_scene(&player.scene()).load().unwrap();
    assert!(player.labels() == ["v = 0 <b>"] && saved.lab == *player.get::<Lab>());
    near(saved.lab.instruments[0].position, [6.0, 5.0]);
}

#[test]
fn shift_click_on_empty_space_makes_an_orbit_with_the_select_tool_too() {
    let sun = "[[ball]]\nposition = [8, 5]\nmass = 9\npinned = true";
    let mut player =
        Player::with(&format!("[world]\ngravity = [0, 0]\nattraction = 2\n{ROOM}{sun}"));
    player.keys("v");
    player.send_key(Key::Shift, true);
    player.click([10.0, 5.0]);
    near(player.ball(1).velocity, [0.0, 3.0]);
}

#[test]
fn each_table_that_makes_many_bodies_can_be_added_from_the_window() {
    for name in ["Lattice", "Scatter", "Galaxy", "Rope", "Cloth", "Soft body", "Water"] {
        let mut player = Player::with(&format!("world.attraction = 1\n{ROOM}"));
        player.click_through(&["Menu", "Add many bodies"]);
        // The rail has tools of the same names.
        let choice = player
            .bounds()
            .into_iter()
            .find(|(each, _, bounds)| each == name && bounds.x0 > 200.0)
            .unwrap()
            .2;
        player.click_pixel(dvec2(choice.x0, choice.y0) + 8.0);
        player.wait(3);
        player.click_on("Add");
        let scene = player.scene();
        assert!(
            scene.balls.len() + scene.particles.len() > 10 && !player.sees("Lattice"),
            "{name}"
        );
    }
}

#[test]
fn every_setting_of_a_scene_file_has_its_place_in_the_window() {
    use crate::scene::field::Section;
    let more = "[[spring]]\nbetween = [0, 1]\nstiffness = 1\n[[wall]]\npoints = [[1, 1], [3, 1]]\n[table]\n\
        [[pocket]]\nposition = [15, 9]\n[[bottle]]\nposition = [11, 1]\nsize = [1, 2]\nfill = 0.3\nparticles = 50";
    let mut player = Player::with(&format!("{PENDULUM}{more}"));
    player.resize(1280, 2400);
    let mut scene = player.scene();
    let check =
        |player: &mut Player, fields: Vec<crate::scene::field::Field>, elsewhere: &[&str]| {
            for field in
                fields.iter().filter(|field| field.key != "id" && !elsewhere.contains(&field.key))
            {
                assert!(player.sees(&field.label()), "{}", field.key);
            }
        };
    let select = |player: &mut Player, item: Item| {
        player.app.insert_resource(Selection::of([item]));
        player.wait(3);
    };
    select(&mut player, Item::Ball(Id(1)));
    player.click_on("More");
    check(&mut player, scene.balls[1].fields(), &[]);
    select(&mut player, Item::Link(scene.links[0].id));
    player.click_on("More");
    check(&mut player, scene.links[0].fields(), &[]);
    select(&mut player, Item::Wall(Id(0)));
    player.click_on("More");
    check(&mut player, scene.walls[0].fields(), &[]);
    select(&mut player, Item::Bottle(scene.bottles[0].id.unwrap()));
    player.click_through(&["Motion", "More"]);
    check(&mut player, scene.bottles[0].fields(), &["velocity", "spin"]);
    player.click_on("Free");
    check(
        &mut player,
        scene.bottles[0].fields(),
        &["tilt", "shake.amplitude", "shake.frequency", "shake.until", "poses"],
    );

    player.click_on("See");
    // The transport bar, the camera and a ball's card have these.
    let others = ["speed", "center", "size", "follow_ball"];
    check(
        &mut player,
        scene.view.fields(),
        &[&others[..], &["dark", "tool", "cells", "water"]].concat(),
    );
    player.press(Key::Escape);
    player.click_through(&[
        "World",
        "Bottle and contents",
        "Solver",
        "Scene",
        "Table and game",
        "Pockets",
        "Arena",
        "More",
    ]);
    let of_view = scene
        .view
        .fields()
        .into_iter()
        .filter(|field| ["dark", "tool", "cells", "water"].contains(&field.key));
    check(&mut player, of_view.collect(), &[]);
    let (arena, cloth) = (scene.arena.as_mut().unwrap(), scene.tabletop.cloth.as_mut().unwrap());
    let (pocket, about) = (scene.tabletop.pockets[0].fields(), scene.about.fields());
    for fields in
        [scene.world.fields(), scene.solver.fields(), arena.fields(), cloth.fields(), pocket, about]
    {
        check(&mut player, fields, &[]);
    }
}
