//! The mock ACP agent. The implementation starts a relay, and the agent itself runs in the runner.

mod agent;
mod channel;
mod config;
mod connection;
mod params;
mod permission;
mod record;
mod turn;

pub use agent::AcpAgent;
pub use config::{AcpAction, AcpConfig};
pub use record::{AcpRecord, PromptWork};
pub use turn::write_file;
