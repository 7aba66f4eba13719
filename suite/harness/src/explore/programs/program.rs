//! Writing steps as Yao, along with the world that answers them and the calls that they must make.
//!
//! One Int runs through the program. Every effect is given it, and adds its answer to it, so an answer
//! that is lost or misplaced shows in each call that follows.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Map, Value, json};

use super::choices::{Call, Kill, Setback, Step};

/// Within the least limits that a profile allows, with room for an ending.
const MAX_CALLS: usize = 12;
const MAX_INFERENCES: usize = 2;

/// The tool of the branches that are not taken.
pub(super) const NEVER: &str = "host_never";

const TEXT: &str = "one\n\"two\" \\ é";

/// Results that a store, or a test of truth, is apt to lose.
fn awkward_value(number: usize) -> Value {
    let mut values = vec![
        json!(null),
        json!(false),
        json!(0),
        json!(""),
        json!([]),
        json!({}),
        json!(9_007_199_254_740_993_i64),
        json!("😀\u{2028}\r\n\\n"),
        json!({"error": "none", "case": "err", "value": [null, 0.1]}),
        json!("{{ 'x' * 70000 }}, and an end"),
    ];
    values.swap_remove(number % values.len())
}

/// A step's number, which is written in binary so that many names are prefixes of others.
#[derive(Clone, Copy)]
struct Id(i64);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:b}", self.0)
    }
}

/// A name that is in scope, and its value.
#[derive(Clone)]
pub(super) struct Number(pub(super) String, pub(super) i64);

/// Where a step is.
#[derive(Clone, Default)]
struct Place {
    /// Empty outside any `par`.
    lane: String,
    /// In a function or a Program Value, which only call tools.
    only_calls_tools: bool,
    /// Kills are planned in order, so only one branch of a `par` may have any.
    forbids_kills: bool,
}

impl Place {
    fn for_tools_only(&self) -> Self {
        Self {
            only_calls_tools: true,
            ..self.clone()
        }
    }

    /// Inside this one, and in any order with its other branches.
    fn branch(&self, id: Id, number: i64, has_a_kill_beside_it: bool) -> Self {
        let lane = format!("{}/p{id}-{number}", self.lane);
        Self {
            lane: lane.trim_start_matches('/').to_owned(),
            forbids_kills: self.forbids_kills || has_a_kill_beside_it,
            ..*self
        }
    }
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
        let first = Number("n0".into(), 7919 * 104_729);
        let (mut lines, number) = self.lines(steps, first, &Place::default());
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
            let id = Id(self.last_name);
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
        let text = match lines.is_empty() {
            true => "1".into(),
            false => format!("(seq {} {gain})", lines.join(" ")),
        };
        (text, 1 + last.1 - number.1)
    }

    /// The expression to bind, how to read an Int from that binding, and its value. A step that is over
    /// a limit, or needs a feature that is not claimed, is left out.
    fn step(
        &mut self,
        id: Id,
        step: &Step,
        number @ Number(name, value): &Number,
        place: &Place,
    ) -> Option<(String, String, i64)> {
        let (mut read, mut gain) = (format!("r{id}"), 1000 + id.0);
        let (tool, marker) = (format!("host_t{id}"), format!("MARK-m{id}"));
        let infer = |body| {
            format!("(infer (captures {name}) (returns Int) (seq {body}\"{marker}\" {name}))")
        };
        let expression = match step {
            Step::Call(call) => {
                let arguments = self.call(call, &tool, gain.into(), *value, place)?;
                let text = arguments.get("text").map(|text| format!(" (text {text})"));
                read = format!("(decode Int {read})");
                format!("(call {tool} (n {name}){})", text.unwrap_or_default())
            }
            Step::Relay(number, kill) => {
                let (source, awkward) = (format!("{tool}_source"), awkward_value(*number));
                self.has_room(2)?;
                self.tool(
                    &source,
                    1,
                    json!({"returns": awkward, "idempotent": true}),
                    place,
                )?;
                self.tool(&tool, 1, json!({"idempotent": true}), place)?;
                self.effects.extend([
                    json!({&source: {"n": value}}),
                    json!({&tool: {"given": awkward}}),
                ]);
                self.kill(*kill, &tool, 1, place);
                format!(
                    "(seq (bind v{id} (call {source} (n {name}))) (call {tool} (given v{id})) {gain})"
                )
            }
            Step::TwoCalls(calls) => {
                self.has_room(2)?;
                self.inference(&marker, json!({}), place)?;
                let tools = [tool.clone(), format!("{tool}_twin")];
                let facts = [1, 2].map(|number| format!("FACT-{id}-{number}-found"));
                let (kills, mut asked) = (self.crashes.len(), Vec::new());
                for (number, ((call, tool), fact)) in
                    (1..).zip(calls.iter().zip(&tools).zip(&facts))
                {
                    let place = place.branch(id, number, self.crashes.len() > kills);
                    asked.push(json!({tool: self.call(call, tool, json!(fact), id.0, &place)?}));
                }
                let turns = json!([{"call": asked}, {"after": facts[1], "say": gain.to_string()}]);
                self.model[&marker]["turns"] = turns;
                let request = json!({"has": [value], "tools": tools});
                self.requests.insert(marker.clone(), request);
                infer(tools.map(|tool| format!("(call {tool} (n 0)) ")).concat())
            }
            Step::Infer(kill) => {
                self.inference(&marker, json!({"say": gain.to_string()}), place)?;
                let request = json!({"has": [value], "tools": []});
                self.requests.insert(marker.clone(), request);
                self.kill(*kill, &marker, 1, place);
                infer(String::new())
            }
            Step::LookUp(kill) => {
                let fact = format!("FACT-{id}-found");
                let turns = json!([{"call": [{&tool: {"n": id.0}}]}, {"after": fact, "say": gain.to_string()}]);
                self.has_room(1)?;
                self.inference(&marker, json!({"turns": turns}), place)?;
                let config = json!({"returns": fact, "idempotent": true});
                self.tool(&tool, 1, config, place)?;
                let request = json!({"has": [value], "tools": [tool]});
                self.requests.insert(marker.clone(), request);
                self.effects.push(json!({&tool: {"n": id.0}}));
                if let Some((kill, at)) = *kill {
                    let (call, nth) = [(&marker, 1), (&tool, 1), (&marker, 2)][at];
                    self.kill(Some(kill), call, nth, place);
                }
                infer(format!("(call {tool} (n {})) ", id.0))
            }
            Step::Map(arguments, kill) => {
                let count = arguments.len();
                let config = json!({"echo": true, "idempotent": true});
                self.tool(&tool, count, config, place)?;
                let effect = |index| json!({&tool: {"n": value, "i": index}});
                self.effects.extend(arguments.iter().map(effect));
                if let Some((kill, at)) = *kill {
                    self.kill(Some(kill), &tool, 1 + at % count, place);
                }
                let list = String::from_iter(arguments.iter().map(|index| format!(" {index}")));
                let call = format!("(call {tool} (n {name}) (i i{id}))");
                let each = format!("(seq (bind e{id} {call}) (get (decode (Map Int) e{id}) i))");
                let map = format!("(map (list{list}) i{id} {each})");
                format!("(seq (bind l{id} {map}) (if (eq l{id} (list{list})) {gain} 0))")
            }
            Step::Fallback(setback, kill, steps) => {
                let config = match setback {
                    Setback::ToolError => json!({"error": "it is down", "idempotent": true}),
                    Setback::WrongType => json!({"returns": "7", "idempotent": true}),
                };
                self.tool(&tool, 1, config, place)?;
                self.effects.push(json!({&tool: {"n": value}}));
                self.kill(*kill, &tool, 1, place);
                let backup;
                (backup, gain) = self.block(steps, number, place);
                format!(
                    "(fallback (seq (bind v{id} (call {tool} (n {name}))) (decode Int v{id})) {backup})"
                )
            }
            Step::If(holds, steps) => {
                self.tools.insert(NEVER.into(), json!({"idempotent": true}));
                self.named.push(NEVER.into());
                let taken;
                (taken, gain) = self.block(steps, number, place);
                let other = format!("(seq (call {NEVER} (n 0)) 0)");
                match holds {
                    true => format!("(if (gt {name} 0) {taken} {other})"),
                    false => format!("(if (lt {name} 0) {other} {taken})"),
                }
            }
            Step::Par(branches) => return self.par(id, branches, number, place),
            Step::Apply(steps) => {
                self.claim("fn", place)?;
                let parameter = Number("n".into(), *value);
                let body;
                (body, gain) = self.block(steps, &parameter, &place.for_tools_only());
                let function = format!("(fn f{id} (params (n Int)) (returns Int) (body {body}))");
                self.functions.push(function);
                format!("(f{id} (n {name}))")
            }
            Step::Run(kill, steps) => {
                self.claimed.contains("run").then_some(())?;
                self.inference(&marker, json!({}), place)?;
                self.features.insert("run");
                self.kill(*kill, &marker, 1, place);
                let (first, literal) = (self.named.len(), Number(gain.to_string(), gain));
                let body;
                (body, gain) = self.block(steps, &literal, &place.for_tools_only());
                let tools = BTreeSet::from_iter(&self.named[first..]);
                let [required, effects] = [" {}", " (tool {})"].map(|form| {
                    String::from_iter(tools.iter().map(|tool| form.replace("{}", tool)))
                });
                let program = format!("(eval (requires (tools{required})) {body})");
                self.model[&marker]["say"] = program.into();
                let infer =
                    format!("(infer (returns (Program Int (effects{effects}))) \"{marker}\")");
                format!("(seq (bind p{id} {infer}) (run p{id}))")
            }
        };
        Some((expression, read, gain))
    }

    fn par(
        &mut self,
        id: Id,
        branches: &[Vec<Step>],
        number: &Number,
        place: &Place,
    ) -> Option<(String, String, i64)> {
        self.claim("par", place)?;
        let (mut text, mut read) = (String::new(), String::new());
        let (kills, mut total) = (self.crashes.len(), 0);
        for (weight, steps) in (1..).zip(branches) {
            let place = place.branch(id, weight, self.crashes.len() > kills);
            let (branch, gain) = self.block(steps, number, &place);
            text += &format!(" (branch b{weight} {branch})");
            read += &format!(" (mul {weight} r{id}.b{weight})");
            total += weight * gain;
        }
        Some((format!("(par{text})"), format!("(add{read})"), total))
    }

    /// Adds a call that is given `n` and gives `result`, and says what its arguments are.
    fn call(
        &mut self,
        call: &Call,
        tool: &str,
        result: Value,
        n: i64,
        place: &Place,
    ) -> Option<Value> {
        let config = json!({"returns": result, "idempotent": !call.is_non_idempotent});
        self.tool(tool, 1, config, place)?;
        if let Some(is_killed) = call.approval {
            self.tools[tool]["needs_approval"] = true.into();
            self.approvals.push(is_killed);
        }
        self.kill(call.kill, tool, 1, place);
        let mut arguments = json!({"n": n});
        if call.has_text {
            arguments["text"] = TEXT.into();
        }
        self.effects.push(json!({tool: arguments}));
        Some(arguments)
    }

    fn claim(&mut self, feature: &'static str, place: &Place) -> Option<bool> {
        (self.claimed.contains(feature) && !place.only_calls_tools)
            .then(|| self.features.insert(feature))
    }

    fn has_room(&self, calls: usize) -> Option<()> {
        (self.effects.len() + calls <= MAX_CALLS).then_some(())
    }

    fn tool(&mut self, name: &str, calls: usize, config: Value, place: &Place) -> Option<()> {
        self.has_room(calls)?;
        self.named.push(name.to_owned());
        self.tools.insert(name.to_owned(), in_lane(config, place));
        Some(())
    }

    fn inference(&mut self, marker: &str, config: Value, place: &Place) -> Option<()> {
        (self.inferences < MAX_INFERENCES && !place.only_calls_tools).then(|| {
            self.inferences += 1;
            self.model.insert(marker.to_owned(), in_lane(config, place));
        })
    }

    fn kill(&mut self, kill: Option<Kill>, call: &str, nth: usize, place: &Place) {
        match kill.filter(|_| !place.forbids_kills) {
            Some(Kill::During) => self.crashes.push(json!({"during": call, "nth": nth})),
            Some(Kill::After) => self.crashes.push(json!({"after": call, "nth": nth})),
            None => {}
        }
    }
}

fn in_lane(mut config: Value, place: &Place) -> Value {
    if !place.lane.is_empty() {
        config["lane"] = place.lane.clone().into();
    }
    config
}
