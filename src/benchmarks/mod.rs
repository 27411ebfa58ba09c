//! The benchmarks that need the inside of the crate, which `benches/inside.rs` only calls. They are
//! no part of the product, or of its interface.

mod frame;
mod history;

pub const ALL: [(&str, fn()); 3] =
    [("frame", frame::cost), ("history", history::cost), ("memory", history::memory)];
