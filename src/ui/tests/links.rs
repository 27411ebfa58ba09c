//! The tools and the panel for links.

use super::player::*;
use crate::model::{Id, Item, LinkKind, Selection};

fn two_balls() -> Player {
    Player::with(&format!("{ROOM}[[ball]]\nposition = [4, 5]\n[[ball]]\nposition = [8, 5]"))
}

#[test]
fn a_drag_joins_two_balls_or_a_ball_and_a_fixed_point() {
    let mut player = two_balls();
    player.click_on("Spring");
    player.drag(&[[4.1, 5.1], [6.0, 5.0], [8.0, 5.0]]);
    player.click_on("Rod");
    player.drag(&[[8.0, 5.0], [8.0, 8.0]]);
    let scene = player.scene();
    let [spring, rod] = &scene.links[..] else { panic!("{:?}", scene.links) };
    assert_eq!((spring.kind, spring.ends, spring.length), (LinkKind::Spring, [Id(0), Id(1)], 4.0));
    assert_eq!((rod.kind, rod.ends), (LinkKind::Rod, [Id(1), Id(2)]));
    assert!(scene.balls[2].roles.pinned && (rod.length - 3.0).abs() < 1e-3);
    player.control("z");
    assert_eq!((player.scene().balls.len(), player.scene().links.len()), (2, 1));
}

#[test]
fn a_selected_link_is_tuned_and_goes_with_its_ball_until_undone() {
    let mut player = two_balls();
    player.click_on("Spring");
    player.drag(&[[4.0, 5.0], [8.0, 5.0]]);
    player.keys("1..");
    player.click([4.0, 5.0]);
    player.click([6.0, 5.0]);
    assert_eq!(player.get::<Selection>().only(), Some(Item::Link(Id(0))));
    player.enter("Stiffness", "-3");
    assert!(player.error().contains("spring.stiffness"), "{}", player.error());
    player.enter("Stiffness", "77");
    player.keys("r");
    assert_eq!(player.scene().links[0].stiffness, 77.0);
    player.click([8.0, 5.0]);
    player.press(Key::Delete);
    assert!(player.scene().links.is_empty());
    player.control("z");
    assert_eq!(player.scene().links[0].stiffness, 77.0);
}

#[test]
fn a_string_led_across_a_pin_runs_over_it_and_carries_it_once_it_is_freed() {
    let mut player = two_balls();
    player.click([6.0, 8.0]);
    player.click_on("Pin");
    player.click([6.0, 8.0]);
    player.click_on("String");
    player.drag(&[[4.0, 5.0], [6.0, 8.0], [8.0, 5.0]]);
    assert_eq!(player.scene().links[0].pulleys[0].ball, Id(2));
    player.click_on("Pin");
    player.click([6.0, 8.0]);
    assert!(!player.ball(2).roles.pinned && player.scene().links[0].pulleys.len() == 1);
}

#[test]
fn a_drawn_rope_ties_on_and_a_cut_parts_it() {
    let mut player = two_balls();
    player.click_on("Rope");
    player.drag(&[[4.0, 9.0], [4.0, 7.0], [4.0, 5.1]]);
    let whole = player.scene();
    assert!(whole.balls[2].roles.pinned && whole.links.last().unwrap().ends[1] == Id(0));
    player.keys(&".".repeat(30));
    assert!((player.ball(0).position.y - 5.0).abs() < 1e-3);
    player.click_on("Cut");
    player.drag(&[[3.0, 7.03], [5.0, 7.03]]);
    assert_eq!(player.scene().links.len(), whole.links.len() - 1);
    player.keys(&".".repeat(30));
    assert!(player.ball(0).position.y < 4.0);
}

#[test]
fn a_cloth_is_dragged_out_within_the_arena_and_hangs_from_its_top() {
    let mut player = Player::with(ROOM);
    player.click_on("Cloth");
    player.drag(&[[3.0, 11.0], [4.0, 8.5]]);
    let scene = player.scene();
    assert!(scene.balls.len() >= 9 && scene.links.len() > 2 * scene.balls.len());
    assert!(scene.balls.iter().all(|knot| knot.roles.pinned == (knot.position.y > 9.9)));
    player.control("z");
    assert!(player.scene().balls.is_empty() && player.scene().links.is_empty());
}

#[test]
fn reset_mends_a_broken_link_and_the_run_repeats_exactly() {
    let rope =
        "[[rope]]\npoints = [[4, 8], [8, 8]]\nbreaking_force = 12\n[[ball]]\nposition = [5, 8.4]";
    let mut player = Player::with(&format!("{ROOM}{rope}"));
    player.keys(&".".repeat(70));
    let torn = player.scene();
    assert!(torn.links.len() < 20);
    player.keys("r");
    assert_eq!(player.scene().links.len(), 20);
    player.keys(&".".repeat(70));
    assert_eq!(player.scene(), torn);
}
