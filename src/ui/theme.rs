//! How the panels look: one scale of type, one unit of spacing, and the colours of `Palette`.

use bevy_egui::egui::{
    self, Color32, FontFamily, FontId, Frame, RichText, Shadow, Stroke, TextStyle, Ui,
};

use crate::model::Rgb;
use crate::render::{Palette, palette};
use bevy_egui::egui::epaint::FontColorTransferFunction;

/// In points. Every gap and margin is a multiple or a half of it.
pub const UNIT: f32 = 8.0;
/// The sizes of type.
pub const SMALL: f32 = 12.0;
pub const BODY: f32 = 14.0;
pub const TITLE: f32 = 17.0;
pub const LARGE: f32 = 24.0;

pub fn color([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn palette(ui: &Ui) -> Palette {
    Palette::of(ui.visuals().dark_mode)
}

pub fn bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

pub fn bold(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(FontId::new(size, bold_family()))
}

pub fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(egui::vec2(UNIT, UNIT / 2.0))
}

pub fn card(context: &egui::Context) -> Frame {
    Frame::window(&context.global_style()).inner_margin(UNIT)
}

pub fn install(context: &egui::Context) {
    // `Command` has the keys for that, and keeps the choice.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(BODY)),
            (TextStyle::Button, FontId::proportional(BODY)),
            (TextStyle::Small, FontId::proportional(SMALL)),
            (TextStyle::Heading, FontId::new(TITLE, bold_family())),
        ]);
        style.spacing.button_padding = egui::vec2(UNIT, 2.0);
        style.spacing.item_spacing = egui::vec2(UNIT, UNIT) / 2.0;
        style.spacing.interact_size.y = 3.0 * UNIT;
        style.spacing.slider_rail_height = UNIT / 2.0;
        style.spacing.icon_width = 2.0 * UNIT;
        style.spacing.tooltip_width = 320.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;
        paint(&mut style.visuals);
    });
}

fn paint(visuals: &mut egui::Visuals) {
    let Palette { is_dark, panel, floor, button, ink, faint_ink, accent, alarm, .. } =
        Palette::of(visuals.dark_mode);
    let toward = |from: Rgb, to: Rgb, share: f64| color(palette::mix(from, to, share));
    let line = Stroke::new(1.0, toward(panel, ink, 0.14));
    (visuals.panel_fill, visuals.window_fill) = (color(panel), color(panel));
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (color(floor), toward(panel, button, 0.5));
    visuals.text_edit_bg_color =
        Some(if is_dark { color(floor) } else { toward(panel, button, 0.7) });
    (visuals.weak_text_color, visuals.error_fg_color) = (Some(color(faint_ink)), color(alarm));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (10.into(), 8.into());
    visuals.window_stroke = line;
    let shade = Color32::from_black_alpha(if is_dark { 130 } else { 60 });
    visuals.window_shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, color: shade };
    visuals.popup_shadow = visuals.window_shadow;
    visuals.selection.bg_fill = toward(panel, accent, 0.3);
    visuals.selection.stroke = Stroke::new(1.5, toward(accent, ink, 0.5));
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.indent_has_left_vline = false;
    // Blending in linear light thins dark letters and thickens pale ones. This undoes that.
    visuals.text_options.color_transfer_function =
        FontColorTransferFunction::Gamma(if is_dark { 1.4 } else { 0.6 });

    let widgets = &mut visuals.widgets;
    let states = [
        (&mut widgets.noninteractive, 0.0),
        (&mut widgets.inactive, 0.0),
        (&mut widgets.open, 0.15),
        (&mut widgets.hovered, 0.15),
        (&mut widgets.active, 0.3),
    ];
    for (state, stress) in states {
        (state.fg_stroke.color, state.corner_radius, state.expansion) = (color(ink), 6.into(), 0.0);
        state.weak_bg_fill = toward(button, accent, stress);
        state.bg_fill = toward(palette::mix(button, ink, 0.1), accent, stress);
        state.bg_stroke.color = toward(button, accent, stress);
    }
    widgets.noninteractive.bg_stroke = line;
}
