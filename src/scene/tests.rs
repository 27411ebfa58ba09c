use bevy::math::DVec2;
use proptest::prelude::*;

use super::field::{Allowed, Field, Kind, Section, Value};
use super::{Ball, Particle, Scene, Source};
use crate::atomic_file::AtomicFile;
use crate::model::{Arena, BodyKind, Bottle, Id, Link, LinkKind, Wall};
use crate::physics;
use crate::testing::seeded;

/// Raw material for one field's value, whatever its kind.
#[derive(Clone, Debug)]
struct Raw {
    numbers: [f64; 4],
    share: f64,
    flag: bool,
    text: String,
    color: [u8; 3],
}

fn raw() -> impl Strategy<Value = Raw> {
    let number =
        (-1.0..1.0, -50..50).prop_map(|(digits, power): (f64, i32)| digits * 10_f64.powi(power));
    let text = prop::collection::vec(
        prop_oneof![any::<char>(), prop::sample::select(&['"', '\'', '\\', '\n', '\r'][..])],
        0..12,
    );
    (prop::array::uniform4(number), 0.0..1.0, any::<bool>(), text, any::<[u8; 3]>()).prop_map(
        |(numbers, share, flag, text, color)| Raw {
            numbers,
            share,
            flag,
            text: text.into_iter().collect(),
            color,
        },
    )
}

fn value_for(field: &Field, raw: Raw) -> Option<Value> {
    let [a, b, c, d] = raw.numbers.map(|number| match field.allowed {
        Allowed::Any => number,
        Allowed::Positive | Allowed::NotNegative => number.abs(),
        Allowed::Between(least, most) => least + (most - least) * raw.share,
    });
    let value = match field.slot.kind() {
        // Vast charges and magnets take all the substeps that there are, so only a few balls get one.
        Kind::Number if field.key == "charge" && raw.share > 0.05 => Value::Number(0.0),
        Kind::Vector if field.key == "magnet" && raw.share > 0.05 => Value::Vector(DVec2::ZERO),
        Kind::Number => Value::Number(a),
        Kind::Count => Value::Count(a as u64),
        Kind::Vector => Value::Vector(DVec2::new(a, b)),
        Kind::Flag => Value::Flag(raw.flag),
        Kind::Text if field.key.starts_with("path.") => Value::Text(String::new()),
        Kind::Text => Value::Text(raw.text),
        Kind::Color => Value::Color(raw.color),
        Kind::Points => Value::Points(vec![DVec2::new(a, b), DVec2::new(c, d)]),
        Kind::Poses => Value::Poses(vec![[a, b, c, d]]),
        Kind::Balls | Kind::Numbers | Kind::Ends | Kind::Words | Kind::Formula | Kind::Formulas => {
            unreachable!("only a file names things")
        }
        Kind::Choice(words) => Value::Choice(words[usize::from(raw.color[0]) % words.len()]),
    };
    (raw.flag || !field.slot.is_optional() || field.key == "id").then_some(value)
}

/// With every field random.
fn section<T: Section + std::fmt::Debug>() -> impl Strategy<Value = T> {
    like(T::default())
}

fn link() -> impl Strategy<Value = Link> {
    prop::sample::select(&LinkKind::ALL[..]).prop_flat_map(|kind| like(Link::of_kind(kind)))
}

fn like<T: Section + std::fmt::Debug>(blank: T) -> impl Strategy<Value = T> {
    prop::collection::vec(raw(), blank.clone().fields().len()).prop_map(move |raws| {
        let mut section = blank.clone();
        for (field, raw) in section.fields().into_iter().zip(raws) {
            field.slot.set(value_for(&field, raw));
        }
        section
    })
}

fn scene() -> impl Strategy<Value = Scene> {
    let settings = (
        section(),
        section(),
        section(),
        prop::option::of(section::<Arena>()),
        section(),
        section(),
    );
    let things = (
        prop::collection::vec(section::<Wall>(), 0..3),
        prop::collection::vec(
            prop_oneof![section::<Ball>(), like(Ball::of_kind(BodyKind::Box))],
            0..5,
        ),
        prop::collection::vec((link(), 0..5_usize, 0..5_usize), 0..6),
        prop::collection::vec(section::<Bottle>(), 0..2),
        prop::collection::vec(section::<Particle>(), 0..4),
    );
    (settings, things).prop_map(
        |(
            (about, world, view, arena, solver, clock),
            (mut walls, mut balls, links, mut bottles, mut particles),
        )| {
            (0..).zip(&mut walls).for_each(|(index, wall)| wall.id = Some(Id(index)));
            balls.sort_by_key(Ball::kind);
            for ball in &mut balls {
                ball.settle();
                arena.inspect(|arena| ball.move_inside(arena));
            }
            let joined = links.into_iter().filter(|(_, a, b)| a != b).filter_map(|(link, a, b)| {
                let ends = [balls.get(a)?, balls.get(b)?];
                let mut link = Link { ends: [ends[0].id?, ends[1].id?], ..link };
                // Only a link between the centres of two balls can be solid.
                link.solid &= ends.iter().all(|end| end.kind() == BodyKind::Ball);
                if link.solid {
                    link.anchors = Default::default();
                }
                let limits = link.joint.as_mut().and_then(|settings| settings.limits.as_mut());
                limits.into_iter().for_each(|limits| {
                    *limits = DVec2::new(limits.min_element(), limits.max_element())
                });
                Some(link)
            });
            let mut links: Vec<Link> = joined.collect();
            links.sort_by_key(|link| link.kind);
            (0..).zip(&mut links).for_each(|(index, link)| link.id = Id(index));
            for bottle in &mut bottles {
                bottle.profile.clear();
                bottle.motion.script.tilt.truncate(1);
                match bottle.free {
                    true => bottle.motion.script = Default::default(),
                    false => (bottle.motion.velocity, bottle.motion.spin) = Default::default(),
                }
            }
            particles
                .retain(|particle| arena.is_none_or(|arena| arena.contains(particle.position)));
            Scene {
                constants: Default::default(),
                memory: None,
                setup: None,
                lab: Default::default(),
                ledger: None,
                game: None,
                tabletop: Default::default(),
                bottles,
                particles,
                about,
                world,
                view,
                arena,
                solver,
                clock,
                walls,
                balls,
                links,
            }
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn spawning_saving_and_loading_change_nothing(scene in scene()) {
        let mut world = crate::simulation::headless_world();
        scene.clone().spawn(&mut world);
        let mut file = Vec::new();
        Scene::capture(&mut world).write(&mut file).unwrap();
        prop_assert_eq!(Source::new("saved", str::from_utf8(&file).unwrap()).load(), Ok(scene));
    }

    #[test]
    fn any_valid_scene_takes_a_step_or_stays_as_it_was_and_can_be_saved(mut scene in scene()) {
        scene.solver.substeps = scene.solver.substeps.map(|substeps| substeps % 4 + 1);
        // Balls at random speeds in a box would mostly test how long it takes to give up.
        scene.arena = None;
        let mut world = crate::simulation::headless_world();
        scene.clone().spawn(&mut world);
        let outcome = physics::step(&mut world);
        let (mut after, mut file) = (Scene::capture(&mut world), Vec::new());
        prop_assert!(outcome.is_ok() || after == scene);
        // A file numbers the links that are left afresh.
        (0..).zip(&mut after.links).for_each(|(index, link)| link.id = Id(index));
        after.write(&mut file).unwrap();
        prop_assert_eq!(Source::new("saved", str::from_utf8(&file).unwrap()).load(), Ok(after));
    }
}

#[test]
fn a_write_that_is_not_finished_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, "old").unwrap();
    let mut file = AtomicFile::create(&path).unwrap();
    std::io::Write::write_all(&mut file, &[b'x'; 100_000]).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    drop(file);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// Long enough to be read in several pieces.
fn many_balls(count: usize) -> String {
    (0..count).map(|x| format!("[[ball]]\nposition = [{x}, 0]\n")).collect()
}

#[test]
fn a_long_file_reads_as_its_tables_do_wherever_it_is_cut() {
    let balls = many_balls(3000);
    assert!(super::pieces::cut(&balls).len() > 2);
    let read = |text: String| Source::new("long", text).load();

    let scene = read(format!("format = 1\n{balls}[world]\ndrag = 2\n{balls}")).unwrap();
    assert_eq!((scene.balls.len(), scene.world.drag), (6000, 2.0));
    assert!((0..6000).all(|index| scene.balls[index].position.x == (index % 3000) as f64));

    let quoted = read(format!("format = 1\ndescription = \"\"\"\n{balls}\"\"\"\n{balls}")).unwrap();
    assert_eq!((quoted.about.description, quoted.balls.len()), (balls.clone(), 3000));

    let bottle = "[[bottle]]\nposition = [0, 5]\nsize = [1, 1]\n";
    let late =
        read(format!("format = 1\n{bottle}{balls}[bottle.shake]\namplitude = [1, 0]\n")).unwrap();
    assert_eq!(
        late.bottles,
        read(format!("format = 1\n{bottle}shake.amplitude = [1, 0]\n{balls}")).unwrap().bottles
    );
}

#[test]
fn a_mistake_in_a_long_file_names_its_own_line_and_entry() {
    let balls = many_balls(3000);
    let place = |start: &str, end: &str| {
        Source::new("long", format!("format = 1\n{start}\n{balls}{end}")).load().unwrap_err().place
    };
    assert_eq!(
        place("", "[[ball]]\nposition = [0, 1]\nmass = -1\n"),
        "long, line 6005: ball.3000.mass"
    );
    assert_eq!(place("", "[[ball]]\nmass = 1\n"), "long, line 6003: ball.3000");
    assert_eq!(place("", "mass = = 1\n"), "long, line 6003");
    assert_eq!(place("[world]", "[world]\n"), "long, line 6003");
    assert_eq!(place("ball = [{ position = [0, 1] }]", ""), "long, line 3");
}

#[test]
fn a_net_knows_its_counts_before_it_is_woven() {
    use super::nets::{Cloth, SoftBody, Weave};
    let cloth = |columns, rows, shear, bending| -> Box<dyn Weave> {
        Box::new(Cloth { to: DVec2::ONE, columns, rows, shear, bending, ..Cloth::default() })
    };
    let blob = |rings| -> Box<dyn Weave> { Box::new(SoftBody { rings, ..SoftBody::default() }) };
    let nets = [
        cloth(2, 2, 0.1, 0.1),
        cloth(7, 4, 0.0, 0.1),
        cloth(3, 9, 0.1, 0.0),
        blob(1),
        blob(2),
        blob(7),
    ];
    for net in nets {
        let woven = net.weave(&[], &mut (0..).map(Id)).unwrap();
        assert_eq!(
            (woven.balls.len() as u64, woven.links.len() as u64),
            (net.knots(), net.links())
        );
    }
}

#[test]
fn what_a_file_lists_is_counted_before_it_is_parsed() {
    // Each ends in a mistake, which parsing would find first.
    let cause = |text: String| {
        Source::new("", format!("format = 1\n{text}\n= =")).load().unwrap_err().cause
    };
    let wall = format!("[[wall]] # [[wall]]\npoints = [\n{}]\n", "[0, 1],".repeat(500_001));
    assert!(cause(wall.repeat(2)).starts_with("1000002 wall points"));
    assert!(cause("[[ 'ball' ]]\n".repeat(2_000_001)).starts_with("2000001 balls"));
    assert!(
        cause(format!("bottle = [{}]", "{ size = [1, 1] },".repeat(101)))
            .starts_with("101 bottles")
    );
    assert!(
        cause(format!("title = \'\'\'{}\'\'\'", "\n[[bottle]]".repeat(101)))
            .contains("not valid TOML")
    );
}
