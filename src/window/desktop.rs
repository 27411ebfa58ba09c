//! What a desktop expects of a program besides a window: an icon, and on Windows no stray console.

use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::{EventLoopProxyWrapper, WINIT_WINDOWS, WinitUserEvent};
use resvg::tiny_skia::Pixmap;
use winit::window::Icon;

use crate::editor::reload::Watch;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, watch_file)
        .add_systems(Update, set_icon.run_if(on_message::<WindowCreated>));
}

fn watch_file(world: &mut World) {
    let wake = waker(world);
    world.resource_mut::<Watch>().start(wake);
}

/// A call that makes a resting window draw a frame, from any thread.
pub fn waker(world: &World) -> impl Fn() + Send + use<> {
    let proxy = (**world.resource::<EventLoopProxyWrapper>()).clone();
    move || {
        // It fails only once the window has closed.
        let _ = proxy.send_event(WinitUserEvent::WakeUp);
    }
}

fn set_icon(_main_thread: NonSendMarker) {
    let picture = Pixmap::decode_png(include_bytes!("../../assets/icon/sloshbox.png"))
        .expect("a valid picture");
    let (width, height) = (picture.width(), picture.height());
    let icon = Icon::from_rgba(picture.take_demultiplied(), width, height).ok();
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(icon.clone()))
    });
}

/// The program is a console program, so that a terminal waits for `sloshbox run` and gets its output
/// and its status. A double click then makes a console for it alone, which it closes here. From
/// Windows 11 24H2 on, `assets/icon/sloshbox.manifest` prevents even that.
pub fn leave_own_console() {
    #[cfg(windows)]
    if windows::console_users() == 1 {
        windows::leave_console();
    }
}

/// Shows a failure to a user who has no console to read it in.
pub fn alert(_message: &str) {
    #[cfg(windows)]
    if windows::console_users() == 0 {
        windows::show_error(_message);
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use windows_sys::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

    /// How many processes share this one's console, which is zero if it has none.
    pub fn console_users() -> u32 {
        let mut first = 0;
        // SAFETY: it writes at most the one id that there is room for.
        unsafe { GetConsoleProcessList(&raw mut first, 1) }
    }

    pub fn leave_console() {
        // SAFETY: it takes nothing. Later writes to the console fail, and `tell` allows for that.
        unsafe { FreeConsole() };
    }

    pub fn show_error(message: &str) {
        let [text, title] =
            [message, "Sloshbox"].map(|text| text.encode_utf16().chain([0]).collect::<Vec<u16>>());
        // SAFETY: both texts end with a zero and outlive the call, and the box needs no owner.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR) };
    }
}
