//! Shows fields: arrows, the dots and crosses of a magnetic field, and equipotentials.

use bevy::math::DVec2;
use bevy::prelude::*;

use super::canvas::{Canvas, Paint};
use super::contours;
use crate::formula::ROWS;
use crate::kernels::fields::dipoles::Dipole;
use crate::kernels::fields::{Effect, Field, Scratch, TestBody};
use crate::kernels::geometry::Region;
use crate::kernels::gravitation::{self, Attractor, DIRECT_LIMIT};
use crate::model::*;
use crate::physics::Potentials;
use crate::text::round_up;

/// The pixels between arrows, and between the samples of a potential, at least.
const SPACINGS: [f64; 2] = [28.0, 9.0];
const OPACITY: f32 = 0.6;
/// The palette's hues of electric fields, magnetic ones, and other forces.
const ELECTRIC: usize = 1;
const MAGNETIC: usize = 2;
const MECHANICAL: usize = 4;

/// Points in rows, which are fixed in the world and cover the view.
pub struct Lattice {
    pub points: Vec<DVec2>,
    pub columns: usize,
    spacing: f64,
}

impl Lattice {
    fn over(view: Region, spacing: f64) -> Self {
        let first = (view.min / spacing).floor() - 0.5;
        let [columns, rows] =
            (view.size() / spacing + 3.0).to_array().map(|count| count.min(1000.0) as usize);
        let point = |index: usize| {
            (first + DVec2::new((index % columns) as f64, (index / columns) as f64)) * spacing
        };
        Self { points: (0..columns * rows).map(point).collect(), columns, spacing }
    }
}

/// What the fields are sampled from. Charges or magnets are left out if there are hundreds.
struct Sources {
    /// Each field, with a body that feels it.
    fields: Vec<(Field, TestBody)>,
    charges: Vec<Attractor>,
    dipoles: Vec<Dipole>,
    softening: f64,
}

impl Sources {
    /// The sum of the fields' formulas at these places, as [`Law::formulas`] numbers them.
    fn sample(
        &self,
        parts: std::ops::Range<usize>,
        points: &[DVec2],
        change: fn(TestBody) -> TestBody,
    ) -> Vec<Effect> {
        let (mut sums, mut effects, scratch) = (
            vec![Effect::default(); points.len()],
            [Effect::default(); ROWS],
            &mut Scratch::default(),
        );
        for (field, body) in &self.fields {
            let field = field.only(parts.clone());
            for (points, sums) in points.chunks(ROWS).zip(sums.chunks_mut(ROWS)) {
                let tests: Vec<_> =
                    points.iter().map(|&position| TestBody { position, ..change(*body) }).collect();
                field.effects(&tests, &mut effects, scratch);
                for ((sum, effect), _) in
                    sums.iter_mut().zip(effects).zip(points).filter(|each| field.contains(*each.1))
                {
                    sum.driving += effect.force();
                    (sum.potential, sum.gyration) =
                        (sum.potential + effect.potential, sum.gyration + effect.gyration);
                }
            }
        }
        sums
    }

    /// Minus the charges' electric field, and minus their potential.
    fn of_charges(&self, point: DVec2) -> gravitation::Field {
        gravitation::field_of(
            &self.charges,
            &Attractor::new(point, 0.0, 0.0, false),
            self.softening,
        )
    }
}

pub fn draw_fields(
    potentials: Potentials,
    (lab, constants, world): (Res<Lab>, Res<Constants>, Res<WorldSettings>),
    (view, clock, arena): (Res<ViewSettings>, Res<Clock>, Res<Enclosure>),
    mut canvas: Canvas,
) {
    let fields = lab.of_kind(InstrumentKind::Field).filter_map(|Instrument { law, .. }| {
        let first = potentials
            .bodies
            .iter()
            .find(|body| body.is_movable() && law.acts_on(*body.id, &body.look.name));
        let body = first
            .map_or(TestBody { mass: 1.0, charge: 1.0, radius: 1.0, ..default() }, |body| {
                body.as_test_body()
            });
        Some((
            Field::read(law, &constants, world.gravity.length()).ok()?,
            TestBody { time: clock.time, ..body },
        ))
    });
    // A lone charge does not feel its own field, which would hide those that it does.
    let fewest = 1 + usize::from(lab.of_kind(InstrumentKind::Field).next().is_some());
    let sources = Sources {
        fields: fields.collect(),
        charges: Some(potentials.charges())
            .filter(|all| (fewest..=DIRECT_LIMIT).contains(&all.len()))
            .unwrap_or_default(),
        dipoles: Some(potentials.dipoles())
            .filter(|all| all.len() <= DIRECT_LIMIT)
            .unwrap_or_default(),
        softening: world.softening,
    };
    if sources.fields.is_empty() && sources.charges.is_empty() && sources.dipoles.is_empty() {
        return;
    }
    let seen = Region::between(
        canvas.viewport.place_at(DVec2::ZERO),
        canvas.viewport.place_at(canvas.viewport.window),
    );
    let [mut coarse, fine] =
        [round_up(canvas.viewport.metres(SPACINGS[0])), canvas.viewport.metres(SPACINGS[1])]
            .map(|spacing| Lattice::over(seen, spacing));
    if view.equipotentials {
        let of_formulas =
            sources.sample(Law::POTENTIAL..Law::POTENTIAL + 1, &fine.points, |body| body);
        contours::draw(
            &fine,
            &of_formulas.iter().map(|each| each.potential).collect::<Vec<_>>(),
            paint(MECHANICAL, &canvas),
            &mut canvas,
        );
        let of_charges: Vec<f64> =
            fine.points.iter().map(|&point| sources.of_charges(point).potential).collect();
        contours::draw(&fine, &of_charges, paint(ELECTRIC, &canvas), &mut canvas);
    }
    if view.field_arrows {
        coarse.points.retain(|&point| arena.is_none_or(|arena| arena.contains(point)));
        draw_vectors(&sources, &coarse, &mut canvas);
    }
}

fn paint(hue: usize, canvas: &Canvas) -> Paint {
    Paint(canvas.palette.of_hue(hue), OPACITY)
}

fn draw_vectors(sources: &Sources, lattice: &Lattice, canvas: &mut Canvas) {
    let points = &lattice.points;
    let for_unit_charge =
        sources.sample(0..3, points, |body| TestBody { mass: 1.0, charge: 1.0, ..body });
    let electric = points
        .iter()
        .zip(&for_unit_charge)
        .map(|(&point, each)| each.driving - sources.of_charges(point).acceleration);
    let of_magnets = points.iter().map(|&position| {
        sources.dipoles.iter().map(|each| each.field_at(&Dipole { position, ..default() })).sum()
    });
    let mechanical = sources.sample(3..6, points, |body| body).into_iter().map(|each| each.driving);
    for (hue, vectors) in [
        (ELECTRIC, electric.collect::<Vec<_>>()),
        (MAGNETIC, of_magnets.collect()),
        (MECHANICAL, mechanical.collect()),
    ] {
        let shares = shares(vectors.iter().map(|vector| vector.length()).collect());
        for ((point, vector), share) in
            points.iter().zip(vectors).zip(shares).filter(|each| each.1 > 0.1)
        {
            let half = vector.normalize_or_zero() * (0.35 * lattice.spacing * share);
            canvas.arrow(point - half, point + half, 1.4, paint(hue, canvas));
        }
    }
    // A dot comes out of the screen, and a cross goes into it.
    let shares = shares(for_unit_charge.iter().map(|each| each.gyration.abs()).collect());
    for ((point, each), share) in
        points.iter().zip(&for_unit_charge).zip(shares).filter(|each| each.1 > 0.1)
    {
        let (size, paint) = (canvas.viewport.metres(4.0 * share), paint(MAGNETIC, canvas));
        if each.gyration < 0.0 {
            canvas.dot(*point, 5.0 * share, paint);
        } else {
            [DVec2::ONE, DVec2::ONE.perp()]
                .into_iter()
                .for_each(|way| canvas.line(point - way * size, point + way * size, 1.4, paint));
        }
    }
}

/// Each size as a share of a full mark. A field near a source would dwarf the rest, so the greatest tenth are
/// all full, and the others go as the square root.
fn shares(sizes: Vec<f64>) -> Vec<f64> {
    let mut sorted: Vec<f64> = sizes.iter().copied().filter(|size| size.is_normal()).collect();
    sorted.sort_by(f64::total_cmp);
    let full = sorted.get(sorted.len() * 9 / 10).unwrap_or(&1.0);
    sizes
        .into_iter()
        .map(|size| if size.is_normal() { (size / full).sqrt().min(1.0) } else { 0.0 })
        .collect()
}
