//! The Ruler, Protractor, Probe, Text, Tap and Drain tools. A drag lays one or moves a handle, and a click on a
//! handle takes it away.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, Layout, Sketch, pick, snap, water};
use crate::editor::{self, Edit};
use crate::model::{Instrument, InstrumentKind, Item, Lab, Selection};
use crate::text::text;

/// The pixels within which the pointer finds a handle.
const REACH: f64 = 9.0;
/// A new tap's water would take this long to go as far as the drag.
const JET_SECONDS: f64 = 0.25;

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
        Self {
            instrument: Instrument { id, kind, position, jet, ..default() },
            handle,
            is_new: true,
            press: at,
            dragged: false,
        }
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
        if self.is_new && instrument.kind == InstrumentKind::Protractor {
            instrument.from = instrument.position + DVec2::X * instrument.position.distance(to);
        }
        self.put_down(world);
    }

    fn released(&mut self, world: &mut World, _: DVec2) {
        let is_a_point = self.instrument.handles().count() == 1;
        match (self.dragged, self.is_new) {
            (false, true) if is_a_point => self.put_down(world),
            (false, false) => {
                _ = editor::edit(world, Edit::Remove(vec![Item::Instrument(self.instrument.id)]))
            }
            _ => {}
        }
    }
}
