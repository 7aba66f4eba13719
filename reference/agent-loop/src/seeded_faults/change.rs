//! The kinds of change that a seeded fault makes.

use std::time::Duration;

use harnesscheck_clients::Error;
use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::agent_loop::{
    AgentSpec, Await, Configure, Entry, Manifest, Resume, Start, Status,
};
use harnesscheck_protocol::rpc::{Message, Request};
use harnesscheck_reference_common::lock;
use harnesscheck_reference_common::seeded_faults::{edit_params, edit_result};
use serde_json::Value;

use crate::halt::CallFailure;
use crate::hooks::Hooks;
use crate::store::Store;
use crate::token::Token;

/// The first six are around the engine, and the rest are its [`Hooks`].
#[derive(Clone, Copy)]
pub(crate) enum Change {
    Project(fn(&mut Configure)),
    Agent(fn(&mut AgentSpec)),
    Starting(fn(&mut Start)),
    Resuming(fn(&mut Resume)),
    /// SQL that is run before each resume.
    Forgetting(&'static str),
    Outcome(fn(&mut Status)),
    Aliases(fn(&mut Vec<&str>, &Chat)),
    Asking(fn(&mut Chat, usize)),
    Answered(fn(&mut Result<Reply, Error>)),
    Failed(fn(&mut CallFailure)),
    Waiting(fn(Duration) -> Duration),
    Entries(fn(&mut Vec<Entry>)),
    Loaded(fn(&mut Token)),
    ToAgent(fn(&mut Message)),
    FromAgent(fn(&mut Message)),
}

pub(super) fn agents(manifests: &mut [Manifest]) -> impl Iterator<Item = &mut AgentSpec> {
    manifests.iter_mut().filter_map(|manifest| match manifest {
        Manifest::Agent { spec, .. } => Some(&mut **spec),
        _ => None,
    })
}

pub(super) fn aliases(manifests: &[Manifest]) -> Vec<String> {
    let names = manifests.iter().filter_map(|manifest| match manifest {
        Manifest::Model { metadata, .. } => Some(metadata.name.clone()),
        _ => None,
    });
    names.collect()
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
            Self::Forgetting(sql) if request.method == Resume::NAME => {
                drop(store.map(|store| lock(&store.0).execute_batch(sql)))
            }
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
            Self::Failed(change) => hooks.failure = change,
            Self::Waiting(change) => hooks.wait = change,
            Self::Entries(change) => hooks.entries = change,
            Self::Loaded(change) => hooks.token = change,
            Self::ToAgent(change) => hooks.to_agent = change,
            Self::FromAgent(change) => hooks.from_agent = change,
            _ => {}
        }
        hooks
    }

    pub(crate) fn after(self, request: &Request, mut result: Value) -> Value {
        if let Self::Outcome(change) = self {
            edit_result::<Await>(request, &mut result, |_, status| change(status));
        }
        result
    }
}
