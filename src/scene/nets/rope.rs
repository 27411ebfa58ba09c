//! A rope: a row of knots.

use bevy::math::DVec2;

use super::{Fabric, Net, Weave};
use crate::model::{Id, Link, LinkKind, Look, Rgb};
use crate::scene::Ball;
use crate::text::text;

const HEMP: Rgb = [0xa9, 0x7b, 0x4b];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RopePins {
    None,
    #[default]
    Start,
    Ends,
}

#[derive(Clone, Debug)]
pub struct Rope {
    pub points: Vec<DVec2>,
    pub sag: f64,
    pub links: u64,
    pub pin: RopePins,
    pub fabric: Fabric,
}

impl Default for Rope {
    fn default() -> Self {
        Self {
            points: Vec::new(),
            sag: 0.0,
            links: 20,
            pin: RopePins::default(),
            fabric: Fabric::default(),
        }
    }
}

impl Rope {
    /// Its points, with a parabola of depth `sag` hung between each two.
    fn path(&self) -> Vec<DVec2> {
        let pieces = if self.sag == 0.0 { 1 } else { 256 };
        let hang = |ends: &[DVec2]| {
            let (from, to) = (ends[0], ends[1]);
            let shares = (1..=pieces).map(move |piece| f64::from(piece) / f64::from(pieces));
            shares.map(move |t| from.lerp(to, t) - DVec2::Y * (4.0 * self.sag * t * (1.0 - t)))
        };
        self.points
            .first()
            .copied()
            .into_iter()
            .chain(self.points.windows(2).flat_map(hang))
            .collect()
    }

    /// One more place than it has links, evenly along its path, and the distance between them.
    fn places(&self) -> (Vec<DVec2>, f64) {
        let path = self.path();
        let length: f64 = path.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
        let (spacing, mut passed, mut places) = (length / self.links as f64, 0.0, Vec::new());
        for ends in path.windows(2) {
            let run = ends[0].distance(ends[1]);
            while (places.len() as u64) < self.links && places.len() as f64 * spacing < passed + run
            {
                places.push(ends[0].lerp(ends[1], (places.len() as f64 * spacing - passed) / run));
            }
            passed += run;
        }
        places.extend(path.last());
        (places, spacing)
    }
}

impl Weave for Rope {
    fn knots(&self) -> u64 {
        self.links + 1
    }

    fn links(&self) -> u64 {
        self.links
    }

    fn weave(&self, others: &[Ball], ids: &mut dyn Iterator<Item = Id>) -> Result<Net, String> {
        let ball_at = |point: Option<&DVec2>| {
            let distance =
                |ball: &&Ball| point.map_or(f64::INFINITY, |point| ball.position.distance(*point));
            let under = others
                .iter()
                .filter(|ball| ball.build.plate.is_none() && distance(ball) <= ball.radius);
            under.min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let tied = [ball_at(self.points.first()), ball_at(self.points.last())];
        let (places, spacing) = self.places();
        let (last, radius) = (places.len() - 1, self.fabric.radius.unwrap_or(0.15 * spacing));
        if radius >= spacing {
            return Err(text!("rope-too-thick"));
        }
        let pinned = |index| match self.pin {
            RopePins::None => false,
            RopePins::Start => index == 0,
            RopePins::Ends => index == 0 || index == last,
        };
        // A ball at an end takes the place of the knots that it covers.
        let clear = |place: DVec2| {
            tied.iter().flatten().all(|ball| ball.position.distance(place) > ball.radius + radius)
        };
        let places = places.into_iter().enumerate().filter(|&(_, place)| clear(place));
        let places = places.map(|(index, place)| (place, pinned(index))).collect();
        let balls = self.fabric.knots(places, (radius, HEMP), ids);
        let knot = balls.first().ok_or_else(|| text!("rope-too-short"))?;

        let spring = self.fabric.thread(knot, self.fabric.stiffness.unwrap_or_default(), 0.1);
        let pattern = match self.fabric.stiffness {
            Some(_) => Link { look: Look::Cord, ..spring },
            None if spring.breaking_strain.is_some() || self.fabric.damping.is_some() => {
                return Err(text!("rope-not-elastic"));
            }
            None => Link { kind: LinkKind::Rod, look: Look::Cord, ..spring },
        };
        let row: Vec<&Ball> = tied[0].into_iter().chain(&balls).chain(tied[1]).collect();
        let links = row.windows(2).map(|ends| Link::between([ends[0], ends[1]], pattern.clone()));
        Ok(Net { links: links.collect(), balls })
    }
}
