//! Puts the game together, and opens its window.

mod closing;
mod desktop;
mod graphics;
#[cfg(target_family = "wasm")]
pub mod page;
mod screen;

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;

use bevy::app::FixedMainScheduleOrder;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;

use crate::cli::{Failure, Output, Play};
use crate::editor::document::{self, Origin};
use crate::editor::keeper::Keeper;
use crate::editor::preferences::Preferences;
use crate::editor::recovery::{self, Recovery};
use crate::model::Playback;
use crate::scene::{Scene, Source, built_in};
use crate::text::text;
use crate::{atomic_file, editor, games, lab, render, simulation, sound, tools, ui};

/// The first thing that went wrong with the window. One failure may bring others after it.
static FAILURE: OnceLock<String> = OnceLock::new();

/// The whole game but for its drawing, which needs a graphics adapter.
pub fn game(app: &mut App) {
    app.edit_schedule(FixedUpdate, |schedule| {
        _ = schedule.set_executor(SingleThreadedExecutor::new())
    });
    // Bevy would run `FixedUpdate` by real time. The game runs it once a step, by scene time.
    if let Some(mut order) = app.world_mut().get_resource_mut::<FixedMainScheduleOrder>() {
        order.labels.retain(|label| *label != FixedUpdate.intern());
    }
    app.add_plugins((
        simulation::plugin,
        editor::plugin,
        lab::plugin,
        games::plugin,
        tools::plugin,
        sound::plugin,
        render::drawing_plugin,
        ui::plugin,
        closing::plugin,
    ));
}

pub fn play(options: Play) -> Result<ExitCode, Failure> {
    desktop::leave_own_console();
    open(options).inspect_err(|failure| desktop::alert(&failure.to_string()))
}

fn open(options: Play) -> Result<ExitCode, Failure> {
    let (name, text) = built_in::FIRST;
    let source = match &options.scene {
        Some(path) => options.setup.source(path)?,
        None => options.setup.prepare(Source::new(name, text))?,
    };
    let scene = source.load()?;
    // Better to hear now than after an hour's work that it cannot be saved there.
    options.save.as_deref().map(Output::create).transpose()?;

    // Bevy panics when it finds no display, and so does `graphics` when it finds no adapter.
    panic::set_hook(Box::new(|panic| {
        FAILURE.get_or_init(|| panic.payload_as_str().unwrap_or_default().to_owned());
    }));
    let exit = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins((engine(), game, render::plugin, desktop::plugin, screen::plugin))
            .add_plugins((closing::listen, sound::connect))
            .insert_resource(tools::Layout::preferred(&Preferences::usual()))
            .insert_resource(Preferences::usual());
        start(app.world_mut(), (scene, source), options, recovery::usual_folder());
        app.run()
    }));
    // A clip may have been in the making.
    drop(atomic_file::abandon_all());
    closing::pass_on_signal();
    match (exit, FAILURE.get()) {
        (Ok(AppExit::Success), _) => Ok(ExitCode::SUCCESS),
        (_, Some(reason)) => graphics::try_next_driver(reason).ok_or_else(|| explain(reason)),
        (_, None) => Ok(ExitCode::FAILURE),
    }
}

/// Bevy's own words for the usual failures are meant for programmers.
fn explain(reason: &str) -> Failure {
    Failure::Other(match reason {
        _ if graphics::has_drawn() => text!("window-stopped", reason = reason),
        _ if reason.starts_with("Failed to build event loop") => {
            text!("window-failed", reason = text!("no-display"))
        }
        _ => text!("window-failed", reason = reason),
    })
}

fn engine() -> impl PluginGroup {
    let window = Window {
        title: "Sloshbox".into(),
        name: Some("sloshbox".into()),
        ..screen::first_window()
    };
    let plugins = DefaultPlugins.build();
    #[cfg(any(unix, windows))]
    let plugins = plugins.disable::<bevy::app::TerminalCtrlCHandlerPlugin>();
    plugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin { level: Level::ERROR, filter: "sctk_adwaita=off".into(), ..default() })
        .add_before::<RenderPlugin>(graphics::plugin)
        .disable::<RenderPlugin>()
}

/// Takes a scene, and what it was loaded from.
pub fn start(
    world: &mut World,
    (scene, source): (Scene, Source),
    options: Play,
    unsaved_work: Option<PathBuf>,
) {
    world.resource_mut::<Recovery>().folder = unsaved_work;
    world.resource_mut::<Playback>().paused = options.paused;
    world.resource_mut::<Keeper>().save_on_close = options.save;
    let path = options.scene.as_deref().filter(|path| path.is_file());
    document::open(world, scene, Origin::of(path, source));
    if options.scene.is_none() {
        let has_work = !world.resource::<Recovery>().kept.is_empty();
        world.insert_resource(if has_work {
            ui::Dialog::UnsavedWork
        } else {
            ui::Dialog::gallery()
        });
    }
}
