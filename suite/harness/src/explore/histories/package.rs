//! The packages of a history. Each gives its own id and version, and hands them to its tools, so that the wrong
//! package cannot pass for the right one.

use serde_json::{Value, json};

/// The first has a twin by prefix, by letter case and by last segment.
pub(super) const IDS: &[&str] = &["report", "report.daily", "Report", "acme.report", "résumé"];

/// In rising order. A version comes both before and after one that it is a prefix of.
pub(super) const VERSIONS: &[&str] = &["1.0.1", "1.0.10-rc", "1.0.10", "1.1.0", "11.0.1"];

pub(super) const FLAWS: &[&str] = &[
    "(contract)",
    "(verifier (name strict))",
    "(mind (note",
    "stray",
];

pub(super) const READ: &str = "host_read";
pub(super) const CHARGE: &str = "host_charge";
/// No list ever withholds these two.
const NOTE: &str = "host_read_note";
const DOWN: &str = "host_down";
pub(super) const TOOLS: [&str; 4] = [READ, CHARGE, NOTE, DOWN];

/// Past 64 KiB where the runtime allows that.
const PADDING: &str = "{{ 'x' * ([source_bytes - 2000, 70000] | min) }}";

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Package {
    pub(super) id: &'static str,
    /// Its place in [`VERSIONS`].
    pub(super) version: usize,
    pub(super) work: Work,
    pub(super) changed: Option<Artifact>,
    /// Its Contract is padded, ahead of the place that may be changed.
    pub(super) is_large: bool,
    pub(super) is_folder: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Work {
    Return,
    Read,
    /// It makes one call, and then one that needs approval.
    Charge,
    CallWhatIsDown,
    DivideByZero,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Artifact {
    Entry,
    Contract,
    Mind,
    Manifest,
}

impl Work {
    /// In the order of its calls.
    pub(super) fn tools(self) -> &'static [&'static str] {
        match self {
            Self::Return | Self::DivideByZero => &[],
            Self::Read => &[READ],
            Self::Charge => &[NOTE, CHARGE],
            Self::CallWhatIsDown => &[DOWN],
        }
    }
}

pub(super) fn world() -> Value {
    json!({"tools": {
        READ: {"idempotent": true},
        CHARGE: {"needs_approval": true},
        NOTE: {},
        DOWN: {"error": "it is down"},
    }})
}

impl Package {
    pub(super) fn has_the_name_of(&self, other: &Self) -> bool {
        (self.id, self.version) == (other.id, other.version)
    }

    /// HNS §4.3: the form is no part of the content.
    pub(super) fn has_the_content_of(&self, other: &Self) -> bool {
        let is_folder = other.is_folder;
        Self { is_folder, ..*self } == *other
    }

    fn edition(&self, artifact: Artifact) -> &'static str {
        if self.changed == Some(artifact) {
            ", changed"
        } else {
            ""
        }
    }

    /// The value of its program.
    pub(super) fn value(&self) -> String {
        let (id, version) = (self.id, VERSIONS[self.version]);
        format!("{id} {version}{}", self.edition(Artifact::Entry))
    }

    pub(super) fn effect(&self, tool: &str) -> Value {
        json!({tool: {"by": self.value()}})
    }

    /// As a case describes it.
    pub(super) fn written(&self) -> Value {
        let (value, tools) = (json!(self.value()), self.work.tools());
        let mut steps = String::from_iter(
            tools
                .iter()
                .map(|tool| format!("(call {tool} (by {value})) ")),
        );
        if self.work == Work::DivideByZero {
            steps += "(div 1.0 0.0) ";
        }
        let padding = if self.is_large { PADDING } else { "" };
        json!({
            "id": self.id,
            "version": VERSIONS[self.version],
            "title": format!("Report{}", self.edition(Artifact::Manifest)),
            "contract": format!("(contract (purpose \"Report{padding}{}\"))", self.edition(Artifact::Contract)),
            "mind": format!("(mind (note \"Be brief{}\"))", self.edition(Artifact::Mind)),
            "form": if self.is_folder { "directory" } else { "file" },
            "tools": tools,
            "body": format!("(seq {steps}{value})"),
        })
    }
}
