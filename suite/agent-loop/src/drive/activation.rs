//! What the driver keeps of each activation that it starts.

use std::ops::Range;

use harnesscheck_protocol::agent_loop::Entry;
use harnesscheck_world::Tick;

pub(super) struct Activation {
    pub(super) id: String,
    /// From its start to its last halt.
    pub(super) ticks: Range<Tick>,
    /// The places of its requests among all those to the model.
    pub(super) chats: Range<usize>,
    /// If it was read.
    pub(super) ledger: Option<Vec<Entry>>,
}
