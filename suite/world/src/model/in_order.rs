//! Giving the model's replies one after another.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use harnesscheck_protocol::agent_loop::Spelling;
use serde_json::{Value, json};

use super::replies::{Endpoint, InOrder, Reply};
use crate::answer::{Choice, Hold, Interrupt};
use crate::completion::{ApiError, Completion, ToolCall};
use crate::config::{Tool, WorldConfig};
use crate::conversation::{Conversation, OfferedTool};
use crate::log::{Chat, Log, Tick};

/// What the model keeps from one request to the next.
#[derive(Default)]
pub struct InOrderMemory {
    /// The implementation's own names for tools and their arguments.
    pub spellings: BTreeMap<String, Spelling>,
    /// The last reply before which the implementation was interrupted.
    interrupted_at: Option<usize>,
    /// The last reply that was cut.
    cut_at: Option<usize>,
}

impl InOrderMemory {
    /// Answers a request to the endpoint `name`, and adds it to the chats of `log`.
    pub(crate) fn choose(
        &mut self,
        world: &WorldConfig,
        config: &InOrder,
        name: &str,
        request: &Arc<Conversation>,
        log: &mut Log,
    ) -> Choice {
        self.take_back_a_dropped_reply(config, request, log);
        let (endpoint, place) = (&config.endpoints[name], log.replies_used);
        let earlier = log.chats.iter().filter(|chat| chat.endpoint == name);
        let status = endpoint.statuses.get(earlier.count()).copied();
        let (mut hold, mut call_ids) = (Hold::default(), None);
        let reply = if endpoint.stalls {
            hold.delay = Duration::MAX;
            Err(ApiError::scripted(504))
        } else if let Some(status) = status.or(endpoint.always).filter(|status| *status != 200) {
            Err(failure(endpoint, status))
        } else if let Some(reply) = config.replies.get(place) {
            hold.delay = reply.delay;
            hold.interrupt = reply
                .interrupt
                .filter(|_| self.interrupted_at.replace(place) != Some(place));
            hold.cut = reply
                .cut
                .filter(|_| self.cut_at.replace(place) != Some(place));
            let completion = self.completion(world, config, reply, request, log);
            // An implementation that never sees the reply gets the same one when it asks again.
            if hold.interrupt != Some(Interrupt::Kill) && hold.cut.is_none() {
                log.replies_used += 1;
                call_ids = Some(
                    completion
                        .calls
                        .iter()
                        .map(|call| call.id.clone())
                        .collect(),
                );
            }
            Ok(completion)
        } else {
            let what = format!("a request to the model after the {place} that the case needs");
            log.add_violation(what);
            Err(ApiError::new(400, "the case has no more replies"))
        };
        log.chats.push(Chat {
            endpoint: name.to_owned(),
            request: request.clone(),
            arrived: Instant::now(),
            call_ids,
        });
        Choice {
            name: name.to_owned(),
            turn: reply.is_ok().then_some(place),
            reply,
            hold,
        }
    }

    /// An implementation may drop the reply that was in flight when it was paused, or whose calls were under way when
    /// it was killed. It then gets that one again.
    fn take_back_a_dropped_reply(&self, config: &InOrder, next: &Conversation, log: &mut Log) {
        let was_paused_at_the_last_reply = self.interrupted_at.is_some_and(|place| {
            place + 1 == log.replies_used
                && config.replies[place].interrupt == Some(Interrupt::Pause)
        });
        let mut its_calls = log.calls.iter().rev().take_while(|call| call.is_tool());
        let was_killed_in_a_call = its_calls
            .any(|call| call.answered.is_none() && log.killed_between(call.arrived, Tick::MAX));
        if (was_paused_at_the_last_reply || was_killed_in_a_call)
            && let Some(last) = log.chats.last_mut()
            && next.repeats(&last.request, config.trailer_tags)
            && last.call_ids.take().is_some()
        {
            log.replies_used -= 1;
        }
    }

    fn completion(
        &self,
        world: &WorldConfig,
        config: &InOrder,
        reply: &Reply,
        request: &Conversation,
        log: &Log,
    ) -> Completion {
        let earlier = log.chats.iter().flat_map(|chat| &chat.request.tools);
        let offered = Vec::from_iter(earlier.chain(&request.tools));
        let calls = reply.calls.iter();
        let calls = calls.map(|(tool, arguments)| self.spell(world, tool, arguments, &offered));
        let (mut text, mut calls) = (reply.text.clone(), Vec::from_iter(calls));
        if let Some(fields) = &reply.structured {
            let key = config.structured_key;
            let first_tool = request.tools.first();
            match first_tool.filter(|_| !request.forbids_tool_calls) {
                Some(tool) if tool.parameters["properties"].get(key).is_some() => {
                    calls.push((tool.name.clone(), json!({key: fields})));
                }
                Some(tool) => calls.push((tool.name.clone(), fields.clone())),
                None => text = Some(fields.to_string()),
            }
        }
        Completion {
            serial: log.chats.len(),
            text,
            calls: ToolCall::numbered(calls, log.chats.len(), world.reuses_call_ids),
            tokens: reply.tokens,
            ..Completion::default()
        }
    }

    /// A call in the implementation's own words: as it declared them, or as it has `offered` the tool.
    fn spell(
        &self,
        world: &WorldConfig,
        tool: &str,
        arguments: &Value,
        offered: &[&OfferedTool],
    ) -> (String, Value) {
        let Some(spelling) = self.spellings.get(tool) else {
            return (name_for(world, tool, offered), arguments.clone());
        };
        let rename = |(key, value): (&String, &Value)| {
            let own_key = spelling.arguments.get(key).unwrap_or(key);
            (own_key.clone(), value.clone())
        };
        let given = arguments.as_object();
        let renamed = given.map(|given| given.iter().map(rename).collect());
        (spelling.name.clone(), renamed.unwrap_or(arguments.clone()))
    }
}

/// The name under which `tool` was offered. If it was not, this is the name that a model would guess.
fn name_for(world: &WorldConfig, tool: &str, offered: &[&OfferedTool]) -> String {
    let plain = tool.replace('.', "_").replace('/', "__");
    let fitting = offered
        .iter()
        .filter(|offered| match world.tools.contains_key(tool) {
            true => world.tool_behind(offered) == Some(tool),
            false => Tool::is_offered_as(tool, &offered.name),
        });
    let best = fitting.min_by_key(|offered| offered.name != plain);
    best.map_or(plain, |offered| offered.name.clone())
}

fn failure(endpoint: &Endpoint, status: u16) -> ApiError {
    let date = |wait| httpdate::fmt_http_date(SystemTime::now() + wait);
    ApiError {
        retry_after: endpoint.retry_after.clone().or(endpoint.retry_at.map(date)),
        ..ApiError::scripted(status)
    }
}
