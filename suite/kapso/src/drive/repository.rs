//! The git repositories of a case: its remotes, and its campaign.

use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::{fs, io};

use super::files::holding;
use super::machine::{CaseFolder, invalid_case};
use crate::scenario::{Campaign, Commit, Scenario, Tree};

const MAIN: &str = "main";
const SIGNATURE: &str = "harnesscheck <harnesscheck@example.invalid> 1700000000 +0000";

impl CaseFolder {
    /// No argument has a space in it, and nor can the name of a branch.
    fn try_git(&self, directory: &Path, arguments: &str, input: &str) -> io::Result<Output> {
        let mut git = self.command(&self.root().join("bin/git"), directory);
        let output = git
            .args(arguments.split(' '))
            .stdin(holding(input)?)
            .output();
        let place = directory.display();
        let output = output.and_then(|output| match output.status.signal() {
            // A Ctrl-C can reach it before it has a group of its own. That is no damage by the implementation.
            Some(signal) => {
                let why = format!("it was ended by signal {signal}");
                Err(io::Error::new(io::ErrorKind::Interrupted, why))
            }
            None => Ok(output),
        });
        output.map_err(|cause| io::Error::new(cause.kind(), format!("git in {place}: {cause}")))
    }

    fn git(&self, directory: &Path, arguments: &str, input: &str) -> io::Result<String> {
        let output = self.try_git(directory, arguments, input)?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if !output.status.success() {
            let why = format!("git {arguments}: {}", text(&output.stderr));
            return Err(io::Error::other(why));
        }
        Ok(text(&output.stdout))
    }

    /// Commits the text files of `files` to `branch`, on top of `parent`, and removes those that are null. `tag` is
    /// more input for `git fast-import`, in which the commit is `:1`. Returns the commit's id.
    fn commit(
        &self,
        repository: &Path,
        (branch, tag): (&str, Option<String>),
        parent: Option<&str>,
        files: &Tree,
    ) -> io::Result<String> {
        let mut stream =
            format!("commit refs/heads/{branch}\nmark :1\ncommitter {SIGNATURE}\ndata 0\n");
        stream.extend(parent.map(|parent| format!("from refs/heads/{parent}^0\n")));
        let removed = files.0.iter().filter(|(_, entry)| entry.is_none());
        stream.extend(removed.map(|(path, _)| format!("D {path}\n")));
        for (path, entry) in files.entries() {
            if let Some(text) = entry.text().map(|text| self.values.fill_text(&text)) {
                stream += &format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len());
            }
        }
        stream.extend(tag);
        stream += "get-mark :1\n";
        self.git(repository, "fast-import --quiet --force", &stream)
    }

    /// Adds a commit to the remote at `url`, which is made if need be. Returns its id.
    pub(super) fn push(&self, scenario: &Scenario, url: &str, new: &Commit) -> io::Result<String> {
        let index = scenario.remotes.keys().position(|known| known == url);
        let index = index.ok_or_else(|| invalid_case(format!("there is no remote {url}")))?;
        // git finds it with and without the suffix.
        let name = format!("remotes/{index}.git");
        let repository = self.root().join(&name);
        if !repository.exists() {
            let init = format!("init --quiet --bare --template= -b {MAIN} {name}");
            self.git(self.root(), &init, "")?;
        }
        let prefix = String::from_iter(new.under.iter().map(|under| format!("{under}/")));
        let files = scenario.harness(&new.version).0.into_iter();
        let files = files.chain(new.files.0.clone());
        let files = files.map(|(path, entry)| (format!("{prefix}{path}"), entry));
        let branch = new.branch.as_deref().unwrap_or(MAIN);
        let exists = |branch: &&str| repository.join("refs/heads").join(branch).is_file();
        let parent = [branch, MAIN].into_iter().find(exists);
        let parent = parent.filter(|_| !new.forced);
        let tag = new.tag.as_ref().map(|tag| match new.annotated {
            true => format!("tag {tag}\nfrom :1\ntagger {SIGNATURE}\ndata 0\n"),
            false => format!("reset refs/tags/{tag}\nfrom :1\n\n"),
        });
        if new.head {
            fs::write(
                repository.join("HEAD"),
                format!("ref: refs/heads/{branch}\n"),
            )?;
        }
        self.commit(&repository, (branch, tag), parent, &Tree(files.collect()))
    }

    /// Makes `campaign/`, and defines the `tip` of each of its branches.
    pub(super) fn create_campaign(&mut self, campaign: &Campaign) -> io::Result<()> {
        let root = self.campaign_root();
        let init = format!("init --quiet --template= -b {MAIN} campaign");
        self.git(self.root(), &init, "")?;
        self.commit(&root, (MAIN, None), None, &campaign.files)?;
        for (branch, files) in &campaign.branches {
            let tip = self.commit(&root, (branch, None), Some(MAIN), files)?;
            self.values.set_for("tip", branch, tip);
        }
        self.git(&root, "reset --quiet --hard", "").map(drop)
    }

    pub(super) fn campaign_root(&self) -> PathBuf {
        self.root().join("campaign")
    }

    /// `worktree/`, a session directory that is not the campaign's root.
    pub(super) fn worktree(&self, branch: &str) -> io::Result<PathBuf> {
        let path = self.root().join("worktree");
        if !path.exists() {
            // With `--git-dir`, git does not look for another repository above a campaign that has lost its own.
            let add = format!("--git-dir=.git worktree add --quiet -B {branch} ../worktree {MAIN}");
            self.git(&self.campaign_root(), &add, "")?;
        }
        Ok(path)
    }

    /// Those of `paths` that the campaign's repository ignores.
    pub(super) fn ignored(&self, paths: &[String]) -> io::Result<BTreeSet<String>> {
        if paths.is_empty() {
            return Ok(BTreeSet::new());
        }
        let (root, input) = (self.campaign_root(), paths.join("\n") + "\n");
        let output = self.try_git(&root, "--git-dir=.git check-ignore --stdin", &input)?;
        if !output.stderr.is_empty() {
            // A repository that git cannot open would seem to ignore nothing.
            self.git(&root, "--git-dir=.git rev-parse", "")?;
        }
        let ignored = String::from_utf8_lossy(&output.stdout);
        Ok(ignored.lines().map(String::from).collect())
    }
}
