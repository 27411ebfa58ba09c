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
use rayon::{ThreadPool, ThreadPoolBuilder};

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

/// Whole runs share the cores with less waste than the steps of one do. So each gets a single core, but for those of a last round that
/// would leave some idle.
fn cores_for(run: u64, runs: u64, cores: u64) -> usize {
    let in_last_round = runs % cores;
    if run < runs - in_last_round { 1 } else { cores.div_ceil(in_last_round) as usize }
}

fn pool_of(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("the system has threads to spare")
}

/// Does `work` for each of so many runs, on all cores, and gives the results to `take` in order, until that returns false.
pub async fn in_order<R: Send>(
    runs: u64,
    work: impl AsyncFn(u64) -> R + Sync,
    mut take: impl FnMut(u64, R) -> bool,
) {
    let (next, cores) = (AtomicU64::new(0), rayon::current_num_threads() as u64);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..runs.min(cores) {
            let (sender, next, work) = (sender.clone(), &next, &work);
            scope.spawn(move || {
                let mut claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .take_while(|&run| run < runs);
                let mut pool = pool_of(1);
                claimed.all(|run| {
                    let share = cores_for(run, runs, cores);
                    if share != pool.current_num_threads() {
                        pool = pool_of(share);
                    }
                    sender.send((run, pool.install(|| block_on(work(run))))).is_ok()
                })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_run_has_one_core_until_a_last_round_that_would_leave_some_idle() {
        let shares_on_four_cores = |runs: u64| {
            let (work, mut shares) = (async |_| rayon::current_num_threads(), Vec::new());
            let take = |_, share| {
                shares.push(share);
                true
            };
            pool_of(4).install(|| block_on(in_order(runs, work, take)));
            shares
        };
        assert_eq!(shares_on_four_cores(1), [4]);
        assert_eq!(shares_on_four_cores(4), [1; 4]);
        assert_eq!(shares_on_four_cores(6), [1, 1, 1, 1, 2, 2]);
    }
}
