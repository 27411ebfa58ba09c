//! The tab of the scene's sweep: its settings, its runs beside the window, and its chart.

mod settings;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bevy::prelude::*;
use bevy_egui::egui::{Align, Ui};

use super::import::Target;
use super::{calibration, chart, choices, export, figure, overlays};
use crate::editor::document::{Document, Experiment};
use crate::editor::{self, Notice, history};
use crate::lab::calibration::Target as Compared;
use crate::lab::job::{Job, Progress};
use crate::lab::sweep::drawing::{self, Headings};
use crate::lab::sweep::findings::{self, Collector};
use crate::lab::sweep::{Range, Sweep};
use crate::model::{Findings, Lab, Runs, SweepPlan};
use crate::scene::InputError;
use crate::text::{Language, text};

#[derive(Resource, Default)]
pub struct Bench {
    job: Option<Job<Result<(), InputError>>>,
    /// What the job runs, and what it has found so far.
    started: Runs,
    so_far: Arc<Mutex<Findings>>,
    described: Option<Described>,
}

/// What takes the whole scene to work out, and so is kept until one of the things in `key` changes.
struct Described {
    key: (Runs, u64, Language),
    headings: Headings,
    fingerprint: String,
    scattered: Vec<(String, &'static str)>,
}

impl Described {
    fn of(world: &mut World, runs: &Runs, old: Option<Self>) -> Self {
        let key = (runs.clone(), world.resource::<Document>().changes, Language::current());
        old.filter(|old| old.key == key).unwrap_or_else(|| {
            let scene = history::starting_scene(world);
            let scattered =
                Headings::of(&Runs { vary: runs.scatter.clone(), ..default() }, &scene, world)
                    .parameters;
            Self {
                key,
                headings: Headings::of(runs, &scene, world),
                fingerprint: findings::fingerprint(&scene),
                scattered,
            }
        })
    }
}

pub fn show(ui: &mut Ui, world: &mut World) {
    let old = world.resource::<Lab>().sweep.clone();
    let mut plan = old.clone().unwrap_or_else(|| settings::first_plan(world));
    let first = plan.clone();
    world.resource_scope(|world, mut bench: Mut<Bench>| {
        let described = Described::of(world, &plan.runs, bench.described.take());
        ui.add_enabled_ui(bench.job.is_none(), |ui| {
            settings::show(ui, world, &mut plan.runs, &described)
        });
        if plan.runs != first.runs {
            plan.findings = Findings::default();
        }
        let button = ui.cursor().with_max_y(ui.cursor().top());
        if choices::start_or_stop(
            ui,
            &mut bench.job,
            if plan.runs.vary.is_empty() { "sweep-start-one" } else { "sweep-start" },
            !plan.runs.measure.is_empty(),
        ) {
            bench.start(world, &plan.runs);
            // The results appear under it.
            ui.scroll_to_rect(button, Some(Align::TOP));
        }
        let running = bench.job.as_ref().and_then(|_| Some(bench.so_far.lock().ok()?.clone()));
        if running.is_some() || plan.findings != Findings::default() || plan.overlays != default() {
            results(ui, world, &mut plan, running, &described);
        } else if old.is_none() {
            ui.weak(text!("tab-sweep.help"));
        }
        bench.described = Some(described);
        if plan != first {
            editor::edit_lab(world, |lab| lab.sweep = Some(plan));
        }
    });
}

fn results(
    ui: &mut Ui,
    world: &mut World,
    plan: &mut SweepPlan,
    running: Option<Findings>,
    described: &Described,
) {
    let mut findings = running.unwrap_or_else(|| plan.findings.clone());
    if !findings.results.is_empty() && findings.fingerprint != described.fingerprint {
        findings.remarks.insert(0, text!("sweep-stale"));
    }
    let mut chart = drawing::chart(plan, &findings, &described.headings, world);
    chart.sketch();
    ui.separator();
    ui.horizontal(|ui| {
        export::chart_menu(ui, world, Some(&plan.runs), |_| chart.clone());
        ui.add(bevy_egui::egui::Label::new(&chart.title).truncate());
    });
    if plan.runs.vary.is_empty() && !plan.runs.converge {
        chart.notes.iter().chain(&chart.warning).for_each(|note| drop(ui.label(note)));
        return;
    }
    let marked =
        ui.push_id(&chart.x_name, |ui| chart::show(ui, &chart, plan.overlays.stretch, None)).inner;
    if let [range] = &plan.runs.vary[..] {
        plan.overlays.stretch = marked.or(plan.overlays.stretch);
        overlays::show(ui, world, &mut plan.overlays, &chart, Target::Sweep);
        let compared = |_: &_| {
            Range::unchecked(range).map(|range| Compared::Sweep(plan.runs.clone(), range.key))
        };
        calibration::show(ui, world, Target::Sweep, &plan.overlays, compared);
    }
    figure::show(ui, &mut plan.title, &mut plan.figure, &chart);
}

impl Bench {
    /// Each run starts as a reset would leave the scene.
    fn start(&mut self, world: &mut World, runs: &Runs) {
        (self.started, self.so_far) = (runs.clone(), default());
        let (experiment, runs, so_far) = (Experiment::of(world), runs.clone(), self.so_far.clone());
        self.job = Some(Job::start(async move |progress| {
            let sweep = Sweep::new(experiment.source(), runs)?;
            findings::check_drawable(&sweep).map_err(|cause| InputError::new("", cause))?;
            carry_out(&sweep, findings::fingerprint(&experiment.scene), &so_far, progress).await;
            Ok(())
        }));
    }
}

async fn carry_out(
    sweep: &Sweep,
    fingerprint: String,
    so_far: &Mutex<Findings>,
    progress: &Progress,
) {
    const PARTS: f64 = 1e18;
    let (done, mut collector) = (AtomicU64::new(0), Collector::new(sweep));
    let stepped = |share: f64| {
        progress.report(done.fetch_add((share * PARTS) as u64, Relaxed) as f64 / PARTS)
    };
    sweep
        .carry_out(stepped, |number, outcome| {
            if let Some((_, mut so_far)) = collector.take(number, outcome).zip(so_far.lock().ok()) {
                *so_far = Findings { fingerprint: fingerprint.clone(), ..collector.findings() };
            }
            true
        })
        .await;
}

/// Once the runs have ended or been stopped, what they found becomes part of the scene.
pub fn keep_findings(world: &mut World) {
    let mut bench = world.resource_mut::<Bench>();
    let Some(ending) = Job::collect(&mut bench.job) else { return };
    let (runs, findings) = (
        bench.started.clone(),
        bench.so_far.lock().map(|findings| findings.clone()).unwrap_or_default(),
    );
    match ending {
        Ok(()) if findings == Findings::default() => {}
        Ok(()) => {
            _ = editor::edit_lab(world, |lab| {
                lab.sweep =
                    Some(SweepPlan { runs, findings, ..lab.sweep.take().unwrap_or_default() })
            })
        }
        Err(error) => Notice::complain(world, InputError::new(text!("tab-sweep"), error.cause)),
    }
}
