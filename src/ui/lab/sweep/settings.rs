//! Chooses the runs of a sweep. Each choice is kept as the command line would write it.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::Described;
use crate::editor::{Notice, history};
use crate::lab::measure::Measure;
use crate::lab::names;
use crate::lab::sweep::parameters::Parameter;
use crate::lab::sweep::range::Values;
use crate::lab::sweep::{Range, read_scatter};
use crate::model::{Lab, Runs, Statistic, SweepPlan, ViewSettings, limits};
use crate::scene::InputError;
use crate::scene::field::Allowed;
use crate::text::{exact, rounded, text};
use crate::ui::lab::choices;
use crate::ui::widgets::IconButton;

const USUAL_COUNT: u64 = 9;

/// It measures nothing yet, which stands for what the first plot shows.
pub fn first_plan(world: &World) -> SweepPlan {
    SweepPlan {
        runs: Runs { seconds: 6.0 * world.resource::<ViewSettings>().speed, ..default() },
        ..default()
    }
}

pub fn show(ui: &mut Ui, world: &mut World, runs: &mut Runs, described: &Described) {
    let before = runs.clone();
    for axis in 0..(runs.vary.len() + 1).min(2) {
        ui.push_id(axis, |ui| vary(ui, world, &mut runs.vary, axis, described));
    }
    ui.horizontal(|ui| choices::number(ui, world, "sweep-seconds", &mut runs.seconds));
    let old =
        runs.measure.first().and_then(|written| Measure::parse(written).ok()).unwrap_or_default();
    let mut new = old.clone();
    measure(ui, world, &mut new, described);
    choices::tick(ui, "sweep-converge", &mut runs.converge);
    ui.collapsing(text!("sweep-more"), |ui| repeats(ui, world, runs, described));
    if new != old || *runs != before && runs.measure.is_empty() {
        if new.path.is_empty() {
            new.path = usual_quantity(world);
        }
        runs.measure.splice(..runs.measure.len().min(1), [new.to_string()]);
    }
}

fn usual_quantity(world: &mut World) -> String {
    let plotted = world.resource::<Lab>().plots.iter().find_map(|plot| plot.y.first().copied());
    plotted
        .and_then(|quantity| history::starting_scene(world).path_of(quantity))
        .unwrap_or_else(|| "kinetic".to_owned())
}

fn vary(
    ui: &mut Ui,
    world: &mut World,
    vary: &mut Vec<String>,
    axis: usize,
    described: &Described,
) {
    let label = match described.headings.parameters.as_slice().get(axis) {
        Some((name, unit)) => text!("sweep-vary", name = names::with_unit(name, unit)),
        None => text!(["sweep-choose", "sweep-choose-second"][axis]),
    };
    ui.horizontal(|ui| {
        if let Some((parameter, key)) = choices::parameter(ui, world, label) {
            vary.splice(
                axis.min(vary.len())..vary.len().min(axis + 1),
                [Range { key, values: around(&parameter) }.to_string()],
            );
        }
        if axis < vary.len() && IconButton::new("sweep-remove").icon("close").small().clicked(ui) {
            vary.remove(axis);
        }
    });
    let Some(old) = vary.as_slice().get(axis).and_then(|written| Range::unchecked(written)) else {
        return;
    };
    let mut range = old.clone();
    values(ui, world, &mut range.values);
    if range != old {
        vary[axis] = range.to_string();
    }
}

fn around(parameter: &Parameter) -> Values {
    let [from, to] = match (parameter.value, parameter.allowed) {
        (0.0, _) => [0.0, 1.0],
        (value, Allowed::Between(least, most)) => {
            [0.5, 1.5].map(|share| (share * value).clamp(least, most))
        }
        (value, _) => [0.5 * value, 1.5 * value],
    }
    .map(|end| rounded(end, 2));
    Values::Spaced { from, to, count: USUAL_COUNT, is_log: false }
}

fn values(ui: &mut Ui, world: &mut World, values: &mut Values) {
    if let Values::Spaced { from, to, count, is_log } = values {
        ui.horizontal(|ui| {
            choices::number(ui, world, "sweep-from", from);
            choices::number(ui, world, "sweep-to", to);
            choices::tick(ui, "sweep-log", is_log);
        });
        ui.horizontal(|ui| whole_number(ui, world, "sweep-count", count));
    }
    let listed = if let Values::Listed(_) = values { values.to_string() } else { String::new() };
    let Some(typed) = ui.horizontal(|ui| choices::words(ui, "sweep-list", listed, 200.0)).inner
    else {
        return;
    };
    match Values::read(&typed) {
        Some(read) => *values = read,
        None if typed.trim().is_empty() => {
            *values = Values::Spaced {
                from: values.at(0),
                to: values.at(values.count().max(1) - 1),
                count: USUAL_COUNT,
                is_log: false,
            }
        }
        None => {
            Notice::complain(world, InputError::new(text!("sweep-list"), text!("list-misshapen")))
        }
    }
}

fn whole_number(ui: &mut Ui, world: &mut World, message: &str, count: &mut u64) {
    let mut number = *count as f64;
    choices::number(ui, world, message, &mut number);
    *count = (number.round() as u64).clamp(1, limits::RUNS + 1);
}

fn measure(ui: &mut Ui, world: &mut World, measure: &mut Measure, described: &Described) {
    if measure.statistic != Statistic::Success {
        let label = if measure.path.is_empty() {
            text!("sweep-choose-result")
        } else {
            text!("sweep-measure-of", name = described.headings.quantity)
        };
        if let Some(quantity) = choices::quantity(ui, world, label).or(choices::expression(
            ui,
            world,
            "sweep-expression",
        )) {
            match history::starting_scene(world).path_of(quantity) {
                Some(path) => measure.path = path,
                None => Notice::complain(world, text!("sweep-not-at-start")),
            }
        }
    }
    ui.horizontal_wrapped(|ui| {
        for statistic in Statistic::ALL {
            let message = format!("statistic-{}", statistic.name());
            ui.selectable_value(&mut measure.statistic, statistic, text!(&message))
                .on_hover_text(text!(&format!("{message}.help")));
        }
    });
    if measure.statistic.has_condition() {
        if measure.condition.is_empty() {
            measure.condition = "collisions > 0".to_owned();
        }
        let typed = ui
            .horizontal(|ui| {
                choices::words(ui, "sweep-condition", measure.condition.clone(), 220.0)
            })
            .inner;
        measure.condition = typed.unwrap_or(std::mem::take(&mut measure.condition));
    }
    ui.horizontal(|ui| {
        choices::optional_number(ui, world, "measure-from", &mut measure.from);
        choices::optional_number(ui, world, "measure-to", &mut measure.to);
    });
    // An end that has been passed by the other is let go.
    measure.to.take_if(|to| measure.from.is_some_and(|from| from > *to));
}

fn repeats(ui: &mut Ui, world: &mut World, runs: &mut Runs, described: &Described) {
    ui.horizontal(|ui| {
        choices::number(ui, world, "sweep-nudge-x", &mut runs.nudge.x);
        choices::number(ui, world, "sweep-nudge-y", &mut runs.nudge.y);
    });
    ui.horizontal(|ui| whole_number(ui, world, "sweep-repeats", &mut runs.repeats));
    let mut names = described.scattered.iter();
    runs.scatter.retain_mut(|written| {
        let (Ok((key, mut deviation)), Some((name, unit))) = (read_scatter(written), names.next())
        else {
            return true;
        };
        let row = |ui: &mut Ui| {
            let is_removed = ui.button(format!("{} ×", names::with_unit(name, unit))).clicked();
            if choices::number(ui, world, "sweep-deviation", &mut deviation) {
                *written = format!("{key}={}", exact(deviation.abs()));
            }
            !is_removed
        };
        ui.push_id(&key, |ui| ui.horizontal_wrapped(row).inner).inner
    });
    if let Some((parameter, key)) = choices::parameter(ui, world, text!("sweep-add-scatter")) {
        runs.scatter.retain(|written| !written.starts_with(&format!("{key}=")));
        runs.scatter.push(format!(
            "{key}={}",
            exact(rounded(
                if parameter.value == 0.0 { 0.01 } else { 0.02 * parameter.value.abs() },
                1
            ))
        ));
        runs.repeats = if runs.repeats == 1 { 10 } else { runs.repeats };
    }
}
