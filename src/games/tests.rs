use bevy::math::DVec2;
use bevy::prelude::*;

use super::billiards::{self, struck};
use super::{eight_ball, opponent, refereed_world};
use crate::lab::job::Progress;
use crate::model::*;
use crate::physics::Totals;
use crate::scene::{Ball, Scene, Source, built_in};
use crate::testing::{scene_of, take_steps};

const CLOTH: &str =
    "world = { gravity = [0, 0], restitution = 1, friction = 0 }\ntable = { rolling = 0 }\n";

fn ball(name: &str, x: f64) -> String {
    format!("[[ball]]\nname = '{name}'\nposition = [{x}, 0]\nradius = 0.03\ninertia = 'sphere'\n")
}

/// The first ball is struck along x at 2 m/s.
fn after_stroke(text: &str, tip: DVec2, steps: usize) -> (Vec<Ball>, World) {
    let (mut scene, mut world) = (scene_of(text), refereed_world());
    scene.balls[0] = struck(&scene.balls[0], DVec2::X * 2.0, tip);
    scene.spawn(&mut world);
    take_steps(&mut world, steps);
    (billiards::balls(&mut world), world)
}

#[test]
fn a_ball_slides_until_it_rolls_at_five_sevenths_unless_it_is_struck_high() {
    let alone = CLOTH.to_owned() + &ball("cue", 0.0);
    let (balls, mut world) = after_stroke(&alone, DVec2::ZERO, 60);
    assert!(
        (balls[0].velocity.x - 2.0 * 5.0 / 7.0).abs() < 1e-12
            && balls[0].roll.distance(balls[0].velocity) < 1e-12
    );
    // It slides for 2 v / (7 μ g), at a mean speed of 6 v / 7.
    let sliding = 4.0 / (7.0 * 0.2 * 9.81);
    assert!((balls[0].position.x - (sliding * 12.0 + (1.0 - sliding) * 10.0) / 7.0).abs() < 1e-5);
    let (energy, ledger) = (Totals::of(&mut world).energy(), *world.resource::<Ledger>());
    assert!(
        (ledger.entry(Account::Friction) - 2.0 * 2.0 / 7.0).abs() < 1e-9
            && ledger.error(energy).abs() < 1e-9
    );

    assert!((after_stroke(&alone, DVec2::Y * 0.4, 60).0[0].velocity.x - 2.0).abs() < 1e-12);
}

#[test]
fn a_rolling_ball_stops_after_v_squared_over_twice_its_resistance() {
    let text = CLOTH.replace("rolling = 0", "rolling = 0.1") + &ball("cue", 0.0);
    let ball = after_stroke(&text, DVec2::new(0.3, 0.4), 3000).0.remove(0);
    assert!((ball.position.x - 4.0 / (2.0 * 0.981)).abs() < 1e-5);
    assert!(ball.velocity.length() < 1e-12 && ball.turning.spin == 0.0);
}

#[test]
fn after_a_full_hit_follow_goes_on_and_draw_comes_back_at_two_sevenths_of_the_roll() {
    let pair = CLOTH.to_owned() + &ball("cue", 0.0) + &ball("1", 0.0601);
    for height in [0.4, 0.0, -0.4] {
        let cue = after_stroke(&pair, DVec2::Y * height, 60).0.remove(0);
        assert!((cue.velocity.x - 2.0 / 7.0 * 2.0 * height / 0.4).abs() < 5e-3, "{cue:?}");
    }
}

#[test]
fn a_hard_break_scatters_the_rack() {
    let aims = [-0.01, -0.003, 0.0, 0.003, 0.01];
    for (name, aim) in ["eight-ball", "billiards"].into_iter().flat_map(|n| aims.map(|a| (n, a))) {
        let mut scene = Source::new(name, built_in::find(name).unwrap()).load().unwrap();
        let centre = scene.balls[1..].iter().map(|ball| ball.position).sum::<DVec2>() / 15.0;
        let velocity = DVec2::from_angle(aim) * billiards::HARDEST;
        scene.balls[0] = struck(&scene.balls[0], velocity, DVec2::ZERO);
        let mut world = refereed_world();
        scene.spawn(&mut world);
        take_steps(&mut world, 900);
        let balls = billiards::balls(&mut world);
        let left = balls.iter().filter(|ball| ball.position.distance(centre) < 0.3).count();
        assert!(left <= 6, "{name}, aimed at {aim}: {left} balls stay by the rack");
    }
}

/// The first player has the solids, unless the table is open.
fn judged(
    solids: Solids,
    first: Option<u64>,
    cushion: bool,
    potted: &str,
    left: &[u64],
) -> (Call, u64, Solids) {
    let shot = Shot {
        first,
        cushion,
        potted: potted.split_whitespace().map(str::to_owned).collect(),
        ..default()
    };
    let mut game = Game { kind: GameKind::EightBall, solids, shot, ..default() };
    eight_ball::judge(&mut game, left);
    assert_eq!(game.in_hand, !matches!(game.call, Call::Fair | Call::Won | Call::Lost));
    (game.call, game.turn, game.solids)
}

#[test]
fn eight_ball_is_judged_by_its_rules() {
    use {Call::*, Solids::*};
    let all = &[1, 2, 8, 9, 10];
    assert_eq!(judged(Open, Some(3), false, "11", all), (Fair, 1, Second));
    assert_eq!(judged(Open, Some(3), false, "3 cue", all), (Scratch, 2, Open));
    assert_eq!(judged(Open, Some(8), true, "", all), (WrongBall, 2, Open));
    assert_eq!(judged(First, Some(1), false, "3", all), (Fair, 1, First));
    assert_eq!(judged(First, Some(1), false, "11", all), (Fair, 2, First));
    assert_eq!(judged(First, Some(1), true, "", all), (Fair, 2, First));
    assert_eq!(judged(First, Some(1), false, "", all), (NoCushion, 2, First));
    assert_eq!(judged(First, Some(9), true, "3", all), (WrongBall, 2, First));
    assert_eq!(judged(First, None, false, "", all), (NoHit, 2, First));
    assert_eq!(judged(First, Some(8), false, "8", &[9]), (Won, 1, First));
    assert_eq!(judged(First, Some(8), false, "8 cue", &[9]), (Lost, 1, First));
    assert_eq!(judged(First, Some(7), false, "7 8", &[9]), (Lost, 1, First));
}

#[test]
fn the_computer_plays_itself_to_a_win_with_the_books_in_order() {
    let mut scene = Source::new("", built_in::find("eight-ball").unwrap()).load().unwrap();
    let (mut shots, mut fouls) = (0, 0);
    while !scene.game.as_ref().unwrap().is_over() {
        let cue = bevy::tasks::block_on(opponent::choose(&scene, &Progress::default())).unwrap();
        scene.balls.retain(|ball| ball.id != cue.id);
        scene.balls.push(Ball { id: cue.id.or(Some(Id(100 + shots))), ..cue });
        scene.game = scene.game.map(|game| game.in_play(0.0));
        let mut world = refereed_world();
        scene.spawn(&mut world);
        while world.resource::<Match>().as_ref().unwrap().call == Call::Moving {
            take_steps(&mut world, 1);
        }
        let (energy, ledger) = (Totals::of(&mut world).energy(), *world.resource::<Ledger>());
        assert!(ledger.error(energy).abs() < 1e-6 * ledger.opening, "{ledger:?}");
        scene = Scene::capture(&mut world);
        (shots, fouls) = (shots + 1, fouls + u32::from(scene.game.as_ref().unwrap().in_hand));
        assert!(shots < 60);
    }
    assert!(
        scene.game.unwrap().call == Call::Won && scene.balls.len() <= 8 && 3 * fouls < shots,
        "{fouls} of {shots}"
    );
}
