//! Reading what the implementation wrote. A file that is missing or unreadable is a fact, and never an error.

mod cartridge;
mod contents;
mod documents;
mod files;
mod html;
mod image;
mod site;

pub(super) use cartridge::{cartridge, changeable_rows, has_a_signature};
pub(super) use contents::contents;
pub(super) use documents::{is_signed_card, signed_document};
pub(super) use files::{files, read_json};
pub(super) use image::image;
pub(super) use site::site;
