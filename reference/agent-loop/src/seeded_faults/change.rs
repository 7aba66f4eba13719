//! The kinds of change that a seeded fault makes.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use harnesscheck_clients::Error;
use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::agent_loop::{
    AgentSpec, Await, Choose, Configure, Entry, Limits, Resume, Start, Status,
};
use harnesscheck_protocol::rpc::{Message, Request};
use harnesscheck_reference_common::lock;
use harnesscheck_reference_common::seeded_faults::{edit_params, edit_result};
use serde_json::Value;

use super::project::agents;
use crate::halt::CallFailure;
use crate::hooks::Hooks;
use crate::store::Store;
use crate::token::{Frame, Operation, Session, Token};

/// The first seven are around the engine, and the rest are its [`Hooks`].
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Project(fn(&mut Configure)),
    Agent(fn(&mut AgentSpec)),
    Starting(fn(&mut Start)),
    Resuming(fn(&mut Resume)),
    /// SQL that is run before each resume.
    Forgetting(&'static str),
    /// SQL that is run when the engine is opened.
    Opening(&'static str),
    Outcome(fn(&mut Status)),
    Aliases(fn(&mut Vec<&str>, &Chat)),
    Asking(fn(&mut Chat, usize)),
    Answered(fn(&mut Result<Reply, Error>)),
    Replied(fn(&mut Reply, &Chat)),
    Failed(fn(&mut CallFailure)),
    Waiting(fn(Duration) -> Duration),
    Routing(fn(&mut Vec<String>, &mut Choose)),
    Summarising(fn(&mut Frame, &mut usize, &Limits)),
    Entries(fn(&mut Vec<Entry>)),
    Saving(fn(&mut Token)),
    Loaded(fn(&mut Token)),
    ToAgent(fn(&mut Message)),
    FromAgent(fn(&mut Message)),
    Questioned(fn(&mut Session, &Operation)),
    Diffing(fn(&mut BTreeSet<&String>, &Path)),
}

impl Change {
    pub(crate) fn before(self, request: &Request, store: Option<&Store>) -> Request {
        let mut request = request.clone();
        match self {
            Self::Project(change) => edit_params(&mut request, change),
            Self::Agent(change) => edit_params(&mut request, |project: &mut Configure| {
                agents(&mut project.manifests).for_each(change)
            }),
            Self::Starting(change) => edit_params(&mut request, change),
            Self::Resuming(change) => edit_params(&mut request, change),
            Self::Forgetting(sql) if request.method == Resume::NAME => execute(store, sql),
            _ => {}
        }
        request
    }

    pub(crate) fn hooks(self) -> Hooks {
        let mut hooks = Hooks::NONE;
        match self {
            Self::Aliases(change) => hooks.aliases = change,
            Self::Asking(change) => hooks.request = change,
            Self::Answered(change) => hooks.answer = change,
            Self::Replied(change) => hooks.reply = change,
            Self::Failed(change) => hooks.failure = change,
            Self::Waiting(change) => hooks.wait = change,
            Self::Routing(change) => hooks.route = change,
            Self::Summarising(change) => hooks.summary = change,
            Self::Entries(change) => hooks.entries = change,
            Self::Saving(change) => hooks.saving = change,
            Self::Loaded(change) => hooks.token = change,
            Self::ToAgent(change) => hooks.to_agent = change,
            Self::FromAgent(change) => hooks.from_agent = change,
            Self::Questioned(change) => hooks.question = change,
            Self::Diffing(change) => hooks.diff = change,
            _ => {}
        }
        hooks
    }

    pub(crate) fn after(
        self,
        request: &Request,
        mut result: Value,
        store: Option<&Store>,
    ) -> Value {
        match self {
            Self::Outcome(change) => {
                edit_result::<Await>(request, &mut result, |_, status| change(status))
            }
            Self::Opening(sql) if request.method == Configure::NAME => execute(store, sql),
            _ => {}
        }
        result
    }
}

/// A statement that is wrong changes nothing, and so its fault survives.
fn execute(store: Option<&Store>, sql: &str) {
    drop(store.map(|store| lock(&store.0).execute_batch(sql)));
}
