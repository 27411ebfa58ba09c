//! The Spring, Rod and String tools: a drag joins two balls, or a ball and a fixed point.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, Sketch, pick, snap};
use crate::editor::{self, Edit};
use crate::model::*;
use crate::scene::Ball;
use crate::scene::nets::Net;
use crate::scene::spawn::Counters;
use crate::text::rounded;

/// A new spring rings about once a second: k = μ ω².
const RINGING: f64 = 6.3;
/// The radius of a fixed point, in pixels.
const ANCHOR: f64 = 6.0;

pub struct Join {
    kind: LinkKind,
    press: DVec2,
    from: Option<Id>,
    /// The centre of that ball, or else where the pin will be.
    start: DVec2,
    /// The last pinned ball that a string was led across.
    pulley: Option<Ball>,
}

impl Join {
    pub fn start(world: &mut World, kind: LinkKind, at: DVec2) -> Self {
        // The balls stand still, so that both can be hit.
        world.resource_mut::<Playback>().waiting = true;
        let from = pick::ball_at(world, at);
        let centre = from.and_then(|id| editor::ball(world, id)).map(|ball| ball.position);
        let start = centre.unwrap_or_else(|| snap::place(world, at));
        Self { kind, press: at, from, start, pulley: None }
    }

    /// The ball that it would end on, if any, and where. Its angle counts from straight down.
    fn end(&self, world: &mut World, at: DVec2) -> (Option<Id>, DVec2) {
        let ball = pick::ball_at(world, at).filter(|_| !snap::has_length(world));
        let centre = ball.and_then(|id| editor::ball(world, id)).map(|ball| ball.position);
        let from = self.pulley.as_ref().map_or(self.start, |pulley| pulley.position);
        let line = snap::Line { from, zero: DVec2::NEG_Y };
        match centre {
            Some(centre) => {
                line.end_near(world, centre, true);
                (ball, centre)
            }
            None => (None, line.end(world, at, &Selection::default())),
        }
    }
}

/// A small pin that takes part in nothing.
fn anchor(world: &World, position: DVec2) -> Ball {
    let roles = Roles {
        pinned: true,
        feels_gravity: false,
        attracts: false,
        collides: false,
        hits_walls: false,
    };
    let radius = rounded(world.resource::<Viewport>().metres(ANCHOR), 1);
    Ball { position, radius, mass: world.resource::<NextBall>().mass, roles, ..default() }
}

impl Drag for Join {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        if self.kind == LinkKind::String {
            let under = pick::ball_at(world, to).filter(|&id| Some(id) != self.from);
            let pinned =
                under.and_then(|id| editor::ball(world, id)).filter(|ball| ball.roles.pinned);
            self.pulley = pinned.or(self.pulley.take());
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let (over, (to, end)) =
            (self.pulley.as_ref().map(|ball| ball.position), self.end(world, at));
        let is_loose = self.from.is_none() && to.is_none() && pick::is_drag(world, self.start, end);
        let bob = Ball { position: end, ..world.resource::<NextBall>().0.clone() };
        let mut sketch = world.resource_mut::<Sketch>();
        sketch.line = [Some(self.start), over, Some(end)].into_iter().flatten().collect();
        sketch.ghost = is_loose.then_some(bob);
    }

    fn takes_figures(&self) -> bool {
        true
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let is_click = !pick::is_drag(world, self.press, at) && !snap::has_length(world);
        let (to, at) = self.end(world, at);
        if is_click || (to.is_some() && to == self.from) {
            pick::select_at(world, self.press);
            return;
        }
        let (next, mut net) = (*world.resource::<Counters>(), Net::default());
        // Two fixed points would make nothing, so a drag through empty space ends in a new ball.
        let loose = match self.from {
            Some(_) => anchor(world, at),
            None => Ball { position: at, ..world.resource::<NextBall>().0.clone() },
        };
        let ends = [(self.from, anchor(world, self.start)), (to, loose)].map(|(id, new)| {
            id.and_then(|id| editor::ball(world, id)).unwrap_or_else(|| {
                let ball = Ball { id: Some(Id(next.ball + net.balls.len() as u32)), ..new };
                net.balls.push(ball.clone());
                ball
            })
        });
        let mut pattern = Link { kind: self.kind, ..default() };
        if self.kind == LinkKind::Spring {
            let inverse_mass: f64 =
                ends.iter().filter(|ball| !ball.roles.pinned).map(|ball| ball.mass.recip()).sum();
            let mass = if inverse_mass > 0.0 { inverse_mass.recip() } else { ends[0].mass };
            pattern.stiffness = rounded(mass * RINGING * RINGING, 2);
        }
        net.links.push(match self.pulley.as_ref().filter(|ball| ball.id != to) {
            Some(pulley) => Link::over(pulley, None, ends.each_ref(), pattern),
            None => Link::between(ends.each_ref(), pattern),
        });
        if editor::edit(world, Edit::AddNet(net)) {
            world.insert_resource(Selection::of([Item::Link(Id(next.link))]));
        }
    }
}
