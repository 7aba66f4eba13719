//! The git repositories of a case: its remotes, and its campaign.

use std::io;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Output;

use super::machine::Site;
use super::scenario::{Campaign, Commit, Scenario};
use super::tree::Tree;

const MAIN: &str = "main";

fn try_git(site: &Site, directory: &Path, arguments: &[&str], input: &str) -> io::Result<Output> {
    let mut stdin = tempfile::tempfile()?;
    stdin.write_all(input.as_bytes())?;
    stdin.rewind()?;
    site.command(&site.root().join("bin/git"), directory)
        .args(arguments)
        .stdin(stdin)
        .output()
}

fn git(site: &Site, directory: &Path, arguments: &[&str], input: &str) -> io::Result<String> {
    let output = try_git(site, directory, arguments, input)?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(format!(
            "git {}: {}",
            arguments[0],
            said.trim()
        )));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Commits the text files of `files` to `branch`, on top of `parent`. Returns the commit's id.
fn commit(
    site: &Site,
    repository: &Path,
    (branch, tag): (&str, Option<&str>),
    parent: Option<&str>,
    files: &Tree,
) -> io::Result<String> {
    let mut stream = format!(
        "commit refs/heads/{branch}\nmark :1\n\
         committer harnesscheck <harnesscheck@example.invalid> 1700000000 +0000\ndata 0\n"
    );
    stream.extend(parent.map(|parent| format!("from refs/heads/{parent}^0\n")));
    for (path, text) in files
        .0
        .iter()
        .filter_map(|(path, it)| Some((path, it.as_ref()?.text()?)))
    {
        stream += &format!("M 100644 inline {path}\ndata {}\n{text}\n", text.len());
    }
    stream.extend(tag.map(|tag| format!("reset refs/tags/{tag}\nfrom :1\n\n")));
    git(
        site,
        repository,
        &["fast-import", "--quiet", "--force"],
        &(stream + "get-mark :1\n"),
    )
}

/// Adds a commit to the remote at `url`, which is made if need be. Returns its id.
pub(super) fn push(
    site: &Site,
    scenario: &Scenario,
    url: &str,
    new: &Commit,
) -> io::Result<String> {
    let index = (scenario.remotes.keys().position(|known| known == url))
        .ok_or_else(|| io::Error::other(format!("there is no remote {url}")))?;
    // git finds it with and without the suffix.
    let name = format!("remotes/{index}.git");
    let repository = site.root().join(&name);
    if !repository.exists() {
        git(
            site,
            site.root(),
            &[
                "init",
                "--quiet",
                "--bare",
                "--template=",
                "-b",
                MAIN,
                &name,
            ],
            "",
        )?;
    }
    let prefix = new
        .under
        .as_ref()
        .map(|under| format!("{under}/"))
        .unwrap_or_default();
    let files = scenario.harness(&new.version).0.into_iter();
    let files = Tree(
        files
            .map(|(path, entry)| (format!("{prefix}{path}"), entry))
            .collect(),
    );
    let branch = new.branch.as_deref().unwrap_or(MAIN);
    let parent = [branch, MAIN]
        .into_iter()
        .find(|it| repository.join("refs/heads").join(it).is_file());
    commit(
        site,
        &repository,
        (branch, new.tag.as_deref()),
        parent,
        &files,
    )
}

/// Makes `campaign/`, and defines `$TIP_BRANCH` for each of its branches.
pub(super) fn create_campaign(site: &mut Site, campaign: &Campaign) -> io::Result<()> {
    let root = campaign_root(site);
    git(
        site,
        site.root(),
        &["init", "--quiet", "--template=", "-b", MAIN, "campaign"],
        "",
    )?;
    commit(site, &root, (MAIN, None), None, &campaign.files)?;
    for (branch, files) in &campaign.branches {
        let tip = commit(site, &root, (branch, None), Some(MAIN), files)?;
        site.define(&format!("TIP_{branch}"), tip);
    }
    git(site, &root, &["reset", "--quiet", "--hard"], "").map(drop)
}

pub(super) fn campaign_root(site: &Site) -> PathBuf {
    site.root().join("campaign")
}

/// `worktree/`, a session directory that is not the campaign's root.
pub(super) fn worktree(site: &Site, branch: &str) -> io::Result<PathBuf> {
    let path = site.root().join("worktree");
    if !path.exists() {
        let arguments = [
            "worktree",
            "add",
            "--quiet",
            "-B",
            branch,
            "../worktree",
            MAIN,
        ];
        git(site, &campaign_root(site), &arguments, "")?;
    }
    Ok(path)
}

/// Those of `paths` that the campaign's repository ignores.
pub(super) fn ignored(site: &Site, paths: &[&String]) -> io::Result<Vec<String>> {
    let input: String = paths.iter().map(|path| format!("{path}\n")).collect();
    let output = try_git(
        site,
        &campaign_root(site),
        &["check-ignore", "--stdin"],
        &input,
    )?;
    Ok(String::from_utf8_lossy(&output.stdout)
        .lines()
        .map(String::from)
        .collect())
}
