//! Chooses the graphics adapter, and tries the next driver if the window will not start on that one.

use std::env;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::RenderCreation;
use bevy::tasks::block_on;
use bevy::winit::DisplayHandleWrapper;
use wgpu::{Adapter, Backend, Backends, DeviceType, Features, Instance, InstanceDescriptor};

use crate::cli;
use crate::editor::Notice;
use crate::text::text;

/// The environment variable in which a new try is told the drivers that have failed.
const FAILED: &str = "SLOSHBOX_FAILED_DRIVERS";
/// By so many frames, the shaders have been compiled and used.
const FIRST_FRAMES: u32 = 30;

/// The driver in use, if there is another to try after it.
static REPLACEABLE: OnceLock<Backend> = OnceLock::new();
static HAS_DRAWN: AtomicBool = AtomicBool::new(false);

/// Takes the place of Bevy's own choice, which tries one adapter only, and gives OpenGL no display.
pub fn plugin(app: &mut App) {
    let display = app.world().resource::<DisplayHandleWrapper>().0.clone();
    let mut descriptor = InstanceDescriptor::new_with_display_handle_from_env(Box::new(display));
    descriptor.backends -= Backends::from_comma_list(&env::var(FAILED).unwrap_or_default());
    let instance = Instance::new(descriptor);
    let mut adapters = block_on(instance.enumerate_adapters(Backends::all()));
    adapters.sort_by_key(rank);

    let mut refusal = text!("no-adapter");
    for (index, adapter) in adapters.iter().enumerate() {
        let info = adapter.get_info();
        let wanted = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES,
            required_limits: adapter.limits(),
            ..default()
        };
        let (device, queue) = match block_on(adapter.request_device(&wanted)) {
            Ok(opened) => opened,
            Err(error) => {
                refusal = text!("driver-refused", reason = error);
                continue;
            }
        };
        if adapters[index..].iter().any(|other| other.get_info().backend != info.backend) {
            REPLACEABLE.get_or_init(|| info.backend);
        }
        let render_creation = RenderCreation::manual(
            device.into(),
            RenderQueue(Arc::new(WgpuWrapper::new(queue))),
            RenderAdapterInfo(WgpuWrapper::new(info)),
            RenderAdapter(Arc::new(WgpuWrapper::new(adapter.clone()))),
            RenderInstance(Arc::new(WgpuWrapper::new(instance))),
        );
        app.add_plugins(RenderPlugin { render_creation, ..default() })
            .add_systems(Startup, warn_of_software)
            .add_systems(Last, |frames: Res<FrameCount>| {
                _ = HAS_DRAWN.fetch_or(frames.0 >= FIRST_FRAMES, Relaxed)
            });
        return;
    }
    panic!("{refusal}");
}

/// Any graphics card comes before drawing in software, and OpenGL after the newer drivers.
fn rank(adapter: &Adapter) -> impl Ord + use<> {
    let info = adapter.get_info();
    let kind = info.device_type;
    (kind == DeviceType::Cpu, info.backend == Backend::Gl, kind != DeviceType::DiscreteGpu)
}

fn warn_of_software(world: &mut World) {
    let adapter = world.resource::<RenderAdapterInfo>();
    if adapter.device_type == DeviceType::Cpu {
        let warning = text!("software-rendering", adapter = adapter.name);
        cli::tell(&text!("warning", message = warning));
        Notice::advise(world, warning);
    }
}

/// Whether the window got as far as being played in.
pub fn has_drawn() -> bool {
    HAS_DRAWN.load(Relaxed)
}

/// Runs the program again without the driver that failed to start, since a process can open its
/// connection to the desktop only once. `None` if there is nothing more to try.
pub fn try_next_driver(reason: &str) -> Option<ExitCode> {
    let driver = REPLACEABLE.get().filter(|_| !has_drawn())?.to_str();
    cli::tell(&text!("trying-next-driver", driver = driver, reason = reason));
    let failed =
        env::var(FAILED).map_or(driver.to_owned(), |earlier| format!("{earlier},{driver}"));
    let mut again = Command::new(env::current_exe().ok()?);
    again.args(env::args_os().skip(1)).env(FAILED, failed);
    take_over(again)
}

#[cfg(unix)]
fn take_over(mut command: Command) -> Option<ExitCode> {
    // It returns only if it fails.
    let _ = std::os::unix::process::CommandExt::exec(&mut command);
    None
}

#[cfg(not(unix))]
fn take_over(mut command: Command) -> Option<ExitCode> {
    let status = command.status().ok()?;
    Some(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
