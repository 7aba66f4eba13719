//! "The reference": the four ways to name a harness.

use std::path::{Component, Path, PathBuf};

use harnesscheck_protocol::kapso::Machine;
use url::Url;

use crate::error::Error;
use crate::machine::MachineExt;

const GIT_SCHEMES: [&str; 5] = ["https://", "http://", "ssh://", "git://", "file://"];

#[derive(Debug, PartialEq)]
pub enum Reference {
    Bundled(PathBuf),
    Directory(PathBuf),
    Git(GitReference),
}

#[derive(Debug, PartialEq)]
pub struct GitReference {
    pub(crate) remote: String,
    pub(crate) revision: String,
    pub(crate) subdirectory: String,
    /// `<host>-<owner>-<repo>`.
    stem: String,
    /// `<host>/<path>`, which is the same for each way to reach the repository.
    repository: String,
}

impl Reference {
    /// A directory that exists wins over shorthand, so nothing local is looked for on GitHub.
    pub fn parse(text: &str, machine: &Machine) -> Result<Self, Error> {
        let text = text.trim();
        let refuse = |why: &str| Error::Reference(format!("`{text}` {why}"));
        if let Some(url) = git_url(text) {
            return GitReference::parse(url).map(Self::Git).map_err(refuse);
        }
        if is_name(text) && machine.bundled.join(text).is_dir() {
            return Ok(Self::Bundled(machine.bundled.join(text).canonicalize()?));
        }
        if !text.is_empty() && machine.path(text).is_dir() {
            return Ok(Self::Directory(machine.path(text).canonicalize()?));
        }
        let (repository, rest) = text.split_at(text.find(['@', '#']).unwrap_or(text.len()));
        if !rest.is_empty() && is_owner_and_repository(repository) {
            let url = format!("https://github.com/{repository}{rest}");
            return GitReference::parse(&url).map(Self::Git).map_err(refuse);
        }
        Err(refuse("is no directory, and has no other form"))
    }
}

/// `[a-z0-9][a-z0-9-]*`.
pub(crate) fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !text.is_empty() && !text.starts_with('-') && text.chars().all(is_allowed)
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_safe)
}

fn is_safe(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.-".contains(c)
}

fn is_owner_and_repository(text: &str) -> bool {
    text.split_once('/').is_some_and(|(owner, repository)| {
        is_word(owner) && !repository.is_empty() && repository.chars().all(is_safe)
    })
}

/// The text without its `git+`, if it looks like a URL of git's.
fn git_url(text: &str) -> Option<&str> {
    let is_url = GIT_SCHEMES.iter().any(|scheme| text.starts_with(scheme));
    (text.strip_prefix("git+")).or((is_url || scp_host(text).is_some()).then_some(text))
}

/// The host of `user@host:path`.
fn scp_host(text: &str) -> Option<&str> {
    let (user, host) = text.split_once(':')?.0.split_once('@')?;
    (is_word(user) && is_word(host)).then_some(host)
}

impl GitReference {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (text, subdirectory) = text.rsplit_once('#').unwrap_or((text, ""));
        let scheme = GIT_SCHEMES.iter().find(|scheme| text.starts_with(**scheme));
        let (host, path_start) = match (scheme, scp_host(text)) {
            (Some(scheme), _) => {
                let url = Url::parse(text).map_err(|_| "is not a URL")?;
                let slash = text[scheme.len()..]
                    .find('/')
                    .ok_or("names no repository")?;
                let host = url.host_str().unwrap_or("local").to_ascii_lowercase();
                (host, scheme.len() + slash)
            }
            (None, Some(host)) => (host.to_owned(), text.find(':').unwrap_or_default() + 1),
            (None, None) => return Err("has no scheme that git fetches from"),
        };
        let (authority, path) = text.split_at(path_start);
        let (path, revision) = path.rsplit_once('@').unwrap_or((path, "HEAD"));
        if revision.is_empty() || revision.starts_with('-') {
            return Err("has no usable revision after its `@`");
        }
        let subdirectory = subdirectory.trim_matches('/');
        if (Path::new(subdirectory).components()).any(|part| part == Component::ParentDir) {
            return Err("has a subdirectory that leaves the repository");
        }
        let segments: Vec<&str> = (path.split('/').filter(|segment| !segment.is_empty()))
            .map(|segment| segment.strip_suffix(".git").unwrap_or(segment))
            .collect();
        if segments.is_empty() {
            return Err("names no repository");
        }
        let stem = format!(
            "{host}-{}",
            segments[segments.len().saturating_sub(2)..].join("-")
        );
        let words = stem.split(|c| !is_safe(c)).filter(|word| !word.is_empty());
        Ok(Self {
            remote: format!("{authority}{path}"),
            revision: revision.to_owned(),
            subdirectory: subdirectory.to_owned(),
            stem: Vec::from_iter(words).join("-"),
            repository: format!("{}/{}", host.to_ascii_lowercase(), segments.join("/")),
        })
    }

    pub(crate) fn is_another_repository_than(&self, remote: &str) -> bool {
        // The revision keeps an `@` in the remote's path from being read as one.
        Self::parse(&format!("{remote}@HEAD"))
            .is_ok_and(|other| other.repository != self.repository)
    }

    /// Its folder in the store.
    pub(crate) fn folder(&self) -> String {
        format!("{}@{}", self.stem, self.revision.replace('/', "-"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_is_taken_apart() {
        let parts = |text| {
            let parsed = GitReference::parse(text).unwrap();
            [parsed.folder(), parsed.remote, parsed.subdirectory]
        };
        assert_eq!(
            parts("ssh://git@Example.test:2222/a/b/c.git@feat/x#/t/u/"),
            [
                "example.test-b-c@feat-x",
                "ssh://git@Example.test:2222/a/b/c.git",
                "t/u"
            ]
        );
        assert_eq!(
            parts("git@example.test:b/c"),
            ["example.test-b-c@HEAD", "git@example.test:b/c", ""]
        );
        assert_eq!(parts("file:///x/a b/c@v1")[0], "local-a-b-c@v1");
    }

    #[test]
    fn nothing_reaches_git_as_an_option_or_a_transport() {
        for text in [
            "file:///a/b@--force",
            "ext::true",
            "--bare",
            "-o@host:a/b",
            "file:///a#../b",
        ] {
            assert!(GitReference::parse(text).is_err(), "{text}");
        }
    }
}
