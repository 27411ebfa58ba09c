//! Opens the scene again when its file is changed by another program.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;

use super::Notice;
use super::document::{self, Document};
use crate::scene;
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
    /// The `--set` that the scene was opened with, which holds for each reload too.
    pub settings: Vec<String>,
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
    let (watch, path) = (world.resource::<Watch>(), world.resource::<Document>().path.as_ref());
    let Some(path) = path.filter(|_| watch.has_changed.swap(false, Relaxed)).cloned() else {
        return;
    };
    let (settings, had_edits) = (watch.settings.clone(), world.resource::<Document>().unsaved);
    // The file may be written again while it is being read.
    let before = stamp(&path);
    let scene = match scene::from_file(&path, &settings) {
        Ok(scene) => scene,
        Err(error) => return Notice::complain(world, error),
    };
    if !document::open(world, scene, Some(path.clone())) {
        // The edits could not be put aside. Only the user may insist on losing them.
        world.resource_mut::<Document>().unsaved = had_edits;
        return;
    }
    let mut watch = world.resource_mut::<Watch>();
    watch.expect(Some((path.clone(), before)));
    watch.settings = settings;
    Notice::inform(
        world,
        text!(if had_edits { "reloaded-over-edits" } else { "reloaded" }, file = path.display()),
    );
}
