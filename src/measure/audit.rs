//! Checks now and then that the energy ledger closes, and names the likely cause if it does not.

use std::fmt;

use bevy::prelude::*;

use crate::model::*;
use crate::physics::{Compromise, SolverMemory, StepTotals, TotalsQuery};
use crate::text::{readable, text};

/// The share of the energy in play that the error may reach without a warning.
const TOLERANCE: f64 = 0.03;
/// The steps between looks at the kinetic energy, and between those at the error, which costs as
/// much as a substep where balls attract. Neither divides a second, with which a swing may keep time.
const INTERVALS: (u64, u64) = (7, 49);
/// Bodies at rest still settle a little, which is no cause for a warning. That may take these shares
/// of the energy that lifts each by its own size, of water's pressure times its volume, since it
/// gives by about 1%, and of the energy of springs and attraction, with the work of steady torques through a radian.
const SETTLING: (f64, f64, f64) = (0.03, 0.015, 3e-4);
/// The share of a sum that its rounding may come to.
const ROUNDING: f64 = 1e-9;

/// Call after each step. It goes by the clock, so a replay or a saved run is audited alike.
pub fn audit(world: &mut World) {
    let steps = world.resource::<Clock>().time / world.resource::<SolverSettings>().step;
    let steps = steps.round() as u64;
    if steps.is_multiple_of(INTERVALS.0) || is_newly_jammed(world) {
        let ledger = audited(world, steps.is_multiple_of(INTERVALS.1));
        world.insert_resource(ledger);
        // The peak of the kinetic energy is now up to date.
        world.resource_mut::<Ledger>().has_jammed |= is_newly_jammed(world);
    }
}

/// An impact can take no more than the energy of motion. If whatever drives the scene loses more than that in a
/// substep, while contacts or links give way, its work is that of the solver's own stiffness.
fn is_newly_jammed(world: &World) -> bool {
    let (StepTotals { work, compromises, .. }, ledger) =
        (world.resource(), world.resource::<Ledger>());
    let drivers = [Account::Paths, Account::Motors, Account::Belts, Account::Bottles];
    let given: f64 = drivers.into_iter().map(|account| work[account]).sum();
    let substeps = f64::from(world.resource::<SolverMemory>().substeps);
    !ledger.has_jammed
        && (compromises.has(Compromise::Overlap) || compromises.has(Compromise::StrainedJoint))
        && given.min(-work[Account::Impacts]) / substeps > ledger.peak_kinetic
}

/// The ledger, with the present taken into its peaks.
fn audited(world: &mut World, with_error: bool) -> Ledger {
    world.run_system_cached_with(take_in_present, with_error).unwrap_or_default()
}

fn take_in_present(
    In(with_error): In<bool>,
    (scales, ledger, memory): (TotalsQuery, Res<Ledger>, Res<SolverMemory>),
    balls: Query<(&Mass, &Radius, &Roles)>,
    water: Query<(&Mass, &Parcel)>,
    (bottles, links, world): (Query<&Bottle>, Query<&Link>, Res<WorldSettings>),
) -> Ledger {
    let (mut ledger, moving) = (*ledger, scales.without_fields());
    ledger.peak_kinetic = ledger.peak_kinetic.max(moving.kinetic);
    if with_error {
        let weighed = balls.iter().filter(|(.., roles)| roles.feels_gravity && !roles.pinned);
        let shells =
            bottles.iter().filter(|bottle| bottle.free).map(|bottle| bottle.shell(world.thickness));
        let lifting: f64 = (weighed.map(|(mass, radius, _)| mass.0 * radius.0))
            .chain(water.iter().map(|(mass, parcel)| mass.0 * parcel.gap()))
            .chain(shells.map(|shell| shell.mass * shell.reach))
            .sum();
        let totals = scales.totals();
        let compression: f64 =
            water.iter().map(|(_, parcel)| parcel.pressure.abs() * parcel.area).sum();
        let torques: f64 = links.iter().map(|link| link.settings().torque.abs()).sum();
        let of_weights = lifting * world.gravity.length();
        // A pressure that no weight, force or work explains must not excuse the error that has built it up.
        let in_fields = totals.potential - moving.potential - scales.compression_energy();
        let explained = of_weights + in_fields.abs() + torques + ledger.work_exchanged();
        let negligible = SETTLING.0 * of_weights
            + (SETTLING.1 * compression * world.thickness).min(explained)
            + SETTLING.2 * ((totals.potential - moving.potential).abs() + torques)
            + ROUNDING * ledger.opening.abs();
        // A gain that is booked as a negative loss is no better than one that is not booked. But n balls
        // on one spot are lifted by about √n radii as they part, and a merger ends a negative potential.
        // What a body adds to water that has no room is pressure, and no lifting.
        let has_room = !memory.compromises.has(Compromise::NoRoomInWater);
        let lifted = if has_room { 2.0 * of_weights * (totals.balls as f64).sqrt() } else { 0.0 };
        let from_nothing = if world.merge { 0.0 } else { -ledger.losses() - lifted };
        let error = ledger.error(totals.energy()).abs().max(from_nothing);
        if error > negligible {
            ledger.peak_error = ledger.peak_error.max(error);
        }
    }
    ledger
}

/// A ledger that is not to be trusted. As text, it is the warning.
#[derive(Clone, Copy, Debug)]
pub enum Imbalance {
    /// It does not close, by this share of the energy in play. The cause is the key of a message.
    Error { share: f64, cause: &'static str },
    /// It closes only because a jam has booked a vast work and as vast a loss.
    Jam,
}

impl Imbalance {
    pub fn of(world: &mut World) -> Option<Self> {
        let ledger = audited(world, true);
        Self::in_ledger(&ledger, world)
    }

    /// As of the last audit, which costs nothing to ask in every frame.
    pub fn so_far(world: &World) -> Option<Self> {
        Self::in_ledger(world.resource(), world)
    }

    fn in_ledger(ledger: &Ledger, world: &World) -> Option<Self> {
        if ledger.has_jammed {
            return Some(Self::Jam);
        }
        let share = ledger.share_of(ledger.peak_error);
        (share > TOLERANCE).then(|| Self::Error { share, cause: likely_cause(world) })
    }
}

impl fmt::Display for Imbalance {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&match *self {
            Self::Error { share, cause } => {
                text!("imbalance", percent = readable(100.0 * share, 2), cause = text!(cause))
            }
            Self::Jam => text!("imbalance-jam"),
        })
    }
}

/// The first that the scene has of the known sources of error, from the gravest to the mildest.
fn likely_cause(world: &World) -> &'static str {
    fn any<T: Component>(world: &World, test: impl FnMut(&T) -> bool) -> bool {
        world.try_query::<&T>().is_some_and(|mut all| all.iter(world).any(test))
    }
    let (settings, solver) =
        (world.resource::<WorldSettings>(), world.resource::<SolverSettings>());
    let has_springs = any(world, |link: &Link| link.kind == LinkKind::Spring);
    let has_fields = world.resource::<Lab>().instruments.iter().any(|each| each.kind.has_law())
        || any(world, |poles: &Poles| *poles != default());
    match () {
        _ if solver.integrator != Integrator::Verlet || solver.substeps.is_some() => {
            "cause-solver-settings"
        }
        _ if solver.step > 10.0 * SolverSettings::default().step && settings.attraction == 0.0 => {
            "cause-long-step"
        }
        _ if world.resource::<SolverMemory>().compromises.has(Compromise::StrainedJoint) => {
            "cause-strained-links"
        }
        _ if any(world, |link: &Link| link.solid) => "cause-solid-links",
        _ if any(world, |_: &Parcel| true) => "cause-water",
        _ if has_fields => "cause-fields",
        _ if has_springs => "cause-springs",
        _ if settings.attraction > 0.0 => "cause-close-passes",
        _ => "cause-contacts",
    }
}
