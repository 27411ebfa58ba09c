//! The game with no graphics, driven by the events that a window would send.

mod bottles;
mod editor;
mod fields;
mod files;
mod games;
mod lab;
mod lecture;
mod links;
mod machines;
mod panel;
mod player;
mod sharing;
mod sweeps;
mod tools;
