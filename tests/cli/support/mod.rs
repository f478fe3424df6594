//! What the tests share: a scratch repository, and small bundles to put in it.

mod bundles;
mod damage;
mod repo;
mod run;

pub use bundles::*;
pub use damage::damaged;
pub use repo::{BINARY, Repo, project_path};
pub use run::Run;

/// Settings for a property test that runs the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(20_270_102),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}
