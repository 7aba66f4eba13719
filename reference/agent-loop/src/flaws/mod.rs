//! Seeded faults. Each changes what passes one seam, and the engine's logic knows of none.

mod acp;
mod native;

use std::time::Duration;

use harnesscheck_clients::Error;
use harnesscheck_clients::chat::{Chat, Reply};
use harnesscheck_protocol::Method;
use harnesscheck_protocol::agent_loop::{
    AgentSpec, Await, Configure, Entry, Manifest, Resume, Start, Status,
};
use harnesscheck_protocol::rpc::Request;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::lock;
use crate::provider::Miss;
use crate::seams::Seams;
use crate::store::Store;

/// One way to be wrong.
pub struct Flaw {
    pub name: String,
    /// The clauses that it breaks.
    pub clauses: &'static [&'static str],
    pub(crate) seam: Seam,
}

type Row = (&'static str, &'static [&'static str], Seam);

impl Flaw {
    pub fn all() -> Vec<Self> {
        let rows = native::FLAWS.iter().chain(acp::FLAWS);
        rows.map(|&(name, clauses, seam)| Self {
            name: format!("loop-{name}"),
            clauses,
            seam,
        })
        .collect()
    }
}

/// The first six are around the engine, and the rest are its [`Seams`].
#[derive(Clone, Copy)]
pub(crate) enum Seam {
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
    Missed(fn(&mut Miss)),
    Waiting(fn(Duration) -> Duration),
    Entries(fn(&mut Vec<Entry>)),
    Token(fn(&mut Value)),
    ToAgent(fn(&mut Value)),
    FromAgent(fn(&mut Value)),
}

fn edit<T: Serialize + DeserializeOwned>(value: &mut Value, change: impl FnOnce(&mut T)) {
    if let Ok(mut typed) = T::deserialize(&*value) {
        change(&mut typed);
        *value = json!(typed);
    }
}

fn agents(manifests: &mut [Manifest]) -> impl Iterator<Item = &mut AgentSpec> {
    manifests.iter_mut().filter_map(|it| match it {
        Manifest::Agent { spec, .. } => Some(&mut **spec),
        _ => None,
    })
}

fn aliases(manifests: &[Manifest]) -> Vec<String> {
    let names = manifests.iter().filter_map(|it| match it {
        Manifest::Model { metadata, .. } => Some(metadata.name.clone()),
        _ => None,
    });
    names.collect()
}

impl Seam {
    pub(crate) fn before(self, request: &Request, store: Option<&Store>) -> Request {
        let mut request = request.clone();
        match (self, &*request.method) {
            (Self::Project(change), Configure::NAME) => edit(&mut request.params, change),
            (Self::Agent(change), Configure::NAME) => {
                edit(&mut request.params, |it: &mut Configure| {
                    agents(&mut it.manifests).for_each(change)
                })
            }
            (Self::Starting(change), Start::NAME) => edit(&mut request.params, change),
            (Self::Resuming(change), Resume::NAME) => edit(&mut request.params, change),
            (Self::Forgetting(sql), Resume::NAME) => {
                drop(store.map(|store| lock(&store.0).execute_batch(sql)))
            }
            _ => {}
        }
        request
    }

    pub(crate) fn inside(self) -> Seams {
        let mut seams = Seams::SOUND;
        match self {
            Self::Aliases(change) => seams.aliases = change,
            Self::Asking(change) => seams.request = change,
            Self::Answered(change) => seams.answer = change,
            Self::Missed(change) => seams.miss = change,
            Self::Waiting(change) => seams.wait = change,
            Self::Entries(change) => seams.entries = change,
            Self::Token(change) => seams.token = change,
            Self::ToAgent(change) => seams.to_agent = change,
            Self::FromAgent(change) => seams.from_agent = change,
            _ => {}
        }
        seams
    }

    pub(crate) fn after(self, request: &Request, mut result: Value) -> Value {
        if let (Self::Outcome(change), Await::NAME) = (self, &*request.method) {
            edit(&mut result, change);
        }
        result
    }
}
