//! Buttons. Each is named by a message, whose `.help` is its tooltip.

use bevy::prelude::World;
use bevy_egui::egui::{
    self, Button, Color32, FontId, Rect, Response, Sense, Ui, WidgetInfo, WidgetType, vec2,
};

use super::paint_icon;
use crate::model::Rgb;
use crate::render::palette::mix;
use crate::text::text;
use crate::tools::Command;
use crate::ui::theme::{self, UNIT, color};

/// One with words alone. Returns whether it was clicked.
pub fn button(ui: &mut Ui, message: &str, enabled: bool) -> bool {
    let response = ui.add_enabled(enabled, Button::new(text!(message)));
    response.on_hover_text(text!(&format!("{message}.help"))).clicked()
}

/// A line of a menu.
pub fn command_item(ui: &mut Ui, world: &mut World, command: Command) -> bool {
    let item = Button::new(text!(command.message())).shortcut_text(command.key());
    let is_clicked = ui.add_enabled(command.is_possible(world), item).clicked();
    if is_clicked {
        command.run(world);
    }
    is_clicked
}

/// `style` makes it differ from a plain icon.
pub fn command_button(
    ui: &mut Ui,
    world: &mut World,
    command: Command,
    style: impl FnOnce(IconButton) -> IconButton,
) {
    let plain =
        IconButton { enabled: command.is_possible(world), ..IconButton::new(command.message()) };
    if style(IconButton { key: command.key().to_owned(), ..plain }).clicked(ui) {
        command.run(world);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Caption {
    None,
    Beside,
    Below,
}

pub struct IconButton {
    message: &'static str,
    icon: &'static str,
    key: String,
    /// Of its square, in points.
    side: f32,
    caption: Caption,
    tint: Option<Rgb>,
    /// Filled with the accent colour, or only tinted by it.
    is_filled: bool,
    is_on: bool,
    enabled: bool,
}

impl IconButton {
    pub fn new(message: &'static str) -> Self {
        let (key, tint, is_filled, is_on) = Default::default();
        let (side, caption) = (4.0 * UNIT, Caption::None);
        Self { message, icon: message, key, side, caption, tint, is_filled, is_on, enabled: true }
    }

    /// Gives it another name, and the icon of that.
    pub fn named(self, message: &'static str) -> Self {
        Self { message, icon: message, ..self }
    }

    pub fn icon(self, icon: &'static str) -> Self {
        Self { icon, ..self }
    }

    pub fn key(self, key: impl ToString) -> Self {
        Self { key: key.to_string(), ..self }
    }

    pub fn side(self, side: f32) -> Self {
        Self { side, ..self }
    }

    pub fn small(self) -> Self {
        self.side(3.0 * UNIT)
    }

    pub fn captioned(self, is_captioned: bool) -> Self {
        Self { caption: if is_captioned { Caption::Beside } else { Caption::None }, ..self }
    }

    pub fn captioned_below(self) -> Self {
        Self { caption: Caption::Below, ..self }
    }

    pub fn tint(self, tint: Rgb) -> Self {
        Self { tint: Some(tint), ..self }
    }

    pub fn filled(self, is_filled: bool) -> Self {
        Self { is_filled, ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }

    pub fn clicked(self, ui: &mut Ui) -> bool {
        self.show(ui).clicked()
    }

    pub fn show(self, ui: &mut Ui) -> Response {
        let (name, palette) = (text!(self.message), theme::palette(ui));
        let size = if self.caption == Caption::Below { theme::SMALL } else { theme::BODY };
        let words = ui.painter().layout_no_wrap(
            name.clone(),
            FontId::proportional(size),
            Color32::PLACEHOLDER,
        );
        let (size, icon_side) = match self.caption {
            Caption::None => (vec2(self.side, self.side), 0.7 * self.side),
            Caption::Beside => {
                (vec2(self.side + words.size().x + UNIT, self.side), 0.7 * self.side)
            }
            Caption::Below => (vec2(ui.available_width(), self.side), 0.5 * self.side),
        };
        // Its id comes from its name, so that a press stays with it when another button appears.
        let (room, id) = (ui.allocate_space(size).1, ui.id().with(self.message));
        let rect = Rect::from_center_size(room.center(), size);
        let response =
            ui.interact(rect, id, if self.enabled { Sense::click() } else { Sense::hover() });
        let is_chosen = self.is_on || self.is_filled;
        response.widget_info(|| {
            WidgetInfo::selected(WidgetType::Button, self.enabled, is_chosen, &name)
        });

        let is_lit = self.enabled && (response.hovered() || response.has_focus());
        let (fill, ink) = match (self.is_filled, self.is_on) {
            (true, _) => (
                color(mix(palette.accent, palette.ink, if is_lit { 0.2 } else { 0.0 })),
                palette.panel,
            ),
            (_, true) => (
                color(mix(palette.panel, palette.accent, if is_lit { 0.24 } else { 0.14 })),
                palette.accent,
            ),
            _ if is_lit => (color(palette.button), self.tint.unwrap_or(palette.ink)),
            _ => (Color32::TRANSPARENT, self.tint.unwrap_or(palette.ink)),
        };
        let (painter, ink) =
            (ui.painter(), color(mix(ink, palette.panel, if self.enabled { 0.0 } else { 0.65 })));
        painter.rect_filled(rect, UNIT, fill);
        let middle = match self.caption {
            Caption::None => rect.center(),
            Caption::Beside => {
                painter.galley(
                    rect.left_center() + vec2(self.side, -words.size().y / 2.0),
                    words,
                    ink,
                );
                rect.left_center() + vec2(self.side / 2.0, 0.0)
            }
            Caption::Below => {
                painter.galley(
                    rect.center_bottom() - words.size() * vec2(0.5, 1.0) - vec2(0.0, 2.0),
                    words,
                    ink,
                );
                rect.center_top() + vec2(0.0, 0.35 * self.side)
            }
        };
        paint_icon(
            painter,
            self.icon,
            Rect::from_center_size(middle, egui::Vec2::splat(icon_side)),
            ink,
        );
        response.on_hover_ui(|ui| {
            ui.horizontal(|ui| {
                ui.label(theme::bold(&name, theme::BODY));
                ui.weak(&self.key);
            });
            ui.label(text!(&format!("{}.help", self.message)));
        })
    }
}
