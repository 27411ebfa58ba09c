//! What a scene gives at the points of a measured table.

use bevy::math::DVec2;

use crate::lab::sweep::findings::Collector;
use crate::lab::sweep::range::Values;
use crate::lab::sweep::{Range, Sweep};
use crate::lab::trial::{ROUNDING, Trial, step_count};
use crate::measure::{self, Imbalance};
use crate::model::{Clock, Runs, SolverSettings, Track};
use crate::scene::filling::Resolution;
use crate::scene::{InputError, Scene, Source, excerpt};
use crate::text::text;

/// What the table is of.
#[derive(Clone)]
pub enum Target {
    /// The quantity at this path, against time.
    Curve(String),
    /// The first measure of these runs, against this key.
    Sweep(Runs, String),
}

/// The values, and why they are not to be trusted.
pub type Predicted = Result<(Vec<f64>, Vec<String>), String>;
type MayGoOn<'a> = &'a (dyn Fn() -> bool + Sync);

impl Target {
    pub fn is_curve(&self) -> bool {
        matches!(self, Self::Curve(_))
    }

    /// The points that the scene can be held against, in the order of x. Error bars count only if every point has one.
    pub(super) fn usable(&self, track: Track, scene: &Scene) -> Result<Track, InputError> {
        let mut rows: Vec<(DVec2, f64)> = track
            .points
            .into_iter()
            .zip(track.errors.into_iter().chain(std::iter::repeat(0.0)))
            .collect();
        rows.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
        if let Self::Curve(path) = self {
            scene
                .quantity(path)
                .map_err(|cause| InputError::new(format!("--measure {}", excerpt(path)), cause))?;
            // A force has no value until a step has been taken.
            rows.retain(|row| row.0.x > scene.clock.time + ROUNDING * scene.solver.step);
            let last = rows.last().map_or(0.0, |row| row.0.x - scene.clock.time);
            step_count(scene, last).map_err(|error| InputError::new("--table", error.cause))?;
        }
        let (points, errors): (_, Vec<f64>) = rows.into_iter().unzip();
        Ok(Track {
            name: track.name,
            points,
            errors: if errors.contains(&0.0) { Vec::new() } else { errors },
        })
    }

    pub(super) async fn predict(
        &self,
        (source, resolution): (&Source, &Resolution),
        settings: &[String],
        points: &[DVec2],
        may_go_on: MayGoOn<'_>,
    ) -> Predicted {
        may_go_on().then_some(()).ok_or_else(|| text!("interrupted"))?;
        match self {
            Self::Curve(path) => {
                curve(
                    source.load_varied(settings, resolution).map_err(|error| error.to_string())?,
                    path,
                    points,
                    may_go_on,
                )
                .await
            }
            Self::Sweep(runs, key) => {
                let range = Range {
                    key: key.clone(),
                    values: Values::Listed(points.iter().map(|point| point.x).collect()),
                };
                let runs = Runs { vary: vec![range.to_string()], converge: false, ..runs.clone() };
                sweep(
                    &Sweep::new(source.clone().with(settings), runs)
                        .map_err(|error| error.to_string())?,
                    may_go_on,
                )
                .await
            }
        }
    }
}

/// The steps are shortened to end at each time of the table, since a bounce cannot be interpolated.
async fn curve(scene: Scene, path: &str, points: &[DVec2], may_go_on: MayGoOn<'_>) -> Predicted {
    let (quantity, step) = (scene.quantity(path)?, scene.solver.step);
    let mut trial = Trial::new(scene, 0.0, &[]).map_err(|error| error.cause)?;
    let mut values = Vec::new();
    for point in points {
        let gap = point.x - trial.world.resource::<Clock>().time;
        let steps = (gap / step - ROUNDING).ceil().max(0.0);
        for _ in 0..steps as u64 {
            crate::platform::pause().await;
            may_go_on().then_some(()).ok_or_else(|| text!("interrupted"))?;
            trial.world.resource_mut::<SolverSettings>().step = gap / steps;
            trial.step().map_err(|fault| fault.describe(&mut trial.world))?;
        }
        let value = Some(measure::read(&mut trial.world, &[quantity])[0]);
        values.push(value.filter(|value| value.is_finite()).ok_or_else(|| text!("no-value"))?);
    }
    Ok((
        values,
        Vec::from_iter(Imbalance::of(&mut trial.world).map(|imbalance| imbalance.to_string())),
    ))
}

async fn sweep(sweep: &Sweep, may_go_on: MayGoOn<'_>) -> Predicted {
    let mut collector = Collector::new(sweep);
    sweep
        .carry_out(
            |_| may_go_on(),
            |number, outcome| {
                collector.take(number, outcome);
                true
            },
        )
        .await;
    let findings = collector.findings();
    if findings.results.len() as u64 == sweep.points() {
        Ok((findings.results.iter().map(|row| row[2]).collect(), findings.remarks))
    } else {
        Err(findings.remarks.into_iter().next().unwrap_or_else(|| text!("interrupted")))
    }
}
