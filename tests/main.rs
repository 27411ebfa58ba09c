//! Tests of the program from outside, as its users' scripts see it.

// The system's own maths serves the tests as an independent reference.
#![allow(clippy::disallowed_methods)]

mod bad_input;
mod bottle_contacts;
mod bottles;
mod built_in_scenes;
mod buoyancy;
mod commands;
mod coupled_impacts;
mod field_scenes;
mod fields;
mod figures;
mod files;
mod fits;
mod flight;
mod flotsam;
mod formulas;
mod harness;
mod hashes;
mod hubs;
mod impacts;
mod joints;
mod lab;
mod languages;
mod layout;
mod ledger;
mod library;
mod links;
mod liquids;
mod measures;
mod nets;
mod orbits;
#[cfg(target_os = "linux")]
mod outputs;
mod overlaps;
mod periods;
mod properties;
mod quality;
mod resting;
mod saves;
mod shapes;
mod strength;
mod suction;
mod tabletop;
mod tracks;
mod warnings;
mod water;
mod whips;
#[cfg(target_os = "linux")]
mod window;
