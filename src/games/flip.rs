//! The bottle flip. A throw gives the bottle and its water one rigid motion, and the rest is physics.

use std::f64::consts::TAU;

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use crate::editor::{self, Edit, Rework, history, timeline};
use crate::maths;
use crate::measure::Recording;
use crate::model::*;
use crate::scene::Scene;
use crate::scene::filling::Contents;
use crate::text::rounded;

/// A bottle stands if it leans by fewer degrees than this.
const UPRIGHT: f64 = 2.0;
/// One that comes down within so many degrees of upright was turned well.
const NEARLY_UPRIGHT: f64 = 15.0;
/// It has come to rest when it turns by fewer degrees a second, and moves by fewer of its heights.
const STILL: (f64, f64) = (10.0, 0.05);
/// In units of √(height / g): no throw is judged sooner, and every one by then.
const WAIT: (f64, f64) = (9.0, 30.0);
/// A flick as long as the bottle is high gives this speed, in units of √(g · height), and sideways
/// this spin in radians per √(height / g).
const FLICK: (f64, f64) = (1.2, 4.0);
/// The most heights that a flick counts for, sideways and upward.
const LONGEST: DVec2 = DVec2::new(1.5, 2.5);
/// In a full bottle.
const PARTICLES: f64 = 900.0;

/// The bottle that is played with.
pub fn bottle(world: &mut World) -> Option<Bottle> {
    world
        .query::<(&Rank, &Bottle)>()
        .iter(world)
        .min_by_key(|bottle| bottle.0)
        .map(|bottle| bottle.1.clone())
}

/// √(height / g), the time by which a throw at any scale is measured.
fn beat(bottle: &Bottle, world: &WorldSettings) -> f64 {
    (bottle.size.y / world.gravity.length().max(0.1)).sqrt()
}

/// The velocity and the spin that a flick gives. Its height throws, and its lean spins.
pub fn motion_of(flick: DVec2, bottle: &Bottle, world: &WorldSettings) -> DVec3 {
    let (flick, beat) =
        ((flick / bottle.size.y).clamp(-LONGEST.with_y(0.0), LONGEST), beat(bottle, world));
    DVec3::new(0.0, FLICK.0 * flick.y * bottle.size.y / beat, -FLICK.1 * flick.x / beat)
}

pub fn fill(world: &mut World) -> f64 {
    let mut water = world.query::<&Parcel>();
    bottle(world).map_or(0.0, |bottle| {
        let area: f64 = water
            .iter(world)
            .filter(|parcel| parcel.bottle == bottle.id)
            .map(|parcel| parcel.area)
            .sum();
        rounded(area / crate::kernels::polygon::area(&bottle.inside()), 3).min(1.0)
    })
}

/// Stands the bottle at home with this fill, and throws it if there is a motion.
pub fn launch(world: &mut World, fill: f64, motion: Option<DVec3>) {
    editor::as_move(world, |world| throw(world, fill, motion));
}

fn throw(world: &mut World, fill: f64, motion: Option<DVec3>) {
    let (Some(game), Some(bottle)) = (world.resource::<Match>().0.clone(), bottle(world)) else {
        return;
    };
    let (beads, particles) =
        (Scene::capture(world).contents(&bottle).beads, (PARTICLES * fill).ceil().max(1.0) as u64);
    let contents = Contents { fill, particles: Some(particles), beads };
    let throw = Rework::Throw {
        bottle: bottle.id.unwrap_or_default(),
        from: game.home,
        contents,
        motion: motion.unwrap_or_default(),
    };
    // The plots' ghost is the last throw, and not the wait before or since.
    let Recording { traces, ghosts, .. } = world.resource();
    let last_throw = if game.call == Call::Start { ghosts } else { traces }.clone();
    history::remember_start(world);
    world.resource_mut::<Playback>().paused = false;
    if editor::edit(world, Edit::Rework(throw)) {
        world.resource_mut::<Recording>().ghosts = last_throw;
        // To catch a throw in the air is to lose it.
        let game = Game { streak: if game.call == Call::Moving { 0 } else { game.streak }, ..game };
        let game = match motion {
            Some(_) => game.in_play(world.resource::<Clock>().time),
            None => Game { call: Call::Start, ..game },
        };
        editor::edit(world, Edit::Game(game));
    }
}

/// What a throw that did not stand lacked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Miss {
    /// By so many degrees, when it came down.
    TooLittleTurn(f64),
    TooMuchTurn(f64),
    /// It came down on its base.
    Toppled,
}

impl Miss {
    pub fn of(shot: &Shot) -> Option<Self> {
        let turned = shot.landing_angle?.abs();
        let excess = (turned - TAU * (turned / TAU).round().max(1.0)).to_degrees();
        Some(match excess {
            _ if excess.abs() <= NEARLY_UPRIGHT => Self::Toppled,
            ..0.0 => Self::TooLittleTurn(-excess),
            _ => Self::TooMuchTurn(excess),
        })
    }
}

/// Shows the last throw again, in slow motion.
pub fn replay(world: &mut World) {
    let Some(thrown) = world.resource::<Match>().as_ref().map(|game| game.shot.time) else {
        return;
    };
    timeline::rewind(world, thrown + world.resource::<SolverSettings>().step);
    let mut playback = world.resource_mut::<Playback>();
    (playback.paused, playback.is_replaying) = (false, true);
}

/// Time stops once a throw is judged, so that the plots and the replay hold that throw alone.
pub(super) fn pause_at_verdict(
    game: Res<Match>,
    mut playback: ResMut<Playback>,
    mut was_flying: Local<bool>,
) {
    let call = game.as_ref().as_ref().filter(|game| !game.is_billiards()).map(|game| game.call);
    if std::mem::replace(&mut *was_flying, call == Some(Call::Moving))
        && matches!(call, Some(Call::Won | Call::Lost))
    {
        (playback.paused, playback.is_replaying) = (true, false);
    }
}

pub(super) fn watch(
    bottles: Query<(&Rank, &Bottle)>,
    (clock, world, solver): (Res<Clock>, Res<WorldSettings>, Res<SolverSettings>),
    mut game: ResMut<Match>,
) {
    let is_flying =
        |game: &&mut Game| game.kind == GameKind::BottleFlip && game.call == Call::Moving;
    let Some(game) = game.as_mut().0.as_mut().filter(is_flying) else { return };
    let Some((_, bottle)) = bottles.iter().min_by_key(|bottle| bottle.0) else { return };
    let (motion, waited) = (&bottle.motion, (clock.time - game.shot.time) / beat(bottle, &world));
    if game.shot.landing_angle.is_none() && motion.velocity.y < 0.0 {
        let heights = bottle.outline(clock.time).into_iter().map(|point| point.y - game.home.y);
        let is_landing = heights.fold(f64::INFINITY, f64::min) < -motion.velocity.y * solver.step;
        game.shot.landing_angle = is_landing.then(|| maths::storable(motion.angle));
    }
    let turns = (motion.angle / TAU).round();
    let lean = (motion.angle - TAU * turns).abs().to_degrees();
    // One that only hangs on its edge for a moment has not come to rest.
    let is_flat = !(UPRIGHT..60.0).contains(&lean);
    let is_still = is_flat
        && motion.spin.abs().to_degrees() < STILL.0
        && motion.velocity.length() < STILL.1 * bottle.size.y;
    if waited > WAIT.1 || (waited > WAIT.0 && is_still) {
        let has_landed = turns != 0.0 && lean < if is_still { UPRIGHT } else { 5.0 * UPRIGHT };
        (game.call, game.streak) =
            if has_landed { (Call::Won, game.streak + 1) } else { (Call::Lost, 0) };
        game.best = game.best.max(game.streak);
    }
}
