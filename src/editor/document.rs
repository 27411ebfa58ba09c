//! Opening and saving.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::history::History;
use super::reload::Watch;
use super::timeline::Timeline;
use super::{Notice, recovery};
use crate::measure::Recording;
use crate::model::{Hand, Selection};
use crate::scene::spawn::Counters;
use crate::scene::{self, InputError, Scene};
use crate::text::text;

#[derive(Resource, Default)]
pub struct Document {
    /// The file that it was opened from or saved to.
    pub path: Option<PathBuf>,
    /// Whether it has edits that this file lacks.
    pub unsaved: bool,
    /// Counts the scenes opened, so that the camera and the tools can tell a new one.
    pub number: u64,
    /// Where its unsaved edits are kept.
    pub(super) copy: Option<PathBuf>,
    /// Whether it has edits that the copy lacks.
    pub(super) copy_is_stale: bool,
}

impl Document {
    pub(super) fn mark_edited(&mut self) {
        (self.unsaved, self.copy_is_stale) = (true, true);
    }
}

/// Replaces the scene, first putting any unsaved work aside. Returns whether it could.
pub fn open(world: &mut World, scene: Scene, path: Option<PathBuf>) -> bool {
    if let Err(error) = recovery::keep(world) {
        Notice::complain(world, text!("open-would-lose-work", reason = error));
        // Having been told, the user may insist.
        world.resource_mut::<Document>().unsaved = false;
        return false;
    }
    let number = world.resource::<Document>().number + 1;
    let mut watch = world.resource_mut::<Watch>();
    watch.follow(path.as_deref());
    watch.settings.clear();
    world.insert_resource(Document { path, number, ..default() });
    world.insert_resource(History::default());
    world.insert_resource(Counters::default());
    world.insert_resource(Selection::default());
    world.insert_resource(Hand::default());
    world.insert_resource(Recording::default());
    world.insert_resource(Timeline::default());
    scene.spawn(world);
    recovery::look_for_work(world);
    true
}

/// A file that will not load leaves the present scene as it is.
pub fn open_file(world: &mut World, path: &Path) -> bool {
    match scene::from_file(path, &[]) {
        Ok(scene) => open(world, scene, Some(path.to_owned())),
        Err(error) => {
            Notice::complain(world, error);
            false
        }
    }
}

pub fn save(world: &mut World, path: &Path) {
    match Scene::for_saving(world).save(path) {
        Ok(()) => {
            let mut watch = world.resource_mut::<Watch>();
            watch.follow(Some(path));
            watch.settings.clear();
            world.resource_mut::<Document>().path = Some(path.to_owned());
            mark_saved(world);
            Notice::inform(world, text!("saved", file = path.display()));
        }
        Err(error) => Notice::complain(world, InputError::cannot_write(path, &error)),
    }
}

pub fn mark_saved(world: &mut World) {
    let mut document = world.resource_mut::<Document>();
    (document.unsaved, document.copy_is_stale) = (false, false);
    if let Some(copy) = document.copy.take() {
        recovery::discard(world, &copy);
    }
}
