//! The benchmarks that need the inside of the crate, which `benches/inside.rs` only calls. They are
//! no part of the product, or of its interface.

mod fields;
mod frame;
mod history;

pub const ALL: [(&str, fn()); 4] = [
    ("fields", fields::cost),
    ("frame", frame::cost),
    ("history", history::cost),
    ("memory", history::memory),
];
