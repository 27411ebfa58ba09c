//! Reads the window's events in the order they came, so that a click within one slow frame still
//! lands where it was made, and gives each to the panels, the camera or the tool.

use bevy::ecs::message::MessageCursor;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::WindowEvent;

use super::camera::{self, Viewport};
use super::snap::Typed;
use super::{Drag, Layout, Sketch, Tool, pick, play, shortcuts, tilt, touch};
use crate::editor::history::{self, History};
use crate::editor::{Notice, document};
use crate::kernels::geometry::Region;
use crate::model::{Hand, Playback, Selection, Spoon};

/// What the panels want for themselves. They state it after each frame.
#[derive(Resource, Default)]
pub struct InputClaims {
    /// The pixels that they leave to the scene.
    pub free: Option<Region>,
    /// The parts of those that cards and plots lie over.
    pub covered: Vec<Region>,
    /// A widget has the keyboard.
    pub keyboard: bool,
    /// A dialog, a pop-up or a text edit is open, and a click elsewhere only closes it.
    pub everything: bool,
}

#[derive(Resource, Default)]
pub struct Pointer {
    /// `None` outside the window.
    pub pixel: Option<DVec2>,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    /// Whether it was last a finger or a pen.
    pub is_touch: bool,
    /// The pixel at which a pan began, and whether it has gone anywhere.
    panning: Option<(DVec2, bool)>,
}

impl Pointer {
    /// Where it is, if the scene may have it.
    pub fn over_scene(&self, claims: &InputClaims) -> Option<DVec2> {
        let free = claims.free.filter(|_| !claims.everything)?;
        let is_covered = |pixel| claims.covered.iter().any(|card| card.contains(pixel));
        self.pixel.filter(|&pixel| free.contains(pixel) && !is_covered(pixel))
    }
}

/// The drag under way, and the pixel that it has reached.
#[derive(Resource, Default)]
pub struct Dragging(Option<(Box<dyn Drag>, DVec2)>);

impl Dragging {
    pub fn takes_figures(&self) -> bool {
        self.0.as_ref().is_some_and(|(drag, _)| drag.takes_figures())
    }
}

pub fn read_input(world: &mut World, mut cursor: Local<MessageCursor<WindowEvent>>) {
    let events: Vec<WindowEvent> = cursor.read(world.resource()).cloned().collect();
    for event in events {
        match event {
            WindowEvent::CursorMoved(moved) => move_pointer(world, moved.position.as_dvec2()),
            WindowEvent::CursorLeft(_) => world.resource_mut::<Pointer>().pixel = None,
            WindowEvent::MouseButtonInput(input) => match input.state {
                ButtonState::Pressed => {
                    world.resource_mut::<Pointer>().is_touch = false;
                    press(world, input.button);
                }
                ButtonState::Released => release(world, input.button),
            },
            WindowEvent::MouseWheel(wheel) => scroll(world, &wheel),
            WindowEvent::PinchGesture(pinch) => zoom(world, libm::exp(pinch.0.into())),
            WindowEvent::TouchInput(input) => touch::follow(world, &input),
            WindowEvent::KeyboardInput(input) => key(world, &input),
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                end_drag(world);
                world.insert_resource(Notice::default());
                document::open_file(world, &path_buf);
            }
            // Releases that happen in another window never arrive.
            WindowEvent::WindowFocused(focus) if !focus.focused => {
                let pixel = world.resource::<Pointer>().pixel;
                world.insert_resource(Pointer { pixel, ..default() });
                world.insert_resource(tilt::Tilting::default());
                world.insert_resource(touch::Fingers::default());
                end_drag(world);
            }
            _ => {}
        }
    }
    touch::watch_for_hold(world);
    if is_dragging(world) {
        with_drag(world, |drag, world, at| drag.held(world, at));
    } else {
        play::hover(world);
    }
}

fn with_drag(world: &mut World, act: impl FnOnce(&mut dyn Drag, &mut World, DVec2)) {
    world.resource_scope(|world, mut dragging: Mut<Dragging>| {
        if let Some((drag, pixel)) = &mut dragging.0 {
            *pixel = world.resource::<Pointer>().pixel.unwrap_or(*pixel);
            let at = world.resource::<Viewport>().place_at(*pixel);
            act(drag.as_mut(), world, at);
        }
    });
}

fn is_dragging(world: &World) -> bool {
    world.resource::<Dragging>().0.is_some()
}

fn end_drag(world: &mut World) {
    world.insert_resource(Dragging::default());
    world.insert_resource(Sketch::default());
    world.insert_resource(Typed::default());
    world.insert_resource(Hand::default());
    world.insert_resource(Spoon::default());
    tilt::let_go(world);
    world.resource_mut::<Playback>().waiting = false;
}

/// Ends a drag, and takes back what it has done.
pub(super) fn cancel_drag(world: &mut World) {
    end_drag(world);
    history::cancel_gesture(world);
}

/// Selects what is under the pointer, unless that is selected already, and offers what can be done with it.
pub(super) fn open_menu(world: &mut World, pixel: DVec2) {
    let item = pick::item_at(world, world.resource::<Viewport>().place_at(pixel));
    if item.is_none_or(|item| !world.resource::<Selection>().contains(&item)) {
        world.insert_resource(Selection::of(item));
    }
    world.resource_mut::<Layout>().menu = Some(pixel);
}

fn begin_gesture(world: &mut World) {
    if !is_dragging(world) {
        world.resource_mut::<History>().begin_gesture();
        if world.resource::<Notice>().is_error {
            world.insert_resource(Notice::default());
        }
    }
}

pub(super) fn move_pointer(world: &mut World, pixel: DVec2) {
    let mut pointer = world.resource_mut::<Pointer>();
    if let Some((before, (start, has_moved))) = pointer.pixel.replace(pixel).zip(pointer.panning) {
        // A hand that shakes a little during a right click does not pan.
        if has_moved || pixel.distance(start) > pick::CLICK {
            pointer.panning = Some((start, true));
            camera::pan(world, pixel - if has_moved { before } else { start });
        }
    }
    with_drag(world, |drag, world, at| drag.moved(world, at));
}

pub(super) fn press(world: &mut World, button: MouseButton) {
    begin_gesture(world);
    let Some(pixel) = world.resource::<Pointer>().over_scene(world.resource()) else {
        // The panel has yet to see this click, which may be on a field that is typed in next.
        world.resource_mut::<InputClaims>().keyboard = true;
        return;
    };
    let closes_menu = world.resource_mut::<Layout>().menu.take().is_some();
    match button {
        MouseButton::Left if closes_menu => {}
        MouseButton::Left => {
            end_drag(world);
            let (tool, at) =
                (*world.resource::<Tool>(), world.resource::<Viewport>().place_at(pixel));
            let drag = tool.press(world, at);
            world.insert_resource(Dragging(drag.map(|drag| (drag, pixel))));
        }
        MouseButton::Middle | MouseButton::Right => {
            world.resource_mut::<Pointer>().panning = Some((pixel, false))
        }
        _ => {}
    }
}

pub(super) fn release(world: &mut World, button: MouseButton) {
    if button == MouseButton::Left {
        with_drag(world, |drag, world, at| drag.released(world, at));
        end_drag(world);
    } else if let Some((pixel, false)) = world.resource_mut::<Pointer>().panning.take()
        && button == MouseButton::Right
        && !is_dragging(world)
    {
        open_menu(world, pixel);
    }
}

fn scroll(world: &mut World, wheel: &MouseWheel) {
    let notches = match wheel.unit {
        MouseScrollUnit::Line => wheel.y,
        MouseScrollUnit::Pixel => wheel.y / 50.0,
    };
    zoom(world, libm::pow(1.15, notches.into()));
}

fn zoom(world: &mut World, factor: f64) {
    if let Some(pixel) = world.resource::<Pointer>().over_scene(world.resource()) {
        camera::zoom(world, pixel, factor);
    }
}

fn key(world: &mut World, input: &KeyboardInput) {
    let pressed = input.state.is_pressed();
    match input.logical_key {
        Key::Shift => world.resource_mut::<Pointer>().shift = pressed,
        Key::Control | Key::Super => world.resource_mut::<Pointer>().control = pressed,
        Key::Alt => world.resource_mut::<Pointer>().alt = pressed,
        Key::ArrowLeft if !pressed => tilt::release(world, 1.0),
        Key::ArrowRight if !pressed => tilt::release(world, -1.0),
        Key::ArrowLeft | Key::ArrowRight if input.repeat => {}
        _ if !pressed => {}
        Key::Escape if is_dragging(world) => cancel_drag(world),
        Key::Enter if world.resource::<Dragging>().takes_figures() => {
            release(world, MouseButton::Left)
        }
        _ if world.resource::<Dragging>().takes_figures()
            && world.resource_mut::<Typed>().take(input) => {}
        _ => {
            begin_gesture(world);
            let claims = world.resource::<InputClaims>();
            if !claims.keyboard && !claims.everything {
                let dragging = is_dragging(world);
                shortcuts::obey(world, input, dragging);
            }
        }
    }
}
