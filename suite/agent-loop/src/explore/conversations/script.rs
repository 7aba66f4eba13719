//! The model's replies, and what the specification makes of them: the effects, the tokens and each request's history.

use serde_json::{Value, json};

use super::choices::{Call, Calls, Choices, Ending, Round, Trouble};

const RETRIED: [u16; 5] = [429, 500, 502, 503, 504];

#[derive(Default)]
pub(super) struct Script {
    pub(super) exchanges: Vec<Exchange>,
    /// What the tool `lookup` answers to each of its calls.
    pub(super) answers: Vec<Value>,
    pub(super) effects: Vec<Value>,
    /// Those of the requests to the alias `main`.
    pub(super) statuses: Vec<u16>,
    pub(super) corrections: usize,
    pub(super) pauses: usize,
    pub(super) has_a_summary: bool,
    spent: u64,
    markers: usize,
}

pub(super) struct Exchange {
    /// A pattern for the request that gets this reply.
    pub(super) request: Value,
    reply: Value,
    /// In tokens.
    pub(super) spent_before: u64,
}

/// What the next request of one conversation must show, as markers.
#[derive(Default)]
struct History {
    shown: Vec<String>,
    hidden: Vec<String>,
    /// The last summary. A later one may replace it or stand beside it.
    summary: Option<String>,
    /// Those of the last reply, unless another conversation has had calls since.
    results: Option<Vec<Value>>,
}

impl History {
    fn beginning_with(markers: [&str; 2]) -> Self {
        Self {
            shown: markers.map(String::from).into(),
            ..Self::default()
        }
    }
}

impl Script {
    pub(super) fn of(choices: &Choices) -> Self {
        let (mut script, mut history) = (
            Self::default(),
            History::beginning_with(["MARK-system", "MARK-brief"]),
        );
        let alone = |call, trouble| Calls {
            calls: vec![call],
            has_text: false,
            trouble,
        };
        for round in &choices.rounds {
            match round {
                Round::Calls(calls) => script.call(calls, &mut history),
                // Whether the two kinds of correction share one count is left open.
                Round::Prose(trouble) if choices.ending == Ending::OutOfCorrections => {
                    script.call(&alone(Call::InvalidSubmit, *trouble), &mut history)
                }
                Round::Prose(trouble) => {
                    script.ask(&mut history, json!({"say": "Hm."}), *trouble);
                    script.corrections += 1;
                }
                Round::Long(trouble) => script.summarise(*trouble, &mut history),
            }
        }
        match choices.ending {
            Ending::Completed => {}
            Ending::OutOfCorrections => {
                script.call(&alone(Call::InvalidSubmit, Trouble::None), &mut history)
            }
            Ending::AtTheLimit => {
                script.ask(&mut history, json!({"say": "Hm."}), Trouble::None);
                script.corrections += 1;
            }
        }
        script.ask(&mut history, json!({"base": "good"}), choices.last_trouble);
        script
    }

    pub(super) fn replies(&self) -> Vec<&Value> {
        self.exchanges
            .iter()
            .map(|exchange| &exchange.reply)
            .collect()
    }

    /// The `maxTokens` of which the reply at `place` is the first to pass `percent`, if no reply reaches all of it.
    pub(super) fn pass_a_threshold(&mut self, place: usize, percent: u64) -> Option<u64> {
        // Neither of the last two replies may pass it, since the turn may end there.
        let [passing, next, _, ..] = self.exchanges.get(place..)? else {
            return None;
        };
        let most = (passing.spent_before + next.spent_before) / 2 * 100 / percent;
        if passing.spent_before == next.spent_before || self.spent >= most {
            return None;
        }
        // The page does not say whether a person's leave to go on outlasts a crash.
        for later in &mut self.exchanges[place + 1..] {
            if let Some(reply) = later.reply.as_object_mut() {
                reply.retain(|key, value| key != "before" || value != "kill");
            }
        }
        self.pauses += 1;
        Some(most)
    }

    fn marker(&mut self, kind: &str) -> String {
        self.markers += 1;
        format!("MARK-{kind}{}x", self.markers)
    }

    /// Adds a call of the loop.
    fn ask(&mut self, history: &mut History, reply: Value, trouble: Trouble) {
        let mut text =
            json!({"$has": Vec::from_iter(history.shown.iter().chain(&history.summary))});
        if !history.hidden.is_empty() {
            text["$lacks"] = json!(history.hidden);
        }
        let mut request = json!({"text": text, "blocks": 1, "budget": {"$includes": [self.spent]}});
        if let Some(results) = history.results.take() {
            request["results"] = results.into();
        }
        self.exchange(request, reply, trouble);
    }

    fn exchange(&mut self, request: Value, mut reply: Value, trouble: Trouble) {
        let place = self.exchanges.len();
        let usual = [500 + 10 * place as u64, 100];
        let mut tokens = serde_json::from_value(reply["tokens"].take()).unwrap_or(usual);
        match trouble {
            Trouble::Errors(count) => self
                .statuses
                .extend(RETRIED.iter().cycle().skip(place).take(count)),
            Trouble::Pause if reply.get("call").is_some() => {
                (reply["before"], tokens) = ("pause".into(), [0, 0]);
                self.pauses += 1;
            }
            Trouble::Kill => {
                reply["before"] = "kill".into();
                self.statuses.push(200);
            }
            Trouble::None | Trouble::Pause | Trouble::Fallback => {}
        }
        self.statuses.push(if trouble == Trouble::Fallback {
            400
        } else {
            200
        });
        reply["tokens"] = json!(tokens);
        self.exchanges.push(Exchange {
            request,
            reply,
            spent_before: self.spent,
        });
        self.spent += tokens[0] + tokens[1];
    }

    /// A reply has one `submit` and one `task` at most, so a further one is a plain call.
    fn call(&mut self, reply: &Calls, history: &mut History) {
        let (mut calls, mut results, mut shown) = (Vec::new(), Vec::new(), Vec::new());
        let (mut task, mut has_submitted) = (None, false);
        for call in &reply.calls {
            let (call, result) = match call {
                Call::Unknown => (json!({"absent": {}}), None),
                Call::InvalidSubmit if !std::mem::replace(&mut has_submitted, true) => {
                    (json!({"submit": {"artifact": {"title": 7}}}), None)
                }
                Call::Task(replies, trouble) if task.is_none() => {
                    let (instructions, answer) = (self.marker("task"), self.marker("answer"));
                    let call =
                        json!({"task": {"subagent": "tester", "instructions": instructions}});
                    task = Some((replies, *trouble, instructions, answer.clone()));
                    (call, Some(answer))
                }
                _ => {
                    let (call, result) = self.look_up(matches!(call, Call::Fails));
                    (call, Some(result))
                }
            };
            calls.push(call);
            results.push(
                result
                    .as_ref()
                    .map_or(json!({"$not": null}), |marker| json!({"$has": [marker]})),
            );
            shown.extend(result);
        }
        let mut written = json!({"call": calls});
        if reply.has_text {
            written["say"] = "Let me see.".into();
        }
        self.ask(history, written, reply.trouble);
        self.corrections += usize::from(has_submitted);
        history.results = Some(results);
        if let Some((replies, trouble, instructions, answer)) = task {
            let mut own = History::beginning_with(["MARK-tester", &instructions]);
            own.hidden = history.shown.clone();
            replies.iter().for_each(|reply| self.call(reply, &mut own));
            self.ask(&mut own, json!({"say": answer}), trouble);
            history.hidden.extend(own.shown.drain(2..));
            history.results.take_if(|_| !replies.is_empty());
        }
        history.shown.extend(shown);
    }

    /// A call of `lookup` that must run once, and the marker of its result.
    fn look_up(&mut self, fails: bool) -> (Value, String) {
        let (result, arguments) = (self.marker("result"), json!({"n": self.markers}));
        let outcome = if fails { "error" } else { "returns" };
        self.answers
            .push(json!({"args": arguments, outcome: result}));
        self.effects.push(json!({"lookup": arguments}));
        (json!({"lookup": arguments}), result)
    }

    /// No message is kept, so the summary comes at once and replaces all but the opening.
    fn summarise(&mut self, trouble: Trouble, history: &mut History) {
        let ((call, result), summary) = (self.look_up(false), self.marker("summary"));
        let long = json!({"call": [call], "say": "Long.", "pad": 6000, "tokens": [100, 18000]});
        self.ask(history, long, Trouble::None);
        let older = Vec::from_iter(history.shown.drain(2..).chain([result]));
        let reply = json!({"say": summary, "tokens": [18000, 50]});
        self.exchange(json!({"text": {"$has": older}}), reply, trouble);
        history.hidden.extend(older);
        (history.summary, self.has_a_summary) = (Some(summary), true);
    }
}
