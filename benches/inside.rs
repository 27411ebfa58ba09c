//! `cargo bench --features benchmarks --bench inside` runs them all; add `-- fields`, `-- frame`, `-- history` or
//! `-- memory` for one.

fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let chosen = sloshbox::benchmarks::ALL.into_iter().filter(|(name, _)| name.contains(&wanted));
    chosen.for_each(|(_, run)| run());
}
