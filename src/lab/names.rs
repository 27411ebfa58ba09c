//! What the user calls a quantity.

use bevy::math::DVec2;
use bevy::prelude::*;

use crate::model::*;
use crate::scene::{Scene, built_in, excerpt};
use crate::text::{brief, text};

/// A list of subjects has at most so many balls, and as many links.
const MOST_LISTED: usize = 24;

/// Its own name, or else its kind and its number.
pub fn of_subject(world: &mut World, subject: Subject) -> String {
    let (message, id, name) = match subject {
        Subject::World => return text!("heading-world"),
        Subject::Ball(id) => {
            let ball = crate::editor::ball(world, id);
            let kind = ball.as_ref().map_or(BodyKind::Ball, |ball| ball.kind());
            (
                ["heading-ball", "heading-box", "heading-polygon"][kind as usize],
                id,
                ball.map(|ball| ball.appearance.name),
            )
        }
        Subject::Link(id) | Subject::Joint(id) => {
            let link = crate::editor::link(world, id);
            let messages = [
                "subject-spring",
                "subject-rod",
                "subject-string",
                "subject-hinge",
                "subject-slider",
                "subject-weld",
                "subject-gear",
            ];
            (
                link.as_ref().map_or("subject-link", |link| messages[link.kind as usize]),
                id,
                link.map(|link| link.name),
            )
        }
        Subject::Bottle(id) => (
            "heading-bottle-selected",
            id,
            crate::editor::bottle(world, id).map(|bottle| bottle.name),
        ),
        Subject::Formula(expression) => return excerpt(&expression.typed),
        Subject::Field(id) => return of_field(world.resource(), id),
        Subject::Probe(id) => {
            let mut instruments = world.resource::<Lab>().instruments.iter();
            (
                "subject-probe",
                id,
                instruments.find(|each| each.id == id).map(|probe| probe.name.clone()),
            )
        }
    };
    name.filter(|name| !name.is_empty())
        .map_or_else(|| text!(message, id = id.0), |name| excerpt(&built_in::translated(&name)))
}

/// Its own name, or else its number among the fields.
pub fn of_field(lab: &Lab, id: Id) -> String {
    let (index, field) =
        lab.of_kind(InstrumentKind::Field).enumerate().find(|each| each.1.id == id).unzip();
    match field.filter(|field| !field.name.is_empty()) {
        Some(field) => excerpt(&built_in::translated(&field.name)),
        None => text!("subject-field", id = index.unwrap_or_default()),
    }
}

pub fn of_key(key: &str) -> String {
    text!(&format!("quantity-{key}"))
}

pub fn of_quantity(world: &mut World, quantity: Quantity) -> String {
    match quantity.subject {
        Subject::World => of_key(quantity.key),
        Subject::Formula(_) => of_subject(world, quantity.subject),
        subject => text!(
            "quantity-of",
            subject = of_subject(world, subject),
            quantity = of_key(quantity.key)
        ),
    }
}

/// A statistic of the quantity of this name.
pub fn of_measure(statistic: Statistic, quantity: &str, condition: &str) -> String {
    match statistic {
        Statistic::When => {
            text!("measure-when", quantity = quantity, condition = excerpt(condition))
        }
        Statistic::Success => text!("measure-success", condition = excerpt(condition)),
        _ => text!(
            "sweep-result",
            statistic = text!(&format!("statistic-{}", statistic.name())),
            quantity = quantity
        ),
    }
}

/// What a plot's formula may use: the scene's constants, and the size of its gravity.
pub fn known(world: &World) -> (&Constants, f64) {
    (world.resource(), world.resource::<WorldSettings>().gravity.length())
}

/// What a reader would need to know of a run, for a figure's small print.
pub fn conditions(scene: &Scene, settings: &[String], runs: Option<&Runs>) -> String {
    let title = Some(built_in::translated(&scene.about.title)).filter(|title| !title.is_empty());
    let general = text!(
        "conditions",
        gravity = brief(scene.world.gravity.length()),
        step = brief(scene.solver.step),
        seed = scene.about.seed
    );
    let water = (!scene.particles.is_empty()).then(|| {
        text!(
            "conditions-water",
            count = scene.particles.len(),
            viscosity = brief(scene.world.viscosity),
            thickness = brief(scene.world.thickness)
        )
    });
    let constants =
        scene.constants.iter().map(|(name, value)| format!("{name} = {}", brief(*value)));
    let of_runs = runs.into_iter().flat_map(|runs| {
        let scatter = runs.scatter.iter().map(|scatter| scatter.replacen('=', " ± ", 1));
        let nudge = (runs.nudge != DVec2::ZERO)
            .then(|| text!("conditions-nudge", x = brief(runs.nudge.x), y = brief(runs.nudge.y)));
        let lead = text!("conditions-runs", seconds = brief(runs.seconds));
        [lead]
            .into_iter()
            .chain(runs.vary.clone())
            .chain(runs.measure.first().cloned())
            .chain(scatter)
            .chain(nudge)
    });
    let physical = settings
        .iter()
        .filter(|setting| {
            !["plot.", "sweep.", "view."].iter().any(|look| setting.starts_with(look))
        })
        .cloned();
    let parts = [format!("Sloshbox {}", env!("CARGO_PKG_VERSION"))]
        .into_iter()
        .chain(title)
        .chain([general])
        .chain(water);
    parts.chain(constants).chain(physical).chain(of_runs).collect::<Vec<_>>().join("; ")
}

/// For an axis that several quantities share: their one name, or else that of each unit.
pub fn in_common(quantities: &[Quantity]) -> String {
    let own_name = |quantity: &Quantity| match quantity.subject {
        Subject::Formula(_) => excerpt(quantity.key),
        _ => of_key(quantity.key),
    };
    if let [first, rest @ ..] = quantities
        && rest.iter().all(|other| other.key == first.key)
    {
        return own_name(first);
    }
    let mut kinds: Vec<String> = Vec::new();
    for quantity in quantities {
        let key = match quantity.unit() {
            "J" => "energy",
            "m" => "position",
            "m/s" => "velocity",
            "m/s²" => "acceleration",
            "N" => "force",
            "kg·m/s" => "momentum",
            _ => quantity.key,
        };
        let name = own_name(&Quantity { key, ..*quantity });
        if !kinds.contains(&name) {
            kinds.push(name);
        }
    }
    kinds.join(", ")
}

/// That of a ball, or of a link or else the ball that hangs from it.
pub fn color_of(world: &mut World, subject: Subject) -> Option<Rgb> {
    match subject {
        Subject::Ball(id) => {
            let mut balls = world.query::<(&Id, &Appearance, &Roles)>();
            let (_, appearance, roles) = balls.iter(world).find(|ball| *ball.0 == id)?;
            (!roles.pinned).then(|| appearance.color_of(id, roles))
        }
        Subject::Link(id) | Subject::Joint(id) => {
            let link = crate::editor::link(world, id)?;
            let mut ends = link.ends.into_iter().rev();
            link.color.or_else(|| ends.find_map(|end| color_of(world, Subject::Ball(end))))
        }
        Subject::World
        | Subject::Bottle(_)
        | Subject::Probe(_)
        | Subject::Field(_)
        | Subject::Formula(_) => None,
    }
}

pub fn with_unit(name: &str, unit: &str) -> String {
    if unit.is_empty() { name.to_owned() } else { format!("{name} ({unit})") }
}

/// Those to choose from: the world, the selection, and a few of each kind, the named ones first.
pub fn subjects(world: &mut World) -> Vec<Subject> {
    fn few(all: impl Iterator<Item = (bool, Subject)>) -> impl Iterator<Item = Subject> {
        let mut all: Vec<_> = all.collect();
        all.sort();
        all.into_iter().take(MOST_LISTED).map(|entry| entry.1)
    }
    let selected = world.resource::<Selection>().only().and_then(|item| match item {
        Item::Ball(id) => Some(Subject::Ball(id)),
        Item::Link(id) => crate::editor::link(world, id).map(|link| link.subject()),
        _ => None,
    });
    let mut rest: Vec<Subject> = world
        .query::<&Bottle>()
        .iter(world)
        .filter_map(|bottle| bottle.id.map(Subject::Bottle))
        .collect();
    let probes = world
        .resource::<Lab>()
        .instruments
        .iter()
        .filter(|each| each.kind == InstrumentKind::Probe);
    rest.extend(probes.map(|probe| Subject::Probe(probe.id)));
    rest.extend(
        world
            .resource::<Lab>()
            .of_kind(InstrumentKind::Field)
            .map(|field| Subject::Field(field.id)),
    );
    rest.extend(few(world
        .query::<(&Id, &Appearance)>()
        .iter(world)
        .map(|(id, look)| (look.name.is_empty(), Subject::Ball(*id)))));
    rest.extend(few(world
        .query::<&Link>()
        .iter(world)
        .map(|link| (link.name.is_empty(), link.subject()))));
    rest.retain(|&subject| Some(subject) != selected);
    [Subject::World].into_iter().chain(selected).chain(rest).collect()
}
