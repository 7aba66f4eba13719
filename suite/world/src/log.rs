//! The world's own record of what the runtime did.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use harnesscheck_reports::clip;
use serde_json::Value;

use crate::acp::AcpRecord;
use crate::conversation::Conversation;

/// More would only bury the first, which is often the cause of the others.
const MOST_VIOLATIONS: usize = 5;
const MOST_REFUSALS: usize = 3;

pub(crate) const MAX_REFUSAL_CHARS: usize = 400;

/// A point in the order of a scenario's events.
pub type Tick = u64;

pub type Wires = BTreeMap<Service, BTreeSet<String>>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Service {
    Model,
    Tools,
}

/// Everything that reached the world in one scenario.
#[derive(Debug, Clone, Default)]
pub struct Log {
    /// In order of arrival.
    pub calls: Vec<Call>,
    /// When each kill or freeze was over: what its worker had sent before is cut off.
    pub kills: Vec<Tick>,
    /// Where a credential turned up that did not belong there.
    pub leaks: BTreeSet<&'static str>,
    /// Why requests were turned away, in order. An implementation may cope with that, so it only explains a failure.
    refusals: Vec<String>,
    /// The ids of the MCP pings that wait for the client's answer.
    pub(crate) pings: BTreeSet<String>,
    /// The first request to each service that came to an unknown path, or with its credential in the wrong place.
    misdirections: BTreeMap<Service, String>,
    /// The model APIs and the MCP revisions in which each service took requests.
    pub wires: Wires,
    /// How often the tool server agreed on a revision: at `initialize`, or at a request that states its own.
    pub handshakes: usize,
    /// How often each server was asked for its tools.
    pub(crate) listings: BTreeMap<String, usize>,
    /// Each breach of ACP, and each request or prompt that came when no answer was left.
    pub violations: Vec<String>,
    /// How many of its replies a model that answers in order has used.
    pub replies_used: usize,
    pub acp: AcpRecord,
    /// Those of the `calls` that went to a model that answers in order.
    pub chats: Vec<Chat>,
    now: Tick,
}

/// What a model that answers in order keeps of a call, since a later reply may depend on it.
#[derive(Debug, Clone)]
pub struct Chat {
    pub endpoint: String,
    pub request: Arc<Conversation>,
    pub arrived: Instant,
    /// The ids of the tool calls in its reply, if it got a reply that counts.
    pub call_ids: Option<Vec<String>>,
}

impl Log {
    pub(crate) fn tick(&mut self) -> Tick {
        self.now += 1;
        self.now
    }

    pub fn now(&self) -> Tick {
        self.now
    }

    pub(crate) fn add_violation(&mut self, what: String) {
        if self.violations.len() < MOST_VIOLATIONS && !self.violations.contains(&what) {
            self.violations.push(what);
        }
    }

    pub(crate) fn note_refusal(&mut self, why: String) {
        if self.refusals.len() < MOST_REFUSALS && !self.refusals.contains(&why) {
            self.refusals.push(why);
        }
    }

    /// Each request that the world refused, or did not finish answering for the client's fault.
    pub fn refusals(&self) -> Vec<String> {
        let ping =
            "the MCP server sent a `ping` in the stream of a tool's result, and got no answer";
        let ping = (!self.pings.is_empty()).then(|| ping.to_owned());
        self.refusals.iter().cloned().chain(ping).collect()
    }

    pub(crate) fn note_misdirection(&mut self, service: Service, why: &str) {
        self.misdirections
            .entry(service)
            .or_insert_with(|| clip(why, MAX_REFUSAL_CHARS));
    }

    pub(crate) fn note_wire(&mut self, service: Service, wire: String) {
        self.wires.entry(service).or_default().insert(wire);
    }

    /// Why the implementation never reached a service that it tried to reach. Every other case would meet the same.
    pub fn misdirection(&self) -> Option<&str> {
        let mut all = self.misdirections.iter();
        all.find_map(|(service, why)| (!self.wires.contains_key(service)).then_some(&**why))
    }

    pub fn killed_between(&self, from: Tick, to: Tick) -> bool {
        self.kills.iter().any(|kill| (from..to).contains(kill))
    }
}

/// One delivery to a tool, one model request, or one prompt to the ACP agent.
#[derive(Debug, Clone)]
pub struct Call {
    /// The tool, the marker or the endpoint. A model request with no marker has [`Call::UNMARKED`].
    pub name: String,
    /// The worker at whose address it arrived. A runtime with no workers has the empty name.
    pub worker: String,
    pub detail: Detail,
    pub arrived: Tick,
    pub answered: Option<Tick>,
    /// Whether the answer that it got, or would get, is a success.
    pub succeeds: bool,
    /// Its answer was lost on the way, as the case asked. It then counts as not answered.
    pub is_cut: bool,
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
    /// A model request, or a prompt.
    Model {
        /// Which of the configured turns or replies answers it.
        turn: Option<usize>,
        /// The whole request as JSON text, or the text of the prompt.
        text: String,
        /// Those of the case's tools that it offers.
        offered: BTreeSet<String>,
    },
}

impl Call {
    pub const UNMARKED: &str = "(a model request with no marker)";
    /// The name of each prompt.
    pub(crate) const ACP: &str = "acp";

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
