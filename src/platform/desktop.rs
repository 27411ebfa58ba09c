//! A desktop's files and threads.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, UNIX_EPOCH};

use bevy::tasks::block_on;
use directories::ProjectDirs;

pub use crate::atomic_file::AtomicFile as NewFile;
pub use std::fs::{create_dir_all as create_folder, remove_file};
pub use std::thread::{JoinHandle, spawn};

/// With its length, which for a pipe is zero.
pub fn open_file(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}

/// Each with the time at which it was written, as [`now`] gives it.
pub fn files_in(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let dated = |path: PathBuf| {
        let written = path.metadata().ok()?.modified().ok()?;
        Some((path, written.duration_since(UNIX_EPOCH).unwrap_or_default()))
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten();
    files.filter_map(|file| dated(file.path())).collect()
}

/// For settings, and for data.
pub fn user_folders() -> Option<[PathBuf; 2]> {
    let folders = ProjectDirs::from("", "", "Sloshbox")?;
    Some([folders.config_dir(), folders.data_local_dir()].map(Path::to_owned))
}

/// The window has a chooser of its own.
pub fn pick_file() {}

/// Where the game is published as a page, if whoever built it has said so.
pub fn page_address() -> Option<String> {
    option_env!("SLOSHBOX_PAGE").filter(|page| !page.is_empty()).map(str::to_owned)
}

/// Since 1970.
pub fn now() -> Duration {
    UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// It tells this window from any other that is open.
pub fn instance() -> u32 {
    std::process::id()
}

/// Does work beside the window.
pub fn start(work: impl AsyncFnOnce() + Send + 'static) {
    spawn(move || block_on(work()));
}

/// Work on a thread of its own need not make way for the window.
pub async fn pause() {}

/// Does `work` for each of so many runs, on all cores, and gives the results to `take` in order, until that returns false.
pub async fn in_order<R: Send>(
    runs: u64,
    work: impl AsyncFn(u64) -> R + Sync,
    mut take: impl FnMut(u64, R) -> bool,
) {
    let next = AtomicU64::new(0);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..runs.min(rayon::current_num_threads() as u64) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&run| run < runs);
                claimed.all(|run| sender.send((run, block_on(work(run)))).is_ok())
            });
        }
        drop(sender);
        let (mut waiting, mut due) = (BTreeMap::new(), 0);
        for (run, result) in results {
            waiting.insert(run, result);
            while let Some(result) = waiting.remove(&due) {
                if !take(due, result) {
                    return;
                }
                due += 1;
            }
        }
    });
}
