//! Opening and saving.

use std::path::{Path, PathBuf};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::history::{self, History};
use super::keeper::{Keeper, Occasion};
use super::reload::Watch;
use super::timeline::Timeline;
use super::{Notice, recovery};
use crate::measure::Recording;
use crate::model::Counters;
use crate::model::{Arena, Hand, Playback, Selection, WorldSettings};
use crate::scene::share_link::ShareLink;
use crate::scene::{InputError, Scene, Source, carried};
use crate::text::text;

/// Where a scene came from.
#[derive(Default)]
pub struct Origin {
    /// The file that it was opened from or saved to.
    pub path: Option<PathBuf>,
    /// What it was made from, until it is saved. Its settings hold for each reload too.
    pub source: Option<Source>,
}

impl Origin {
    /// A scene that a figure carried has no file of its own, or a save would write over the figure.
    pub fn of(path: Option<&Path>, source: Source) -> Self {
        let path = path.filter(|path| !carried::is_picture(path));
        Self { path: path.map(Path::to_owned), source: Some(source) }
    }
}

#[derive(Resource, Default)]
pub struct Document {
    pub origin: Origin,
    /// Whether it has edits that this file lacks.
    pub unsaved: bool,
    /// Counts the scenes opened, so that the camera and the tools can tell a new one.
    pub number: u64,
    /// Counts its edits, undos and redos.
    pub changes: u64,
    /// Whether it has edits that its copy among the unsaved work lacks.
    pub copy_is_stale: bool,
    /// Whether a move in a game is being made.
    pub(super) is_in_move: bool,
}

impl Document {
    pub fn mark_edited(&mut self) {
        (self.unsaved, self.copy_is_stale, self.changes) = (true, true, self.changes + 1);
    }
}

/// Replaces the scene, first putting any unsaved work aside. Returns whether it could.
pub fn open(world: &mut World, mut scene: Scene, origin: Origin) -> bool {
    if let Err(error) = recovery::keep(world, Occasion::Left) {
        Notice::complain(world, text!("open-would-lose-work", reason = error));
        // Having been told, the user may insist.
        world.resource_mut::<Document>().unsaved = false;
        return false;
    }
    let number = world.resource::<Document>().number + 1;
    world.resource::<Watch>().follow(origin.path.as_deref());
    world.resource_mut::<Keeper>().release();
    world.insert_resource(Document { origin, number, ..default() });
    world.insert_resource(History::default());
    world.insert_resource(Counters::default());
    world.insert_resource(Selection::default());
    world.insert_resource(Hand::default());
    world.insert_resource(Recording::default());
    world.insert_resource(Timeline::default());
    if let Some(setup) = scene.setup.take() {
        setup.spawn(world);
        history::remember_start(world);
    }
    scene.spawn(world);
    recovery::look_for_work(world);
    true
}

/// Opens an empty room, paused.
pub fn open_new(world: &mut World) {
    let arena = Arena { size: DVec2::new(12.0, 6.0), ..default() };
    let settings = WorldSettings { water_slips: false, ..default() };
    if open(world, Scene { arena: Some(arena), world: settings, ..default() }, Origin::default()) {
        world.resource_mut::<Playback>().paused = true;
    }
}

/// The scene as it is now, and with its set-up if that is another.
pub fn for_saving(world: &mut World) -> Scene {
    Scene { setup: history::setup_to_save(world).map(Box::new), ..Scene::for_saving(world) }
}

/// The open scene as a reset would leave it. It is quick to take, and its text is made later, beside the window.
#[derive(Clone)]
pub struct Experiment {
    pub scene: Scene,
    opened: Option<Source>,
}

impl Experiment {
    pub fn of(world: &mut World) -> Self {
        let opened = world.resource::<Document>().origin.source.clone();
        Self { scene: history::starting_scene(world), opened }
    }

    /// An unedited scene stays as it was written, so that what its file leaves to be worked out, such as a spring's
    /// length or the pressure in its water, follows a parameter as on the command line.
    pub fn source(&self) -> Source {
        let is_same = |source: &&Source| {
            source
                .load()
                .is_ok_and(|written| written.without_looks() == self.scene.clone().without_looks())
        };
        let written = self
            .opened
            .as_ref()
            .filter(is_same)
            .and_then(|source| source.with_looks_of(&self.scene));
        written.unwrap_or_else(|| Source::of_scene(&self.scene))
    }
}

/// A file that will not load leaves the present scene as it is.
pub fn open_file(world: &mut World, path: &Path) -> bool {
    match Source::of_file(path).and_then(|source| Ok((source.load()?, source))) {
        Ok((scene, source)) => open(world, scene, Origin::of(Some(path), source)),
        Err(error) => {
            Notice::complain(world, error);
            false
        }
    }
}

/// The like for a link, which is returned if it has opened.
pub fn open_link(world: &mut World, written: &str) -> Option<ShareLink> {
    let loaded = ShareLink::read(written).and_then(|link| Ok((link.source.load()?, link)));
    let (scene, link) = loaded.map_err(|error| Notice::complain(world, error)).ok()?;
    open(world, scene, Origin::of(None, link.source.clone())).then(|| {
        world.resource_mut::<Playback>().paused = link.paused;
        link
    })
}

/// The open scene, as briefly as it can be told. What has been done in a run can only be told by a save.
pub fn for_sharing(world: &mut World) -> Source {
    let Document { origin, changes, .. } = world.resource();
    match origin.source.clone().filter(|_| *changes == 0) {
        Some(opened) => opened,
        None if history::is_at_start(world) => Experiment::of(world).source(),
        None => Source::of_scene(&for_saving(world)),
    }
}

pub fn save(world: &mut World, path: &Path) {
    match for_saving(world).save(path) {
        Ok(()) => {
            world.resource::<Watch>().follow(Some(path));
            world.resource_mut::<Document>().origin =
                Origin { path: Some(path.to_owned()), source: None };
            mark_saved(world);
            Notice::inform(world, text!("saved", file = path.display()));
        }
        Err(error) => Notice::complain(world, InputError::cannot_write(path, &error)),
    }
}

pub fn mark_saved(world: &mut World) {
    let mut document = world.resource_mut::<Document>();
    (document.unsaved, document.copy_is_stale) = (false, false);
    if let Some(copy) = world.resource_mut::<Keeper>().release() {
        recovery::discard(world, &copy);
    }
}
