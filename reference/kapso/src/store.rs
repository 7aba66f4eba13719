//! "The reference": the store of clones.
//!
//! Each `<host>-<owner>-<repo>@<rev>/` holds `source.json` and, beside it, `clone/`. So a harness at
//! the root of its repository has the same hash on every machine.

use std::fs;
use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::Machine;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::error::Error;
use crate::files::write_json;
use crate::git::{git, unconfigured_git};
use crate::machine::MachineExt;
use crate::reference::GitReference;

const CLONE: &str = "clone";
const SOURCE: &str = "source.json";

/// Not `origin`, for which the user's configuration may have a URL or refspecs of its own.
const REMOTE: &str = "harness-source";

#[derive(Serialize, Deserialize)]
struct Source {
    format: u32,
    remote: String,
    rev: String,
    commit: String,
    /// A tag or a commit.
    pinned: bool,
}

pub struct Store<'a> {
    machine: &'a Machine,
    root: PathBuf,
    _temporary: Option<TempDir>,
}

impl<'a> Store<'a> {
    /// The store that the machine's configuration names.
    pub(crate) fn of(machine: &'a Machine) -> Self {
        let root = machine.settings().store;
        Self {
            machine,
            root,
            _temporary: None,
        }
    }

    /// An empty store, which goes when it is dropped.
    pub fn temporary(machine: &'a Machine) -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self {
            machine,
            root: folder.path().to_owned(),
            _temporary: Some(folder),
        })
    }

    /// The harness's directory, cloned first if the store lacks it.
    pub fn fetch(&self, reference: &GitReference) -> Result<PathBuf, Error> {
        let folder = self.root.join(reference.folder());
        if self.source(reference)?.is_none() {
            fs::create_dir_all(&self.root)?;
            // A clone that fails or is interrupted must not look like one that is there.
            let pending = tempfile::tempdir_in(&self.root)?;
            let clone = std::path::absolute(pending.path().join(CLONE))?;
            let options = ["clone", "--progress", "--no-checkout", "--template="];
            let clone = clone.to_string_lossy();
            let places = ["--origin", REMOTE, "--", &reference.remote, &clone];
            let arguments = [&options[..], &places].concat();
            // From the user's folder, which a relative path in their configuration starts from.
            git(self.machine, &self.machine.cwd, &arguments)?;
            self.check_out(reference, pending.path())?;
            let moved = fs::rename(pending.path(), &folder);
            if self.source(reference)?.is_none() {
                moved?;
            }
        }
        let clone = folder.join(CLONE).canonicalize()?;
        let directory = clone.join(&reference.subdirectory).canonicalize().ok();
        (directory.filter(|path| path.starts_with(&clone) && path.is_dir())).ok_or_else(|| {
            let (subdirectory, revision) = (&reference.subdirectory, &reference.revision);
            Error::Reference(format!(
                "the repository has no directory {subdirectory} at {revision}"
            ))
        })
    }

    /// Moves a branch or `HEAD` to the remote's tip.
    pub(crate) fn update(&self, reference: &GitReference) -> Result<(), Error> {
        if self.source(reference)?.is_some_and(|source| !source.pinned) {
            let folder = self.root.join(reference.folder());
            let tip = match &*reference.revision {
                "HEAD" => format!("+HEAD:refs/remotes/{REMOTE}/HEAD"),
                branch => format!("+refs/heads/{branch}:refs/remotes/{REMOTE}/{branch}"),
            };
            let remote = &reference.remote;
            let arguments = ["fetch", "--progress", "--no-tags", "--", remote, &tip];
            git(self.machine, &folder.join(CLONE), &arguments)?;
            self.check_out(reference, &folder)?;
        }
        self.fetch(reference).map(drop)
    }

    fn source(&self, reference: &GitReference) -> Result<Option<Source>, Error> {
        let file = self.root.join(reference.folder()).join(SOURCE);
        if !file.exists() {
            return Ok(None);
        }
        let unusable =
            |why| Error::Harness(format!("{}: {why}; remove its folder", file.display()));
        let source: Source = serde_json::from_slice(&fs::read(&file)?)
            .map_err(|cause| unusable(cause.to_string()))?;
        // `feat/x` and `feat-x` share a folder.
        if source.rev != reference.revision {
            let why = format!("it holds {}, not {}", source.rev, reference.revision);
            return Err(unusable(why));
        }
        // So do `a-b/c` and `a/b-c`.
        if reference.is_another_repository_than(&source.remote) {
            let why = format!("it holds {}, not {}", source.remote, reference.remote);
            return Err(unusable(why));
        }
        Ok(Some(source))
    }

    fn check_out(&self, reference: &GitReference, folder: &Path) -> Result<(), Error> {
        let (clone, rev) = (folder.join(CLONE), &reference.revision);
        let in_clone = |arguments: &[&str]| unconfigured_git(self.machine, &clone, arguments);
        let is_hex = rev.chars().all(|c| c.is_ascii_hexdigit());
        let candidates = [
            Some((format!("refs/tags/{rev}"), true)),
            Some((format!("refs/remotes/{REMOTE}/{rev}"), false)),
            is_hex.then(|| (rev.clone(), true)),
        ];
        let found = candidates.into_iter().flatten().find_map(|(name, pinned)| {
            let name = format!("{name}^{{commit}}");
            let commit = in_clone(&["rev-parse", "--verify", "--quiet", &name]).ok()?;
            Some((commit.trim().to_owned(), pinned))
        });
        let (commit, pinned) = found
            .ok_or_else(|| Error::Reference(format!("the repository has no revision {rev}")))?;
        let checkout = ["checkout", "--progress", "--quiet", "--force", "--detach"];
        in_clone(&[&checkout[..], &[&commit]].concat())?;
        let source = Source {
            format: 1,
            remote: reference.remote.clone(),
            rev: rev.clone(),
            commit,
            pinned,
        };
        Ok(write_json(&folder.join(SOURCE), &source)?)
    }
}
