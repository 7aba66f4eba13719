//! What has been used of each limit: the `<budget>` block, and the ledger's verdict.

use harnesscheck_protocol::agent_loop::{Limits, Ticket};

pub(crate) struct Spent {
    pub(crate) tokens: f64,
    pub(crate) usd: f64,
    /// While running. A pause costs nothing.
    pub(crate) seconds: f64,
}

/// Each limited dimension, with what is used and its limit.
pub(crate) struct Budget(Vec<(&'static str, f64, f64)>);

impl Budget {
    pub(crate) fn new(limits: &Limits, ticket: &Ticket, [own, shared]: [Spent; 2]) -> Self {
        let whole = |limit: Option<u64>| limit.map(|limit| limit as f64);
        let seconds = |spent: &Spent| spent.seconds.floor();
        // Ten dimes must make a dollar.
        let usd = |spent: &Spent| (spent.usd * 1e6).round() / 1e6;
        let dimensions = [
            ("agent tokens", own.tokens, whole(limits.max_tokens)),
            ("agent cost in USD", usd(&own), limits.max_cost_usd),
            ("agent seconds", seconds(&own), whole(limits.max_seconds)),
            ("ticket cost in USD", usd(&shared), ticket.max_cost_usd),
            (
                "ticket seconds",
                seconds(&shared),
                whole(ticket.max_seconds),
            ),
        ];
        let limited = |(name, used, limit): (_, _, Option<f64>)| Some((name, used, limit?));
        Self(dimensions.into_iter().filter_map(limited).collect())
    }

    /// The first dimension that has come to this percentage of its limit.
    pub(crate) fn reached(&self, percent: u32) -> Option<&'static str> {
        self.0
            .iter()
            .find(|(_, used, limit)| used * 100.0 + 1e-9 >= limit * f64::from(percent))
            .map(|(name, ..)| *name)
    }

    pub(crate) fn block(&self) -> String {
        let lines = self.0.iter().map(|(name, used, limit)| {
            format!("{name}: {used} of {limit} ({:.0}%)\n", 100.0 * used / limit)
        });
        format!("<budget>\n{}</budget>", String::from_iter(lines))
    }
}
