//! Four contacts that share no ball, one to each lane of a vector.
//!
//! The formulas are those of [`resting`](crate::kernels::resting), in the same axes: x along the
//! normal and y along the tangent.

use bevy::math::{DVec2, Mat4, Vec4};

use crate::kernels::resting::EASING;

pub const LANES: usize = 4;

/// A vector for each lane.
#[derive(Clone, Copy, Default)]
pub struct Vectors {
    pub x: Vec4,
    pub y: Vec4,
}

impl Vectors {
    pub fn get(&self, lane: usize) -> DVec2 {
        DVec2::new(self.x[lane].into(), self.y[lane].into())
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// What the sweeps need. A lane that is left over repeats the first.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    /// The first and the second balls.
    pub balls: [[u32; LANES]; 2],
    pub inverse_rim_masses: [Vec4; 2],
    pub friction: Vec4,
    normal: Vectors,
    lever: Vec4,
    pub mass: Vectors,
    /// The speed of parting that the present kick aims at.
    target: Vec4,
    /// Of both kicks so far.
    pub impulse: Vectors,
}

/// What a batch needs only once in a kick.
#[derive(Clone, Copy, Default)]
pub struct Notes {
    /// Each lane's index among its group's pairs.
    pub pairs: [u32; LANES],
    pub count: usize,
    /// From the first ball to the second as the step began, and the sum of their radii.
    pub offset: Vectors,
    pub reach: Vec4,
    /// The smaller of them.
    pub radius: Vec4,
    width: Vec4,
    /// The mean force in the last substep, and the part of the impulse that is booked.
    load: Vectors,
    pub booked: Vectors,
    /// The impulses of this step on the second ball, in the world's axes.
    pub pushed: Vectors,
    pub rubbed: Vectors,
}

/// What holds for all batches in a kick.
#[derive(Clone, Copy, Default)]
pub struct Kick {
    /// One over the length of this substep, and of the last.
    pub rate: f32,
    pub last_rate: f32,
    /// The time for which the load stands in, in the first kick and in the second.
    pub lead: f32,
    pub rest: f32,
    pub softness: f32,
    /// In radii a second.
    pub fastest_easing: f32,
}

/// Four balls' records, as a vector for each of the four numbers in a record.
#[inline(always)]
fn gather(records: &[Vec4], balls: &[u32; LANES]) -> Mat4 {
    let [a, b, c, d] = balls.map(|ball| records[ball as usize]);
    Mat4::from_cols(a, b, c, d).transpose()
}

#[inline(always)]
fn scatter(columns: Mat4, records: &mut [Vec4], balls: &[u32; LANES]) {
    let Mat4 { x_axis, y_axis, z_axis, w_axis } = columns.transpose();
    for (&ball, record) in balls.iter().zip([x_axis, y_axis, z_axis, w_axis]) {
        records[ball as usize] = record;
    }
}

/// Of the first or of the second balls.
struct Speeds {
    x: Vec4,
    y: Vec4,
    rim: Vec4,
    inverse_mass: Vec4,
}

impl Batch {
    #[inline(always)]
    fn read(&self, speeds: &[Vec4]) -> [Speeds; 2] {
        let read = |balls| {
            let Mat4 { x_axis, y_axis, z_axis, w_axis } = gather(speeds, balls);
            Speeds { x: x_axis, y: y_axis, rim: z_axis, inverse_mass: w_axis }
        };
        [read(&self.balls[0]), read(&self.balls[1])]
    }

    /// The velocity of the second surface relative to the first.
    #[inline(always)]
    fn relative(&self, [a, b]: &[Speeds; 2]) -> Vectors {
        let (x, y, normal) = (b.x - a.x, b.y - a.y, self.normal);
        Vectors {
            x: normal.x * x + normal.y * y,
            y: normal.x * y - normal.y * x - self.lever * (a.rim + b.rim),
        }
    }

    #[inline(always)]
    fn apply(&self, impulse: Vectors, [a, b]: [Speeds; 2], speeds: &mut [Vec4]) {
        let x = self.normal.x * impulse.x - self.normal.y * impulse.y;
        let y = self.normal.y * impulse.x + self.normal.x * impulse.y;
        let (twist, [of_a, of_b]) = (self.lever * impulse.y, self.inverse_rim_masses);
        let (light_a, light_b) = (a.inverse_mass, b.inverse_mass);
        scatter(
            Mat4::from_cols(a.x - x * light_a, a.y - y * light_a, a.rim - twist * of_a, light_a),
            speeds,
            &self.balls[0],
        );
        scatter(
            Mat4::from_cols(b.x + x * light_b, b.y + y * light_b, b.rim - twist * of_b, light_b),
            speeds,
            &self.balls[1],
        );
    }

    /// Sets the axes and the masses, for balls that are `offset` apart and have this sum of inverse masses.
    #[inline(always)]
    pub fn place(&mut self, notes: &mut Notes, offset: Vectors, moving: Vec4) {
        let squared = offset.x * offset.x + offset.y * offset.y;
        // Balls that a blow has put on one spot get no impulse, and no NaN.
        let distance = squared.map(f32::sqrt).max(notes.reach * 1e-6);
        self.normal = Vectors { x: offset.x / distance, y: offset.y / distance };
        (self.lever, notes.width) = (distance / notes.reach, distance - notes.reach);
        let rolling =
            (self.inverse_rim_masses[0] + self.inverse_rim_masses[1]) * self.lever * self.lever;
        self.mass = Vectors { x: moving.recip(), y: (moving + rolling).recip() };
    }

    /// Adds the kick that the sweeps have settled to the impulses of the step.
    #[inline(always)]
    pub fn book(&self, notes: &mut Notes) {
        let (push, rub) = (self.impulse.x - notes.booked.x, self.impulse.y - notes.booked.y);
        notes.pushed.x += self.normal.x * push;
        notes.pushed.y += self.normal.y * push;
        notes.rubbed.x -= self.normal.y * rub;
        notes.rubbed.y += self.normal.x * rub;
    }

    /// The speed at which an overlap is eased out, and the part of the easing that only makes up for
    /// the yielding under this impulse.
    #[inline(always)]
    fn easing(&self, notes: &Notes, moving: Vec4, kick: &Kick) -> (Vec4, Vec4) {
        let yielded = self.impulse.x * moving * kick.softness;
        (
            (notes.width * (-EASING as f32 * kick.rate) - yielded)
                .min(notes.radius * kick.fastest_easing),
            yielded,
        )
    }

    /// Starts the first kick from the load of the last substep.
    #[inline(always)]
    pub fn begin_holding(&mut self, notes: &mut Notes, speeds: &mut [Vec4], kick: &Kick) {
        self.book(notes);
        (notes.load, notes.booked) = (self.impulse.times(kick.last_rate), Vectors::default());
        self.impulse = notes.load.times(kick.lead);
        let balls = self.read(speeds);
        let (push_out, yielded) =
            self.easing(notes, balls[0].inverse_mass + balls[1].inverse_mass, kick);
        self.target = Vec4::select(
            notes.width.cmpgt(Vec4::ZERO),
            notes.width * -kick.rate,
            yielded + push_out,
        );
        self.apply(self.impulse, balls, speeds);
    }

    /// After the flight, starts the second kick. A ball's record in `places` is how far it has moved,
    /// its fastest easing, and how many contacts bear a load. Returns the power of friction.
    #[inline(always)]
    pub fn begin_relaxing(
        &mut self,
        notes: &mut Notes,
        (speeds, places): (&mut [Vec4], &mut [Vec4]),
        kick: &Kick,
    ) -> Vec4 {
        self.book(notes);
        notes.booked = self.impulse;
        let (balls, [mut a, mut b]) =
            (self.read(speeds), [gather(places, &self.balls[0]), gather(places, &self.balls[1])]);
        let (moving, slip) =
            (balls[0].inverse_mass + balls[1].inverse_mass, self.relative(&balls).y);
        let is_used = Vec4::new(0.0, 1.0, 2.0, 3.0).cmplt(Vec4::splat(notes.count as f32));
        let power = Vec4::select(is_used, self.impulse.y * slip / kick.lead, Vec4::ZERO);

        let offset = Vectors {
            x: notes.offset.x + (b.x_axis - a.x_axis),
            y: notes.offset.y + (b.y_axis - a.y_axis),
        };
        self.place(notes, offset, moving);
        let push_out = self.easing(notes, moving, kick).0;
        let is_loaded = Vec4::select(self.impulse.x.cmpgt(Vec4::ZERO), Vec4::ONE, Vec4::ZERO);
        for (record, balls) in [&mut a, &mut b].into_iter().zip(&self.balls) {
            (record.z_axis, record.w_axis) =
                (record.z_axis.max(push_out), record.w_axis + is_loaded);
            scatter(*record, places, balls);
        }

        let start = notes.load.times(kick.rest);
        self.impulse = Vectors { x: self.impulse.x + start.x, y: self.impulse.y + start.y };
        self.target = notes.width.max(Vec4::ZERO) * -kick.rate;
        self.apply(start, balls, speeds);
        power
    }

    /// Corrects each contact's impulse once.
    #[inline(always)]
    pub fn sweep(&mut self, speeds: &mut [Vec4], firmness: f32, overshoot: f32) {
        let balls = self.read(speeds);
        let (relative, before) = (self.relative(&balls), self.impulse);
        let exact = (before.x + self.mass.x * (self.target - relative.x)) * firmness;
        let push = (before.x + (exact - before.x) * overshoot).max(Vec4::ZERO);
        let most = self.friction * push;
        self.impulse = Vectors {
            x: push,
            y: (before.y - self.mass.y * relative.y * overshoot).min(most).max(-most),
        };
        self.apply(Vectors { x: push - before.x, y: self.impulse.y - before.y }, balls, speeds);
    }
}
