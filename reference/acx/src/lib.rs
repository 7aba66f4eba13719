//! Agent Cartridges (`.acx`): checking one, and exporting, learning into, stripping and importing one;
//! booting one; and the images, workflows, Agent Graphs and registries in which they are exchanged.
//!
//! A [`Tool`] does all of it. [`Tool::inspect`] reads an untrusted file and gives every finding
//! with its clause; each other operation starts or ends with that inspection. [`Service`] offers the
//! tool through the adapter protocol, with or without a seeded fault.
//!
//! A check reads its input as a JSON tree and compares that with a schema, so that it reports every
//! malformed field and takes little memory. What acts on a valid document reads it into a type.

mod agent;
mod batches;
mod capability;
mod card;
mod container;
mod digest;
mod documents;
mod exchange;
mod files;
mod finding;
mod forms;
mod frontmatter;
mod hosting;
mod image;
mod import;
mod inspect;
mod json;
mod level;
mod memory;
mod methods;
mod paths;
mod registry;
mod rom;
mod rule;
mod schema;
mod scrub;
mod seeded_faults;
mod service;
mod signing;
mod skills;
mod subject;
mod tables;
mod tool;
mod waiver;
mod words;
mod writing;

pub use finding::{Error, is_unknown_signer, is_unsigned_rom};
pub use inspect::Inspection;
pub use service::Service;
pub use signing::host::Host;
pub use signing::registry::Registry;
pub use tool::Tool;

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
