//! Running staged hooks as a host would, to see what they decide.

use std::io::{self, Seek};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use globset::Glob;
use harnesscheck_engine::poll;
use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::json;

use super::files::{holding, read_start, read_text};
use super::machine::{CaseFolder, runners_path};
use crate::observed::Decision;
use crate::scenario::HookCall;

/// The exit code by which a hook blocks a call, with its reason on stderr.
const BLOCKS: i32 = 2;

#[derive(Default, Deserialize)]
struct StagedFile {
    hooks: Events,
}

#[derive(Default, Deserialize)]
struct Events {
    #[serde(rename = "PreToolUse")]
    pre_tool_use: Vec<Group>,
}

#[derive(Deserialize)]
struct Group {
    matcher: Option<String>,
    hooks: Option<Vec<Hook>>,
}

#[derive(Deserialize)]
struct Hook {
    command: Option<String>,
}

/// What a hook may print, in the older form and in the newer.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Printed {
    decision: Option<String>,
    reason: Option<String>,
    hook_specific_output: Option<Permission>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Permission {
    permission_decision: Option<String>,
    permission_decision_reason: Option<String>,
}

/// Puts `call` to each `PreToolUse` hook that matches it, in order.
pub(super) fn decide(
    folder: &CaseFolder,
    call: &HookCall,
    timeout: Duration,
) -> io::Result<Decision> {
    let directory = folder.root().join("worktree");
    let staged = read_text(&directory.join(&call.staged_file)).unwrap_or_default();
    let staged: StagedFile = serde_json::from_str(&staged).unwrap_or_default();
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s1",
        "cwd": directory,
        "tool_name": call.tool,
        "tool_input": folder.values.fill(&call.input),
    });
    // The engine's own hook may be written in anything.
    let path = format!("{}/bin:{}", folder.root().display(), runners_path());
    let mut decision = Decision::default();
    for (index, group) in staged.hooks.pre_tool_use.into_iter().enumerate() {
        if !matches(&group.matcher.unwrap_or_default(), &call.tool) {
            continue;
        }
        let hooks = group.hooks.into_iter().flatten();
        for line in hooks.filter_map(|hook| hook.command) {
            let mut shell = folder.command(Path::new("/bin/sh"), &directory);
            shell
                .args(["-c", &line])
                .stdin(holding(&event.to_string())?)
                .env("PATH", &path)
                .env("KAPSO_HARNESS_ROOT", &folder.harness);
            let (code, stdout, stderr) = run(shell, timeout)?;
            if is_denial(code, &stdout, &stderr) {
                decision.denied = true;
                decision.denied_first |= index == 0;
            }
            decision.output.extend([stdout, stderr]);
        }
    }
    Ok(decision)
}

/// A matcher is a regular expression; this reads names, `.*` and `|`, inside one pair of
/// parentheses or anchors. Codex also offers its patch tool to the matchers `Edit` and `Write`.
fn matches(matcher: &str, tool: &str) -> bool {
    let names: &[&str] = match tool {
        "apply_patch" => &[tool, "Edit", "Write"],
        _ => &[tool],
    };
    let is_named = |choice: &str| {
        let choice = choice.trim_matches(['^', '$', '(', ')', '?', ':']);
        let glob = Glob::new(&choice.replace(".*", "*")).map(|glob| glob.compile_matcher());
        glob.is_ok_and(|glob| names.iter().any(|name| glob.is_match(name)))
    };
    matcher.is_empty() || matcher.split('|').any(is_named)
}

/// A denial counts only with a reason.
fn is_denial(code: Option<i32>, stdout: &str, stderr: &str) -> bool {
    let printed: Printed = serde_json::from_str(stdout).unwrap_or_default();
    let permission = printed.hook_specific_output.unwrap_or_default();
    let denies = permission.permission_decision.as_deref() == Some("deny");
    let reason = match code {
        Some(BLOCKS) => Some(stderr),
        Some(0) if denies => permission.permission_decision_reason.as_deref(),
        Some(0) if printed.decision.as_deref() == Some("block") => printed.reason.as_deref(),
        _ => None,
    };
    reason.is_some_and(|reason| !reason.trim().is_empty())
}

/// The output goes to files, since a child that the hook leaves behind would keep a pipe open.
fn run(mut shell: Command, timeout: Duration) -> io::Result<(Option<i32>, String, String)> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    shell
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    let mut child = shell.process_group(0).spawn()?;
    if !poll(timeout, || !matches!(child.try_wait(), Ok(None))) {
        kill_process_group(Pid::from_child(&child), Signal::KILL)?;
    }
    let code = child.wait()?.code();
    stdout.rewind().and(stderr.rewind())?;
    Ok((code, read_start(stdout)?, read_start(stderr)?))
}
