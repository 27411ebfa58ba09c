//! The Spring, Rod and String tools: a drag joins two balls, or a ball and a fixed point.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, Sketch, pick};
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
    /// The last pinned ball that a string was led across.
    pulley: Option<Ball>,
}

impl Join {
    pub fn start(world: &mut World, kind: LinkKind, at: DVec2) -> Self {
        // The balls stand still, so that both can be hit.
        world.resource_mut::<Playback>().waiting = true;
        Self { kind, press: at, from: pick::ball_at(world, at), pulley: None }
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
        let from = self
            .from
            .and_then(|id| editor::ball(world, id))
            .map_or(self.press, |ball| ball.position);
        let over = self.pulley.as_ref().map(|ball| ball.position);
        world.resource_mut::<Sketch>().line =
            [Some(from), over, Some(at)].into_iter().flatten().collect();
    }

    fn released(&mut self, world: &mut World, at: DVec2) {
        let to = pick::ball_at(world, at);
        if !pick::is_drag(world, self.press, at) || (to.is_some() && to == self.from) {
            pick::select_at(world, self.press);
            return;
        }
        let (next, mut net) = (*world.resource::<Counters>(), Net::default());
        // Two fixed points would make nothing, so a drag through empty space ends in a new ball.
        let loose = match self.from {
            Some(_) => anchor(world, at),
            None => Ball { position: at, ..world.resource::<NextBall>().0.clone() },
        };
        let ends = [(self.from, anchor(world, self.press)), (to, loose)].map(|(id, new)| {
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
            world.insert_resource(Selection(Some(Item::Link(Id(next.link)))));
        }
    }
}
