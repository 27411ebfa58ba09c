//! The built-in scenes, each with a picture that is taken while the gallery is open.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, OnceLock};

use bevy::prelude::World;
use bevy_egui::egui::load::SizedTexture;
use bevy_egui::egui::{self, Button, ColorImage, TextureHandle, Ui};

use crate::editor::document::{self, Origin};
use crate::lab::job::Job;
use crate::publish::studio;
use crate::scene::{Scene, Source, built_in};

/// In points. The pictures have twice as many pixels each way.
const PICTURE: [usize; 2] = [176, 104];

pub struct Gallery {
    scenes: Vec<Scene>,
    /// Of the first so many scenes.
    pictures: Vec<TextureHandle>,
    taken: Mutex<Receiver<ColorImage>>,
    _photographer: Job<()>,
}

impl Gallery {
    pub fn open() -> Self {
        static KEPT: [OnceLock<ColorImage>; built_in::ALL.len()] = [const { OnceLock::new() }; _];
        let scenes: Vec<Scene> = built_in::load_all().map(|(_, scene)| scene).collect();
        let ((sender, taken), copies, size) =
            (mpsc::channel(), scenes.clone(), PICTURE.map(|side| 2 * side));
        let photographer = Job::start(move |progress| {
            for (scene, kept) in copies.into_iter().zip(&KEPT).take_while(|_| progress.is_wanted())
            {
                let take = || {
                    ColorImage::from_rgba_premultiplied(
                        size,
                        &studio::thumbnail(scene, size.map(|side| side as u32)),
                    )
                };
                let _ = sender.send(kept.get_or_init(take).clone());
            }
        });
        Self { scenes, pictures: Vec::new(), taken: Mutex::new(taken), _photographer: photographer }
    }

    /// Returns whether a scene was chosen.
    pub fn show(&mut self, ui: &mut Ui, world: &mut World) -> bool {
        let fresh = self.taken.get_mut().into_iter().flat_map(|taken| taken.try_iter());
        self.pictures
            .extend(fresh.map(|image| ui.ctx().load_texture("scene", image, Default::default())));
        let (size, mut chosen) = (egui::Vec2::from(PICTURE.map(|side| side as f32)), None);
        let columns = ((ui.available_width() / (size.x + 10.0)) as usize).max(1);
        ui.spacing_mut().button_padding = egui::Vec2::splat(2.0);
        egui::Grid::new("scenes").spacing([4.0, 10.0]).max_col_width(size.x + 6.0).show(ui, |ui| {
            for (index, scene) in self.scenes.iter().enumerate() {
                let picture =
                    self.pictures.get(index).map(|picture| SizedTexture::new(picture, size));
                let card = ui.vertical_centered(|ui| {
                    let picture = ui.add_sized(
                        size + egui::Vec2::splat(4.0),
                        picture.map_or(Button::new(""), Button::image),
                    );
                    picture
                        | ui.add(
                            Button::new(built_in::translated(&scene.about.title))
                                .frame_when_inactive(false)
                                .wrap(),
                        )
                });
                if card
                    .inner
                    .on_hover_text(built_in::translated(&scene.about.description))
                    .clicked()
                {
                    chosen = Some(index);
                }
                if (index + 1) % columns == 0 {
                    ui.end_row();
                }
            }
        });
        let Some(index) = chosen else { return false };
        let (name, text) = built_in::ALL[index];
        let origin = Origin { path: None, source: Some(Source::new(name, text)) };
        document::open(world, self.scenes[index].clone(), origin);
        true
    }
}
