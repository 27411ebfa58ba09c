//! From its text to a scene that is whole and valid.

use std::collections::HashSet;

use super::draft::{Draft, Table};
use super::filling::held::Held;
use super::filling::{Filler, Resolution};
use super::links::Directory;
use super::nets::Net;
use super::overrides::Setting;
use super::read::Reader;
use super::{Ball, InputError, Scene, Source, generate, overrides, validate};
use crate::maths;
use crate::model::{Id, Instrument, SweepPlan};
use crate::text::text;

impl Source {
    pub fn load(&self) -> Result<Scene, InputError> {
        self.load_varied(&[], &Resolution::default())
    }

    /// With these further settings, and with its water in particles of these sizes.
    pub fn load_varied(
        &self,
        varied: &[String],
        resolution: &Resolution,
    ) -> Result<Scene, InputError> {
        let (reader, mut draft) = self.draft_to_fill(varied, resolution.is_refined())?;
        if resolution.is_refined() && !draft.scene.particles.is_empty() {
            return Err(InputError::new(&self.name, text!("converge-loose-water")));
        }
        let setup = draft.setup.take();
        let mut scene = build(&self.name, &reader, draft, resolution)?;
        scene.setup = setup.map(|setup| setup.load(self, &scene)).transpose()?.map(Box::new);
        Ok(scene)
    }

    /// A set-up has no set-up of its own.
    pub(super) fn load_as_setup(&self) -> Result<Scene, InputError> {
        match self.draft(&[])? {
            (_, Draft { setup: Some(_), .. }) => {
                Err(InputError::new(&self.name, text!("setup-within-setup")))
            }
            (reader, draft) => build(&self.name, &reader, draft, &Resolution::default()),
        }
    }

    /// The size that its particles would have with these further settings.
    pub fn resolution(&self, varied: &[String]) -> Resolution {
        self.draft(varied).map(|(_, draft)| Resolution::of(&draft)).unwrap_or_default()
    }

    /// What a key of `--set` holds, with these further settings.
    pub fn setting(&self, key: &str, varied: &[String]) -> Result<Setting, InputError> {
        overrides::look_up(&mut self.draft(varied)?.1, key)
            .map_err(|cause| InputError::new(key, cause))
    }

    pub fn sweep(&self) -> Result<Option<SweepPlan>, InputError> {
        Ok(self.draft(&[])?.1.scene.lab.sweep)
    }

    fn draft(&self, varied: &[String]) -> Result<(Reader<'_>, Draft), InputError> {
        self.draft_to_fill(varied, false)
    }

    /// With `afresh`, even the water that a save lists in a bottle is left to be filled again.
    fn draft_to_fill(
        &self,
        varied: &[String],
        afresh: bool,
    ) -> Result<(Reader<'_>, Draft), InputError> {
        let mut reader = Reader::new(&self.name, self.text.trim_start_matches('\u{feff}'));
        let mut draft = reader.read()?;
        draft.note_escaped();
        let settings = [&self.settings, varied].concat();
        let held = (afresh || !settings.is_empty()).then(|| Held::declare(&mut draft));
        for setting in &settings {
            overrides::apply(&mut draft, setting)?;
        }
        held.into_iter().for_each(|held| held.settle(&mut draft, afresh));
        draft.check_counts().map_err(|cause| InputError::new(&self.name, cause))?;
        Ok((reader, draft))
    }
}

fn build(
    name: &str,
    reader: &Reader,
    mut draft: Draft,
    resolution: &Resolution,
) -> Result<Scene, InputError> {
    let resolution = resolution.or(&Resolution::of(&draft));
    let mut scene = std::mem::take(&mut draft.scene);
    scene.balls.extend(draft.plates.concat());
    for (index, (bottle, _)) in draft.bottles.iter_mut().enumerate() {
        bottle.motion.script.path.bind(&scene.constants);
        validate::bottle(bottle)
            .and_then(|()| validate::path(&bottle.motion.script.path, scene.clock.time))
            .map_err(|(key, cause)| {
                reader.error_in_named((Table::Bottle, index), &bottle.name, key, cause)
            })?;
        scene.bottles.push(bottle.clone());
    }
    scene.walls = draft.walls.concat();
    scene.bind(&scene.constants.clone());
    check_shapes(&mut scene, reader)?;
    let ids = check_written(&scene, &draft.escaped)
        .map_err(|(table, index, key, cause)| reader.error_in(table, index, Some(key), cause))?;
    let mut free_ids = (0..).map(Id).filter(|id| !ids.contains(id));

    scene.balls.iter_mut().for_each(|ball| enrol(ball, &mut free_ids));
    for (index, wall) in (0..).zip(&mut scene.walls) {
        wall.id = Some(Id(index));
    }
    generate_all(&draft, &mut scene, &mut free_ids)
        .and_then(|()| fill_all(&draft, &resolution, &mut scene, &mut free_ids))
        .map_err(|(table, index, cause)| reader.error_in(table, index, None, cause))?;
    // This is the order that a save keeps.
    if !scene.balls.is_sorted_by_key(Ball::kind) {
        scene.balls.sort_by_key(Ball::kind);
    }
    add_links(&draft, &mut scene, reader)?;
    validate::link_count(scene.links.len())
        .and_then(|()| validate::joint_counts(&scene))
        .map_err(|cause| InputError::new(name, cause))?;
    scene.lab.instruments = draft.instruments.concat();
    (0..).zip(&mut scene.lab.instruments).for_each(|(id, instrument)| instrument.id = Id(id));
    for (index, each) in draft.instruments.iter().flat_map(|list| list.iter().enumerate()) {
        check_apparatus(&scene, each).map_err(|(key, cause)| {
            reader.error_in_named((Table::Instrument(each.kind), index), &each.name, key, cause)
        })?;
    }
    for (index, written) in draft.plots.iter().enumerate() {
        let plot = scene
            .read_plot(written)
            .map_err(|(key, cause)| reader.error_in(Table::Plot, index, Some(key), cause))?;
        scene.lab.plots.push(plot);
    }
    if let Some(plan) = &scene.lab.sweep {
        validate::sweep(plan, &scene.constants)
            .map_err(|(key, cause)| InputError::new(format!("{name}: sweep.{key}"), cause))?;
    }
    Ok(scene)
}

fn check_apparatus(scene: &Scene, each: &Instrument) -> Result<(), validate::Refusal> {
    validate::law(each, &scene.constants)?;
    if let Some(unknown) = each.law.on.iter().flatten().find(|name| !scene.has_body(name)) {
        let cause = Directory::of(scene).find(unknown).err();
        return Err(("on", cause.unwrap_or_else(|| text!("field-on-bottle"))));
    }
    Ok(())
}

type Ids<'a> = &'a mut dyn Iterator<Item = Id>;

/// Checks each body's and each wall's shape and path, and puts the bodies at their starts.
fn check_shapes(scene: &mut Scene, reader: &Reader) -> Result<(), InputError> {
    let time = scene.clock.time;
    for (index, ball) in scene
        .balls
        .chunk_by_mut(|a, b| a.kind() == b.kind())
        .flat_map(|list| list.iter_mut().enumerate())
    {
        let refuse = |(key, cause)| {
            reader.error_in_named(
                (Table::Body(ball.kind()), index),
                &ball.appearance.name,
                key,
                cause,
            )
        };
        validate::build(&ball.build, time).map_err(refuse)?;
        ball.settle();
        if time == 0.0 && ball.build.path.is_set() {
            ball.shift_by_path(1.0);
            let rate = ball.build.path.trajectory().rate(time, 1e-6);
            (ball.velocity, ball.turning.spin) = (rate.truncate(), maths::storable(rate.z));
        }
    }
    let mut points = 0;
    for (index, wall) in
        scene.walls.chunk_by(|a, b| a.kind() == b.kind()).flat_map(|list| list.iter().enumerate())
    {
        let refuse = |(key, cause)| {
            reader.error_in_named((Table::Wall(wall.kind()), index), &wall.name, key, cause)
        };
        points += validate::wall(wall, time).map_err(refuse)?;
        validate::wall_point_count(points)
            .map_err(|cause| reader.error_in(Table::Wall(wall.kind()), index, None, cause))?;
    }
    Ok(())
}

/// Checks the places and the ids of what the file lists, and returns those ids.
fn check_written(
    scene: &Scene,
    escaped: &HashSet<Id>,
) -> Result<HashSet<Id>, (Table, usize, &'static str, String)> {
    let (arena, mut ids) = (scene.arena.as_ref(), HashSet::new());
    let balls = scene
        .balls
        .chunk_by(|a, b| a.kind() == b.kind())
        .flat_map(|list| list.iter().enumerate())
        .map(|(index, ball)| {
            let is_held = ball.id.is_none_or(|id| !escaped.contains(&id));
            (
                index,
                (
                    Table::Body(ball.kind()),
                    ball.id,
                    validate::inside(ball, arena.filter(|_| is_held)),
                ),
            )
        });
    let bottles = scene.bottles.iter().map(|bottle| (Table::Bottle, bottle.id, Ok(())));
    let water = scene
        .particles
        .iter()
        .map(|each| (Table::Particle, each.id, validate::water_inside(each, arena)));
    for (index, (table, id, inside)) in balls.chain(bottles.enumerate()).chain(water.enumerate()) {
        inside.map_err(|cause| (table, index, "position", cause))?;
        if let Some(id) = id.filter(|id| !ids.insert(*id)) {
            return Err((table, index, "id", text!("shared-id", id = id.0)));
        }
    }
    Ok(ids)
}

fn enrol(ball: &mut Ball, ids: Ids) {
    ball.id = ball.id.or_else(|| ids.next());
    ball.settle();
}

/// On failure, returns the table at fault, its index and the cause.
pub(super) fn generate_all(
    draft: &Draft,
    scene: &mut Scene,
    ids: Ids,
) -> Result<(), (Table, usize, String)> {
    for (index, lattice) in draft.lattices.iter().enumerate() {
        adopt(scene, lattice.balls(), ids).map_err(|cause| (Table::Lattice, index, cause))?;
    }
    for (table, index, net) in draft.nets() {
        let net = net.weave(&scene.balls, ids);
        net.and_then(|net| adopt_net(scene, net, ids)).map_err(|cause| (table, index, cause))?;
    }
    let mut random = generate::Random::new(scene.about.seed);
    for (index, scatter) in draft.scatters.iter().enumerate() {
        (scatter.balls(scene, &mut random).and_then(|balls| adopt(scene, balls, ids)))
            .map_err(|cause| (Table::Scatter, index, cause))?;
    }
    for (index, galaxy) in draft.galaxies.iter().enumerate() {
        let balls = galaxy.balls(&scene.world, &mut random);
        adopt(scene, balls, ids).map_err(|cause| (Table::Galaxy, index, cause))?;
    }
    Ok(())
}

/// Beads come before water, which flows round them, and bottles before blocks.
fn fill_all(
    draft: &Draft,
    resolution: &Resolution,
    scene: &mut Scene,
    ids: Ids,
) -> Result<(), (Table, usize, String)> {
    for bottle in &mut scene.bottles {
        bottle.id = bottle.id.or_else(|| ids.next());
        if !bottle.free {
            (bottle.motion.velocity, bottle.motion.spin) = Default::default();
        }
    }
    scene
        .particles
        .iter_mut()
        .for_each(|particle| particle.id = particle.id.or_else(|| ids.next()));
    let bottles: Vec<_> =
        scene.bottles.iter().cloned().zip(draft.bottles.iter().map(|each| each.1)).collect();
    for (index, (bottle, contents)) in bottles.iter().enumerate() {
        scene
            .add_beads(bottle, contents.beads as usize, ids)
            .map_err(|cause| (Table::Bottle, index, cause))?;
    }
    let mut filler = Filler::new(scene, ids);
    for (index, (bottle, contents)) in bottles.iter().enumerate() {
        filler
            .fill_bottle(bottle, contents.fill, resolution.particle_area(index))
            .map_err(|cause| (Table::Bottle, index, cause))?;
    }
    draft.blocks.iter().enumerate().try_for_each(|(index, block)| {
        filler
            .fill_block(block, resolution.particle_area(bottles.len() + index))
            .map_err(|cause| (Table::Water, index, cause))
    })
}

/// Adds generated balls, which must meet the same rules as written ones.
fn adopt(scene: &mut Scene, mut balls: Vec<Ball>, ids: Ids) -> Result<(), String> {
    for ball in &mut balls {
        validate::section("ball", ball).map_err(|error| error.to_string())?;
        validate::inside(ball, scene.arena.as_ref())?;
        enrol(ball, ids);
    }
    scene.balls.append(&mut balls);
    Ok(())
}

fn adopt_net(scene: &mut Scene, mut net: Net, ids: Ids) -> Result<(), String> {
    validate::link_count(scene.links.len() + net.links.len())?;
    for link in &mut net.links {
        validate::section(link.kind.name(), link).map_err(|error| error.to_string())?;
    }
    scene.links.append(&mut net.links);
    adopt(scene, net.balls, ids)
}

/// Puts the written links before the generated ones, in the order that a save keeps.
fn add_links(draft: &Draft, scene: &mut Scene, reader: &Reader) -> Result<(), InputError> {
    let any = draft.links.iter().any(|links| !links.is_empty());
    let (balls, mut links) =
        (if any { Directory::of(scene) } else { Directory::default() }, Vec::new());
    for (index, written) in draft.links.iter().flat_map(|links| links.iter().enumerate()) {
        let table = Table::Link(written.link.kind);
        let link = balls.read(written);
        links.push(link.map_err(|(key, cause)| {
            reader.error_in_named((table, index), &written.link.name, key, cause)
        })?);
    }
    links.append(&mut scene.links);
    links.sort_by_key(|link| link.kind);
    (0..).zip(&mut links).for_each(|(id, link)| link.id = Id(id));
    scene.links = links;
    Ok(())
}
