//! Effect sets (Yao Core §8.1).

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) type Effects = BTreeSet<Effect>;

/// `(program E…)` is kept as [`Action::Run`] and each E one level further in, so that one bound holds
/// another exactly when it is a superset.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Effect {
    /// How many `run`s lie between the expression and the action.
    pub(crate) within: usize,
    pub(crate) action: Action,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Action {
    Infer,
    Tool(String),
    Host(String),
    Run,
}

impl From<Action> for Effect {
    fn from(action: Action) -> Self {
        Self { within: 0, action }
    }
}

/// The effects of running a program that has `effects`.
pub(crate) fn of_running(effects: &Effects) -> Effects {
    let inner = effects.iter().map(|effect| Effect {
        within: effect.within + 1,
        ..effect.clone()
    });
    inner.chain([Action::Run.into()]).collect()
}

/// The tools that an expression names itself, and not through a Program Value.
pub(crate) fn tools(effects: &Effects) -> impl Iterator<Item = &String> {
    effects.iter().filter_map(|effect| match &effect.action {
        Action::Tool(tool) if effect.within == 0 => Some(tool),
        _ => None,
    })
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&"(program ".repeat(self.within))?;
        match &self.action {
            Action::Infer => f.write_str("infer")?,
            Action::Tool(tool) => write!(f, "(tool {tool})")?,
            Action::Host(operation) => write!(f, "(host {operation})")?,
            Action::Run => f.write_str("(program)")?,
        }
        f.write_str(&")".repeat(self.within))
    }
}
