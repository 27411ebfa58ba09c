//! Arrows for the motion of balls and bottles, and the free-body diagram of the selected one.

use bevy::ecs::query::QueryData;
use bevy::ecs::system::SystemParam;
use bevy::math::DVec2;
use bevy::prelude::*;

use super::Peaks;
use super::canvas::{Canvas, Paint};
use crate::kernels::collision::grid::Circle;
use crate::lab::names;
use crate::model::*;
use crate::physics::{ForceParts, Load, Slot};
use crate::text::{human, text};

/// The pixels of an arrow that is as great as any has been.
const FULL: f64 = 110.0;
/// One that would be more than so many times that, as in an impact, is cut short and trails off.
const LONGEST: f64 = 1.6;
/// Among more bodies than this, only the selected one has numbers.
const MOST_NUMBERED: usize = 8;
const MOST_ARROWS: usize = 5000;
/// For each [`Source`]. Weight, tension, the normal force and friction all differ.
const HUES: [usize; Source::ALL.len()] = [0, 3, 5, 0, 4, 3, 5, 3, 2, 1, 1, 2, 4, 5];

#[derive(QueryData)]
struct Motion {
    position: &'static Position,
    previous: &'static PreviousPose,
    velocity: &'static Velocity,
    mass: &'static Mass,
    force: &'static MeanForce,
}

type BallParts = (&'static Id, &'static Radius, &'static Slot, &'static Roles, &'static Appearance);

#[derive(SystemParam)]
pub struct Movers<'w, 's> {
    balls: Query<'w, 's, (Motion, BallParts)>,
    bottles: Query<'w, 's, (Motion, &'static Bottle, &'static Reaction)>,
    parts: ForceParts<'w>,
    world: Res<'w, WorldSettings>,
    clock: Res<'w, Clock>,
    lab: Res<'w, Lab>,
    playback: Res<'w, Playback>,
}

/// A ball or a bottle, as it is drawn.
struct Mover {
    item: Item,
    outline: Circle,
    color: Option<Rgb>,
    is_pinned: bool,
    velocity: DVec2,
    mass: f64,
    force: DVec2,
    slot: Option<Slot>,
}

impl Mover {
    /// Velocity, momentum, acceleration or force.
    fn vector(&self, kind: usize) -> DVec2 {
        [self.velocity, self.velocity * self.mass, self.force / self.mass, self.force][kind]
    }
}

impl Movers<'_, '_> {
    fn all(&self) -> impl Iterator<Item = Mover> {
        let blend = self.playback.blend;
        let mover = |motion: &MotionItem, item, centre, radius| Mover {
            item,
            outline: Circle { centre, radius },
            color: None,
            is_pinned: false,
            velocity: motion.velocity.0,
            mass: motion.mass.0,
            force: motion.force.0,
            slot: None,
        };
        let balls =
            self.balls.iter().map(move |(motion, (&id, radius, &slot, roles, look))| Mover {
                color: Some(look.color_of(id, roles)),
                is_pinned: roles.pinned,
                slot: Some(slot),
                ..mover(
                    &motion,
                    Item::Ball(id),
                    motion.previous.toward(motion.position, blend),
                    radius.0,
                )
            });
        let bottles = self.bottles.iter().map(move |(motion, bottle, _)| {
            let lag = (motion.previous.position - bottle.place(self.clock.time).truncate())
                * (1.0 - blend);
            mover(
                &motion,
                Item::Bottle(bottle.id.unwrap_or_default()),
                motion.position.0 + lag,
                0.0,
            )
        });
        balls.chain(bottles)
    }

    /// Each force on a body, with its name.
    fn forces(&self, body: &Mover) -> Vec<(String, Load)> {
        let central = |source, force| Load { source, arm: DVec2::ZERO, force, torque: 0.0 };
        if let Some(slot) = body.slot {
            let loads =
                self.parts.loads(slot).into_iter().filter(|load| load.source != Source::Fields);
            let of_fields = self.parts.by_field(slot).into_iter().map(|(id, force)| {
                (names::of_field(&self.lab, id), central(Source::Fields, force))
            });
            return loads
                .map(|load| (text!(load.source.message()), load))
                .chain(of_fields)
                .collect();
        }
        let own = self
            .bottles
            .iter()
            .find(|(_, bottle, _)| bottle.id.map(Item::Bottle) == Some(body.item));
        let Some((_, bottle, reaction)) = own else { return Vec::new() };
        // What holds a bottle, or stops it, supplies the rest of m a.
        let weight = self.world.gravity * body.mass;
        let rest = if bottle.is_loose() { Source::Contact } else { Source::Hand };
        vec![
            (text!(Source::Gravity.message()), central(Source::Gravity, weight)),
            (text!("source-contents"), central(Source::Water, reaction.force)),
            (text!(rest.message()), central(rest, body.force - weight - reaction.force)),
        ]
    }

    /// What sets the scale. A blow would dwarf all else for good, so contacts do not.
    fn lasting(&self, body: &Mover, kind: usize) -> f64 {
        if kind < 2 {
            return body.vector(kind).length();
        }
        let force = body.slot.map_or(self.world.gravity.length() * body.mass, |slot| {
            let (parts, sudden) =
                (self.parts.of(slot), [Source::Contact, Source::Friction, Source::Hand]);
            let lasting = Source::ALL.into_iter().filter(|source| !sudden.contains(source));
            lasting.map(|source| parts[source].length()).fold(0.0, f64::max)
        });
        if kind == 2 { force / body.mass } else { force }
    }
}

/// `share` is of a full arrow. Returns its tip, unless it is too short to see.
fn draw(from: DVec2, share: DVec2, color: Rgb, canvas: &mut Canvas) -> Option<DVec2> {
    let (full, paint) = (canvas.viewport.metres(FULL), Paint(color, 1.0));
    if share.length() * FULL < 1.0 || !share.is_finite() {
        return None;
    }
    let mut tip = from + share.clamp_length_max(LONGEST) * full;
    canvas.arrow(from, tip, 2.5, paint);
    for _ in (0..3).filter(|_| share.length() > LONGEST) {
        tip += share.normalize() * canvas.viewport.metres(6.0);
        canvas.dot(tip, 3.0, paint);
    }
    Some(tip)
}

pub fn draw_arrows(
    bodies: Movers,
    (view, selection): (Res<ViewSettings>, Res<Selection>),
    mut peaks: ResMut<Peaks>,
    mut canvas: Canvas,
) {
    let Arrows { velocity, momentum, acceleration, force, scale, .. } = view.arrows;
    let kinds = [
        (velocity, "v", "m/s"),
        (momentum, "p", "kg·m/s"),
        (acceleration, "a", "m/s²"),
        (force, "F", "N"),
    ];
    let selected = selection.only();
    for (kind, (shown, symbol, unit)) in kinds.into_iter().enumerate() {
        let peak = &mut peaks.arrows[kind];
        if !shown {
            *peak = 0.0;
            continue;
        }
        let free = || bodies.all().filter(|body| !body.is_pinned);
        *peak = free().map(|body| bodies.lasting(&body, kind)).fold(*peak, f64::max);
        let full = if *peak > 0.0 {
            *peak
        } else {
            free().map(|body| body.vector(kind).length()).fold(0.0, f64::max)
        };
        let (count, color) = (free().count(), canvas.palette.of_hue(kind));
        // A crowd gets shorter arrows, and each kind its own length, so that none hides another.
        let length =
            scale * [1.0, 0.8, 0.7, 0.55][kind] * (30.0 / count as f64).sqrt().clamp(0.25, 1.0);
        for (index, body) in free().enumerate() {
            let (vector, is_selected) = (body.vector(kind), selected == Some(body.item));
            let is_drawn = (index % count.div_ceil(MOST_ARROWS) == 0 || is_selected)
                && draw(body.outline.centre, vector / full * length, color, &mut canvas).is_some();
            if is_drawn && (count <= MOST_NUMBERED || is_selected) {
                // At the arrow's tip it could be nearer to another body, so it goes beside its own.
                let is_steep = vector.y > 2.0 * vector.x.abs();
                let away = if is_steep { DVec2::NEG_Y } else { DVec2::Y };
                let label = format!("{symbol} = {} {unit}", human(vector.length(), 3));
                canvas.label_of(body.outline, away, label, [color, body.color.unwrap_or(color)]);
            }
        }
    }
}

/// Each force on the selected body where it acts, with its torque about the centre, and their sum, on the scale of the greatest.
pub fn draw_free_body(
    bodies: Movers,
    (view, selection): (Res<ViewSettings>, Res<Selection>),
    mut canvas: Canvas,
) {
    let selected = selection.only().filter(|_| view.arrows.free_body);
    let Some(body) = selected.and_then(|item| bodies.all().find(|body| body.item == item)) else {
        return;
    };
    let (palette, mut loads) = (*canvas.palette, bodies.forces(&body));
    let torque = loads.iter().map(|(_, load)| load.torque).sum();
    loads.push((
        text!("readout-net-force"),
        Load { source: Source::Hand, arm: DVec2::ZERO, force: body.force, torque },
    ));
    let greatest = loads.iter().map(|(_, load)| load.force.length()).fold(0.0, f64::max);
    let least_torque = 0.005 * greatest * body.outline.radius;
    for (index, (name, Load { source, arm, force, torque })) in loads.iter().enumerate() {
        let color = if index + 1 == loads.len() {
            palette.ink
        } else {
            palette.of_hue(HUES[*source as usize])
        };
        let tip = draw(
            body.outline.centre + arm,
            force / greatest * view.arrows.scale,
            color,
            &mut canvas,
        );
        let figures = [
            tip.map(|_| format!("{} N", human(force.length(), 3))),
            (torque.abs() > least_torque).then(|| format!("{} N·m", human(*torque, 3))),
        ];
        let figures: Vec<String> = figures.into_iter().flatten().collect();
        if !figures.is_empty() {
            canvas.label(
                tip.unwrap_or(body.outline.centre + arm),
                *force,
                format!("{name} {}", figures.join(", ")),
                color,
            );
        }
    }
}
