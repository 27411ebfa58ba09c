//! Saves a plot, a picture of the view, or a clip.

use std::io;
use std::path::{Path, PathBuf};

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{Popup, ProgressBar, Ui};

use super::choices;
use crate::atomic_file::AtomicFile;
use crate::editor::Notice;
use crate::editor::timeline;
use crate::kernels::geometry::Region;
use crate::lab::chart::Chart;
use crate::lab::job::Job;
use crate::model::ViewSettings;
use crate::publish::studio::{self, MOST_FRAMES, Studio};
use crate::publish::{self, Format};
use crate::scene::InputError;
use crate::text::text;
use crate::tools::InputClaims;
use crate::ui::Dialog;
use crate::ui::widgets::{IconButton, button};

const FIGURE: [u32; 2] = [800, 520];

#[derive(Resource)]
pub struct Clip {
    /// In real seconds.
    seconds: f64,
    job: Option<Job<(PathBuf, io::Result<()>)>>,
}

impl Default for Clip {
    fn default() -> Self {
        Self { seconds: 5.0, job: None }
    }
}

pub fn chart_menu(ui: &mut Ui, world: &mut World, chart: impl Fn(&mut World) -> Chart) {
    Popup::menu(&IconButton::new("export-plot").small().show(ui)).show(|ui| {
        for &format in Format::OF_PLOTS {
            if ui.button(format.extension().to_uppercase()).clicked() {
                let chart = chart(world);
                world.insert_resource(Dialog::export(world, Some(chart), format));
            }
        }
    });
}

pub fn show(ui: &mut Ui, world: &mut World) {
    if button(ui, "export-picture", true) {
        world.insert_resource(Dialog::export(world, None, Format::Png));
    }
    ui.separator();
    let mut seconds = world.resource::<Clip>().seconds;
    ui.horizontal(|ui| choices::number(ui, world, "clip-seconds", &mut seconds));
    world.resource_mut::<Clip>().seconds = seconds.clamp(0.0, MOST_FRAMES / 25.0);
    match world.resource::<Clip>().job.as_ref().map(Job::share) {
        Some(share) => drop(ui.horizontal(|ui| {
            world.resource_mut::<Clip>().job.take_if(|_| button(ui, "stop", true));
            ui.add(ProgressBar::new(share).show_percentage())
        })),
        None if button(ui, "export-clip", true) => {
            world.insert_resource(Dialog::export(world, None, Format::Gif))
        }
        None => {}
    }
    ui.weak(text!("export-clip.help"));
    ui.separator();
    ui.weak(text!("export-plots-where"));
}

fn report(world: &mut World, path: &Path, outcome: io::Result<()>) {
    match outcome {
        Ok(()) => Notice::inform(world, text!("saved", file = path.display())),
        Err(error) => Notice::complain(world, InputError::cannot_write(path, &error)),
    }
}

/// A chart, or else the view, in the format that the file's name says.
pub fn save(world: &mut World, path: &Path, chart: Option<&Chart>) {
    let view =
        world.resource::<InputClaims>().free.unwrap_or(Region::between(DVec2::ZERO, DVec2::ONE));
    let outcome = match (chart, Format::of(path, Format::allowed(chart.is_some()))) {
        (_, Err(error)) => return Notice::complain(world, error),
        (Some(chart), Ok(format)) => {
            AtomicFile::write_whole(path, |out| publish::write_chart(chart, format, FIGURE, out))
        }
        (None, Ok(Format::Gif)) => return start_clip(world, path.to_owned(), view),
        (None, Ok(_)) => AtomicFile::write_whole(path, |out| studio::write_view(world, view, out)),
    };
    report(world, path, outcome);
}

/// Of the seconds that led up to the present, as far as there are any, and on from there.
fn start_clip(world: &mut World, path: PathBuf, view: Region) {
    let length = world.resource::<Clip>().seconds * world.resource::<ViewSettings>().speed;
    let mut studio = Studio::of_window(world, view);
    let job = Job::start(move |progress| {
        let wanted = studio.time() - length;
        timeline::seek(&mut studio.world, wanted);
        timeline::pursue(&mut studio.world, || progress.is_wanted());
        let start = studio.time();
        let may_go_on = |time: f64| progress.report((time - start) / length);
        let outcome =
            AtomicFile::write_whole(&path, |out| studio.write_gif(start + length, out, may_go_on));
        (path, outcome)
    });
    world.resource_mut::<Clip>().job = Some(job);
}

pub fn report_clip(world: &mut World) {
    if let Some((path, outcome)) = Job::collect(&mut world.resource_mut::<Clip>().job) {
        report(world, &path, outcome);
    }
}
