//! Sees to the work when the window closes, whether the user, the system or the graphics driver ends it.

use std::sync::OnceLock;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::error_handler::{RenderError, RenderErrorHandler, RenderErrorPolicy};
use bevy::window::ExitSystems;

use super::{FAILURE, desktop, graphics};
use crate::atomic_file;
use crate::cli::{self, Failure, Output};
use crate::editor::document::{self, Document};
use crate::editor::keeper::{Keeper, Occasion};
use crate::editor::recovery;
use crate::signals::{self, Signal};
use crate::text::text;

/// How long a window that is told to stop may take over it.
const GRACE: Duration = Duration::from_secs(30);

/// What shells give a program that Ctrl+C has ended.
const CTRL_C_STATUS: i32 = 130;

static SIGNAL: OnceLock<Signal> = OnceLock::new();

pub fn plugin(app: &mut App) {
    let on_exit = |world: &mut World| close(world, Occasion::Left);
    let on_signal = |world: &mut World| {
        close(world, Occasion::Signal);
        world.write_message(AppExit::Success);
    };
    let systems =
        (on_signal.run_if(|| SIGNAL.get().is_some()), on_exit.run_if(on_message::<AppExit>));
    app.insert_resource(RenderErrorHandler(on_graphics_failure))
        .add_systems(Last, systems.chain().after(ExitSystems).after(recovery::keep_up));
}

/// For signals, which only the real window does.
pub fn listen(app: &mut App) {
    let wake = desktop::waker(app.world());
    signals::on_request_to_end(move |signal| {
        SIGNAL.get_or_init(|| signal);
        wake();
        std::thread::sleep(GRACE);
        let _no_more_files = atomic_file::abandon_all();
        signal.end_process();
    });
}

/// Once the work is safe, a signal has its usual effect.
pub fn pass_on_signal() {
    match SIGNAL.get() {
        Some(signal) if signal.is_ctrl_c() => std::process::exit(CTRL_C_STATUS),
        Some(signal) => signal.end_process(),
        None => {}
    }
}

/// Bevy stops after this with no further frame, so the work is seen to here.
fn on_graphics_failure(error: &RenderError, world: &mut World, _: &mut World) -> RenderErrorPolicy {
    let reason = format!("{:?} {}", error.ty, error.description);
    FAILURE.get_or_init(|| text!("graphics-failed", reason = reason.trim()));
    if !graphics::has_drawn() {
        // Another driver will be tried, on the scene as it was opened.
        world.resource_mut::<Keeper>().save_on_close = None;
    }
    close(world, Occasion::GraphicsFailure);
    world.write_message(AppExit::error());
    RenderErrorPolicy::StopRendering
}

/// Marks a world whose work has been seen to.
#[derive(Resource)]
struct Closed;

fn close(world: &mut World, occasion: Occasion) {
    if world.contains_resource::<Closed>() {
        return;
    }
    world.insert_resource(Closed);
    let saved = world.resource_mut::<Keeper>().save_on_close.take().map_or(Ok(()), |path| {
        let mut output = Output::create(&path)?;
        output.write_scene(world)?;
        output.finish().map(|()| document::mark_saved(world))
    });
    let kept = recovery::keep(world, occasion).map_err(|error| Failure::Other(error.to_string()));
    if let Some(explanation) =
        occasion.explanation().filter(|_| kept.is_ok() && world.resource::<Document>().unsaved)
    {
        cli::tell(&explanation);
        cli::tell(&text!("work-is-kept"));
    }
    world.resource_mut::<Keeper>().release();
    for failure in [saved, kept].into_iter().filter_map(Result::err) {
        failure.report();
        world.write_message(AppExit::error());
    }
}
