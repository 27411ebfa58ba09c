//! Where the links are, and what they hold.

use bevy::ecs::system::SystemParam;
use bevy::math::{DVec2, DVec3};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::kernels::collision::grid::Circle;
use crate::kernels::geometry::Pose;
use crate::kernels::joints::route::{Route, Stop};
use crate::maths;
use crate::model::*;

/// A link where its bodies are.
pub struct PlacedLink<'a> {
    pub link: &'a Link,
    pub tension: f64,
    /// That of a joint.
    pub reaction: DVec3,
    pub bodies: [PlacedBody; 2],
    /// Its anchors. One at the centre of a ball has that ball's radius.
    pub ends: [Circle; 2],
    pub wheels: Vec<Stop>,
}

/// Vectors of three hold x, y and the angle.
#[derive(Clone, Copy, Default)]
pub struct PlacedBody {
    pub place: DVec3,
    pub motion: DVec3,
    pub radius: f64,
    is_ball: bool,
}

impl PlacedLink<'_> {
    pub fn route(&self) -> Route {
        let [first, last] = self.ends.map(|end| Stop::end(end.centre));
        if self.wheels.is_empty() {
            Route::over(&[first, last])
        } else {
            Route::over(&[&[first], &self.wheels[..], &[last]].concat())
        }
    }

    /// Along its route. Most links are straight, and need none to be found.
    pub fn length(&self) -> f64 {
        let [first, last] = self.ends;
        if self.wheels.is_empty() {
            first.centre.distance(last.centre)
        } else {
            self.route().length
        }
    }

    /// The direction of a slider.
    pub fn axis(&self) -> DVec2 {
        maths::direction(self.bodies[0].place.z)
            .rotate(self.link.settings().along.normalize_or(DVec2::X))
    }

    /// The radians that its second body has turned against its first since they were joined.
    pub fn angle(&self) -> f64 {
        self.bodies[1].place.z - self.bodies[0].place.z - self.link.settings().rest_angle
    }

    /// Of its spring: the travel of a joint, or else what it is longer than at rest.
    pub fn stretch(&self) -> f64 {
        match self.link.kind {
            LinkKind::Hinge => self.angle(),
            LinkKind::Slider => self.axis().dot(self.ends[1].centre - self.ends[0].centre),
            LinkKind::Weld | LinkKind::Gear => 0.0,
            _ => self.length() - self.link.length,
        }
    }

    /// ½ k x²
    pub fn energy(&self) -> f64 {
        if self.link.stiffness == 0.0 {
            0.0
        } else {
            self.link.stiffness * self.stretch().powi(2) / 2.0
        }
    }

    /// Its straight parts. A hinge or a weld has one of no length.
    pub fn stretches(&self) -> impl Iterator<Item = [DVec2; 2]> + use<> {
        self.route().legs.into_iter().map(|leg| leg.ends)
    }
}

type Linked<'a> = (
    &'a Id,
    &'a Position,
    &'a Velocity,
    &'a Turning,
    &'a PreviousPose,
    &'a Radius,
    Option<&'a Build>,
);

#[derive(SystemParam)]
pub struct PlacedLinks<'w, 's> {
    links: Query<'w, 's, (&'static Rank, &'static Link, &'static Tension)>,
    balls: Query<'w, 's, Linked<'static>>,
    bottles: Query<'w, 's, (&'static Bottle, &'static PreviousPose)>,
    clock: Res<'w, Clock>,
}

impl PlacedLinks<'_, '_> {
    /// With the bodies `blend` of the way through the last step.
    pub fn placed(&self, blend: f64) -> impl Iterator<Item = PlacedLink<'_>> {
        self.chosen(blend, |_| true)
    }

    /// Likewise, for some of them.
    pub fn chosen(
        &self,
        blend: f64,
        is_wanted: fn(&Link) -> bool,
    ) -> impl Iterator<Item = PlacedLink<'_>> {
        let wanted = self.links.iter().filter(move |(_, link, _)| is_wanted(link));
        let mut wanted = Rank::in_order(wanted, |link| link.0).peekable();
        let balls = self.balls.iter().map(|(id, now, velocity, turning, then, radius, build)| {
            let (place, is_ball) =
                (then.place_toward(now, turning, blend), BodyKind::of(build) == BodyKind::Ball);
            (
                *id,
                PlacedBody {
                    place,
                    motion: velocity.extend(turning.spin),
                    radius: radius.0,
                    is_ball,
                },
            )
        });
        let bottles = self.bottles.iter().map(|(bottle, then)| {
            let (base, shell) = (
                then.position.extend(then.angle).lerp(bottle.place(self.clock.time), blend),
                bottle.shell(1.0),
            );
            let place = Pose::of(base).place(shell.centre).extend(base.z);
            (
                bottle.id.unwrap_or_default(),
                PlacedBody {
                    place,
                    motion: bottle.speeds(self.clock.time),
                    radius: shell.reach,
                    is_ball: false,
                },
            )
        });
        let all = balls.chain(bottles).chain([(Id::WORLD, PlacedBody::default())]);
        let placed: HashMap<Id, PlacedBody> =
            all.take(if wanted.peek().is_none() { 0 } else { usize::MAX }).collect();
        wanted.map(move |(_, link, tension)| {
            let bodies = link.ends.map(|id| placed[&id]);
            let end = |end: usize| match (bodies[end], link.anchors[end]) {
                (body, DVec2::ZERO) => Circle {
                    centre: body.place.truncate(),
                    radius: if body.is_ball { body.radius } else { 0.0 },
                },
                (body, anchor) => {
                    Circle { centre: Pose::of(body.place).place(anchor), radius: 0.0 }
                }
            };
            let wheel = |&Pulley { ball, wrap }: &Pulley| Stop {
                centre: placed[&ball].place.truncate(),
                radius: placed[&ball].radius,
                wrap,
            };
            let wheels = link.pulleys.iter().map(wheel).collect();
            PlacedLink {
                link,
                tension: tension.mean,
                reaction: tension.reaction,
                bodies,
                ends: [0, 1].map(end),
                wheels,
            }
        })
    }
}
