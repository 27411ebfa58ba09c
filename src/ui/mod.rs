//! The panels, and all text in the window. This is the only importer of egui.

mod bottle;
mod dialogs;
mod fields;
mod fonts;
mod gallery;
mod game;
mod input_method;
mod inspector;
mod lab;
mod overlay;
mod readouts;
mod rest;
#[cfg(test)]
mod tests;
mod text_entry;
mod theme;
mod toolbar;

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::window::WindowMode;
use bevy_egui::{
    EguiContext, EguiPlugin, EguiPostUpdateSet, EguiPrimaryContextPass, PrimaryEguiContext, egui,
};

pub use dialogs::Dialog;

use crate::editor::document::Document;
use crate::kernels::geometry::Region;
use crate::model::About;
use crate::render::Drawing;
use crate::scene::built_in;
use crate::tools::{InputClaims, Layout, camera};

const INSPECTOR_WIDTH: f32 = 372.0;
const LAB_WIDTH: f32 = 362.0;

pub fn plugin(app: &mut App) {
    app.add_plugins((EguiPlugin::default(), input_method::plugin, rest::plugin))
        .init_resource::<Dialog>()
        .init_resource::<lab::export::Clip>()
        .configure_sets(PostUpdate, EguiPostUpdateSet::EndPass.after(Drawing))
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(Update, (name_window, fill_screen, lab::set_up, lab::export::report_clip));
}

fn show(world: &mut World, mut styled: Local<bool>) {
    let mut contexts = world.query_filtered::<&mut EguiContext, With<PrimaryEguiContext>>();
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone())
    else {
        return;
    };
    if !std::mem::replace(&mut *styled, true) {
        theme::apply(&context);
        fonts::install(&context);
    }
    let window = context.viewport_rect();
    let builder = egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(window);
    let mut ui = egui::Ui::new(context.clone(), "window".into(), builder);

    if !world.resource::<Layout>().presenting {
        panels(&mut ui, world);
    }
    dialogs::show(&context, world);

    let free = ui.available_rect_before_wrap();
    let overlay = overlay::Overlay::new(ui.painter_at(free), world);
    camera::lay_out(world, region(window).size(), region(free).size(), region(overlay.stage()));
    overlay.paint(world);

    world.insert_resource(InputClaims {
        free: Some(region(free)),
        keyboard: context.egui_wants_keyboard_input(),
        everything: world.resource::<Dialog>().is_open()
            || context.any_popup_open()
            || context.text_edit_focused(),
    });
}

fn panels(ui: &mut egui::Ui, world: &mut World) {
    if !(world.resource::<Layout>().lab && lab::is_cramped(ui.available_width().into())) {
        egui::Panel::right("inspector")
            .resizable(false)
            .exact_size(INSPECTOR_WIDTH)
            .show(ui, |ui| inspector::show(ui, world));
    }
    egui::Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| toolbar::show(ui, world));
    if world.resource::<Layout>().lab {
        egui::Panel::bottom("timeline")
            .frame(theme::bar())
            .show(ui, |ui| lab::timeline::show(ui, world));
        let widest = (ui.available_width() - 160.0).max(LAB_WIDTH);
        egui::Panel::left("lab")
            .default_size(LAB_WIDTH)
            .size_range(LAB_WIDTH..=widest)
            .show(ui, |ui| lab::show(ui, world));
    }
}

fn fill_screen(layout: Res<Layout>, mut window: Single<&mut Window>, mut filled: Local<bool>) {
    if std::mem::replace(&mut *filled, layout.presenting) != layout.presenting {
        window.mode = if layout.presenting {
            WindowMode::BorderlessFullscreen(MonitorSelection::Current)
        } else {
            WindowMode::Windowed
        };
    }
}

fn region(rect: egui::Rect) -> Region {
    let point = |at: egui::Pos2| DVec2::new(at.x.into(), at.y.into());
    Region { min: point(rect.min), max: point(rect.max) }
}

fn name_window(about: Res<About>, document: Res<Document>, mut window: Single<&mut Window>) {
    let file = document.origin.path.as_ref().and_then(|path| path.file_name());
    let name =
        file.map_or(built_in::translated(&about.title).into(), |file| file.to_string_lossy());
    // The window system takes no control characters, and a name cut short serves as well.
    let name: String = name.chars().filter(|c| !c.is_control()).take(80).collect();
    let mark = if document.unsaved { "*" } else { "" };
    let title = if name.is_empty() {
        format!("{mark}Sloshbox")
    } else {
        format!("{mark}{name} - Sloshbox")
    };
    if window.title != title {
        window.title = title;
    }
}
