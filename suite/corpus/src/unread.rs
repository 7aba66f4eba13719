//! The cases that came from the index. Each file of them is read when one of its cases is first needed.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::body::{Body, Shared};
use crate::family_format::{FamilyFormat, Traits};
use crate::files::Files;
use crate::fixture::{CaseLoader, Parts, topic_of};
use crate::profile::Profile;
use crate::spec::Spec;

const LOADS: &str = "a corpus that has an index loads";

/// What a case does and expects.
pub(crate) enum Content {
    Read(Box<Body>),
    Unread {
        file: Arc<UnreadFile>,
        /// As they are at the newest revision.
        traits: Traits,
        /// An earlier revision that it is to stand at.
        pinned: Option<u32>,
        body: OnceLock<Box<Body>>,
    },
}

/// What the files of one family are read against.
pub(crate) struct Setting {
    pub(crate) family: &'static dyn FamilyFormat,
    pub(crate) files: Files,
    pub(crate) spec: Arc<Spec>,
    /// Its own, at their newest revision.
    pub(crate) profiles: Vec<Profile>,
    pub(crate) parts: OnceLock<Parts>,
}

pub(crate) struct UnreadFile {
    pub(crate) setting: Arc<Setting>,
    pub(crate) path: String,
    /// By case id. Each case takes its own.
    bodies: OnceLock<Mutex<HashMap<String, Content>>>,
}

impl Content {
    pub(crate) fn unread(file: &Arc<UnreadFile>, traits: Traits) -> Self {
        Self::Unread {
            file: file.clone(),
            traits,
            pinned: None,
            body: OnceLock::new(),
        }
    }

    /// `id` is that of its case.
    pub(crate) fn body(&self, id: &str) -> &Body {
        match self {
            Self::Read(body) => body,
            Self::Unread {
                file, pinned, body, ..
            } => body.get_or_init(|| {
                let mut body = file.take(id);
                pinned.inspect(|revision| body.pin(*revision));
                body
            }),
        }
    }

    /// Those that are known with no file read. An earlier revision has other invariants, and so may have others.
    pub(crate) fn indexed_traits(&self) -> Option<&Traits> {
        match self {
            Self::Unread { traits, pinned, .. } if pinned.is_none() => Some(traits),
            _ => None,
        }
    }

    pub(crate) fn has_edit(&self) -> bool {
        match self {
            Self::Read(body) => body.has_edit(),
            Self::Unread { traits, .. } => traits.is_negative,
        }
    }

    pub(crate) fn pin(&mut self, revision: u32) {
        match self {
            Self::Read(body) => body.pin(revision),
            Self::Unread {
                file, pinned, body, ..
            } => {
                if revision < pinned.unwrap_or(file.setting.profiles[0].revision) {
                    *pinned = Some(revision);
                }
                body.get_mut()
                    .into_iter()
                    .for_each(|body| body.pin(revision));
            }
        }
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read(body) => body.fmt(f),
            Self::Unread { file, .. } => write!(f, "in {}", file.path),
        }
    }
}

impl Setting {
    pub(crate) fn family_name(&self) -> &'static str {
        self.family.name()
    }

    pub(crate) fn shared(&self) -> &Arc<Shared> {
        &self.parts().shared
    }

    fn parts(&self) -> &Parts {
        self.parts
            .get_or_init(|| self.loader().read_parts(&self.files).expect(LOADS))
    }

    fn loader(&self) -> CaseLoader<'_> {
        CaseLoader {
            family: self.family,
            spec: &self.spec,
            profiles: &self.profiles,
            proven: &self.files,
        }
    }
}

impl UnreadFile {
    pub(crate) fn new(setting: &Arc<Setting>, path: String) -> Arc<Self> {
        Arc::new(Self {
            setting: setting.clone(),
            path,
            bodies: OnceLock::new(),
        })
    }

    pub(crate) fn topic(&self) -> &str {
        topic_of(&self.path)
    }

    fn take(&self, id: &str) -> Box<Body> {
        let bodies = self.bodies.get_or_init(|| Mutex::new(self.read()));
        let mut bodies = bodies.lock().unwrap_or_else(PoisonError::into_inner);
        match bodies.remove(id) {
            Some(Content::Read(body)) => body,
            _ => panic!("the index has the case {id}, and its file has not"),
        }
    }

    fn read(&self) -> HashMap<String, Content> {
        let (loader, parts) = (self.setting.loader(), self.setting.parts());
        let file = self.setting.files.get(&self.path).expect(LOADS);
        let written = loader.read_file(file, &parts.shared, true);
        let cases = written.and_then(|written| loader.with_derived(written, parts));
        let cases = cases.expect(LOADS).into_iter();
        cases.map(|case| (case.id, case.content)).collect()
    }
}
