//! `sloshbox sweep`: runs a scene for each combination of some values.

mod report;

use std::path::PathBuf;

use bevy::math::DVec2;
use clap::Args;

use super::figure::{self, Overlaid};
use super::output::{Output, check_distinct};
use super::timing::{Timing, check_number};
use super::{Failure, Setup, bad_flag};
use crate::lab::names;
use crate::lab::sweep::drawing::{self, Headings};
use crate::lab::sweep::{Sweep, findings};
use crate::model::{Findings, Runs, SweepPlan, limits};
use crate::publish::{self, FIGURE_SIZE, Format};
use crate::scene::field::Allowed;
use crate::scene::{Scene, Source};
use crate::text::text;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    timing: Timing,
    #[arg(long, value_name = "T", help = text!("help-sweep-seconds"), allow_negative_numbers = true)]
    seconds: Option<f64>,
    #[arg(long, value_name = "KEY=FROM:TO:COUNT[:log]|KEY=1,2,5", help = text!("help-vary"))]
    vary: Vec<String>,
    #[arg(long, value_name = "N", help = text!("help-repeats"), value_parser = clap::value_parser!(u64).range(1..=limits::RUNS))]
    repeats: Option<u64>,
    #[arg(long, value_name = "KEY=DEVIATION", help = text!("help-scatter"))]
    scatter: Vec<String>,
    #[arg(long, value_name = "VX[,VY]", help = text!("help-nudge"), value_parser = parse_nudge, allow_hyphen_values = true)]
    nudge: Option<DVec2>,
    #[arg(long, help = text!("help-converge"))]
    converge: bool,
    #[arg(long, value_name = "FILE", help = text!("help-figure"))]
    out: Option<PathBuf>,
    #[arg(long, value_name = "WIDTHxHEIGHT", help = text!("help-size"), value_parser = figure::parse_size)]
    size: Option<[u32; 2]>,
    #[command(flatten)]
    overlaid: Overlaid,
    #[arg(long, value_name = "FILE", help = text!("help-save-sweep"))]
    save: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
}

pub fn parse_nudge(written: &str) -> Result<DVec2, String> {
    let part = |part: &str| {
        part.trim().parse().ok().filter(|&speed| Allowed::Any.broken_by(speed).is_none())
    };
    let (x, y) = written.split_once(',').unwrap_or((written, "0"));
    part(x).zip(part(y)).map(DVec2::from).ok_or_else(|| text!("nudge-misshapen"))
}

impl Arguments {
    pub fn execute(self) -> Result<(), Failure> {
        check_number("--seconds", self.seconds.unwrap_or_default(), Allowed::NotNegative)?;
        let format =
            self.out.as_deref().map(|out| Format::of(out, Format::OF_PLOTS)).transpose()?;
        let source = self.setup.source(&self.timing.scene)?;
        let plan = self.plan(source.sweep()?)?;
        self.timing.check(
            !plan.runs.measure.is_empty(),
            self.save.as_deref(),
            self.out.as_deref(),
        )?;
        check_distinct(&[
            ("--table", self.overlaid.table.as_deref()),
            ("--out", self.out.as_deref()),
            ("--save", self.save.as_deref()),
        ])?;
        let sweep = Sweep::new(source.clone(), plan.runs.clone())?;
        let is_kept = self.out.is_some() || self.save.is_some() || self.overlaid.is_asked();
        let kept = is_kept.then(|| Kept::prepare(&self, &sweep, source, plan)).transpose()?;
        let explain = |failure| self.timing.explain(failure, is_kept);
        let mut report = report::run_all(&self.timing, &sweep).map_err(explain)?;
        if let Some(kept) = kept {
            report.outputs.extend(kept.finish(
                std::mem::take(&mut report.findings),
                format.zip(self.size.or(Some(FIGURE_SIZE))),
            )?);
        }
        report.finish(&sweep).map_err(explain)
    }

    /// With `--seconds`, it is the one that the flags describe. Without, it is the scene's own, and a flag replaces its part.
    fn plan(&self, saved: Option<SweepPlan>) -> Result<SweepPlan, Failure> {
        let saved = saved.unwrap_or_default();
        let own = match self.seconds {
            Some(seconds) => Runs { seconds, ..Runs::default() },
            None if saved.runs.measure.is_empty() => {
                return Err(bad_flag("--seconds", text!("sweep-not-saved")));
            }
            None => saved.runs.clone(),
        };
        let or = |flags: &[String], own: Vec<String>| {
            if flags.is_empty() { own } else { flags.to_vec() }
        };
        let runs = Runs {
            vary: or(&self.vary, own.vary),
            measure: or(&self.timing.measure, own.measure),
            scatter: or(&self.scatter, own.scatter),
            repeats: self.repeats.unwrap_or(own.repeats),
            nudge: self.nudge.unwrap_or(own.nudge),
            converge: self.converge || own.converge,
            ..own
        };
        // What was laid over one figure means nothing over another.
        let axes = |runs: &Runs| {
            (
                runs.vary
                    .iter()
                    .map(|range| range.split('=').next().map(str::to_owned))
                    .collect::<Vec<_>>(),
                runs.measure.first().cloned(),
            )
        };
        let is_same_figure = saved.runs.measure.is_empty() || axes(&saved.runs) == axes(&runs);
        Ok(SweepPlan { runs, ..if is_same_figure { saved } else { SweepPlan::default() } })
    }
}

/// The figure and the save. All that can be wrong with them is found before the runs begin.
struct Kept {
    source: Source,
    scene: Scene,
    plan: SweepPlan,
    headings: Headings,
    world: bevy::prelude::World,
    figure: Option<Output>,
    save: Option<Output>,
}

impl Kept {
    fn prepare(
        flags: &Arguments,
        sweep: &Sweep,
        source: Source,
        mut plan: SweepPlan,
    ) -> Result<Self, Failure> {
        findings::check_drawable(sweep).map_err(|cause| bad_flag("--out", cause))?;
        if flags.overlaid.is_asked() && sweep.ranges.len() != 1 {
            return Err(bad_flag("--vary", text!("overlays-need-one-axis")));
        }
        let (scene, mut world) = (source.load()?, crate::simulation::headless_world());
        scene.clone().spawn(&mut world);
        let mut headings = Headings::of(&plan.runs, &scene, &mut world);
        for ((_, unit), range) in headings.parameters.iter_mut().zip(&sweep.ranges) {
            *unit = source.setting(&range.key, &[]).map_or(*unit, |setting| setting.unit);
        }
        flags.overlaid.apply(&mut plan.overlays, headings.units(), &scene.constants)?;
        let [figure, save] =
            [&flags.out, &flags.save].map(|path| path.as_deref().map(Output::create).transpose());
        Ok(Self { source, scene, plan, headings, world, figure: figure?, save: save? })
    }

    fn finish(
        mut self,
        findings: Findings,
        drawn_as: Option<(Format, [u32; 2])>,
    ) -> Result<impl Iterator<Item = Output>, Failure> {
        self.plan.findings =
            Findings { fingerprint: findings::fingerprint(&self.scene), ..findings };
        let mut chart =
            drawing::chart(&self.plan, &self.plan.findings, &self.headings, &self.world);
        chart.small_print =
            names::conditions(&self.scene, &self.source.settings, Some(&self.plan.runs));
        figure::tell_notes(&chart);
        self.scene.lab.sweep = Some(self.plan);
        if let Some((figure, drawn_as)) = self.figure.as_mut().zip(drawn_as) {
            let source = self.source.with_looks_of(&self.scene);
            figure.write(|out| publish::write_chart(&chart, source.as_ref(), drawn_as, out))?;
        }
        self.save
            .iter_mut()
            .try_for_each(|save| save.write(|mut out| self.scene.write(&mut out)))?;
        Ok(self.figure.into_iter().chain(self.save))
    }
}
