//! A cartridge as an OCI image, in an image layout (§11).

mod names;
mod verify;
mod write;
