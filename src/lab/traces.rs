//! Keeps the recording to what is being looked at, and fills in the past of a late addition.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::job::{Job, Progress};
use crate::editor::document::Document;
use crate::editor::timeline::{self, Timeline};
use crate::measure::{Axes, Recording};
use crate::model::*;
use crate::platform;

/// The first so many balls that move have trails, and the selected one.
const MOST_TRAILS: usize = 64;

pub fn choose(
    (lab, view, selection): (Res<Lab>, Res<ViewSettings>, Res<Selection>),
    balls: Query<(&Id, &Roles)>,
    bottles: Query<(), With<Bottle>>,
    timeline: Res<Timeline>,
    mut recording: ResMut<Recording>,
) {
    let curves = lab.plots.iter().flat_map(|plot| plot.y.iter().map(|&y| Axes { x: plot.x, y }));
    let mut wanted: BTreeSet<Axes> =
        curves.chain((!bottles.is_empty()).then_some(Axes::KINETIC)).collect();
    if view.trails || view.strobe {
        let mut moving: Vec<Id> =
            balls.iter().filter(|(_, roles)| !roles.pinned).map(|ball| *ball.0).collect();
        if moving.len() > MOST_TRAILS {
            moving.select_nth_unstable(MOST_TRAILS);
            moving.truncate(MOST_TRAILS);
        }
        if let Some(Item::Ball(selected)) = selection.only() {
            moving.push(selected);
        }
        wanted.extend(moving.into_iter().map(Axes::trail));
    }
    recording.want(&wanted, timeline.span().is_some());
}

/// All that the past of some traces depends on.
type Asked = ([u64; 2], BTreeSet<Axes>, Vec<Instrument>);

/// Replays the run on a copy, beside the window.
pub fn backfill(
    world: &mut World,
    mut asked: Local<Asked>,
    mut job: Local<Option<Job<Recording>>>,
) {
    let run = [world.resource::<Document>().number, world.resource::<Timeline>().branches];
    let partial = world.resource::<Recording>().partial.clone();
    let wanted = (run, partial, world.resource::<Lab>().instruments.clone());
    if *asked != wanted {
        *job = (!wanted.1.is_empty()).then(|| {
            let (copy, axes) = (timeline::copy(world), wanted.1.clone());
            Job::start(async move |progress| replay(copy, &axes, progress).await)
        });
        *asked = wanted;
    }
    if let Some(past) = Job::collect(&mut job) {
        let mut recording = world.resource_mut::<Recording>();
        past.traces.into_iter().for_each(|(axes, trace)| recording.complete(axes, trace));
        *asked = default();
    }
}

async fn replay(mut world: World, wanted: &BTreeSet<Axes>, progress: &Progress) -> Recording {
    let mut recording = Recording::default();
    recording.want(wanted, false);
    world.insert_resource(recording);
    if let Some([start, end]) = world.resource::<Timeline>().span() {
        timeline::seek(&mut world, start);
        while world.resource::<Clock>().time < end
            && progress.is_wanted()
            && timeline::advance(&mut world).is_ok()
        {
            super::periods::watch_plots(&mut world);
            platform::pause().await;
        }
    }
    world.remove_resource().unwrap_or_default()
}
