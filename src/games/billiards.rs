//! The cue, and the referee's watch over a shot. Balls are known by their names: `cue`, and `1` to `15`.

use std::sync::LazyLock;

use bevy::math::DVec2;
use bevy::prelude::*;

use super::eight_ball;
use crate::editor::{self, Edit, history};
use crate::maths;
use crate::model::*;
use crate::physics::BodyShapes;
use crate::scene::spawn::BallParts;
use crate::scene::{Ball, Source, built_in};

pub const CUE_BALL: &str = "cue";
/// That of a hard break, in m/s.
pub const HARDEST: f64 = 9.0;
/// A shot is over once no ball moves or rolls by so many radii a second.
const STILL: f64 = 1e-3;

static USUAL_RACK: LazyLock<Vec<Ball>> = LazyLock::new(|| {
    let text = built_in::find("eight-ball").expect("it is built in");
    Source::new("eight-ball", text).load().expect("a built-in scene is valid").balls
});

/// Of an object ball.
pub fn number(name: &str) -> Option<u64> {
    name.parse().ok().filter(|number| (1..=15).contains(number))
}

/// The colour that a ball of this number usually has.
pub fn usual_color(ball: u64) -> Option<Rgb> {
    USUAL_RACK.iter().find(|each| number(&each.appearance.name) == Some(ball))?.appearance.color
}

/// All the balls on the table, in the scene's order.
pub fn balls(world: &mut World) -> Vec<Ball> {
    world.query::<BallParts>().iter(world).sort::<&Rank>().map(|ball| ball.record()).collect()
}

pub fn cue_ball(balls: &[Ball]) -> Option<&Ball> {
    balls.iter().find(|ball| ball.appearance.name == CUE_BALL)
}

/// The cue ball at rest at a place. One that has been potted is made again, like the others.
pub fn cue_ball_at(balls: &[Ball], position: DVec2) -> Ball {
    let made = || {
        let usual = cue_ball(&USUAL_RACK).expect("a rack has a cue ball");
        let like = balls.iter().find(|ball| !ball.roles.pinned).unwrap_or(usual);
        Ball { id: None, appearance: usual.appearance.clone(), ..like.clone() }
    };
    let (velocity, roll, turning) = default();
    Ball { position, velocity, roll, turning, ..cue_ball(balls).cloned().unwrap_or_else(made) }
}

/// Whether the cue ball may be put there: on the cloth, and clear of all else.
pub fn has_room(world: &World, balls: &[Ball], cue: &Ball) -> bool {
    let is_clear = |centre: DVec2, radius: f64| centre.distance(cue.position) > radius + cue.radius;
    let pockets = &world.resource::<Tabletop>().pockets;
    let bed =
        crate::kernels::geometry::Region::of_points(pockets.iter().map(|pocket| pocket.position));
    balls.iter().all(|ball| ball.id == cue.id || is_clear(ball.position, ball.radius))
        && pockets.iter().all(|pocket| is_clear(pocket.position, pocket.radius))
        && bed.is_none_or(|bed| pockets.len() < 4 || bed.contains(cue.position))
        && world.resource::<Enclosure>().is_none_or(|arena| arena.contains(cue.position))
        && !world.resource::<BodyShapes>().walls.obstruct(cue.position, cue.radius)
}

/// A blow J at a height b above the centre gives v = J / m and I ω = J b, so a roll of v b / (k r).
/// A blow to one side spins the ball on the spot in the same way.
pub fn struck(cue: &Ball, velocity: DVec2, tip: DVec2) -> Ball {
    let share = cue.inertia.share();
    let lever = if share > 0.0 { tip / share } else { DVec2::ZERO };
    let spin = maths::storable(lever.x * velocity.length() / cue.radius);
    Ball {
        velocity,
        roll: velocity * lever.y,
        turning: Turning { spin, ..cue.turning },
        ..cue.clone()
    }
}

/// Puts the cue ball on the table as it is given, and then changes the game.
fn make_move(world: &mut World, cue: Ball, change: impl FnOnce(&Game, f64) -> Game) {
    let Some(game) = world.resource::<Match>().0.clone() else { return };
    // A move is no new arrangement: a reset still goes back to the rack.
    history::remember_start(world);
    world.resource_mut::<Playback>().paused = false;
    let edit = if cue.id.is_some() { Edit::Ball(cue) } else { Edit::AddBalls(vec![cue]) };
    editor::as_move(world, |world| {
        if editor::edit(world, edit) {
            editor::edit(world, Edit::Game(change(&game, world.resource::<Clock>().time)));
        }
    });
}

/// Goes back to the scene's own rack. One that was saved or arranged in the middle of a game has
/// none, and gets the usual one.
pub fn rack(world: &mut World) {
    history::reset(world);
    let begun = world.resource::<Match>().0.clone().filter(|game| game.call != Call::Start);
    let Some(Game { kind, computer, tip, .. }) = begun else { return };
    let old = balls(world)
        .into_iter()
        .filter(|ball| ball.appearance.name == CUE_BALL || number(&ball.appearance.name).is_some());
    let old = old.filter_map(|ball| ball.id.map(Item::Ball)).collect();
    editor::as_move(world, |world| {
        if editor::edit(world, Edit::AddBalls(USUAL_RACK.clone())) {
            editor::edit(world, Edit::Remove(old));
            editor::edit(world, Edit::Game(Game { kind, computer, tip, ..default() }));
        }
    });
}

pub fn place(world: &mut World, cue: Ball) {
    make_move(world, cue, |game, _| Game { in_hand: false, ..game.clone() });
}

/// `cue` has been [`struck`].
pub fn shoot(world: &mut World, cue: Ball) {
    make_move(world, cue, Game::in_play);
}

pub(super) fn watch(
    balls: Query<(&Id, &Appearance, &Velocity, &Roll, &Radius)>,
    incidents: Res<Incidents>,
    mut game: ResMut<Match>,
) {
    let Some(game) = game.as_mut().0.as_mut().filter(|game| game.is_billiards()) else { return };
    if game.call != Call::Moving {
        // The cue ball may also be thrown into a pocket, or erased.
        game.in_hand |= !balls.iter().any(|ball| ball.1.name == CUE_BALL);
        return;
    }
    let name_of = |id: Id| {
        let potted = incidents.iter().find_map(|incident| match incident {
            Incident::Potted(ball, name) if *ball == id => Some(name.as_str()),
            _ => None,
        });
        potted
            .or_else(|| balls.iter().find(|ball| *ball.0 == id).map(|ball| ball.1.name.as_str()))
            .unwrap_or_default()
    };
    let shot = &mut game.shot;
    for incident in incidents.iter() {
        match incident {
            Incident::Struck(a, b) if shot.first.is_none() => {
                if let [CUE_BALL, other] | [other, CUE_BALL] = [*a, *b].map(name_of) {
                    shot.first = number(other);
                }
            }
            Incident::Struck(..) => {}
            Incident::Cushioned(_) => shot.cushion |= shot.first.is_some(),
            Incident::Potted(_, name) => shot.potted.push(name.clone()),
        }
    }
    if balls
        .iter()
        .all(|(.., velocity, roll, radius)| velocity.length().max(roll.length()) < STILL * radius.0)
    {
        let left: Vec<u64> = balls.iter().filter_map(|ball| number(&ball.1.name)).collect();
        eight_ball::judge(game, &left);
    }
}
