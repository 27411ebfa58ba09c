//! The numbers of a scene that the window offers to vary, and what it calls them.

use bevy::prelude::*;

use crate::lab::names;
use crate::model::Subject;
use crate::scene::field::{Allowed, Field, Section, Value};
use crate::scene::{Scene, constants, excerpt};
use crate::text::text;

/// A number of the scene that can be varied.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub subject: Subject,
    /// The end of its path for `--set`, such as `velocity.x`.
    pub key: String,
    pub label: String,
    pub unit: &'static str,
    pub value: f64,
    pub allowed: Allowed,
    /// The scene's constants are listed with the world's parameters.
    pub is_constant: bool,
}

/// Those of a subject, as a reset would leave them.
pub fn parameters(scene: &Scene, subject: Subject) -> Vec<Parameter> {
    let numbers = |field: &Field| {
        let parameter = |axis: &str, value: f64| Parameter {
            subject,
            key: format!("{}.{axis}", field.spelling()).trim_end_matches('.').to_owned(),
            label: format!("{} {axis}", field.label()).trim_end().to_owned(),
            unit: field.unit,
            value,
            allowed: field.allowed,
            is_constant: field.name.is_some(),
        };
        match field.slot.get() {
            _ if field.key == "id" => vec![],
            Some(Value::Number(number)) => vec![parameter("", number)],
            Some(Value::Count(count)) => vec![parameter("", count as f64)],
            Some(Value::Vector(vector)) => vec![parameter("x", vector.x), parameter("y", vector.y)],
            Some(Value::Formula(typed)) => {
                Vec::from_iter(typed.parse().ok().map(|number| parameter("", number)))
            }
            Some(Value::Formulas(parts)) => {
                let parts = ["x", "y"].into_iter().zip(parts);
                parts
                    .filter_map(|(axis, typed)| Some(parameter(axis, typed.parse().ok()?)))
                    .collect()
            }
            None if ["restitution", "friction", "static_friction", "rolling_friction", "mass"]
                .contains(&field.key) =>
            {
                vec![parameter("", 0.5)]
            }
            _ => vec![],
        }
    };
    let of = |fields: Vec<Field>| -> Vec<Parameter> { fields.iter().flat_map(numbers).collect() };
    let found = match subject {
        Subject::World => {
            let (mut constants, mut settings) = (scene.constants.clone(), scene.world);
            let named = constants.iter_mut().map(|(name, value)| constants::field(name, value));
            Some(of(named.chain(settings.fields()).collect()))
        }
        Subject::Field(id) => scene
            .lab
            .instruments
            .iter()
            .find(|each| each.id == id)
            .map(|each| of(each.clone().fields())),
        Subject::Ball(id) => scene
            .balls
            .iter()
            .find(|ball| ball.id == Some(id))
            .map(|ball| of(ball.clone().fields())),
        Subject::Link(id) | Subject::Joint(id) => {
            scene.links.iter().find(|link| link.id == id).map(|link| of(link.clone().fields()))
        }
        Subject::Bottle(id) => {
            let bottle = scene.bottles.iter().find(|bottle| bottle.id == Some(id));
            bottle.map(|bottle| {
                [of(scene.contents(bottle).fields()), of(bottle.clone().fields())].concat()
            })
        }
        Subject::Probe(_) | Subject::Formula(_) => None,
    };
    found.unwrap_or_default()
}

impl Parameter {
    /// As `--set` takes it. `None` if the scene lacks what it belongs to.
    pub fn path(&self, scene: &Scene) -> Option<String> {
        let owner =
            if self.is_constant { "constants".to_owned() } else { scene.path_to(self.subject)? };
        Some(format!("{owner}.{}", self.key))
    }

    pub fn at(scene: &Scene, path: &str) -> Option<Self> {
        path.match_indices('.').find_map(|(dot, _)| {
            let (owner, key) = (&path[..dot], &path[dot + 1..]);
            let is_meant =
                |each: &Self| each.key == key && each.is_constant == (owner == "constants");
            parameters(scene, scene.subject_at(owner)?).into_iter().find(is_meant)
        })
    }
}

/// The name and the unit of a key of the scene that a world holds. One that the window does not offer stands for itself.
pub fn name_of(world: &mut World, scene: &Scene, path: &str) -> (String, &'static str) {
    match Parameter::at(scene, path) {
        Some(Parameter { label, unit, subject: Subject::World, .. }) => (label, unit),
        Some(Parameter { label, unit, subject, .. }) => (
            text!("quantity-of", subject = names::of_subject(world, subject), quantity = label),
            unit,
        ),
        None => (excerpt(path), ""),
    }
}
