//! The front door: the built-in scenes in groups, each with a picture that is taken while the gallery is open.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock};

use bevy::prelude::World;
use bevy_egui::egui::load::SizedTexture;
use bevy_egui::egui::{
    self, Align2, ColorImage, FontId, Rect, Sense, TextEdit, TextureHandle, Ui, WidgetInfo,
    WidgetType, vec2,
};

use super::theme::{self, UNIT, color};
use super::widgets::IconButton;
use crate::editor::document::{self, Origin};
use crate::lab::job::Job;
use crate::model::Playback;
use crate::publish::studio;
use crate::scene::{Scene, Source, built_in};
use crate::text::text;
use crate::tools::{Command, Pointer};

/// In points. The pictures have twice as many pixels each way.
const PICTURE: [usize; 2] = [192, 116];

pub struct Gallery {
    scenes: Vec<Scene>,
    /// Of the first so many scenes.
    pictures: Vec<TextureHandle>,
    taken: Mutex<Receiver<ColorImage>>,
    _photographer: Job<()>,
    search: String,
    /// The one group that is shown, if not all.
    group: Option<&'static str>,
    is_new: bool,
}

impl Gallery {
    pub fn open() -> Self {
        static KEPT: [OnceLock<ColorImage>; built_in::ALL.len()] = [const { OnceLock::new() }; _];
        let scenes: Vec<Scene> = built_in::load_all().map(|(_, scene)| scene).collect();
        let ((sender, taken), copies, size) =
            (mpsc::channel(), scenes.clone(), PICTURE.map(|side| 2 * side));
        let photographer = Job::start(async move |progress| {
            for (scene, kept) in copies.into_iter().zip(&KEPT).take_while(|_| progress.is_wanted())
            {
                let picture = match kept.get() {
                    Some(picture) => picture,
                    None => {
                        let pixels = studio::thumbnail(scene, size.map(|side| side as u32)).await;
                        kept.get_or_init(|| ColorImage::from_rgba_premultiplied(size, &pixels))
                    }
                };
                let _ = sender.send(picture.clone());
            }
        });
        let (pictures, search, group) = Default::default();
        Self {
            scenes,
            pictures,
            taken: Mutex::new(taken),
            _photographer: photographer,
            search,
            group,
            is_new: true,
        }
    }

    /// Returns whether a scene was chosen.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        let fresh = self.taken.get_mut().into_iter().flat_map(|taken| taken.try_iter());
        self.pictures
            .extend(fresh.map(|image| ui.ctx().load_texture("scene", image, Default::default())));
        let choices = ui.horizontal_wrapped(|ui| self.choose_what_to_show(ui, world));
        if choices.inner {
            return true;
        }
        ui.separator();
        let spared = choices.response.rect.height() + 3.5 * UNIT;
        let Some(index) = super::dialogs::scrolled(ui, spared, |ui| self.list(ui)) else {
            return false;
        };
        let (name, text) = built_in::ALL[index];
        let origin = Origin { path: None, source: Some(Source::new(name, text)) };
        if document::open(world, self.scenes[index].clone(), origin) {
            world.resource_mut::<Playback>().paused = false;
        }
        true
    }

    /// Returns whether the user would rather begin with nothing.
    fn choose_what_to_show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        let search = TextEdit::singleline(&mut self.search).hint_text(text!("gallery-search"));
        let search = ui.add(search.desired_width(150.0).margin(UNIT / 2.0));
        let is_roomy =
            !super::is_narrow(ui) && ui.ctx().viewport_rect().height() > super::LEAST_ROOM.y;
        // On a whiteboard or a phone, that would bring up a keyboard over the scenes.
        if is_roomy
            && !ui.is_sizing_pass()
            && std::mem::take(&mut self.is_new)
            && !world.resource::<Pointer>().is_touch
        {
            search.request_focus();
        }
        let groups = built_in::GROUPS.map(|(heading, _)| Some(heading));
        for group in [None].into_iter().chain(groups).filter(|_| is_roomy) {
            let name = egui::Button::selectable(
                self.group == group,
                text!(group.unwrap_or("gallery-all")),
            );
            if ui.add(name.wrap_mode(egui::TextWrapMode::Extend)).clicked() {
                self.group = group;
            }
        }
        let is_new = IconButton::new("new-scene")
            .icon("new")
            .side(3.5 * UNIT)
            .captioned(true)
            .on(true)
            .clicked(ui);
        if is_new {
            Command::New.run(world);
        }
        is_new
    }

    /// Each word that was typed must be in its name, its title or its description, in either language.
    fn is_found(&self, index: usize) -> bool {
        let about = &self.scenes[index].about;
        let own = [&about.title, &about.description]
            .map(|words| format!("{words} {}", built_in::translated(words)));
        let all = format!("{} {}", built_in::ALL[index].0, own.join(" ")).to_lowercase();
        self.search.to_lowercase().split_whitespace().all(|word| all.contains(word))
    }

    /// Returns the scene that was clicked.
    fn list(&self, ui: &mut Ui) -> Option<usize> {
        // It keeps its height, so that the box for searching holds still.
        ui.set_min_height(ui.available_height());
        let start = |first: &str| {
            built_in::ALL.iter().position(|scene| scene.0 == first).unwrap_or_default()
        };
        let starts = built_in::GROUPS.map(|(_, first)| start(first));
        let ends = starts.into_iter().skip(1).chain([self.scenes.len()]);
        let columns = (ui.available_width() / (PICTURE[0] as f32 - 3.0 * UNIT)).floor().max(2.0);
        let (width, mut chosen, mut is_empty) =
            ((ui.available_width() - UNIT) / columns, None, true);
        for (((heading, _), start), end) in built_in::GROUPS.into_iter().zip(starts).zip(ends) {
            let found: Vec<usize> = (start..end).filter(|&index| self.is_found(index)).collect();
            if found.is_empty() || self.group.is_some_and(|group| group != heading) {
                continue;
            }
            is_empty = false;
            ui.add_space(UNIT / 2.0);
            ui.label(theme::bold(text!(heading), theme::BODY));
            for row in found.chunks(columns as usize) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 0.0;
                    chosen = row
                        .iter()
                        .copied()
                        .filter(|&index| self.card(ui, index, width))
                        .max()
                        .or(chosen);
                });
            }
        }
        if is_empty {
            ui.weak(text!("gallery-nothing"));
        }
        chosen
    }

    /// Returns whether it was clicked.
    fn card(&self, ui: &mut Ui, index: usize, width: f32) -> bool {
        let (about, palette) = (&self.scenes[index].about, theme::palette(ui));
        let size = vec2(1.0, PICTURE[1] as f32 / PICTURE[0] as f32) * (width - UNIT);
        let (rect, response) =
            ui.allocate_exact_size(vec2(width, size.y + 6.0 * UNIT), Sense::click());
        let (title, frame) = (
            built_in::translated(&about.title),
            Rect::from_min_size(rect.min + vec2(UNIT, UNIT) / 2.0, size),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &title));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, UNIT, ui.visuals().selection.bg_fill);
        }
        ui.painter().rect_filled(frame, UNIT, color(palette.button));
        if let Some(picture) = self.pictures.get(index) {
            egui::Image::new(SizedTexture::new(picture, size))
                .corner_radius(UNIT)
                .paint_at(ui, frame);
        }
        ui.painter().rect_stroke(frame, UNIT, ui.visuals().window_stroke, egui::StrokeKind::Inside);
        let words = ui.painter().layout(
            title.clone(),
            FontId::proportional(theme::BODY),
            color(palette.ink),
            size.x,
        );
        let place =
            Align2::CENTER_TOP.anchor_size(frame.center_bottom() + vec2(0.0, 2.0), words.size());
        ui.painter().galley(place.min, words, color(palette.ink));
        response.on_hover_text(built_in::translated(&about.description)).clicked()
    }
}
