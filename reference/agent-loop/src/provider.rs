//! One model call: the provider's own retries, and then each fallback.

use std::thread::sleep;
use std::time::{Duration, Instant};

use harnesscheck_clients::chat::{Chat, Client, Message, Reply};
use harnesscheck_clients::{Endpoint, Error};
use harnesscheck_protocol::agent_loop::{Entry, EntryKind, ModelSpec};
use serde_json::Value;

use crate::halt::{CallFailure, Halt, TICK};
use crate::sandbox;
use crate::turn::Turn;

/// In seconds, before each retry.
const BACKOFF: [u64; 3] = [1, 2, 4];
const LONGEST_WAIT: Duration = Duration::from_secs(30);

impl Turn<'_> {
    /// The reply is charged with the next commit, so the caller puts it in the token first.
    pub(crate) fn call_model(&mut self, alias: &str, chat: &Chat) -> Result<Reply, Halt> {
        let (models, mut errors) = (&self.config.models, Vec::new());
        let mut aliases = vec![alias];
        aliases.extend(models[alias].fallbacks.iter().map(String::as_str));
        (self.hooks.aliases)(&mut aliases, chat);
        for alias in aliases {
            let mut chat = chat.clone();
            (self.hooks.request)(&mut chat, errors.len());
            let mut failure = match self.attempt(alias, &models[alias], &chat) {
                Ok(reply) => return Ok(reply),
                Err(failure) => failure,
            };
            (self.hooks.failure)(&mut failure);
            match failure {
                CallFailure::Verdict(halt) => return Err(halt),
                CallFailure::Error(why) => errors.push(format!("{alias}: {why}")),
            }
            self.commit()?;
        }
        Err(Halt::failed(errors.join("; ")))
    }

    /// One call with no tools, outside any conversation.
    pub(crate) fn ask_once(
        &mut self,
        alias: &str,
        instruction: &str,
        input: &Value,
    ) -> Result<String, Halt> {
        let messages = vec![
            Message::system(instruction),
            Message::user(input.to_string()),
            Message::user(self.budget()?.block()),
        ];
        let tools = Vec::new();
        let reply = self.call_model(alias, &Chat { messages, tools })?;
        Ok(reply.text.unwrap_or_default())
    }

    fn attempt(
        &mut self,
        alias: &str,
        model: &ModelSpec,
        chat: &Chat,
    ) -> Result<Reply, CallFailure> {
        self.may_spend().map_err(CallFailure::Verdict)?;
        let key = model.api_key_env.as_ref().map(|name| {
            sandbox::variable(&self.config.project, name)
                .ok_or(CallFailure::Error(format!("{name} is not set")))
        });
        let (url, key) = (&model.base_url, key.transpose()?.unwrap_or_default());
        let endpoint = match model.read_timeout_seconds {
            Some(seconds) => Endpoint::with_timeout(url, key, Duration::from_secs(seconds)),
            None => Endpoint::new(url, key),
        };
        let answer = self.retry(&Client::new(endpoint, &model.model, self.config.wire), chat);
        let (tokens, read) = answer
            .as_ref()
            .map_or((0, 0), |reply| (reply.tokens, reply.prompt_tokens));
        let prices = model.usd_per_million_tokens;
        let cost_usd =
            (read as f64 * prices.input + tokens.saturating_sub(read) as f64 * prices.output) / 1e6;
        self.entries.push(Entry {
            kind: EntryKind::ModelCall,
            model: Some(alias.to_owned()),
            tokens,
            cost_usd,
        });
        answer
    }

    fn retry(&self, client: &Client, chat: &Chat) -> Result<Reply, CallFailure> {
        let mut backoff = BACKOFF.into_iter().map(Duration::from_secs);
        loop {
            let mut answer = client.complete(chat);
            (self.hooks.answer)(&mut answer);
            let wait = match (answer, backoff.next()) {
                (Ok(mut reply), _) => {
                    (self.hooks.reply)(&mut reply, chat);
                    return Ok(reply);
                }
                (Err(Error::Unreachable(_)), Some(wait)) => wait,
                (
                    Err(Error::Status {
                        status: 429 | 500 | 502..=504,
                        retry_after,
                        ..
                    }),
                    Some(wait),
                ) => retry_after.unwrap_or(wait),
                // A request that timed out may have been billed.
                (Err(error), _) => return Err(CallFailure::Error(error.to_string())),
            };
            let until = Instant::now() + (self.hooks.wait)(wait.min(LONGEST_WAIT));
            while Instant::now() < until && self.check_for_a_pause().is_ok() {
                sleep(TICK);
            }
            self.check_for_a_pause().map_err(CallFailure::Verdict)?;
        }
    }
}
