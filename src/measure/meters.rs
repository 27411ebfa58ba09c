//! Reads quantities off the world.

use bevy::ecs::system::SystemParam;
use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;

use super::quantities::{self, OfBall, OfBottle, OfField, OfJoint, OfLink, OfWorld, Table};
use super::{Gauge, ProbeReading};
use crate::formula::Formula;
use crate::kernels::body::Motion;
use crate::model::*;
use crate::physics::{PlacedLinks, SolverMemory, TotalsQuery};

/// One that has no value is not a number: its ball is gone, or it is a force and no step has yet
/// been taken.
pub fn read(world: &mut World, quantities: &[Quantity]) -> Vec<f64> {
    let read = |InRef(quantities): InRef<[Quantity]>, meters: Meters| meters.read(quantities);
    world.run_system_cached_with(read, quantities).expect("the physics has its resources")
}

type Metered<'a> = (
    &'a Position,
    &'a Velocity,
    &'a MeanForce,
    &'a Turning,
    &'a Mass,
    &'a Radius,
    &'a Inertia,
    Option<&'a Build>,
);

#[derive(SystemParam)]
struct Meters<'w, 's> {
    ids: Query<'w, 's, (Entity, &'static Id), With<Radius>>,
    balls: Query<'w, 's, Metered<'static>>,
    bottles: Query<'w, 's, (&'static Bottle, &'static Reaction)>,
    water: Query<'w, 's, (&'static Position, &'static Parcel)>,
    links: PlacedLinks<'w, 's>,
    scales: TotalsQuery<'w, 's>,
    clock: Res<'w, Clock>,
    ledger: Res<'w, Ledger>,
    lab: Res<'w, Lab>,
    memory: Res<'w, SolverMemory>,
    constants: Res<'w, Constants>,
    world: Res<'w, WorldSettings>,
}

impl Meters<'_, '_> {
    /// Each subject is measured once, however many of its quantities are wanted.
    fn read(&self, wanted: &[Quantity]) -> Vec<f64> {
        let mut subjects: Vec<Subject> = wanted.iter().map(|quantity| quantity.subject).collect();
        subjects.sort();
        subjects.dedup();
        let balls: Vec<Id> = subjects
            .iter()
            .filter_map(|&subject| if let Subject::Ball(id) = subject { Some(id) } else { None })
            .collect();
        let mut sheet = Sheet { wanted, values: vec![f64::NAN; wanted.len()] };
        let found = self.ids.iter().filter(|(_, id)| balls.binary_search(id).is_ok());
        for (entity, &id) in found.take(balls.len()) {
            sheet.fill(Subject::Ball(id), quantities::BALL, self.ball(entity));
        }
        for subject in subjects {
            match subject {
                Subject::World => sheet.fill(subject, quantities::WORLD, Some(self.world(wanted))),
                Subject::Link(id) => sheet.fill(subject, quantities::LINK, self.link(id)),
                Subject::Joint(id) => sheet.fill(subject, quantities::JOINT, self.joint(id)),
                Subject::Bottle(id) => sheet.fill(subject, quantities::BOTTLE, self.bottle(id)),
                Subject::Probe(id) => sheet.fill(subject, quantities::PROBE, self.probe(id)),
                Subject::Field(id) => sheet.fill(subject, quantities::FIELD, self.field(id)),
                Subject::Formula(expression) => {
                    let rows =
                        wanted.iter().zip(&mut sheet.values).filter(|row| row.0.subject == subject);
                    rows.for_each(|(_, value)| {
                        *value = self.evaluate(expression).unwrap_or(f64::NAN)
                    });
                }
                Subject::Ball(_) => {}
            }
        }
        sheet.values
    }

    fn evaluate(&self, expression: &Expression) -> Option<f64> {
        let terms: Vec<Quantity> = expression.terms.iter().map(|term| term.1).collect();
        Formula::of_expression(expression, &self.constants, self.world.gravity.length())
            .ok()?
            .at(&self.read(&terms))
    }

    fn field(&self, id: Id) -> Option<OfField> {
        let field = self.lab.instruments.iter().find(|instrument| instrument.id == id)?;
        Some(OfField {
            work: self.ledger.work_of_field(id),
            potential: self.scales.potentials.of_law(field),
        })
    }

    /// A force is a mean over the last step, so it is unknown before the first.
    fn known(&self) -> f64 {
        if self.memory.substeps > 0 { 1.0 } else { f64::NAN }
    }

    fn world(&self, wanted: &[Quantity]) -> OfWorld {
        let needs = |key| wanted.contains(&Quantity::of_world(key));
        let totals = if quantities::NEED_FIELDS.into_iter().any(needs) {
            self.scales.totals()
        } else {
            self.scales.without_fields()
        };
        let water: DVec3 = self.water.iter().map(|(at, parcel)| at.extend(1.0) * parcel.area).sum();
        OfWorld {
            clock: *self.clock,
            totals,
            ledger: *self.ledger,
            water_centre: water.truncate() / water.z,
        }
    }

    fn ball(&self, entity: Entity) -> Option<OfBall> {
        let (position, velocity, force, &turning, mass, radius, inertia, build) =
            self.balls.get(entity).ok()?;
        Some(OfBall {
            position: position.0,
            velocity: velocity.0,
            force: force.0 * self.known(),
            turning,
            mass: mass.0,
            moment: inertia.of_body(mass.0, radius.0, build),
        })
    }

    fn link(&self, id: Id) -> Option<OfLink> {
        let placed = self.links.placed(1.0).find(|placed| placed.link.id == id)?;
        Some(OfLink {
            length: placed.length(),
            stretch: placed.stretch(),
            tension: placed.tension * self.known(),
            energy: placed.energy(),
            way: placed.ends[1].centre - placed.ends[0].centre,
        })
    }

    fn joint(&self, id: Id) -> Option<OfJoint> {
        let placed = self.links.placed(1.0).find(|placed| placed.link.id == id)?;
        let at = placed.ends[1].centre;
        let [first, second] =
            placed.bodies.map(|body| Motion::from(body.motion).at(at - body.place.truncate()));
        Some(OfJoint {
            angle: placed.angle(),
            spin: placed.bodies[1].motion.z - placed.bodies[0].motion.z,
            travel: placed.axis().dot(at - placed.ends[0].centre),
            speed: placed.axis().dot(second - first),
            reaction: placed.reaction * self.known(),
            energy: placed.energy(),
        })
    }

    fn bottle(&self, id: Id) -> Option<OfBottle> {
        let (bottle, reaction) = self.bottles.iter().find(|(bottle, _)| bottle.id == Some(id))?;
        let time = self.clock.time;
        let (pose, gauge) = (bottle.pose(time), Gauge::of(bottle, time, self.water.iter()));
        Some(OfBottle {
            place: pose.place(bottle.shell(1.0).centre).extend(bottle.place(time).z),
            speeds: bottle.speeds(time),
            reaction: Reaction {
                force: reaction.force * self.known(),
                torque: reaction.torque * self.known(),
            },
            gauge,
            water_centre: gauge.centre.map_or(DVec2::NAN, |centre| pose.own(centre)),
        })
    }

    fn probe(&self, id: Id) -> Option<ProbeReading> {
        let probe = self.lab.instruments.iter().find(|instrument| instrument.id == id)?;
        Some(ProbeReading::at(probe.position, self.water.iter()))
    }
}

/// The quantities that are wanted, and a value for each.
struct Sheet<'a> {
    wanted: &'a [Quantity],
    values: Vec<f64>,
}

impl Sheet<'_> {
    fn fill<T>(&mut self, subject: Subject, table: Table<T>, reading: Option<T>) {
        let Some(reading) = reading else { return };
        let rows = self.wanted.iter().zip(&mut self.values);
        for (quantity, value) in rows.filter(|(quantity, _)| quantity.subject == subject) {
            let entry = table.iter().find(|entry| entry.0 == quantity.key);
            *value = entry.map_or(f64::NAN, |entry| entry.2(&reading));
        }
    }
}
