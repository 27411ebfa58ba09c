//! Works the mouse and the keys, and finds widgets as a screen reader would.

use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::camera::RenderTargetInfo;
use bevy::input::keyboard::KeyboardInput;
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy::window::{PrimaryWindow, WindowCloseRequested, WindowEvent};
use bevy_egui::egui::accesskit::{Node, Role};
use bevy_egui::{EguiContext, EguiOutput};
use clap::Parser;
use tempfile::TempDir;

pub use bevy::input::keyboard::Key;
pub use bevy::input::touch::TouchPhase;
pub use bevy::math::{DVec2, dvec2};

use crate::cli::Arguments;
use crate::editor::Notice;
use crate::scene::{Ball, Scene};
use crate::testing::{scene_of, source_of};
use crate::tools::camera::Viewport;
use crate::window;

pub const ROOM: &str = "[arena]\nsize = [16, 10]\n";
/// With one ball, at rest in the middle.
pub const ONE_BALL: &str = "[arena]\nsize = [16, 10]\n[[ball]]\nposition = [8, 5]\nradius = 0.5\n";

pub struct Player {
    pub app: App,
    window: Entity,
    pub folder: TempDir,
}

impl Player {
    /// Opens a scene, paused.
    pub fn with(scene: &str) -> Self {
        Self::start(scene, "sloshbox given --paused", tempfile::tempdir().unwrap())
    }

    pub fn start(scene: &str, command_line: &str, folder: TempDir) -> Self {
        let mut app = App::new();
        app.add_plugins((
            MinimalPlugins,
            InputPlugin,
            WindowPlugin::default(),
            AssetPlugin::default(),
        ))
        .init_asset::<Image>()
        .init_asset::<Shader>()
        .add_plugins(window::game);
        app.world_mut().spawn(Camera2d);
        let options = Arguments::parse_from(command_line.split(' ')).play;
        window::start(
            app.world_mut(),
            (scene_of(scene), source_of(scene)),
            options,
            Some(folder.path().join("unsaved")),
        );
        let mut windows = app.world_mut().query_filtered::<Entity, With<PrimaryWindow>>();
        let mut player = Self { window: windows.single(app.world()).unwrap(), app, folder };
        player.set_frame_rate(60.0);
        // Tall enough for every open section of a panel.
        player.resize(1280, 1600);
        player.context().enable_accesskit();
        player.context().all_styles_mut(|style| style.animation_time = 0.0);
        player.wait(4);
        player
    }

    fn only<T: Component<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, T> {
        let world = self.app.world_mut();
        world.query::<&mut T>().single_mut(world).unwrap()
    }

    pub fn context(&mut self) -> bevy_egui::egui::Context {
        self.only::<EguiContext>().get_mut().clone()
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let target =
            RenderTargetInfo { physical_size: UVec2::new(width, height), scale_factor: 1.0 };
        self.only::<Camera>().computed.target_info = Some(target);
        self.wait(2);
    }

    pub fn set_frame_rate(&mut self, rate: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(
            1.0 / rate,
        )));
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// For work that goes on beside the window.
    pub fn wait_until(&mut self, what: &str, mut is_done: impl FnMut(&mut Self) -> bool) {
        let is_done = (0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            self.wait(1);
            is_done(self)
        });
        assert!(is_done, "gave up waiting for {what}");
    }

    pub fn get<T: Resource>(&self) -> &T {
        self.app.world().resource()
    }

    pub fn scene(&mut self) -> Scene {
        Scene::capture(self.app.world_mut())
    }

    pub fn ball(&mut self, index: usize) -> Ball {
        self.scene().balls.remove(index)
    }

    pub fn error(&self) -> &str {
        let notice = self.get::<Notice>();
        if notice.is_error { &notice.text } else { "" }
    }

    pub fn has_quit(&self) -> bool {
        self.app.should_exit().is_some()
    }

    pub fn path(&self, file: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(file)
    }

    /// Sends an event both ways that Bevy does. No frame passes.
    fn send<M: Message + Clone + Into<WindowEvent>>(&mut self, message: M) {
        self.app.world_mut().write_message(message.clone().into());
        self.app.world_mut().write_message(message);
    }

    /// Runs up to the frame that ends the program, as the real runner does.
    pub fn close_window(&mut self) {
        self.send(WindowCloseRequested { window: self.window });
        let quit = (0..5).any(|_| {
            self.wait(1);
            self.has_quit()
        });
        assert!(quit);
    }

    pub fn drop_file(&mut self, path: &Path) {
        self.send(FileDragAndDrop::DroppedFile { window: self.window, path_buf: path.to_owned() });
        self.wait(3);
    }

    /// Shows what an input method has so far, or with `is_done` takes it.
    pub fn send_composition(&mut self, text: &str, is_done: bool) {
        let (window, value) = (self.window, text.to_owned());
        self.send(Ime::Preedit {
            window,
            value: if is_done { String::new() } else { value.clone() },
            cursor: None,
        });
        if is_done {
            self.send(Ime::Commit { window, value });
        }
    }

    pub fn send_move(&mut self, pixel: DVec2) {
        self.send(CursorMoved { window: self.window, position: pixel.as_vec2(), delta: None });
    }

    pub fn send_button(&mut self, button: MouseButton, down: bool) {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        self.send(MouseButtonInput { button, state, window: self.window });
    }

    pub fn send_key(&mut self, key: Key, down: bool) {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        let text = match &key {
            Key::Character(text) if down => Some(text.clone()),
            Key::Space if down => Some(" ".into()),
            _ => None,
        };
        let key_code = KeyCode::Unidentified(bevy::input::keyboard::NativeKeyCode::Unidentified);
        self.send(KeyboardInput {
            key_code,
            logical_key: key,
            state,
            text,
            repeat: false,
            window: self.window,
        });
    }

    pub fn pixel(&self, place: impl Into<DVec2>) -> DVec2 {
        self.get::<Viewport>().pixel_of(place.into())
    }

    pub fn move_to(&mut self, place: impl Into<DVec2>) {
        self.send_move(self.pixel(place));
        self.wait(1);
    }

    pub fn button(&mut self, down: bool) {
        self.send_button(MouseButton::Left, down);
        self.wait(2);
    }

    pub fn click_pixel(&mut self, pixel: DVec2) {
        self.send_move(pixel);
        self.wait(1);
        self.button(true);
        self.button(false);
    }

    pub fn click(&mut self, place: impl Into<DVec2>) {
        self.click_pixel(self.pixel(place));
    }

    /// Presses at the first place and moves through the rest, without letting go.
    pub fn hold_along(&mut self, places: &[[f64; 2]]) {
        self.move_to(places[0]);
        self.button(true);
        places[1..].iter().for_each(|&place| self.move_to(place));
    }

    pub fn drag(&mut self, places: &[[f64; 2]]) {
        self.hold_along(places);
        self.button(false);
    }

    /// Puts a finger down, moves it or lifts it.
    pub fn touch(&mut self, id: u64, phase: TouchPhase, pixel: DVec2) {
        self.send(TouchInput {
            phase,
            position: pixel.as_vec2(),
            window: self.window,
            force: None,
            id,
        });
        self.wait(2);
    }

    pub fn pinch(&mut self, amount: f32) {
        self.send(bevy::input::gestures::PinchGesture(amount));
        self.wait(1);
    }

    pub fn right_click(&mut self, place: impl Into<DVec2>) {
        self.move_to(place);
        [true, false].into_iter().for_each(|down| self.send_button(MouseButton::Right, down));
        self.wait(4);
    }

    pub fn scroll(&mut self, notches: f32) {
        let phase = TouchPhase::Moved;
        self.send(MouseWheel {
            unit: MouseScrollUnit::Line,
            x: 0.0,
            y: notches,
            window: self.window,
            phase,
        });
        self.wait(1);
    }

    pub fn press(&mut self, key: Key) {
        self.send_key(key.clone(), true);
        self.send_key(key, false);
        self.wait(2);
    }

    pub fn keys(&mut self, text: &str) {
        for typed in text.chars() {
            self.press(if typed == ' ' {
                Key::Space
            } else {
                Key::Character(typed.to_string().into())
            });
        }
    }

    pub fn control(&mut self, letter: &str) {
        self.send_key(Key::Control, true);
        self.keys(letter);
        self.send_key(Key::Control, false);
        self.wait(1);
    }

    /// Every widget, top to bottom, with the text that names it.
    fn widgets(&mut self) -> Vec<(String, Node)> {
        let nodes =
            self.only::<EguiOutput>().platform_output.accesskit_update.clone().unwrap().nodes;
        let name = |node: &Node| {
            let by =
                node.labelled_by().first().and_then(|id| nodes.iter().find(|other| other.0 == *id));
            let node = by.map_or(node, |label| &label.1);
            node.label().or(node.value()).unwrap_or_default().trim_end().to_owned()
        };
        let placed = nodes.iter().filter(|(_, node)| node.bounds().is_some());
        let mut widgets: Vec<_> = placed.map(|(_, node)| (name(node), node.clone())).collect();
        widgets.sort_by_key(|(_, node)| node.bounds().map(|bounds| bounds.y0 as i64));
        widgets
    }

    pub fn sees(&mut self, text: &str) -> bool {
        self.widgets().iter().any(|(name, _)| name.contains(text))
    }

    /// Of every widget, with its name.
    pub fn bounds(&mut self) -> Vec<(String, Role, bevy_egui::egui::accesskit::Rect)> {
        self.widgets()
            .into_iter()
            .map(|(name, node)| (name, node.role(), node.bounds().unwrap()))
            .collect()
    }

    /// The middle of the topmost widget of this name and one of these roles.
    pub fn find(&mut self, roles: &[Role], name: &str) -> DVec2 {
        let found = self
            .widgets()
            .into_iter()
            .find(|(each, node)| each == name && roles.contains(&node.role()));
        let bounds =
            found.unwrap_or_else(|| panic!("no {roles:?} named {name:?}")).1.bounds().unwrap();
        dvec2(bounds.x0 + bounds.x1, bounds.y0 + bounds.y1) / 2.0
            * f64::from(self.context().zoom_factor())
    }

    pub fn click_on(&mut self, name: &str) {
        let pixel = self.find(&[Role::Button, Role::CheckBox], name);
        self.click_pixel(pixel);
        self.wait(2);
    }

    pub fn click_through(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.click_on(name));
    }

    /// The words that are drawn in the scene.
    pub fn labels(&self) -> Vec<String> {
        self.get::<crate::render::Labels>().iter().map(|label| label.text.clone()).collect()
    }

    /// Types in a field without finishing.
    pub fn type_in(&mut self, name: &str, text: &str) {
        let pixel = self.find(&[Role::TextInput], name);
        self.click_pixel(pixel);
        self.keys(text);
    }

    pub fn enter(&mut self, name: &str, text: &str) {
        self.type_in(name, text);
        self.press(Key::Enter);
    }
}

#[track_caller]
pub fn near(found: DVec2, expected: impl Into<DVec2>) {
    let expected = expected.into();
    assert!(found.distance(expected) < 1e-3, "{found} is not near {expected}");
}
