//! The standing checks. Each mismatch names its rule, since the case that shows it may be about another.

use harnesscheck_protocol::agent_loop::Status;
use harnesscheck_protocol::json::same;
use harnesscheck_reports::{Mismatch, show};
use serde_json::{Value, json};

use crate::observed::{Account, Audited, Reading, Work};

/// In dollars: how far a ledger may round.
const ROUNDING: f64 = 1e-4;

pub(super) fn breaches(audited: &Audited) -> Vec<Mismatch> {
    let mut wrong = Vec::from_iter(audited.accounts.iter().flat_map(unbalanced));
    for (request, id) in &audited.missing_results {
        let saw = format!("request {request} has other results of that reply, but none for {id}");
        wrong.push(Mismatch::new("a result for every call of a reply", saw));
    }
    if let Some(request) = audited.changed_prefixes.first() {
        let expected = "the same tools and earlier messages, byte for byte, in each call of a turn";
        wrong.push(Mismatch::new(
            expected,
            format!("a change in request {request}"),
        ));
    }
    let leaks = audited.leaks.iter();
    wrong.extend(
        leaks.map(|leak| {
            Mismatch::new("each credential only at its own Model or MCP server", *leak)
        }),
    );
    wrong.extend(audited.restart.iter().flat_map(changes));
    wrong
}

fn unbalanced(
    Account {
        entered,
        least,
        most,
    }: &Account,
) -> Vec<Mismatch> {
    let mut wrong = Vec::new();
    let mut require = |what: &str, [seen, least, most]: [f64; 3]| {
        let (side, bound) = match seen {
            _ if seen < least - ROUNDING => ("at least", least),
            _ if seen > most + ROUNDING => ("at most", most),
            _ => return,
        };
        let expected = format!(
            "a ledger that has what was served: {side} {} {what}",
            rounded(bound)
        );
        wrong.push(Mismatch::new(expected, rounded(seen).to_string()));
    };
    let all = [entered, least, most];
    require("tokens of model calls", all.map(|work| work.tokens as f64));
    require("dollars", all.map(|work| work.cost));
    require("ACP turns", all.map(|work| work.turns as f64));
    require("tool calls", all.map(|work| work.tool_calls as f64));
    for (alias, calls) in &least.model_calls {
        let seen = entered.model_calls.get(alias).copied().unwrap_or(0);
        require(
            &format!("calls to `{alias}`"),
            [seen as f64, *calls as f64, f64::INFINITY],
        );
    }
    wrong
}

fn rounded(figure: f64) -> f64 {
    (figure / ROUNDING).round() / ROUNDING.recip()
}

fn changes([before, after]: &[Reading; 2]) -> Vec<Mismatch> {
    let statuses = (
        "status",
        [before, after].map(|reading| judged(&reading.status)),
    );
    let ledgers = (
        "ledger",
        [before, after].map(|reading| sums(&reading.ledger)),
    );
    let changed = [statuses, ledgers]
        .into_iter()
        .filter(|(_, [before, after])| !same(before, after));
    let mismatches = changed.map(|(what, [before, after])| {
        Mismatch::new(
            format!("the same {what} after a restart: {}", show(&before)),
            show(&after),
        )
    });
    mismatches.collect()
}

/// The status without its message, and without an order in its lists.
fn judged(status: &Status) -> Value {
    let mut status = Status {
        message: None,
        ..status.clone()
    };
    status.route.iter_mut().for_each(|route| route.sort());
    status
        .options
        .iter_mut()
        .for_each(|options| options.sort_by_key(|answer| *answer as u8));
    json!(status)
}

fn sums(work: &Work) -> Value {
    json!({
        "tokens": work.tokens,
        "cost": rounded(work.cost),
        "model_calls": work.model_calls,
        "turns": work.turns,
        "tool_calls": work.tool_calls,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn work(tokens: u64, cost: f64, calls: u64) -> Work {
        let model_calls = [("main".into(), calls)].into();
        Work {
            tokens,
            cost,
            model_calls,
            ..Work::default()
        }
    }

    #[test]
    fn a_ledger_must_lie_between_the_certain_and_the_possible() {
        let expected = |entered| {
            let (least, most) = (work(100, 0.1, 2), work(200, 0.2, 0));
            Vec::from_iter(
                unbalanced(&Account {
                    entered,
                    least,
                    most,
                })
                .into_iter()
                .map(|wrong| wrong.expected),
            )
        };
        assert_eq!(expected(work(100, 0.20001, 5)), [""; 0]);
        for (entered, end) in [
            (work(99, 0.1, 2), "at least 100 tokens of model calls"),
            (work(200, 0.201, 2), "at most 0.2 dollars"),
            (work(100, 0.1, 1), "at least 2 calls to `main`"),
        ] {
            let all = expected(entered);
            assert!(matches!(&all[..], [one] if one.ends_with(end)), "{all:?}");
        }
    }

    #[test]
    fn a_restart_may_change_only_the_message_and_the_order_of_a_route() {
        let reading = |route: [&str; 2], message: &str, tokens| Reading {
            status: Status {
                route: Some(route.map(String::from).into()),
                message: Some(message.into()),
                ..Status::default()
            },
            ledger: work(tokens, 0.0, 1),
        };
        let count = |after| changes(&[reading(["a", "b"], "one", 1), after]).len();
        assert_eq!(count(reading(["b", "a"], "two", 1)), 0);
        assert_eq!(count(reading(["a", "c"], "one", 1)), 1);
        assert_eq!(count(reading(["a", "b"], "one", 2)), 1);
    }
}
