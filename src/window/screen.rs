//! Fits the first window to the screen, which on a laptop at 150 or 200% has few logical pixels.

use bevy::prelude::*;
use bevy::window::{Monitor, PrimaryMonitor, WindowResizeConstraints, WindowResolution};

/// In logical pixels: the size that the window would like, the least that the panels fit in, and
/// room for its frame, its title bar and a task bar.
const USUAL: Vec2 = Vec2::new(1280.0, 720.0);
const LEAST: Vec2 = Vec2::new(720.0, 420.0);
const SURROUNDS: Vec2 = Vec2::new(16.0, 88.0);

pub fn first_window() -> Window {
    Window {
        resolution: WindowResolution::new(USUAL.x as u32, USUAL.y as u32),
        resize_constraints: WindowResizeConstraints {
            min_width: LEAST.x,
            min_height: LEAST.y,
            ..default()
        },
        ..default()
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, fit_window.run_if(any_with_component::<Monitor>.and_then(run_once)));
}

fn fit_window(monitors: Query<(&Monitor, Has<PrimaryMonitor>)>, mut window: Single<&mut Window>) {
    let Some((monitor, _)) = monitors.iter().max_by_key(|(_, is_primary)| *is_primary) else {
        return;
    };
    let system_scale = window.resolution.base_scale_factor();
    let Some((size, scale)) = fitted(monitor.physical_size().as_vec2(), system_scale) else {
        return;
    };
    let least = LEAST * scale / system_scale;
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = least.into();
    window.resolution.set_scale_factor_override((scale < system_scale).then_some(scale));
    window.resolution.set_physical_resolution(size.x as u32, size.y as u32);
    window.position = WindowPosition::At(monitor.physical_position);
    window.set_maximized(true);
}

/// The physical size and the scale for a screen of so many physical pixels, unless the usual window
/// fits. Where even the least one does not, everything is drawn smaller.
fn fitted(screen: Vec2, scale: f32) -> Option<(Vec2, f32)> {
    let room = screen - SURROUNDS * scale;
    let is_too_small = room.min_element() > 0.0 && room.cmplt(USUAL * scale).any();
    is_too_small.then(|| (room.min(USUAL * scale), scale.min((room / LEAST).min_element())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_and_its_panels_fit_the_usual_laptops() {
        for screen in
            [[1366.0, 768.0], [1920.0, 1080.0], [1024.0, 768.0], [2560.0, 1440.0]].map(Vec2::from)
        {
            for system_scale in [1.0, 1.25, 1.5, 2.0] {
                let (size, scale) =
                    fitted(screen, system_scale).unwrap_or((USUAL * system_scale, system_scale));
                assert!(
                    (size + SURROUNDS * system_scale).cmple(screen).all(),
                    "{screen} at {system_scale}"
                );
                assert!((size / scale).cmpge(LEAST - 0.01).all() && scale <= system_scale);
            }
        }
        assert_eq!(fitted(Vec2::new(1920.0, 1080.0), 1.25), None);
    }
}
