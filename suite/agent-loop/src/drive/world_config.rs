//! What the world is to answer in a scenario.

use std::path::Path;
use std::time::Duration;

use harnesscheck_corpus::Values;
use harnesscheck_world::{self as world, AcpAction, AcpConfig, Endpoint, InOrder, WorldConfig};
use serde_json::json;

use super::requests::BUDGET_TAGS;
use crate::scenario::{Alias, Reply, Scenario};

/// After this many requests the engine is taken to be in an endless loop.
pub(super) const MOST_REQUESTS: usize = 100;

/// The parameter of `submit` that takes the artifact.
const ARTIFACT: &str = "artifact";

pub(super) fn world_config(scenario: &Scenario) -> WorldConfig {
    let aliases = scenario.models.iter();
    let endpoints =
        aliases.map(|(name, alias)| (name.clone(), endpoint(alias, scenario.audit.secrets)));
    let replies = scenario.replies.iter();
    let replies = replies.map(|written| reply(written, scenario.tokens_of(written)));
    WorldConfig {
        tools: scenario.tools.clone(),
        other_servers: scenario.other_servers(),
        mcp_features: scenario.mcp_features.clone(),
        reuses_call_ids: scenario.reuses_call_ids,
        shuffles: true,
        most_calls: MOST_REQUESTS,
        in_order: Some(InOrder {
            endpoints: endpoints.collect(),
            replies: replies.collect(),
            trailer_tags: BUDGET_TAGS,
            structured_key: ARTIFACT,
        }),
        ..WorldConfig::default()
    }
}

/// `patience` is how long the engine may take over something that it must do.
pub(super) fn acp_config(written: &AcpConfig, workspace: &Path, patience: Duration) -> AcpConfig {
    let (mut config, mut values) = (written.clone(), Values::default());
    (config.patience, config.workspace) = (patience, workspace.to_owned());
    values.set("workspace", workspace.to_string_lossy());
    for action in config
        .turns
        .iter_mut()
        .flatten()
        .chain(&mut config.on_cancel)
    {
        if let AcpAction::Request(_, params) = action {
            *params = values.fill(params);
        }
    }
    config
}

fn seconds(count: u32) -> Duration {
    Duration::from_secs(count.into())
}

fn endpoint(alias: &Alias, has_own_key: bool) -> Endpoint {
    Endpoint {
        has_own_key,
        statuses: alias.statuses.clone(),
        always: alias.always,
        retry_after: alias.retry_after.clone(),
        retry_at: alias.retry_at.map(seconds),
        stalls: alias.stalls,
        closed_for: match alias.refuses {
            true => Duration::MAX,
            false => seconds(alias.listens_after.unwrap_or(0)),
        },
    }
}

fn reply(reply: &Reply, tokens: [u64; 2]) -> world::Reply {
    let submit = reply.submit.as_ref().map(|artifact| match &reply.route {
        Some(route) => json!({ARTIFACT: artifact, "route": route}),
        None => json!({ARTIFACT: artifact}),
    });
    let calls = reply.call.clone().into_iter().flatten();
    let submit = submit.map(|arguments| ("submit".into(), arguments));
    let padding = " lorem-ipsum".repeat(reply.pad.into());
    world::Reply {
        text: reply.say.clone().map(|said| said + &padding),
        calls: calls.chain(submit).collect(),
        structured: reply.extract.clone(),
        tokens,
        delay: seconds(reply.takes),
        interrupt: reply.before,
        cut: reply.cut,
    }
}
