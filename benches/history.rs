//! `cargo bench --features benchmarks --bench history` runs both; add `-- cost` or `-- memory` for one.

use sloshbox::benchmarks;

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let all: [(&str, fn()); 2] = [("cost", benchmarks::cost), ("memory", benchmarks::memory)];
    all.into_iter().filter(|(name, _)| name.contains(&wanted)).for_each(|(_, run)| run());
}
