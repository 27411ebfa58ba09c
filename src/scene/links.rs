//! Links as a file has them: between bodies that it names.

use std::collections::HashMap;

use bevy::math::{DVec2, DVec3};

use super::error::{advice, excerpt};
use super::field::{BallName, Ends};
use super::validate::{self, Refusal};
use super::{Ball, Scene};
use crate::kernels::geometry::Pose;
use crate::kernels::joints::route::{Route, Stop};
use crate::maths;
use crate::model::{BodyKind, Bottle, Id, Link, LinkKind, Pulley};
use crate::text::text;

#[derive(Clone, Debug, Default)]
pub struct WrittenLink {
    pub between: Ends,
    pub over: Vec<BallName>,
    pub wrap: Vec<f64>,
    /// Unset, the starting distance.
    pub length: Option<f64>,
    /// Two, or none. With these a joint needs no `at`, and its `along` is in its first body's axes.
    pub anchors: Vec<DVec2>,
    pub at: Option<DVec2>,
    pub rest_angle: Option<f64>,
    /// The rest of it.
    pub link: Link,
}

/// Whatever a link can hold.
#[derive(Clone, Copy)]
pub enum BodyRef<'a> {
    World,
    Ball(&'a Ball),
    /// With the scene's time.
    Bottle(&'a Bottle, f64),
}

impl<'a> BodyRef<'a> {
    pub fn id(self) -> Id {
        match self {
            Self::World => Id::WORLD,
            Self::Ball(Ball { id, .. }) | Self::Bottle(Bottle { id, .. }, _) => {
                id.unwrap_or_default()
            }
        }
    }

    fn name(self) -> &'a str {
        match self {
            Self::World => "",
            Self::Ball(ball) => &ball.appearance.name,
            Self::Bottle(bottle, _) => &bottle.name,
        }
    }

    /// How a message names it.
    pub fn title(self) -> String {
        match self {
            Self::Ball(ball) => ball.title(),
            _ => text!("body-numbered", id = self.id().0),
        }
    }

    /// Its centre of mass, and its angle.
    pub fn place(self) -> DVec3 {
        match self {
            Self::World => DVec3::ZERO,
            Self::Ball(ball) => ball.place(),
            Self::Bottle(bottle, time) => bottle.as_body(time, 1.0).0.extend(bottle.place(time).z),
        }
    }

    pub fn pose(self) -> Pose {
        Pose::of(self.place())
    }

    pub fn is_ball(self) -> bool {
        matches!(self, Self::Ball(ball) if ball.kind() == BodyKind::Ball)
    }

    /// Its moment of inertia, which is infinite if nothing can turn it.
    pub fn moment(self) -> f64 {
        match self {
            Self::Ball(ball) if !ball.is_fixed() => {
                ball.inertia.of_body(ball.mass, ball.radius, Some(&ball.build))
            }
            Self::Bottle(bottle, _) if bottle.free => bottle.shell(1.0).moment,
            _ => f64::INFINITY,
        }
    }
}

/// Looks bodies up by name or by id.
#[derive(Default)]
pub struct Directory<'a> {
    by_id: HashMap<Id, BodyRef<'a>>,
    by_name: HashMap<&'a str, Vec<BodyRef<'a>>>,
}

impl<'a> Directory<'a> {
    pub fn of(scene: &'a Scene) -> Self {
        let (balls, bottles) = (
            scene.balls.iter().map(BodyRef::Ball),
            scene.bottles.iter().map(|bottle| BodyRef::Bottle(bottle, scene.clock.time)),
        );
        let mut directory = Self {
            by_id: balls.clone().chain(bottles.clone()).map(|body| (body.id(), body)).collect(),
            ..Self::default()
        };
        balls
            .filter(|ball| !ball.name().is_empty())
            .for_each(|ball| directory.by_name.entry(ball.name()).or_default().push(ball));
        // A bottle yields its name to a ball, so that a scene in which they share one can still link the ball.
        for bottle in bottles.filter(|bottle| !bottle.name().is_empty()) {
            let namesakes = directory.by_name.entry(bottle.name()).or_default();
            namesakes.extend(
                (!namesakes.iter().any(|body| matches!(body, BodyRef::Ball(_)))).then_some(bottle),
            );
        }
        directory
    }

    pub fn get(&self, id: Id) -> Option<BodyRef<'a>> {
        self.by_id.get(&id).copied().or((id == Id::WORLD).then_some(BodyRef::World))
    }

    /// Those of a link of this scene.
    pub fn ends(&self, link: &Link) -> [BodyRef<'a>; 2] {
        link.ends.map(|id| self.get(id).unwrap_or(BodyRef::World))
    }

    pub fn wheels(&self, link: &Link) -> Vec<BodyRef<'a>> {
        link.pulleys.iter().filter_map(|pulley| self.get(pulley.ball)).collect()
    }

    pub(super) fn find(&self, name: &BallName) -> Result<BodyRef<'a>, String> {
        match name {
            BallName::Id(id) => {
                let found = u32::try_from(*id).ok().and_then(|id| self.by_id.get(&Id(id)));
                found.copied().ok_or_else(|| text!("link-no-id", id = id))
            }
            BallName::Name(name) => match self.by_name.get(name.as_str()).map(Vec::as_slice) {
                Some(&[body]) => Ok(body),
                Some(bodies) => {
                    Err(text!("link-shared-name", name = excerpt(name), count = bodies.len()))
                }
                None => Err(self.unknown(name)),
            },
        }
    }

    fn unknown(&self, name: &str) -> String {
        let mut known: Vec<&str> = self.by_name.keys().copied().collect();
        known.sort_unstable();
        let advice = match known.len() {
            0 => text!("link-no-names"),
            _ => advice(name, known.into_iter()),
        };
        text!("link-no-name", name = excerpt(name), advice = advice)
    }

    /// A body's name where that picks it out, and otherwise its id.
    fn name_of(&self, id: Id) -> BallName {
        let name = self.by_id[&id].name();
        match self.by_name.get(name).map(Vec::as_slice) {
            Some([body]) if body.id() == id => BallName::Name(name.to_owned()),
            _ => BallName::Id(id.0.into()),
        }
    }

    pub fn write(&self, link: &Link) -> WrittenLink {
        let mut written = WrittenLink {
            between: Ends(
                link.ends
                    .into_iter()
                    .filter(|&id| id != Id::WORLD)
                    .map(|id| self.name_of(id))
                    .collect(),
            ),
            over: link.pulleys.iter().map(|pulley| self.name_of(pulley.ball)).collect(),
            wrap: link.pulleys.iter().map(|pulley| pulley.wrap).collect(),
            length: Some(link.length),
            at: (link.kind == LinkKind::Hinge)
                .then(|| self.ends(link)[0].pose().place(link.anchors[0])),
            link: link.clone(),
            ..WrittenLink::default()
        };
        // A joint is written as a user would write it, if that reads back exactly.
        let is_plain = if link.kind.is_joint() {
            self.read(&written).is_ok_and(|read| read == *link)
        } else {
            link.anchors == [DVec2::ZERO; 2]
        };
        if !is_plain {
            (written.anchors, written.at, written.rest_angle) =
                (link.anchors.to_vec(), None, Some(link.settings().rest_angle));
        }
        written
    }

    pub fn read(&self, written: &WrittenLink) -> Result<Link, Refusal> {
        let find = |key, names: &[BallName]| {
            names
                .iter()
                .map(|name| self.find(name).map_err(|cause| (key, cause)))
                .collect::<Result<Vec<_>, _>>()
        };
        let (kind, wheels) = (written.link.kind, find("over", &written.over)?);
        let ends = match find("between", &written.between.0)?[..] {
            [a, b] => [a, b],
            [one] if kind.is_joint() => [BodyRef::World, one],
            _ => return Err(("between", text!("link-needs-two"))),
        };
        let anchors = match written.anchors[..] {
            [] => None,
            [a, b] => Some([a, b]),
            _ => return Err(("anchors", text!("anchors-not-two"))),
        };
        if !written.wrap.is_empty() && written.wrap.len() != wheels.len() && !wheels.is_empty() {
            return Err(("wrap", text!("wrap-for-each", count = wheels.len())));
        }
        let mut link = Link { anchors: anchors.unwrap_or_default(), ..written.link.clone() };
        if !kind.is_joint() {
            link = link.strung(ends, &wheels, &written.wrap);
            link.length = written.length.unwrap_or(link.length);
        } else if kind == LinkKind::Hinge && written.at.is_none() && anchors.is_none() {
            return Err(("at", text!("missing-key", key = "at")));
        } else {
            let (along, seated) = (link.settings().along, link.seated(ends, written.at));
            link = seated;
            let settings = link.joint.get_or_insert_default();
            settings.rest_angle = written.rest_angle.unwrap_or(settings.rest_angle);
            if let Some(anchors) = anchors.filter(|_| written.at.is_none()) {
                (link.anchors, settings.along) = (anchors, along);
            }
        }
        validate::link(&link, ends, &wheels)?;
        Ok(link)
    }
}

impl WrittenLink {
    pub fn of_kind(kind: LinkKind) -> Self {
        Self { link: Link::of_kind(kind), ..Self::default() }
    }
}

impl Link {
    /// A link like `pattern`, as long as the way between the centres of these balls now is.
    pub fn between(ends: [&Ball; 2], pattern: Self) -> Self {
        let length = ends[0].position.distance(ends[1].position);
        Self { ends: ends.map(|ball| ball.id.unwrap_or_default()), length, ..pattern }
    }

    /// Ties it to these bodies, and makes it as long as its way now is. It goes round the far side of each
    /// wheel, unless `wraps` are given.
    pub fn strung(mut self, ends: [BodyRef; 2], wheels: &[BodyRef], wraps: &[f64]) -> Self {
        self.ends = ends.map(BodyRef::id);
        self.pulleys = wheels.iter().map(|wheel| Pulley { ball: wheel.id(), wrap: 0.0 }).collect();
        let mut stops = self.stops(ends, wheels);
        for (index, pulley) in self.pulleys.iter_mut().enumerate() {
            let far_side = || {
                maths::storable(
                    stops[index + 1].far_side([stops[index].centre, stops[index + 2].centre]),
                )
            };
            pulley.wrap = wraps.get(index).copied().unwrap_or_else(far_side);
            stops[index + 1].wrap = pulley.wrap;
        }
        Self { length: Route::over(&stops).length, ..self }
    }

    pub fn stops(&self, ends: [BodyRef; 2], wheels: &[BodyRef]) -> Vec<Stop> {
        let [first, last] = [0, 1].map(|end| Stop::end(ends[end].pose().place(self.anchors[end])));
        let wheels = wheels.iter().zip(&self.pulleys).map(|(wheel, pulley)| Stop {
            centre: wheel.place().truncate(),
            radius: if let BodyRef::Ball(ball) = wheel { ball.radius } else { 0.0 },
            wrap: pulley.wrap,
        });
        [first].into_iter().chain(wheels).chain([last]).collect()
    }
}
