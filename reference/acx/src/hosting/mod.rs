//! Booting a cartridge: the handshake (§8.5), and then its loop (§9).

mod handshake;
mod policy;
mod run;
