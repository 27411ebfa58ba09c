//! An axis of a chart: what it spans, its label and its ticks.
//!
//! A *place* on it is the value itself, or on a logarithmic axis the value's logarithm.

use bevy::math::DVec2;

use super::chart::{Chart, Series, Style};
use super::names;
use crate::scene::built_in;
use crate::text::{AxisUnit, round_up};

#[derive(Clone, Debug)]
pub struct Axis {
    pub label: String,
    pub is_log: bool,
    /// The least and the greatest place.
    pub ends: [f64; 2],
    unit: AxisUnit,
}

fn place(value: f64, is_log: bool) -> f64 {
    if is_log { libm::log10(value) } else { value }
}

fn extent(places: impl Iterator<Item = f64>) -> Option<[f64; 2]> {
    places
        .filter(|place| place.is_finite())
        .map(|place| [place; 2])
        .reduce(|all, one| [all[0].min(one[0]), all[1].max(one[1])])
}

impl Axis {
    /// Noise is not stretched to fill it.
    fn spanning(
        places: impl Iterator<Item = f64>,
        (name, unit): (&str, &str),
        is_log: bool,
        noise: f64,
    ) -> Self {
        let [low, high] = extent(places).unwrap_or([0.0, 1.0]);
        let (size, noise) = (low.abs().max(high.abs()), noise.max(1e-200));
        let margin = match high - low {
            spread if is_log => {
                if spread > 1e-6 {
                    0.0
                } else {
                    0.5
                }
            }
            spread if spread > noise.max(1e-6 * size) => 0.0,
            _ if size > noise => (0.1 * size).max(noise),
            // A steady zero has no size of its own.
            _ if noise < 1e-6 => 1.0,
            _ => 5.0 * noise,
        };
        let unit = if is_log {
            AxisUnit { name: unit.to_owned(), size: 1.0 }
        } else {
            AxisUnit::suiting(size + margin, unit)
        };
        let name = name.strip_suffix(&format!("({})", unit.name)).unwrap_or(name).trim_end();
        Self {
            label: names::with_unit(name, &unit.name),
            is_log,
            ends: [low - margin, high + margin],
            unit,
        }
    }

    /// It is not finite for a value that a logarithmic axis cannot show.
    pub fn place(&self, value: f64) -> f64 {
        place(value, self.is_log)
    }

    pub fn value(&self, place: f64) -> f64 {
        if self.is_log { libm::exp10(place) } else { place }
    }

    /// In the unit that its label names.
    pub fn in_unit(&self, value: f64) -> f64 {
        value / self.unit.size
    }

    /// How far along it a place is, from 0 to 1.
    pub fn share(&self, place: f64) -> f64 {
        (place - self.ends[0]) / (self.ends[1] - self.ends[0])
    }

    /// The number at a tick. Beside `span`, a trace of rounding is zero.
    pub fn number(&self, place: f64, span: f64) -> String {
        let number = self.unit.tick(self.value(place), if self.is_log { 0.0 } else { span });
        number.replace("−1×", "−").trim_start_matches("1×").to_owned()
    }

    /// Round numbers between two places, with their own places. On an axis of this length, in points, they do not overprint.
    pub fn ticks(&self, [low, high]: [f64; 2], length: f64, is_level: bool) -> Vec<(f64, String)> {
        let room = if is_level { 48.0 } else { 26.0 };
        if self.is_log && high - low > 0.9 {
            return decades([low, high], length / (high - low) / room)
                .into_iter()
                .map(|place| (place, self.number(place, 0.0)))
                .collect();
        }
        let (least, most, unit) = (self.value(low), self.value(high), &self.unit);
        // On a logarithmic axis, even steps are closest at the top.
        let span =
            if self.is_log { most * std::f64::consts::LN_10 * (high - low) } else { most - least };
        let spacing_for =
            |room: f64| round_up(span / unit.size * room / length.max(room)) * unit.size;
        let closest = spacing_for(room);
        let letters =
            [(least / closest).ceil(), (least / closest).ceil() + 1.0, (most / closest).floor()]
                .map(|line| unit.tick(line * closest, closest).chars().count());
        let widest = 8.0 * letters.into_iter().max().unwrap_or_default() as f64 + 12.0;
        let spacing = if is_level { closest.max(spacing_for(widest)) } else { closest };
        let values = (0..200).map(|line| ((least / spacing).ceil() + f64::from(line)) * spacing);
        values
            .take_while(|&value| value <= most + 1e-9 * spacing)
            .map(|value| (self.place(value), unit.tick(value, spacing)))
            .collect()
    }
}

/// Powers of ten, with 2 and 5 between them if a decade has room for so many ticks.
fn decades([low, high]: [f64; 2], per_decade: f64) -> Vec<f64> {
    let (factors, stride) = (
        if per_decade > 3.4 { &[1.0, 2.0, 5.0][..] } else { &[1.0] },
        per_decade.recip().ceil().max(1.0),
    );
    let powers = (0..200).map(|line| ((low / stride).floor() + f64::from(line)) * stride);
    let places =
        powers.flat_map(|power| factors.iter().map(move |&factor| power + libm::log10(factor)));
    places.filter(|place| (low - 1e-9..=high + 1e-9).contains(place)).collect()
}

impl Chart {
    fn is_log(&self, axis: usize) -> bool {
        [self.figure.log_x, self.figure.log_y][axis]
    }

    /// Along x (0) or y (1). It spans the sketches if there are any, since those are what is drawn.
    pub fn axis(&self, axis: usize) -> Axis {
        let reach = |(index, series): (usize, &'_ Series)| -> Vec<f64> {
            let bars = series
                .points
                .iter()
                .zip(&series.errors)
                .filter(|_| axis == 1 && series.style != Style::Map);
            let tips = bars.flat_map(|(point, error)| [point.y - error, point.y + error]);
            let values = self
                .sketches
                .get(index)
                .unwrap_or(&series.points)
                .iter()
                .map(|point| point[axis])
                .chain(tips)
                .chain((series.style == Style::Bars).then_some(0.0));
            let shown = values.filter(|&value| value > 0.0 || !self.is_log(axis));
            extent(shown).map(Vec::from).unwrap_or_default()
        };
        let values = self
            .series
            .iter()
            .enumerate()
            .flat_map(reach)
            .chain(self.least_span.filter(|_| axis == 0).into_iter().flatten());
        let edges =
            self.cells().into_iter().flat_map(|(corners, _)| corners.map(|corner| corner[axis]));
        let (own, usual, unit) = match &self.series[..] {
            _ if axis == 0 => (&self.figure.x_label, &self.x_name, self.x_unit.to_owned()),
            [first, ..] if self.y_name.is_empty() => {
                (&self.figure.y_label, &first.name, self.y_units())
            }
            _ => (&self.figure.y_label, &self.y_name, self.y_units()),
        };
        let name = if own.is_empty() { usual.clone() } else { built_in::translated(own) };
        Axis::spanning(
            values.map(|value| place(value, self.is_log(axis))).chain(edges),
            (&name, &unit),
            self.is_log(axis),
            [0.0, self.noise][axis],
        )
    }

    /// That of a map's colours.
    pub fn shade_axis(&self) -> Option<Axis> {
        Some(Axis::spanning(
            self.map()?.shades.iter().copied(),
            (&self.shade.0, self.shade.1),
            false,
            0.0,
        ))
    }

    /// The places of two opposite corners of each cell of a map, and its value. A cell reaches halfway to its neighbours.
    pub fn cells(&self) -> Vec<([DVec2; 2], f64)> {
        let Some(map) = self.map() else { return Vec::new() };
        let placed = map.points.iter().map(|point| {
            DVec2::new(place(point.x, self.is_log(0)), place(point.y, self.is_log(1)))
        });
        let cells: Vec<(DVec2, f64)> =
            placed.zip(map.shades.iter().copied()).filter(|cell| cell.0.is_finite()).collect();
        let lines = [0, 1].map(|axis| {
            let mut places: Vec<f64> = cells.iter().map(|cell| cell.0[axis]).collect();
            places.sort_by(f64::total_cmp);
            places.dedup();
            places
        });
        let sides = |lines: &[f64], middle: f64| {
            let index = lines.partition_point(|&line| line < middle);
            let [below, above] = [index.wrapping_sub(1), index + 1]
                .map(|next| lines.get(next).map(|line| (line - middle).abs() / 2.0));
            let lone = 0.05 * middle.abs().max(1e-9);
            [middle - below.or(above).unwrap_or(lone), middle + above.or(below).unwrap_or(lone)]
        };
        let cell = |&(middle, shade): &(DVec2, f64)| {
            let (x, y) = (sides(&lines[0], middle.x), sides(&lines[1], middle.y));
            ([0, 1].map(|end| DVec2::new(x[end], y[end])), shade)
        };
        cells.iter().map(cell).collect()
    }

    fn y_units(&self) -> String {
        let mut units: Vec<&str> =
            self.series.iter().map(|series| series.unit).filter(|unit| !unit.is_empty()).collect();
        units.sort_unstable();
        units.dedup();
        units.join(", ")
    }
}

/// The places of some points, in runs that break where a logarithmic axis cannot show one.
pub fn placed(points: &[DVec2], [x, y]: &[Axis; 2]) -> Vec<Vec<DVec2>> {
    let places: Vec<DVec2> =
        points.iter().map(|point| DVec2::new(x.place(point.x), y.place(point.y))).collect();
    places
        .split(|place| !place.is_finite())
        .filter(|run| !run.is_empty())
        .map(<[DVec2]>::to_vec)
        .collect()
}

/// The places of the two tips of each error bar. One that reaches below zero on a logarithmic axis ends at the bottom.
pub fn error_bars(series: &Series, [x, y]: &[Axis; 2]) -> Vec<[DVec2; 2]> {
    let bars = series
        .points
        .iter()
        .zip(&series.errors)
        .filter(|(point, error)| **error > 0.0 && y.place(point.y).is_finite());
    let tips = bars.map(|(point, error)| {
        [-error, *error]
            .map(|tip| DVec2::new(x.place(point.x), y.place(point.y + tip).max(y.ends[0])))
    });
    tips.filter(|tips| tips[0].is_finite() && series.style != Style::Map).collect()
}
