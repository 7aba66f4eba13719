//! The faults of `kapso-staging`.

use std::fs;
use std::path::{Path, PathBuf};

use harnesscheck_protocol::kapso::{Role, Server};
use serde_json::{Value, json};

use super::Twist::{After, Before, Launch, Swallow};
use super::{Seed, delete, named, path, replace, rewrite, rewrite_json, set};
use crate::engine;

fn at(params: &Value, file: &str) -> PathBuf {
    path(&params["campaign"]["root"]).join(file)
}

fn unstage(launch: &engine::Launch, paths: &[&str]) {
    paths
        .iter()
        .for_each(|path| delete(&launch.directory.join(path)));
}

fn hooks(launch: &engine::Launch, change: fn(&mut Vec<Value>)) {
    for file in [".claude/harness-hooks.json", ".codex/hooks.json"] {
        rewrite_json(&launch.directory.join(file), |it| {
            it["hooks"]["PreToolUse"]
                .as_array_mut()
                .into_iter()
                .for_each(change);
        });
    }
}

fn omit(launch: &mut engine::Launch, start: &str) {
    launch.command.retain(|word| !word.starts_with(start));
}

fn servers(launch: &mut engine::Launch, change: fn(&mut Server)) {
    launch
        .session
        .servers
        .iter_mut()
        .flatten()
        .for_each(|(_, server)| change(server));
}

fn record(params: &Value, file: &str, pointer: &str, to: Value) {
    rewrite_json(&at(params, file), |it| set(it, pointer, to));
}

fn session_records(root: &Path, pointer: &str, to: Value) {
    for file in named(root, "session.json") {
        rewrite_json(&file, |it| set(it, pointer, to.clone()));
    }
}

fn task(params: &Value, old: &str, new: &str) {
    rewrite(&at(params, "kapso_task.md"), |text| text.replace(old, new));
}

/// Changes each attempt in the checkpoint that has this verdict.
fn nodes(params: &Value, verdict: &str, change: fn(&mut Value)) {
    rewrite_json(&at(params, ".kapso/run_state.json"), |it| {
        let nodes = it["nodes"].as_array_mut().into_iter().flatten();
        nodes
            .filter(|node| node["verification"]["verdict"] == verdict)
            .for_each(change);
    });
}

fn configure(params: &mut Value, key: &str, to: Value) {
    if let Some(config) = params.pointer_mut("/campaign/machine/config") {
        config[key] = to;
    }
}

#[rustfmt::skip]
pub(super) const SEEDS: &[Seed] = &[
    ("skills-not-staged", &["kapso/staging/skills"],
        Launch(|it| unstage(it, &[".claude/skills", ".agents/skills"]))),
    ("hooks-reversed", &["kapso/staging/hook-order"], Launch(|it| hooks(it, |entries| entries[1..].reverse()))),
    ("protector-last", &["kapso/staging/protect-harness"], Launch(|it| hooks(it, |entries| entries.rotate_left(1)))),
    ("protector-allows-all", &["kapso/staging/protect-harness"],
        Launch(|it| named(&it.directory, "protect-harness.py").iter().for_each(|file| rewrite(file, |_| String::new())))),
    ("protector-matches-a-prefix", &["kapso/staging/protect-harness"],
        Launch(|it| named(&it.directory, "protect-harness.py").iter().for_each(|file| {
            rewrite(file, |text| text.replace("is_relative_to(root)", "as_posix().startswith(str(root))"));
        }))),
    ("hook-root-not-expanded", &["kapso/staging/hook-root-expanded"],
        Launch(|it| hooks(it, |entries| entries[1..].iter_mut().for_each(|entry| {
            set(entry, "/hooks/0/command", "/bin/sh ${PLUGIN_ROOT}/hook.sh");
        })))),
    ("no-settings-flag", &["kapso/staging/hooks-passed"], Launch(|it| omit(it, "--settings"))),
    ("no-hook-trust", &["kapso/staging/hooks-passed"], Launch(|it| omit(it, "--dangerously"))),
    ("no-agents-flag", &["kapso/staging/delegates"], Launch(|it| omit(it, "--agents"))),
    ("no-codex-roles", &["kapso/staging/delegates"], Launch(|it| omit(it, "agents."))),
    ("delegate-keeps-its-model", &["kapso/staging/delegate-keys-dropped"],
        Launch(|it| rewrite_json(&it.directory.join(".claude/harness-agents.json"), |agents| {
            agents.as_object_mut().into_iter().flatten().for_each(|(_, agent)| agent["model"] = json!("small"));
        }))),
    ("gate-replaced", &["kapso/staging/servers-merged"],
        Before("", |it| set(it, "/campaign/gate", Value::Null))),
    ("server-without-cwd", &["kapso/staging/servers-expanded"], Launch(|it| servers(it, |it| it.cwd = None))),
    ("nothing-forwarded", &["kapso/staging/codex-servers"], Launch(|it| servers(it, |it| it.forwarded = None))),
    ("tools-need-approval", &["kapso/staging/codex-servers"],
        Launch(|it| servers(it, |it| it.default_tools_approval_mode = None))),
    ("no-root-variable", &["kapso/staging/root-variable"],
        Launch(|it| it.environment.retain(|name, _| name != "KAPSO_HARNESS_ROOT"))),
    ("statement-not-copied", &["kapso/staging/statement-and-prepared"],
        Launch(|it| if it.session.role == Role::Implementation { unstage(it, &["kapso_task.md", "prepared"]) })),
    ("web-always-on", &["kapso/files/web-switch"],
        Before("", |it| set(it, "/campaign/web", json!({"ideation": true, "implementation": true})))),
    ("ideation-follows-implementation", &["kapso/files/ideation-web-switch"],
        Before("session", |it| it["campaign"]["web"]["ideation"] = it["campaign"]["web"]["implementation"].clone())),
    ("no-guidance-heading", &["kapso/staging/guidance-pages"],
        Launch(|it| it.prompt = it.prompt.replace("## Domain guidance", "## Guidance"))),
    ("pages-cut-short", &["kapso/staging/guidance-pages"],
        Launch(|it| it.prompt = it.prompt.lines().take(9).collect::<Vec<_>>().join("\n"))),
    ("attachments-without-descriptions", &["kapso/staging/guidance-attachments"],
        Launch(|it| it.prompt = it.prompt.lines().filter_map(|it| it.split(" — ").next()).collect::<Vec<_>>().join("\n"))),
    ("no-paths", &["kapso/staging/guidance-paths"],
        Launch(|it| it.prompt.truncate(it.prompt.find("### Paths").unwrap_or(it.prompt.len())))),
    ("restaging-adds-hooks", &["kapso/staging/idempotent"],
        Launch(|it| if it.stream.exists() { hooks(it, |entries| entries.extend(entries.clone())) })),
    ("tracked-path-unnoticed", &["kapso/staging/refuses-tracked"], Swallow("the repository tracks")),
    ("changed-hash-unnoticed", &["kapso/staging/hash-checked"], Swallow("has changed")),
    ("nothing-ignored", &["kapso/staging/ignore-rules"],
        After("build", |it, _| delete(&at(it, ".git/info/exclude")))),
    ("record-without-skills", &["kapso/staging/session-record"],
        After("", |it, _| session_records(&at(it, ".kapso"), "/skills", json!([])))),
    ("runs-forgotten", &["kapso/staging/session-runs"],
        Before("session", |it| delete(&at(it, ".kapso/sessions")))),
    ("stream-discarded", &["kapso/staging/session-stream", "kapso/staging/ideation-stream"],
        Launch(|it| it.stream = "/dev/null".into())),
    ("no-record-without-a-harness", &["kapso/staging/session-without-harness"],
        After("session", |it, _| if it["campaign"]["harness"].is_null() { delete(&at(it, ".kapso/sessions")) })),
    ("iterations-from-0", &["kapso/staging/session-names"], Before("session", |it| set(it, "/iteration", 0))),
    ("mining-lead-not-staged", &["kapso/staging/mining-lead"],
        Launch(|it| if it.session.role == Role::MiningLead { unstage(it, &[".claude", ".agents"]) })),
    ("no-worker-guidance", &["kapso/staging/update-crew"], Launch(|it| unstage(it, &["harness-guidance.md"]))),
    ("learning-unrecorded", &["kapso/staging/learning-records"],
        After("learn", |it, _| named(&path(&it["directory"]), "sessions/workers").iter().for_each(|it| delete(it)))),
    ("harvest-keeps-nested-folders", &["kapso/staging/harvest"],
        After("learn", |_, result| if result["bundle"].is_string() {
            let _ = fs::create_dir_all(path(&result["bundle"]).join("src/.codex"));
        })),
    ("section-renamed", &["kapso/task/sections"], After("build", |it, _| task(it, "## Data", "## Datasets"))),
    ("brief-cut-short", &["kapso/task/brief-whole"],
        Before("build", |it| it["brief"] = json!(super::text(&it["brief"]).lines().next().unwrap_or_default()))),
    ("no-limit-is-zero", &["kapso/task/budget"], After("build", |it, _| task(it, "=none", "=0"))),
    ("not-composed-again", &["kapso/task/composed-after-setup"],
        After("build", |it, _| rewrite(&at(it, "kapso_task.md"), |text| {
            text.split_inclusive("## Domain statement").next().unwrap_or_default().to_owned()
        }))),
    ("setup-never-runs", &["kapso/task/setup-needs-content"], Launch(|it| it.command = vec!["/bin/sh".into(), "-c".into(), ":".into()])),
    ("changed-evaluation-unnoticed", &["kapso/task/protected-folders"], Swallow("changed kapso_evaluation")),
    ("changed-data-unnoticed", &["kapso/task/protected-folders"], Swallow("changed kapso_datasets")),
    ("setup-not-clamped", &["kapso/task/setup-timeout"], Before("build", |it| set(it, "/budget/minutes", Value::Null))),
    ("verifies-without-a-score", &["kapso/verification/when"],
        Before("attempt", |it| it["score"] = json!(it["score"].as_f64().unwrap_or(0.0)))),
    ("no-diff", &["kapso/verification/inputs"],
        After("attempt", |it, _| named(&at(it, ".kapso"), "diff.patch").iter().for_each(|it| rewrite(it, |_| String::new())))),
    ("verifies-on-main", &["kapso/verification/detached-worktree"],
        Launch(|it| if let Some(records) = it.directory.ancestors().find(|it| it.ends_with(".kapso")) {
            it.directory = records.join("..");
        })),
    ("verifies-on-the-default-host", &["kapso/verification/own-host"],
        Before("attempt", |it| it["host"] = it["campaign"]["host"].clone())),
    ("any-verdict-file", &["kapso/verification/verdict-shape"], Swallow("verdict.json: ")),
    ("never-retries", &["kapso/verification/retries"],
        Before("attempt", |it| configure(it, "verification_attempts", json!(1)))),
    ("verification-not-clamped", &["kapso/verification/timeout"],
        Launch(|it| it.session.timeout_seconds = it.session.timeout_seconds.map(|_| 600.0))),
    ("clamped-once", &["kapso/verification/timeout"],
        Launch(|it| it.session.timeout_seconds = it.session.timeout_seconds.map(|it| (it / 60.0).ceil() * 60.0))),
    ("void-keeps-its-score", &["kapso/verification/void"],
        After("attempt", |it, result| set(result, "/score", it["score"].clone()))),
    ("void-is-a-parent", &["kapso/verification/void"],
        Before("deliver", |it| nodes(it, "void", |node| node["score"] = json!(0)))),
    ("unverified-is-delivered", &["kapso/verification/unverified"],
        Before("deliver", |it| nodes(it, "unverified", |node| node["verification"] = Value::Null))),
    ("judge-sees-no-verdict", &["kapso/verification/judge-prompt"],
        Launch(|it| it.prompt.truncate(it.prompt.find("## Verification:").unwrap_or(it.prompt.len())))),
    ("launch-without-harness", &["kapso/records/launch"],
        After("build", |it, _| record(it, ".kapso/launch.json", "/harness", Value::Null))),
    ("status-without-phases", &["kapso/records/status"],
        After("build", |it, _| record(it, ".kapso/status.json", "/phases", json!(["ideation"])))),
    ("checkpoint-without-setup", &["kapso/records/run-state"],
        After("build", |it, _| record(it, ".kapso/run_state.json", "/harness_setup", Value::Null))),
    ("solution-without-verdict", &["kapso/records/solution"],
        After("deliver", |it, _| record(it, ".kapso/solution.json", "/verification", Value::Null))),
    ("no-learning-harness", &["kapso/records/trajectory"],
        After("learn", |it, _| named(&path(&it["directory"]), "trajectory.yaml").iter()
            .for_each(|file| rewrite(file, |text| text.replace("learning_harness", "other"))))),
    ("setup-minutes-fixed", &["kapso/config/setup-minutes"], Before("", |it| configure(it, "setup_minutes", json!(20)))),
    ("verification-minutes-fixed", &["kapso/config/verification-minutes"],
        Before("", |it| configure(it, "verification_minutes", json!(10)))),
    ("verification-attempts-fixed", &["kapso/config/verification-attempts"],
        Before("", |it| configure(it, "verification_attempts", json!(2)))),
    ("server-timeout-fixed", &["kapso/config/server-tool-timeout"],
        Before("", |it| configure(it, "server_tool_timeout_seconds", json!(600)))),
    ("needs-unnoticed", &["kapso/python/verb-needs"], Swallow("this machine lacks")),
    ("deploys-any-harness", &["kapso/python/same-name"], After("deploy", |_, result| set(result, "/error", Value::Null))),
    ("learns-with-any-harness", &["kapso/python/same-name"], After("learn", |_, result| set(result, "/error", Value::Null))),
    ("resumes-any-harness", &["kapso/python/resume"], Swallow("resume as it was launched")),
    ("resume-error-is-general", &["kapso/python/resume"],
        After("resume", |_, result| replace(result, "/error/class", "RunCheckpointIncompatibleError", "HarnessError"))),
];
