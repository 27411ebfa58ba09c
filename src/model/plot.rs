//! A scene's plots and its sweep, with what is laid over them.

use bevy::math::DVec2;

use super::Quantity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlotKind {
    #[default]
    Curves,
    /// A histogram of the balls' speeds.
    Speeds,
    /// The present value and the period of each quantity, in large type.
    Reading,
    /// The amplitude of each quantity against frequency.
    Spectrum,
}

/// A way to sum a curve up in one number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Statistic {
    #[default]
    Final,
    Peak,
    Min,
    Mean,
    Period,
    Frequency,
    Amplitude,
    Decay,
    /// The value at the moment that a condition comes true.
    When,
    /// 1 if a condition holds at the end, and else 0.
    Success,
}

impl Statistic {
    pub const ALL: [Self; 10] = [
        Self::Final,
        Self::Peak,
        Self::Min,
        Self::Mean,
        Self::Period,
        Self::Frequency,
        Self::Amplitude,
        Self::Decay,
        Self::When,
        Self::Success,
    ];

    pub fn name(self) -> &'static str {
        [
            "final",
            "peak",
            "min",
            "mean",
            "period",
            "frequency",
            "amplitude",
            "decay",
            "when",
            "success",
        ][self as usize]
    }

    /// Those that need nothing but a curve.
    pub fn of_curves() -> impl Iterator<Item = Self> + Clone {
        Self::ALL.into_iter().filter(|statistic| !statistic.has_condition())
    }

    pub fn has_condition(self) -> bool {
        matches!(self, Self::When | Self::Success)
    }

    pub fn is_of_swing(self) -> bool {
        matches!(self, Self::Period | Self::Frequency | Self::Amplitude | Self::Decay)
    }

    /// For a quantity in this unit.
    pub fn unit(self, of_quantity: &'static str) -> &'static str {
        match self {
            Self::Period => "s",
            Self::Frequency => "Hz",
            Self::Decay => "1/s",
            Self::Success => "",
            _ => of_quantity,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Fit {
    #[default]
    None,
    Line,
    Parabola,
    DampedCosine,
    Exponential,
    PowerLaw,
    /// The user's own.
    Formula,
}

/// What is laid over a plot. The fit and the differences are of its first curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlays {
    pub formula: String,
    pub fit: Fit,
    /// For [`Fit::Formula`]: one with free constants, and first guesses such as `a = 2; k = 0.1`.
    pub fit_formula: String,
    pub guesses: String,
    /// Whether the fit is to the first measured track, in place of the curve.
    pub fit_measured: bool,
    pub residuals: bool,
    /// The least and the greatest x that count. Unset, all do.
    pub stretch: Option<DVec2>,
    /// Points from an experiment, in the plot's units, and what is added to their x.
    pub measured: Vec<DVec2>,
    pub offset: f64,
    /// Of the y of each measured point. It is empty, or has one for all, or one for each.
    pub errors: Vec<f64>,
    /// The measured points may be several tracks. These are their names, and the index at which each after the first starts.
    pub tracks: Vec<String>,
    pub track_starts: Vec<f64>,
}

/// One series of measured points.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub name: String,
    pub points: Vec<DVec2>,
    /// None, or one for each point.
    pub errors: Vec<f64>,
}

impl Overlays {
    pub fn includes(&self, x: f64) -> bool {
        self.stretch.is_none_or(|ends| (ends.min_element()..=ends.max_element()).contains(&x))
    }

    /// With the offset added.
    pub fn measured_tracks(&self) -> Vec<Track> {
        let starts = self.track_starts.iter().map(|&start| start as usize);
        let edges: Vec<usize> =
            [0].into_iter().chain(starts).chain([self.measured.len()]).collect();
        let track = |(number, ends): (usize, &[usize])| Track {
            name: self.tracks.get(number).cloned().unwrap_or_default(),
            points: self.measured[ends[0]..ends[1]]
                .iter()
                .map(|&point| point + DVec2::X * self.offset)
                .collect(),
            errors: self.errors.iter().cycle().take(ends[1]).skip(ends[0]).copied().collect(),
        };
        edges.windows(2).enumerate().map(track).filter(|track| !track.points.is_empty()).collect()
    }

    /// In place of those that it had.
    pub fn lay_tracks(&mut self, tracks: Vec<Track>) {
        (self.measured, self.offset, self.errors, self.tracks, self.track_starts) =
            Default::default();
        let has_errors = tracks.iter().any(|track| !track.errors.is_empty());
        for mut track in tracks.into_iter().filter(|track| !track.points.is_empty()) {
            if !self.measured.is_empty() {
                self.track_starts.push(self.measured.len() as f64);
            }
            track.errors.resize(if has_errors { track.points.len() } else { 0 }, 0.0);
            self.measured.append(&mut track.points);
            self.errors.append(&mut track.errors);
            self.tracks.push(track.name);
        }
        if self.tracks.iter().all(String::is_empty) {
            self.tracks.clear();
        }
    }
}

impl Track {
    /// The part that lies within the stretch.
    pub fn within(&self, overlays: &Overlays) -> Self {
        let counts = |point: &DVec2| overlays.includes(point.x);
        let errors = self.errors.iter().zip(&self.points).filter(|each| counts(each.1));
        Self {
            name: self.name.clone(),
            points: self.points.iter().copied().filter(counts).collect(),
            errors: errors.map(|each| *each.0).collect(),
        }
    }
}

/// How a plot is lettered and scaled. An empty text leaves the usual one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    pub x_label: String,
    pub y_label: String,
    /// In the order of the legend.
    pub legend: Vec<String>,
    pub log_x: bool,
    pub log_y: bool,
    /// Whether an export has the run's conditions in small print.
    pub conditions: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub title: String,
    pub kind: PlotKind,
    pub x: Quantity,
    pub y: Vec<Quantity>,
    /// The names of statistics, which are written under it.
    pub measures: Vec<String>,
    pub overlays: Overlays,
    pub figure: Figure,
    /// Its top left corner over the scene, in shares of the view from the top left. Unset, it is in the panel.
    pub place: Option<DVec2>,
    /// Over the scene, as a share of the view.
    pub width: f64,
}

impl Default for Plot {
    fn default() -> Self {
        let (title, kind, y, measures, overlays, figure, place) = Default::default();
        Self { title, kind, x: Quantity::TIME, y, measures, overlays, figure, place, width: 0.32 }
    }
}

/// The runs of a sweep. Each part is written as the flag of the same name takes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Runs {
    pub seconds: f64,
    pub vary: Vec<String>,
    pub measure: Vec<String>,
    pub repeats: u64,
    pub scatter: Vec<String>,
    pub nudge: DVec2,
    pub converge: bool,
}

impl Default for Runs {
    fn default() -> Self {
        let (vary, measure, scatter, nudge, converge) = Default::default();
        Self { seconds: 6.0, vary, measure, repeats: 1, scatter, nudge, converge }
    }
}

/// What the first measure of a sweep came to.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings {
    /// The values of the first and the second parameter, the result and its uncertainty.
    pub results: Vec<[f64; 4]>,
    /// Why some results are missing, or are not to be trusted.
    pub remarks: Vec<String>,
    /// A hash of the scene and the runs that gave them.
    pub fingerprint: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SweepPlan {
    pub title: String,
    pub runs: Runs,
    pub findings: Findings,
    pub overlays: Overlays,
    pub figure: Figure,
}
