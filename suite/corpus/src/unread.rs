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
use crate::transform::{self, Transforms};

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
    family: &'static dyn FamilyFormat,
    files: Files,
    spec: Arc<Spec>,
    /// Its own, at their newest revision.
    profiles: Vec<Profile>,
    shared: OnceLock<Arc<Shared>>,
    /// By the path of each file that has been read.
    transforms: Mutex<HashMap<String, Transforms>>,
    /// With all its transforms.
    parts: OnceLock<Parts>,
}

pub(crate) struct UnreadFile {
    pub(crate) setting: Arc<Setting>,
    pub(crate) path: String,
    /// Those that have a transform or an invariant of one of its cases.
    transform_files: Vec<String>,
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
    pub(crate) fn new(
        family: &'static dyn FamilyFormat,
        files: &Files,
        spec: &Arc<Spec>,
        profiles: Vec<Profile>,
    ) -> Self {
        Self {
            family,
            files: files.clone(),
            spec: spec.clone(),
            profiles,
            shared: OnceLock::new(),
            transforms: Mutex::default(),
            parts: OnceLock::new(),
        }
    }

    pub(crate) fn family_name(&self) -> &'static str {
        self.family.name()
    }

    /// For a corpus that has been read with no index.
    pub(crate) fn set_parts(&self, parts: Parts) {
        self.parts.get_or_init(|| parts);
    }

    pub(crate) fn parts(&self) -> &Parts {
        self.parts.get_or_init(|| {
            let files = transform::files_in(&self.files, &self.loader().folder());
            self.parts_with(files.iter().map(|file| file.path))
        })
    }

    /// With only the transforms of the files at `paths`.
    fn parts_with<'a>(&self, paths: impl Iterator<Item = &'a str>) -> Parts {
        let read_shared = || self.loader().read_shared(&self.files).expect(LOADS);
        let (shared, mut all) = (self.shared.get_or_init(read_shared), Transforms::default());
        let mut read = self
            .transforms
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        for path in paths {
            let own = read.entry(path.to_owned()).or_insert_with(|| {
                let file = self.files.get(path).expect(LOADS);
                Transforms::read(self.family.name(), &[file], &shared.bases).expect(LOADS)
            });
            all.deriving.extend_from_slice(&own.deriving);
            all.invariants.extend_from_slice(&own.invariants);
        }
        Parts {
            shared: shared.clone(),
            transforms: all,
        }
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
    pub(crate) fn new(
        setting: &Arc<Setting>,
        (path, transform_files): (String, Vec<String>),
    ) -> Arc<Self> {
        Arc::new(Self {
            setting: setting.clone(),
            path,
            transform_files,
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
        let paths = self.transform_files.iter().map(String::as_str);
        let (loader, parts) = (self.setting.loader(), &self.setting.parts_with(paths));
        let file = self.setting.files.get(&self.path).expect(LOADS);
        let written = loader.read_file(file, parts, true);
        let cases = written.and_then(|written| loader.with_derived(written, parts));
        let cases = cases.expect(LOADS).into_iter();
        cases.map(|case| (case.id, case.content)).collect()
    }
}
