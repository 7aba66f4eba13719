//! The `basic` and `deep` harnesses: model call, tool calls and their results, until `submit`.

mod summary;
mod toolbox;

use std::convert::Infallible;

use harnesscheck_clients::chat::{Chat, Message, ToolCall};
use harnesscheck_protocol::agent_loop::EntryKind;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::config::Role;
use crate::halt::Halt;
use crate::token::{Frame, Todo};
use crate::turn::Turn;
use toolbox::{Action, Toolbox};

#[derive(Deserialize)]
struct Submission {
    artifact: Value,
    route: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Plan {
    todos: Vec<Todo>,
}

#[derive(Deserialize)]
struct Task {
    subagent: String,
    instructions: String,
}

pub(crate) fn run(turn: &mut Turn<'_>) -> Result<Infallible, Halt> {
    if turn.token.frames.is_empty() {
        let frame = Frame::new(None, &turn.agent.role.prompt, turn.task_message());
        turn.token.frames.push(frame);
    }
    let (agent, mut toolbox) = (turn.agent, Toolbox::open(turn)?);
    loop {
        turn.check_for_a_pause()?;
        let subagent = turn.frame().subagent.clone();
        let role = subagent
            .as_ref()
            .map_or(Some(&agent.role), |name| agent.subagents.get(name));
        let role = role.ok_or(Halt::failed("its subagent is no longer configured"))?;
        toolbox.offer(role, subagent.is_none());
        match turn.frame().pending().cloned() {
            Some(call) => turn.use_tool(&toolbox, &call)?,
            None if turn.summarise(role)? => {}
            None => turn.ask(&toolbox, role)?,
        }
        turn.commit()?;
    }
}

fn parse<T: DeserializeOwned>(call: &ToolCall) -> Result<T, String> {
    serde_json::from_str(&call.function.arguments)
        .map_err(|cause| format!("the arguments are wrong: {cause}"))
}

impl Turn<'_> {
    fn frame(&mut self) -> &mut Frame {
        self.token
            .frames
            .last_mut()
            .expect("the agent's own frame is never popped")
    }

    fn ask(&mut self, toolbox: &Toolbox, role: &Role) -> Result<(), Halt> {
        let (mut volatile, is_the_agent) =
            (self.budget()?.block(), self.frame().subagent.is_none());
        if is_the_agent && !self.token.is_plan_shown && !self.token.todos.is_empty() {
            volatile += &format!("\n<todos>\n{}\n</todos>", json!(self.token.todos));
        }
        let mut messages = self.frame().messages.clone();
        messages.push(Message::User { content: volatile });
        let tools = toolbox.offered();
        let reply = self.call_model(&role.model, &Chat { messages, tools })?;
        self.token.is_plan_shown |= is_the_agent;
        let (frame, is_prose) = (self.frame(), reply.tool_calls.is_empty());
        (frame.tokens, frame.is_summarised) = (reply.tokens, false);
        let content = reply.text.or(is_prose.then(String::new));
        frame.messages.push(Message::Assistant {
            content: content.clone(),
            tool_calls: reply.tool_calls,
        });
        if is_prose && is_the_agent {
            frame
                .messages
                .push(Message::user("Call a tool, or finish by calling submit."));
            return self.count_a_correction("the model called no tool");
        } else if is_prose {
            self.token.frames.pop();
            self.frame().answer(content.unwrap_or_default());
        }
        Ok(())
    }

    fn use_tool(&mut self, toolbox: &Toolbox, call: &ToolCall) -> Result<(), Halt> {
        let result = match toolbox.find(&call.function.name) {
            None => Err("there is no such tool".into()),
            Some(Action::Submit) => return self.submit(call),
            Some(Action::Plan) => parse(call)
                .map(|Plan { todos }| (self.token.todos, self.token.is_plan_shown) = (todos, false))
                .map(|()| "The plan is kept.".into()),
            Some(Action::Task) => match parse(call).and_then(|task| self.sub_turn(task)) {
                Ok(frame) => {
                    self.token.frames.push(frame);
                    return Ok(());
                }
                Err(why) => Err(why),
            },
            Some(Action::Workspace(tool)) => parse(call).and_then(|given| {
                tool.call(&self.config.project, &given)
                    .map_err(|cause| cause.to_string())
            }),
            Some(Action::Mcp { server, name }) => parse(call).and_then(|given| {
                let value = server
                    .call_tool(name, &given, &json!({}))
                    .map_err(|cause| cause.to_string())??;
                Ok(value
                    .as_str()
                    .map_or_else(|| value.to_string(), String::from))
            }),
        };
        self.charge(EntryKind::ToolCall, 0.0);
        self.frame()
            .answer(result.unwrap_or_else(|why| format!("Error: {why}")));
        Ok(())
    }

    fn sub_turn(&self, task: Task) -> Result<Frame, String> {
        let name = task.subagent;
        let role = self.agent.subagents.get(&name);
        let role = role.ok_or(format!("there is no subagent {name:?}"))?;
        Ok(Frame::new(Some(name), &role.prompt, task.instructions))
    }

    fn submit(&mut self, call: &ToolCall) -> Result<(), Halt> {
        let why = match parse(call) {
            Ok(Submission { artifact, route }) => {
                let mut route = route.unwrap_or_default();
                let mut seen = std::collections::BTreeSet::new();
                route.retain(|target| seen.insert(target.clone()));
                self.complete(artifact, route)?
            }
            Err(why) => why,
        };
        self.frame()
            .answer(format!("Error: {why}. Call submit again."));
        self.count_a_correction(&why)
    }
}
