//! Walls and the arena.

use bevy::math::DVec2;
use bevy::prelude::{Component, Deref, DerefMut, Resource};

use super::{Course, Id, Surface};

/// A wall as it was given. It has no thickness.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Wall {
    /// `None` until the wall is part of a scene. A file does not hold it.
    pub id: Option<Id>,
    pub name: String,
    pub shape: WallShape,
    pub surface: Surface,
    /// The speed at which its surface runs from its start toward its end, in m/s.
    pub belt: f64,
    pub path: Course,
}

#[derive(Clone, Debug, PartialEq)]
pub enum WallShape {
    Line {
        points: Vec<DVec2>,
        smooth: bool,
    },
    /// Anticlockwise between two angles, in radians.
    Arc {
        centre: DVec2,
        radius: f64,
        from: f64,
        to: f64,
    },
    Curve(Curve),
}

/// Two formulas of `s`. What they trace is scaled, turned and then shifted.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub x: String,
    pub y: String,
    /// A copy of the scene's.
    pub constants: super::Constants,
    pub range: DVec2,
    pub scale: f64,
    pub angle: f64,
    pub position: DVec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum WallKind {
    Line,
    Arc,
    Curve,
}

impl WallKind {
    pub const ALL: [Self; 3] = [Self::Line, Self::Arc, Self::Curve];

    /// As a scene spells it.
    pub fn name(self) -> &'static str {
        ["wall", "arc", "curve"][self as usize]
    }
}

impl Default for WallShape {
    fn default() -> Self {
        Self::Line { points: Vec::new(), smooth: false }
    }
}

impl Wall {
    pub fn through(points: Vec<DVec2>) -> Self {
        Self { shape: WallShape::Line { points, smooth: false }, ..Self::default() }
    }

    /// One with the defaults of its table.
    pub fn of_kind(kind: WallKind) -> Self {
        let (x, y, range, position) = Default::default();
        let shape = match kind {
            WallKind::Line => WallShape::default(),
            WallKind::Arc => WallShape::Arc {
                centre: DVec2::ZERO,
                radius: 1.0,
                from: 0.0,
                to: std::f64::consts::TAU,
            },
            WallKind::Curve => WallShape::Curve(Curve {
                x,
                y,
                constants: Default::default(),
                range,
                scale: 1.0,
                angle: 0.0,
                position,
            }),
        };
        Self { shape, ..Self::default() }
    }

    pub fn kind(&self) -> WallKind {
        match self.shape {
            WallShape::Line { .. } => WallKind::Line,
            WallShape::Arc { .. } => WallKind::Arc,
            WallShape::Curve(_) => WallKind::Curve,
        }
    }

    /// Those that it was drawn through, which an arc and a curve do not have.
    pub fn points(&self) -> &[DVec2] {
        if let WallShape::Line { points, .. } = &self.shape { points } else { &[] }
    }

    pub fn points_mut(&mut self) -> &mut [DVec2] {
        if let WallShape::Line { points, .. } = &mut self.shape { points } else { &mut [] }
    }
}

/// What a wall comes to: a run of straight pieces or of short circular arcs.
#[derive(Component, Clone, Debug, Default)]
pub struct Outline {
    pub points: Vec<DVec2>,
    /// Of each piece, in 1/m and positive where it bends to the left. It is empty if all are straight.
    pub curvatures: Vec<f64>,
}

/// A closed box with its lower left corner at the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arena {
    pub size: DVec2,
    pub surface: Surface,
}

impl Default for Arena {
    fn default() -> Self {
        Self { size: DVec2::new(16.0, 10.0), surface: Surface::default() }
    }
}

impl Arena {
    /// Anticlockwise, so that the inside is on the left of each side.
    pub fn outline(&self) -> [DVec2; 5] {
        let DVec2 { x, y } = self.size;
        [DVec2::ZERO, DVec2::new(x, 0.0), self.size, DVec2::new(0.0, y), DVec2::ZERO]
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(DVec2::ZERO).all() && point.cmple(self.size).all()
    }
}

/// The arena, or `None` in open space.
#[derive(Resource, Clone, Copy, Debug, Default, Deref, DerefMut)]
pub struct Enclosure(pub Option<Arena>);

impl Wall {
    /// Lets its formulas know the scene's constants.
    pub fn bind(&mut self, constants: &super::Constants) {
        self.path.bind(constants);
        if let WallShape::Curve(curve) = &mut self.shape {
            curve.constants = constants.clone();
        }
    }
}
