//! How hard the solver works, and where it has had to give up accuracy for time.

use bevy::prelude::*;

/// The solver's tolerances, and the limits on the work that it spends to meet them. The manual's
/// page on accuracy states the same figures.
///
/// Those of contacts depend on the *crowd*: the number of balls that contacts or links hold. A ball
/// that flies freely is not among them, so it does not change how a stack stands.
#[derive(Resource, Clone, Copy, Debug)]
pub struct Quality {
    /// The overlap of the harder-pressed contacts, in radii.
    pub overlap: Tolerance,
    /// The distance a h² that a typical ball may fall in a substep, in radii.
    pub fall: Tolerance,
    /// The radians that the fastest plate that rests on something may turn in a substep.
    pub turn: Tolerance,
    /// The radians of a curved wall that the fastest ball may go round in a substep.
    pub curve_turn: Tolerance,
    /// The overlap and the turn on a curve are at their loosest in a crowd of this size, the fall among this many balls, and the turn of plates among this many of those.
    pub full_crowd: f64,
    /// The most iterations in a kick.
    pub max_iterations: u32,
    /// Many substeps or many constraints never cut the iterations below this.
    pub min_iterations: u32,
    /// The most iterations in a kick, times the crowd.
    pub contact_work: usize,
    /// The impacts that may follow each other in a substep with no movement between, as in a row of balls that touch.
    pub stalled_impacts: usize,
    /// Substeps cost little among this many balls, so such a scene takes more than its tolerances need.
    pub small_scene: usize,
    /// The fewest substeps in a small scene.
    pub min_substeps: f64,
    /// The most substeps for forces or springs.
    pub max_substeps: f64,
    /// The most of those, times the number of balls. A quarter of `max_substeps` is always granted.
    pub substep_work: f64,
    /// The most substeps for the loads on contacts.
    pub max_load_substeps: f64,
    /// The radians that a spring's oscillation, or a rod's swing, may advance in a substep.
    pub link_angle: f64,
    /// The most substeps that this may ask for, times the number of links and of their balls.
    pub link_work: f64,
    /// The most iterations in a step, times the number of distance constraints.
    pub constraint_work: usize,
    /// A frame of up to this many rods always passes a blow on at once.
    pub small_island: usize,
    /// The most iterations in a step for the blows on larger frames, times their rods.
    pub island_work: usize,
    /// The radians of its orbit that a pair may turn in a substep, among up to eight bodies.
    pub orbit_angle: f64,
    /// The most pairs of attracting bodies that a step may sum.
    pub attraction_work: f64,
    /// Under a Barnes–Hut tree, substeps finer than its own error buy nothing.
    pub max_tree_substeps: f64,
    /// The radians that a field, a magnet or a pair potential may turn a motion through in a substep, among up to eight
    /// bodies, and among very many.
    pub field_angle: Tolerance,
    /// The most substeps that those may ask for, times the number of bodies and pairs that they act on.
    pub field_work: f64,
    /// Up to this many substeps a second, sound in water stays ten times as fast as the flow.
    pub water_substep_rate: f64,
    /// Each substep is cut into so many, for a convergence study.
    pub refinement: f64,
}

impl Default for Quality {
    fn default() -> Self {
        Self {
            overlap: Tolerance { tightest: 0.002, loosest: 0.04 },
            fall: Tolerance { tightest: 0.002, loosest: 0.003 },
            turn: Tolerance { tightest: 0.1, loosest: 0.6 },
            curve_turn: Tolerance { tightest: 0.025, loosest: 0.6 },
            full_crowd: 16_384.0,
            max_iterations: 512,
            min_iterations: 8,
            contact_work: 4096,
            stalled_impacts: 1 << 20,
            small_scene: 2048,
            min_substeps: 8.0,
            max_substeps: 256.0,
            substep_work: 262_144.0,
            max_load_substeps: 64.0,
            link_angle: 0.03,
            link_work: 40_000.0,
            constraint_work: 200_000,
            small_island: 256,
            island_work: 200_000,
            orbit_angle: 0.002,
            attraction_work: 4e6,
            max_tree_substeps: 16.0,
            field_angle: Tolerance { tightest: 0.005, loosest: 0.1 },
            field_work: 4e5,
            // 28 in a default step, less a little for those that viscosity adds.
            water_substep_rate: 1675.0,
            refinement: 1.0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub tightest: f64,
    pub loosest: f64,
}

impl Quality {
    /// A tolerance grows as the square root of the crowd, which is as the depth of a pile does.
    pub fn allowed(&self, Tolerance { tightest, loosest }: Tolerance, crowd: usize) -> f64 {
        (loosest * (crowd as f64 / self.full_crowd).sqrt()).clamp(tightest, loosest)
    }

    /// The substeps that forces or springs may ask for among so many balls.
    pub fn substeps(&self, balls: usize) -> f64 {
        (self.substep_work / balls.max(1) as f64).clamp(self.max_substeps / 4.0, self.max_substeps)
    }

    /// The iterations that a kick can afford among so many balls.
    pub fn iterations(&self, balls: usize) -> u32 {
        ((self.contact_work / balls.max(1)) as u32).clamp(1, self.max_iterations)
    }
}

/// A way in which the limits on work have cost accuracy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compromise {
    /// Contacts overlap by more than a hundredth of a radius.
    Overlap,
    /// Balls fall over four times as far in a substep as the tolerance allows.
    CoarseFall,
    /// Springs or rods have fewer substeps than their motion asks for.
    CoarseLinks,
    /// A spring is too stiff to follow, so its oscillation is damped.
    StiffSpring,
    /// A close pass has fewer substeps than it asks for.
    ClosePass,
    /// Sound is less than ten times as fast as the flow, so water compresses by more than 1%.
    SoftWater,
    /// A joint, a rod, a string or a motor with no limit is far from what it asks.
    StrainedJoint,
    /// The substeps cannot follow so great a viscosity or surface tension, so there is less of it.
    ThinnedWater,
    /// A tap would have passed the limit of particles.
    TapStopped,
    /// Fields have under a quarter of the substeps that they ask for.
    CoarseFields,
    /// An emitter would have passed the limit of bodies.
    EmitterStopped,
    /// Rods have not passed a blow on at once, so their frame has bounced less.
    BlowNotPassedOn,
    /// Bodies with no room to move have had so many impacts that they have lost their bounce.
    StalledImpacts,
    /// The impulses of impacts at one instant have not converged.
    CoupledImpacts,
    /// A vessel holds more than it has room for.
    NoRoomInWater,
}

impl Compromise {
    const ALL: [Self; 15] = [
        Self::Overlap,
        Self::CoarseFall,
        Self::CoarseLinks,
        Self::StiffSpring,
        Self::ClosePass,
        Self::SoftWater,
        Self::StrainedJoint,
        Self::ThinnedWater,
        Self::TapStopped,
        Self::CoarseFields,
        Self::EmitterStopped,
        Self::BlowNotPassedOn,
        Self::StalledImpacts,
        Self::CoupledImpacts,
        Self::NoRoomInWater,
    ];

    /// That of its message.
    pub fn key(self) -> &'static str {
        match self {
            Self::Overlap => "compromise-overlap",
            Self::CoarseFall => "compromise-coarse-fall",
            Self::CoarseLinks => "compromise-coarse-links",
            Self::StiffSpring => "compromise-stiff-spring",
            Self::ClosePass => "compromise-close-pass",
            Self::SoftWater => "compromise-soft-water",
            Self::StrainedJoint => "compromise-strained-joint",
            Self::ThinnedWater => "compromise-thinned-water",
            Self::TapStopped => "compromise-tap-stopped",
            Self::CoarseFields => "compromise-coarse-fields",
            Self::EmitterStopped => "compromise-emitter-stopped",
            Self::BlowNotPassedOn => "compromise-blow-not-passed-on",
            Self::StalledImpacts => "compromise-stalled-impacts",
            Self::CoupledImpacts => "compromise-coupled-impacts",
            Self::NoRoomInWater => "compromise-no-room-in-water",
        }
    }
}

/// A set of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Compromises([bool; Compromise::ALL.len()]);

impl Compromises {
    pub fn note_if(&mut self, is_made: bool, compromise: Compromise) {
        self.0[compromise as usize] |= is_made;
    }

    pub fn has(self, compromise: Compromise) -> bool {
        self.0[compromise as usize]
    }

    pub fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] || other.0[index]))
    }

    pub fn iter(self) -> impl Iterator<Item = Compromise> {
        Compromise::ALL.into_iter().filter(move |&compromise| self.has(compromise))
    }
}
