//! Fields, constants and emitters, made and edited in the window.

use super::player::*;
use crate::model::{Constants, Lab};

const SCENE: &str = "[world]\ngravity = [0, 0]\n[arena]\nsize = [16, 10]\n[[ball]]\nname = 'ion'\nposition = [3, 5]\ncharge = 1\n";

#[test]
fn a_field_is_dragged_out_typed_in_mended_and_undone() {
    let mut player = Player::with(SCENE);
    player.keys("[");
    player.drag(&[[2.0, 3.0], [5.0, 7.0]]);
    player.type_in("Electric x (V/m)", "6 + zz");
    assert!(player.sees("`zz` is unknown") && player.sees("It knows x, y, t, g, pi"));
    player.press(Key::Enter);
    assert!(
        player.sees("`zz` is unknown")
            && player.get::<Lab>().instruments[0].law.electric[0].0 == "0"
    );
    player.enter("Electric x (V/m)", "2 * 3");
    assert!(!player.sees("`zz`"));
    player.keys("..........");
    near(player.ball(0).velocity, [1.0, 0.0]);
    player.keys(",,,,,");
    near(player.ball(0).velocity, [0.5, 0.0]);
    player.control("z");
    player.keys("..");
    near(player.ball(0).velocity, [0.0, 0.0]);
}

#[test]
fn a_constant_is_added_used_tuned_and_cannot_be_removed_while_it_is_used() {
    let mut player = Player::with(SCENE);
    player.click_through(&["World", "Fields and constants"]);
    player.enter("New constant", "push = 3");
    player.click_on("Add a field");
    player.enter("Force y (N)", "push");
    player.enter("push", "12");
    player.keys(".....");
    near(player.ball(0).velocity, [0.0, 1.0]);
    player.click_on("push ×");
    assert!(
        player.error().contains("`push`") && player.get::<Constants>().value("push") == Some(12.0)
    );
}

#[test]
fn each_field_is_a_force_in_the_diagram_and_an_entry_in_the_ledger() {
    let fields = "[[field]]\nname = 'lift'\nforce = [0, 2]\n[[field]]\nelectric = [3, 0]\n[view]\narrows.free_body = true\n";
    let mut player = Player::with(&format!("{SCENE}{fields}"));
    player.keys("v..");
    player.click([3.0, 5.0]);
    let labels = player.labels();
    assert!(
        ["lift 2 N", "Field 1 3 N"].iter().all(|label| labels.iter().any(|each| each == label)),
        "{labels:?}"
    );
    player.click_on("Ledger");
    assert!(player.sees("Work of fields") && player.sees("    lift"));
}

#[test]
fn an_emitter_is_aimed_and_its_run_is_rewound_exactly() {
    let mut player = Player::with(SCENE);
    player.keys("]");
    player.drag(&[[2.0, 2.0], [3.0, 2.0]]);
    player.enter("Rate", "6");
    player.enter("Spread", "40");
    player.keys(&".".repeat(35));
    let before = player.scene();
    assert!(before.balls.len() == 5 && (before.balls[1].velocity.length() - 4.0).abs() < 1e-6);
    player.keys(&(".".repeat(12) + &",".repeat(12)));
    assert!(player.scene() == before);
}

#[test]
fn a_formula_of_quantities_is_plotted_and_follows_a_new_name() {
    let mut player = Player::with(&format!("{SCENE}[[plot]]\ny = 'kinetic'"));
    player.click_on("Curves, formula, fit, table");
    player.enter("Add a formula", "ball.ion.x^2");
    player.keys("v..");
    let curve = player.get::<Lab>().plots[0].y[1];
    assert_eq!(crate::measure::read(player.app.world_mut(), &[curve]), [9.0]);
    let mut scene = player.scene();
    scene.balls[0].appearance.name = "a (big) ion".to_owned();
    assert_eq!(scene.path_of(curve).unwrap(), "ball.0.x^2");
}
