//! Unsaved work, kept as ordinary scene files in the user's data folder until it is saved or
//! discarded.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use bevy::prelude::*;

use super::Notice;
use super::document::{self, Document};
use crate::scene::{self, InputError, Scene};
use crate::text::text;

/// How much work a crash can cost.
const INTERVAL: Duration = Duration::from_secs(30);

#[derive(Resource, Default)]
pub struct Recovery {
    /// `None` on a system that gives the user no such folder.
    pub folder: Option<PathBuf>,
    /// The newest first, less that of the open scene.
    pub kept: Vec<KeptWork>,
}

#[derive(Clone, Debug)]
pub struct KeptWork {
    pub path: PathBuf,
    pub title: String,
    pub time: SystemTime,
}

pub fn usual_folder() -> Option<PathBuf> {
    let folders = directories::ProjectDirs::from("", "", "Sloshbox")?;
    Some(folders.data_local_dir().join("unsaved"))
}

/// Writes the open scene's copy, if it has unsaved edits.
pub fn keep(world: &mut World) -> Result<(), InputError> {
    if !world.resource::<Document>().unsaved {
        return Ok(());
    }
    // After a failure, the next edit brings the next try.
    world.resource_mut::<Document>().copy_is_stale = false;
    let Some(folder) = world.resource::<Recovery>().folder.clone() else {
        return Err(InputError::new(text!("unsaved-work"), text!("no-data-folder")));
    };
    let mut document = world.resource_mut::<Document>();
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    let name = format!("{now}-{}-{}.toml", std::process::id(), document.number);
    let path = document.copy.get_or_insert_with(|| folder.join(name)).clone();
    fs::create_dir_all(&folder).and_then(|()| Scene::for_saving(world).save(&path)).map_err(
        |error| InputError::new(folder.display(), text!("cannot-keep-work", reason = error)),
    )
}

pub fn keep_now_and_then(world: &mut World, mut fresh_at: Local<Duration>) {
    let now = world.resource::<Time<Real>>().elapsed();
    if !world.resource::<Document>().copy_is_stale {
        *fresh_at = now;
    }
    if now - *fresh_at >= INTERVAL
        && let Err(error) = keep(world)
    {
        Notice::complain(world, error);
    }
}

pub fn look_for_work(world: &mut World) {
    let own = world.resource::<Document>().copy.clone();
    let mut recovery = world.resource_mut::<Recovery>();
    let files = recovery.folder.iter().flat_map(fs::read_dir).flatten().flatten();
    let paths = files.map(|file| file.path()).filter(|path| Some(path) != own.as_ref());
    let scenes = paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    recovery.kept = scenes.flat_map(describe).collect();
    recovery.kept.sort_by(|a, b| (b.time, &b.path).cmp(&(a.time, &a.path)));
}

/// Reads only the format and the title, which a save puts first, since the rest may be huge.
fn describe(path: PathBuf) -> io::Result<KeptWork> {
    let file = File::open(&path)?;
    let time = file.metadata()?.modified()?;
    let head: Vec<String> = BufReader::new(file).lines().take(2).map_while(Result::ok).collect();
    let title = scene::from_text("", &head.join("\n"), &[]).map(|scene| scene.about.title);
    Ok(KeptWork { path, title: title.unwrap_or_default(), time })
}

/// Opens kept work, which stays unsaved and kept.
pub fn restore(world: &mut World, path: &Path) {
    if document::open_file(world, path) {
        world.resource::<super::reload::Watch>().follow(None);
        let mut document = world.resource_mut::<Document>();
        (document.copy, document.unsaved) = (document.path.take(), true);
        look_for_work(world);
    }
}

pub fn discard(world: &mut World, path: &Path) {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound && path.exists() => {
            Notice::complain(
                world,
                InputError::new(path.display(), text!("cannot-remove", reason = error)),
            );
        }
        _ => look_for_work(world),
    }
}
