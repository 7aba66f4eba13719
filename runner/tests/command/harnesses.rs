//! `check`, on Kapso harness folders.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use serde_json::{Value, json};

use crate::test_folder::{Ran, TestFolder};

pub(crate) const MANIFEST: &str = "schema_version: 1\nname: demo\nversion: \"1\"\n\
    description: >\n  Trades,\n  slowly.\nmodules:\n  setup:\n    skills: [triage]\n    mcp_servers: \
    [db]\n    hooks: [guard]\n";
const SKILL: &str = "skills/triage/SKILL.md";
pub(crate) const HOOK: &str = "hooks/guard/hook.json";

/// A valid harness in `folder`, with each file saved by `save`.
pub(crate) fn harness(dir: &TestFolder, folder: &str, save: fn(&str) -> String) {
    let hook = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh ${PLUGIN_ROOT}/run.sh"}]}]}});
    for (file, text) in [
        ("harness.yaml", MANIFEST),
        ("instructions/guardrails.md", "Use triage.\n"),
        (SKILL, "---\nname: triage\ndescription: d\n---\n"),
        (
            "mcp.json",
            "{\"mcpServers\": {\n  \"db\": {\"url\": \"https://db.example\"}\n}}\n",
        ),
        (HOOK, &format!("{hook:#}")),
        ("run.sh", "true\n"),
    ] {
        dir.write(&format!("{folder}/{file}"), save(text));
    }
}

pub(crate) fn write_program(dir: &TestFolder, path: &str, script: &str) {
    dir.write(path, script);
    std::fs::set_permissions(dir.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

pub(crate) fn findings(dir: &TestFolder, folder: &str) -> Vec<Value> {
    let checked = dir.run(&format!("check --format json '{folder}'")).json();
    checked["findings"].as_array().unwrap().clone()
}

/// Each failure, as `CODE FILE:LINE`.
fn failures(dir: &TestFolder, folder: &str) -> Vec<String> {
    let shown =
        |it: &Value| format!("{} {}:{}", it["code"], it["file"], it["line"]).replace('"', "");
    findings(dir, folder)
        .iter()
        .filter(|it| it["severity"] == "fail")
        .map(shown)
        .collect()
}

#[test]
fn a_harness_passes_however_it_was_saved() {
    let dir = TestFolder::new();
    harness(&dir, "plain", str::to_owned);
    harness(&dir, "from windöws", |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
    });
    let summary = "check ok (1 skills, 0 agents, 1 servers, 1 hooks)";
    dir.run("check --strict plain").exits(0).says(summary);
    dir.run("check 'from windöws'")
        .exits(0)
        .says(summary)
        .says("Kapso itself refuses a byte order mark");
}

/// Each is a file that some host's users reported trouble with.
#[test]
fn what_went_wrong_elsewhere_gets_the_right_answer() {
    let long = format!(
        "---\nname: triage\ndescription: {}\n---\n",
        "d".repeat(1025)
    );
    let reports: [(&str, &str, &[&str]); 9] = [
        // crewAIInc/crewAI#7538
        (
            SKILL,
            "\u{feff}---\nname: triage\ndescription: d\n---\n",
            &[],
        ),
        // elizaOS/eliza#22471
        (
            SKILL,
            "---\r\nname: triage\r\ndescription: d\r\n---\r\n",
            &[],
        ),
        // pbakaus/impeccable#102
        (
            SKILL,
            "---\nname: triage\ndescription: Two steps: plan, act\n---\n",
            &["syntax skills/triage/SKILL.md:3"],
        ),
        // openai/openai-agents-python#5028
        (
            SKILL,
            "---\nname: triage\ndescription: >\n  Two\n  steps\n---\n",
            &[],
        ),
        // smnandre/symfony-ux-skills#16
        (SKILL, &long, &[]),
        // aws/amazon-q-developer-cli#2082
        (
            "mcp.json",
            "{\"mcpServers\": {\n// \"old\": {},\n\"db\": {}}}",
            &["syntax mcp.json:2"],
        ),
        // upstash/context7#563
        (
            "mcp.json",
            "{\"mcpServers\": {\"db\":\n{\"url\": \"https://db.example\",}}}",
            &["syntax mcp.json:2"],
        ),
        // openai/codex#30397
        (
            HOOK,
            "{\"hooks\": {},\n\"description\": \"d\"}",
            &["hook-shape hooks/guard/hook.json:2"],
        ),
        // QwenLM/qwen-code#11499
        (
            "mcp.json",
            "{\"mcpServers\": {\"db\": {\"url\": \"https://db.example\",\n\n\
                \"headers\": {\"Authorization\": \"Bearer ${T}\"}}}}",
            &["literal-for-reference mcp.json:3"],
        ),
    ];
    // anthropics/claude-code#33431 is about a staged hook: see the case `unquoted-root-with-a-space`.
    let dir = TestFolder::new();
    for (file, text, expected) in reports {
        harness(&dir, "h", str::to_owned);
        dir.write(&format!("h/{file}"), text);
        assert_eq!(failures(&dir, "h"), expected, "{text}");
    }
}

#[test]
fn damage_is_a_finding_that_names_its_file() {
    let dir = TestFolder::new();
    let levels =
        (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(10)));
    let bomb = format!("a0: &a0 x\n{}", String::from_iter(levels));
    for (text, expected) in [
        ("name: [demo\nb: 1\n", "syntax harness.yaml:2"),
        (&bomb, "too-large harness.yaml:5"),
    ] {
        harness(&dir, "h", str::to_owned);
        dir.write("h/harness.yaml", text);
        assert_eq!(failures(&dir, "h"), [expected]);
    }
    harness(&dir, "h", str::to_owned);
    symlink(".", dir.path("h/skills/triage/again")).unwrap();
    std::fs::remove_file(dir.path(&format!("h/{HOOK}"))).unwrap();
    assert_eq!(
        failures(&dir, "h"),
        [
            "unreadable hooks/guard/hook.json:null",
            "link-loop skills/triage/again:null"
        ]
    );
    dir.run("check h").exits(1).says("check failed (");
}

#[test]
fn nothing_in_the_harness_is_run_and_no_credential_is_shown() {
    let dir = TestFolder::new();
    harness(&dir, "h", str::to_owned);
    dir.write(
        "h/harness.yaml",
        format!("{MANIFEST}environment: {{python: needs.txt, gpu: true}}\n"),
    );
    dir.write("h/needs.txt", "left-pad\n");
    dir.write(
        "h/mcp.json",
        r#"{"mcpServers": {"db": {"command": "./python3", "env": {"A": "sk-hidden"}}}}"#,
    );
    let marker = dir.path("ran");
    for program in ["python3", "nvidia-smi", "run.sh"] {
        write_program(
            &dir,
            &format!("h/{program}"),
            &format!("#!/bin/sh\n: > '{}'\n", marker.display()),
        );
    }
    for module in ["json", "sitecustomize"] {
        dir.write(&format!("h/{module}.py"), format!("open({marker:?}, 'w')"));
    }
    let path = format!(".:{}", std::env::var("PATH").unwrap());
    let ran = Ran::of(
        dir.command("check .")
            .current_dir(dir.path("h"))
            .env("PATH", path)
            .env("PYTHONPATH", "."),
    );
    assert!(
        !ran.exits(1)
            .says("python3 lacks `left-pad`")
            .says("credential")
            .said
            .contains("sk-hidden")
    );
    assert!(!marker.exists());
}

#[test]
fn a_git_reference_has_the_identity_of_its_files() {
    let dir = TestFolder::new();
    harness(&dir, "repo/trading", str::to_owned);
    let script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm one && \
        git tag v1";
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(dir.path("repo"))
            .status()
            .unwrap()
            .success()
    );
    let identity = |reference: &str| {
        dir.run(&format!("check --format json '{reference}'"))
            .exits(0)
            .json()["identity"]
            .take()
    };
    let url = format!("git+file://{}", dir.path("repo").display());
    assert_eq!(
        identity(&format!("{url}@v1#trading")),
        identity("repo/trading")
    );
    dir.run(&format!("check '{url}@v2#trading'"))
        .exits(2)
        .says("no revision v2");
}

#[test]
fn a_file_of_countless_small_values_is_refused_before_it_is_parsed() {
    let dir = TestFolder::new();
    let list = format!("[{}0]", "0,".repeat(1 << 20));
    let requiring = format!("{MANIFEST}environment: {{python: needs.txt}}\n");
    for (file, text, line) in [
        ("mcp.json", list.clone(), 1),
        ("mcp.json", format!("{{\"{}\": 1}}", "k".repeat(1000)), 1),
        (HOOK, list.clone(), 1),
        ("harness.yaml", list.clone(), 1),
        (SKILL, format!("---\nname: {list}\n---\n"), 1),
        ("needs.txt", "a\n".repeat(1 << 20), 10_001),
    ] {
        harness(&dir, "h", str::to_owned);
        dir.write("h/harness.yaml", &requiring);
        dir.write("h/needs.txt", "");
        dir.write(&format!("h/{file}"), text);
        assert_eq!(failures(&dir, "h"), [format!("too-large {file}:{line}")]);
    }
}

#[test]
fn a_name_in_another_case_is_named_as_the_cause() {
    for (file, renamed, cause) in [
        (
            "harness.yaml",
            "Harness.YAML",
            "there is Harness.YAML, but the case",
        ),
        (
            SKILL,
            "skills/triage/skill.md",
            "there is skills/triage/skill.md, but the case",
        ),
        ("run.sh", "Run.sh", "there is Run.sh, but the case"),
        ("mcp.json", "MCP.json", "rename it to mcp.json"),
        (
            "instructions/guardrails.md",
            "instructions/guardrails.MD",
            "rename it to guardrails.md",
        ),
    ] {
        let dir = TestFolder::new();
        harness(&dir, "h", str::to_owned);
        let [file, renamed] = [file, renamed].map(|name| dir.path(&format!("h/{name}")));
        std::fs::rename(&file, renamed).unwrap();
        // On a file system that ignores case, the file is still found.
        if !file.exists() {
            dir.run("check h").exits(1).says(cause);
        }
    }
}
