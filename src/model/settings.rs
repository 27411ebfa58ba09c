//! The parameters that hold for a whole scene.

use bevy::math::DVec2;
use bevy::prelude::Resource;

use super::{Id, WaterLook};

#[derive(Resource, Clone, Debug, Default, PartialEq)]
pub struct About {
    pub title: String,
    pub description: String,
    pub seed: u64,
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct WorldSettings {
    pub gravity: DVec2,
    pub wind: DVec2,
    pub drag: f64,
    pub quadratic_drag: f64,
    /// G
    pub attraction: f64,
    /// Coulomb's k.
    pub coulomb: f64,
    pub softening: f64,
    pub collisions: bool,
    pub merge: bool,
    pub restitution: f64,
    pub friction: f64,
    /// Unset, it is `friction`.
    pub static_friction: Option<f64>,
    pub rolling_friction: f64,
    /// Of water, in Pa·s.
    pub viscosity: f64,
    /// How deep the flat world is, for the mass of water.
    pub thickness: f64,
    pub water_slips: bool,
    /// In N/m, and in radians.
    pub surface_tension: f64,
    pub contact_angle: f64,
    /// In Pa.
    pub air_pressure: f64,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            gravity: DVec2::new(0.0, -9.81),
            wind: DVec2::ZERO,
            drag: 0.0,
            quadratic_drag: 0.0,
            attraction: 0.0,
            coulomb: 8.987_551_792_3e9,
            softening: 0.0,
            collisions: true,
            merge: false,
            restitution: 0.8,
            friction: 0.2,
            static_friction: None,
            rolling_friction: 0.0,
            viscosity: 0.001,
            thickness: 1.0,
            water_slips: true,
            surface_tension: 0.0,
            contact_angle: std::f64::consts::FRAC_PI_2,
            air_pressure: 0.0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Integrator {
    #[default]
    Verlet,
    SemiImplicitEuler,
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct SolverSettings {
    pub step: f64,
    /// `None` lets the solver choose.
    pub substeps: Option<u64>,
    pub integrator: Integrator,
    pub opening_angle: f64,
}

impl Default for SolverSettings {
    fn default() -> Self {
        Self {
            step: 1.0 / 60.0,
            substeps: None,
            integrator: Integrator::Verlet,
            opening_angle: 0.45,
        }
    }
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct ViewSettings {
    pub speed: f64,
    pub grid: bool,
    pub dark: bool,
    pub names: bool,
    pub tool: FirstTool,
    pub cells: bool,
    pub strain: bool,
    pub water: WaterLook,
    pub arrows: Arrows,
    pub field_arrows: bool,
    pub equipotentials: bool,
    pub trails: bool,
    pub strobe: bool,
    /// How long trails and strobe marks last. Unset, they stay.
    pub trail_seconds: Option<f64>,
    /// Between strobe marks. Unset, it follows the speed.
    pub strobe_seconds: Option<f64>,
    pub center_of_mass: bool,
    pub speed_colors: bool,
    pub follow_ball: Option<Id>,
    pub follow_center: bool,
    /// The middle and the size of the region to show. Without them, the whole scene is shown.
    pub center: Option<DVec2>,
    pub size: Option<DVec2>,
}

impl Default for ViewSettings {
    fn default() -> Self {
        Self {
            speed: 1.0,
            grid: true,
            dark: false,
            names: false,
            tool: FirstTool::Ball,
            cells: false,
            strain: false,
            water: WaterLook::Liquid,
            arrows: Arrows::default(),
            field_arrows: true,
            equipotentials: false,
            trails: false,
            strobe: false,
            trail_seconds: None,
            strobe_seconds: None,
            center_of_mass: false,
            speed_colors: false,
            follow_ball: None,
            follow_center: false,
            center: None,
            size: None,
        }
    }
}

/// The tool that a scene opens with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FirstTool {
    Ball,
    Select,
    Grab,
    Cut,
    Pour,
    Stir,
}

/// Which arrows the bodies have.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arrows {
    pub velocity: bool,
    pub momentum: bool,
    pub acceleration: bool,
    pub force: bool,
    /// One for each force on the selected ball.
    pub free_body: bool,
    /// Lengthens them all.
    pub scale: f64,
}

impl Default for Arrows {
    fn default() -> Self {
        let (velocity, momentum, acceleration, force, free_body) = Default::default();
        Self { velocity, momentum, acceleration, force, free_body, scale: 1.0 }
    }
}
