//! Generated cases, for the combinations that nobody has written down.

mod acp_turns;
mod conversations;

pub(crate) use acp_turns::AcpTurns;
pub(crate) use conversations::{Conversations, Delegations};
