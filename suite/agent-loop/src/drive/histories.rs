//! What the requests of one activation show when they are read together. Each request comes with its number, from 1.

use harnesscheck_world::{Chat, Conversation};

use super::requests::BUDGET_TAGS;

/// Each request that is the first with a result of some reply, and lacks the result of another call of that reply.
pub(super) fn missing_results(chats: &[(usize, &Chat)]) -> Vec<(usize, String)> {
    let mut missing = Vec::new();
    for (at, (_, chat)) in chats.iter().enumerate() {
        let ids = chat.call_ids.as_deref().unwrap_or_default();
        let mut later = chats[at + 1..].iter();
        if let Some((number, later)) =
            later.find(|(_, later)| ids.iter().any(|id| has_result(&later.request, id)))
        {
            let lacking = ids.iter().filter(|id| !has_result(&later.request, id));
            missing.extend(lacking.map(|id| (*number, id.clone())));
        }
    }
    missing
}

fn has_result(request: &Conversation, id: &str) -> bool {
    let mut messages = request.messages.iter();
    messages.any(|message| message.answers.as_deref() == Some(id))
}

/// Each of the agent's own requests that does not begin as the one before it does. Those offer the tool `submit`.
pub(super) fn changed_prefixes(chats: &[(usize, &Chat)], submit: &str) -> Vec<usize> {
    let requests = chats.iter().map(|(number, chat)| (*number, &*chat.request));
    let own = Vec::from_iter(
        requests.filter(|(_, request)| request.tools.iter().any(|tool| tool.name == submit)),
    );
    let changed = own.array_windows().filter(|[(_, earlier), (_, later)]| {
        later.tools_as_sent != earlier.tools_as_sent || !later.extends(earlier, BUDGET_TAGS)
    });
    changed.map(|[_, (number, _)]| *number).collect()
}
