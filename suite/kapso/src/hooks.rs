//! Running staged hooks as a host would, to see what they decide.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use globset::Glob;
use harnesscheck_engine::poll;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use super::expect::ToolCall;
use super::judge::read_text;
use super::machine::{Site, own_path};

/// The exit code by which a hook blocks a call, with its reason on stderr.
const BLOCKS: i32 = 2;

/// Puts `call` to each `PreToolUse` hook that matches it, in order.
pub(super) fn put(site: &Site, call: &ToolCall, patience: Duration) -> io::Result<Value> {
    let directory = site.root().join("worktree");
    let staged = read_text(&directory.join(&call.hooks)).unwrap_or_default();
    let staged: Value = serde_json::from_str(&staged).unwrap_or_default();
    let event = json!({
        "hook_event_name": "PreToolUse",
        "session_id": "s1",
        "cwd": directory,
        "tool_name": call.tool,
        "tool_input": serde_json::from_str::<Value>(&site.expand(&call.input.to_string()))?,
    });
    let items = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let (mut denied_by, mut output) = (Vec::new(), String::new());
    for (index, entry) in items(&staged["hooks"]["PreToolUse"]).iter().enumerate() {
        if !matches(entry["matcher"].as_str().unwrap_or_default(), &call.tool) {
            continue;
        }
        for hook in items(&entry["hooks"]) {
            let command = hook["command"].as_str().unwrap_or_default();
            let (code, stdout, stderr) = run(site, &directory, command, &event, patience)?;
            denied_by.extend(is_denial(code, &stdout, &stderr).then_some(index));
            output.extend([stdout, stderr]);
        }
    }
    Ok(
        json!({"denied": !denied_by.is_empty(), "denied_first": denied_by.contains(&0), "output": output}),
    )
}

/// A matcher is a regular expression; this reads names, `.*` and `|`, inside one pair of
/// parentheses or anchors. Codex also offers its patch tool to the matchers `Edit` and `Write`.
fn matches(matcher: &str, tool: &str) -> bool {
    let names: &[&str] = if tool == "apply_patch" {
        &[tool, "Edit", "Write"]
    } else {
        &[tool]
    };
    matcher.is_empty()
        || matcher.split('|').any(|choice| {
            let glob = Glob::new(
                &choice
                    .trim_matches(['^', '$', '(', ')', '?', ':'])
                    .replace(".*", "*"),
            );
            glob.is_ok_and(|glob| {
                names
                    .iter()
                    .any(|name| glob.compile_matcher().is_match(name))
            })
        })
}

/// A denial counts only with a reason.
fn is_denial(code: Option<i32>, stdout: &str, stderr: &str) -> bool {
    let said: Value = serde_json::from_str(stdout).unwrap_or_default();
    let specific = &said["hookSpecificOutput"];
    let reason = match code {
        Some(BLOCKS) => Some(stderr),
        Some(0) if specific["permissionDecision"] == "deny" => {
            specific["permissionDecisionReason"].as_str()
        }
        Some(0) if said["decision"] == "block" => said["reason"].as_str(),
        _ => None,
    };
    reason.is_some_and(|reason| !reason.trim().is_empty())
}

fn run(
    site: &Site,
    directory: &Path,
    command: &str,
    event: &Value,
    patience: Duration,
) -> io::Result<(Option<i32>, String, String)> {
    let [stdin, stdout, stderr] =
        ["in", "out", "err"].map(|it| site.root().join(format!("host/hook.{it}")));
    std::fs::write(&stdin, event.to_string())?;
    let mut child = (site
        .command(Path::new("/bin/sh"), directory)
        .args(["-c", command]))
    // The engine's own hook may be written in anything.
    .env(
        "PATH",
        format!("{}:{}", site.root().join("bin").display(), own_path()),
    )
    .env("KAPSO_HARNESS_ROOT", site.expand("$HARNESS"))
    .process_group(0)
    .stdin(Stdio::from(std::fs::File::open(&stdin)?))
    .stdout(std::fs::File::create(&stdout)?)
    .stderr(std::fs::File::create(&stderr)?)
    .spawn()?;
    if !poll(patience, || !matches!(child.try_wait(), Ok(None))) {
        kill_process_group(Pid::from_child(&child), Signal::KILL)?;
    }
    let code = child.wait()?.code();
    Ok((
        code,
        read_text(&stdout).unwrap_or_default(),
        read_text(&stderr).unwrap_or_default(),
    ))
}
