//! The one pass that sees walls and balls together, since an impact with either can set off an
//! impact with the other within the same substep.

use bevy::prelude::*;

use super::Fault;
use super::tabletop::Cloth;
use super::workspace::{Bodies, Links, Nearby, SolidWalls, Substep, Tally};
use crate::kernels::impacts::{Impacts, Runaway};
use crate::model::{Id, Tabletop};

pub fn take_impacts(
    mut bodies: ResMut<Bodies>,
    mut walls: ResMut<SolidWalls>,
    mut nearby: ResMut<Nearby>,
    mut links: ResMut<Links>,
    substep: Res<Substep>,
    mut tally: ResMut<Tally>,
    (table, mut cloth): (Res<Tabletop>, ResMut<Cloth>),
) {
    let mut impacts =
        Impacts::new(&mut bodies, &mut walls, &mut nearby, &mut links.ties, &substep.rules);
    impacts.log = table.is_laid().then_some(&mut cloth.blows);
    match impacts.take_all(substep.step_left) {
        Ok(outcome) => {
            tally.impacts += outcome.impacts;
            tally.strayings += outcome.strayings;
            tally.add_contact_work(outcome.work);
        }
        Err(Runaway(ball)) => tally.fault = Some(Fault::TooFast(Id(bodies[ball as usize].id))),
    }
}
