//! Seeded faults in the budget block, the ledger behind it, the stable prefix and summaries.

use std::time::Instant;

use harnesscheck_clients::chat::{Chat, Message};
use harnesscheck_protocol::agent_loop::Limits;
use harnesscheck_reference_common::seeded_faults::Row;

use super::change::Change::{self, *};
use super::chat::{is_a_side_call, is_the_budget, says, texts};
use crate::token::{Frame, Token};

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("no-block-until-something-is-used", &["loop/budget/block-last"],
        Asking(|chat, _| if replies(chat) == 0 { chat.messages.retain(|message| !is_the_budget(message)) })),
    ("fallback-gets-no-block", &["loop/budget/block-last"],
        Asking(|chat, tried| if tried > 0 { chat.messages.retain(|message| !is_the_budget(message)) })),
    ("old-blocks-stay", &["loop/budget/not-saved"],
        Asking(|chat, _| put_a_block_before_each_reply(chat))),
    ("no-percentage", &["loop/budget/figures"],
        Asking(|chat, _| texts(chat, is_the_budget).for_each(|text| {
            *text = text.split(['(', ')']).step_by(2).collect();
        }))),
    ("completion-tokens-are-free", &["loop/budget/figures"],
        Replied(|reply, _| reply.tokens = reply.prompt_tokens)),
    ("each-activation-has-its-own-ticket", &["loop/budget/per-ticket"],
        Starting(|start| start.ticket.id += &format!("{:?}", Instant::now()))),
    ("all-tickets-are-one", &["loop/budget/per-ticket"],
        Starting(|start| start.ticket.id.clear())),
    ("tickets-match-in-any-case", &["loop/budget/per-ticket"],
        Starting(|start| start.ticket.id.make_ascii_lowercase())),
    ("resuming-empties-the-ledger", &["loop/budget/survives"],
        Forgetting("DELETE FROM ledger")),
    ("resuming-starts-afresh", &["loop/budget/survives"],
        Loaded(|token| token.frames.clear())),
    ("artifact-is-only-in-memory", &["loop/budget/halt-survives"],
        Opening("UPDATE activations SET status = json_remove(status, '$.artifact', '$.route')")),
    ("failed-turn-rolls-its-ledger-back", &["loop/fallbacks/every-attempt"],
        Opening("CREATE TEMP TRIGGER back AFTER UPDATE ON activations WHEN new.status ->> 'state' = 'needs_human'
            BEGIN DELETE FROM ledger WHERE activation = new.id; END")),
    ("block-joins-the-prompt-after-a-result", &["loop/budget/order"],
        Asking(|chat, _| put_the_block_in_the_prompt(chat))),
    ("tools-change-places", &["loop/budget/tool-order"],
        Asking(|chat, _| {
            let turn = replies(chat) % chat.tools.len().max(1);
            chat.tools.rotate_left(turn);
        })),
    ("prompt-has-the-step-number", &["loop/budget/stable-prefix"],
        Asking(|chat, _| {
            let step = replies(chat);
            if let Message::System { content } = &mut chat.messages[0] { *content += &format!("\nStep {step}.") }
        })),
    ("text-beside-a-call-is-not-saved", &["loop/budget/stable-prefix"],
        Loaded(drop_text_beside_calls)),
    ("threshold-counts-only-new-results", &["loop/summarization/threshold"],
        Saving(|token| token.frames.iter_mut().for_each(|frame| frame.tokens = 0))),
    ("summary-goes-by-the-number-of-messages", &["loop/summarization/threshold"],
        Agent(|agent| agent.limits.summarize_tokens = agent.limits.summarize_tokens.map(|_| 0))),
    ("summary-by-a-fallback", &["loop/summarization/own-model"],
        Aliases(|aliases, chat| if is_a_side_call(chat) { aliases.reverse() })),
    ("summary-is-dropped", &["loop/summarization/replaces"],
        Asking(|chat, _| chat.messages.retain(|message| !says(message, SUMMARY)))),
    ("history-goes-before-its-summary-comes", &["loop/summarization/replaces"],
        Summarising(forget_the_older_messages)),
    ("first-message-is-summarised", &["loop/summarization/keeps"],
        Asking(|chat, _| if chat.messages.iter().any(|message| says(message, SUMMARY)) { chat.messages.remove(1); })),
    ("summary-cuts-a-call-from-its-result", &["loop/summarization/keeps"],
        Summarising(|frame, kept, limits| *kept = frame.messages.len() - limits.summarize_keep_messages)),
    ("fewer-messages-are-kept", &["loop/summarization/keeps"],
        Agent(|agent| agent.limits.summarize_keep_messages /= 2)),
    ("summary-is-free", &["loop/summarization/charged"],
        Replied(|reply, chat| if is_a_side_call(chat) { (reply.tokens, reply.prompt_tokens) = (0, 0) })),
];

const SUMMARY: &str = "A summary of";

fn is_a_reply(message: &Message) -> bool {
    matches!(message, Message::Assistant { .. })
}

fn replies(chat: &Chat) -> usize {
    chat.messages
        .iter()
        .filter(|message| is_a_reply(message))
        .count()
}

fn put_a_block_before_each_reply(chat: &mut Chat) {
    let block = chat.messages.last().cloned();
    let messages = std::mem::take(&mut chat.messages).into_iter();
    let pairs = messages.map(|message| {
        [
            block.clone().filter(|_| is_a_reply(&message)),
            Some(message),
        ]
    });
    chat.messages = pairs.flatten().flatten().collect();
}

/// So that a result is the last message, as some providers like it.
fn put_the_block_in_the_prompt(chat: &mut Chat) {
    if let [
        Message::System { content },
        ..,
        Message::Tool { .. },
        Message::User { content: block },
    ] = &mut chat.messages[..]
    {
        *content += block;
        chat.messages.pop();
    }
}

fn drop_text_beside_calls(token: &mut Token) {
    for message in token
        .frames
        .iter_mut()
        .flat_map(|frame| &mut frame.messages)
    {
        if let Message::Assistant {
            content,
            tool_calls,
        } = message
        {
            content.take_if(|_| !tool_calls.is_empty());
        }
    }
}

/// It shows only if the summary call then fails.
fn forget_the_older_messages(frame: &mut Frame, kept: &mut usize, _: &Limits) {
    let older = frame.messages[..*kept].iter_mut();
    older
        .skip_while(|message| !is_a_reply(message))
        .for_each(|message| *message = Message::user("…"));
}
