//! Links as a file has them: between balls that it names.

use std::collections::HashMap;

use super::error::{advice, excerpt};
use super::field::{BallName, Ends};
use super::{Ball, validate};
use crate::kernels::collision::grid::Circle;
use crate::kernels::joints::span::{Pulley, Span};
use crate::maths;
use crate::model::{Id, Link, LinkKind};
use crate::text::text;

#[derive(Clone, Debug, Default)]
pub struct WrittenLink {
    pub between: Ends,
    pub over: Option<BallName>,
    pub wrap: Option<f64>,
    /// Unset, the starting distance.
    pub length: Option<f64>,
    /// The rest of it.
    pub link: Link,
}

/// Looks balls up by name or by id.
pub struct Directory<'a> {
    by_id: HashMap<Id, &'a Ball>,
    by_name: HashMap<&'a str, Vec<&'a Ball>>,
}

impl<'a> Directory<'a> {
    pub fn of(balls: &'a [Ball]) -> Self {
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for ball in balls.iter().filter(|ball| !ball.appearance.name.is_empty()) {
            by_name.entry(ball.appearance.name.as_str()).or_default().push(ball);
        }
        Self {
            by_id: balls.iter().map(|ball| (ball.id.unwrap_or_default(), ball)).collect(),
            by_name,
        }
    }

    fn find(&self, name: &BallName) -> Result<&'a Ball, String> {
        match name {
            BallName::Id(id) => {
                let found = u32::try_from(*id).ok().and_then(|id| self.by_id.get(&Id(id)));
                found.copied().ok_or_else(|| text!("link-no-id", id = id))
            }
            BallName::Name(name) => match self.by_name.get(name.as_str()).map(Vec::as_slice) {
                Some([ball]) => Ok(ball),
                Some(balls) => {
                    Err(text!("link-shared-name", name = excerpt(name), count = balls.len()))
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

    /// A ball's name where that picks it out, and otherwise its id.
    fn name_of(&self, id: Id) -> BallName {
        let name = &self.by_id[&id].appearance.name;
        match self.by_name.get(name.as_str()).map(Vec::len) {
            Some(1) => BallName::Name(name.clone()),
            _ => BallName::Id(id.0.into()),
        }
    }

    pub fn write(&self, link: &Link) -> WrittenLink {
        WrittenLink {
            between: Ends(link.ends.map(|id| self.name_of(id))),
            over: link.pulley.map(|id| self.name_of(id)),
            wrap: link.pulley.map(|_| link.wrap),
            length: Some(link.length),
            link: link.clone(),
        }
    }

    /// On failure, returns the key at fault and the cause.
    pub fn read(&self, written: &WrittenLink) -> Result<Link, (&'static str, String)> {
        let [a, b] = written
            .between
            .0
            .each_ref()
            .map(|name| self.find(name).map_err(|cause| ("between", cause)));
        let ends = [a?, b?];
        let pulley = written.over.as_ref().map(|name| self.find(name));
        let pulley = pulley.transpose().map_err(|cause| ("over", cause))?;
        let mut link = match pulley {
            Some(pulley) => Link::over(pulley, written.wrap, ends, written.link.clone()),
            None => Link::between(ends, written.link.clone()),
        };
        link.length = written.length.unwrap_or(link.length);
        validate::link(&link, ends, pulley)?;
        Ok(link)
    }
}

impl WrittenLink {
    pub fn of_kind(kind: LinkKind) -> Self {
        Self { link: Link { kind, ..Link::default() }, ..Self::default() }
    }
}

impl Link {
    /// A link like `pattern`, as long as the way between these balls now is.
    pub fn between(ends: [&Ball; 2], pattern: Self) -> Self {
        let length = ends[0].position.distance(ends[1].position);
        Self { ends: ends.map(|ball| ball.id.unwrap_or_default()), length, ..pattern }
    }

    /// Likewise over a pulley, round its far side unless the `wrap` is given.
    pub fn over(pulley: &Ball, wrap: Option<f64>, ends: [&Ball; 2], pattern: Self) -> Self {
        let (wheel, places) = (
            Circle { centre: pulley.position, radius: pulley.radius },
            ends.map(|ball| ball.position),
        );
        let wrap = wrap.unwrap_or(maths::storable(Pulley::threaded(wheel, places).wrap));
        let length = Span::between(places, Some(Pulley { wheel, wrap })).length;
        Self { pulley: pulley.id, wrap, length, ..Self::between(ends, pattern) }
    }
}
