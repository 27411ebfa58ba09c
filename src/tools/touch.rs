//! Fingers and pens. One is the pointer with its left button down, and two pan and zoom the view.

use std::time::Duration;

use bevy::input::touch::{TouchInput, TouchPhase};
use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Pointer, Tool, camera, input};

/// With the Select tool, a finger that stays so long within so many pixels opens the menu.
const HOLD: (Duration, f64) = (Duration::from_millis(600), 10.0);

#[derive(Resource, Default)]
pub struct Fingers {
    /// Each one's id and pixel, in the order that they came.
    down: Vec<(u64, DVec2)>,
    role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    /// The first came down on a panel, or has had its effect.
    #[default]
    None,
    /// The first is the pointer. Until it strays, this has when and where it came down.
    Pointer(Option<(Duration, DVec2)>),
    Camera,
}

pub fn follow(world: &mut World, touch: &TouchInput) {
    let (pixel, now) = (touch.position.as_dvec2(), world.resource::<Time<Real>>().elapsed());
    world.resource_scope(|world, mut fingers: Mut<Fingers>| {
        let (before, index) =
            (fingers.down.clone(), fingers.down.iter().position(|each| each.0 == touch.id));
        match (touch.phase, index, fingers.role) {
            (TouchPhase::Started, _, role) => {
                fingers.down.push((touch.id, pixel));
                if before.is_empty() {
                    world.resource_mut::<Pointer>().is_touch = true;
                    input::move_pointer(world, pixel);
                    let is_on_scene =
                        world.resource::<Pointer>().over_scene(world.resource()).is_some();
                    fingers.role =
                        if is_on_scene { Role::Pointer(Some((now, pixel))) } else { Role::None };
                    input::press(world, MouseButton::Left);
                } else if matches!(role, Role::Pointer(_)) {
                    // The first finger was the beginning of a pinch, and no use of the tool.
                    input::cancel_drag(world);
                    fingers.role = Role::Camera;
                }
            }
            (TouchPhase::Moved, Some(index), role) => {
                fingers.down[index].1 = pixel;
                match (role, &before[..], &fingers.down[..]) {
                    (Role::Pointer(still), ..) => {
                        fingers.role = Role::Pointer(
                            still.filter(|(_, start)| start.distance(pixel) < HOLD.1),
                        );
                        input::move_pointer(world, pixel);
                    }
                    (Role::Camera, &[(_, a), (_, b), ..], &[(_, c), (_, d), ..]) => {
                        camera::pan(world, c.midpoint(d) - a.midpoint(b));
                        camera::zoom(
                            world,
                            c.midpoint(d),
                            c.distance(d).max(1.0) / a.distance(b).max(1.0),
                        );
                    }
                    _ => {}
                }
            }
            (phase, Some(index), role) => {
                fingers.down.remove(index);
                match role {
                    Role::Pointer(_) if phase == TouchPhase::Canceled => input::cancel_drag(world),
                    Role::Pointer(_) => input::release(world, MouseButton::Left),
                    Role::None | Role::Camera => {}
                }
                if fingers.down.is_empty() {
                    (fingers.role, world.resource_mut::<Pointer>().pixel) = (Role::None, None);
                }
            }
            (_, None, _) => {}
        }
    });
}

/// Once a frame.
pub fn watch_for_hold(world: &mut World) {
    if let Role::Pointer(Some((since, pixel))) = world.resource::<Fingers>().role
        && *world.resource::<Tool>() == Tool::Select
        && world.resource::<Time<Real>>().elapsed() > since + HOLD.0
    {
        input::cancel_drag(world);
        input::open_menu(world, pixel);
        world.resource_mut::<Fingers>().role = Role::None;
    }
}
