//! The dialogs: the gallery, the file choosers, the keys, and the questions about unsaved work. Esc closes any of them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Context, Key, Modal, ScrollArea, Ui};
use egui_file_dialog::{DialogState, FileDialog, FileDialogLabels};

use super::gallery::Gallery;
use super::insert::Insert;
use super::lab::export;
use super::lab::import::{self, Destination, Import};
use super::widgets::{IconButton, button};
use super::{keys, share, theme};
use crate::editor::document::{self, Document};
use crate::editor::recovery::{self, Recovery};
use crate::lab::chart::Chart;
use crate::platform;
use crate::publish::Format;
use crate::scene::built_in;
use crate::text::text;
use crate::tools::Layout;

#[derive(Resource, Default)]
pub enum Dialog {
    #[default]
    None,
    Gallery(Gallery),
    File(Box<FileDialog>, Purpose),
    /// In a browser, which picks a file itself, or downloads one of this name.
    BrowsersFile(Option<String>, Purpose),
    /// With the link as it has been typed so far.
    OpenLink(String),
    TooLargeToShare,
    /// Asks before a file is written over, whose name was completed after the chooser had looked.
    Replace(PathBuf, Purpose),
    Import(Import),
    Insert(Insert),
    Keys,
    UnsavedWork,
    /// Asks before Esc quits with edits that no file has.
    Quit,
}

/// What a file is being chosen for. While a browser picks one, it is a resource.
#[derive(Resource, Clone)]
pub enum Purpose {
    Open,
    Save,
    SaveAndQuit,
    Table(Destination),
    /// Of a chart, or else of the view, in this format unless the name says another.
    Export(Option<Box<Chart>>, Format),
}

impl Purpose {
    /// Adds the extension that a name lacks. What follows a dot may be none, as in `fill 0.5`.
    fn complete(&self, path: &Path) -> PathBuf {
        let lacking = match self {
            Self::Save | Self::SaveAndQuit => Some("toml"),
            Self::Export(chart, format) => Format::of(path, Format::allowed(chart.is_some()))
                .is_err()
                .then(|| format.extension()),
            Self::Open | Self::Table(_) => None,
        };
        let lacking = lacking
            .filter(|&wanted| path.extension().is_none_or(|own| !own.eq_ignore_ascii_case(wanted)));
        lacking.map_or(path.to_owned(), |extension| path.with_added_extension(extension))
    }

    pub fn carry_out(&self, world: &mut World, path: PathBuf) {
        match self {
            Self::Open => drop(document::open_file(world, &path)),
            Self::Save => document::save(world, &path),
            Self::SaveAndQuit => {
                document::save(world, &path);
                if !world.resource::<Document>().unsaved {
                    world.write_message(AppExit::Success);
                }
            }
            Self::Table(destination) => import::open(world, &path, *destination),
            Self::Export(chart, _) => export::save(world, &path, chart.as_deref()),
        }
        world.insert_resource(LastFile(path));
    }
}

impl Dialog {
    pub fn gallery() -> Self {
        Self::Gallery(Gallery::open())
    }

    pub(super) fn is_open(&self) -> bool {
        !matches!(self, Self::None)
    }

    pub(super) fn open_file(near: Option<&Path>) -> Self {
        let kind = text!("scene-files");
        Self::to_read(Purpose::Open, || {
            chooser(near, "open-title")
                .add_file_filter_extensions(&kind, vec!["toml", "TOML", "Toml", "svg", "png"])
                .default_file_filter(&kind)
        })
    }

    pub(super) fn open_table(world: &World, destination: Destination) -> Self {
        Self::to_read(Purpose::Table(destination), || chooser(last_file(world), "open-table-title"))
    }

    fn to_read(purpose: Purpose, chooser: impl FnOnce() -> FileDialog) -> Self {
        if platform::IS_BROWSER {
            return Self::BrowsersFile(None, purpose);
        }
        let mut chooser = chooser();
        chooser.pick_file();
        Self::File(Box::new(chooser), purpose)
    }

    pub(super) fn save_file(near: Option<&Path>, then_quit: bool) -> Self {
        let name = near
            .and_then(Path::file_name)
            .map_or("scene.toml".into(), |name| name.to_string_lossy());
        let purpose = if then_quit { Purpose::SaveAndQuit } else { Purpose::Save };
        Self::to_write(purpose, &name, (&text!("scene-files"), "toml"), || {
            chooser(near, "save-title")
        })
    }

    pub(super) fn export(world: &World, chart: Option<Chart>, format: Format) -> Self {
        let ending = format.extension();
        let name = format!("{}.{ending}", if chart.is_some() { "plot" } else { "view" });
        let purpose = Purpose::Export(chart.map(Box::new), format);
        Self::to_write(purpose, &name, (&ending.to_uppercase(), ending), || {
            chooser(last_file(world), "export-title")
        })
    }

    fn to_write(
        purpose: Purpose,
        name: &str,
        (kind, ending): (&str, &str),
        chooser: impl FnOnce() -> FileDialog,
    ) -> Self {
        if platform::IS_BROWSER {
            return Self::BrowsersFile(Some(name.to_owned()), purpose);
        }
        let mut chooser = chooser()
            .add_save_extension(kind, ending)
            .default_save_extension(kind)
            .default_file_name(name);
        chooser.save_file();
        Self::File(Box::new(chooser), purpose)
    }
}

/// Tables and exports are looked for beside it.
#[derive(Resource)]
struct LastFile(PathBuf);

fn last_file(world: &World) -> Option<&Path> {
    world.get_resource::<LastFile>().map(|last| &*last.0).or(world
        .resource::<Document>()
        .origin
        .path
        .as_deref())
}

fn chooser(near: Option<&Path>, title: &str) -> FileDialog {
    let chooser = FileDialog::new()
        .title(&text!(title))
        .labels(labels())
        .show_search(false)
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0]);
    match near.and_then(|file| std::path::absolute(file).ok()?.parent().map(Path::to_owned)) {
        Some(folder) => chooser.initial_directory(folder),
        None => chooser,
    }
}

fn labels() -> FileDialogLabels {
    macro_rules! translated {
        ($($label:ident)*) => {
            FileDialogLabels { $($label: text!(concat!("chooser.", stringify!($label))),)* ..default() }
        };
    }
    translated! {
        cancel overwrite reload working_directory
        show_hidden show_system_files heading_pinned heading_places
        heading_devices heading_removable_devices home_dir desktop_dir
        documents_dir downloads_dir audio_dir pictures_dir
        videos_dir pin_folder unpin_folder rename_pinned_folder
        selected_file file_name file_filter_all_files save_extension_any
        open_button save_button cancel_button overwrite_file_modal_text
        err_empty_folder_name err_empty_file_name err_directory_exists err_file_exists
    }
}

pub fn show(context: &Context, world: &mut World) {
    let mut dialog = std::mem::take(&mut *world.resource_mut::<Dialog>());
    let finished = match &mut dialog {
        Dialog::None => true,
        Dialog::Gallery(gallery) => {
            modal(context, "gallery-title", 1040.0, |ui| gallery.show(ui, world))
        }
        Dialog::UnsavedWork => modal(context, "unsaved-work-title", 720.0, |ui| {
            scrolled(ui, 0.0, |ui| unsaved_work(ui, world))
        }),
        Dialog::File(chooser, purpose) => choose_file(context, world, chooser, purpose),
        Dialog::BrowsersFile(Some(name), purpose) => {
            purpose.carry_out(world, name.as_str().into());
            true
        }
        Dialog::BrowsersFile(None, purpose) => {
            world.insert_resource(purpose.clone());
            platform::pick_file();
            true
        }
        Dialog::OpenLink(typed) => {
            modal(context, "open-link", 560.0, |ui| share::ask_for_link(ui, world, typed))
        }
        Dialog::TooLargeToShare => {
            modal(context, "share-too-large", 440.0, |ui| share::offer_file(ui, world))
        }
        Dialog::Replace(path, purpose) => modal(context, "replace-title", 440.0, |ui| {
            ui.label(text!("replace-question", file = path.display()));
            button(ui, "replace", true).then(|| purpose.carry_out(world, path.clone())).is_some()
        }),
        Dialog::Import(import) => modal(context, "import-title", 720.0, |ui| {
            scrolled(ui, 0.0, |ui| import.show(ui, world))
        }),
        Dialog::Insert(insert) => modal(context, "insert", 480.0, |ui| insert.show(ui, world)),
        Dialog::Keys => modal(context, "keys", 800.0, |ui| {
            scrolled(ui, 0.0, keys::show);
            false
        }),
        Dialog::Quit => modal(context, "quit-title", 440.0, |ui| ask_before_quitting(ui, world)),
    };
    if !finished {
        world.insert_resource(dialog);
    }
    // Only now, or the Esc that opens it would close it too.
    if std::mem::take(&mut world.resource_mut::<Layout>().is_leaving) {
        world.insert_resource(Dialog::Quit);
    }
}

/// `contents`, and this, return whether the dialog is finished.
fn modal(
    context: &Context,
    title: &str,
    width: f32,
    contents: impl FnOnce(&mut Ui) -> bool,
) -> bool {
    let frame = theme::card(context).inner_margin(2.0 * theme::UNIT);
    let modal = Modal::new(egui::Id::new(title)).frame(frame).show(context, |ui| {
        ui.set_width((context.viewport_rect().width() - 8.0 * theme::UNIT).clamp(200.0, width));
        let heading = ui.horizontal(|ui| {
            ui.heading(text!(title));
            let right = egui::Layout::right_to_left(egui::Align::Center);
            ui.with_layout(right, |ui| IconButton::new("close").key("Esc").clicked(ui)).inner
        });
        contents(ui) || heading.inner
    });
    modal.inner || modal.should_close()
}

/// The part of a dialog that scrolls, and leaves so many points to the rest.
pub fn scrolled<R>(ui: &mut Ui, spared: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let height = (ui.ctx().viewport_rect().height() - 12.0 * theme::UNIT - spared).max(60.0);
    let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    list.auto_shrink([false, true]).show(ui, contents).inner
}

fn ask_before_quitting(ui: &mut Ui, world: &mut World) -> bool {
    ui.label(text!("quit-question"));
    ui.add_space(theme::UNIT);
    let row = ui.horizontal(|ui| {
        ["save-and-quit", "quit", "stay"].map(|message| button(ui, message, true))
    });
    match (row.inner, world.resource::<Document>().origin.path.clone()) {
        ([true, ..], Some(path)) => Purpose::SaveAndQuit.carry_out(world, path),
        ([true, ..], None) => world.insert_resource(Dialog::save_file(None, true)),
        ([_, true, _], _) => drop(world.write_message(AppExit::Success)),
        _ => {}
    }
    row.inner.contains(&true)
}

fn unsaved_work(ui: &mut Ui, world: &mut World) -> bool {
    let kept = world.resource::<Recovery>().kept.clone();
    let mut restored = false;
    for work in &kept {
        ui.horizontal(|ui| {
            if button(ui, "restore", true) {
                recovery::restore(world, &work.path);
                restored = true;
            }
            if button(ui, "discard", true) {
                recovery::discard(world, &work.path);
            }
            ui.weak(age(work.time));
            let title = if work.title.is_empty() {
                text!("untitled")
            } else {
                built_in::translated(&work.title)
            };
            ui.add(egui::Label::new(title).truncate());
        });
        if let Some(explanation) = work.occasion.explanation() {
            ui.small(explanation);
        }
    }
    if kept.len() > 1 && button(ui, "discard-all", true) {
        kept.iter().for_each(|work| recovery::discard(world, &work.path));
    }
    restored || kept.is_empty()
}

fn age(time: Duration) -> String {
    match platform::now().saturating_sub(time).as_secs() / 60 {
        minutes @ ..120 => text!("minutes-ago", count = minutes),
        minutes @ ..2880 => text!("hours-ago", count = minutes / 60),
        minutes => text!("days-ago", count = minutes / 1440),
    }
}

fn choose_file(
    context: &Context,
    world: &mut World,
    chooser: &mut FileDialog,
    purpose: &Purpose,
) -> bool {
    chooser.update(context);
    if let Some(typed) = chooser.take_picked() {
        let path = purpose.complete(&typed);
        if path != typed && path.exists() {
            world.insert_resource(Dialog::Replace(path, purpose.clone()));
        } else {
            purpose.carry_out(world, path);
        }
    }
    *chooser.state() != DialogState::Open || context.input(|input| input.key_pressed(Key::Escape))
}
