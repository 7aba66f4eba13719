//! The corpus: specifications as clauses and rulings, profiles, and cases.
//!
//! [`Corpus::load`] reads the YAML [`Files`] and resolves every reference in them. This crate knows no family. It
//! reads the keys that all cases share, and hands the rest of each case to that family's [`FamilyFormat`].

mod anchors;
mod body;
mod case;
mod corpus;
mod derive;
mod draft;
mod error;
mod family_format;
mod files;
mod fixture;
mod format_1;
mod glob;
mod ids;
mod index;
mod instance;
mod item;
mod layout;
mod lint;
mod lock;
mod mistakes;
mod origin;
mod overlay;
mod profile;
mod schemas;
mod spec;
mod suggest;
mod template;
mod transform;
mod unread;
mod variables;
mod written;

pub use anchors::{Anchors, Elsewhere};
pub use case::{Bounds, Case};
pub use corpus::Corpus;
pub use draft::Draft;
pub use error::CorpusError;
pub use family_format::{Families, FamilyFormat, Need, Schemas, Traits, parse};
pub use files::{Files, Packed};
pub use glob::{IdGlob, IdGlobError};
pub use ids::{is_name, section_of};
pub use index::Index;
pub use instance::Instance;
pub use item::Kind;
pub use lock::{Amendment, Change, How, Lock};
pub use overlay::lay_over;
pub use profile::Profile;
pub use schemas::schemas;
pub use spec::{Document, Ruling};
pub use suggest::{did_you_mean, nearest};
pub use transform::Transform;
pub use variables::{Values, Variable};
