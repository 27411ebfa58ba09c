//! Puts the game together, opens its window, and sees to the work when that closes.

mod desktop;

use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Once;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{ExitSystems, WindowResizeConstraints};

use crate::cli::{self, Failure, Output, Play};
use crate::editor::preferences::Preferences;
use crate::editor::recovery::{self, Recovery};
use crate::editor::reload::Watch;
use crate::editor::{self, document};
use crate::model::Playback;
use crate::scene::{Scene, built_in};
use crate::text::text;
use crate::{games, lab, physics, render, tools, ui};

/// The whole game but for its drawing, which needs a graphics adapter.
pub fn game(app: &mut App) {
    app.add_plugins((
        physics::plugin,
        editor::plugin,
        lab::plugin,
        games::plugin,
        tools::plugin,
        ui::plugin,
    ))
    .init_resource::<SaveOnClose>()
    .add_systems(Last, close.after(ExitSystems).run_if(on_message::<AppExit>));
}

#[derive(Resource, Default)]
struct SaveOnClose(Option<PathBuf>);

pub fn play(options: Play) -> Result<ExitCode, Failure> {
    desktop::leave_own_console();
    open(options).inspect_err(|failure| desktop::alert(&failure.to_string()))
}

fn open(options: Play) -> Result<ExitCode, Failure> {
    let scene = match &options.scene {
        Some(source) => options.setup.load(source)?,
        None => options.setup.load_built_in(built_in::FIRST)?,
    };
    // Better to hear now than after an hour's work that it cannot be saved there.
    options.save.as_deref().map(Output::create).transpose()?;

    // Bevy panics when it finds no display or no graphics adapter.
    panic::set_hook(Box::new(|panic| {
        let reason = panic.payload_as_str().unwrap_or_default();
        // One failure may bring others after it.
        static TOLD: Once = Once::new();
        TOLD.call_once(|| {
            let message = explain(reason);
            cli::tell(&text!("failure", message = message));
            desktop::alert(&message);
        });
    }));
    let exit = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins((engine(), game, render::plugin, desktop::plugin))
            .insert_resource(Preferences::usual());
        start(app.world_mut(), scene, options, recovery::usual_folder());
        app.run()
    }));
    Ok(if exit.is_ok_and(|exit| exit.is_success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Bevy's own words for the usual failures are meant for programmers.
fn explain(reason: &str) -> String {
    let reason = match reason {
        _ if reason.starts_with("Failed to build event loop") => text!("no-display"),
        _ if reason.starts_with("Unable to find a GPU") => text!("no-adapter"),
        _ if reason.contains("RequestDeviceError") => text!("driver-refused"),
        _ => reason.to_owned(),
    };
    text!("window-failed", reason = reason)
}

fn engine() -> impl PluginGroup {
    let window = Window {
        title: "Sloshbox".into(),
        name: Some("sloshbox".into()),
        resolution: (1280, 720).into(),
        resize_constraints: WindowResizeConstraints {
            min_width: 720.0,
            min_height: 420.0,
            ..default()
        },
        ..default()
    };
    DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(LogPlugin {
        level: Level::ERROR,
        filter: "sctk_adwaita=off".into(),
        ..default()
    })
}

pub fn start(world: &mut World, scene: Scene, options: Play, unsaved_work: Option<PathBuf>) {
    world.resource_mut::<Recovery>().folder = unsaved_work;
    world.resource_mut::<Playback>().paused = options.paused;
    world.insert_resource(SaveOnClose(options.save));
    document::open(world, scene, options.scene.clone().filter(|source| source.is_file()));
    world.resource_mut::<Watch>().settings = options.setup.settings;
    if options.scene.is_none() && !world.resource::<Recovery>().kept.is_empty() {
        world.insert_resource(ui::Dialog::UnsavedWork);
    }
}

fn close(world: &mut World) {
    let path = world.resource_mut::<SaveOnClose>().0.take();
    let saved = path.map_or(Ok(()), |path| save(world, &path));
    let kept = recovery::keep(world).map_err(|error| Failure::Other(error.to_string()));
    for failure in [saved, kept].into_iter().filter_map(Result::err) {
        failure.report();
        world.write_message(AppExit::error());
    }
}

fn save(world: &mut World, path: &Path) -> Result<(), Failure> {
    Output::save(path, world)?;
    document::mark_saved(world);
    Ok(())
}
