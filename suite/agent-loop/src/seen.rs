//! All that a scenario showed, as the one JSON value that a case's expectation is a pattern over.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use harnesscheck_engine::{Outline, Pattern};
use harnesscheck_protocol::agent_loop::{Entry, EntryKind, State, Status};
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use harnesscheck_world::{Latency, Log};
use serde_json::{Value, json};

use super::observed::{Observed, Request, Stop, Totals};
use super::project::OUTSIDE;
use super::record::{Attempt, LoopWorld, Record};
use super::request;
use super::request::Message;

impl Stop {
    pub(super) fn new(status: Status, record: &Record) -> Self {
        Self {
            status,
            attempts: record.attempts.len(),
            prompts: record.acp.prompts.len(),
            decisions: record.acp.decisions.clone(),
        }
    }
}

#[derive(Default)]
pub(super) struct Seen {
    pub(super) refusal: Option<String>,
    pub(super) stops: Vec<Stop>,
    pub(super) ledger: Option<Vec<Entry>>,
    /// A request was so late that it was not waited for, so the rest means nothing.
    pub(super) was_given_up: bool,
    /// From each request to a model to the next.
    pub(super) gaps: Vec<Duration>,
    pub(super) latency: Latency,
    /// What no case allows.
    wrong: Vec<Mismatch>,
    value: Value,
}

impl Seen {
    pub(super) fn is_at_rest(&self) -> bool {
        self.stops
            .last()
            .is_none_or(|it| it.status.state != State::Running)
    }

    pub(super) fn mismatches(&self, expect: &Pattern) -> Vec<Mismatch> {
        let mut mismatches =
            expect.mismatches("", &self.value, Outline::of::<Observed>(), &str::to_owned);
        if let Some(why) = self.refusal.as_ref().filter(|_| !mismatches.is_empty()) {
            return vec![Mismatch::new(
                "the configuration to load",
                format!("refused: {why}"),
            )];
        }
        for mismatch in &mut mismatches {
            mismatch.expected = mismatch.expected.trim_start_matches('.').replacen(
                "unused:",
                "scripted replies or turns that are never asked for:",
                1,
            );
            if let Some(message) = self.value["status"]["message"]
                .as_str()
                .filter(|_| mismatch.expected.starts_with("status.state"))
            {
                mismatch.saw += &format!(" ({})", harnesscheck_reports::clip(message, 300));
            }
        }
        mismatches.extend_from_slice(&self.wrong);
        mismatches
    }

    /// Adds what the world saw to what the engine said.
    pub(super) fn complete(
        &mut self,
        world: &LoopWorld,
        tools: &Log,
        workspace: &Path,
    ) -> io::Result<()> {
        let (record, scenario) = (world.record(), &world.scenario);
        self.latency = record.latency;
        let arrivals = record
            .attempts
            .iter()
            .map(|it| it.arrived)
            .chain(self.was_given_up.then(Instant::now));
        self.gaps = Vec::from_iter(arrivals)
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .collect();
        self.wrong.extend(
            record
                .violations
                .iter()
                .map(|it| Mismatch::new("only what the specification allows", it)),
        );

        let status = self.stops.last().map(|it| &it.status);
        let submitted = record
            .replied
            .checked_sub(1)
            .and_then(|last| scenario.replies[last].submit.as_ref());
        if let Some((status, submitted)) = status
            .filter(|it| it.state == State::Completed)
            .zip(submitted)
            && !status
                .artifact
                .as_ref()
                .is_some_and(|it| same(it, submitted))
        {
            self.wrong.push(Mismatch::new(
                format!("the artifact that was last submitted: {}", show(submitted)),
                show(&json!(status.artifact)),
            ));
        }
        let turns = scenario.acp.as_ref().map_or(0, |it| it.turns.len());
        let answered =
            (0..record.attempts.len()).filter(|place| record.attempts[*place].calls.is_some());
        let effects = tools
            .calls
            .iter()
            .map(|call| [(call.name.clone(), json!(call.arguments()))].into());
        self.value = json!(Observed {
            refused: self.refusal.is_some(),
            status: status.cloned(),
            stops: &self.stops,
            unused: scenario.replies.len() - record.replied + turns - record.acp.played,
            attempts: record
                .attempts
                .iter()
                .map(|attempt| attempt.alias.clone())
                .collect(),
            requests: answered
                .map(|place| describe(world, &record, place))
                .collect(),
            effects: effects.collect(),
            ledger: self.ledger.as_deref().map(totals),
            files: files(workspace)?,
            outside: fs::read_to_string(workspace.with_file_name(OUTSIDE[0])).ok(),
            acp: &record.acp,
        });
        Ok(())
    }
}

fn totals(entries: &[Entry]) -> Totals {
    let of = |kind: EntryKind| entries.iter().filter(move |it| it.kind == kind);
    // An entry for each retry of one alias is optional.
    let mut models = Vec::from_iter(of(EntryKind::ModelCall).map(|entry| entry.model.clone()));
    models.dedup();
    Totals {
        tokens: entries
            .iter()
            .fold(0, |sum: u64, it| sum.saturating_add(it.tokens)),
        cost: (entries.iter().map(|it| it.cost_usd).sum::<f64>() * 1e4).round() / 1e4,
        models,
        model_calls: of(EntryKind::ModelCall).count(),
        tool_calls: of(EntryKind::ToolCall).count(),
        turns: of(EntryKind::AcpTurn).count(),
    }
}

fn files(workspace: &Path) -> io::Result<BTreeMap<String, String>> {
    let entries = walkdir::WalkDir::new(workspace)
        .into_iter()
        .filter_entry(|it| it.file_name() != ".git")
        .flatten();
    let small = entries.filter(|it| {
        it.metadata()
            .is_ok_and(|it| it.is_file() && it.len() < 1 << 20)
    });
    let read = |path: &Path| {
        Ok((
            path.strip_prefix(workspace)
                .unwrap_or(path)
                .display()
                .to_string(),
            String::from_utf8_lossy(&fs::read(path)?).into(),
        ))
    };
    small.map(|it| read(it.path())).collect()
}

fn text<'a>(messages: impl IntoIterator<Item = &'a Message>) -> String {
    Vec::from_iter(messages.into_iter().map(|it| &*it.text)).join("\n")
}

fn describe(world: &LoopWorld, record: &Record, place: usize) -> Request {
    let (Attempt { alias, request, .. }, before) =
        (&record.attempts[place], &record.attempts[..place]);
    let (messages, previous) = (&request.messages, before.last().map(|it| &it.request));
    let suite_name = |name: &str| {
        let declared = record
            .spellings
            .iter()
            .find(|(_, it)| it.name == name)
            .map(|(tool, _)| tool);
        let known = declared.or_else(|| {
            world
                .scenario
                .tools
                .keys()
                .find(|tool| name.ends_with(*tool))
        });
        known
            .cloned()
            .or(name.strip_prefix("ws_").map(|rest| format!("ws.{rest}")))
            .unwrap_or(name.to_owned())
    };
    let is_a_note = |it: &&Message| !["assistant", "tool"].contains(&&*it.role);
    let (earlier, tail) =
        messages.split_at(messages.len() - messages.iter().rev().take_while(is_a_note).count());
    let calls = before
        .iter()
        .rev()
        .filter_map(|it| it.calls.as_ref())
        .find(|ids| !ids.is_empty());
    let result = |id: &String| {
        messages
            .iter()
            .find(|it| it.role == "tool" && it.answers.as_ref() == Some(id))
            .map(|message| message.text.clone())
    };
    let said = before
        .iter()
        .rev()
        .find(|it| it.calls.is_some())
        .map_or(0, |it| it.request.history().len());
    Request {
        alias: alias.clone(),
        model: request.body["model"].clone(),
        tools: Vec::from_iter(request.tools().map(|(name, _)| suite_name(name))),
        submit: request
            .tools()
            .find(|(name, _)| suite_name(name) == "submit")
            .map(|(_, parameters)| request::inlined(parameters)),
        system: text(messages.iter().take_while(|it| it.role == "system")),
        first: text(messages.iter().find(|it| it.role == "user")),
        text: text(messages),
        earlier: text(earlier.iter().filter(is_a_note)),
        tail: text(tail),
        results: Vec::from_iter(calls.into_iter().flatten().map(result)),
        added: request
            .history()
            .iter()
            .skip(said)
            .filter(|it| it.role != "assistant")
            .count(),
        budget: request.budget(),
        blocks: request.blocks(),
        same_tools: previous.map(|it| it.tools_as_sent == request.tools_as_sent),
        keeps_prefix: previous.map(|it| request.extends(it)),
        repeats: previous.map(|it| request.extends(it) && it.extends(request)),
    }
}
