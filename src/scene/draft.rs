//! A scene as it was written, before its generators have made their balls.

use std::collections::HashSet;

use super::field::{Field, Section};
use super::filling::{Block, Contents};
use super::galaxy::Galaxy;
use super::generate::{Lattice, Scatter};
use super::links::WrittenLink;
use super::nets::{Cloth, Rope, SoftBody, Weave};
use super::plots::WrittenPlot;
use super::setup::WrittenSetup;
use super::{Ball, Scene, constants, validate};
use crate::model::{BodyKind, Bottle, Id, Instrument, InstrumentKind, LinkKind, Wall, WallKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    World,
    Constants,
    View,
    Arena,
    Solver,
    Clock,
    Ledger,
    Memory,
    Body(BodyKind),
    Wall(WallKind),
    Link(LinkKind),
    Lattice,
    Scatter,
    Galaxy,
    Rope,
    Cloth,
    SoftBody,
    Bottle,
    Water,
    Particle,
    Plot,
    Sweep,
    Instrument(InstrumentKind),
    BilliardCloth,
    Pocket,
    Game,
    Setup,
}

impl Table {
    pub const ALL: [Self; 45] = [
        Self::World,
        Self::Constants,
        Self::View,
        Self::Arena,
        Self::Solver,
        Self::Clock,
        Self::Ledger,
        Self::Memory,
        Self::Body(BodyKind::Ball),
        Self::Body(BodyKind::Box),
        Self::Body(BodyKind::Polygon),
        Self::Wall(WallKind::Line),
        Self::Wall(WallKind::Arc),
        Self::Wall(WallKind::Curve),
        Self::Link(LinkKind::Spring),
        Self::Link(LinkKind::Rod),
        Self::Link(LinkKind::String),
        Self::Link(LinkKind::Hinge),
        Self::Link(LinkKind::Slider),
        Self::Link(LinkKind::Weld),
        Self::Link(LinkKind::Gear),
        Self::Lattice,
        Self::Scatter,
        Self::Galaxy,
        Self::Rope,
        Self::Cloth,
        Self::SoftBody,
        Self::Bottle,
        Self::Water,
        Self::Particle,
        Self::Plot,
        Self::Sweep,
        Self::Instrument(InstrumentKind::Ruler),
        Self::Instrument(InstrumentKind::Protractor),
        Self::Instrument(InstrumentKind::Probe),
        Self::Instrument(InstrumentKind::Label),
        Self::Instrument(InstrumentKind::Tap),
        Self::Instrument(InstrumentKind::Drain),
        Self::Instrument(InstrumentKind::Field),
        Self::Instrument(InstrumentKind::Pair),
        Self::Instrument(InstrumentKind::Emitter),
        Self::BilliardCloth,
        Self::Pocket,
        Self::Game,
        Self::Setup,
    ];

    /// Those that make many bodies from a few lines.
    pub const GENERATORS: [Self; 7] = [
        Self::Lattice,
        Self::Scatter,
        Self::Galaxy,
        Self::Rope,
        Self::Cloth,
        Self::SoftBody,
        Self::Water,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::Constants => "constants",
            Self::View => "view",
            Self::Arena => "arena",
            Self::Solver => "solver",
            Self::Clock => "clock",
            Self::Ledger => "ledger",
            Self::Memory => "memory",
            Self::Body(kind) => kind.name(),
            Self::Wall(kind) => kind.name(),
            Self::Lattice => "lattice",
            Self::Scatter => "scatter",
            Self::Galaxy => "galaxy",
            Self::Link(kind) => kind.name(),
            Self::Rope => "rope",
            Self::Cloth => "cloth",
            Self::SoftBody => "soft_body",
            Self::Bottle => "bottle",
            Self::Water => "water",
            Self::Particle => "particle",
            Self::Plot => "plot",
            Self::Sweep => "sweep",
            Self::BilliardCloth => "table",
            Self::Pocket => "pocket",
            Self::Game => "game",
            Self::Setup => "setup",
            Self::Instrument(kind) => kind.name(),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name() == name)
    }

    /// Whether a scene may have many of it.
    pub fn is_list(self) -> bool {
        !matches!(
            self,
            Self::World
                | Self::Constants
                | Self::View
                | Self::Arena
                | Self::Solver
                | Self::Clock
                | Self::Ledger
                | Self::Memory
                | Self::BilliardCloth
                | Self::Sweep
                | Self::Game
                | Self::Setup
        )
    }

    pub fn header(self) -> String {
        if self.is_list() { format!("[[{}]]", self.name()) } else { format!("[{}]", self.name()) }
    }
}

#[derive(Default)]
pub struct Draft {
    pub scene: Scene,
    /// The boxes and the polygons, which are not yet among the scene's balls.
    pub plates: [Vec<Ball>; 2],
    /// A list for each kind.
    pub walls: [Vec<Wall>; WallKind::ALL.len()],
    pub lattices: Vec<Lattice>,
    pub scatters: Vec<Scatter>,
    pub galaxies: Vec<Galaxy>,
    /// A list for each kind.
    pub links: [Vec<WrittenLink>; LinkKind::ALL.len()],
    pub ropes: Vec<Rope>,
    pub cloths: Vec<Cloth>,
    pub soft_bodies: Vec<SoftBody>,
    pub bottles: Vec<(Bottle, Contents)>,
    pub blocks: Vec<Block>,
    pub plots: Vec<WrittenPlot>,
    /// A list for each kind.
    pub instruments: [Vec<Instrument>; InstrumentKind::ALL.len()],
    pub setup: Option<WrittenSetup>,
    /// The balls that a saved run had lost from its arena.
    pub escaped: HashSet<Id>,
}

impl Draft {
    /// The fields of a table, which is made with its defaults if it is new. In a list, `index` may
    /// be one past the last.
    pub fn fields(&mut self, table: Table, index: usize) -> Vec<Field<'_>> {
        fn entry<T: Section>(list: &mut Vec<T>, index: usize) -> Vec<Field<'_>> {
            entry_like(list, index, T::default)
        }
        fn entry_like<T: Section>(
            list: &mut Vec<T>,
            index: usize,
            blank: impl FnMut() -> T,
        ) -> Vec<Field<'_>> {
            list.resize_with(list.len().max(index + 1), blank);
            list[index].fields()
        }
        let scene = &mut self.scene;
        match table {
            Table::World => scene.world.fields(),
            Table::Constants => scene
                .constants
                .iter_mut()
                .map(|(name, value)| constants::field(name, value))
                .collect(),
            Table::View => scene.view.fields(),
            Table::Arena => scene.arena.get_or_insert_default().fields(),
            Table::Solver => scene.solver.fields(),
            Table::Clock => scene.clock.fields(),
            Table::Ledger => scene.ledger.get_or_insert_default().fields(),
            Table::Memory => scene.memory.get_or_insert_default().fields(),
            Table::BilliardCloth => scene.tabletop.cloth.get_or_insert_default().fields(),
            Table::Game => scene.game.get_or_insert_default().fields(),
            Table::Sweep => scene.lab.sweep.get_or_insert_default().fields(),
            Table::Setup => self.setup.get_or_insert_default().fields(),
            Table::Pocket => entry(&mut scene.tabletop.pockets, index),
            Table::Body(BodyKind::Ball) => entry(&mut scene.balls, index),
            Table::Body(kind) => {
                entry_like(&mut self.plates[kind as usize - 1], index, || Ball::of_kind(kind))
            }
            Table::Wall(kind) => {
                entry_like(&mut self.walls[kind as usize], index, || Wall::of_kind(kind))
            }
            Table::Lattice => entry(&mut self.lattices, index),
            Table::Scatter => entry(&mut self.scatters, index),
            Table::Galaxy => entry(&mut self.galaxies, index),
            Table::Link(kind) => {
                entry_like(&mut self.links[kind as usize], index, || WrittenLink::of_kind(kind))
            }
            Table::Rope => entry(&mut self.ropes, index),
            Table::Cloth => entry(&mut self.cloths, index),
            Table::SoftBody => entry(&mut self.soft_bodies, index),
            Table::Bottle => entry(&mut self.bottles, index),
            Table::Water => entry(&mut self.blocks, index),
            Table::Particle => entry(&mut scene.particles, index),
            Table::Plot => entry(&mut self.plots, index),
            Table::Instrument(kind) => {
                entry_like(&mut self.instruments[kind as usize], index, || Instrument {
                    kind,
                    ..Instrument::default()
                })
            }
        }
    }

    /// A list for each kind.
    fn bodies(&self) -> [&Vec<Ball>; BodyKind::ALL.len()] {
        [&self.scene.balls, &self.plates[0], &self.plates[1]]
    }

    pub fn count(&self, table: Table) -> usize {
        match table {
            Table::Body(kind) => self.bodies()[kind as usize].len(),
            Table::Wall(kind) => self.walls[kind as usize].len(),
            Table::Lattice => self.lattices.len(),
            Table::Scatter => self.scatters.len(),
            Table::Galaxy => self.galaxies.len(),
            Table::Link(kind) => self.links[kind as usize].len(),
            Table::Rope => self.ropes.len(),
            Table::Cloth => self.cloths.len(),
            Table::SoftBody => self.soft_bodies.len(),
            Table::Bottle => self.bottles.len(),
            Table::Water => self.blocks.len(),
            Table::Particle => self.scene.particles.len(),
            Table::Plot => self.plots.len(),
            Table::Pocket => self.scene.tabletop.pockets.len(),
            Table::BilliardCloth => usize::from(self.scene.tabletop.cloth.is_some()),
            Table::Sweep => usize::from(self.scene.lab.sweep.is_some()),
            Table::Setup => usize::from(self.setup.is_some()),
            Table::Game => usize::from(self.scene.game.is_some()),
            Table::Instrument(kind) => self.instruments[kind as usize].len(),
            Table::Arena => usize::from(self.scene.arena.is_some()),
            Table::World
            | Table::Constants
            | Table::View
            | Table::Solver
            | Table::Clock
            | Table::Ledger
            | Table::Memory => 1,
        }
    }

    /// A save must open whatever its run came to, so such balls are left where they are.
    pub fn note_escaped(&mut self) {
        let arena = self.scene.arena.filter(|_| self.scene.clock.time > 0.0);
        let is_outside = |ball: &&Ball| arena.is_some_and(|arena| !arena.contains(ball.position));
        self.escaped = self
            .bodies()
            .into_iter()
            .flatten()
            .filter(is_outside)
            .filter_map(|ball| ball.id)
            .collect();
    }

    /// Each table that makes a net, with its index.
    pub fn nets(&self) -> impl Iterator<Item = (Table, usize, &dyn Weave)> {
        fn each(
            table: Table,
            list: &[impl Weave],
        ) -> impl Iterator<Item = (Table, usize, &dyn Weave)> {
            list.iter().enumerate().map(move |(index, net)| (table, index, net as _))
        }
        (each(Table::Rope, &self.ropes).chain(each(Table::Cloth, &self.cloths)))
            .chain(each(Table::SoftBody, &self.soft_bodies))
    }

    /// Refuses a scene that would be too large, before any of it is generated.
    pub fn check_counts(&self) -> Result<(), String> {
        let lattices = self.lattices.iter().map(|lattice| lattice.rows * lattice.columns);
        let generated = lattices
            .chain(self.scatters.iter().map(|scatter| scatter.count))
            .chain(self.galaxies.iter().map(|galaxy| galaxy.count + 1))
            .chain(self.nets().map(|(.., net)| net.knots()))
            .chain(self.bottles.iter().map(|(_, contents)| contents.beads));
        validate::ball_count(
            generated.fold(
                self.bodies().map(Vec::len).iter().sum::<usize>() as u64,
                u64::saturating_add,
            ),
        )?;
        let written = self.links.iter().map(Vec::len).sum::<usize>() as u64;
        validate::link_count(
            self.nets().map(|(.., net)| net.links()).fold(written, u64::saturating_add) as usize,
        )?;
        validate::generator_count(Table::GENERATORS.map(|table| self.count(table)).iter().sum())?;
        validate::bottle_count(self.bottles.len())?;
        validate::field_count(
            self.instruments.iter().flatten().filter(|each| each.kind.has_law()).count(),
        )?;
        validate::pocket_count(self.scene.tabletop.pockets.len())?;
        validate::lab_counts(self.plots.len(), self.instruments.iter().map(Vec::len).sum())?;
        let counts = self
            .blocks
            .iter()
            .map(|block| block.particles)
            .chain(self.bottles.iter().map(|bottle| bottle.1.particles));
        validate::particle_count(
            counts.flatten().sum::<u64>() + self.scene.particles.len() as u64,
        )?;
        validate::wall_point_count(
            self.walls.iter().flatten().map(|wall| wall.points().len()).sum(),
        )
    }
}

/// The keys that may stand at the top of a file, apart from `format`.
pub fn top_keys() -> Vec<&'static str> {
    let about: Vec<_> = Scene::default().about.fields().iter().map(|field| field.key).collect();
    about.into_iter().chain(Table::ALL.map(Table::name)).collect()
}
