//! Turns of an ACP agent, with tool calls, questions, costs, changes to files, corrections, pauses and kills.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_engine::Model;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::{bool, sample};
use serde_json::{Value, json};

/// The first two are in the workspace at the start, with the first of the `TEXTS`.
const PATHS: [&str; 4] = ["old.txt", "src/old.txt", "old.txt.bak", ".gitkeep"];
const TEXTS: [Option<&str>; 4] = [Some("old"), Some("new"), Some(""), None];

/// The Agent allows the first, denies the second, and maps the third to `ask`.
const KINDS: [&str; 4] = ["read", "edit", "execute", "fetch"];

pub(crate) struct AcpTurns;

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    /// None of these gives a valid artifact.
    earlier: Vec<(Vec<Action>, End)>,
    last: Vec<Action>,
    load: &'static str,
    /// The engine is restarted at the end.
    is_read_back: bool,
}

#[derive(Debug, Clone)]
enum Action {
    Tool {
        fails: bool,
    },
    /// In eighths of a dollar.
    Cost(u8),
    Write(&'static str, Option<&'static str>),
    /// A person gives each question the same answer, since they may be asked in any order.
    Ask {
        kinds: Vec<&'static str>,
        allows: bool,
        restarts: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum End {
    Invalid,
    Kill,
    Pause,
}

impl Model for AcpTurns {
    const NAME: &'static str = "acp-turns";
    const PROFILE: &'static str = "loop-acp";
    const UNIT: &'static str = "actions";

    type Choices = Choices;

    fn choices() -> impl Strategy<Value = Choices> {
        let end = prop_oneof![3 => Just(End::Invalid), 3 => Just(End::Kill), 1 => Just(End::Pause)];
        let load = sample::select(&["works", "answers_null", "fails", "absent"]);
        let all = (
            vec((actions(), end), 0..3),
            actions(),
            load,
            bool::weighted(0.2),
        );
        all.prop_map(|(earlier, last, load, is_read_back)| Choices {
            earlier,
            last,
            load,
            is_read_back,
        })
    }

    fn write(choices: &Choices, _: &BTreeSet<String>) -> (Value, usize) {
        let mut script = Script {
            files: first_files(),
            ..Script::default()
        };
        let mut turns = Vec::from_iter(
            choices
                .earlier
                .iter()
                .map(|(actions, end)| script.earlier_turn(actions, *end)),
        );
        let mut last = script.actions(&choices.last);
        last.push(json!({"base": "done"}));
        turns.push(last);
        let size = turns.iter().map(Vec::len).sum();
        (script.case(choices, turns), size)
    }
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let write = (sample::select(&PATHS), sample::select(&TEXTS));
    let ask = (
        vec(sample::select(&KINDS), 1..4),
        bool::ANY,
        bool::weighted(0.3),
    );
    let action = prop_oneof![
        2 => bool::ANY.prop_map(|fails| Action::Tool { fails }),
        2 => (0..4_u8).prop_map(Action::Cost),
        3 => write.prop_map(|(path, text)| Action::Write(path, text)),
        2 => ask.prop_map(|(kinds, allows, restarts)| Action::Ask { kinds, allows, restarts }),
    ];
    vec(action, 0..5)
}

fn first_files() -> BTreeMap<&'static str, &'static str> {
    PATHS[..2].iter().map(|path| (*path, "old")).collect()
}

/// What the specification makes of the actions so far.
#[derive(Default)]
struct Script {
    files: BTreeMap<&'static str, &'static str>,
    calls: usize,
    /// By their titles.
    allowed: Vec<String>,
    then: Vec<&'static str>,
    stops: Vec<Value>,
    corrections: usize,
}

impl Script {
    fn earlier_turn(&mut self, actions: &[Action], end: End) -> Vec<Value> {
        let mut written = self.actions(actions);
        written.push(match end {
            End::Invalid => json!({"say": "Not yet."}),
            End::Kill => json!({"interrupt": "kill"}),
            End::Pause => json!({"interrupt": "pause"}),
        });
        if end == End::Pause {
            self.then.push("resume");
            self.stops.push(json!({"state": "paused"}));
        }
        // An engine may let a paused turn finish, and then correct it.
        self.corrections += usize::from(end != End::Kill);
        written
    }

    fn actions(&mut self, actions: &[Action]) -> Vec<Value> {
        actions
            .iter()
            .filter_map(|action| self.action(action))
            .collect()
    }

    /// Nothing, if it would delete a file that is not there.
    fn action(&mut self, action: &Action) -> Option<Value> {
        Some(match action {
            Action::Tool { fails } => {
                let mut call = self.call("search");
                call["fails"] = (*fails).into();
                json!({"tool": call})
            }
            Action::Cost(eighths) => json!({"cost": f64::from(*eighths) / 8.0}),
            Action::Write(path, text) => {
                match text {
                    Some(text) => self.files.insert(path, text),
                    None => Some(self.files.remove(path)?),
                };
                json!({"write": {*path: text}})
            }
            Action::Ask {
                kinds,
                allows,
                restarts,
            } => {
                let calls = kinds
                    .iter()
                    .map(|kind| self.question(kind, *allows, *restarts));
                json!({"ask_at_once": Vec::from_iter(calls)})
            }
        })
    }

    /// No two are equal, so the loop guard has no cause.
    fn call(&mut self, kind: &str) -> Value {
        self.calls += 1;
        json!({"kind": kind, "title": self.title(), "input": {"n": self.calls}})
    }

    fn title(&self) -> String {
        format!("Call {}", self.calls)
    }

    fn question(&mut self, kind: &str, person_allows: bool, restarts: bool) -> Value {
        let (call, needs_a_person) = (self.call(kind), KINDS[2..].contains(&kind));
        if needs_a_person {
            self.stops
                .push(json!({"state": "needs_human", "reason": "permission"}));
            self.then.extend(restarts.then_some("restart"));
            self.then.push(if person_allows { "allow" } else { "deny" });
        }
        if kind == KINDS[0] || (needs_a_person && person_allows) {
            self.allowed.push(self.title());
        }
        call
    }

    fn case(mut self, choices: &Choices, turns: Vec<Vec<Value>>) -> Value {
        let first = first_files();
        let changed = Vec::from_iter(
            PATHS
                .into_iter()
                .filter(|path| first.get(path) != self.files.get(path)),
        );
        let set = |items: Value| {
            if items == json!([]) {
                items
            } else {
                json!({"$set": items})
            }
        };
        self.stops.push(json!({}));
        let rulings = [
            "crash",
            "permission-options",
            "questions-at-once",
            "artifact-fields",
            "retry-count",
        ];
        let mut case = json!({
            "clauses": ["loop/permissions/answer-replayed", "loop/artifact/files", "loop/artifact/summary"],
            "rulings": rulings.map(|name| format!("loop/ruling/{name}")),
            "why": "Generated turns. The halts, the decisions and the artifact follow from what the agent does.",
            "since": 2,
            "base": "acp",
            "agent": {
                "limits": {"maxSubmitRetries": self.corrections},
                "permissions": {KINDS[0]: "allow", KINDS[1]: "deny", KINDS[2]: "ask"},
            },
            "schema": {"properties": {"files": {"minItems": 0}, "summary": {"pattern": "done"}}},
            "files": first,
            "acp": {"load": choices.load, "turns": turns},
            "then": self.then,
            "expect": {
                "stops": self.stops,
                "status": {"artifact": {"files": set(json!(changed)), "summary": "MARK-done"}},
                "acp": {"allowed": set(json!(self.allowed))},
            },
        });
        if choices.is_read_back {
            case["audit"] = json!({"restart": true});
        }
        case
    }
}
