//! The options of the tool in hand, and buttons that stand in for keys.

use bevy::prelude::*;
use bevy_egui::egui::{Align2, Context, Rect};

use super::{card, scrolled};
use crate::editor::Notice;
use crate::model::Counters;
use crate::model::{Bottle, Id};
use crate::scene::validate;
use crate::tools::{NextBall, Pointer, Tool, add_formula_curve, tilt};
use crate::ui::theme::UNIT;
use crate::ui::widgets::{Form, IconButton, button, first_and_more, section};

pub fn tool_options(context: &Context, world: &mut World, room: Rect) {
    if *world.resource::<Tool>() == Tool::Curve {
        card(context, "tool", (room, Align2::LEFT_TOP), |ui| {
            if button(ui, "add-formula-curve", true) {
                add_formula_curve(world)
            }
        });
    }
    if !matches!(world.resource::<Tool>(), Tool::Ball | Tool::Brush) {
        return;
    }
    let (mut ball, id) =
        (world.resource::<NextBall>().0.clone(), Id(world.resource::<Counters>().ball));
    let form = Form { color: ball.appearance.color_of(id, &ball.roles), ..Form::of(world) };
    let keys: [&[&str]; 2] = [&["radius", "mass", "color"], &["id", "name", "position", "roll"]];
    card(context, "tool", (room, Align2::LEFT_TOP), |ui| {
        section(ui, "heading-next-ball", false, |ui| {
            scrolled(ui, room.height() - 6.0 * UNIT, |ui| {
                if first_and_more(ui, world, form, &mut ball, keys) {
                    match validate::section("ball", &mut ball) {
                        Ok(()) => world.insert_resource(NextBall(ball)),
                        Err(error) => Notice::complain(world, error),
                    }
                }
            });
        });
    });
}

/// The arrow keys, where there is a bottle to tilt or a motor to run, and Shift, once the screen has been touched.
pub fn stand_ins(context: &Context, world: &mut World, room: Rect) {
    let has_bottle = world.query::<&Bottle>().iter(world).any(|bottle| !bottle.free);
    let messages = if tilt::has_motors(world) {
        Some(["drive-left", "drive-right"])
    } else {
        has_bottle.then_some(["tilt-left", "tilt-right"])
    };
    let is_touch = world.resource::<Pointer>().is_touch;
    if messages.is_none() && !is_touch {
        return;
    }
    card(
        context,
        "stand-ins",
        (room.with_max_y(room.bottom() - 5.0 * UNIT), Align2::RIGHT_BOTTOM),
        |ui| {
            ui.horizontal(|ui| {
                let button = |message| IconButton::new(message).side(5.5 * UNIT);
                if is_touch {
                    let mut pointer = world.resource_mut::<Pointer>();
                    pointer.shift ^= button("shift-key").filled(pointer.shift).clicked(ui);
                }
                for (message, (key, way)) in
                    messages.into_iter().flatten().zip([("←", 1.0), ("→", -1.0)])
                {
                    let response = button(message).key(key).on(true).show(ui);
                    // A quick click is down and up within one frame.
                    let is_down = response.is_pointer_button_down_on() || response.clicked();
                    let was_down = ui.data_mut(|data| {
                        std::mem::replace(data.get_temp_mut_or_default(response.id), is_down)
                    });
                    match (was_down, is_down) {
                        (false, true) => tilt::press(world, way),
                        (true, false) => tilt::release(world, way),
                        _ => {}
                    }
                }
            });
        },
    );
}
