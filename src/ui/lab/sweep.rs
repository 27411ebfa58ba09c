//! The tab that sweeps a parameter.

use bevy::prelude::*;
use bevy_egui::egui::{ProgressBar, Ui};

use super::import::Target;
use super::{chart, choices, export, overlays};
use crate::editor::{Notice, history};
use crate::lab::job::Job;
use crate::lab::names;
use crate::lab::sweep::from_panel::{Parameter, Plan, Running, parameters};
use crate::lab::trial::Statistic;
use crate::model::{Lab, Overlays, Quantity, ViewSettings, WorldSettings};
use crate::scene::field::Allowed;
use crate::text::{rounded, text};
use crate::ui::widgets::button;

#[derive(Resource, Default)]
pub struct Bench {
    plan: Option<Plan>,
    running: Option<Running>,
    pub overlays: Overlays,
}

pub fn show(ui: &mut Ui, world: &mut World) {
    world.resource_scope(|world, mut bench: Mut<Bench>| {
        choose_parameter(ui, world, &mut bench.plan);
        let Bench { plan: Some(plan), running, overlays } = &mut *bench else {
            return drop(ui.weak(text!("tab-sweep.help")));
        };
        settings(ui, world, plan);
        ui.horizontal(|ui| controls(ui, world, plan, running));
        if let Some(running) = running {
            let mut chart = running.chart();
            chart.lay_over(
                overlays,
                world.resource(),
                world.resource::<WorldSettings>().gravity.length(),
            );
            chart.sketch();
            ui.push_id(&chart.x_name, |ui| {
                overlays.stretch =
                    chart::show(ui, &chart, overlays.stretch, None).or(overlays.stretch)
            });
            overlays::show(ui, world, overlays, &chart, Target::Sweep);
            export::chart_menu(ui, world, |_| chart.clone());
        }
    });
}

fn choose_parameter(ui: &mut Ui, world: &mut World, plan: &mut Option<Plan>) {
    let label = plan.as_ref().map_or(text!("sweep-choose"), |Plan { parameter, .. }| {
        let name = text!(
            "quantity-of",
            subject = names::of_subject(world, parameter.subject),
            quantity = parameter.label
        );
        text!("sweep-vary", name = names::with_unit(&name, parameter.unit))
    });
    let chosen = choices::by_subject(ui, world, label, |world, subject| {
        let option =
            |parameter: Parameter| (names::with_unit(&parameter.label, parameter.unit), parameter);
        parameters(&history::starting_scene(world), subject).into_iter().map(option).collect()
    });
    let Some(parameter) = chosen else { return };
    let [from, to] = match (parameter.value, parameter.allowed) {
        (0.0, _) => [0.0, 1.0],
        (value, Allowed::Between(least, most)) => {
            [0.5, 1.5].map(|share| (share * value).clamp(least, most))
        }
        (value, _) => [0.5 * value, 1.5 * value],
    }
    .map(|end| rounded(end, 2));
    *plan = Some(match plan.take() {
        Some(old) => Plan { parameter, from, to, ..old },
        None => {
            let plotted =
                world.resource::<Lab>().plots.iter().find_map(|plot| plot.y.first().copied());
            let (result, seconds) = (
                plotted.unwrap_or(Quantity::of_world("kinetic")),
                6.0 * world.resource::<ViewSettings>().speed,
            );
            Plan { parameter, from, to, count: 9, seconds, result, statistic: Statistic::Final }
        }
    });
}

fn settings(ui: &mut Ui, world: &mut World, plan: &mut Plan) {
    ui.horizontal(|ui| {
        choices::number(ui, world, "sweep-from", &mut plan.from);
        choices::number(ui, world, "sweep-to", &mut plan.to);
    });
    ui.horizontal(|ui| {
        let mut count = plan.count as f64;
        choices::number(ui, world, "sweep-count", &mut count);
        plan.count = count.round() as u64;
        choices::number(ui, world, "sweep-seconds", &mut plan.seconds);
    });
    let label = text!("sweep-measure", name = names::of_quantity(world, plan.result));
    plan.result = choices::quantity(ui, world, label).unwrap_or(plan.result);
    plan.result = choices::expression(ui, world, "sweep-expression").unwrap_or(plan.result);
    ui.horizontal(|ui| {
        for statistic in Statistic::ALL {
            let message = format!("statistic-{}", statistic.name());
            ui.selectable_value(&mut plan.statistic, statistic, text!(&message))
                .on_hover_text(text!(&format!("{message}.help")));
        }
    });
}

fn controls(ui: &mut Ui, world: &mut World, plan: &Plan, running: &mut Option<Running>) {
    if let Some(job) = running.as_mut().map(|running| &mut running.job) {
        Job::collect(job);
        if let Some(share) = job.as_ref().map(Job::share) {
            job.take_if(|_| button(ui, "stop", true));
            return drop(ui.add(ProgressBar::new(share).show_percentage()));
        }
    }
    if button(ui, "sweep-start", true) {
        match plan.start(world) {
            Ok(started) => *running = Some(started),
            Err(error) => Notice::complain(world, error),
        }
    }
}
