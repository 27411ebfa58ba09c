//! How quickly linked bodies swing, which the substeps must follow.
//!
//! It is not enough to follow the turning of each link. As a double pendulum straightens, the tension flings a
//! light middle bob across and back in much less time than its rods take to turn through a radian. The
//! frequency of such a motion is given by the Rayleigh quotient
//!
//! ```text
//! ω² = vᵀ K v / vᵀ M v
//! ```
//!
//! where M is the mass matrix and K the geometric stiffness: T / L across a link of length L under the tension T.

use crate::kernels::body::Body;

/// The quotient counts for no more than this many times the fastest turning, since it is as high for a slight
/// tremor of a taut rope as for a motion that matters.
const MAX_RATIO_TO_TURNING: f64 = 30.0;

/// In rad/s.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    /// The highest angular velocity of a link.
    pub turning: f64,
    /// The ω of the Rayleigh quotient.
    pub whipping: f64,
    /// The highest angular frequency at which a body could oscillate across its links, under their present load.
    pub transverse: f64,
}

impl Rates {
    pub fn max(self, other: Self) -> Self {
        Self {
            turning: self.turning.max(other.turning),
            whipping: self.whipping.max(other.whipping),
            transverse: self.transverse.max(other.transverse),
        }
    }
}

/// The sums over one set of linked bodies.
#[derive(Default)]
pub struct Swinging {
    /// The highest angular velocity of any of its links.
    fastest_turning: f64,
    /// vᵀ K v
    stiffness: f64,
    pub kinetic_energy: f64,
}

impl Swinging {
    /// Adds an arm of this length, which turns at this angular velocity and bears this force.
    pub fn add_arm(&mut self, length: f64, turning: f64, force: f64) {
        self.fastest_turning = self.fastest_turning.max(turning.abs());
        self.stiffness += force.abs() * length * turning * turning;
    }

    /// Takes the square of the [`Rates::transverse`].
    pub fn rates(&self, transverse_squared: f64) -> Rates {
        let quotient = (self.stiffness / (2.0 * self.kinetic_energy)).sqrt();
        Rates {
            turning: self.fastest_turning,
            whipping: quotient.min(MAX_RATIO_TO_TURNING * self.fastest_turning),
            transverse: transverse_squared.sqrt(),
        }
    }
}

/// A body that cannot be moved or turned has none of these.
impl Body {
    /// ½ m v²
    pub(super) fn translational_energy(&self) -> f64 {
        let squared = self.motion.velocity.length_squared();
        if self.is_movable() { squared / (2.0 * self.inverse_mass) } else { 0.0 }
    }

    /// ½ I ω²
    pub(super) fn rotational_energy(&self) -> f64 {
        let squared = self.motion.spin.powi(2);
        if self.inverse_inertia > 0.0 { squared / (2.0 * self.inverse_inertia) } else { 0.0 }
    }
}
