//! One of the tables that make many bodies, filled in from the window.

use bevy::math::DVec2;

use super::draft::{Draft, Table};
use super::field::{Field, Kind, Value};
use super::filling::{Filler, Resolution};
use super::{InputError, Scene, load, validate};
use crate::kernels::geometry::Region;
use crate::model::Id;
use crate::text::{round_up, rounded};

pub struct Generator {
    table: Table,
    draft: Box<Draft>,
}

impl Generator {
    /// One of each kind, with values that make something in the middle of this region.
    pub fn all(region: Region) -> Vec<Self> {
        let unit = round_up(region.size().min_element() / 40.0);
        let at = |x: f64, y: f64| {
            let place = ((region.centre() / unit).round() + DVec2::new(x, y)) * unit;
            place.map(|part| rounded(part, 12))
        };
        let suggestion = |field: &Field| match (field.key, field.slot.kind()) {
            ("position", _) => Some(Value::Vector(at(0.0, 0.0))),
            ("from", _) => Some(Value::Vector(at(-6.0, -4.0))),
            ("to", _) => Some(Value::Vector(at(6.0, 4.0))),
            ("points", _) => Some(Value::Points(vec![at(-6.0, 4.0), at(6.0, 4.0)])),
            ("spacing", _) => Some(Value::Vector(DVec2::splat(1.5 * unit))),
            ("size", Kind::Number) => Some(Value::Number(5.0 * unit)),
            ("radius", _) if !field.slot.is_optional() => Some(Value::Number(0.4 * unit)),
            ("count", _) => Some(Value::Count(30)),
            ("rows" | "columns", _) => Some(Value::Count(5)),
            _ => None,
        };
        let filled_in = |table| {
            let mut generator = Self { table, draft: Box::default() };
            for field in generator.fields() {
                field.slot.set(suggestion(&field).or(field.slot.get()));
            }
            generator
        };
        Table::GENERATORS.map(filled_in).into()
    }

    /// As a scene spells it.
    pub fn name(&self) -> &'static str {
        self.table.name()
    }

    pub fn fields(&mut self) -> Vec<Field<'_>> {
        self.draft.fields(self.table, 0)
    }

    /// The part that it would add to a scene, with ids from `first` on.
    pub fn make(&mut self, mut scene: Scene, first: Id) -> Result<Scene, InputError> {
        let name = self.name();
        let refused = |cause| InputError::new(name, cause);
        validate::fields(name, &self.fields())?;
        self.draft.check_counts().map_err(refused)?;
        let (balls, links, water) = (scene.balls.len(), scene.links.len(), scene.particles.len());
        let ids = &mut (first.0..).map(Id);
        load::generate_all(&self.draft, &mut scene, ids).map_err(|(.., cause)| refused(cause))?;
        for block in &self.draft.blocks {
            let resolution = Resolution::of_fills(&scene, &[(block.area(), block.particles)]);
            Filler::new(&mut scene, ids)
                .fill_block(block, resolution.particle_area(0))
                .map_err(refused)?;
        }
        Ok(Scene {
            balls: scene.balls.split_off(balls),
            links: scene.links.split_off(links),
            particles: scene.particles.split_off(water),
            ..Scene::default()
        })
    }
}
