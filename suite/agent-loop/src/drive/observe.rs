//! Turning the world's log, the ledger and the workspace into facts.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use harnesscheck_protocol::agent_loop::{Entry, EntryKind};
use harnesscheck_world::{Call, State, World};
use walkdir::WalkDir;

use super::activation::Activation;
use super::requests::answered_requests;
use super::{accounts, histories};
use crate::observed::{Audited, Observed, Totals};
use crate::scenario::Scenario;

/// A larger file of the workspace is not read.
const MAX_FILE_BYTES: u64 = 1 << 20;

/// Adds what the world saw to what the engine `said`.
pub(super) fn complete(
    mut said: Observed,
    activations: &[Activation],
    scenario: &Scenario,
    world: &World,
    workspace: &Path,
) -> io::Result<Observed> {
    let state = world.state();
    let log = &state.log;
    let arrivals = log.chats.iter().map(|chat| chat.arrived);
    let arrivals = Vec::from_iter(arrivals.chain(said.was_given_up.then(Instant::now)));
    let (used, unused) = scenario.replies.split_at(log.replies_used);
    let turns = scenario.acp.as_ref().map_or(0, |acp| acp.turns.len());
    let effect = |call: &Call| Some([(call.name.clone(), call.arguments()?.clone())].into());
    Ok(Observed {
        audited: audited(&mut said, activations, scenario, &state),
        unused: unused.len() + turns - log.acp.turns_begun,
        attempts: log.chats.iter().map(|chat| chat.endpoint.clone()).collect(),
        requests: answered_requests(&world.config, &state),
        effects: log.calls.iter().filter_map(effect).collect(),
        files: files(workspace)?,
        outside: fs::read_to_string(workspace.with_file_name(scenario.outside_file())).ok(),
        acp: log.acp.clone(),
        submitted: used.last().and_then(|reply| reply.submit.clone()),
        omitted_usage: log.chats.iter().any(|chat| chat.request.omits_usage)
            && used.iter().any(|reply| scenario.tokens_of(reply) != [0, 0]),
        violations: log.violations.clone(),
        waits: arrivals.windows(2).map(|pair| pair[1] - pair[0]).collect(),
        latency: state.latency,
        ..said
    })
}

fn audited(
    said: &mut Observed,
    activations: &[Activation],
    scenario: &Scenario,
    state: &State,
) -> Audited {
    let (audit, log, mut audited) = (
        scenario.audit,
        &state.log,
        std::mem::take(&mut said.audited),
    );
    let submit = state.in_order.spellings.get("submit");
    let submit = submit.map_or("submit", |spelling| &spelling.name);
    for activation in activations {
        let chats = Vec::from_iter(activation.chats.clone().map(|at| (at + 1, &log.chats[at])));
        if audit.ledger {
            audited
                .accounts
                .extend(accounts::account(scenario, log, &said.stops, activation));
        }
        // An id that comes again does not tell which reply a result belongs to.
        if audit.results && !scenario.reuses_call_ids {
            audited
                .missing_results
                .extend(histories::missing_results(&chats));
        }
        if audit.prefix {
            audited
                .changed_prefixes
                .extend(histories::changed_prefixes(&chats, submit));
        }
    }
    if audit.secrets {
        audited.leaks = log.leaks.clone();
    }
    audited
}

pub(super) fn totals(entries: &[Entry]) -> Totals {
    let of = |kind: EntryKind| entries.iter().filter(move |entry| entry.kind == kind);
    // An entry for each retry of one alias is optional.
    let mut models = Vec::from_iter(of(EntryKind::ModelCall).map(|entry| entry.model.clone()));
    models.dedup();
    let cost: f64 = entries.iter().map(|entry| entry.cost_usd).sum();
    let tokens = entries.iter().map(|entry| entry.tokens);
    Totals {
        tokens: tokens.fold(0, u64::saturating_add),
        cost: (cost * 1e4).round() / 1e4,
        models,
        model_calls: of(EntryKind::ModelCall).count(),
        tool_calls: of(EntryKind::ToolCall).count(),
        turns: of(EntryKind::AcpTurn).count(),
    }
}

fn files(workspace: &Path) -> io::Result<BTreeMap<String, String>> {
    let mut files = BTreeMap::new();
    let entries = WalkDir::new(workspace).into_iter();
    let entries = entries.filter_entry(|entry| entry.file_name() != ".git");
    for entry in entries.flatten() {
        let metadata = entry.metadata();
        if metadata.is_ok_and(|file| file.is_file() && file.len() < MAX_FILE_BYTES) {
            let path = entry.path().strip_prefix(workspace).unwrap_or(entry.path());
            let text = String::from_utf8_lossy(&fs::read(entry.path())?).into();
            files.insert(path.display().to_string(), text);
        }
    }
    Ok(files)
}
