//! Unsaved work, kept as ordinary scene files in the user's data folder until it is saved or
//! discarded.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::Notice;
use super::document::{self, Document};
use super::keeper::{Keeper, Occasion};
use crate::model::Clock;
use crate::platform;
use crate::scene::{InputError, Source};
use crate::text::text;

/// The most of the window's time that may go into copying the scene.
const TIME_SHARE: f64 = 0.1;

#[derive(Resource, Default)]
pub struct Recovery {
    /// `None` on a system that gives the user no such folder.
    pub folder: Option<PathBuf>,
    /// The newest first, less that of the open scene.
    pub kept: Vec<KeptWork>,
    /// Whether edits are only play, as in a scene that another page embeds.
    pub is_off: bool,
}

#[derive(Clone, Debug)]
pub struct KeptWork {
    pub path: PathBuf,
    pub title: String,
    /// Since 1970.
    pub time: Duration,
    pub occasion: Occasion,
}

pub fn usual_folder() -> Option<PathBuf> {
    platform::user_folders().map(|[_, data]| data.join("unsaved"))
}

/// Hands the open scene to the keeper, and names its copy if it has unsaved edits.
fn hand_over(world: &mut World) -> Result<(), InputError> {
    let scene = document::for_saving(world);
    let mut document = world.resource_mut::<Document>();
    // After a failure, the next edit brings the next try.
    let (is_edited, unsaved, number) =
        (std::mem::take(&mut document.copy_is_stale), document.unsaved, document.number);
    let Recovery { folder, is_off, .. } = world.resource();
    let (folder, is_wanted) = (folder.clone(), unsaved && !is_off);
    let mut keeper = world.resource_mut::<Keeper>();
    keeper.take_in(scene, is_edited);
    if is_wanted && keeper.copy.is_none() {
        let folder = folder
            .ok_or_else(|| InputError::new(text!("unsaved-work"), text!("no-data-folder")))?;
        let now = platform::now().as_millis();
        keeper.copy = Some(folder.join(format!("{now}-{}-{number}.toml", platform::instance())));
    }
    Ok(())
}

/// Writes the open scene's copy, if it has unsaved edits.
pub fn keep(world: &mut World, occasion: Occasion) -> Result<(), InputError> {
    if !world.resource::<Document>().unsaved {
        return Ok(());
    }
    hand_over(world)?;
    world.resource_mut::<Keeper>().write_now(occasion)
}

/// When the scene was last handed over, and what that took.
#[derive(Default)]
pub struct LastHandover {
    cost: Option<(Instant, Duration)>,
    clock: Clock,
}

pub fn keep_up(world: &mut World, mut last: Local<LastHandover>) {
    let document = world.resource::<Document>();
    let clock = *world.resource::<Clock>();
    // A run that merely goes on is no work to keep, unless `--save` asks for its last state.
    let has_moved = world.resource::<Keeper>().is_behind(clock != last.clock);
    let is_affordable = last.cost.is_none_or(|(at, cost)| at.elapsed() >= cost.div_f64(TIME_SHARE));
    let mut outcome = Ok(());
    if (document.copy_is_stale || has_moved) && is_affordable {
        let started = Instant::now();
        outcome = hand_over(world);
        *last = LastHandover { cost: Some((started, started.elapsed())), clock };
    }
    if let Err(error) = outcome.and(world.resource_mut::<Keeper>().write_soon()) {
        Notice::complain(world, error);
    }
}

pub fn look_for_work(world: &mut World) {
    let own = world.resource::<Keeper>().copy.clone();
    let mut recovery = world.resource_mut::<Recovery>();
    let files = recovery.folder.iter().flat_map(|folder| platform::files_in(folder));
    let others = files.filter(|(path, _)| Some(path) != own.as_ref());
    let scenes = others.filter(|(path, _)| path.extension().is_some_and(|ending| ending == "toml"));
    recovery.kept = scenes.flat_map(describe).collect();
    recovery.kept.sort_by(|a, b| (b.time, &b.path).cmp(&(a.time, &a.path)));
}

/// Reads only the format and the title, which a save puts first, since the rest may be huge.
fn describe((path, time): (PathBuf, Duration)) -> io::Result<KeptWork> {
    let (file, _) = platform::open_file(&path)?;
    let mut head: Vec<String> =
        BufReader::new(file).lines().take(3).map_while(Result::ok).collect();
    let occasion = head.first().and_then(|line| Occasion::of_heading(line));
    head.truncate(2 + usize::from(occasion.is_some()));
    let title = Source::new("", head.join("\n")).load().map(|scene| scene.about.title);
    Ok(KeptWork {
        path,
        title: title.unwrap_or_default(),
        time,
        occasion: occasion.unwrap_or(Occasion::Left),
    })
}

/// Opens kept work, which stays unsaved and kept.
pub fn restore(world: &mut World, path: &Path) {
    if document::open_file(world, path) {
        world.resource::<super::reload::Watch>().follow(None);
        let mut document = world.resource_mut::<Document>();
        document.unsaved = true;
        let old = document.origin.path.take();
        // Another window may still be writing to that copy, so this one takes a new name if there is room.
        match keep(world, Occasion::Editing) {
            Ok(()) => discard(world, path),
            Err(_) => world.resource_mut::<Keeper>().copy = old,
        }
        look_for_work(world);
    }
}

pub fn discard(world: &mut World, path: &Path) {
    match platform::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound && path.exists() => {
            Notice::complain(
                world,
                InputError::new(path.display(), text!("cannot-remove", reason = error)),
            );
        }
        _ => look_for_work(world),
    }
}
