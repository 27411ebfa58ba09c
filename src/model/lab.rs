//! A scene's quantities, and its instruments: those that measure it, and the apparatus that acts on it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use bevy::math::DVec2;
use bevy::prelude::Resource;

use super::{Emission, Id, Jet, Law, Plot, SweepPlan};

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
    Field(Id),
    Formula(&'static Expression),
}

/// A formula of other quantities.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Expression {
    pub typed: String,
    /// Each name in it that stands for a quantity.
    pub terms: Vec<(String, Quantity)>,
}

impl From<Expression> for Quantity {
    /// Each different one is interned, so that a quantity stays a small key that can be copied.
    fn from(expression: Expression) -> Self {
        static INTERNED: Mutex<BTreeSet<&Expression>> = Mutex::new(BTreeSet::new());
        let mut all = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
        let interned = all.get(&expression).copied();
        let interned = interned.unwrap_or_else(|| Box::leak(Box::new(expression)));
        all.insert(interned);
        Self { subject: Subject::Formula(interned), key: &interned.typed }
    }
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
    Field,
    /// A pair potential.
    Pair,
    Emitter,
}

impl InstrumentKind {
    pub const ALL: [Self; 9] = [
        Self::Ruler,
        Self::Protractor,
        Self::Probe,
        Self::Label,
        Self::Tap,
        Self::Drain,
        Self::Field,
        Self::Pair,
        Self::Emitter,
    ];

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        ["ruler", "protractor", "probe", "label", "tap", "drain", "field", "pair", "emitter"]
            [self as usize]
    }

    /// Whether it changes what happens, and does not merely show it.
    pub fn is_apparatus(self) -> bool {
        self as usize >= Self::Tap as usize
    }

    pub fn has_law(self) -> bool {
        matches!(self, Self::Field | Self::Pair)
    }
}

/// It stays where it is put, and nothing collides with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instrument {
    /// A file does not hold it.
    pub id: Id,
    pub kind: InstrumentKind,
    /// Of a probe or of apparatus, or the text of a label. An emitter gives its name to its balls.
    pub name: String,
    /// Of a probe, a label, a tap or an emitter, of the start of a ruler, or of the corner of a protractor or a drain.
    pub position: DVec2,
    /// The end of a ruler or of the arm that a protractor measures to, or a drain's other corner.
    pub to: DVec2,
    /// The end of the arm that a protractor measures from.
    pub from: DVec2,
    /// Of a tap.
    pub jet: Jet,
    pub law: Law,
    pub emission: Emission,
}

impl Instrument {
    /// The two ends of a tap's pipe, of which the first is its mouth.
    pub fn pipe(&self) -> [DVec2; 2] {
        let way = self.jet.velocity.normalize_or(DVec2::NEG_Y);
        [self.position, self.position - way * (1.5 * self.jet.width)]
    }

    /// The points by which it is held.
    pub fn handles(&mut self) -> impl Iterator<Item = &mut DVec2> {
        let count = [2, 3, 1, 1, 1, 2, 0, 0, 1][self.kind as usize];
        let own = [&mut self.position, &mut self.to, &mut self.from].into_iter().take(count);
        own.chain(&mut self.law.from).chain(&mut self.law.to)
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Lab {
    pub plots: Vec<Plot>,
    pub sweep: Option<SweepPlan>,
    pub instruments: Vec<Instrument>,
}

impl Lab {
    /// The curves of a probe or a field go with it.
    pub fn remove_instruments(&mut self, is_removed: impl Fn(Id) -> bool) {
        self.instruments.retain(|each| !is_removed(each.id));
        let is_gone =
            |subject| matches!(subject, Subject::Probe(id) | Subject::Field(id) if is_removed(id));
        for plot in &mut self.plots {
            plot.y.retain(|y| !is_gone(y.subject) && !is_gone(plot.x.subject));
        }
    }

    pub fn of_kind(&self, kind: InstrumentKind) -> impl Iterator<Item = &Instrument> + Clone {
        self.instruments.iter().filter(move |each| each.kind == kind)
    }

    /// How a message names one, as in `field.0`.
    pub fn path_of(&self, instrument: &Instrument) -> String {
        let index = self
            .of_kind(instrument.kind)
            .position(|each| each.id == instrument.id)
            .unwrap_or_default();
        let which = if instrument.name.is_empty() {
            index.to_string()
        } else {
            crate::text::excerpt(&instrument.name)
        };
        format!("{}.{which}", instrument.kind.name())
    }

    pub fn apparatus(&self) -> impl Iterator<Item = &Instrument> {
        self.instruments.iter().filter(|each| each.kind.is_apparatus())
    }

    /// Puts this apparatus in the place of its own. One whose id has since been given away gets a new one.
    pub fn lay_apparatus(&mut self, apparatus: Vec<Instrument>) {
        if self.apparatus().ne(&apparatus) {
            self.instruments.retain(|each| !each.kind.is_apparatus());
            for each in apparatus {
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
