//! What a case expects of a verb.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::kapso::{ErrorClass, Finding, Module};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::shape::Shape;

/// With no refusal among its keys, it expects the verb to succeed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    /// Failures that `check` must report. It may report more.
    pub(super) fail: Vec<Wanted>,
    /// Warnings that it must report. If the list is empty, it may report none.
    pub(super) warn: Option<Vec<Wanted>>,
    /// All of its needs.
    pub(super) needs: Vec<Wanted>,
    /// `check` must stop at this file, with a parser's error or with a failure.
    pub(super) unparsable: Option<String>,
    /// `check` must not pass: a failure will do, and so will any error.
    pub(super) rejected: bool,
    pub(super) error: Option<Refusal>,
    pub(super) result: Option<Shape>,
    pub(super) sessions: Option<Shape>,
    /// By path or glob. Null is no such file.
    pub(super) files: BTreeMap<String, Shape>,
    /// Whether the campaign's repository ignores each path.
    pub(super) ignored: BTreeMap<String, bool>,
    pub(super) unchanged: bool,
    /// The second of two sessions of this role has a shorter timeout than the first.
    pub(super) timeout_shrinks: Option<String>,
    pub(super) tool_calls: Vec<ToolCall>,
}

impl Expect {
    pub(super) fn is_refusal(&self) -> bool {
        self.rejected || !self.fail.is_empty() || self.unparsable.is_some() || self.error.is_some()
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Refusal {
    /// Any of these; if there are none, any class.
    #[serde(default)]
    pub(super) class: Vec<ErrorClass>,
    /// Texts that its message must hold.
    #[serde(default)]
    pub(super) names: Vec<String>,
    /// The line that it must give, in its own field or after a colon in its message.
    pub(super) line: Option<usize>,
}

/// A finding, by as much as the page says of it.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Wanted {
    /// The file, or a folder that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    /// Text in its file or its message.
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    modules: Option<BTreeSet<Module>>,
}

impl Wanted {
    pub(super) fn in_file(file: &str) -> Self {
        Self {
            file: Some(file.into()),
            line: None,
            about: None,
            modules: None,
        }
    }

    pub(super) fn matches(&self, finding: &Finding) -> bool {
        let file = finding.file.as_deref().unwrap_or_default();
        let modules = BTreeSet::from_iter(finding.modules.iter().flatten().copied());
        self.file
            .as_ref()
            .is_none_or(|wanted| std::path::Path::new(file).starts_with(wanted))
            && self.line.is_none_or(|line| finding.line == Some(line))
            && self
                .about
                .as_ref()
                .is_none_or(|it| file.contains(it) || finding.message.contains(it))
            && self
                .modules
                .as_ref()
                .is_none_or(|wanted| *wanted == modules)
    }
}

/// A call that the judge, as the host, puts to the staged `PreToolUse` hooks.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ToolCall {
    /// The staged file, in `worktree/`.
    pub(super) hooks: String,
    pub(super) tool: String,
    pub(super) input: Value,
    /// About `denied`, `denied_first` and `output`.
    pub(super) gives: Shape,
}
