//! A sweep of the open scene: one parameter, one result, and a chart of the two.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bevy::math::DVec2;
use bevy::prelude::*;

use super::{Range, Sweep};
use crate::editor::document::Document;
use crate::editor::history;
use crate::lab::chart::{Chart, Series, Style};
use crate::lab::job::{Job, Progress};
use crate::lab::names;
use crate::lab::trial::{Measure, Statistic};
use crate::model::{Quantity, Subject};
use crate::scene::field::{Allowed, Field, Section, Value};
use crate::scene::{InputError, Scene, Source, constants, validate};
use crate::text::{exact, text};

/// A number of the scene that can be varied.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub subject: Subject,
    /// The end of its path for `--set`, such as `velocity.x`.
    pub key: String,
    pub label: String,
    pub unit: &'static str,
    pub value: f64,
    pub allowed: Allowed,
    /// The scene's constants are listed with the world's parameters.
    pub is_constant: bool,
}

/// Those of a subject, as a reset would leave them.
pub fn parameters(scene: &Scene, subject: Subject) -> Vec<Parameter> {
    let numbers = |field: &Field| {
        let parameter = |axis: &str, value: f64| Parameter {
            subject,
            key: format!("{}.{axis}", field.spelling()).trim_end_matches('.').to_owned(),
            label: format!("{} {axis}", field.label()).trim_end().to_owned(),
            unit: field.unit,
            value,
            allowed: field.allowed,
            is_constant: field.name.is_some(),
        };
        match field.slot.get() {
            _ if field.key == "id" => vec![],
            Some(Value::Number(number)) => vec![parameter("", number)],
            Some(Value::Count(count)) => vec![parameter("", count as f64)],
            Some(Value::Vector(vector)) => vec![parameter("x", vector.x), parameter("y", vector.y)],
            Some(Value::Formula(typed)) => {
                Vec::from_iter(typed.parse().ok().map(|number| parameter("", number)))
            }
            Some(Value::Formulas(parts)) => {
                let parts = ["x", "y"].into_iter().zip(parts);
                parts
                    .filter_map(|(axis, typed)| Some(parameter(axis, typed.parse().ok()?)))
                    .collect()
            }
            None if ["restitution", "friction", "static_friction", "rolling_friction", "mass"]
                .contains(&field.key) =>
            {
                vec![parameter("", 0.5)]
            }
            _ => vec![],
        }
    };
    let of = |fields: Vec<Field>| -> Vec<Parameter> { fields.iter().flat_map(numbers).collect() };
    let found = match subject {
        Subject::World => {
            let (mut constants, mut settings) = (scene.constants.clone(), scene.world);
            let named = constants.iter_mut().map(|(name, value)| constants::field(name, value));
            Some(of(named.chain(settings.fields()).collect()))
        }
        Subject::Field(id) => scene
            .lab
            .instruments
            .iter()
            .find(|each| each.id == id)
            .map(|each| of(each.clone().fields())),
        Subject::Ball(id) => scene
            .balls
            .iter()
            .find(|ball| ball.id == Some(id))
            .map(|ball| of(ball.clone().fields())),
        Subject::Link(id) | Subject::Joint(id) => {
            scene.links.iter().find(|link| link.id == id).map(|link| of(link.clone().fields()))
        }
        Subject::Bottle(id) => {
            let bottle = scene.bottles.iter().find(|bottle| bottle.id == Some(id));
            bottle.map(|bottle| {
                [of(scene.contents(bottle).fields()), of(bottle.clone().fields())].concat()
            })
        }
        Subject::Probe(_) | Subject::Formula(_) => None,
    };
    found.unwrap_or_default()
}

#[derive(Clone)]
pub struct Plan {
    pub parameter: Parameter,
    pub from: f64,
    pub to: f64,
    pub count: u64,
    pub seconds: f64,
    pub result: Quantity,
    pub statistic: Statistic,
}

/// It goes on until it is done, stopped or dropped.
pub struct Running {
    pub job: Option<Job<()>>,
    chart: Arc<Mutex<Chart>>,
}

impl Running {
    /// With a point for each run so far, and a note for each that gave none.
    pub fn chart(&self) -> Chart {
        self.chart.lock().map(|chart| chart.clone()).unwrap_or_default()
    }
}

impl Plan {
    /// Each run starts as a reset would leave the scene.
    pub fn start(&self, world: &mut World) -> Result<Running, InputError> {
        let refused = |cause| InputError::new(text!("tab-sweep"), cause);
        let mut scene = history::starting_scene(world);
        scene.lab.plots.clear();
        let paths = scene.path_to(self.parameter.subject).zip(scene.path_of(self.result));
        let (owner, path) = paths.ok_or_else(|| refused(text!("sweep-not-at-start")))?;
        let owner = if self.parameter.is_constant { "constants" } else { &owner };
        let range = Range {
            key: format!("{owner}.{}", self.parameter.key),
            from: self.from,
            to: self.to,
            count: self.count,
            whole: false,
        };
        range.check().map_err(refused)?;
        if let Some(rule) = Allowed::Positive.broken_by(self.seconds) {
            return Err(InputError::new(
                text!("sweep-seconds"),
                validate::refusal(rule, &exact(self.seconds)),
            ));
        }
        let chart = Arc::new(Mutex::new(self.empty_chart(world)));
        let (shared, seconds, measure) =
            (chart.clone(), self.seconds, Measure { path, statistic: self.statistic });
        let opened = world.resource::<Document>().origin.source.clone();
        let job = Job::start(move |progress| {
            let source = opened.filter(|source| can_stand_for(source, &scene, &range.key));
            let sweep = Sweep::new(source.unwrap_or_else(|| Source::of_scene(&scene)), vec![range]);
            fill(&shared, &sweep, (seconds, measure), progress);
        });
        Ok(Running { job: Some(job), chart })
    }

    fn empty_chart(&self, world: &mut World) -> Chart {
        let statistic = text!(&format!("statistic-{}", self.statistic.name()));
        let name = text!(
            "sweep-result",
            statistic = statistic,
            quantity = names::of_quantity(world, self.result)
        );
        let unit = if self.statistic == Statistic::Period { "s" } else { self.result.unit() };
        let owner = names::of_subject(world, self.parameter.subject);
        Chart {
            title: name.clone(),
            x_name: match self.parameter.is_constant {
                true => self.parameter.label.clone(),
                false => text!("quantity-of", subject = owner, quantity = self.parameter.label),
            },
            x_unit: self.parameter.unit,
            series: vec![Series {
                name,
                unit,
                style: Style::Dots,
                hue: 0,
                color: None,
                points: Vec::new(),
            }],
            ..default()
        }
    }
}

/// An unedited scene is swept as it was written, so that what its file leaves to be worked out, such
/// as a spring's length or the pressure in its water, follows the parameter as on the command line.
fn can_stand_for(source: &Source, scene: &Scene, key: &str) -> bool {
    let is_same = |mut written: Scene| {
        written.lab.plots.clear();
        (written.view, written.about) = (scene.view, scene.about.clone());
        (written.ledger, written.memory) = (None, None);
        written == *scene
    };
    source.kind_of(key).is_some() && source.load().is_ok_and(is_same)
}

fn fill(
    chart: &Mutex<Chart>,
    sweep: &Sweep,
    (seconds, measure): (f64, Measure),
    progress: &Progress,
) {
    const MOST_NOTES: usize = 8;
    let taken = AtomicU64::new(0);
    let run = |run: u64| -> Result<(f64, Vec<String>), String> {
        let trial = sweep.trial(run, seconds, std::slice::from_ref(&measure));
        let mut trial = trial.map_err(|error| error.cause)?;
        let all = trial.steps as f64 * sweep.runs() as f64;
        for _ in (0..trial.steps)
            .take_while(|_| progress.report(taken.fetch_add(1, Relaxed) as f64 / all))
        {
            trial.step().map_err(|fault| fault.describe(&mut trial.world))?;
        }
        Ok((trial.results().remove(0)?, Sweep::warnings(&mut trial)))
    };
    let mut doubted = Vec::new();
    sweep.for_each(rayon::current_num_threads(), run, |run, result| {
        let Some(mut chart) = chart.lock().ok().filter(|_| progress.is_wanted()) else {
            return false;
        };
        let value = sweep.values(run)[0];
        match result {
            Ok((result, warnings)) => {
                chart.series[0].points.push(DVec2::new(value, result));
                doubted.extend(warnings.into_iter().next().map(|warning| (exact(value), warning)));
                chart.warning = doubted.first().map(|(value, warning)| {
                    text!("sweep-doubted", count = doubted.len(), value = value, warning = warning)
                });
            }
            Err(cause) if chart.notes.len() < MOST_NOTES => {
                chart.notes.push(text!("sweep-failed-at", value = exact(value), cause = cause))
            }
            Err(_) => {}
        }
        true
    });
}
