//! What is drawn at random for one conversation. In each list of alternatives, the simplest comes first.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::{bool, option};

#[derive(Debug, Clone)]
pub(crate) struct Choices {
    pub(super) rounds: Vec<Round>,
    pub(super) ending: Ending,
    /// What happens at the request for the last reply.
    pub(super) last_trouble: Trouble,
    /// Which of the replies passes the budget's threshold, if it can.
    pub(super) threshold: Option<usize>,
    pub(super) reuses_call_ids: bool,
    /// The engine is restarted at the end.
    pub(super) is_read_back: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Round {
    Calls(Calls),
    /// A reply with no call.
    Prose(Trouble),
    /// A reply so long that a summary follows, and what happens at the request for that summary.
    Long(Trouble),
}

/// One reply, with calls.
#[derive(Debug, Clone)]
pub(super) struct Calls {
    pub(super) calls: Vec<Call>,
    pub(super) has_text: bool,
    pub(super) trouble: Trouble,
}

#[derive(Debug, Clone)]
pub(super) enum Call {
    Works,
    Fails,
    /// Of a tool that is not offered.
    Unknown,
    InvalidSubmit,
    /// The subagent's replies, and what happens at the request for its answer.
    Task(Vec<Calls>, Trouble),
}

/// What happens when a reply is first asked for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Trouble {
    None,
    /// The provider fails this often, in a way that is retried.
    Errors(usize),
    Fallback,
    Pause,
    Kill,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Completed,
    OutOfCorrections,
    AtTheLimit,
}

pub(super) fn choices(has_tasks: bool) -> impl Strategy<Value = Choices> {
    let task = (vec(calls(tool_call()), 0..3), trouble())
        .prop_map(|(replies, trouble)| Call::Task(replies, trouble));
    let mut kinds = vec![
        (6, tool_call().boxed()),
        (1, Just(Call::InvalidSubmit).boxed()),
    ];
    kinds.extend(has_tasks.then(|| (3, task.boxed())));
    let round = prop_oneof![
        8 => calls(proptest::strategy::Union::new_weighted(kinds)).prop_map(Round::Calls),
        1 => trouble().prop_map(Round::Prose),
        1 => trouble().prop_map(Round::Long),
    ];
    let ending = prop_oneof![
        4 => Just(Ending::Completed),
        1 => Just(Ending::OutOfCorrections),
        1 => Just(Ending::AtTheLimit),
    ];
    let rarely = || bool::weighted(0.2);
    let all = (
        vec(round, 0..6),
        ending,
        trouble(),
        option::weighted(0.3, 0..8_usize),
        rarely(),
        rarely(),
    );
    all.prop_map(
        |(rounds, ending, last_trouble, threshold, reuses_call_ids, is_read_back)| Choices {
            rounds,
            ending,
            last_trouble,
            threshold,
            reuses_call_ids,
            is_read_back,
        },
    )
}

fn calls(call: impl Strategy<Value = Call>) -> impl Strategy<Value = Calls> {
    let all = (vec(call, 1..5), bool::weighted(0.3), trouble());
    all.prop_map(|(calls, has_text, trouble)| Calls {
        calls,
        has_text,
        trouble,
    })
}

fn tool_call() -> impl Strategy<Value = Call> {
    prop_oneof![5 => Just(Call::Works), 1 => Just(Call::Fails), 1 => Just(Call::Unknown)]
}

fn trouble() -> impl Strategy<Value = Trouble> {
    prop_oneof![
        10 => Just(Trouble::None),
        2 => (1..=3_usize).prop_map(Trouble::Errors),
        1 => Just(Trouble::Fallback),
        1 => Just(Trouble::Pause),
        3 => Just(Trouble::Kill),
    ]
}
