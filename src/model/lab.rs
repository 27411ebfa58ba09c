//! What a scene measures: its plots and its instruments.

use super::Jet;
use bevy::math::DVec2;
use bevy::prelude::Resource;

use super::Id;

/// What a quantity belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    World,
    Ball(Id),
    Link(Id),
    /// A link that is a joint.
    Joint(Id),
    Bottle(Id),
    Probe(Id),
}

/// Something that can be plotted. `measure::quantities` lists the keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity {
    pub subject: Subject,
    pub key: &'static str,
}

impl Quantity {
    pub const TIME: Self = Self::of_world("t");

    pub const fn of_world(key: &'static str) -> Self {
        Self { subject: Subject::World, key }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PlotKind {
    #[default]
    Curves,
    /// A histogram of the balls' speeds.
    Speeds,
    /// The present value and the period of each quantity, in large type.
    Reading,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    #[default]
    None,
    Line,
    Parabola,
}

/// What is laid over a plot. The fit and the differences are of its first curve.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlays {
    pub formula: String,
    pub fit: Fit,
    /// The least and the greatest x that count. Unset, all do.
    pub stretch: Option<DVec2>,
    /// Points from an experiment, in the plot's units, and what is added to their x.
    pub measured: Vec<DVec2>,
    pub offset: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    pub title: String,
    pub kind: PlotKind,
    pub x: Quantity,
    pub y: Vec<Quantity>,
    pub overlays: Overlays,
    /// Its top left corner over the scene, in shares of the view from the top left. Unset, it is in the panel.
    pub place: Option<DVec2>,
    /// Over the scene, as a share of the view.
    pub width: f64,
}

impl Default for Plot {
    fn default() -> Self {
        let (title, kind, y, overlays, place) = Default::default();
        Self { title, kind, x: Quantity::TIME, y, overlays, place, width: 0.32 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum InstrumentKind {
    #[default]
    Ruler,
    Protractor,
    /// Reads the pressure and the height of water.
    Probe,
    /// Words in the scene.
    Label,
    /// These two add and take away water.
    Tap,
    Drain,
}

impl InstrumentKind {
    pub const ALL: [Self; 6] =
        [Self::Ruler, Self::Protractor, Self::Probe, Self::Label, Self::Tap, Self::Drain];

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        ["ruler", "protractor", "probe", "label", "tap", "drain"][self as usize]
    }

    /// Whether it changes what happens, and does not merely show it.
    pub fn is_plumbing(self) -> bool {
        matches!(self, Self::Tap | Self::Drain)
    }
}

/// It stays where it is put, and nothing collides with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instrument {
    /// A file does not hold it.
    pub id: Id,
    pub kind: InstrumentKind,
    /// Of a probe, a tap or a drain, or the text of a label.
    pub name: String,
    /// Of a probe, a label or a tap, of the start of a ruler, or of the corner of a protractor or a drain.
    pub position: DVec2,
    /// The end of a ruler or of the arm that a protractor measures to, or a drain's other corner.
    pub to: DVec2,
    /// The end of the arm that a protractor measures from.
    pub from: DVec2,
    /// Of a tap.
    pub jet: Jet,
}

impl Instrument {
    /// The two ends of a tap's pipe, of which the first is its mouth.
    pub fn pipe(&self) -> [DVec2; 2] {
        let way = self.jet.velocity.normalize_or(DVec2::NEG_Y);
        [self.position, self.position - way * (1.5 * self.jet.width)]
    }

    /// The points by which it is held.
    pub fn handles(&mut self) -> impl Iterator<Item = &mut DVec2> {
        let count = [2, 3, 1, 1, 1, 2][self.kind as usize];
        [&mut self.position, &mut self.to, &mut self.from].into_iter().take(count)
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Lab {
    pub plots: Vec<Plot>,
    pub instruments: Vec<Instrument>,
}

impl Lab {
    /// A probe's curves go with it.
    pub fn remove_instruments(&mut self, is_removed: impl Fn(Id) -> bool) {
        self.instruments.retain(|each| !is_removed(each.id));
        let is_gone = |subject| matches!(subject, Subject::Probe(id) if is_removed(id));
        for plot in &mut self.plots {
            plot.y.retain(|y| !is_gone(y.subject) && !is_gone(plot.x.subject));
        }
    }

    pub fn plumbing(&self) -> impl Iterator<Item = &Instrument> {
        self.instruments.iter().filter(|each| each.kind.is_plumbing())
    }

    /// Puts these taps and drains in the place of its own. One whose id has since been given away gets a new one.
    pub fn lay_plumbing(&mut self, plumbing: Vec<Instrument>) {
        if self.plumbing().ne(&plumbing) {
            self.instruments.retain(|each| !each.kind.is_plumbing());
            for each in plumbing {
                let is_taken = self.instruments.iter().any(|other| other.id == each.id);
                let id = if is_taken { self.next_instrument() } else { each.id };
                self.instruments.push(Instrument { id, ..each });
            }
        }
    }

    pub fn next_instrument(&self) -> Id {
        Id(self.instruments.iter().map(|each| each.id.0 + 1).max().unwrap_or_default())
    }
}
