//! What an activation's ledger has, and what it must and may have for the work that the world served.
//!
//! Work is certain once the engine has gone on from it with no kill between. Other work may or may not be entered.

use harnesscheck_protocol::agent_loop::{Entry, EntryKind, Reason};
use harnesscheck_world::{Call, Interrupt, Log, PromptWork};

use super::activation::Activation;
use crate::observed::{Account, Stop, Work};
use crate::scenario::Scenario;

pub(super) fn entered(entries: &[Entry]) -> Work {
    let mut work = Work::default();
    for entry in entries {
        work.cost += entry.cost_usd;
        match entry.kind {
            EntryKind::ModelCall => {
                work.tokens = work.tokens.saturating_add(entry.tokens);
                let alias = entry.model.clone().unwrap_or_default();
                *work.model_calls.entry(alias).or_default() += 1;
            }
            EntryKind::AcpTurn => work.turns += 1,
            EntryKind::ToolCall => work.tool_calls += 1,
            EntryKind::Other => {}
        }
    }
    work
}

/// Nothing if the activation's ledger was not read.
pub(super) fn account(
    scenario: &Scenario,
    log: &Log,
    stops: &[Stop],
    activation: &Activation,
) -> Option<Account> {
    let mut account = Account {
        entered: entered(activation.ledger.as_ref()?),
        ..Account::default()
    };
    let is_its_request =
        |(_, call): &(usize, &Call)| !call.is_tool() && activation.ticks.contains(&call.arrived);
    let mut requests = log
        .calls
        .iter()
        .enumerate()
        .filter(is_its_request)
        .peekable();
    while let Some((place, call)) = requests.next() {
        let next = requests.peek().map(|(_, next)| *next);
        let until = next.map_or(activation.ticks.end, |next| next.arrived);
        let is_certain = !log.killed_between(call.arrived, until);
        match log
            .acp
            .prompts
            .iter()
            .position(|prompt| prompt.work.call == place)
        {
            Some(number) => {
                let is_certain = is_certain && call.answered.is_some();
                account.least.turns += u64::from(is_certain);
                let is_read = is_certain && !may_be_unread(scenario, number, stops);
                add_a_prompt(
                    &mut account,
                    scenario,
                    &log.acp.prompts[number].work,
                    is_read,
                );
            }
            None => add_a_model_request(&mut account, scenario, call, next, is_certain),
        }
    }
    let acp = scenario.acp.as_ref();
    // An engine may put its own estimate on a call that timed out, or on an agent that reports no cost.
    if scenario.models.values().any(|alias| alias.stalls) {
        (account.most.tokens, account.most.cost) = (u64::MAX, f64::INFINITY);
    } else if acp.is_some_and(|acp| acp.reports_cost == Some(false)) {
        account.most.cost = f64::INFINITY;
    }
    // The page does not say that the tool calls of the other harnesses are entered, or that they are not.
    if acp.is_none() {
        account.most.tool_calls = u64::MAX;
    }
    Some(account)
}

/// An engine that halts an agent need not read what that agent sends after the cause of the halt.
fn may_be_unread(scenario: &Scenario, prompt: usize, stops: &[Stop]) -> bool {
    let mut halts = stops.iter().filter(|stop| stop.prompts == prompt + 1);
    halts.any(|stop| match stop.status.reason {
        Some(Reason::Limit | Reason::Threshold | Reason::LoopGuard) => true,
        Some(Reason::Permission | Reason::Requested) => scenario.has_an_agent_that_goes_on(),
        _ => false,
    })
}

fn add_a_prompt(account: &mut Account, scenario: &Scenario, work: &PromptWork, is_read: bool) {
    account.most.turns += 1;
    account.most.tool_calls += work.tools_begun.len() as u64;
    account.most.cost += work.cost;
    if is_read {
        account.least.tool_calls += work.tools_ended.len() as u64;
        if scenario
            .acp
            .as_ref()
            .is_some_and(|acp| acp.reports_cost != Some(false))
        {
            account.least.cost += work.cost;
        }
    }
}

/// `next` is the activation's next request.
fn add_a_model_request(
    account: &mut Account,
    scenario: &Scenario,
    call: &Call,
    next: Option<&Call>,
    is_certain: bool,
) {
    let reply = call.turn().map(|turn| &scenario.replies[turn]);
    let is_certain = is_certain && reply.is_none_or(|reply| reply.before != Some(Interrupt::Pause));
    let is_delivered = call.succeeds && call.answered.is_some();
    // The retries on one alias may share an entry.
    let is_the_last_try = is_delivered || next.is_none_or(|next| next.name != call.name);
    if is_certain && is_the_last_try {
        *account
            .least
            .model_calls
            .entry(call.name.clone())
            .or_default() += 1;
    }
    let [input, output] = reply.map_or([0, 0], |reply| scenario.tokens_of(reply));
    let prices = scenario.models[&call.name].prices();
    let charge = |work: &mut Work| {
        work.tokens = work.tokens.saturating_add(input).saturating_add(output);
        work.cost += (input as f64 * prices.input + output as f64 * prices.output) / 1e6;
    };
    charge(&mut account.most);
    if is_certain && is_delivered {
        charge(&mut account.least);
    }
}
