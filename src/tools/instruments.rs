//! The Ruler, Protractor and Probe tools. A drag lays one or moves a handle, and a click on a
//! handle takes it away.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::camera::Viewport;
use super::{Drag, pick};
use crate::editor;
use crate::model::{Id, Instrument, InstrumentKind, Lab, Subject};

/// The pixels within which the pointer finds a handle, or snaps to the centre of a ball.
const REACH: f64 = 9.0;

pub struct Lay {
    instrument: Instrument,
    /// Which of its handles the pointer has.
    handle: usize,
    is_new: bool,
    press: DVec2,
    dragged: bool,
}

fn snapped(world: &mut World, at: DVec2) -> DVec2 {
    let reach = world.resource::<Viewport>().metres(REACH);
    let near = pick::balls_where(world, |centre, _| centre.distance(at) <= reach);
    near.into_iter()
        .map(|ball| ball.1)
        .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))
        .unwrap_or(at)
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
        let id = Id(all.iter().map(|each| each.id.0 + 1).max().unwrap_or_default());
        let (position, handle) = (snapped(world, at), usize::from(kind != InstrumentKind::Probe));
        Self {
            instrument: Instrument { id, kind, position, ..default() },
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
        let (instrument, to) = (&mut self.instrument, snapped(world, to));
        instrument.handles().skip(self.handle).take(1).for_each(|handle| *handle = to);
        if self.is_new && instrument.kind == InstrumentKind::Protractor {
            instrument.from = instrument.position + DVec2::X * instrument.position.distance(to);
        }
        self.put_down(world);
    }

    fn released(&mut self, world: &mut World, _: DVec2) {
        match (self.dragged, self.is_new) {
            (false, true) if self.instrument.kind == InstrumentKind::Probe => self.put_down(world),
            (false, false) => remove_instrument(world, self.instrument.id),
            _ => {}
        }
    }
}

/// A probe's curves go with it.
pub fn remove_instrument(world: &mut World, id: Id) {
    editor::edit_lab(world, |lab| {
        lab.instruments.retain(|each| each.id != id);
        for plot in &mut lab.plots {
            plot.y.retain(|y| ![y.subject, plot.x.subject].contains(&Subject::Probe(id)));
        }
    });
}
