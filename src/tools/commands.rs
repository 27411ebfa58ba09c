//! What can be asked for by a key, a button or a menu alike.

use bevy::prelude::*;

use super::camera::{self, Viewport};
use super::clipboard::{self, Clipboard};
use super::{Layout, Panel, instruments};
use crate::editor::history::{self, History};
use crate::editor::{self, Edit, document, timeline};
use crate::model::{Playback, Selection};
use crate::scene::Scene;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Undo,
    Redo,
    SelectAll,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Remove,
    AddLabel,
    PlayOrPause,
    Step,
    StepBack,
    Reset,
    Fit,
    Plots,
    Present,
    Snap,
    Mute,
    Theme,
    LargerText,
    SmallerText,
    UsualText,
}

impl Command {
    /// Each one, the key of its name in `assets/locales` and of its icon, and the keys that give it.
    pub const ALL: [(Self, &str, &[&str]); 23] = [
        (Self::PlayOrPause, "play", &["Space"]),
        (Self::Step, "step", &["."]),
        (Self::StepBack, "step-back", &[","]),
        (Self::Reset, "reset", &["R"]),
        (Self::Undo, "undo", &["Ctrl+Z"]),
        (Self::Redo, "redo", &["Ctrl+Y", "Ctrl+Shift+Z"]),
        (Self::SelectAll, "select-all", &["Ctrl+A"]),
        (Self::Cut, "cut", &["Ctrl+X"]),
        (Self::Copy, "copy", &["Ctrl+C"]),
        (Self::Paste, "paste", &["Ctrl+V"]),
        (Self::Duplicate, "duplicate", &["Ctrl+D"]),
        (Self::Remove, "remove", &["Delete", "Backspace"]),
        (Self::AddLabel, "add-label", &[]),
        (Self::Fit, "fit", &["F"]),
        (Self::Plots, "tab-plots", &["L"]),
        (Self::Present, "present", &["F11", "F5"]),
        (Self::Snap, "snap", &["N"]),
        (Self::Mute, "sound", &["Ctrl+M"]),
        (Self::Theme, "theme", &[]),
        (Self::LargerText, "larger-text", &["Ctrl++", "Ctrl+="]),
        (Self::SmallerText, "smaller-text", &["Ctrl+-"]),
        (Self::UsualText, "usual-text", &["Ctrl+0"]),
        (Self::New, "new", &["Ctrl+N"]),
    ];

    pub fn message(self) -> &'static str {
        Self::ALL.iter().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    /// The usual one of its keys.
    pub fn key(self) -> &'static str {
        Self::ALL
            .iter()
            .find(|entry| entry.0 == self)
            .and_then(|entry| entry.2.first())
            .unwrap_or(&"")
    }

    pub fn of_key(key: &str) -> Option<Self> {
        Self::ALL.iter().find(|entry| entry.2.contains(&key)).map(|entry| entry.0)
    }

    /// Whether a key that is held down gives it again and again.
    pub(super) fn repeats(self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::Undo | Self::Redo)
    }

    pub fn is_possible(self, world: &World) -> bool {
        match self {
            Self::Undo => world.resource::<History>().can_undo(),
            Self::Redo => world.resource::<History>().can_redo(),
            Self::Cut | Self::Copy | Self::Duplicate | Self::Remove => {
                !world.resource::<Selection>().is_empty()
            }
            Self::Paste => world.resource::<Clipboard>().is_filled(),
            _ => true,
        }
    }

    pub fn run(self, world: &mut World) {
        if !self.is_possible(world) {
            return;
        }
        match self {
            Self::New => document::open_new(world),
            Self::Undo => history::undo(world),
            Self::Redo => history::redo(world),
            Self::SelectAll => {
                let all = Selection::of(Scene::capture(world).items());
                world.insert_resource(all);
            }
            Self::Cut => [Self::Copy, Self::Remove].into_iter().for_each(|each| each.run(world)),
            Self::Copy => clipboard::copy(world),
            Self::Paste => clipboard::paste(world),
            Self::Duplicate => clipboard::duplicate(world),
            Self::Remove => {
                let items = std::mem::take(&mut world.resource_mut::<Selection>().0);
                editor::edit(world, Edit::Remove(items.into_iter().collect()));
            }
            Self::AddLabel => {
                let (viewport, menu) =
                    (world.resource::<Viewport>(), world.resource::<Layout>().menu);
                instruments::add_label(
                    world,
                    viewport.place_at(menu.unwrap_or(viewport.stage.centre())),
                );
            }
            Self::PlayOrPause => world.resource_mut::<Playback>().paused ^= true,
            Self::Step => world.resource_mut::<Playback>().step_once(),
            Self::StepBack => timeline::step_back(world),
            Self::Reset => history::reset(world),
            Self::Fit => camera::fit(world),
            Self::Plots => world.resource_mut::<Layout>().toggle(Panel::Plots),
            Self::Present => {
                world.resource_mut::<Layout>().presenting ^= true;
                // A free-body diagram is of the selected body.
                if !world.resource::<crate::model::ViewSettings>().arrows.free_body {
                    world.insert_resource(Selection::default());
                }
            }
            Self::Snap => Layout::switch(world, "snap", |layout| &mut layout.snaps_to_grid),
            Self::Mute => Layout::switch(world, "muted", |layout| &mut layout.muted),
            Self::Theme => Layout::switch(world, "dark", |layout| &mut layout.dark),
            Self::LargerText => Layout::resize_text(world, |size| size + 0.1),
            Self::SmallerText => Layout::resize_text(world, |size| size - 0.1),
            Self::UsualText => Layout::resize_text(world, |_| 1.0),
        }
    }
}
