//! Saves a plot, a picture of the view, or a clip.

use std::io;
use std::path::{Path, PathBuf};

use bevy::math::DVec2;
use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Popup, Ui};

use super::choices;
use crate::editor::Notice;
use crate::editor::document::Experiment;
use crate::editor::timeline;
use crate::kernels::geometry::Region;
use crate::lab::chart::Chart;
use crate::lab::job::Job;
use crate::lab::{live, names};
use crate::model::{Lab, Runs, ViewSettings};
use crate::platform::{self, NewFile};
use crate::publish::clip::{self, Clip};
use crate::publish::studio::{self, Studio};
use crate::publish::{self, FIGURE_SIZE, Format, SIDES};
use crate::scene::InputError;
use crate::text::text;
use crate::tools::InputClaims;
use crate::ui::Dialog;
use crate::ui::widgets::{IconButton, button};

/// The settings for clips, and the one that is being made.
#[derive(Resource)]
pub struct Filming {
    /// In real seconds.
    seconds: f64,
    size: [f64; 2],
    format: Format,
    /// The place of the plot that runs beside the scene.
    plot: Option<usize>,
    job: Option<Job<(PathBuf, io::Result<()>)>>,
}

impl Default for Filming {
    fn default() -> Self {
        Self { seconds: 5.0, size: [1280.0, 720.0], format: Format::Mp4, plot: None, job: None }
    }
}

/// `runs` are those of a sweep's chart.
pub fn chart_menu(
    ui: &mut Ui,
    world: &mut World,
    runs: Option<&Runs>,
    chart: impl Fn(&mut World) -> Chart,
) {
    Popup::menu(&IconButton::new("export-plot").small().show(ui)).show(|ui| {
        for &format in Format::OF_PLOTS {
            if ui.button(format.extension().to_uppercase()).clicked() {
                let chart = Chart {
                    small_print: names::conditions(&Experiment::of(world).scene, &[], runs),
                    ..chart(world)
                };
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
    world.resource_scope(|world, mut filming: Mut<Filming>| {
        filming.settings(ui, world);
        if choices::start_or_stop(ui, &mut filming.job, "export-clip", true) {
            world.insert_resource(Dialog::export(world, None, filming.format));
        }
    });
    ui.weak(text!("export-clip.help"));
    ui.separator();
    ui.weak(text!("export-plots-where"));
}

impl Filming {
    fn settings(&mut self, ui: &mut Ui, world: &mut World) {
        ui.horizontal(|ui| choices::number(ui, world, "clip-seconds", &mut self.seconds));
        self.seconds = self.seconds.clamp(0.0, clip::LONGEST);
        ui.horizontal(|ui| {
            for (message, side) in ["clip-width", "clip-height"].into_iter().zip(&mut self.size) {
                choices::number(ui, world, message, side);
                *side = side.round().clamp((*SIDES.start()).into(), (*SIDES.end()).into());
            }
        });
        let plots = world.resource::<Lab>().plots.clone();
        let title = |world: &mut World, index: Option<usize>| match index
            .filter(|&index| index < plots.len())
        {
            Some(index) => {
                text!("clip-beside", title = live::chart(world, index, &plots[index]).title)
            }
            None => text!("clip-alone"),
        };
        ComboBox::from_id_salt("clip-plot")
            .selected_text(title(world, self.plot))
            .truncate()
            .show_ui(ui, |ui| {
                for choice in [None].into_iter().chain((0..plots.len()).map(Some)) {
                    ui.selectable_value(&mut self.plot, choice, title(world, choice));
                }
            });
        ui.horizontal(|ui| {
            for format in [Format::Mp4, Format::Gif] {
                ui.selectable_value(&mut self.format, format, format.extension().to_uppercase());
            }
        });
    }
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
    let format = match Format::of(path, Format::allowed(chart.is_some())) {
        Ok(format) if format.is_clip() => return start_clip(world, path.to_owned(), format, view),
        Ok(format) => format,
        Err(error) => return Notice::complain(world, error),
    };
    let source = Experiment::of(world).source();
    let outcome = platform::write_file(path, |out| match chart {
        Some(chart) => publish::write_chart(chart, Some(&source), (format, FIGURE_SIZE), out),
        None => studio::write_view(world, view, &source, out),
    });
    report(world, path, outcome);
}

/// Of the seconds that led up to the present, as far as there are any, and on from there.
fn start_clip(world: &mut World, path: PathBuf, format: Format, view: Region) {
    let Filming { seconds, size, plot, .. } = *world.resource();
    let plot = plot.and_then(|index| world.resource::<Lab>().plots.as_slice().get(index).cloned());
    let (clip, length) = (
        Clip::new(format, size.map(|side| side as u32), plot),
        seconds * world.resource::<ViewSettings>().speed,
    );
    let mut studio = Studio::of_window(world, view, clip.size_of_view());
    let job = Job::start(async move |progress| {
        let wanted = studio.time() - length;
        timeline::seek(&mut studio.world, wanted);
        while progress.is_wanted() && timeline::step_toward_sought(&mut studio.world) {
            platform::pause().await;
        }
        let start = studio.time();
        let may_go_on = |time: f64| progress.report((time - start) / length);
        let write = async {
            let mut file = NewFile::create(&path)?;
            clip.write(&mut studio, start + length, &mut file, may_go_on).await?;
            file.finish()
        };
        let outcome = write.await;
        (path, outcome)
    });
    world.resource_mut::<Filming>().job = Some(job);
}

pub fn report_clip(world: &mut World) {
    if let Some((path, outcome)) = Job::collect(&mut world.resource_mut::<Filming>().job) {
        report(world, &path, outcome);
    }
}
