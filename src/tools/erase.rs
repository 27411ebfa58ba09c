//! The Erase tool: removes everything but bottles that its stroke touches.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, pick};
use crate::editor::{self, Edit};
use crate::kernels::geometry::Segment;
use crate::kernels::polygon;
use crate::model::Item;

pub struct Erase {
    last: DVec2,
}

impl Erase {
    /// In m.
    pub fn radius(viewport: &Viewport) -> f64 {
        viewport.metres(12.0)
    }

    pub(super) fn start(world: &mut World, at: DVec2) -> Self {
        let mut erase = Self { last: at };
        erase.moved(world, at);
        erase
    }
}

impl Drag for Erase {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        let from = std::mem::replace(&mut self.last, to);
        let (reach, stroke) = (Self::radius(world.resource()), Segment::along(&[from, to]).next());
        let distance =
            |point: DVec2| stroke.map_or(point.distance(to), |line| line.distance(point));
        let mut balls =
            pick::balls_where(world, |centre, radius| distance(centre) <= radius + reach);
        let touched = |line: Segment| {
            let ends =
                [distance(line.from), distance(line.to), line.distance(from), line.distance(to)];
            line.is_crossed(from, to) || ends.into_iter().any(|distance| distance <= reach)
        };
        let missed = pick::plates(world)
            .into_iter()
            .filter(|(_, line)| !polygon::contains(line, to) && !Segment::along(line).any(touched));
        missed.for_each(|(id, _)| balls.retain(|ball| ball.0 != id));
        let walls = pick::walls_where(world, touched).into_iter().map(Item::Wall);
        let links = pick::links_where(world, |_, line| touched(line)).into_iter().map(Item::Link);
        let water = pick::water_where(world, |centre, radius| distance(centre) <= radius + reach);
        let water = water.into_iter().map(|particle| Item::Water(particle.0));
        let balls = balls.into_iter().map(|ball| Item::Ball(ball.0));
        let instrument = pick::instrument_at(world, to).map(|each| Item::Instrument(each.id));
        let items: Vec<Item> =
            balls.chain(walls).chain(links).chain(water).chain(instrument).collect();
        if !items.is_empty() {
            editor::edit(world, Edit::Remove(items));
        }
    }

    /// Balls also roll into an eraser that is held still.
    fn held(&mut self, world: &mut World, at: DVec2) {
        self.moved(world, at);
    }
}
