//! A browser's counterparts of files and threads. `web/host.js` is the other half of each.
//!
//! A path with a folder is in the browser's storage. A bare name is a file that the user has picked or dropped, and to
//! write one is to download it.

use std::cell::Cell;
use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bevy::platform::time::Instant;
use wasm_bindgen::prelude::*;

use crate::text::text;

/// Work goes on for as long as the page's last turn took, but within these times.
const TIME_SLICES: (Duration, Duration) = (Duration::from_millis(20), Duration::from_millis(150));

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    fn file_length(path: &str) -> Option<f64>;
    fn read(path: &str) -> Vec<u8>;
    /// Returns whether it could.
    fn write(path: &str, bytes: &[u8]) -> bool;
    fn remove(path: &str);
    fn stored_in(folder: &str) -> Vec<String>;
    fn time_written(path: &str) -> f64;
    fn time_now() -> f64;
    fn address() -> String;
    async fn make_way();
    /// The file comes later, as an event of the page.
    pub fn pick_file();
    /// It tells this tab from any other.
    pub fn instance() -> u32;
}

pub struct NewFile {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl NewFile {
    pub fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { path: path.to_owned(), bytes: Vec::new() })
    }

    pub fn finish(self) -> io::Result<()> {
        let is_written = write(&self.path.to_string_lossy(), &self.bytes);
        is_written.then_some(()).ok_or_else(|| io::Error::other(text!("storage-full")))
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn open_file(path: &Path) -> io::Result<(impl Read + use<>, u64)> {
    let path = path.to_string_lossy();
    let length = file_length(&path).ok_or(ErrorKind::NotFound)?;
    Ok((Cursor::new(read(&path)), length as u64))
}

pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    remove(&path.as_ref().to_string_lossy());
    Ok(())
}

pub fn create_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub fn files_in(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let dated = |path: String| {
        let written = Duration::from_millis(time_written(&path) as u64);
        (path.into(), written)
    };
    stored_in(&folder.to_string_lossy()).into_iter().map(dated).collect()
}

pub fn user_folders() -> Option<[PathBuf; 2]> {
    Some(["sloshbox"; 2].map(PathBuf::from))
}

pub fn page_address() -> Option<String> {
    Some(address())
}

pub fn now() -> Duration {
    Duration::from_millis(time_now() as u64)
}

/// The result of short work, which has been done at once.
pub struct JoinHandle<T>(T);

pub fn spawn<T>(work: impl FnOnce() -> T) -> JoinHandle<T> {
    JoinHandle(work())
}

impl<T> JoinHandle<T> {
    pub fn is_finished(&self) -> bool {
        true
    }

    pub fn join(self) -> std::thread::Result<T> {
        Ok(self.0)
    }
}

pub fn start(work: impl AsyncFnOnce() + Send + 'static) {
    wasm_bindgen_futures::spawn_local(async move { work().await });
}

/// Lets the page draw and take input, once the work has had its slice of time.
pub async fn pause() {
    thread_local!(static END_OF_SLICE: Cell<Instant> = Cell::new(Instant::now()));
    let paused = Instant::now();
    if paused > END_OF_SLICE.get() {
        make_way().await;
        END_OF_SLICE.set(Instant::now() + paused.elapsed().clamp(TIME_SLICES.0, TIME_SLICES.1));
    }
}

pub async fn in_order<R: Send>(
    runs: u64,
    work: impl AsyncFn(u64) -> R + Sync,
    mut take: impl FnMut(u64, R) -> bool,
) {
    for run in 0..runs {
        pause().await;
        if !take(run, work(run).await) {
            return;
        }
    }
}
