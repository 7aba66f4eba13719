//! Running a cartridge's loop on one task (§9.2).

use std::panic::resume_unwind;
use std::thread;

use harnesscheck_clients::Endpoint;
use harnesscheck_clients::chat::{self, Chat, Message, ToolCall};
use harnesscheck_protocol::acx::{Ran, Run};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::handshake::Session;
use super::policy::{Action, Limits, MissionRule, Policy, When};
use crate::documents::policy::Overlay;
use crate::paths::{OVERLAY, POLICY};
use crate::{Error, Host, Tool};

const SIGNALS: &str = "To end or to pause, answer with only {\"signal\": NAME}, \
    where NAME is completed, pr_ready, blocked, needs_input or stop.";

struct LoopRun {
    policy: Policy,
    session: Session,
    model: chat::Client,
    chat: Chat,
    turns: u64,
    tokens: u64,
    failed_verifications: u64,
    /// What the last verification found wrong.
    blockers: Vec<String>,
    reports: Vec<Value>,
}

impl Tool {
    /// Makes the handshake and, unless the host must refuse, runs the loop to its end.
    pub fn run(self, run: &Run, host: &Host) -> Result<Ran, Error> {
        let agent = self.open_agent(&run.cartridge, host)?;
        let mut session = self.negotiate(&agent, &run.host)?;
        if session.unmet.any_failure() {
            return Err(session.unmet.refusal());
        }
        let mut policy: Policy = self.read_as(agent.document(POLICY)?)?;
        let overlay: Overlay<MissionRule> = self.read_as(agent.document(OVERLAY)?)?;
        policy.rules.extend(overlay.rules);
        // §9.5: the cartridge's budget is only a default.
        if let Some(path) = &run.limits {
            policy.budget = Some(Limits::read(path)?);
        }
        if let Some(timeout) = policy.budget.as_ref().and_then(Limits::command_timeout) {
            session.server.set_timeout(timeout);
        }

        let mut system_prompt = format!("You are {}.\n\nRules:\n", agent.name());
        for rule in &policy.rules {
            system_prompt += &format!("- {}: when {}, {}\n", rule.title, rule.trigger, rule.action);
        }
        system_prompt += "\nSkills:\n";
        for skill in &agent.inspection.skills {
            system_prompt += &format!("- {}: {}\n", skill.name, skill.description);
        }
        system_prompt += &format!("\n{SIGNALS}");
        let mut tools = Vec::from_iter(session.bound.values().cloned());
        for tool in &mut tools {
            tool.name = chat::Tool::lawful_name(&tool.name);
        }
        tools.sort_by(|one, other| one.name.cmp(&other.name));
        tools.dedup_by(|one, other| one.name == other.name);
        let endpoint = Endpoint::new(&run.model.base_url, &run.model.api_key);
        let mut loop_run = LoopRun {
            model: chat::Client::new(endpoint, &run.model.name, self.wire),
            chat: Chat {
                messages: vec![Message::system(system_prompt), Message::user(&run.task)],
                tools,
            },
            policy,
            session,
            turns: 0,
            tokens: 0,
            failed_verifications: 0,
            blockers: Vec::new(),
            reports: Vec::new(),
        };
        let ended_by = json!(loop_run.run_cycle()?).as_str().map(String::from);
        Ok(Ran {
            ended_by,
            reports: Some(loop_run.reports),
        })
    }
}

impl LoopRun {
    fn run_cycle(&mut self) -> Result<When, Error> {
        let mut cycle = self.policy.r#loop.cycle.clone();
        let verifies = cycle.iter().any(|phase| phase == "verify");
        // A cycle in which the model has no turn could never end.
        if cycle.iter().all(|phase| phase == "verify") {
            cycle.insert(0, "act".into());
        }
        let mut phases = cycle.iter().cycle();
        while let Some(phase) = phases.next() {
            let mut event = match &**phase {
                "verify" => self.verify(None)?,
                phase => self.take_turn(phase)?,
            };
            if verifies && matches!(event, Some(When::Completed | When::PrReady)) {
                phases.find(|phase| *phase == "verify");
                event = self.verify(event)?;
            }
            let Some(when) = event else { continue };
            let action = self.policy.r#loop.action(when);
            let goes_on = action == Action::ReportContinue && !when.is_a_limit();
            self.report(when, action, goes_on);
            if !goes_on {
                return Ok(when);
            }
        }
        Ok(When::MaxTurns)
    }

    /// One request, and the calls that it asks for.
    fn take_turn(&mut self, phase: &str) -> Result<Option<When>, Error> {
        let budget = self.policy.budget.as_ref();
        if budget.is_some_and(|limits| !limits.allow_more_than(self.tokens)) {
            return Ok(Some(When::BudgetExhausted));
        } else if self.turns >= self.policy.r#loop.max_turns {
            return Ok(Some(When::MaxTurns));
        }
        self.chat
            .messages
            .push(Message::user(format!("The phase is now {phase}.")));
        let reply = self.model.complete(&self.chat)?;
        (self.turns, self.tokens) = (self.turns + 1, self.tokens.saturating_add(reply.tokens));
        let signal = reply.text.as_deref().and_then(signal_in);
        self.chat.messages.push(Message::Assistant {
            content: reply.text,
            tool_calls: reply.tool_calls.clone(),
        });
        let budget = self.policy.budget.as_ref();
        for calls in reply
            .tool_calls
            .chunks(budget.map_or(1, Limits::calls_at_once))
        {
            let results = thread::scope(|scope| {
                let running =
                    Vec::from_iter(calls.iter().map(|call| scope.spawn(|| self.answer(call))));
                let ended = running.into_iter().map(|call| call.join());
                Vec::from_iter(
                    ended.map(|result| result.unwrap_or_else(|panic| resume_unwind(panic))),
                )
            });
            self.chat.messages.extend(results);
        }
        Ok(signal)
    }

    /// Makes a call that the model asked for, if its tool is bound to a role.
    fn answer(&self, ToolCall { id, function }: &ToolCall) -> Message {
        let mut bound = self.session.bound.values().map(|tool| &tool.name);
        let tool = bound.find(|name| chat::Tool::lawful_name(name) == function.name);
        let content = match (tool, serde_json::from_str(&function.arguments)) {
            (Some(name), Ok(arguments)) => json!(self.call(name, &arguments)).to_string(),
            _ => "That is no offered tool with an object of arguments.".into(),
        };
        Message::Tool {
            tool_call_id: id.clone(),
            content,
        }
    }

    /// A call that gets no answer, as when its time is up, has failed like any other.
    fn call(&self, tool: &str, arguments: &Map<String, Value>) -> Result<Value, String> {
        let answer = self.session.server.call_tool(tool, arguments, &json!({}));
        answer.unwrap_or_else(|cause| Err(cause.to_string()))
    }

    /// Runs the commands, and gives what becomes of the model's `claim`.
    fn verify(&mut self, claim: Option<When>) -> Result<Option<When>, Error> {
        let verification = &self.policy.r#loop.verification;
        self.blockers.clear();
        let bound = self.session.bound.get("acx:execute");
        let tool = bound.map_or("", |tool| &tool.name);
        for command in &verification.commands {
            let arguments = Map::from_iter([("command".to_owned(), json!(command))]);
            if let Err(why) = self.call(tool, &arguments) {
                self.blockers.push(format!("{command}: {why}"));
            }
        }
        if self.blockers.is_empty() {
            return Ok(claim);
        }
        let content = format!(
            "Verification failed ({}):\n{}",
            verification.pass_intent,
            self.blockers.join("\n")
        );
        self.chat.messages.push(Message::User { content });
        self.failed_verifications += 1;
        Ok(match verification.block_on_failure {
            Some(false) => claim,
            _ => verification
                .max_attempts
                .filter(|most| self.failed_verifications >= *most)
                .map(|_| When::Blocked),
        })
    }

    fn report(&mut self, when: When, action: Action, goes_on: bool) {
        let outcome = match when {
            _ if goes_on => "progressed",
            When::Completed => "completed",
            When::PrReady => "handoff",
            When::Blocked | When::GuardrailStop => "blocked",
            When::NeedsInput => "needs-input",
            When::MaxTurns | When::BudgetExhausted => "progressed",
        };
        // The host has no measure of quality or confidence, and invents none.
        self.reports.push(json!({
            "outcome": outcome,
            "quality": null,
            "confidence": null,
            "artifacts": [],
            "learnings": [],
            "blockers": self.blockers,
            "nextAction": null,
            "recommendedFollowUp": null,
            "userAttentionRequired": action == Action::AwaitHuman,
        }));
    }
}

/// Reads the answer that [`SIGNALS`] asks for. Only the host can say that a limit is reached.
fn signal_in(text: &str) -> Option<When> {
    let object: Map<String, Value> = serde_json::from_str(text).ok()?;
    let signal = When::deserialize(object.get("signal")?).ok()?;
    (!signal.is_a_limit()).then_some(signal)
}
