//! Comparing what was observed with what a case expects. Nothing here touches a file, a process or a clock.

mod cartridge;
mod facts;
mod memory;
mod mismatches;
mod read_back;
#[cfg(test)]
mod tests;

pub(crate) use facts::judge;
