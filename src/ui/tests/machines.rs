//! The tools for boxes, polygons, curves and joints.

use bevy::math::{DVec2, dvec2};

use super::player::*;
use crate::model::*;

/// The last that was made.
fn wall(player: &mut Player) -> Wall {
    player.scene().walls.pop().unwrap()
}

#[test]
fn a_block_on_a_slope_is_tied_over_a_pulley_to_a_weight_and_moves_as_theory_says() {
    let slope = "[[wall]]\npoints = [[2, 2], [10.660254037844387, 7]]\n";
    let mut player =
        Player::with(&format!("[world]\nfriction = 0\n[arena]\nsize = [16, 10]\n{slope}"));
    player.click_on("Box");
    player.click([5.0, 3.8]);
    let block = player.ball(0);
    assert!((block.turning.angle.to_degrees() - 30.0).abs() < 1e-9, "{block:?}");

    // The pulley's rim is in line with the block's centre, so that the string lies along the slope.
    let (along, radius) = (crate::maths::direction(block.turning.angle), 0.25);
    let wheel = block.position + along * 7.4 - along.perp() * radius;
    player.click_on("Ball");
    player.click(wheel);
    player.click_on("Pin");
    player.click(wheel);
    player.click_on("String");
    player.drag(&[block.position.into(), wheel.into(), [wheel.x + radius, 5.0]]);
    let string = player.scene().links.remove(0);
    assert_eq!((string.anchors[0], string.pulleys.len()), (DVec2::ZERO, 1));

    player.take_steps(30);
    // g (m − m sin 30°) / 2 m, for half a second.
    assert!((player.ball(0).velocity.dot(along) - 9.81 / 8.0).abs() < 0.01, "{:?}", player.ball(0));
}

#[test]
fn a_box_is_dragged_out_and_a_polygon_is_clicked_out_or_sketched() {
    let mut player = Player::with(ROOM);
    player.click_on("Box");
    player.drag(&[[1.0, 1.0], [3.0, 2.0]]);
    assert_eq!(player.ball(0).build.plate, Some(Plate::Box(dvec2(2.0, 1.0))));
    player.enter("Size x", "4");
    assert_eq!(player.ball(0).radius, 4.25_f64.sqrt());

    player.click_on("Polygon");
    [[5.0, 4.0], [8.0, 4.0], [5.0, 7.0], [5.0, 4.0]]
        .into_iter()
        .for_each(|corner| player.click(corner));
    near(player.ball(1).position, [6.0, 5.0]);
    player.drag(&[[2.0, 4.0], [3.0, 4.0], [4.0, 4.0], [4.0, 6.0], [2.0, 6.0], [2.0, 4.0]]);
    near(player.ball(2).position, [3.0, 5.0]);

    [[6.0, 1.0], [8.0, 3.0], [8.0, 1.0], [6.0, 3.0]]
        .into_iter()
        .for_each(|corner| player.click(corner));
    player.press(Key::Enter);
    assert!(player.error().contains("crosses itself") && player.scene().balls.len() == 3);
    player.control("z");
    assert_eq!(player.scene().balls.len(), 2);
}

#[test]
fn an_arc_and_a_smooth_wall_are_drawn() {
    let mut player = Player::with(ROOM);
    player.click_on("Arc");
    player.drag(&[[2.0, 5.0], [4.0, 3.0], [6.0, 5.0]]);
    let WallShape::Arc { centre, radius, .. } = wall(&mut player).shape else { panic!("no arc") };
    near(centre, [4.0, 5.0]);
    assert!(
        (radius - 2.0).abs() < 1e-3
            && wall(&mut player).outline().points.iter().all(|point| point.y < 5.001)
    );

    player.click_on("Curve");
    [[1.0, 8.0], [3.0, 7.0], [6.0, 8.0], [6.0, 8.0]]
        .into_iter()
        .for_each(|point| player.click(point));
    assert!(
        matches!(wall(&mut player).shape, WallShape::Line { points, smooth: true } if points.len() == 3)
    );

    player.click_on("Curve from formulas");
    player.enter("y(s)", "sqrt(s)");
    assert!(player.error().contains("no finite value at s = -3"), "{}", player.error());
    player.enter("y(s)", "0");
    let outline = wall(&mut player).outline();
    assert!(outline.points.iter().all(|point| point.y == outline.points[0].y));
}

#[test]
fn a_click_hinges_what_overlaps_and_the_machine_is_moved_copied_and_turned_whole() {
    let bars = "[[box]]\nposition = [3, 5]\nsize = [2, 0.4]\n[[box]]\nposition = [4.6, 5]\nsize = [2, 0.4]\n";
    let mut player = Player::with(&format!("{ROOM}{bars}"));
    player.click_on("Hinge");
    player.click([3.8, 5.0]);
    player.click([2.3, 5.0]);
    let ends: Vec<_> = player.scene().links.iter().map(|link| link.ends).collect();
    assert_eq!(ends, [[Id(0), Id(1)], [Id::WORLD, Id(0)]]);

    player.click_on("Select");
    player.drag(&[[5.0, 5.0], [5.0, 6.0], [5.0, 7.0]]);
    near(player.scene().links[1].anchors[0], [2.3, 7.0]);
    near(player.ball(0).position, [3.0, 7.0]);
    player.enter("Angle", "90");
    near(player.ball(1).position, [3.8, 7.8]);

    player.control("a");
    player.control("d");
    assert_eq!((player.scene().balls.len(), player.scene().links.len()), (4, 4));
    player.take_steps(20);
    let scene = player.scene();
    let bodies = crate::scene::Directory::of(&scene);
    for link in &scene.links {
        let [a, b] = [0, 1].map(|end| bodies.ends(link)[end].pose().place(link.anchors[end]));
        assert!(a.distance(b) < 1e-6);
    }
}

#[test]
fn the_arrow_keys_drive_a_car_and_a_rewind_drives_it_again() {
    let mut player =
        Player::with(crate::scene::built_in::find("car").unwrap().trim_start_matches("format = 1"));
    player.send_key(Key::ArrowRight, true);
    player.take_steps(20);
    player.send_key(Key::ArrowRight, false);
    player.take_steps(10);
    let car = player.ball(2);
    assert!((car.velocity.x - 3.117 / 3.0).abs() < 0.01, "{car:?}");
    player.keys(",");
    player.take_steps(1);
    assert_eq!(player.ball(2), car);
}

#[test]
fn a_corner_has_a_handle_and_a_plank_hangs_from_where_it_is_grabbed() {
    let mut player = Player::with(&format!(
        "{ROOM}[[polygon]]\npoints = [[2, 2], [5, 2], [2, 5]]\n[[box]]\nposition = [7, 7]\nsize = [2, 0.3]"
    ));
    player.click_on("Select");
    player.click([2.5, 2.5]);
    player.drag(&[[5.0, 2.0], [6.0, 2.0], [8.0, 2.0]]);
    near(player.ball(1).position, [4.0, 3.0]);

    player.click_on("Grab");
    player.keys(" ");
    player.hold_along(&[[6.2, 7.0], [6.2, 7.5]]);
    player.wait(300);
    let (plank, ledger) = (player.ball(0), *player.get::<Ledger>());
    assert!(plank.position.distance(dvec2(6.2, 6.7)) < 0.1, "{plank:?}");
    let energy = crate::physics::Totals::of(player.world()).energy();
    assert!(ledger.error(energy).abs() < 0.02, "{ledger:?}");
}
