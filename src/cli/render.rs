//! `sloshbox render`: a picture or a clip of a scene, or one of its plots, with no window.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{Output, check_distinct};
use super::progress::Progress;
use super::timing::check_number;
use super::{Failure, Setup, bad_flag, tell};
use crate::lab::chart::Chart;
use crate::lab::trial;
use crate::measure::Imbalance;
use crate::publish::studio::{MOST_FRAMES, Studio};
use crate::publish::{self, Format};
use crate::scene::field::Allowed;
use crate::text::{brief, text};

const SIDES: std::ops::RangeInclusive<u32> = 200..=4096;

#[derive(Args)]
pub struct Render {
    #[arg(help = text!("help-scene"))]
    scene: PathBuf,
    #[arg(long, value_name = "T", help = text!("help-seconds"), allow_negative_numbers = true)]
    seconds: f64,
    #[arg(long, value_name = "FILE", help = text!("help-out"))]
    out: PathBuf,
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "960x600", help = text!("help-size"), value_parser = parse_size)]
    size: [u32; 2],
    #[arg(long, value_name = "N", help = text!("help-plot"))]
    plot: Option<usize>,
    #[command(flatten)]
    setup: Setup,
}

fn parse_size(written: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| SIDES.contains(side));
    let size = written
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| text!("size-misshapen", least = SIDES.start(), most = SIDES.end()))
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
        let format = Format::of(&self.out, Format::allowed(self.plot.is_some()))?;
        check_distinct(&[
            ("SCENE", Some(&*self.scene).filter(|scene| scene.is_file())),
            ("--out", Some(&self.out)),
        ])?;
        let scene = self.setup.source(&self.scene)?.load()?;
        let (start, plots) = (scene.clock.time, &scene.lab.plots);
        let end = start + trial::step_count(&scene, self.seconds)? as f64 * scene.solver.step;
        let missing = |index: usize| {
            bad_flag(
                "--plot",
                text!("set-no-index", index = index, count = plots.len(), header = "[[plot]]"),
            )
        };
        let plot = self
            .plot
            .map(|index| plots.get(index).cloned().ok_or_else(|| missing(index)))
            .transpose()?;
        let mut studio = Studio::of_scene(scene, self.size);
        let longest = MOST_FRAMES * studio.frame_interval();
        if format == Format::Gif && self.seconds > longest {
            return Err(bad_flag("--seconds", text!("clip-too-long", longest = brief(longest))));
        }
        let (mut output, progress) = (Output::create(&self.out)?, Progress::start());
        let may_go_on = |time: f64| {
            progress.show((time - start) / (end - start));
            true
        };
        output.write(|out| {
            if format == Format::Gif {
                return studio.write_gif(end, out, may_go_on);
            }
            studio.play_until(end, may_go_on)?;
            match &plot {
                Some(plot) => publish::write_chart(
                    &Chart::of(&mut studio.world, plot).with_warning(&mut studio.world),
                    format,
                    self.size,
                    out,
                ),
                None => studio.write_png(out),
            }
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
}
