//! The set-up of a scene that was saved in the middle of a run: a scene of its own, kept as text.

use std::collections::HashMap;

use super::field::{Field, Section};
use super::{InputError, Scene, Source};
use crate::model::Id;

#[derive(Clone, Debug, Default)]
pub struct WrittenSetup {
    scene: String,
}

impl Section for WrittenSetup {
    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![Field::new("setup", "scene", &mut self.scene).required()]
    }
}

impl WrittenSetup {
    pub fn of(setup: &Scene) -> Self {
        Self { scene: Source::of_scene(setup).text.to_string() }
    }

    /// `saved` is the scene that it came with, from `file`.
    pub fn load(self, file: &Source, saved: &Scene) -> Result<Scene, InputError> {
        let mut source = Source::new(&format!("{}: setup.scene", file.name), self.scene);
        let mut setup = source.load_as_setup()?;
        // A setting holds here too, unless it names something that was only added in the run.
        for setting in &file.settings {
            source.settings.push(setting.clone());
            match source.load_as_setup() {
                Ok(changed) => setup = changed,
                Err(_) => drop(source.settings.pop()),
            }
        }
        // A file holds no ids of links, so a link is known again by its kind and its ends.
        let mut known: HashMap<_, Vec<Id>> = HashMap::new();
        for link in saved.links.iter().rev() {
            known.entry((link.kind, link.ends)).or_default().push(link.id);
        }
        for (link, spare) in setup.links.iter_mut().zip(saved.links.len() as u32..) {
            link.id =
                known.get_mut(&(link.kind, link.ends)).and_then(Vec::pop).unwrap_or(Id(spare));
        }
        Ok(setup)
    }
}
