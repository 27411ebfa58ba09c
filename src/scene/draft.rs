//! A scene as it was written, before its generators have made their balls.

use super::field::{Field, Section};
use super::galaxy::Galaxy;
use super::generate::{Lattice, Scatter};
use super::{Scene, validate};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Table {
    World,
    View,
    Arena,
    Solver,
    Clock,
    Ball,
    Wall,
    Lattice,
    Scatter,
    Galaxy,
}

impl Table {
    pub const ALL: [Self; 10] = [
        Self::World,
        Self::View,
        Self::Arena,
        Self::Solver,
        Self::Clock,
        Self::Ball,
        Self::Wall,
        Self::Lattice,
        Self::Scatter,
        Self::Galaxy,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::World => "world",
            Self::View => "view",
            Self::Arena => "arena",
            Self::Solver => "solver",
            Self::Clock => "clock",
            Self::Ball => "ball",
            Self::Wall => "wall",
            Self::Lattice => "lattice",
            Self::Scatter => "scatter",
            Self::Galaxy => "galaxy",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name() == name)
    }

    /// Whether a scene may have many of it.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Ball | Self::Wall | Self::Lattice | Self::Scatter | Self::Galaxy)
    }

    pub fn header(self) -> String {
        if self.is_list() { format!("[[{}]]", self.name()) } else { format!("[{}]", self.name()) }
    }
}

#[derive(Default)]
pub struct Draft {
    pub scene: Scene,
    pub lattices: Vec<Lattice>,
    pub scatters: Vec<Scatter>,
    pub galaxies: Vec<Galaxy>,
}

impl Draft {
    /// The fields of a table, which is made with its defaults if it is new. In a list, `index` may
    /// be one past the last.
    pub fn fields(&mut self, table: Table, index: usize) -> Vec<Field<'_>> {
        fn entry<T: Section>(list: &mut Vec<T>, index: usize) -> Vec<Field<'_>> {
            if index == list.len() {
                list.push(T::default());
            }
            list[index].fields()
        }
        let scene = &mut self.scene;
        match table {
            Table::World => scene.world.fields(),
            Table::View => scene.view.fields(),
            Table::Arena => scene.arena.get_or_insert_default().fields(),
            Table::Solver => scene.solver.fields(),
            Table::Clock => scene.clock.fields(),
            Table::Ball => entry(&mut scene.balls, index),
            Table::Wall => entry(&mut scene.walls, index),
            Table::Lattice => entry(&mut self.lattices, index),
            Table::Scatter => entry(&mut self.scatters, index),
            Table::Galaxy => entry(&mut self.galaxies, index),
        }
    }

    pub fn count(&self, table: Table) -> usize {
        match table {
            Table::Ball => self.scene.balls.len(),
            Table::Wall => self.scene.walls.len(),
            Table::Lattice => self.lattices.len(),
            Table::Scatter => self.scatters.len(),
            Table::Galaxy => self.galaxies.len(),
            Table::Arena => usize::from(self.scene.arena.is_some()),
            Table::World | Table::View | Table::Solver | Table::Clock => 1,
        }
    }

    /// Refuses a scene that would be too large, before any of it is generated.
    pub fn check_counts(&self) -> Result<(), String> {
        let lattices = self.lattices.iter().map(|lattice| lattice.rows * lattice.columns);
        let generated = lattices
            .chain(self.scatters.iter().map(|scatter| scatter.count))
            .chain(self.galaxies.iter().map(|galaxy| galaxy.count + 1));
        validate::ball_count(generated.fold(self.scene.balls.len() as u64, u64::saturating_add))?;
        validate::generator_count(self.lattices.len() + self.scatters.len() + self.galaxies.len())?;
        validate::wall_point_count(self.scene.walls.iter().map(|wall| wall.points.len()).sum())
    }
}

/// The keys that may stand at the top of a file, apart from `format`.
pub fn top_keys() -> Vec<&'static str> {
    let about: Vec<_> = Scene::default().about.fields().iter().map(|field| field.key).collect();
    about.into_iter().chain(Table::ALL.map(Table::name)).collect()
}
