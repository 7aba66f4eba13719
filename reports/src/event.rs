//! The events of a case's timeline.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One thing that happened during a case. Release 0.1.0 wrote only `ms`, `kind` and `text`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Event {
    /// Since the case began.
    pub ms: u64,
    pub kind: EventKind,
    /// Whose process it concerns, in a case with several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worker: Option<String>,
    /// Which mock service it concerns.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub party: Option<Party>,
    /// What a mock service did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub action: Option<WorldAction>,
    /// The method, the tool, the model or the marker that was called.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The HTTP status with which a mock service answered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// What was sent, or the note. It may be cut short.
    pub text: String,
}

/// Between whom an event passed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    /// From the runner to the adapter.
    Request,
    Response,
    /// Between the implementation and the mock model, tools or agent.
    World,
    /// A signal to the implementation.
    Kill,
    Note,
}

/// One of the mock services.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Party {
    Model,
    Tools,
    Agent,
}

/// What a mock service did with a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum WorldAction {
    Received,
    /// It keeps its answer back, as until a kill.
    Held,
    Sent,
    /// It turned the request away, and logged no call.
    Refused,
    /// It sent only this much of its answer, as the case asked.
    Cut,
}

impl Event {
    /// Whoever records it sets its time.
    pub fn new(kind: EventKind, text: impl Into<String>) -> Self {
        Self {
            ms: 0,
            kind,
            worker: None,
            party: None,
            action: None,
            name: None,
            status: None,
            text: text.into(),
        }
    }

    pub fn world(party: Party, action: WorldAction, text: impl Into<String>) -> Self {
        Self {
            party: Some(party),
            action: Some(action),
            ..Self::new(EventKind::World, text)
        }
    }

    pub fn named(self, name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..self
        }
    }

    /// The one worker of most cases has the empty name.
    pub fn of_worker(self, worker: &str) -> Self {
        Self {
            worker: (!worker.is_empty()).then(|| worker.to_owned()),
            ..self
        }
    }

    pub fn with_status(self, status: u16) -> Self {
        Self {
            status: Some(status),
            ..self
        }
    }

    /// All but its time and its kind, as one line.
    pub fn describe(&self) -> String {
        let action = self.action.map(|action| match action {
            WorldAction::Received => "world ←",
            WorldAction::Held => "world holds",
            WorldAction::Sent => "world →",
            WorldAction::Refused => "world refused a request with",
            WorldAction::Cut => "world cuts short its answer to",
        });
        let parts = [
            self.worker.as_ref().map(|worker| format!("[{worker}]")),
            action.map(String::from),
            self.name.clone(),
            self.status.map(|status| status.to_string()),
            (!self.text.is_empty()).then(|| self.text.clone()),
        ];
        Vec::from_iter(parts.into_iter().flatten()).join(" ")
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arrow = match self.kind {
            EventKind::Request => "→ ",
            EventKind::Response => "← ",
            _ => "",
        };
        write!(f, "{:>5} ms  {arrow}{}", self.ms, self.describe())
    }
}
