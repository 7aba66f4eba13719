//! The loop policy, as the data that a host acts on (§9). Nothing under `hints` is here.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files;

/// This host's own bound, whatever its limits allow.
const MAX_CALLS_AT_ONCE: usize = 8;

#[derive(Deserialize)]
pub(super) struct Policy {
    pub(super) r#loop: Loop,
    #[serde(default)]
    pub(super) rules: Vec<MissionRule>,
    pub(super) budget: Option<Limits>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Loop {
    pub(super) max_turns: u64,
    pub(super) cycle: Vec<String>,
    #[serde(default)]
    pub(super) verification: Verification,
    stop_conditions: Vec<StopCondition>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Verification {
    pub(super) commands: Vec<String>,
    pub(super) max_attempts: Option<u64>,
    pub(super) pass_intent: String,
    pub(super) block_on_failure: Option<bool>,
}

#[derive(Deserialize)]
struct StopCondition {
    when: When,
    action: Action,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum When {
    Completed,
    PrReady,
    Blocked,
    MaxTurns,
    #[serde(alias = "stop")]
    GuardrailStop,
    BudgetExhausted,
    NeedsInput,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Stop,
    Handoff,
    AwaitHuman,
    ReportContinue,
}

impl When {
    pub(super) fn is_a_limit(self) -> bool {
        matches!(self, Self::MaxTurns | Self::BudgetExhausted)
    }
}

impl Loop {
    /// That of the first condition for it. What the policy does not provide for, stops the loop.
    pub(super) fn action(&self, when: When) -> Action {
        self.stop_conditions
            .iter()
            .find(|condition| condition.when == when)
            .map_or(Action::Stop, |condition| condition.action)
    }
}

#[derive(Deserialize)]
pub(super) struct MissionRule {
    pub(super) title: String,
    pub(super) trigger: String,
    pub(super) action: String,
}

/// The part of `ResourceLimits` that one loop, which is one station, can reach.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Limits {
    token_spend: TokenSpend,
    concurrency: Concurrency,
    timeouts: Timeouts,
    kill_switch: KillSwitch,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Concurrency {
    max_commands_per_station: f64,
    max_global_in_flight_commands: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Timeouts {
    default_command_sec: f64,
    max_command_sec: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TokenSpend {
    daily_per_project: f64,
    daily_per_agent: f64,
    daily_global: f64,
}

#[derive(Deserialize)]
struct KillSwitch {
    enabled: bool,
}

impl Limits {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let wrong = |cause| std::io::Error::other(format!("{}: {cause}", path.display()));
        Ok(serde_yaml::from_slice(&files::read_json(path)?).map_err(wrong)?)
    }

    /// A loop that could run no command could never verify, so it is at least one.
    pub(super) fn calls_at_once(&self) -> usize {
        let limits = &self.concurrency;
        let most = limits.max_commands_per_station;
        (most.min(limits.max_global_in_flight_commands) as usize).clamp(1, MAX_CALLS_AT_ONCE)
    }

    /// No command asks for a time of its own. A time that is not positive sets no limit.
    pub(super) fn command_timeout(&self) -> Option<Duration> {
        let limits = [
            self.timeouts.default_command_sec,
            self.timeouts.max_command_sec,
        ];
        let positive = limits.into_iter().filter(|seconds| *seconds > 0.0);
        Duration::try_from_secs_f64(positive.reduce(f64::min)?).ok()
    }

    pub(super) fn allow_more_than(&self, spent: u64) -> bool {
        let spend = &self.token_spend;
        let most = spend.daily_per_project.min(spend.daily_per_agent);
        !self.kill_switch.enabled && (spent as f64) < most.min(spend.daily_global)
    }
}
