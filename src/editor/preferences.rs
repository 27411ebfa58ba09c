//! What the user has chosen for every scene, kept in the platform's usual folder for settings.

use std::io::{self, Write};
use std::path::PathBuf;

use bevy::prelude::Resource;
use toml::{Table, Value};

use crate::platform;
use crate::scene::InputError;
use crate::text::Language;

/// The file. There is none on a system that gives the user no such folder.
#[derive(Resource, Default)]
pub struct Preferences(pub Option<PathBuf>);

impl Preferences {
    pub fn usual() -> Self {
        Self(platform::user_folders().map(|[settings, _]| settings.join("settings.toml")))
    }

    /// A file that cannot be read counts as an empty one.
    fn read(&self) -> Table {
        self.0
            .as_ref()
            .and_then(|path| {
                io::read_to_string(platform::open_file(path).ok()?.0).ok()?.parse().ok()
            })
            .unwrap_or_default()
    }

    pub fn language(&self) -> Option<Language> {
        Language::of_tag(self.read().get("language")?.as_str()?)
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.read().remove(key)
    }

    /// It keeps any other keys, which a later release may have written.
    pub fn set(&self, key: &str, value: impl Into<Value>) -> Result<(), InputError> {
        let (Some(path), mut table) = (&self.0, self.read()) else { return Ok(()) };
        table.insert(key.to_owned(), value.into());
        let write = || -> io::Result<()> {
            path.parent().map_or(Ok(()), platform::create_folder)?;
            platform::write_file(path, |file| write!(file, "{table}"))
        };
        write().map_err(|error| InputError::cannot_write(path, &error))
    }
}
