//! Agent Cartridges (`.acx`): checking one, and exporting, learning into, stripping and importing one;
//! booting one; and the images, workflows, Agent Graphs and registries in which they are exchanged.
//!
//! A [`Tool`] does all of it. [`Tool::inspect`] reads an untrusted file and gives every [`Finding`]
//! with its clause; each other operation starts or ends with that inspection. [`Service`] offers the
//! tool through the adapter protocol, and [`Flaw`] seeds a fault around it.

mod agent;
mod batches;
mod capability;
mod card;
mod container;
mod digest;
mod documents;
mod exchange;
mod finding;
mod flaws;
mod hosting;
mod image;
mod import;
mod inspect;
mod json;
mod level;
mod memory;
mod namespace;
mod registry;
mod rom;
mod rule;
mod scrub;
mod service;
mod shape;
mod signing;
mod skills;
mod subject;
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
    /// Changes a document between its validation and its use.
    misread: Option<fn(&mut serde_json::Value)>,
}

impl Tool {
    fn findings(self) -> finding::Findings {
        finding::Findings::waiving(self.waived)
    }

    /// For findings about `whole`, such as "the cartridge".
    fn findings_about(self, whole: &'static str) -> finding::Findings {
        self.findings().about(whole)
    }

    /// A valid document, as the type that acts on it.
    fn take_up<T: serde::de::DeserializeOwned>(
        self,
        mut document: serde_json::Value,
    ) -> Result<T, Error> {
        self.misread.inspect(|change| change(&mut document));
        Ok(serde_json::from_value(document)?)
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
