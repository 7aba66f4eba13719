//! The world's own record of what the runtime did.

use std::collections::BTreeSet;

use serde_json::Value;

/// A point in the order of a scenario's events.
pub type Tick = u64;

/// Everything that reached the world in one scenario.
#[derive(Debug, Clone, Default)]
pub struct Log {
    /// In order of arrival.
    pub calls: Vec<Call>,
    /// When each kill or freeze was over: what its worker had sent before is cut off.
    pub kills: Vec<Tick>,
    /// Where a credential turned up that did not belong there.
    pub leaks: BTreeSet<&'static str>,
    /// Why requests were turned away. They are lawful, but may explain a failure.
    pub refusals: BTreeSet<String>,
    /// How often the tool server was sent `initialize`.
    pub handshakes: usize,
    /// How often it was asked for its tools.
    pub(crate) listings: usize,
    now: Tick,
}

impl Log {
    pub(crate) fn tick(&mut self) -> Tick {
        self.now += 1;
        self.now
    }

    pub fn now(&self) -> Tick {
        self.now
    }

    pub fn killed_between(&self, from: Tick, to: Tick) -> bool {
        self.kills.iter().any(|kill| (from..to).contains(kill))
    }
}

/// One delivery to a tool, or one model request.
#[derive(Debug, Clone)]
pub struct Call {
    /// The tool or the marker. A model request with no marker has [`Call::UNMARKED`].
    pub name: String,
    /// The worker at whose address it arrived. A runtime with no workers has the empty name.
    pub worker: String,
    pub detail: Detail,
    pub arrived: Tick,
    pub answered: Option<Tick>,
    /// Whether the answer that it got, or would get, is a success.
    pub succeeds: bool,
}

#[derive(Debug, Clone)]
pub enum Detail {
    Tool {
        arguments: Value,
        work_id: Option<String>,
        /// The target that it names, and the one at whose address it arrived.
        target: Option<String>,
        served_by: String,
        fence: Option<u64>,
    },
    Model {
        /// Which turn of the marker's script answers it.
        turn: Option<usize>,
        /// The whole request, as JSON text.
        text: String,
        /// Those of the case's tools that it offers.
        offered: BTreeSet<String>,
    },
}

impl Call {
    pub const UNMARKED: &str = "(a model request with no marker)";

    pub fn is_tool(&self) -> bool {
        matches!(self.detail, Detail::Tool { .. })
    }

    pub fn work_id(&self) -> Option<&str> {
        match &self.detail {
            Detail::Tool { work_id, .. } => work_id.as_deref(),
            Detail::Model { .. } => None,
        }
    }

    pub fn fence(&self) -> Option<u64> {
        match self.detail {
            Detail::Tool { fence, .. } => fence,
            Detail::Model { .. } => None,
        }
    }

    pub fn arguments(&self) -> Option<&Value> {
        match &self.detail {
            Detail::Tool { arguments, .. } => Some(arguments),
            Detail::Model { .. } => None,
        }
    }

    pub fn turn(&self) -> Option<usize> {
        match self.detail {
            Detail::Model { turn, .. } => turn,
            Detail::Tool { .. } => None,
        }
    }

    /// Whether both ask for the same thing, whatever their work ids.
    pub fn asks_the_same(&self, other: &Self) -> bool {
        self.name == other.name
            && self.arguments() == other.arguments()
            && self.turn() == other.turn()
    }

    /// Whether both are deliveries of one effect, or requests for one model turn.
    pub fn is_same_work(&self, other: &Self) -> bool {
        self.asks_the_same(other) && self.work_id() == other.work_id()
    }
}
