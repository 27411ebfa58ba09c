//! The Play tool: the cue at a billiard table, and the flick that throws a bottle.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, InputClaims, Pointer, Tool};
use crate::editor::{Notice, timeline};
use crate::games::billiards::{self, HARDEST};
use crate::games::opponent::Opponent;
use crate::games::{aim, flip};
use crate::model::*;
use crate::scene::Ball;
use crate::text::text;

/// The pixels that the cue is drawn back by for the hardest shot, and under which it is no shot.
const DRAW: (f64, f64) = (220.0, 6.0);

/// What the player is about to do, for drawing.
#[derive(Resource, Default)]
pub enum Intent {
    #[default]
    None,
    /// Putting the cue ball down, and whether there is room.
    Place(Ball, bool),
    Aim(Aim),
    /// From, to, and the motion that it gives.
    Flick(DVec2, DVec2, DVec3),
}

pub struct Aim {
    pub cue: Ball,
    pub way: DVec2,
    pub speed: f64,
    pub ghost: DVec2,
    /// The way that a ball that is struck there leaves.
    pub onward: Option<DVec2>,
}

fn aiming(world: &mut World, cue: Ball, way: DVec2, speed: f64) -> Intent {
    let balls = billiards::balls(world);
    let sight =
        aim::sight(&cue, way, &balls, &world.resource::<crate::physics::BodyShapes>().walls);
    Intent::Aim(Aim {
        cue,
        way,
        speed,
        ghost: sight.ghost,
        onward: sight.struck.map(|_| sight.normal),
    })
}

/// What a press at a place on a billiard table would begin.
fn intent_at(world: &mut World, at: DVec2) -> Intent {
    let Some(game) = world
        .resource::<Match>()
        .0
        .clone()
        .filter(|game| game.awaits_shot() && !game.is_computers_turn())
    else {
        return Intent::None;
    };
    let balls = billiards::balls(world);
    match billiards::cue_ball(&balls).filter(|_| !game.in_hand) {
        Some(cue) => aiming(world, cue.clone(), (at - cue.position).normalize_or(DVec2::X), 0.0),
        None => {
            let cue = billiards::cue_ball_at(&balls, at);
            let has_room = billiards::has_room(world, &balls, &cue);
            Intent::Place(cue, has_room)
        }
    }
}

/// Shows the aim of the pointer or of the computer, while no drag is under way.
pub fn hover(world: &mut World) {
    let pixel = world.resource::<Pointer>().over_scene(world.resource::<InputClaims>());
    let intent = match (world.resource::<Opponent>().plan.clone(), pixel) {
        (Some((cue, _)), _) => {
            let (way, speed) = cue.velocity.normalize_and_length();
            aiming(world, cue, way, speed)
        }
        (None, Some(pixel)) if *world.resource::<Tool>() == Tool::Play => {
            intent_at(world, world.resource::<Viewport>().place_at(pixel))
        }
        _ => Intent::None,
    };
    world.insert_resource(intent);
}

pub fn press(world: &mut World, at: DVec2) -> Option<Box<dyn Drag>> {
    if !world.resource::<Match>().as_ref()?.is_billiards() {
        // A press during a replay skips to its end, so that the throw keeps its result.
        if world.resource::<Playback>().is_replaying && timeline::has_future(world) {
            timeline::seek(world, f64::INFINITY);
            return None;
        }
        let (fill, game) = (flip::fill(world), world.resource::<Match>().0.clone()?);
        if game.is_over() {
            flip::launch(world, fill, None);
        }
        return (game.call != Call::Moving).then(|| Box::new(Flick { press: at, fill }) as _);
    }
    match intent_at(world, at) {
        Intent::Aim(Aim { cue, way, .. }) => return Some(Box::new(Stroke { cue, way, press: at })),
        Intent::Place(cue, true) => billiards::place(world, cue),
        Intent::Place(..) => Notice::inform(world, text!("no-room-for-cue-ball")),
        Intent::None | Intent::Flick(..) => {}
    }
    None
}

/// The press fixes the aim, and the drag from there draws the cue back.
struct Stroke {
    cue: Ball,
    way: DVec2,
    press: DVec2,
}

impl Stroke {
    /// It grows as the square of the draw, which leaves room for gentle shots.
    fn speed(&self, world: &World, at: DVec2) -> f64 {
        let pixels = at.distance(self.press) * world.resource::<Viewport>().pixels_per_metre;
        if pixels < DRAW.1 {
            0.0
        } else {
            (0.02 + 0.98 * (pixels / DRAW.0).min(1.0).powi(2)) * HARDEST
        }
    }
}

impl Drag for Stroke {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let intent = aiming(world, self.cue.clone(), self.way, self.speed(world, at));
        world.insert_resource(intent);
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let (speed, tip) =
            (self.speed(world, at), world.resource::<Match>().as_ref().map(|game| game.tip));
        let cue = self.cue.id.and_then(|id| crate::editor::ball(world, id));
        if let (Some(cue), Some(tip), true) = (cue, tip, speed > 0.0) {
            billiards::shoot(world, billiards::struck(&cue, self.way * speed, tip));
        }
    }
}

struct Flick {
    press: DVec2,
    fill: f64,
}

impl Flick {
    fn motion(&self, world: &mut World, at: DVec2) -> Option<DVec3> {
        let (bottle, is_drag) = (flip::bottle(world)?, super::pick::is_drag(world, self.press, at));
        Some(flip::motion_of(at - self.press, &bottle, world.resource()))
            .filter(|motion| is_drag && motion.y > 0.0)
    }
}

impl Drag for Flick {
    fn held(&mut self, world: &mut World, at: DVec2) {
        let intent = self
            .motion(world, at)
            .map_or(Intent::None, |motion| Intent::Flick(self.press, at, motion));
        world.insert_resource(intent);
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        if let Some(motion) = self.motion(world, at) {
            flip::launch(world, self.fill, Some(motion));
        }
    }
}
