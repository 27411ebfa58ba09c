//! Opens the game in a page, and passes on what happens there. `web/host.js` is the other half.

use std::cell::RefCell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RequestRedraw, WindowEvent};
use bevy_egui::EguiOutput;
use wasm_bindgen::prelude::*;

use super::desktop::waker;
use crate::cli::tables;
use crate::editor::Notice;
use crate::editor::document::{self, Origin};
use crate::editor::keeper::{self, Keeper, Occasion};
use crate::editor::preferences::Preferences;
use crate::editor::recovery::{self, Recovery};
use crate::lab::trial::Trial;
use crate::model::{Playback, limits};
use crate::scene::share_link::ShareLink;
use crate::scene::{Scene, Source, built_in};
use crate::sound::Speaker;
use crate::text::Language;
use crate::tools::Layout;
use crate::ui::Dialog;
use crate::ui::dialogs::Purpose;
use crate::{platform, render};

/// Samples a second.
const SOUND_RATE: f64 = 22_050.0;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    /// Takes what makes a resting game draw a frame, and the size of the largest file that is worth reading.
    fn connect(wake: JsValue, largest_file: f64);
    /// The fragment of the page's address, with its `#`.
    fn fragment() -> String;
    /// The copy of the work that this tab held before it was reloaded.
    fn work_before_reload() -> Option<String>;
    /// Its kind and its text, or nothing.
    fn next_event() -> Vec<String>;
    fn show_frame(title: &str, language: &str, notice: &str);
    /// Gives the keys to an input method, whose window opens at this pixel, or else back to the game.
    fn type_at(pixel: &[f32]);
    fn play_sound(samples: &[f32], rate: f64);
    fn fail(reason: &str);
}

thread_local! {
    /// A page that is being closed gets no further frame, so its work is held where [`keep_work`] can reach it.
    static WORK: RefCell<Option<(PathBuf, Arc<Scene>)>> = const { RefCell::new(None) };
}

pub fn open() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    Preferences::usual().language().unwrap_or_else(Language::of_system).make_current();
    let window = Window {
        title: "Sloshbox".into(),
        canvas: Some("#game".into()),
        fit_canvas_to_parent: true,
        // The page decides which keys stay the browser's.
        prevent_default_event_handling: false,
        resize_constraints: WindowResizeConstraints {
            min_width: 1.0,
            min_height: 1.0,
            ..default()
        },
        ..default()
    };
    let engine = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(LogPlugin {
            level: Level::ERROR,
            filter: "bevy_egui::text_agent=off".into(),
            ..default()
        });
    let mut app = App::new();
    app.add_plugins((engine, super::game, render::plugin))
        .insert_resource(Layout::preferred(&Preferences::usual()))
        .insert_resource(Preferences::usual())
        .add_systems(First, take_events)
        .add_systems(Last, (hold_work.after(recovery::keep_up), show, sound));
    connect(
        Closure::<dyn Fn()>::new(waker(app.world())).into_js_value(),
        limits::FILE_BYTES as f64,
    );
    start(app.world_mut());
    app.run();
    ExitCode::SUCCESS
}

/// A link that does not open leaves the sandbox, with its reason.
fn start(world: &mut World) {
    world.resource_mut::<Recovery>().folder = recovery::usual_folder();
    let source = Source::new(built_in::FIRST.0, built_in::FIRST.1);
    document::open(
        world,
        source.load().expect("a built-in scene is valid"),
        Origin::of(None, source),
    );
    let link = fragment();
    if !link.is_empty() {
        follow_link(world, &link);
    }
    let kept: Vec<PathBuf> =
        world.resource::<Recovery>().kept.iter().map(|work| work.path.clone()).collect();
    match work_before_reload().map(PathBuf::from).filter(|own| kept.contains(own)) {
        Some(own) => {
            recovery::restore(world, &own);
            world.resource_mut::<Playback>().paused = true;
        }
        None if !link.is_empty() => {}
        None if kept.is_empty() => world.insert_resource(Dialog::gallery()),
        None => world.insert_resource(Dialog::UnsavedWork),
    }
}

fn follow_link(world: &mut World, written: &str) {
    world.insert_resource(Dialog::None);
    if let Some(ShareLink { language, embed, .. }) = document::open_link(world, written) {
        language.into_iter().for_each(Language::make_current);
        world.resource_mut::<Layout>().embedded = embed;
        world.resource_mut::<Recovery>().is_off = embed;
    }
}

fn take_events(world: &mut World) {
    let Ok(window) = world.query_filtered::<Entity, With<PrimaryWindow>>().single(world) else {
        return;
    };
    while let Ok([kind, text]) = <[String; 2]>::try_from(next_event()) {
        world.write_message(WindowEvent::RequestRedraw(RequestRedraw));
        match &*kind {
            "link" => follow_link(world, &text),
            "picked" => world
                .remove_resource::<Purpose>()
                .unwrap_or(Purpose::Open)
                .carry_out(world, text.into()),
            "dropped" => {
                world.insert_resource(Dialog::None);
                let file = FileDragAndDrop::DroppedFile { window, path_buf: text.into() };
                world.write_message(WindowEvent::FileDragAndDrop(file));
            }
            "composing" => {
                _ = world.write_message(Ime::Preedit { window, value: text, cursor: None })
            }
            _ => _ = world.write_message(Ime::Commit { window, value: text }),
        }
    }
}

fn hold_work(keeper: Res<Keeper>) {
    WORK.set(keeper.work());
}

/// Writes the copy of any unsaved work now, and returns its path.
#[wasm_bindgen]
pub fn keep_work() -> Result<Option<String>, JsError> {
    let Some((path, scene)) = WORK.with_borrow(Clone::clone) else { return Ok(None) };
    keeper::write_copy(&path, &scene, Occasion::Left)?;
    Ok(Some(path.display().to_string()))
}

#[wasm_bindgen]
pub fn has_work() -> bool {
    WORK.with_borrow(Option::is_some)
}

/// The last resort, when the game has stopped and the storage is full.
#[wasm_bindgen]
pub fn download_work() -> Result<(), JsError> {
    Ok(WORK.with_borrow(|work| {
        work.iter().try_for_each(|(_, scene)| scene.save("scene.toml".as_ref()))
    })?)
}

fn show(
    window: Single<&Window>,
    panels: Single<&EguiOutput>,
    notice: Res<Notice>,
    layout: Res<Layout>,
) {
    show_frame(
        &window.title,
        Language::current().tag(),
        if notice.is_showing() { &notice.text } else { "" },
    );
    let cursor =
        panels.platform_output.ime.map(|ime| ime.cursor_rect.left_top() * layout.zoom as f32);
    type_at(&cursor.map_or_else(Vec::new, |cursor| vec![cursor.x, cursor.y]));
}

/// A page has no thread to feed a device from, so each frame's notes are played out to their end.
fn sound(speaker: Res<Speaker>) {
    let mut mixer = speaker.mixer();
    let next = || (!mixer.notes.is_empty()).then(|| mixer.sample(SOUND_RATE));
    let samples: Vec<f32> = std::iter::from_fn(next).collect();
    if !samples.is_empty() {
        play_sound(&samples, SOUND_RATE);
    }
}

/// The tables of bodies and of totals that `sloshbox run LINK --seconds T` writes.
#[wasm_bindgen]
pub async fn run(link: &str, seconds: f64) -> Result<Vec<String>, JsError> {
    let mut trial = Trial::new(ShareLink::read(link)?.source.load()?, seconds, &[])?;
    let mut written = [Vec::new(), Vec::new()];
    for (table, header) in written.iter_mut().zip(tables::headers()) {
        tables::write_header(&[], &header, table)?;
    }
    let mut record = |world: &mut World| {
        tables::write_bodies(world, &[], &mut written[0])?;
        tables::write_totals(world, &[], &mut written[1])
    };
    record(&mut trial.world)?;
    for _ in 0..trial.steps {
        platform::pause().await;
        trial.step().map_err(|fault| JsError::new(&fault.describe(&mut trial.world)))?;
    }
    if trial.steps > 0 {
        record(&mut trial.world)?;
    }
    Ok(written.iter().map(|table| String::from_utf8_lossy(table).into_owned()).collect())
}
