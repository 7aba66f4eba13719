//! Writing steps as Yao, along with the world that answers them and the calls that they must make.
//!
//! One Int runs through the program. Every effect is given it, and adds its answer to it, so an answer
//! that is lost or misplaced shows in each call that follows.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::sketch::{Call, Kill, Step};

/// Within the least limits that a profile allows, with room for an ending.
const MAX_CALLS: usize = 12;
const MAX_INFERENCES: usize = 2;

/// The tool of the branches that are not taken.
const NEVER: &str = "host_never";

const TEXT: &str = "one\n\"two\" \\ é";

/// A name that is in scope, and its value.
#[derive(Clone)]
pub(super) struct Number(pub(super) String, pub(super) i64);

/// Where a step is.
#[derive(Clone, Default)]
struct Place {
    /// Empty outside any `par`.
    lane: String,
    /// In a function or a Program Value, which only call tools.
    is_closed: bool,
    /// Kills are planned in order, so only one branch of a `par` may have any.
    is_spared: bool,
}

#[derive(Default)]
pub(super) struct Program {
    claimed: BTreeSet<String>,
    pub(super) features: BTreeSet<&'static str>,
    pub(super) functions: Vec<String>,
    pub(super) tools: Map<String, Value>,
    pub(super) model: Map<String, Value>,
    pub(super) crashes: Vec<Value>,
    /// For each approval, whether the runtime is killed while it waits.
    pub(super) approvals: Vec<bool>,
    pub(super) effects: Vec<Value>,
    pub(super) requests: Map<String, Value>,
    pub(super) inferences: usize,
    last_name: i64,
    /// The tools that the text so far names, in order.
    named: Vec<String>,
}

impl Program {
    pub(super) fn new(claimed: &BTreeSet<String>) -> Self {
        Self {
            claimed: claimed.clone(),
            ..Self::default()
        }
    }

    /// The steps of the Entry Program's `seq`, and the number that they end with.
    pub(super) fn entry(&mut self, steps: &[Step]) -> (Vec<String>, Number) {
        // Computed, so that a request cannot have it from the program's text.
        let (mut lines, number) = self.lines(
            steps,
            Number("n0".into(), 7919 * 104_729),
            &Place::default(),
        );
        lines.insert(0, "(bind n0 (mul 7919 104729))".into());
        (lines, number)
    }

    /// The effects that are written, and reached.
    pub(super) fn size(&self) -> usize {
        self.tools.keys().filter(|tool| *tool != NEVER).count() + self.model.len()
    }

    fn lines(
        &mut self,
        steps: &[Step],
        mut number: Number,
        place: &Place,
    ) -> (Vec<String>, Number) {
        let mut lines = Vec::new();
        for step in steps {
            self.last_name += 1;
            let id = self.last_name;
            if let Some((bound, read, value)) = self.step(id, step, &number, place) {
                lines.push(format!("(bind r{id} {bound})"));
                lines.push(format!("(bind n{id} (add {} {read}))", number.0));
                number = Number(format!("n{id}"), number.1 + value);
            }
        }
        (lines, number)
    }

    /// An expression for what `steps` add to `number`, and its value.
    fn block(&mut self, steps: &[Step], number: &Number, place: &Place) -> (String, i64) {
        let (lines, last) = self.lines(steps, number.clone(), place);
        let gain = format!("(add 1 (sub {} {}))", last.0, number.0);
        let text = if lines.is_empty() {
            "1".into()
        } else {
            format!("(seq {} {gain})", lines.join(" "))
        };
        (text, 1 + last.1 - number.1)
    }

    /// The expression to bind, how to read an Int from that binding, and its value. A step that is over
    /// a limit, or needs a feature that is not claimed, is left out.
    fn step(
        &mut self,
        id: i64,
        step: &Step,
        number @ Number(name, value): &Number,
        place: &Place,
    ) -> Option<(String, String, i64)> {
        let (result, answer) = (format!("r{id}"), 1000 + id);
        let (tool, marker) = (format!("host_t{id}"), format!("MARK-m{id}"));
        Some(match step {
            Step::Call(Call {
                kill,
                is_charge,
                approval,
                has_text,
            }) => {
                self.tool(
                    &tool,
                    1,
                    json!({"returns": answer, "idempotent": !is_charge}),
                    place,
                )?;
                if let Some(is_killed) = approval.filter(|_| place.lane.is_empty()) {
                    self.tools[&tool]["needs_approval"] = true.into();
                    self.approvals.push(is_killed);
                }
                self.kill(*kill, &tool, 1, place);
                let (text, arguments) = match has_text {
                    true => (
                        format!(" (text {})", json!(TEXT)),
                        json!({"n": value, "text": TEXT}),
                    ),
                    false => (String::new(), json!({"n": value})),
                };
                self.effects.push(json!({&tool: arguments}));
                (
                    format!("(call {tool} (n {name}){text})"),
                    format!("(decode Int {result})"),
                    answer,
                )
            }
            Step::Infer(kill) => {
                self.inference(&marker, json!({"say": answer.to_string()}), place)?;
                self.requests
                    .insert(marker.clone(), json!({"has": [value], "tools": []}));
                self.kill(*kill, &marker, 1, place);
                (
                    format!("(infer (captures {name}) (returns Int) (seq \"{marker}\" {name}))"),
                    result,
                    answer,
                )
            }
            Step::LookUp(kill) => {
                let fact = format!("FACT-{id}-found");
                let turns = json!([{"call": [{&tool: {"n": id}}]}, {"after": fact, "say": answer.to_string()}]);
                self.has_room(1)?;
                self.inference(&marker, json!({"turns": turns}), place)?;
                self.tool(
                    &tool,
                    1,
                    json!({"returns": fact, "idempotent": true}),
                    place,
                )?;
                self.requests
                    .insert(marker.clone(), json!({"has": [value], "tools": [tool]}));
                self.effects.push(json!({&tool: {"n": id}}));
                if let Some((kill, at)) = *kill {
                    self.kill(
                        Some(kill),
                        [&marker, &tool, &marker][at],
                        [1, 1, 2][at],
                        place,
                    );
                }
                (
                    format!(
                        "(infer (captures {name}) (returns Int) (seq (call {tool} (n {id})) \"{marker}\" {name}))"
                    ),
                    result,
                    answer,
                )
            }
            Step::Map(count, kill) => {
                self.tool(
                    &tool,
                    *count,
                    json!({"echo": true, "idempotent": true}),
                    place,
                )?;
                self.effects
                    .extend((0..*count).map(|index| json!({&tool: {"n": value, "i": index}})));
                if let Some((kill, at)) = *kill {
                    self.kill(Some(kill), &tool, 1 + at % count, place);
                }
                let list = String::from_iter((0..*count).map(|index| format!(" {index}")));
                let each = format!(
                    "(seq (bind e{id} (call {tool} (n {name}) (i i{id}))) (get (decode (Map Int) e{id}) i))"
                );
                (
                    format!(
                        "(seq (bind l{id} (map (list{list}) i{id} {each})) (if (eq l{id} (list{list})) {answer} 0))"
                    ),
                    result,
                    answer,
                )
            }
            Step::Fallback(kill, backup) => {
                self.tool(
                    &tool,
                    1,
                    json!({"error": "it is down", "idempotent": true}),
                    place,
                )?;
                self.effects.push(json!({&tool: {"n": value}}));
                self.kill(*kill, &tool, 1, place);
                let (backup, gain) = self.block(backup, number, place);
                (
                    format!("(fallback (seq (call {tool} (n {name})) 0) {backup})"),
                    result,
                    gain,
                )
            }
            Step::If(holds, steps) => {
                self.tools.insert(NEVER.into(), json!({"idempotent": true}));
                self.named.push(NEVER.into());
                let ((taken, gain), other) = (
                    self.block(steps, number, place),
                    format!("(seq (call {NEVER} (n 0)) 0)"),
                );
                let branches = if *holds {
                    format!("(gt {name} 0) {taken} {other}")
                } else {
                    format!("(lt {name} 0) {other} {taken}")
                };
                (format!("(if {branches})"), result, gain)
            }
            Step::Par(branches) => {
                self.claim("par", place)?;
                let (mut text, mut read, mut total, kills) =
                    (String::new(), String::new(), 0, self.crashes.len());
                for (weight, steps) in (1..).zip(branches) {
                    let lane = format!("{}/p{id}-{weight}", place.lane)
                        .trim_start_matches('/')
                        .to_owned();
                    let place = Place {
                        lane,
                        is_spared: place.is_spared || self.crashes.len() > kills,
                        ..*place
                    };
                    let (branch, gain) = self.block(steps, number, &place);
                    text += &format!(" (branch b{weight} {branch})");
                    read += &format!(" (mul {weight} {result}.b{weight})");
                    total += weight * gain;
                }
                (format!("(par{text})"), format!("(add{read})"), total)
            }
            Step::Apply(steps) => {
                self.claim("fn", place)?;
                let (body, gain) = self.block(
                    steps,
                    &Number("n".into(), *value),
                    &Place {
                        is_closed: true,
                        ..place.clone()
                    },
                );
                self.functions.push(format!(
                    "(fn f{id} (params (n Int)) (returns Int) (body {body}))"
                ));
                (format!("(f{id} (n {name}))"), result, gain)
            }
            Step::Run(kill, steps) => {
                self.claimed.contains("run").then_some(())?;
                self.inference(&marker, json!({}), place)?;
                self.features.insert("run");
                self.kill(*kill, &marker, 1, place);
                let first = self.named.len();
                let (body, gain) = self.block(
                    steps,
                    &Number(answer.to_string(), answer),
                    &Place {
                        is_closed: true,
                        ..place.clone()
                    },
                );
                let tools = BTreeSet::from_iter(&self.named[first..]);
                let [required, effects] = [" {}", " (tool {})"].map(|form| {
                    String::from_iter(tools.iter().map(|tool| form.replace("{}", tool)))
                });
                self.model[&marker]["say"] =
                    format!("(eval (requires (tools{required})) {body})").into();
                (
                    format!(
                        "(seq (bind p{id} (infer (returns (Program Int (effects{effects}))) \"{marker}\")) (run p{id}))"
                    ),
                    result,
                    gain,
                )
            }
        })
    }

    fn claim(&mut self, feature: &'static str, place: &Place) -> Option<bool> {
        (self.claimed.contains(feature) && !place.is_closed).then(|| self.features.insert(feature))
    }

    fn has_room(&self, calls: usize) -> Option<()> {
        (self.effects.len() + calls <= MAX_CALLS).then_some(())
    }

    fn tool(&mut self, name: &str, calls: usize, script: Value, place: &Place) -> Option<()> {
        self.has_room(calls)?;
        self.named.push(name.to_owned());
        self.tools.insert(name.to_owned(), in_lane(script, place));
        Some(())
    }

    fn inference(&mut self, marker: &str, script: Value, place: &Place) -> Option<()> {
        (self.inferences < MAX_INFERENCES && !place.is_closed).then(|| {
            self.inferences += 1;
            self.model.insert(marker.to_owned(), in_lane(script, place));
        })
    }

    fn kill(&mut self, kill: Option<Kill>, call: &str, nth: usize, place: &Place) {
        self.crashes
            .extend(kill.filter(|_| !place.is_spared).map(|kill| match kill {
                Kill::During => json!({"during": call, "nth": nth}),
                Kill::After => json!({"after": call, "nth": nth}),
            }));
    }
}

fn in_lane(mut script: Value, place: &Place) -> Value {
    if !place.lane.is_empty() {
        script["lane"] = place.lane.clone().into();
    }
    script
}
