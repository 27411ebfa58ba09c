//! Tests of the program from outside, as its users' scripts see it.

mod bad_input;
mod bottles;
mod built_in_scenes;
mod commands;
mod files;
mod flight;
mod harness;
mod impacts;
mod lab;
mod languages;
mod ledger;
mod links;
mod nets;
mod orbits;
mod properties;
mod resting;
mod water;
#[cfg(target_os = "linux")]
mod window;
