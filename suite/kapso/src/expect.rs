//! What a case expects of a verb.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_engine::{Outline, Pattern, Vocabulary};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::kapso::{self as wire, ErrorClass, Finding, Module, Role};
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// The page's names of files, fields and arguments, which a case may expect to be absent.
const WORDS: &str = "$ROOT $HARNESS $BUNDLE $LAUNCHER_FOLDER campaign worktree knowledge .kapso .claude .agents .codex
    harnesses sessions skills agents hooks.json harness-hooks.json harness-agents.json harness-agents launch.json
    run_state.json solution.json status.json session.json trajectory.yaml kapso_task.md harness harness_setup
    learning_harness verification tools model gated-knowledge WebSearch WebFetch --search";

/// With no refusal among its keys, it expects the verb to succeed.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(remote = "Self", default, deny_unknown_fields)]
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
    pub(super) result: Option<Pattern>,
    pub(super) sessions: Option<Pattern>,
    /// By path or glob. Null is no such file.
    pub(super) files: BTreeMap<String, Pattern>,
    /// Whether the campaign's repository ignores each path.
    pub(super) ignored: BTreeMap<String, bool>,
    pub(super) unchanged: bool,
    /// The second of two sessions of this role has a shorter timeout than the first.
    pub(super) timeout_shrinks: Option<String>,
    pub(super) tool_calls: Vec<ToolCall>,
}

impl<'de> Deserialize<'de> for Expect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expect = Self::deserialize(deserializer)?;
        expect.check_alone().map_err(D::Error::custom)?;
        Ok(expect)
    }
}

impl Expect {
    /// Refuses what could not fail in any scenario.
    fn check_alone(&self) -> Result<(), String> {
        let has_findings = !self.fail.is_empty() || self.warn.is_some() || !self.needs.is_empty();
        let has_more = self.result.is_some()
            || self.sessions.is_some()
            || !self.files.is_empty()
            || !self.ignored.is_empty()
            || self.unchanged
            || self.timeout_shrinks.is_some()
            || !self.tool_calls.is_empty();
        if self.rejected
            && (has_findings || has_more || self.unparsable.is_some() || self.error.is_some())
        {
            return Err("no other key is compared beside `rejected`".into());
        } else if has_findings && (self.unparsable.is_some() || self.error.is_some()) {
            return Err("no findings are compared beside `unparsable` or `error`".into());
        }
        self.check_words(Vocabulary::default())
    }

    /// Refuses a key that the result of `method` cannot have.
    pub(super) fn check_verb(&self, method: &str) -> Result<(), String> {
        let is_about_a_report = self.rejected
            || self.unparsable.is_some()
            || !self.fail.is_empty()
            || self.warn.is_some()
            || !self.needs.is_empty();
        if is_about_a_report && method != wire::Check::NAME {
            return Err(
                "`fail`, `warn`, `needs`, `unparsable` and `rejected` are about a `check` step"
                    .into(),
            );
        }
        let check = |shape: &Pattern| {
            shape.check("result", result_of(Some(method)), &Vocabulary::default())
        };
        self.result.iter().try_for_each(check)
    }

    /// Refuses a key that no observation has, and a misspelling of one of these words or of the page's.
    pub(super) fn check_words(&self, mut vocabulary: Vocabulary) -> Result<(), String> {
        vocabulary.add(WORDS);
        let mut patterns = Vec::new();
        patterns.extend(
            self.result
                .iter()
                .map(|shape| ("result", shape, result_of(None))),
        );
        patterns.extend(
            self.sessions
                .iter()
                .map(|shape| ("sessions", shape, Outline::of::<Sessions>())),
        );
        patterns.extend(
            self.files
                .iter()
                .map(|(path, shape)| (&**path, shape, Outline::of::<File>())),
        );
        patterns.extend(
            self.tool_calls
                .iter()
                .map(|call| ("gives", &call.gives, Outline::of::<Decision>())),
        );
        for (name, shape, outline) in patterns {
            shape.check(name, outline, &vocabulary)?;
        }
        // Each of these passes if nothing is at the path.
        let absent = self
            .files
            .iter()
            .filter(|(_, shape)| shape.is_null())
            .map(|(path, _)| path);
        let tracked = self
            .ignored
            .iter()
            .filter(|(_, is_ignored)| !**is_ignored)
            .map(|(path, _)| path);
        let staged = self.tool_calls.iter().map(|call| &call.hooks);
        absent
            .chain(tracked)
            .chain(staged)
            .try_for_each(|path| vocabulary.check_absent_name(path))
    }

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
    pub(super) gives: Pattern,
}

/// What `result` is about, after `method` or after any.
pub(super) fn result_of(method: Option<&str>) -> Outline {
    fn of<M: Method<Result: JsonSchema + 'static>>() -> (&'static str, fn() -> Outline) {
        (M::NAME, Outline::of::<M::Result>)
    }
    let verbs = [
        of::<wire::Check>(),
        of::<wire::Load>(),
        of::<wire::Update>(),
        of::<wire::Build>(),
        of::<wire::RunSession>(),
        of::<wire::Attempt>(),
        of::<wire::Deliver>(),
        of::<wire::Resume>(),
        of::<wire::Deploy>(),
        of::<wire::Learn>(),
    ];
    let known = verbs.into_iter().find(|(name, _)| Some(*name) == method);
    known.map_or_else(Outline::of::<AnyResult>, |(_, outline)| outline())
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[expect(dead_code, reason = "only its schema is used")]
enum AnyResult {
    Report(Box<wire::Report>),
    Loaded(Box<wire::Loaded>),
    Judged(Box<wire::Judged>),
    Delivery(Box<wire::Delivery>),
    Learned(Box<wire::Learned>),
}

/// What `sessions` is about.
pub(super) type Sessions = BTreeMap<Role, Vec<Run>>;

/// One run of the stand-in.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct Run {
    #[serde(flatten)]
    reported: wire::Session,
    directory: String,
    harness_root: Option<String>,
    prompt: String,
    holds: Vec<String>,
    commit: Option<String>,
    detached: bool,
    settings: Option<Value>,
    agents: Option<Value>,
    arguments: Vec<String>,
}

/// What each of `files` is about. A file that cannot be read or parsed lacks nothing.
#[derive(Serialize, JsonSchema)]
pub(super) struct File {
    #[schemars(with = "String")]
    pub(super) text: Option<String>,
    #[schemars(with = "Value")]
    pub(super) data: Option<Value>,
    pub(super) link: Option<String>,
}

/// What the hooks give for one of `tool_calls`.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub(super) struct Decision {
    denied: bool,
    denied_first: bool,
    output: String,
}
