//! The Ruler, Protractor, Probe, Text, Tap, Drain, Field and Emitter tools. A drag lays one or moves a handle, and a
//! click on a handle takes it away.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Layout, NextBall, Sketch, pick, snap, water};
use crate::editor::{self, Edit};
use crate::model::{
    Ball, Emission, Instrument, InstrumentKind, Item, Lab, Selection, ViewSettings,
};
use crate::text::text;

/// The pixels within which the pointer finds a handle.
const REACH: f64 = 9.0;
/// A new tap's water would take this long to go as far as the drag.
const JET_SECONDS: f64 = 0.25;
/// The balls that a new emitter gives in each second of watching.
const USUAL_RATE: f64 = 2.0;

/// A press with the Text tool rewrites the label that is there, or else makes one.
pub(super) fn write(world: &mut World, at: DVec2) -> Option<Box<dyn Drag>> {
    match pick::instrument_at(world, at).filter(|each| each.kind == InstrumentKind::Label) {
        Some(label) => ask_for_words(world, Item::Instrument(label.id)),
        None => add_label(world, at),
    }
    None
}

pub fn add_label(world: &mut World, position: DVec2) {
    let (id, kind) = (world.resource::<Lab>().next_instrument(), InstrumentKind::Label);
    let label = Instrument { id, kind, name: text!("tool-label"), position, ..default() };
    if editor::edit_lab(world, |lab| lab.instruments.push(label)) {
        ask_for_words(world, Item::Instrument(id));
    }
}

fn ask_for_words(world: &mut World, label: Item) {
    world.insert_resource(Selection::of([label]));
    world.resource_mut::<Layout>().is_writing = true;
}

pub struct Lay {
    instrument: Instrument,
    /// Which of its handles the pointer has.
    handle: usize,
    is_new: bool,
    press: DVec2,
    dragged: bool,
}

impl Lay {
    pub fn start(world: &mut World, kind: InstrumentKind, at: DVec2) -> Self {
        let reach = world.resource::<Viewport>().metres(REACH);
        let all = world.resource::<Lab>().instruments.clone();
        for mut instrument in all.iter().filter(|each| each.kind == kind).cloned() {
            let handle = instrument.handles().position(|handle| handle.distance(at) <= reach);
            if let Some(handle) = handle {
                return Self { instrument, handle, is_new: false, press: at, dragged: false };
            }
        }
        let id = world.resource::<Lab>().next_instrument();
        let (position, handle) =
            (snap::place(world, at), usize::from(kind != InstrumentKind::Probe));
        let jet = if kind == InstrumentKind::Tap { water::usual_jet(world) } else { default() };
        let mut instrument = Instrument { id, kind, position, jet, ..default() };
        match kind {
            InstrumentKind::Field => {
                (instrument.law.from, instrument.law.to) = (Some(position), Some(position))
            }
            InstrumentKind::Emitter => {
                let ball = Ball {
                    id: None,
                    position: DVec2::ZERO,
                    build: default(),
                    ..world.resource::<NextBall>().0.clone()
                };
                instrument.emission = Emission {
                    rate: USUAL_RATE / world.resource::<ViewSettings>().speed,
                    ball,
                    ..default()
                };
            }
            _ => {}
        }
        Self { instrument, handle, is_new: true, press: at, dragged: false }
    }

    fn put_down(&self, world: &mut World) {
        editor::edit_lab(world, |lab| {
            match lab.instruments.iter_mut().find(|each| each.id == self.instrument.id) {
                Some(old) => *old = self.instrument.clone(),
                None => lab.instruments.push(self.instrument.clone()),
            }
        });
    }
}

impl Drag for Lay {
    fn moved(&mut self, world: &mut World, to: DVec2) {
        self.dragged |= pick::is_drag(world, self.press, to);
        if !self.dragged {
            return;
        }
        let instrument = &mut self.instrument;
        let line = snap::Line { from: instrument.position, zero: DVec2::X };
        let to =
            if self.handle == 0 { snap::place(world, to) } else { line.end(world, to, &default()) };
        // It shows its own reading.
        world.resource_mut::<Sketch>().reading = None;
        instrument.handles().skip(self.handle).take(1).for_each(|handle| *handle = to);
        if self.is_new && instrument.kind == InstrumentKind::Tap {
            instrument.jet.velocity = (to - instrument.position) / JET_SECONDS;
        }
        if self.is_new && instrument.kind == InstrumentKind::Emitter {
            instrument.emission.ball.velocity =
                (to - instrument.position) / (JET_SECONDS * world.resource::<ViewSettings>().speed);
        }
        if self.is_new && instrument.kind == InstrumentKind::Protractor {
            instrument.from = instrument.position + DVec2::X * instrument.position.distance(to);
        }
        self.put_down(world);
    }

    fn released(&mut self, world: &mut World, _: DVec2) {
        let is_a_point = self.instrument.handles().count() == 1;
        match (self.dragged, self.is_new) {
            (false, true) if self.instrument.kind == InstrumentKind::Field => {
                return add_law(world, InstrumentKind::Field);
            }
            (false, true) if is_a_point => self.put_down(world),
            (false, false) => {
                _ = editor::edit(world, Edit::Remove(vec![Item::Instrument(self.instrument.id)]))
            }
            _ => {}
        }
        // These do little until their card has been filled in.
        if self.is_new
            && matches!(self.instrument.kind, InstrumentKind::Field | InstrumentKind::Emitter)
        {
            world.insert_resource(Selection::of([Item::Instrument(self.instrument.id)]));
        }
    }
}

/// Adds a field or a pair potential that holds everywhere, and opens its card.
pub fn add_law(world: &mut World, kind: InstrumentKind) {
    let id = world.resource::<Lab>().next_instrument();
    if editor::edit_lab(world, |lab| lab.instruments.push(Instrument { id, kind, ..default() })) {
        world.insert_resource(Selection::of([Item::Instrument(id)]));
    }
}
