//! Both games, won and lost with the mouse.

use super::player::*;
use crate::editor::document;
use crate::editor::timeline::Timeline;
use crate::measure::Recording;
use crate::model::{Call, Clock, Game, Match, Playback, Solids};
use crate::scene::{Scene, Source, built_in};
use crate::tools::camera::Viewport;

fn playing(name: &str, arrange: impl FnOnce(&mut Scene)) -> Player {
    let (mut player, mut scene) =
        (Player::with(""), Source::new(name, built_in::find(name).unwrap()).load().unwrap());
    arrange(&mut scene);
    document::open(player.app.world_mut(), scene, document::Origin::default());
    player.wait(3);
    player
}

fn game(player: &Player) -> Game {
    player.get::<Match>().0.clone().unwrap()
}

#[track_caller]
fn wait_until(player: &mut Player, done: impl Fn(&Game) -> bool) {
    assert!((0..200_000).any(|_| {
        player.wait(1);
        done(&game(player))
    }));
}

/// The first player has the solids. The cue ball, the black and a corner pocket are in line, and
/// these other balls are out of the way.
fn endgame(others: &[&str], computer: bool) -> Player {
    playing("eight-ball", |scene| {
        scene.balls.retain(|ball| {
            ["cue", "8"].iter().chain(others).any(|name| *name == ball.appearance.name)
        });
        for ball in &mut scene.balls {
            match ball.appearance.name.as_str() {
                "cue" => ball.position = dvec2(0.8, 0.8),
                "8" => ball.position = dvec2(0.4, 0.4),
                _ => {}
            }
        }
        scene.game = scene.game.take().map(|game| Game {
            solids: Solids::First,
            call: Call::Fair,
            computer,
            ..game
        });
    })
}

/// Draws the cue back by so many pixels, and waits for the balls to stop.
fn shoot(player: &mut Player, at: [f64; 2], pixels: f64) {
    player.drag(&[at, [at[0] + player.get::<Viewport>().metres(pixels), at[1]]]);
    assert_eq!(game(player).call, Call::Moving);
    wait_until(player, |game| game.call != Call::Moving);
}

#[test]
fn eight_ball_is_won_by_potting_the_black_last_and_lost_by_potting_it_early() {
    for (others, call, words) in
        [(&["9"][..], Call::Won, "Player 1 wins"), (&["1", "9"], Call::Lost, "Player 2 wins")]
    {
        let mut player = endgame(others, false);
        // Draw keeps the cue ball from following it in.
        (0..5).for_each(|_| player.press(Key::ArrowDown));
        shoot(&mut player, [0.4, 0.4], 100.0);
        assert!(game(&player).call == call && player.sees(words), "{:?}", game(&player));

        assert!(!player.get::<document::Document>().unsaved && !player.sees("Gravity"));

        player.click_on("New game");
        assert_eq!(
            (game(&player).call, game(&player).tip.y, player.scene().balls.len()),
            (Call::Start, -0.5, 16)
        );
    }
}

#[test]
fn a_scratch_gives_the_other_player_the_ball_in_hand() {
    let mut player = endgame(&["1", "9"], false);
    shoot(&mut player, [0.12, 1.43], 100.0);
    assert!(
        player.sees("Foul: the cue ball went in. Player 2 has the ball in hand."),
        "{:?}",
        game(&player)
    );
    player.click([0.41, 0.4]);
    assert!(game(&player).in_hand && player.scene().balls.len() == 3, "not on top of the black");
    player.click([1.0, 1.0]);
    assert!(player.sees("Player 2 to shoot."));
    near(player.ball(3).position, [1.0, 1.0]);
}

#[test]
fn the_computer_takes_its_turn_and_wins_and_an_undo_takes_back_the_miss_that_let_it() {
    let mut player = endgame(&["1"], true);
    shoot(&mut player, [0.8, 1.2], 30.0);
    assert_eq!(game(&player).call, Call::NoHit);
    wait_until(&mut player, Game::is_over);
    assert!(player.sees("The computer wins!"));
    player.control("z");
    assert_eq!(
        (game(&player).call, game(&player).turn, player.scene().balls.len()),
        (Call::Fair, 1, 3)
    );
}

/// The spin in degrees/s that the manual suggests for the usual fill.
const GOOD: f64 = 1520.0;

/// At 2.8 m/s.
fn flick(player: &mut Player, spin: f64) -> (Call, u64) {
    let beat = (0.2_f64 / 9.81).sqrt();
    player
        .drag(&[[0.6, 0.1], [0.6 - spin.to_radians() * beat / 4.0 * 0.2, 0.1 + 2.8 * beat / 1.2]]);
    assert_eq!(game(player).call, Call::Moving);
    wait_until(player, Game::is_over);
    (game(player).call, game(player).streak)
}

#[test]
fn a_bottle_lands_twice_is_replayed_and_then_falls() {
    // A landing is chaotic, so one is looked for near that spin.
    let lands = |&spin: &f64| flick(&mut playing("bottle-flip", |_| ()), spin).0 == Call::Won;
    let good =
        [0.0, -10.0, 10.0, -20.0, 20.0].map(|more| GOOD + more).into_iter().find(lands).unwrap();
    let mut player = playing("bottle-flip", |_| ());
    assert_eq!([good, good].map(|spin| flick(&mut player, spin)), [(Call::Won, 1), (Call::Won, 2)]);
    assert!(
        player.sees("It stands!")
            && !player.get::<document::Document>().unsaved
            && player.get::<Playback>().paused
    );

    player.click_on("Replay");
    player.wait(60);
    assert!(
        player.get::<Playback>().is_replaying && (0.14..0.2).contains(&player.get::<Clock>().time)
    );
    assert!(player.get::<Timeline>().span().unwrap()[1] > 1.0);
    wait_until(&mut player, Game::is_over);
    assert_eq!(game(&player).streak, 2);

    player.wait(60);
    assert_eq!((flick(&mut player, 700.0), game(&player).best), ((Call::Lost, 0), 2));
    assert!(player.sees("of a whole turn") && !player.sees("Gravity"));
    player.enter("Fill", "0");
    assert_eq!(flick(&mut player, GOOD).0, Call::Lost, "the same throw with no water");
}

#[test]
fn the_ghost_in_the_plot_is_the_last_throw_and_not_the_wait() {
    let mut player = playing("bottle-flip", |_| ());
    player.wait(60);
    flick(&mut player, 700.0);
    let Recording { traces: first, ghosts, .. } = player.get::<Recording>().clone();
    assert!(ghosts.is_empty() && !first.is_empty());
    flick(&mut player, GOOD);
    let ghosts = &player.get::<Recording>().ghosts;
    assert!(first.iter().all(|(axes, trace)| ghosts[axes][..] == trace[..]));
}

#[test]
fn the_computer_passes_when_it_has_nothing_to_shoot_with() {
    let mut player = Player::with("game = { kind = 'eight-ball', computer = true, turn = 2 }");
    player.keys(" ");
    wait_until(&mut player, |game| game.turn == 1);
    player.click([0.0, 0.0]);
    assert_eq!(player.ball(0).radius, 0.028575);
}

#[test]
fn the_balls_are_numbered_the_power_shows_and_the_tip_is_set_by_a_click() {
    let mut player = endgame(&["1", "9"], false);
    let mut numbers = player.labels();
    numbers.sort();
    assert!(numbers == ["1", "8", "9"] && player.sees("Player 1: solids, 1 left"), "{numbers:?}");
    let ball = player.find(&[bevy_egui::egui::accesskit::Role::Button], "Cue tip");
    player.click_pixel(ball + dvec2(0.0, 8.0));
    assert_eq!(game(&player).tip, dvec2(0.0, -0.4));
    player.hold_along(&[[1.0, 0.8], [2.5, 0.8]]);
    assert!(player.sees("9 m/s"));
}
