//! The reference implementation of Kapso's harness package.
//!
//! A [`Reference`] resolves to a folder, which [`inspect`] checks without running anything in it.
//! A folder with no failure loads as a harness, and the engine stages that into the sessions of a
//! campaign. [`Service`] offers all of it as the `kapso/…` methods of the adapter protocol, and a
//! seeded fault makes that service wrong in one way.
//!
//! A heading in a comment, such as "Staging", is a section of Kapso's page "Harness reference".

mod check;
mod credential;
mod document;
mod engine;
mod error;
mod files;
mod findings;
mod git;
mod harness;
mod hash;
mod letter_case;
mod machine;
mod plugin_root;
mod process;
mod reference;
mod rule;
mod seeded_faults;
mod service;
mod shell;
mod store;

pub use check::{Inspection, inspect};
pub use credential::holds_credential;
pub use document::read_text;
pub use error::Error;
pub use letter_case::find_in_any_case;
pub use reference::{GitReference, Reference};
pub use service::Service;
pub use store::Store;
