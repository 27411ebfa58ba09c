//! `sloshbox render`: a picture or a clip of a scene, or one of its plots, with no window.

use std::path::{Path, PathBuf};

use bevy::tasks::block_on;
use clap::Args;

use super::figure::{self, Overlaid};
use super::output::{Output, check_distinct};
use super::progress::Progress;
use super::timing::check_number;
use super::{Failure, Setup, bad_flag, tell};
use crate::lab::chart::Chart;
use crate::lab::{names, trial};
use crate::measure::Imbalance;
use crate::model::{Plot, PlotKind};
use crate::publish::clip::{self, Clip};
use crate::publish::studio::Studio;
use crate::publish::{self, Format};
use crate::scene::Scene;
use crate::scene::field::Allowed;
use crate::text::{brief, text};

#[derive(Args)]
pub struct Render {
    #[arg(help = text!("help-scene"))]
    scene: PathBuf,
    #[arg(long, value_name = "T", help = text!("help-seconds"), allow_negative_numbers = true)]
    seconds: f64,
    #[arg(long, value_name = "FILE", help = text!("help-out"))]
    out: PathBuf,
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x600", help = text!("help-size"), value_parser = figure::parse_size)]
    size: [u32; 2],
    #[arg(long, value_name = "N", help = text!("help-plot"))]
    plot: Option<usize>,
    #[command(flatten)]
    overlaid: Overlaid,
    #[command(flatten)]
    setup: Setup,
}

impl Render {
    pub fn execute(mut self) -> Result<(), Failure> {
        check_number("--seconds", self.seconds, Allowed::NotNegative)?;
        // What follows the dot in `fill0.5` is no ending.
        let has_ending = self
            .out
            .extension()
            .is_some_and(|ending| ending.to_string_lossy().starts_with(char::is_alphabetic));
        let is_bare = !has_ending && !self.out.exists() && self.out != Path::new("-");
        if is_bare && self.out.add_extension(Format::Png.extension()) {
            tell(&text!("extension-added", file = self.out.display()));
        }
        let formats = if self.plot.is_some() {
            &[Format::OF_PLOTS, &[Format::Gif, Format::Mp4]].concat()
        } else {
            Format::OF_VIEWS
        };
        let format = Format::of(&self.out, formats)?;
        check_distinct(&[
            ("SCENE", Some(&*self.scene).filter(|scene| scene.is_file())),
            ("--table", self.overlaid.table.as_deref()),
            ("--out", Some(&self.out)),
        ])?;
        let source = self.setup.source(&self.scene)?;
        let mut scene = source.load()?;
        let start = scene.clock.time;
        let end = start + trial::step_count(&scene, self.seconds)? as f64 * scene.solver.step;
        let longest = clip::LONGEST * scene.view.speed;
        if format.is_clip() && self.seconds > longest {
            return Err(bad_flag("--seconds", text!("clip-too-long", longest = brief(longest))));
        }
        let (plot, small_print) =
            (self.plot(&mut scene)?, names::conditions(&scene, &source.settings, None));
        let source = self
            .overlaid
            .is_asked()
            .then(|| source.with_looks_of(&scene))
            .flatten()
            .unwrap_or(source);
        let clip = format.is_clip().then(|| Clip::new(format, self.size, plot.clone()));
        let mut studio =
            Studio::of_scene(scene, clip.as_ref().map_or(self.size, Clip::size_of_view));
        let (mut output, progress) = (Output::create(&self.out)?, Progress::start());
        let may_go_on = |time: f64| {
            progress.show((time - start) / (end - start));
            true
        };
        output.write(|out| {
            if let Some(clip) = clip {
                return block_on(clip.write(&mut studio, end, out, may_go_on));
            }
            block_on(studio.play_until(end, may_go_on))?;
            let Some(plot) = plot else { return studio.write_png(&source, out) };
            let chart = Chart {
                small_print,
                ..Chart::of(&mut studio.world, &plot).with_warning(&mut studio.world)
            };
            figure::tell_notes(&chart);
            publish::write_chart(&chart, Some(&source), (format, self.size), out)
        })?;
        drop(progress);
        output.finish()?;
        if let Some(imbalance) = Imbalance::of(&mut studio.world) {
            tell(&text!("warning", message = imbalance));
        }
        studio
            .fault
            .map_or(Ok(()), |fault| Err(Failure::stopped(&self.scene, fault, &mut studio.world)))
    }

    /// The one that is asked for, with what the flags lay over it. The scene gets that too.
    fn plot(&self, scene: &mut Scene) -> Result<Option<Plot>, Failure> {
        let Some(index) = self.plot else {
            return if self.overlaid.is_asked() {
                Err(bad_flag("--plot", text!("flag-missing")))
            } else {
                Ok(None)
            };
        };
        let count = scene.lab.plots.len();
        let missing = || {
            bad_flag(
                "--plot",
                text!("set-no-index", index = index, count = count, header = "[[plot]]"),
            )
        };
        let plot = scene.lab.plots.get_mut(index).ok_or_else(missing)?;
        let y_unit = plot.y.first().map_or("", |y| y.unit());
        let units = match plot.kind {
            PlotKind::Speeds => ["m/s", ""],
            PlotKind::Spectrum => ["Hz", y_unit],
            PlotKind::Curves | PlotKind::Reading => [plot.x.unit(), y_unit],
        };
        self.overlaid.apply(&mut plot.overlays, units, &scene.constants)?;
        Ok(Some(plot.clone()))
    }
}
