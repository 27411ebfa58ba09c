//! The Spring, Rod and String tools: a drag joins two bodies, or a body and a fixed point.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, NextBall, Sketch, pick, snap};
use crate::editor::{self, Edit};
use crate::model::Counters;
use crate::model::*;
use crate::scene::nets::Net;
use crate::scene::{Ball, BodyRef, Directory, Scene};
use crate::text::rounded;

/// A new spring rings about once a second: k = μ ω².
const RINGING: f64 = 6.3;
/// The radius of a fixed point, in pixels.
const ANCHOR: f64 = 6.0;

pub struct Join {
    kind: LinkKind,
    press: DVec2,
    from: Option<Id>,
    /// Where it is tied to that body, or else where the pin will be.
    start: DVec2,
    /// The balls that a string was led across, in order.
    pulleys: Vec<Ball>,
}

/// The body at a place, and the point that a link would be tied to: the centre of a ball, unless that is
/// hinged there, or any point of another body.
fn hold(world: &mut World, at: DVec2) -> Option<(Id, DVec2)> {
    let id = pick::ball_at(world, at).or_else(|| pick::bottle_at(world, at))?;
    let is_wheel = world
        .query::<&Link>()
        .iter(world)
        .any(|link| link.kind == LinkKind::Hinge && link.ends.contains(&id));
    let ball = editor::ball(world, id).filter(|ball| ball.build.plate.is_none() && !is_wheel);
    Some((id, ball.map_or_else(|| snap::place(world, at), |ball| ball.position)))
}

impl Join {
    pub fn start(world: &mut World, kind: LinkKind, at: DVec2) -> Self {
        // The bodies stand still, so that both can be hit.
        world.resource_mut::<Playback>().waiting = true;
        let held = hold(world, at);
        let start = held.map_or_else(|| snap::place(world, at), |held| held.1);
        Self { kind, press: at, from: held.map(|held| held.0), start, pulleys: Vec::new() }
    }

    /// The body that it would end on, if any, and where. Its angle counts from straight down.
    fn end(&self, world: &mut World, at: DVec2) -> (Option<Id>, DVec2) {
        let from = self.pulleys.last().map_or(self.start, |pulley| pulley.position);
        let line = snap::Line { from, zero: DVec2::NEG_Y };
        match hold(world, at).filter(|_| !snap::has_length(world)) {
            Some((id, point)) => {
                line.end_near(world, point, true);
                (Some(id), point)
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
            let wheel = under
                .and_then(|id| editor::ball(world, id))
                .filter(|ball| ball.build.plate.is_none());
            self.pulleys.extend(
                wheel.filter(|wheel| self.pulleys.iter().all(|known| known.id != wheel.id)),
            );
        }
    }

    fn held(&mut self, world: &mut World, at: DVec2) {
        let (over, (to, end)) =
            (self.pulleys.iter().map(|ball| ball.position), self.end(world, at));
        let is_loose = self.from.is_none() && to.is_none() && pick::is_drag(world, self.start, end);
        let bob = Ball { position: end, ..world.resource::<NextBall>().0.clone() };
        let mut sketch = world.resource_mut::<Sketch>();
        sketch.line = [self.start].into_iter().chain(over).chain([end]).collect();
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
        self.pulleys.retain(|wheel| wheel.id != to);
        // Two fixed points would make nothing, so a drag through empty space ends in a new ball. So does a
        // string that hangs from a pulley.
        let hangs = self.pulleys.last().is_some_and(|wheel| at.y < wheel.position.y);
        let loose = if self.from.is_some() && !hangs {
            anchor(world, at)
        } else {
            Ball { position: at, ..world.resource::<NextBall>().0.clone() }
        };
        let mut scene = Scene::capture(world);
        let ends = [(self.from, anchor(world, self.start)), (to, loose)].map(|(id, new)| {
            id.unwrap_or_else(|| {
                let id = Id(next.ball + net.balls.len() as u32);
                net.balls.push(Ball { id: Some(id), ..new });
                id
            })
        });
        scene.balls.extend(net.balls.iter().cloned());
        let mut link = Link { ends, ..Link::of_kind(self.kind) };
        let ends = Directory::of(&scene).ends(&link);
        link.anchors = [ends[0].pose().own(self.start), ends[1].pose().own(at)];
        if self.kind == LinkKind::Spring {
            let masses = ends.iter().filter_map(|end| match *end {
                BodyRef::Ball(ball) if !ball.is_fixed() => Some(ball.mass),
                BodyRef::Bottle(bottle, _) if bottle.free => {
                    Some(bottle.shell(scene.world.thickness).mass)
                }
                _ => None,
            });
            let inverse_mass = masses.map(f64::recip).reduce(|a, b| a + b);
            link.stiffness = rounded(
                inverse_mass.map_or(world.resource::<NextBall>().mass, f64::recip)
                    * RINGING
                    * RINGING,
                2,
            );
        }
        let wheels: Vec<BodyRef> = self.pulleys.iter().map(BodyRef::Ball).collect();
        net.links.push(link.strung(ends, &wheels, &[]));
        if editor::edit(world, Edit::AddNet(net)) {
            world.insert_resource(Selection::of([Item::Link(Id(next.link))]));
        }
    }
}
