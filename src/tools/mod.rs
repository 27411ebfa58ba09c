//! What the mouse and the keys do.

mod brush;
pub mod camera;
mod carry;
mod cut;
mod draw;
mod erase;
mod grab;
mod input;
mod instruments;
mod join;
mod orbit;
mod pick;
mod pin;
mod play;
mod rehearsal;
mod shortcuts;
mod throw;
mod tilt;
mod water;
mod weave;

use bevy::math::DVec2;
use bevy::prelude::*;

pub use brush::Spray;
pub use erase::Erase;
pub use input::{InputClaims, Pointer};
pub use instruments::remove_instrument;
pub use play::{Aim, Intent};
pub use shortcuts::remove_selection;
pub use water::Stir;

use crate::editor::document::Document;
use crate::games;
use crate::model::{Inertia, InstrumentKind, LinkKind, Mass, Parcel, Radius, Roles};
use crate::physics;
use crate::scene::Ball;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .init_resource::<Layout>()
        .init_resource::<NextBall>()
        .init_resource::<Sketch>()
        .init_resource::<Pointer>()
        .init_resource::<Intent>()
        .init_resource::<InputClaims>()
        .init_resource::<input::Dragging>()
        .init_resource::<tilt::Tilting>()
        .init_resource::<camera::Viewport>()
        .add_systems(
            Update,
            (
                suit_next_ball,
                play::suit_tool,
                physics::rebuild_walls,
                physics::gather_bottles,
                input::read_input,
                tilt::keep_tilting,
            )
                .chain()
                .before(games::opponent::take_turn),
        );
}

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Ball,
    Grab,
    Brush,
    Wall,
    Erase,
    Link(LinkKind),
    Rope,
    Cloth,
    Cut,
    Pin,
    Pour,
    Block,
    Stir,
    Bottle,
    Instrument(InstrumentKind),
    /// Only in a game.
    Play,
}

impl Tool {
    /// Those on the toolbar. The number keys choose the first nine.
    pub const ALL: [Self; 16] = [
        Self::Ball,
        Self::Grab,
        Self::Brush,
        Self::Wall,
        Self::Erase,
        Self::Link(LinkKind::Spring),
        Self::Link(LinkKind::Rod),
        Self::Link(LinkKind::String),
        Self::Rope,
        Self::Cloth,
        Self::Cut,
        Self::Pin,
        Self::Pour,
        Self::Block,
        Self::Stir,
        Self::Bottle,
    ];

    /// Starts what a press of the left button starts, if anything.
    fn press(self, world: &mut World, at: DVec2) -> Option<Box<dyn Drag>> {
        match self {
            Self::Ball => throw::Throw::start(world, at).map(|drag| Box::new(drag) as _),
            Self::Grab => match grab::Grab::start(world, at) {
                Some(drag) => Some(Box::new(drag)),
                None => carry::Carry::start(world, at).map(|drag| Box::new(drag) as _),
            },
            Self::Play => play::press(world, at),
            Self::Pour => Some(Box::new(water::Pour::start(world))),
            Self::Stir => Some(Box::new(Stir::start(at))),
            Self::Block | Self::Bottle => {
                Some(Box::new(water::DragOut { corner: at, is_bottle: self == Self::Bottle }))
            }
            Self::Brush => Some(Box::new(Spray::start(world, at))),
            Self::Wall => Some(Box::new(draw::Draw::start(at))),
            Self::Erase => Some(Box::new(Erase::start(world, at))),
            Self::Link(kind) => Some(Box::new(join::Join::start(world, kind, at))),
            Self::Rope => Some(Box::new(weave::LayRope::start(world, at))),
            Self::Cloth => Some(Box::new(weave::LayCloth::start(world, at))),
            Self::Cut => Some(Box::new(cut::Cut::start(world, at))),
            Self::Instrument(kind) => Some(Box::new(instruments::Lay::start(world, kind, at))),
            Self::Pin => {
                pin::toggle(world, at);
                None
            }
        }
    }
}

/// A use of a tool, from the press of the button to its release. Places are in the world.
trait Drag: Send + Sync {
    /// At each move of the pointer.
    fn moved(&mut self, _world: &mut World, _to: DVec2) {}
    /// Once a frame, after the moves.
    fn held(&mut self, _world: &mut World, _at: DVec2) {}
    fn released(&mut self, _world: &mut World, _at: DVec2) {}
}

/// Which panels are asked for.
#[derive(Resource, Clone, Copy, Default)]
pub struct Layout {
    pub lab: bool,
    /// Full screen, with no panels at all.
    pub presenting: bool,
}

impl Layout {
    /// Of all type over the scene.
    pub fn magnification(&self) -> f32 {
        if self.presenting { 1.5 } else { 1.0 }
    }
}

/// The pattern for the balls that the tools make.
#[derive(Resource, Clone, Default, Deref, DerefMut)]
pub struct NextBall(pub Ball);

/// What the drag under way would do, for drawing.
#[derive(Resource, Default)]
pub struct Sketch {
    /// A ball not yet made.
    pub ghost: Option<Ball>,
    pub arrow: Option<Arrow>,
    /// Where a thrown ball would be, at equal times.
    pub path: Vec<DVec2>,
    /// A wall, a link or a stroke being drawn.
    pub line: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub from: DVec2,
    pub to: DVec2,
    pub velocity: DVec2,
}

/// A newly opened scene may be of beads or of boulders, so the next ball takes after its typical one.
fn suit_next_ball(
    document: Res<Document>,
    balls: Query<(&Radius, &Mass, &Roles, &Inertia)>,
    water: Query<(&Parcel, &Mass)>,
    mut next: ResMut<NextBall>,
    mut suited: Local<u64>,
) {
    if std::mem::replace(&mut *suited, document.number) == document.number {
        return;
    }
    // The knots of a net do not turn, and are no pattern for a ball.
    let free = balls.iter().filter(|ball| !ball.2.pinned && *ball.3 != Inertia::Locked);
    let mut sizes: Vec<(f64, f64)> = free.map(|(radius, mass, ..)| (radius.0, mass.0)).collect();
    sizes.sort_by(|a, b| a.0.total_cmp(&b.0));
    next.0 = Ball::default();
    // With only water to go by, it is five particles in radius, and floats half under.
    let afloat = water
        .iter()
        .next()
        .map(|(parcel, mass)| (5.0 * parcel.gap(), 12.5 * std::f64::consts::PI * mass.0));
    if let Some((radius, mass)) = sizes.get(sizes.len().saturating_sub(1) / 2).copied().or(afloat) {
        (next.radius, next.mass) = (crate::text::rounded(radius, 2), crate::text::rounded(mass, 2));
    }
}
