//! Writes the copy of unsaved work, so that however the program ends, the work is not lost.
//!
//! Some endings give no notice: a Windows shutdown, a lost display, a power cut. So each edit reaches
//! the disk within about a second, from a thread of its own. Others only drop the world: Cmd+Q on a
//! Mac, or a panic. So the keeper holds the latest state itself, and writes it as it is dropped.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::platform::{self, JoinHandle, NewFile};
use crate::scene::{InputError, Scene};
use crate::text::text;

/// The least time between two writes.
const INTERVAL: Duration = Duration::from_secs(1);

/// Why a copy was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    /// The user quit, or opened another scene.
    Left,
    /// It was still being worked on. If no later copy came, the program was cut off.
    Editing,
    Signal,
    GraphicsFailure,
    /// The world was dropped with no word of why.
    SuddenEnd,
}

impl Occasion {
    const ALL: [Self; 5] =
        [Self::Left, Self::Editing, Self::Signal, Self::GraphicsFailure, Self::SuddenEnd];

    fn name(self) -> &'static str {
        ["left", "editing", "signal", "graphics", "sudden-end"][self as usize]
    }

    /// The comment that a copy begins with.
    fn heading(self) -> String {
        format!("# Unsaved work, kept on: {}", self.name())
    }

    pub fn of_heading(line: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|occasion| occasion.heading() == line)
    }

    /// What happened, unless it was the user's own doing.
    pub fn explanation(self) -> Option<String> {
        (self != Self::Left).then(|| text!(&format!("kept-on-{}", self.name())))
    }
}

#[derive(Resource, Default)]
pub struct Keeper {
    /// Where the open scene's unsaved edits are kept, once it has any.
    pub copy: Option<PathBuf>,
    /// Where `--save` wants the scene at the end.
    pub save_on_close: Option<PathBuf>,
    latest: Option<Arc<Scene>>,
    /// Whether that has edits for which no write has begun.
    is_ahead: bool,
    writer: Option<JoinHandle<Result<(), InputError>>>,
    last_write: Option<Instant>,
}

impl Keeper {
    /// Whether `--save` would lack the present state, given whether that has moved since the last.
    pub fn is_behind(&self, has_moved: bool) -> bool {
        self.save_on_close.is_some() && (has_moved || self.latest.is_none())
    }

    pub fn take_in(&mut self, scene: Scene, is_edited: bool) {
        self.latest = Some(Arc::new(scene));
        self.is_ahead |= is_edited;
    }

    /// Begins a write if one is due. It returns the failure of the last one, once.
    pub fn write_soon(&mut self) -> Result<(), InputError> {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait()?;
        }
        let is_due = self.is_ahead
            && self.writer.is_none()
            && self.last_write.is_none_or(|last| last.elapsed() >= INTERVAL);
        if is_due && let Some((path, scene)) = self.work() {
            (self.is_ahead, self.last_write) = (false, Some(Instant::now()));
            self.writer =
                Some(platform::spawn(move || write_copy(&path, &scene, Occasion::Editing)));
        }
        Ok(())
    }

    pub fn write_now(&mut self, occasion: Occasion) -> Result<(), InputError> {
        // This write takes the place of the last, however that went.
        let _ = self.wait();
        self.is_ahead = false;
        self.work().map_or(Ok(()), |(path, scene)| write_copy(&path, &scene, occasion))
    }

    /// The path of the copy, and what it is to hold.
    pub fn work(&self) -> Option<(PathBuf, Arc<Scene>)> {
        self.copy.clone().zip(self.latest.clone())
    }

    /// Writes no more to the copy, and returns its path.
    pub fn release(&mut self) -> Option<PathBuf> {
        let _ = self.wait();
        (self.is_ahead, self.last_write, self.latest) = (false, None, None);
        self.copy.take()
    }

    fn wait(&mut self) -> Result<(), InputError> {
        self.writer.take().and_then(|writer| writer.join().ok()).unwrap_or(Ok(()))
    }
}

/// After an orderly close there is nothing left to do here.
impl Drop for Keeper {
    fn drop(&mut self) {
        let asked = self.save_on_close.as_ref().zip(self.latest.as_ref());
        let saved = asked.map(|(path, scene)| match path.to_str() {
            Some("-") => scene.write(&mut std::io::stdout()),
            _ => scene.save(path),
        });
        if matches!(saved, Some(Ok(()))) {
            self.release().map(platform::remove_file);
        } else {
            let _ = self.write_now(Occasion::SuddenEnd);
        }
    }
}

pub fn write_copy(path: &Path, scene: &Scene, occasion: Occasion) -> Result<(), InputError> {
    let folder = path.parent().unwrap_or(path);
    let write = |file: &mut NewFile| {
        writeln!(file, "{}", occasion.heading())?;
        scene.write(file)
    };
    platform::create_folder(folder).and_then(|()| platform::write_file(path, write)).map_err(
        |error| InputError::new(folder.display(), text!("cannot-keep-work", reason = error)),
    )
}
