//! Agent Cartridges (`.acx`): checking one, and exporting, learning into, stripping and importing one.
//!
//! A [`Tool`] does all of it. [`Tool::inspect`] reads an untrusted file and gives every [`Finding`]
//! with its clause; each other operation starts or ends with that inspection. [`Service`] offers the
//! tool through the adapter protocol, and [`Flaw`] seeds a fault around it.

mod batches;
mod capability;
mod container;
mod digest;
mod documents;
mod finding;
mod flaws;
mod import;
mod inspect;
mod json;
mod memory;
mod rom;
mod rule;
mod scrub;
mod service;
mod shape;
mod signing;
mod skills;
mod writing;

pub use finding::{Error, Finding};
pub use flaws::Flaw;
pub use inspect::Inspection;
pub use service::Service;
pub use signing::{Host, Registry};

/// An ACX implementation. The default one is right; see [`Flaw`] for the others.
#[derive(Debug, Clone, Copy, Default)]
pub struct Tool {
    waived: Option<rule::Rule>,
}

impl Tool {
    fn findings(self) -> finding::Findings {
        finding::Findings::waiving(self.waived)
    }
}

/// Property tests that try the same inputs on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
