//! Making the inputs that a case describes. Nothing is checked, so that wrong ones can be made.

mod cartridge;
mod credentials;
mod documents;
mod image;
mod recent;
mod registry;
mod signing;

pub(super) use cartridge::Built;
pub(super) use credentials::{issuers, namespace_proof};
pub(super) use documents::{document, file_name, signed_by_the_publisher};
pub(super) use image::{IMAGE_TAG, TAG_ANNOTATION, image};
pub(super) use recent::cartridge;
pub(super) use registry::entry;
pub(super) use signing::SIGNED_AT;
