//! The computer's player. It lists likely shots by geometry, plays each out on a copy of the table
//! with the same physics and the same referee, and takes the one that ends best.

use std::f64::consts::TAU;
use std::time::Duration;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::billiards::{self, HARDEST, number, struck};
use super::{aim, refereed_world};
use crate::editor::document::Document;
use crate::editor::history::History;
use crate::editor::timeline::{self, Timeline};
use crate::editor::{self, Edit, Notice};
use crate::lab::job::{Job, Progress};
use crate::maths;
use crate::model::*;
use crate::physics::{self, BodyShapes};
use crate::platform;
use crate::scene::{Ball, Random, Scene};
use crate::text::text;

/// How many pots it tries, and at what speeds in m/s and heights of the tip.
const POTS: usize = 5;
const STROKES: [(f64, f64); 3] = [(1.6, 0.0), (2.8, -0.3), (2.8, 0.3)];
/// If none of those goes in, it tries so many ways all round, at this speed.
const ESCAPES: (u32, f64) = (24, 2.5);
/// Its hand is off by up to so many radians, so that it can be beaten.
const TREMBLE: f64 = 0.004;
/// The scene seconds that it follows a shot for.
const LONGEST_SHOT: f64 = 20.0;
/// How long it shows its aim.
const AIMING: Duration = Duration::from_millis(900);

#[derive(Resource, Default)]
pub struct Opponent {
    /// The table that it is thinking about: the document, the run's branch and the balls.
    table: Option<(u64, u64, Vec<DVec2>)>,
    job: Option<Job<Option<Ball>>>,
    /// The cue ball as it is about to be struck, and when that was decided.
    pub plan: Option<(Ball, Duration)>,
}

pub fn take_turn(world: &mut World) {
    let is_due = world
        .resource::<Match>()
        .as_ref()
        .is_some_and(|game| game.awaits_shot() && game.is_computers_turn());
    // On a rewound table its shot is already on the timeline.
    if !is_due || world.resource::<Playback>().paused || timeline::has_future(world) {
        return world.insert_resource(Opponent::default());
    }
    let places = billiards::balls(world)
        .iter()
        .map(|ball| (ball.position / ball.radius * 100.0).round())
        .collect();
    let table =
        Some((world.resource::<Document>().number, world.resource::<Timeline>().branches, places));
    if world.resource::<Opponent>().table != table {
        let scene = Scene::capture(world);
        let job = Some(Job::start(async move |progress| choose(&scene, progress).await));
        world.insert_resource(Opponent { table, job, plan: None });
    }
    let now = world.resource::<Time<Real>>().elapsed();
    let mut opponent = world.resource_mut::<Opponent>();
    match Job::collect(&mut opponent.job) {
        Some(Some(cue)) => opponent.plan = Some((cue, now)),
        Some(None) => return pass(world),
        None => {}
    }
    if let Some((cue, _)) = opponent.plan.take_if(|plan| now > plan.1 + AIMING) {
        world.resource_mut::<History>().join_gesture();
        billiards::shoot(world, cue);
    }
}

fn pass(world: &mut World) {
    if let Some(game) = world.resource::<Match>().0.clone() {
        editor::edit(world, Edit::Game(Game { turn: 1, in_hand: true, call: Call::Fair, ..game }));
        Notice::inform(world, text!("computer-passes"));
    }
}

/// The cue ball, placed and struck. There is none if it has nowhere to go.
pub async fn choose(scene: &Scene, progress: &Progress) -> Option<Ball> {
    let (game, mut world) = (scene.game.as_ref()?, refereed_world());
    scene.clone().spawn(&mut world);
    world.run_system_cached(physics::rebuild_walls).ok()?;
    let best_of = async |shots: Vec<Ball>| {
        let mut worths = Vec::new();
        let play = async |shot: u64| worth(scene, &shots[shot as usize], progress).await;
        let take = |_, worth| {
            worths.push(worth);
            true
        };
        platform::in_order(shots.len() as u64, play, take).await;
        worths.into_iter().zip(shots).rev().max_by(|a, b| a.0.total_cmp(&b.0))
    };
    let pot = best_of(pots(&world, scene, game)).await;
    let goes_in = pot.as_ref().is_some_and(|pot| pot.0 > 0.0);
    let escape = if goes_in { None } else { best_of(escapes(&world, scene, game)).await };
    let (_, cue) = escape.into_iter().chain(pot).max_by(|a, b| a.0.total_cmp(&b.0))?;
    let tremble = maths::direction(
        TREMBLE * Random::new(scene.about.seed ^ scene.clock.collisions).in_disc().x,
    );
    Some(Ball { velocity: tremble.rotate(cue.velocity), roll: tremble.rotate(cue.roll), ..cue })
}

fn targets<'a>(scene: &'a Scene, game: &'a Game) -> impl Iterator<Item = &'a Ball> {
    let on_table: Vec<u64> =
        scene.balls.iter().filter_map(|ball| number(&ball.appearance.name)).collect();
    let is_legal = move |ball: &&Ball| {
        number(&ball.appearance.name).is_some_and(|ball| game.may_strike(ball, &on_table))
    };
    scene.balls.iter().filter(is_legal)
}

/// The easiest shots that send a ball straight to a pocket.
fn pots(world: &World, scene: &Scene, game: &Game) -> Vec<Ball> {
    let (walls, mut pots) = (&world.resource::<BodyShapes>().walls, Vec::new());
    for (target, pocket) in targets(scene, game)
        .flat_map(|ball| scene.tabletop.pockets.iter().map(move |pocket| (ball, pocket)))
    {
        let (line, run) = (pocket.position - target.position).normalize_and_length();
        let behind =
            || billiards::cue_ball_at(&scene.balls, target.position - line * 8.0 * target.radius);
        let cue = billiards::cue_ball(&scene.balls)
            .filter(|_| !game.in_hand)
            .cloned()
            .unwrap_or_else(behind);
        let ghost = target.position - line * (target.radius + cue.radius);
        let (way, approach) = (ghost - cue.position).normalize_and_length();
        let reaches = aim::sight(&cue, way, &scene.balls, walls)
            .struck
            .is_some_and(|ball| ball.id == target.id);
        let others: Vec<Ball> =
            scene.balls.iter().filter(|ball| ball.id != cue.id).cloned().collect();
        let drops = aim::sight(target, line, &others, walls).ghost.distance(target.position)
            > run - 1.5 * pocket.radius;
        if reaches
            && drops
            && way.dot(line) > 0.25
            && (!game.in_hand || billiards::has_room(world, &scene.balls, &cue))
        {
            // An error in aim grows with both distances, and with the thinness of the cut.
            pots.push(((approach + 0.2) * (run + 0.2) / way.dot(line).powi(2), cue, way));
        }
    }
    pots.sort_by(|a, b| a.0.total_cmp(&b.0));
    let strokes = |(_, cue, way): &(f64, Ball, DVec2)| {
        STROKES.map(|(speed, height)| struck(cue, way * speed, DVec2::Y * height))
    };
    pots.iter().take(POTS).flat_map(strokes).collect()
}

/// Straight at each ball that it may strike, and then all round, to find one off the cushions.
fn escapes(world: &World, scene: &Scene, game: &Game) -> Vec<Ball> {
    let around = |count: u32| {
        (0..count).map(move |turn| maths::direction(TAU * f64::from(turn) / f64::from(count)))
    };
    let places = targets(scene, game)
        .flat_map(|ball| around(12).map(|way| ball.position + way * 6.0 * ball.radius));
    let free = || {
        places
            .map(|place| billiards::cue_ball_at(&scene.balls, place))
            .find(|cue| billiards::has_room(world, &scene.balls, cue))
    };
    let Some(cue) = billiards::cue_ball(&scene.balls).cloned().or_else(free) else {
        return Vec::new();
    };
    let speed = if game.call == Call::Start { HARDEST } else { ESCAPES.1 };
    let straight =
        targets(scene, game).map(|ball| (ball.position - cue.position).normalize_or(DVec2::X));
    straight
        .chain(around(ESCAPES.0))
        .take(ESCAPES.0 as usize)
        .map(|way| struck(&cue, way * speed, DVec2::ZERO))
        .collect()
}

/// Plays a shot to its end. Keeping the turn is worth more than zero, and a foul less.
async fn worth(scene: &Scene, cue: &Ball, progress: &Progress) -> f64 {
    let (mut trial, mut world) = (scene.clone(), refereed_world());
    let Some(before) = trial.game.clone() else { return 0.0 };
    let next_id = trial.balls.iter().filter_map(|ball| ball.id).max().map_or(0, |last| last.0 + 1);
    trial.balls.retain(|ball| ball.id != cue.id);
    trial.balls.push(Ball { id: cue.id.or(Some(Id(next_id))), ..cue.clone() });
    // A coarser step than the game's own is near enough, and several times as quick.
    (trial.game, trial.solver.step, trial.solver.substeps) =
        (Some(before.in_play(0.0)), 0.05, Some(5));
    let steps = LONGEST_SHOT / trial.solver.step;
    trial.spawn(&mut world);
    let is_moving = |world: &World| {
        world.resource::<Match>().as_ref().is_some_and(|game| game.call == Call::Moving)
    };
    for _ in 0..steps as u32 {
        platform::pause().await;
        if !is_moving(&world) || !progress.is_wanted() || physics::step(&mut world).is_err() {
            break;
        }
    }
    let after = Scene::capture(&mut world);
    let Some(game) = &after.game else { return 0.0 };
    match game.call {
        Call::Won => 100.0,
        Call::Lost => -100.0,
        // Among pots, it prefers those that leave it another.
        Call::Fair if game.turn == before.turn => {
            10.0 + pots(&world, &after, game).len() as f64 / STROKES.len() as f64
        }
        Call::Fair => 0.0,
        _ => -10.0,
    }
}
