//! What the mouse and the keys do.

mod brush;
pub mod camera;
mod carry;
mod clipboard;
mod commands;
mod corners;
mod cut;
mod draw;
mod erase;
mod grab;
mod handles;
mod input;
mod instruments;
mod join;
mod joint;
mod layout;
mod orbit;
mod pick;
mod pin;
mod play;
mod rehearsal;
mod select;
mod shapes;
mod shortcuts;
mod snap;
mod throw;
pub mod tilt;
mod tool;
mod touch;
mod water;
mod weave;

use bevy::math::DVec2;
use bevy::prelude::*;

pub use brush::Spray;
pub use commands::Command;
pub use corners::Corners;
pub use erase::Erase;
pub use handles::{Handle, Handles};
pub use input::{Dragging, InputClaims, Pointer};
pub use instruments::add_law;
pub use layout::{Layout, Panel};
pub use pick::LABEL_HEIGHT;
pub use play::{Aim, Intent};
pub use shapes::add_formula_curve;
pub use tool::Tool;
pub use water::Stir;

use crate::editor::document::Document;
use crate::games;
use crate::kernels::geometry::Region;
use crate::model::{Enclosure, Inertia, Mass, Parcel, Radius, Roles};
use crate::physics;
use crate::scene::Ball;

pub fn plugin(app: &mut App) {
    app.init_resource::<Tool>()
        .init_resource::<Layout>()
        .init_resource::<NextBall>()
        .init_resource::<Sketch>()
        .init_resource::<Corners>()
        .init_resource::<Pointer>()
        .init_resource::<Intent>()
        .init_resource::<Handles>()
        .init_resource::<clipboard::Clipboard>()
        .init_resource::<snap::Typed>()
        .init_resource::<touch::Fingers>()
        .init_resource::<InputClaims>()
        .init_resource::<Dragging>()
        .init_resource::<tilt::Tilting>()
        .init_resource::<camera::Viewport>()
        .add_systems(
            Update,
            (
                suit_next_ball,
                tool::suit_scene,
                corners::drop_if_abandoned,
                physics::rebuild_walls,
                physics::gather_bottles,
                input::read_input,
                tilt::keep_tilting,
            )
                .chain()
                .before(games::opponent::take_turn),
        )
        .add_systems(Update, handles::place.after(crate::editor::play));
}

/// A use of a tool, from the press of the button to its release. Places are in the world.
trait Drag: Send + Sync {
    /// At each move of the pointer.
    fn moved(&mut self, _world: &mut World, _to: DVec2) {}
    /// Once a frame, after the moves.
    fn held(&mut self, _world: &mut World, _at: DVec2) {}
    fn released(&mut self, _world: &mut World, _at: DVec2) {}
    /// Whether a length and an angle can be typed for it.
    fn takes_figures(&self) -> bool {
        false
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
    pub selecting: Option<Region>,
    /// The centre or the crossing that the pointer has been drawn to.
    pub snapped: Option<DVec2>,
    /// A length and an angle, or the like, and the place that they go beside.
    pub reading: Option<(DVec2, String)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Arrow {
    pub from: DVec2,
    pub to: DVec2,
    pub velocity: DVec2,
}

/// A newly opened scene may be of beads or of boulders, so the next ball takes after its typical one.
fn suit_next_ball(
    (document, arena): (Res<Document>, Res<Enclosure>),
    balls: Query<(&Radius, &Mass, &Roles, &Inertia), Without<physics::PlateHull>>,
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
    let in_room = arena.map(|arena| (arena.size.min_element() / 40.0, next.mass));
    let typical = sizes.get(sizes.len().saturating_sub(1) / 2).copied();
    if let Some((radius, mass)) = typical.or(afloat).or(in_room) {
        (next.radius, next.mass) = (crate::text::rounded(radius, 2), crate::text::rounded(mass, 2));
    }
}
