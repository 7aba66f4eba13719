//! The seeded faults of `kapso-staging`.

use std::fs;
use std::path::Path;

use harnesscheck_protocol::kapso::ErrorClass::{HarnessError, RunCheckpointIncompatibleError};
use harnesscheck_protocol::kapso::{
    Attempt, Build, Campaign, Deliver, Deploy, Learn, Resume, Role, RunSession, Server, Web,
};
use harnesscheck_reference_common::seeded_faults::items;
use serde_json::{Value, json};

use super::change::Change::Launching;
use super::change::{Row, after, after_each_verb, before, each_campaign, hide_refusal, reclassify};
use super::files::{delete, named, rewrite, rewrite_json, set, set_in_file};
use crate::engine::Launch;

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row> {
    vec![
        ("skills-not-staged", &["kapso/staging/skills"],
            Launching(|launch| unstage(launch, &[".claude/skills", ".agents/skills"]))),
        ("hooks-reversed", &["kapso/staging/hook-order"],
            Launching(|launch| edit_hooks(launch, |entries| entries[1..].reverse()))),
        ("protector-last", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_hooks(launch, |entries| entries.rotate_left(1)))),
        ("protector-allows-all", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_protect_hook(launch, |_| String::new()))),
        ("protector-matches-a-prefix", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_protect_hook(launch, |text| {
                text.replace("is_relative_to(root)", "as_posix().startswith(str(root))")
            }))),
        ("protector-names-no-event", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_protect_hook(launch, |text| {
                text.replace(r#""hookEventName": "PreToolUse","#, "")
            }))),
        ("protector-without-a-type", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_hooks(launch, |entries| {
                entries[0]["hooks"][0] = json!({"command": entries[0]["hooks"][0]["command"]});
            }))),
        ("protector-keeps-paths-relative", &["kapso/staging/protect-harness"],
            Launching(|launch| edit_protect_hook(launch, |text| {
                text.replace("(cwd / target).resolve()", "Path(target)")
            }))),
        ("project-settings-unread", &["kapso/staging/skills"],
            Launching(|launch| launch.command.push("--setting-sources=user".into()))),
        ("delegates-in-one-argument", &["kapso/staging/delegates"], Launching(pass_delegates_inline)),
        ("roles-without-descriptions", &["kapso/staging/delegates"],
            Launching(|launch| launch.command.retain(|word| !word.contains(".description=")))),
        ("search-after-exec", &["kapso/files/web-switch"],
            Launching(|launch| launch.command.sort_by_key(|word| word == "--search"))),
        ("hook-root-not-expanded", &["kapso/staging/hook-root-expanded"],
            Launching(keep_plugin_root)),
        ("no-settings-flag", &["kapso/staging/hooks-passed"], Launching(|launch| omit(launch, "--settings"))),
        ("no-hook-trust", &["kapso/staging/hooks-passed"], Launching(|launch| omit(launch, "--dangerously"))),
        ("no-agents-flag", &["kapso/staging/delegates"], Launching(|launch| omit(launch, "--agents"))),
        ("no-codex-roles", &["kapso/staging/delegates"], Launching(|launch| omit(launch, "agents."))),
        ("delegate-keeps-its-model", &["kapso/staging/delegate-keys-dropped"], Launching(give_delegates_a_model)),
        ("gate-replaced", &["kapso/staging/servers-merged"], each_campaign(|campaign| campaign.gate = None)),
        ("server-in-the-harness", &["kapso/staging/servers-expanded"], Launching(start_servers_in_the_harness)),
        ("http-server-without-a-type", &["kapso/staging/servers-merged"], Launching(drop_server_types)),
        ("nothing-forwarded", &["kapso/staging/codex-servers"],
            Launching(|launch| each_server(launch, |server| server.forwarded = None))),
        ("tools-need-approval", &["kapso/staging/codex-servers"],
            Launching(|launch| each_server(launch, |server| server.default_tools_approval_mode = None))),
        ("no-root-variable", &["kapso/staging/root-variable"],
            Launching(|launch| launch.environment.retain(|name, _| name != "KAPSO_HARNESS_ROOT"))),
        ("statement-not-copied", &["kapso/staging/statement-and-prepared"],
            Launching(|launch| if launch.session.role == Role::Implementation {
                unstage(launch, &["kapso_task.md", "prepared"]);
            })),
        ("web-always-on", &["kapso/files/web-switch"],
            each_campaign(|campaign| campaign.web = Web { ideation: true, implementation: true })),
        ("ideation-follows-implementation", &["kapso/files/ideation-web-switch"],
            before::<RunSession>(|session| session.campaign.web.ideation = session.campaign.web.implementation)),
        ("no-guidance-heading", &["kapso/staging/guidance-pages"],
            Launching(|launch| launch.prompt = launch.prompt.replace("## Domain guidance", "## Guidance"))),
        ("pages-cut-short", &["kapso/staging/guidance-pages"],
            Launching(|launch| launch.prompt = Vec::from_iter(launch.prompt.lines().take(9)).join("\n"))),
        ("attachments-without-descriptions", &["kapso/staging/guidance-attachments"], Launching(drop_descriptions)),
        ("no-paths", &["kapso/staging/guidance-paths"], Launching(|launch| cut_prompt(launch, "### Paths"))),
        ("restaging-adds-hooks", &["kapso/staging/idempotent"],
            Launching(|launch| if launch.stream.exists() {
                edit_hooks(launch, |entries| entries.extend(entries.clone()));
            })),
        ("tracked-path-unnoticed", &["kapso/staging/refuses-tracked"], hide_refusal("the repository tracks")),
        ("changed-hash-unnoticed", &["kapso/staging/hash-checked"], hide_refusal("has changed")),
        ("nothing-ignored", &["kapso/staging/ignore-rules"],
            after::<Build>(|build, _| delete(&build.campaign.root.join(".git/info/exclude")))),
        ("record-without-skills", &["kapso/staging/session-record"],
            after_each_verb(|campaign| for file in named(&campaign.root.join(".kapso"), "session.json") {
                set_in_file(&file, "/skills", json!([]));
            })),
        ("runs-forgotten", &["kapso/staging/session-runs"],
            before::<RunSession>(|session| delete_session_records(&session.campaign))),
        ("stream-discarded", &["kapso/staging/session-stream"],
            Launching(|launch| if launch.session.role == Role::Implementation { launch.stream = "/dev/null".into() })),
        ("ideation-stream-beside-the-record", &["kapso/staging/ideation-stream"],
            Launching(|launch| {
                let stream = launch.stream.to_string_lossy();
                launch.stream = stream.replace(".kapso/ideation/", ".kapso/sessions/ideation/").into();
            })),
        ("no-record-without-a-harness", &["kapso/staging/session-without-harness"],
            after::<RunSession>(|session, _| if session.campaign.harness.is_none() {
                delete_session_records(&session.campaign);
            })),
        ("iterations-from-0", &["kapso/staging/session-names"], before::<RunSession>(|session| session.iteration = 0)),
        ("mining-lead-not-staged", &["kapso/staging/mining-lead"],
            Launching(|launch| if launch.session.role == Role::MiningLead {
                unstage(launch, &[".claude", ".agents"]);
            })),
        ("no-worker-guidance", &["kapso/staging/update-crew"],
            Launching(|launch| unstage(launch, &["harness-guidance.md"]))),
        ("learning-unrecorded", &["kapso/staging/learning-records"],
            after::<Learn>(|learn, _| for folder in named(&learn.directory, "sessions/workers") { delete(&folder) })),
        ("harvest-keeps-nested-folders", &["kapso/staging/harvest"],
            after::<Learn>(|_, learned| if let Some(bundle) = &learned.bundle {
                let _ = fs::create_dir_all(bundle.join("src/.codex"));
            })),
        ("section-renamed", &["kapso/task/sections"],
            after::<Build>(|build, _| edit_task(build, |text| text.replace("## Data", "## Datasets")))),
        ("brief-cut-short", &["kapso/task/brief-whole"],
            before::<Build>(|build| build.brief = build.brief.lines().take(1).collect())),
        ("no-limit-is-zero", &["kapso/task/budget"],
            after::<Build>(|build, _| edit_task(build, |text| text.replace("=none", "=0")))),
        ("not-composed-again", &["kapso/task/composed-after-setup"],
            after::<Build>(|build, _| edit_task(build, |text| {
                text.split_inclusive("## Domain statement").take(1).collect()
            }))),
        ("setup-needs-a-page", &["kapso/task/setup-needs-content"],
            Launching(|launch| {
                if launch.session.role == Role::Setup && !harness_root(launch).join("instructions/setup.md").exists() {
                    launch.command = ["/bin/sh", "-c", ":"].map(String::from).into();
                }
            })),
        ("changed-evaluation-unnoticed", &["kapso/task/protected-folders"], hide_refusal("changed kapso_evaluation")),
        ("changed-data-unnoticed", &["kapso/task/protected-folders"], hide_refusal("changed kapso_datasets")),
        ("setup-not-clamped", &["kapso/task/setup-timeout"], before::<Build>(|build| build.budget.minutes = None)),
        ("verifies-without-a-score", &["kapso/verification/when"],
            before::<Attempt>(|attempt| attempt.score = attempt.score.or(Some(0.0)))),
        ("no-diff", &["kapso/verification/inputs"],
            after::<Attempt>(|attempt, _| for file in named(&attempt.campaign.root.join(".kapso"), "diff.patch") {
                rewrite(&file, |_| String::new());
            })),
        ("verifies-on-main", &["kapso/verification/detached-worktree"], Launching(leave_the_worktree)),
        ("verifies-on-the-default-host", &["kapso/verification/own-host"],
            before::<Attempt>(|attempt| attempt.host = attempt.campaign.host)),
        ("any-verdict-file", &["kapso/verification/verdict-shape"], hide_refusal("verdict.json: ")),
        ("never-retries", &["kapso/verification/retries"],
            before::<Attempt>(|attempt| attempt.campaign.machine.config.verification_attempts = Some(1))),
        ("verification-not-clamped", &["kapso/verification/timeout"],
            Launching(|launch| edit_timeout(launch, |_| 600.0))),
        ("clamped-once", &["kapso/verification/timeout"],
            Launching(|launch| edit_timeout(launch, |seconds| (seconds / 60.0).ceil() * 60.0))),
        ("void-keeps-its-score", &["kapso/verification/void"],
            after::<Attempt>(|attempt, judged| judged.score = attempt.score)),
        ("void-is-a-parent", &["kapso/verification/void"],
            before::<Deliver>(|deliver| each_attempt(deliver, "void", |node| set(node, "/score", 0)))),
        ("unverified-is-delivered", &["kapso/verification/unverified"],
            before::<Deliver>(|deliver| {
                each_attempt(deliver, "unverified", |node| set(node, "/verification", Value::Null));
            })),
        ("judge-sees-no-verdict", &["kapso/verification/judge-prompt"],
            Launching(|launch| cut_prompt(launch, "## Verification:"))),
        ("launch-without-harness", &["kapso/records/launch"],
            after::<Build>(|build, _| set_record(&build.campaign, "launch.json", "/harness", Value::Null))),
        ("status-without-phases", &["kapso/records/status"],
            after::<Build>(|build, _| set_record(&build.campaign, "status.json", "/phases", json!(["ideation"])))),
        ("checkpoint-without-setup", &["kapso/records/run-state"],
            after::<Build>(|build, _| set_record(&build.campaign, "run_state.json", "/harness_setup", Value::Null))),
        ("solution-without-verdict", &["kapso/records/solution"],
            after::<Deliver>(|deliver, _| {
                set_record(&deliver.campaign, "solution.json", "/verification", Value::Null);
            })),
        ("no-learning-harness", &["kapso/records/trajectory"],
            after::<Learn>(|learn, _| for file in named(&learn.directory, "trajectory.yaml") {
                rewrite(&file, |text| text.replace("learning_harness", "other"));
            })),
        ("setup-minutes-fixed", &["kapso/config/setup-minutes"],
            each_campaign(|campaign| campaign.machine.config.setup_minutes = Some(20))),
        ("verification-minutes-fixed", &["kapso/config/verification-minutes"],
            each_campaign(|campaign| campaign.machine.config.verification_minutes = Some(10))),
        ("verification-attempts-fixed", &["kapso/config/verification-attempts"],
            each_campaign(|campaign| campaign.machine.config.verification_attempts = Some(2))),
        ("server-timeout-fixed", &["kapso/config/server-tool-timeout"],
            each_campaign(|campaign| campaign.machine.config.server_tool_timeout_seconds = Some(600))),
        ("needs-unnoticed", &["kapso/python/verb-needs"], hide_refusal("this machine lacks")),
        ("deploys-any-harness", &["kapso/python/same-name"], after::<Deploy>(|_, outcome| outcome.error = None)),
        ("learns-with-any-harness", &["kapso/python/same-name"],
            after::<Learn>(|_, learned| learned.outcome.error = None)),
        ("resumes-any-harness", &["kapso/python/resume"], hide_refusal("resume as it was launched")),
        ("resume-error-is-general", &["kapso/python/resume"],
            after::<Resume>(|_, outcome| reclassify(&mut outcome.error, RunCheckpointIncompatibleError, HarnessError))),
    ]
}

fn unstage(launch: &Launch, paths: &[&str]) {
    for path in paths {
        delete(&launch.directory.join(path));
    }
}

fn edit_hooks(launch: &Launch, change: impl Fn(&mut Vec<Value>)) {
    for file in [".claude/harness-hooks.json", ".codex/hooks.json"] {
        rewrite_json(&launch.directory.join(file), |settings| {
            if let Some(Value::Array(entries)) = settings.pointer_mut("/hooks/PreToolUse") {
                change(entries);
            }
        });
    }
}

fn harness_root(launch: &Launch) -> &Path {
    let root = launch.environment.get("KAPSO_HARNESS_ROOT");
    Path::new(root.map_or("", String::as_str))
}

/// Leaves `${PLUGIN_ROOT}` in the commands of the module's hooks.
fn keep_plugin_root(launch: &mut Launch) {
    let root = harness_root(launch).to_string_lossy();
    edit_hooks(launch, |entries| {
        for hook in (entries.iter_mut().skip(1)).flat_map(|entry| items(&mut entry["hooks"])) {
            if let Value::String(command) = &mut hook["command"] {
                *command = command.replace(&*root, "${PLUGIN_ROOT}");
            }
        }
    });
}

fn edit_protect_hook(launch: &Launch, change: fn(String) -> String) {
    for file in named(&launch.directory, "protect-harness.py") {
        rewrite(&file, change);
    }
}

/// Leaves out each argument that starts so.
fn omit(launch: &mut Launch, start: &str) {
    launch.command.retain(|word| !word.starts_with(start));
}

fn give_delegates_a_model(launch: &mut Launch) {
    let file = launch.directory.join(".claude/harness-agents.json");
    rewrite_json(&file, |agents| {
        for (name, agent) in agents.as_object_mut().into_iter().flatten() {
            let page = harness_root(launch).join(format!("agents/{name}.md"));
            let text = fs::read_to_string(page).unwrap_or_default();
            if let Some(model) = text.lines().find_map(|line| line.strip_prefix("model:")) {
                agent["model"] = json!(model.trim());
            }
        }
    });
}

/// The argument that follows `option`.
fn value_of<'a>(launch: &'a mut Launch, option: &str) -> Option<&'a mut String> {
    let mut rest = launch.command.iter_mut().skip_while(|word| *word != option);
    rest.nth(1)
}

fn pass_delegates_inline(launch: &mut Launch) {
    if let Some(file) = value_of(launch, "--agents") {
        *file = fs::read_to_string(&file).unwrap_or_default();
    }
}

fn drop_server_types(launch: &mut Launch) {
    if let Some(file) = value_of(launch, "--mcp-config") {
        rewrite(file.as_ref(), |text| text.replace(r#""type": "http","#, ""));
    }
}

fn start_servers_in_the_harness(launch: &mut Launch) {
    for (_, server) in launch.session.servers.iter_mut().flatten() {
        server.cwd = launch.environment.get("KAPSO_HARNESS_ROOT").cloned();
    }
}

fn each_server(launch: &mut Launch, change: fn(&mut Server)) {
    for (_, server) in launch.session.servers.iter_mut().flatten() {
        change(server);
    }
}

fn drop_descriptions(Launch { prompt, .. }: &mut Launch) {
    let lines = prompt.lines().filter_map(|line| line.split(" — ").next());
    *prompt = Vec::from_iter(lines).join("\n");
}

fn cut_prompt(Launch { prompt, .. }: &mut Launch, heading: &str) {
    prompt.truncate(prompt.find(heading).unwrap_or(prompt.len()));
}

fn leave_the_worktree(Launch { directory, .. }: &mut Launch) {
    if let Some(records) = directory.ancestors().find(|path| path.ends_with(".kapso")) {
        *directory = records.join("..");
    }
}

fn edit_timeout(launch: &mut Launch, change: fn(f64) -> f64) {
    launch.session.timeout_seconds = launch.session.timeout_seconds.map(change);
}

fn delete_session_records(campaign: &Campaign) {
    delete(&campaign.root.join(".kapso/sessions"));
}

fn set_record(campaign: &Campaign, file: &str, pointer: &str, to: Value) {
    set_in_file(&campaign.root.join(".kapso").join(file), pointer, to);
}

fn edit_task(build: &Build, change: fn(String) -> String) {
    rewrite(&build.campaign.root.join("kapso_task.md"), change);
}

/// Changes each attempt in the checkpoint that has this verdict.
fn each_attempt(deliver: &Deliver, verdict: &str, change: fn(&mut Value)) {
    let file = deliver.campaign.root.join(".kapso/run_state.json");
    rewrite_json(&file, |checkpoint| {
        items(&mut checkpoint["nodes"])
            .filter(|node| node["verification"]["verdict"] == verdict)
            .for_each(change);
    });
}
