//! The loop policy, as the data that a host acts on (§9). Nothing under `hints` is here.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::files;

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

/// The part of `ResourceLimits` that one loop, which runs one command at a time, can reach.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Limits {
    token_spend: TokenSpend,
    kill_switch: KillSwitch,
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

    pub(super) fn allow_more_than(&self, spent: u64) -> bool {
        let spend = &self.token_spend;
        let most = spend.daily_per_project.min(spend.daily_per_agent);
        !self.kill_switch.enabled && (spent as f64) < most.min(spend.daily_global)
    }
}
