//! From a name or a file to the text of a scene.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::sync::Arc;

use super::decoding::decode;
use super::error::advice;
use super::share_link::ShareLink;
use super::{InputError, Scene, built_in, carried};
use crate::model::limits;
use crate::platform;
use crate::text::text;

/// A scene as it was written, which can be loaded again with other values.
#[derive(Clone, Debug)]
pub struct Source {
    /// It stands for the text in messages.
    pub name: String,
    pub text: Arc<String>,
    /// Each is `KEY=VALUE`, as for `--set`.
    pub settings: Vec<String>,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Self {
        Self { name: name.to_owned(), text: Arc::new(text.into()), settings: Vec::new() }
    }

    /// A file, or else the scene of that link or the built-in one of that name.
    pub fn find(path: &Path) -> Result<Self, InputError> {
        let name = path.to_string_lossy();
        match built_in::find(&name) {
            _ if ShareLink::is_one(&name) && !path.is_file() => Ok(ShareLink::read(&name)?.source),
            Some(text) if !path.is_file() => Ok(Self::new(&name, text)),
            _ if path.extension().is_none() && path.iter().count() == 1 && !path.exists() => {
                let advice = advice(&name, built_in::ALL.iter().map(|(name, _)| *name));
                Err(InputError::new(name, text!("no-such-scene", advice = advice)))
            }
            _ => Self::of_file(path),
        }
    }

    pub fn of_file(path: &Path) -> Result<Self, InputError> {
        let bytes = read_bytes(path, limits::FILE_BYTES)?;
        if carried::is_picture(path) {
            return carried::extract(path, &bytes);
        }
        let text = decode(bytes)
            .map_err(|line| InputError::new(path.display(), text!("not-text", line = line)))?;
        let text = if text.contains('\r') { text.replace("\r\n", "\n") } else { text };
        Ok(Self::new(&path.to_string_lossy(), text))
    }

    /// As a save would write it.
    pub fn of_scene(scene: &Scene) -> Self {
        let mut text = Vec::new();
        scene.write(&mut text).expect("memory takes every write");
        Self::new("", String::from_utf8_lossy(&text))
    }

    /// With the title, the view, the plots and the sweep of a scene in place of its own. The rest stays as it was
    /// written, so that what it leaves to be worked out still follows a setting.
    pub fn with_looks_of(&self, scene: &Scene) -> Option<Self> {
        const LOOKS: [&str; 5] = ["title", "description", "view", "plot", "sweep"];
        let tables =
            |source: &Self| source.text.trim_start_matches('\u{feff}').parse::<toml::Table>().ok();
        let (mut own, mut other) = (tables(self)?, tables(&Self::of_scene(scene))?);
        own.retain(|key, _| !LOOKS.contains(&key));
        own.extend(LOOKS.into_iter().filter_map(|key| other.remove_entry(key)));
        let is_look = |setting: &String| {
            setting.split(['.', '=']).next().is_some_and(|key| LOOKS.contains(&key.trim()))
        };
        let settings = self.settings.iter().filter(|setting| !is_look(setting)).cloned().collect();
        Some(Self { settings, ..Self::new(&self.name, own.to_string()) })
    }

    /// With these further settings.
    pub fn with(self, settings: &[String]) -> Self {
        Self { settings: [&self.settings, settings].concat(), ..self }
    }
}

/// Refuses a file of more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let refused = |cause| InputError::new(path.display(), cause);
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => refused(text!("no-such-file")),
        _ => refused(text!("cannot-read", reason = error)),
    };
    let ((file, length), mut bytes) = (platform::open_file(path).map_err(unreadable)?, Vec::new());
    // A pipe does not say how long it is.
    if length > limit
        || file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > limit
    {
        return Err(refused(text!("file-too-large", limit = limit >> 20)));
    }
    Ok(bytes)
}
