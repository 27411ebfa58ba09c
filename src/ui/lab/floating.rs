//! Plots and readings that lie over the scene. A drag moves one, and a drag of its corner resizes it.

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{
    self, Area, Context, CursorIcon, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use super::plots;
use crate::lab::live;
use crate::model::Plot;
use crate::text::text;
use crate::ui::theme::{self, UNIT};
use crate::ui::widgets::paint_icon;

/// In points.
const LEAST_WIDTH: f32 = 200.0;

pub fn show(context: &Context, world: &mut World, room: Rect) {
    plots::each(world, true, |world, id, index, mut plot| {
        let corner = room.lerp_inside(plot.place.unwrap_or_default().as_vec2().to_array());
        let area =
            Area::new(id).fixed_pos(corner).constrain_to(room.shrink(UNIT)).sense(Sense::drag());
        let shown = area.show(context, |ui| {
            theme::card(context).show(ui, |ui| card(ui, world, index, &mut plot, room)).inner
        });
        if shown.response.drag_delta() != egui::Vec2::ZERO {
            let share =
                (shown.response.rect.min + shown.response.drag_delta() - room.min) / room.size();
            plot.place =
                Some(DVec2::new(share.x.into(), share.y.into()).clamp(DVec2::ZERO, DVec2::ONE));
        }
        shown.inner.then_some(plot)
    });
}

/// Returns whether it stays.
fn card(ui: &mut Ui, world: &mut World, index: usize, plot: &mut Plot, room: Rect) -> bool {
    let width = (plot.width as f32 * room.width()).min(room.width() - 4.0 * UNIT).max(LEAST_WIDTH);
    let chart = live::chart(world, index, plot);
    ui.set_width(width);
    // An area offers only the height that it had in the last frame.
    ui.set_max_height(room.height());
    let stays = plots::header(ui, world, plot, &chart);
    plots::body(
        ui,
        plot,
        &chart,
        Some((0.58 * width).min(room.height() - 16.0 * UNIT).max(12.0 * UNIT)),
    );

    let corner = Rect::from_center_size(ui.min_rect().max - vec2(2.0, 2.0), vec2(2.5, 2.5) * UNIT);
    let grip = ui
        .interact(corner, ui.id().with("grip"), Sense::drag())
        .on_hover_cursor(CursorIcon::ResizeNwSe);
    grip.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, text!("resize-plot")));
    paint_icon(ui.painter(), "resize-plot", corner, ui.visuals().weak_text_color());
    if grip.drag_delta().x != 0.0 {
        plot.width = f64::from((width + grip.drag_delta().x) / room.width()).clamp(0.1, 1.0);
    }
    stays
}
