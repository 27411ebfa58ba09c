//! The tools, and what a press with each begins.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::*;
use crate::model::{FirstTool, InstrumentKind, LinkKind, Match, ViewSettings};

#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    Select,
    #[default]
    Ball,
    Grab,
    Brush,
    Box,
    Polygon,
    Wall,
    Arc,
    Curve,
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

/// A tool, the key of its name in `assets/locales` and of its icon, and the key that chooses it.
type Entry = (Tool, &'static str, char);

impl Tool {
    /// The rail's groups, each with the key of its heading.
    pub const GROUPS: [(&str, &[Entry]); 6] = [
        (
            "tools-edit",
            &[
                (Self::Select, "tool-select", 'v'),
                (Self::Grab, "tool-grab", '2'),
                (Self::Erase, "tool-erase", '5'),
                (Self::Play, "tool-play", 'g'),
            ],
        ),
        (
            "tools-build",
            &[
                (Self::Ball, "tool-ball", '1'),
                (Self::Brush, "tool-brush", '3'),
                (Self::Box, "tool-box", 'e'),
                (Self::Polygon, "tool-polygon", 'y'),
                (Self::Wall, "tool-wall", '4'),
                (Self::Arc, "tool-arc", 'u'),
                (Self::Curve, "tool-curve", 'q'),
                (Self::Pin, "tool-pin", 'p'),
            ],
        ),
        (
            "tools-join",
            &[
                (Self::Link(LinkKind::Spring), "tool-spring", '6'),
                (Self::Link(LinkKind::Rod), "tool-rod", '7'),
                (Self::Link(LinkKind::String), "tool-string", '8'),
                (Self::Rope, "tool-rope", '9'),
                (Self::Cloth, "tool-cloth", 'c'),
                (Self::Cut, "tool-cut", 'x'),
                (Self::Link(LinkKind::Hinge), "tool-hinge", 'h'),
                (Self::Link(LinkKind::Weld), "tool-weld", 'j'),
                (Self::Link(LinkKind::Slider), "tool-slider", 'k'),
                (Self::Link(LinkKind::Gear), "tool-gear", 'i'),
            ],
        ),
        (
            "tools-water",
            &[
                (Self::Pour, "tool-pour", 'o'),
                (Self::Block, "tool-block", 'w'),
                (Self::Stir, "tool-stir", 's'),
                (Self::Bottle, "tool-bottle", 'b'),
                (Self::Instrument(InstrumentKind::Tap), "tool-tap", '0'),
                (Self::Instrument(InstrumentKind::Drain), "tool-drain", 'z'),
            ],
        ),
        (
            "tools-fields",
            &[
                (Self::Instrument(InstrumentKind::Field), "tool-field", '['),
                (Self::Instrument(InstrumentKind::Emitter), "tool-emitter", ']'),
            ],
        ),
        (
            "tools-measure",
            &[
                (Self::Instrument(InstrumentKind::Ruler), "tool-ruler", 'm'),
                (Self::Instrument(InstrumentKind::Protractor), "tool-protractor", 'a'),
                (Self::Instrument(InstrumentKind::Probe), "tool-probe", 'd'),
                (Self::Instrument(InstrumentKind::Label), "tool-label", 't'),
            ],
        ),
    ];

    pub fn entries() -> impl Iterator<Item = Entry> {
        Self::GROUPS.into_iter().flat_map(|(_, entries)| entries.iter().copied())
    }

    /// Its `.help` says how to use the tool.
    pub fn message(self) -> &'static str {
        Self::entries().find(|entry| entry.0 == self).map_or("", |entry| entry.1)
    }

    /// Starts what a press of the left button starts, if anything.
    pub(super) fn press(self, world: &mut World, at: DVec2) -> Option<Box<dyn Drag>> {
        match self {
            Self::Select => select::press(world, at),
            Self::Ball => throw::Throw::start(world, at).map(|drag| Box::new(drag) as _),
            Self::Grab => match grab::Grab::start(world, at) {
                Some(drag) => Some(Box::new(drag)),
                None => carry::Carry::start(world, at).map(|drag| Box::new(drag) as _),
            },
            Self::Play => play::press(world, at),
            Self::Pour => Some(Box::new(water::Pour::start(world))),
            Self::Stir => Some(Box::new(Stir::start(at))),
            Self::Block | Self::Bottle => {
                Some(Box::new(water::DragOut::start(world, at, self == Self::Bottle)))
            }
            Self::Brush => Some(Box::new(Spray::start(world, at))),
            Self::Wall => Some(Box::new(draw::Draw::start(world, at))),
            Self::Erase => Some(Box::new(Erase::start(world, at))),
            Self::Box => Some(Box::new(shapes::DragOutBox::start(world, at))),
            Self::Arc => Some(Box::new(shapes::DrawArc::start(world, at))),
            Self::Polygon | Self::Curve => Some(Box::new(corners::Trace::start(self, at))),
            Self::Link(kind) if kind.is_joint() => {
                Some(Box::new(joint::Fasten::start(world, kind, at)))
            }
            Self::Link(kind) => Some(Box::new(join::Join::start(world, kind, at))),
            Self::Rope => Some(Box::new(weave::LayRope::start(world, at))),
            Self::Cloth => Some(Box::new(weave::LayCloth::start(world, at))),
            Self::Cut => Some(Box::new(cut::Cut::start(world, at))),
            Self::Instrument(InstrumentKind::Label) => instruments::write(world, at),
            Self::Instrument(kind) => Some(Box::new(instruments::Lay::start(world, kind, at))),
            Self::Pin => {
                pin::toggle(world, at);
                None
            }
        }
    }
}

/// A scene opens with its own tool in hand, and only a game has the Play tool.
pub(super) fn suit_scene(
    (document, view, game): (Res<Document>, Res<ViewSettings>, Res<Match>),
    mut tool: ResMut<Tool>,
    mut suited: Local<u64>,
) {
    let is_new = std::mem::replace(&mut *suited, document.number) != document.number;
    if is_new || (game.is_none() && *tool == Tool::Play) {
        *tool = match view.tool {
            _ if game.is_some() => Tool::Play,
            FirstTool::Ball => Tool::Ball,
            FirstTool::Select => Tool::Select,
            FirstTool::Grab => Tool::Grab,
            FirstTool::Cut => Tool::Cut,
            FirstTool::Pour => Tool::Pour,
            FirstTool::Stir => Tool::Stir,
        };
    }
}
