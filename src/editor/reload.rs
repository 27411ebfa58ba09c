//! Opens the scene again when its file is changed by another program.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::Notice;
use super::document::{self, Document, Origin};
use crate::scene::Source;
use crate::text::text;

/// A change counts once the file has been left alone this long, since an editor may write in parts.
const QUIET_TIME: Duration = Duration::from_millis(250);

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
    /// Where the system's news of the file goes, once there is a window to wake.
    news: Option<mpsc::Sender<()>>,
    watcher: Arc<Mutex<Option<notify::Result<RecommendedWatcher>>>>,
}

impl Watch {
    /// Takes a file to be as the open scene has it.
    pub(super) fn follow(&self, path: Option<&Path>) {
        self.expect(path.map(|path| (path.to_owned(), stamp(path))));
        self.subscribe(path);
    }

    fn subscribe(&self, path: Option<&Path>) {
        if let Ok(mut watcher) = self.watcher.lock() {
            let path = path.and_then(|path| path.canonicalize().ok());
            *watcher = path.zip(self.news.clone()).map(|(path, news)| watch_folder(&path, news));
        }
    }

    /// Why the system would not watch the file. It is given once.
    fn take_refusal(&self) -> Option<notify::Error> {
        self.watcher.lock().ok()?.take_if(|watcher| watcher.is_err())?.err()
    }

    fn expect(&self, known: Option<(PathBuf, Stamp)>) {
        if let Ok(mut file) = self.file.lock() {
            *file = known;
            self.has_changed.store(false, Relaxed);
        }
    }

    /// Returns whether the file has just been found to differ from the open scene.
    pub fn look(&self) -> bool {
        let Ok(mut file) = self.file.lock() else { return false };
        let Some((path, known)) = file.as_mut() else { return false };
        let now = stamp(path);
        let is_new = now.is_some() && now != *known;
        if is_new {
            *known = now;
            self.has_changed.store(true, Relaxed);
        }
        is_new
    }

    /// From now on, calls `wake` from another thread at each change.
    pub fn start(&mut self, wake: impl Fn() + Send + 'static) {
        let (news, received) = mpsc::channel();
        // The file may have changed while the window was opening.
        let _ = news.send(());
        self.news = Some(news);
        let file = self.file.lock().ok().and_then(|file| file.clone());
        self.subscribe(file.as_ref().map(|(path, _)| path.as_path()));
        let watch = self.clone();
        std::thread::spawn(move || {
            while received.recv().is_ok() {
                while received.recv_timeout(QUIET_TIME).is_ok() {}
                if watch.look() {
                    wake();
                }
            }
        });
    }
}

/// It is the folder that is watched, because many editors save by putting a new file in the old one's place.
fn watch_folder(path: &Path, news: mpsc::Sender<()>) -> notify::Result<RecommendedWatcher> {
    let name = path.file_name().unwrap_or_default().to_owned();
    let is_news = move |event: Event| {
        !event.kind.is_access() && event.paths.iter().any(|path| path.file_name() == Some(&name))
    };
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        if event.is_ok_and(&is_news) {
            let _ = news.send(());
        }
    })?;
    watcher.watch(path.parent().unwrap_or(path), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// A mistake in the file leaves the running scene as it is. Unsaved edits are put aside, not lost.
pub fn open_if_changed(world: &mut World) {
    if let Some(error) = world.resource::<Watch>().take_refusal() {
        Notice::complain(world, text!("cannot-watch", reason = error));
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_to_watch_is_given_once() {
        let refused = watch_folder(Path::new("/no/such/folder/a.toml"), mpsc::channel().0);
        let watch = Watch { watcher: Arc::new(Mutex::new(Some(refused))), ..default() };
        assert!(watch.take_refusal().is_some() && watch.take_refusal().is_none());
    }

    #[test]
    fn a_file_is_followed_whether_it_is_rewritten_or_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let (path, draft) = (folder.path().join("a.toml"), folder.path().join("draft"));
        std::fs::write(&path, "1").unwrap();
        let (mut watch, (wake, woken)) = (Watch::default(), mpsc::channel());
        watch.start(move || wake.send(()).unwrap());
        watch.follow(Some(&path));
        let is_woken = || woken.recv_timeout(Duration::from_secs(60)).is_ok();
        for text in ["22", "333"] {
            std::fs::write(&draft, text).unwrap();
            std::fs::rename(&draft, &path).unwrap();
            assert!(is_woken());
        }
        std::fs::write(&path, "4444").unwrap();
        assert!(is_woken());
    }
}
