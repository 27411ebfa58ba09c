//! Opens the scene again when its file is changed by another program.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;

use super::Notice;
use super::document::{self, Document, Origin};
use crate::scene::Source;
use crate::text::text;

/// Between looks at the file. A change counts once it has stood that long, since an editor may write in parts.
const INTERVAL: Duration = Duration::from_millis(250);

/// When a file was written, and its length. A file that is missing has none.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().and_then(|file| Ok((file.modified()?, file.len()))).ok()
}

#[derive(Resource, Clone, Default)]
pub struct Watch {
    /// The file, and its stamp as this program last read or wrote it.
    file: Arc<Mutex<Option<(PathBuf, Stamp)>>>,
    has_changed: Arc<AtomicBool>,
}

impl Watch {
    /// Takes a file to be as the open scene has it.
    pub(super) fn follow(&self, path: Option<&Path>) {
        self.expect(path.map(|path| (path.to_owned(), stamp(path))));
    }

    fn expect(&self, known: Option<(PathBuf, Stamp)>) {
        if let Ok(mut file) = self.file.lock() {
            *file = known;
            self.has_changed.store(false, Relaxed);
        }
    }

    /// Returns whether it has just found a change. `seen` is the stamp at the last look.
    pub fn look(&self, seen: &mut Stamp) -> bool {
        let Ok(mut file) = self.file.lock() else { return false };
        let Some((path, known)) = file.as_mut() else { return false };
        let now = stamp(path);
        let is_new = std::mem::replace(seen, now) == now && now.is_some() && now != *known;
        if is_new {
            *known = now;
            self.has_changed.store(true, Relaxed);
        }
        is_new
    }

    /// Keeps looking on a thread of its own, and calls `wake` at each change.
    pub fn start(self, wake: impl Fn() + Send + 'static) {
        let mut seen = None;
        std::thread::spawn(move || {
            loop {
                std::thread::sleep(INTERVAL);
                if self.look(&mut seen) {
                    wake();
                }
            }
        });
    }
}

/// A mistake in the file leaves the running scene as it is. Unsaved edits are put aside, not lost.
pub fn open_if_changed(world: &mut World) {
    let (watch, path) =
        (world.resource::<Watch>(), world.resource::<Document>().origin.path.as_ref());
    let Some(path) = path.filter(|_| watch.has_changed.swap(false, Relaxed)).cloned() else {
        return;
    };
    let Document { origin, unsaved: had_edits, .. } = world.resource();
    let settings = origin.source.as_ref().map_or(&[][..], |source| &source.settings);
    let had_edits = *had_edits;
    // The file may be written again while it is being read.
    let before = stamp(&path);
    let source = Source::of_file(&path).map(|source| source.with(settings));
    let (scene, source) = match source.and_then(|source| Ok((source.load()?, source))) {
        Ok(loaded) => loaded,
        Err(error) => return Notice::complain(world, error),
    };
    if !document::open(world, scene, Origin { path: Some(path.clone()), source: Some(source) }) {
        // The edits could not be put aside. Only the user may insist on losing them.
        world.resource_mut::<Document>().unsaved = had_edits;
        return;
    }
    world.resource::<Watch>().expect(Some((path.clone(), before)));
    Notice::inform(
        world,
        text!(if had_edits { "reloaded-over-edits" } else { "reloaded" }, file = path.display()),
    );
}
