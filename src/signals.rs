//! Requests from outside that the program should end: Ctrl+C, `kill`, or a terminal that closes.

/// Which request it was.
#[derive(Clone, Copy, Debug)]
pub struct Signal(#[cfg(unix)] i32);

#[cfg(unix)]
mod unix {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::Signal;

    impl Signal {
        pub fn is_ctrl_c(self) -> bool {
            self.0 == SIGINT
        }

        /// Ends the process as the signal would have, so that its parent can tell why.
        pub fn end_process(self) -> ! {
            let _ = signal_hook::low_level::emulate_default_handler(self.0);
            std::process::exit(1)
        }
    }

    /// Calls `handle` for each, on a thread of its own.
    pub fn on_request_to_end(mut handle: impl FnMut(Signal) + Send + 'static) {
        let wanted = [SIGINT, SIGTERM].into_iter().chain((!ignores_hangups()).then_some(SIGHUP));
        if let Ok(mut signals) = Signals::new(wanted) {
            std::thread::spawn(move || signals.forever().for_each(|number| handle(Signal(number))));
        }
    }

    /// As under `nohup`, whose runs must outlive their terminal. No safe wrapper offers this query.
    #[allow(unsafe_code)]
    fn ignores_hangups() -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(SIGHUP, std::ptr::null(), &raw mut action);
            action.sa_sigaction == libc::SIG_IGN
        }
    }
}

#[cfg(unix)]
pub use unix::on_request_to_end;

#[cfg(not(unix))]
impl Signal {
    pub fn is_ctrl_c(self) -> bool {
        true
    }

    pub fn end_process(self) -> ! {
        std::process::exit(1)
    }
}

/// Calls `handle` for each, on a thread of its own.
#[cfg(not(unix))]
pub fn on_request_to_end(mut _handle: impl FnMut(Signal) + Send + 'static) {
    #[cfg(windows)]
    let _ = ctrlc::set_handler(move || _handle(Signal()));
}
