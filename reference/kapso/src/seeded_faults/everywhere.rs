//! The seeded faults that need an awkward place, name or value to show, or that only reading state back finds.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::{
    Check, Deploy, Load, Loaded, Report, Resume, RunSession, Update,
};
use harnesscheck_reference_common::seeded_faults::items;
use serde_json::Value;
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use super::change::Change::{Inspecting, Launching};
use super::change::{Row, after};
use super::files::{delete, named, rewrite_json};
use crate::check::{Inspection, MANIFEST};
use crate::engine::Launch;
use crate::hash;
use crate::machine::MachineExt;
use crate::rule::Rule;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("only-the-first-hook-is-checked", &["kapso/files/hook-entry"], Inspecting(pass_later_hooks)),
        ("only-the-first-server-has-its-url-checked", &["kapso/files/server-url"], Inspecting(pass_later_urls)),
        ("headers-are-never-opaque", &["kapso/check/warns-opaque-value"],
            Inspecting(|seen| seen.findings.retain(|finding| {
                Rule::of(finding) != Some(Rule::Opaque) || !finding.message.contains("`headers.")
            }))),
        ("blank-lines-have-no-number", &["kapso/check/file-and-line"], after(renumber_without_blank_lines)),
        ("hash-reads-one-block", &["kapso/records/hash"],
            after::<Load>(|_, loaded| rehash(loaded, |_, bytes| bytes.truncate(64 << 10)))),
        ("hash-skips-what-starts-with-git", &["kapso/records/hash"],
            after::<Load>(|_, loaded| rehash(loaded, |path, bytes| if path.to_string_lossy().starts_with(".git") {
                bytes.clear();
            }))),
        ("failed-update-loses-the-clone", &["kapso/reference/cloned-once"],
            after::<Update>(|update, updated| if updated.error.is_some() {
                delete(&update.machine.settings().store);
            })),
        ("failed-check-leaves-its-report", &["kapso/reference/directory"],
            after::<Check>(|check, report| if let Some(summary) = &report.summary && report.exit_code != 0 {
                let _ = fs::write(check.machine.path(&check.reference).join(".last-check"), summary);
            })),
        ("load-skips-the-variables", &["kapso/python/load-checks"],
            after::<Load>(|_, loaded| if let Some(harness) = &mut loaded.harness {
                harness.missing.retain(|need| !need.contains("nor in .env"));
            })),
        ("skills-lose-their-modes", &["kapso/staging/whole-module"], Launching(clear_execute_permissions)),
        ("one-command-is-staged-for-an-entry", &["kapso/staging/whole-module"], Launching(keep_first_commands)),
        ("resume-forgets-the-setup", &["kapso/records/kept"],
            after::<Resume>(|resume, _| rewrite_json(&resume.campaign.root.join(".kapso/run_state.json"), |state| {
                state["harness_setup"] = Value::Null;
            }))),
        ("deploy-clears-the-setups-record", &["kapso/records/kept"],
            after::<Deploy>(|deploy, _| delete(&deploy.campaign.root.join(".kapso/sessions/harness_setup")))),
        ("failed-runs-are-unrecorded", &["kapso/staging/session-runs"], after(|session: &RunSession, _| {
            named(&session.campaign.root, "session.json").iter().for_each(|file| drop_failed_runs(file));
        })),
    ]
}

fn pass_later_hooks(seen: &mut Inspection) {
    let later = seen.contents.hooks.keys().skip(1);
    let later = Vec::from_iter(later.map(|name| Some(format!("hooks/{name}/hook.json"))));
    seen.findings.retain(|finding| {
        Rule::of(finding) != Some(Rule::HookEntry) || !later.contains(&finding.file)
    });
}

/// A server with a bad url is not among the usable ones, so it is known by its name in the message.
fn pass_later_urls(seen: &mut Inspection) {
    let first = seen.contents.servers.keys().next();
    seen.findings.retain(|finding| {
        let name = finding.message.split('`').nth(1).unwrap_or_default();
        Rule::of(finding) != Some(Rule::ServerUrl) || first.is_none_or(|first| name < &**first)
    });
}

fn renumber_without_blank_lines(check: &Check, report: &mut Report) {
    let text =
        fs::read_to_string(check.machine.path(&check.reference).join(MANIFEST)).unwrap_or_default();
    let count = |line| {
        text.lines()
            .take(line)
            .filter(|line| !line.is_empty())
            .count()
    };
    for finding in report.findings.iter_mut().flatten() {
        if finding.file.as_deref() == Some(MANIFEST) && !text.is_empty() {
            finding.line = finding.line.map(count);
        }
    }
}

/// Hashes the loaded harness again, with each file's bytes as `read` leaves them.
fn rehash(loaded: &mut Loaded, read: fn(&Path, &mut Vec<u8>)) {
    let Some(harness) = &mut loaded.harness else {
        return;
    };
    let mut hasher = Sha256::new();
    for entry in hash::entries(&harness.path).unwrap_or_default() {
        let mut bytes = fs::read(harness.path.join(&entry.path)).unwrap_or_default();
        read(&entry.path, &mut bytes);
        hasher.update([entry.path.to_string_lossy().as_bytes(), &[0], &bytes, &[0]].concat());
    }
    harness.identity.hash = hex::encode(hasher.finalize());
    harness.label = crate::harness::label(&harness.identity);
}

fn staged_files(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
}

fn clear_execute_permissions(launch: &mut Launch) {
    let folders = [".claude/skills", ".agents/skills"].map(|folder| launch.directory.join(folder));
    for file in folders.into_iter().flat_map(staged_files) {
        let _ = fs::set_permissions(file, fs::Permissions::from_mode(0o644));
    }
}

fn keep_first_commands(launch: &mut Launch) {
    rewrite_json(
        &launch.directory.join(".claude/harness-hooks.json"),
        |settings| {
            for entry in items(&mut settings["hooks"]["PreToolUse"]) {
                entry["hooks"]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|commands| commands.truncate(1));
            }
        },
    );
}

fn drop_failed_runs(record: &Path) {
    rewrite_json(record, |record| {
        if let Some(runs) = record["runs"].as_array_mut() {
            runs.retain(|run| run["exit"] == "success");
        }
    });
}
