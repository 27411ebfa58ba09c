//! The keys, the tools and the panel for bottles and water.

use super::player::*;
use crate::kernels::polygon;
use crate::model::Clock;

const BOTTLE: &str = "[view]\ncenter = [0, 0.5]\nsize = [4, 3]\n\
    [[bottle]]\nposition = [0, 0]\nsize = [0.6, 1]\nfill = 0.4\nparticles = 150\n";

fn angle(player: &mut Player) -> f64 {
    let time = player.get::<Clock>().time;
    player.scene().bottles[0].place(time).z
}

fn holds_all(player: &mut Player) -> bool {
    let scene = player.scene();
    let outline = scene.bottles[0].outline(scene.clock.time);
    scene.particles.iter().all(|particle| polygon::contains(&outline, particle.position))
}

#[test]
fn a_tap_tilts_by_a_fiftieth_of_a_radian_and_a_hold_goes_to_the_limit() {
    let mut player = Player::with(BOTTLE);
    player.keys(" ");
    player.press(Key::ArrowRight);
    player.wait(60);
    assert!((angle(&mut player) + 0.02).abs() < 1e-4);
    player.send_key(Key::ArrowLeft, true);
    player.wait(30);
    let before = angle(&mut player);
    player.wait(30);
    assert!((angle(&mut player) - before - 0.3).abs() < 0.01);
    player.wait(90);
    player.send_key(Key::ArrowLeft, false);
    assert!((angle(&mut player) - 0.7).abs() < 1e-4 && holds_all(&mut player));
    player.keys("r");
    assert_eq!(angle(&mut player), 0.0);
}

#[test]
fn the_hand_takes_over_from_a_script_without_a_jump() {
    let mut player = Player::with(&format!("{BOTTLE}tilt = [[0, 0], [2, 30]]"));
    player.keys(" ");
    player.wait(50);
    player.send_key(Key::ArrowRight, true);
    let angles: Vec<f64> = (0..40).map(|_| (player.wait(1), angle(&mut player)).1).collect();
    assert!(angles.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.011));
    assert!(angles[39] < angles[0] && player.scene().bottles[0].motion.script.is_empty());
}

#[test]
fn violent_jerks_of_the_mouse_neither_leak_nor_explode() {
    let mut player = Player::with(BOTTLE);
    player.keys("2 ");
    player.hold_along(&[[0.0, 0.7]]);
    for jerk in 0..12 {
        player.move_to(if jerk % 2 == 0 { [1.8, 1.5] } else { [-1.8, -0.5] });
        player.wait(jerk * 2);
    }
    player.wait(120);
    player.button(false);
    near(player.scene().bottles[0].motion.position, [-1.8, -1.2]);
    assert!(holds_all(&mut player));
    assert!(player.scene().particles.iter().all(|particle| particle.velocity.length() < 4.0));
}

#[test]
fn a_held_bottle_stops_at_a_wall_and_comes_away_from_it_again() {
    for free in [false, true] {
        let wall = "[[wall]]\npoints = [[1, -2], [1, 3]]";
        let mut player = Player::with(&format!("{BOTTLE}free = {free}\n{wall}"));
        let right = |player: &mut Player| {
            let scene = player.scene();
            scene.bottles[0]
                .outline(scene.clock.time)
                .iter()
                .map(|point| point.x)
                .fold(-9.0, f64::max)
        };
        player.keys("2");
        player.hold_along(&[[0.0, 0.7], [0.1, 0.7]]);
        player.keys(" ");
        player.move_to([1.8, 0.7]);
        for _ in 0..90 {
            player.wait(1);
            assert!(right(&mut player) < 1.01, "{}", right(&mut player));
        }
        assert!(right(&mut player) > 0.99 && angle(&mut player).abs() < 0.05);
        player.move_to([-1.0, 0.7]);
        player.wait(90);
        near(player.scene().bottles[0].motion.position, [-1.0, 0.0]);
        assert!(holds_all(&mut player));
    }
}

#[test]
fn a_bottle_that_is_tilted_on_the_floor_rolls_up_on_its_edge() {
    let mut player = Player::with(&format!("{BOTTLE}[[wall]]\npoints = [[-2, 0], [2, 0]]"));
    player.keys(" ");
    player.send_key(Key::ArrowLeft, true);
    player.wait(150);
    let scene = player.scene();
    assert!(scene.bottles[0].outline(scene.clock.time).iter().all(|point| point.y > -0.01));
    assert!(angle(&mut player) > 0.6 && holds_all(&mut player), "{}", angle(&mut player));
}

#[test]
fn while_paused_a_bottle_is_set_down_and_turned_with_its_water() {
    let mut player = Player::with(BOTTLE);
    player.keys("2");
    player.drag(&[[0.0, 0.7], [1.0, 0.7]]);
    player.send_key(Key::Shift, true);
    player.drag(&[[1.0, 0.7], [0.3, 0.0]]);
    near(player.scene().bottles[0].motion.position, [1.0, 0.0]);
    assert!((angle(&mut player).to_degrees() - 90.0).abs() < 0.1 && holds_all(&mut player));
}

#[test]
fn a_free_bottle_flies_on_when_it_is_let_go() {
    let mut player = Player::with(&format!("[world]\ngravity = [0, 0]\n{BOTTLE}free = true"));
    player.keys("2 ");
    player.hold_along(&(0..30).map(|step| [0.03 * f64::from(step), 0.7]).collect::<Vec<_>>());
    player.button(false);
    player.wait(60);
    assert!(player.scene().bottles[0].motion.position.x > 1.4);
}

#[test]
fn the_panel_refills_the_bottle_and_that_outlasts_a_reset() {
    let mut player = Player::with(&format!("{BOTTLE}bead_radius = 0.02"));
    let contents = |player: &mut Player| {
        let scene = player.scene();
        scene.contents(&scene.bottles[0])
    };
    player.keys("...");
    player.click_on("World");
    player.enter("Fill", "0.7");
    player.enter("Size y", "1.5");
    player.keys("r");
    assert!((contents(&mut player).fill - 0.7).abs() < 1e-9 && holds_all(&mut player));
    assert_eq!(player.scene().bottles[0].size.y, 1.5);
    player.enter("Fill", "1.5");
    assert!(player.error().contains("bottle.fill"));
    player.enter("Fill", "0");
    player.enter("Beads", "30");
    player.enter("Bead restitution", "0.6");
    player.enter("Beads", "12");
    let scene = player.scene();
    assert!(scene.particles.is_empty() && scene.balls.len() == 12);
    assert!(scene.balls.iter().all(|bead| bead.surface.restitution == Some(0.6)));
    player.control("z");
    assert_eq!(contents(&mut player).beads, 30);
}

#[test]
fn water_is_dragged_out_stirred_poured_and_erased() {
    let mut player = Player::with("[world]\ngravity = [0, 0]\n[arena]\nsize = [16, 10]");
    let area = |player: &mut Player| {
        player.scene().particles.iter().map(|each| each.parcel.area).sum::<f64>()
    };
    player.click_on("Water");
    player.drag(&[[2.0, 2.0], [5.0, 4.0]]);
    assert!((area(&mut player) - 6.0).abs() < 0.01);
    player.keys(" ");
    player.click_on("Stir");
    player.drag(&(0..20).map(|step| [2.0 + 0.1 * f64::from(step), 3.0]).collect::<Vec<_>>());
    assert!(player.scene().particles.iter().map(|each| each.velocity.x).sum::<f64>() > 10.0);
    player.click_on("Pour");
    player.hold_along(&[[12.0, 8.0]]);
    player.wait(30);
    player.button(false);
    let poured = area(&mut player);
    assert!(poured > 6.3);
    player.keys(" 5");
    player.drag(&[[12.0, 9.0], [12.0, 5.0]]);
    assert!(area(&mut player) < poured - 0.1);
}

#[test]
fn a_bottle_is_dragged_out_and_a_run_of_it_repeats_exactly() {
    let mut player = Player::with(ROOM);
    player.click_on("Bottle");
    player.drag(&[[4.0, 2.0], [6.0, 6.0]]);
    assert!(player.scene().particles.len() > 100 && holds_all(&mut player));
    player.keys("..........");
    let first = player.scene();
    player.keys("r..........");
    assert!(player.scene() == first);
}

#[test]
fn a_button_stands_in_for_the_arrow_key() {
    let mut player = Player::with(BOTTLE);
    player.keys(" ");
    let button = player.find(&[bevy_egui::egui::accesskit::Role::Button], "Tilt right");
    player.touch(0, TouchPhase::Started, button);
    player.wait(30);
    player.touch(0, TouchPhase::Ended, button);
    player.wait(60);
    let reached = angle(&mut player);
    player.wait(30);
    assert!(
        (-0.3..-0.2).contains(&reached) && (angle(&mut player) - reached).abs() < 1e-4,
        "{reached}"
    );
}

#[test]
fn the_card_sets_a_bottles_angle_its_shake_and_its_script() {
    let mut player = Player::with(BOTTLE);
    player.keys("v");
    player.click([0.0, 0.5]);
    player.click_on("Motion");
    player.enter("Angle", "20");
    player.enter("Shake x", "0.05");
    player.click_through(&["Tilt", "Add a row", "Add a row"]);
    player.enter("Tilt 2: θ", "-15");
    assert!(holds_all(&mut player) && player.error().is_empty());
    player.keys(&".".repeat(70));
    assert!((angle(&mut player).to_degrees() - 5.0).abs() < 1e-9 && holds_all(&mut player));
    player.keys("r");
    let motion = player.scene().bottles.remove(0).motion;
    assert_eq!((motion.angle, motion.script.shake.amplitude.x), (20_f64.to_radians(), 0.05));
    assert_eq!(motion.script.tilt, [dvec2(0.0, 0.0), dvec2(1.0, -15_f64.to_radians())]);
}

#[test]
fn a_tap_and_a_drain_are_dragged_out_and_a_run_of_them_is_rewound_and_undone() {
    let mut player = Player::with("[arena]\nsize = [16, 10]");
    let count = |player: &mut Player| player.scene().particles.len();
    player.keys("0");
    player.drag(&[[8.0, 8.0], [8.0, 7.0]]);
    near(player.scene().lab.instruments[0].jet.velocity, [0.0, -4.0]);
    player.keys(&".".repeat(20));
    let (poured, before) = (count(&mut player), player.scene());
    player.keys(".....,,,,,");
    assert!(poured > 0 && player.scene() == before);
    player.keys("z");
    player.drag(&[[6.0, 5.0], [10.0, 7.5]]);
    player.keys("..");
    assert!(count(&mut player) < poured / 2);
    player.control("z");
    assert_eq!((player.scene().lab.instruments.len(), count(&mut player)), (1, poured));
}
