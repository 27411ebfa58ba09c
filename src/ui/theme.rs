//! How the panels look.

use bevy_egui::egui::epaint::FontColorTransferFunction;
use bevy_egui::egui::{self, Color32, FontId, TextStyle};

use crate::model::Rgb;
use crate::render::palette;

const PANEL: Rgb = [0xf4, 0xf2, 0xed];

pub fn color([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn bar() -> egui::Frame {
    egui::Frame::new().fill(color(PANEL)).inner_margin(8)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Light);
    // Zooming the panels would part their pixels from the scene's.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.global_style_mut(|style| {
        style.text_styles.extend([
            (TextStyle::Body, FontId::proportional(14.5)),
            (TextStyle::Button, FontId::proportional(14.5)),
            (TextStyle::Small, FontId::proportional(12.5)),
            (TextStyle::Heading, FontId::proportional(20.0)),
        ]);
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 4.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.scroll = egui::style::ScrollStyle::solid();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.3;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (color(PANEL), color(palette::FLOOR));
        // The font is thin. Darker edges keep it legible from the back of a room.
        visuals.text_options.color_transfer_function = FontColorTransferFunction::Gamma(0.55);
        visuals.weak_text_color = Some(color(palette::FAINT_INK));
        visuals.selection.bg_fill = Color32::from_rgb(0xbf, 0xda, 0xf0);
        visuals.widgets.noninteractive.fg_stroke.color = color(palette::INK);
        visuals.widgets.inactive.fg_stroke.color = color(palette::INK);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0xe3, 0xe0, 0xd8);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(0xdc, 0xd9, 0xd0);
    });
}
