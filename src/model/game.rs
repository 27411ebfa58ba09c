//! A table seen from above, and the state of a game.

use bevy::math::DVec2;
use bevy::prelude::{Component, Deref, DerefMut, Resource};

use super::Id;

/// The cloth that the balls lie on, when the world is a table seen from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TableCloth {
    /// What presses the balls on it, in m/s².
    pub gravity: f64,
    /// Coefficients of friction: of a ball that slips, of one that rolls, and of its spin on the spot.
    pub sliding: f64,
    pub rolling: f64,
    pub twisting: f64,
}

impl Default for TableCloth {
    fn default() -> Self {
        Self { gravity: 9.81, sliding: 0.2, rolling: 0.01, twisting: 0.013 }
    }
}

/// It takes away any ball whose centre comes over it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pocket {
    pub position: DVec2,
    pub radius: f64,
}

impl Default for Pocket {
    fn default() -> Self {
        Self { position: DVec2::ZERO, radius: 0.06 }
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct Tabletop {
    pub cloth: Option<TableCloth>,
    pub pockets: Vec<Pocket>,
}

impl Tabletop {
    pub fn is_laid(&self) -> bool {
        self.cloth.is_some() || !self.pockets.is_empty()
    }
}

/// A ball's spin about level axes, as the velocity at which that spin would roll it, in m/s.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Roll(pub DVec2);

#[derive(Clone, Debug, PartialEq)]
pub enum Incident {
    Struck(Id, Id),
    Cushioned(Id),
    /// With the name that it had.
    Potted(Id, String),
}

/// What happened on a table in the last step, in order.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub struct Incidents(pub Vec<Incident>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameKind {
    #[default]
    Practice,
    EightBall,
    BottleFlip,
}

/// Whose the solid balls are in eight-ball. The other player has the stripes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Solids {
    #[default]
    Open,
    First,
    Second,
}

/// How the last shot or throw was judged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Call {
    /// None has been made.
    #[default]
    Start,
    /// It is under way.
    Moving,
    Fair,
    Scratch,
    NoHit,
    WrongBall,
    NoCushion,
    /// By the player whose turn it is. For a bottle, that is a landing and a fall.
    Won,
    Lost,
}

/// What the referee has seen of the shot under way.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shot {
    /// The clock when it was made.
    pub time: f64,
    pub is_break: bool,
    /// The number of the first ball that the cue ball struck.
    pub first: Option<u64>,
    /// Whether any ball has met a cushion since.
    pub cushion: bool,
    /// Their names, in order.
    pub potted: Vec<String>,
    /// How far a thrown bottle had turned when it came down, in radians.
    pub landing_angle: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub kind: GameKind,
    /// Whether the computer is the second player.
    pub computer: bool,
    /// Where the cue strikes the ball, to the right of its centre and above it, in radii.
    pub tip: DVec2,
    /// 1 or 2.
    pub turn: u64,
    pub solids: Solids,
    /// Whether the cue ball may be put anywhere.
    pub in_hand: bool,
    pub call: Call,
    pub shot: Shot,
    /// Where a bottle is thrown from.
    pub home: DVec2,
    pub streak: u64,
    pub best: u64,
}

impl Default for Game {
    fn default() -> Self {
        let (kind, computer, tip, solids, in_hand, call, shot, home, streak, best) =
            Default::default();
        Self { kind, computer, tip, turn: 1, solids, in_hand, call, shot, home, streak, best }
    }
}

impl Game {
    pub fn is_billiards(&self) -> bool {
        self.kind != GameKind::BottleFlip
    }

    pub fn is_over(&self) -> bool {
        matches!(self.call, Call::Won | Call::Lost)
    }

    pub fn is_computers_turn(&self) -> bool {
        self.kind == GameKind::EightBall && self.computer && self.turn == 2
    }

    /// Whether a player at a billiard table may shoot.
    pub fn awaits_shot(&self) -> bool {
        self.is_billiards() && self.call != Call::Moving && !self.is_over()
    }

    /// As it is once a shot or a throw has been made at this time.
    pub fn in_play(&self, time: f64) -> Self {
        let shot = Shot { time, is_break: self.call == Call::Start, ..Shot::default() };
        Self { call: Call::Moving, in_hand: false, shot, ..self.clone() }
    }
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Deref, DerefMut)]
pub struct Match(pub Option<Game>);
