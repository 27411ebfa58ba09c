//! A bar that shows how far a command has come.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::tell;

const PARTS: f64 = 10_000.0;

/// On standard error, if that is a terminal, once a command has lasted long enough to need it.
pub struct Progress {
    bar: ProgressBar,
    pub started: Instant,
}

impl Progress {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {eta}");
        let bar = ProgressBar::new(PARTS as u64).with_style(style.expect("a valid template"));
        Self { bar, started: Instant::now() }
    }

    /// Shows what share is done.
    pub fn show(&self, share: f64) {
        if self.started.elapsed() > Duration::from_millis(500) {
            self.bar.set_position((share * PARTS) as u64);
        }
    }

    pub fn tell(&self, line: &str) {
        self.bar.suspend(|| tell(line));
    }

    pub fn is_hidden(&self) -> bool {
        self.bar.is_hidden()
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
