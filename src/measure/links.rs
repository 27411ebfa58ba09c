//! Where the links are, and what they hold.

use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::kernels::collision::grid::Circle;
use crate::kernels::joints::span::{Pulley, Span};
use crate::model::*;

/// A link where its balls are.
pub struct PlacedLink<'a> {
    pub link: &'a Link,
    pub tension: f64,
    pub ends: [Circle; 2],
    pub pulley: Option<Circle>,
}

impl PlacedLink<'_> {
    pub fn span(&self) -> Span {
        let pulley = self.pulley.map(|wheel| Pulley { wheel, wrap: self.link.wrap });
        Span::between(self.ends.map(|end| end.centre), pulley)
    }

    pub fn stretch(&self) -> f64 {
        self.span().length - self.link.length
    }

    /// ½ k x²
    pub fn energy(&self) -> f64 {
        self.link.stiffness * self.stretch().powi(2) / 2.0
    }

    /// Its straight parts, each from one end.
    pub fn stretches(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let (span, ends) = (self.span(), self.ends.map(|end| end.centre));
        let arms = span.arms.map(|arms| {
            [0, 1].map(|end| [ends[end], ends[end] + span.directions[end] * arms[end]])
        });
        arms.into_iter().flatten().chain(arms.is_none().then_some(ends))
    }
}

#[derive(SystemParam)]
pub struct Links<'w, 's> {
    links: Query<'w, 's, (&'static Link, &'static Tension)>,
    balls: Query<'w, 's, (&'static Id, &'static Position, &'static PreviousPose, &'static Radius)>,
}

impl Links<'_, '_> {
    /// With the balls `blend` of the way through the last step.
    pub fn placed(&self, blend: f64) -> impl Iterator<Item = PlacedLink<'_>> {
        let linked = self.balls.iter().take(if self.links.is_empty() { 0 } else { usize::MAX });
        let circles: HashMap<Id, Circle> = linked
            .map(|(id, now, then, radius)| {
                (*id, Circle { centre: then.toward(now, blend), radius: radius.0 })
            })
            .collect();
        self.links.iter().map(move |(link, tension)| PlacedLink {
            link,
            tension: tension.mean,
            ends: link.ends.map(|id| circles[&id]),
            pulley: link.pulley.map(|id| circles[&id]),
        })
    }
}
