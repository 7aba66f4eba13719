//! `check`, on a Kapso harness: the programs that it starts, and the user's settings for them.

use std::process::Command;

use crate::harnesses::{MANIFEST, harness, write_program};
use crate::test_folder::{Ran, TestFolder};

const LACKING: &str = "python3 lacks `left-pad`";

fn shell(dir: &TestFolder, script: &str) {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(dir.path(""));
    Ran::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(0);
}

/// A harness that needs `left-pad` and a GPU.
fn needy() -> TestFolder {
    let dir = TestFolder::new();
    harness(&dir, "h", str::to_owned);
    dir.write(
        "h/harness.yaml",
        format!("{MANIFEST}environment: {{python: needs.txt, gpu: true}}\n"),
    );
    dir.write("h/needs.txt", "left-pad\n");
    dir
}

fn install_left_pad(dir: &TestFolder, folder: &str) {
    dir.write(
        &format!("{folder}/left_pad-1.0.dist-info/METADATA"),
        "Name: left-pad\nVersion: 1.0\n",
    );
}

fn path_with(dir: &TestFolder, folder: &str) -> String {
    format!(
        "{}:{}",
        dir.path(folder).display(),
        std::env::var("PATH").unwrap()
    )
}

/// Makes a virtual environment, and gives its `site-packages`.
fn virtual_environment(dir: &TestFolder, folder: &str) -> String {
    shell(dir, &format!("python3 -m venv --without-pip {folder}"));
    let mut versions = dir.path(&format!("{folder}/lib")).read_dir().unwrap();
    format!(
        "{folder}/lib/{}/site-packages",
        versions.next().unwrap().unwrap().file_name().display()
    )
}

#[test]
fn no_variable_makes_the_harness_run() {
    let dir = needy();
    let marker = dir.path("ran");
    for module in ["sitecustomize", "usercustomize", "json", "platform"] {
        dir.write(&format!("h/{module}.py"), format!("open({marker:?}, 'w')"));
    }
    for program in ["python3", "nvidia-smi", "helper", "startup"] {
        write_program(
            &dir,
            &format!("h/{program}"),
            &format!("#!/bin/sh\n: > '{}'\n", marker.display()),
        );
    }
    // A version manager's `python3` is a script, which starts other programs.
    write_program(&dir, "shims/nvidia-smi", "#!/usr/bin/env bash\nhelper\n");
    let editable = virtual_environment(&dir, "venv");
    let root = dir.path("h").display().to_string();
    dir.write(&format!("{editable}/harness.pth"), &root);
    let shims = path_with(&dir, "shims");
    for (name, value) in [
        ("PYTHONPATH", "h".to_owned()),
        ("PYTHONPATH", root.clone()),
        ("PYTHONHOME", root.clone()),
        ("BASH_ENV", format!("{root}/startup")),
        ("PATH", format!("{root}:{shims}")),
        ("PATH", format!("h:{shims}")),
        ("PATH", path_with(&dir, "venv/bin")),
    ] {
        for (folder, arguments) in [("", "check h"), ("h", "check .")] {
            let mut command = dir.command(arguments);
            command
                .current_dir(dir.path(folder))
                .env("PATH", &shims)
                .env(name, &value);
            Ran::of(&mut command).exits(0).says(LACKING);
            assert!(!marker.exists(), "{name}={value} {arguments}");
        }
    }
}

#[test]
fn packages_are_found_where_the_harness_will_find_them() {
    let dir = needy();
    let marker = dir.path("ran");
    install_left_pad(&dir, "vendor");
    let own = virtual_environment(&dir, "h/.venv");
    install_left_pad(&dir, &own);
    dir.write(
        &format!("{own}/start.pth"),
        format!("import os; open({marker:?}, 'w')").replace('é', "\\u00e9"),
    );
    for (name, value) in [
        ("PYTHONPATH", "vendor".to_owned()),
        ("PATH", path_with(&dir, "h/.venv/bin")),
    ] {
        let said = Ran::of(dir.command("check h").env(name, value))
            .exits(0)
            .said;
        assert!(!said.contains("python3"), "{said}");
    }
    assert!(!marker.exists());
}

#[test]
fn a_program_that_hangs_is_stopped_and_named() {
    let dir = needy();
    for program in ["python3", "nvidia-smi", "git"] {
        write_program(&dir, &format!("bin/{program}"), "#!/bin/sh\nsleep 600\n");
    }
    let run = |arguments| {
        let mut command = dir.command(arguments);
        Ran::of(
            command
                .env("PATH", path_with(&dir, "bin"))
                .env("HARNESSCHECK_CHECK_TIMEOUT", "1"),
        )
    };
    let cause = "it did not answer in 1 s; HARNESSCHECK_CHECK_TIMEOUT raises that limit";
    run("check h")
        .exits(0)
        .says(&format!("a python3 that runs is needed ({cause})"))
        .says(&format!("`nvidia-smi -L` failed ({cause})"));
    run("check git+file:///nowhere/repo@v1")
        .exits(2)
        .says(&format!("git clone: {cause}"));
}

#[test]
fn requirements_are_read_in_every_encoding_that_pip_reads() {
    let dir = needy();
    let text = "# für Tabellen\r\nleft-pad\r\n";
    dir.write("h/needs.txt", text);
    let findings = || {
        dir.run("check --format json h")
            .exits(0)
            .says(LACKING)
            .json()["findings"]
            .take()
    };
    let (expected, marked) = (findings(), format!("\u{feff}{text}"));
    let files: [Vec<u8>; 6] = [
        marked.bytes().collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked
            .chars()
            .map(u32::from)
            .flat_map(u32::to_le_bytes)
            .collect(),
        marked
            .chars()
            .map(u32::from)
            .flat_map(u32::to_be_bytes)
            .collect(),
        b"# f\xfcr Tabellen -*- coding: latin-1 -*-\nleft-pad\n".into(),
    ];
    for bytes in files {
        dir.write("h/needs.txt", &bytes);
        assert_eq!(findings(), expected, "{bytes:?}");
    }
    dir.write("h/needs.txt", b"\xff\xfea\0\n\0b");
    dir.run("check h").exits(1).says("line 2 is not UTF-16LE");
}

#[test]
fn a_marker_that_doubles_with_each_test_is_refused() {
    let dir = needy();
    let tests =
        ('a'..='h').map(|letter| format!("'{letter}' in os_name and '{letter}' in sys_platform"));
    dir.write(
        "h/needs.txt",
        format!("left-pad; {}", Vec::from_iter(tests).join(" or ")),
    );
    dir.run("check h")
        .exits(1)
        .says("the marker has more than 12 tests");
}

#[test]
fn no_git_setting_changes_the_identity_or_breaks_the_fetch() {
    let dir = TestFolder::new();
    harness(&dir, "repo", str::to_owned);
    dir.write("repo/.gitattributes", "* text=auto\n*.md filter=shout\n");
    dir.write("repo/notes.txt", "$Id$\n");
    shell(
        &dir,
        "cd repo; ln -s notes.txt link; git init -q -b main; git add .
        git -c user.name=t -c user.email=t@example.invalid commit -qm one",
    );
    let expected = dir.run("check --format json repo").exits(0).json()["identity"].take();
    dir.write("attributes", "* text eol=crlf ident\n");
    dir.write("template/info/attributes", "* text eol=crlf\n");
    let [repo, attributes, template] =
        ["repo", "attributes", "template"].map(|name| dir.path(name).display().to_string());

    // The reference can be fetched only through the user's `insteadOf`.
    let identity = |settings: &str, variables: &[(&str, &str)]| {
        dir.write(
            "config",
            format!("[url \"file://{repo}\"]\ninsteadOf = file:///private/repo\n{settings}\n"),
        );
        let mut command = dir.command("check --format json git+file:///private/repo@main");
        command
            .env("GIT_CONFIG_GLOBAL", dir.path("config"))
            .envs(variables.iter().copied());
        Ran::of(&mut command).exits(0).json()["identity"].take()
    };
    for settings in [
        "[core]\neol = crlf",
        "[core]\nautocrlf = true",
        "[core]\nsymlinks = false",
        "[core]\nsparseCheckout = true\nbare = true",
        &format!("[core]\nattributesFile = {attributes}"),
        &format!("[init]\ntemplateDir = {template}"),
        "[filter \"shout\"]\nsmudge = tr a-z A-Z",
        "[clone]\ndefaultRemoteName = upstream\nrejectShallow = true\nfilterSubmodules = true",
        "[remote \"origin\"]\nurl = file:///nowhere\ntagOpt = --no-tags",
        "[safe]\nbareRepository = explicit\n[submodule]\nrecurse = true",
    ] {
        assert_eq!(identity(settings, &[]), expected, "{settings}");
    }
    for variable in [
        ("GIT_CONFIG_PARAMETERS", "'core.symlinks=false'"),
        ("GIT_TEMPLATE_DIR", &template),
        ("GIT_NAMESPACE", "other"),
        ("GIT_ATTR_SOURCE", "missing"),
    ] {
        assert_eq!(identity("", &[variable]), expected, "{variable:?}");
    }
}

#[test]
fn a_private_repository_is_fetched_with_the_users_credentials() {
    let dir = TestFolder::new();
    harness(&dir, "repo", str::to_owned);
    shell(
        &dir,
        "cd repo; git init -q; git add .; git -c user.name=t -c user.email=t@example.invalid commit -qm one",
    );
    // It stands for ssh, and lets in only a user who has the variable.
    write_program(
        &dir,
        "connect",
        "#!/bin/sh\n[ \"$GIT_TICKET\" = yes ] && exec git upload-pack repo\n",
    );
    dir.write(
        "config",
        "[core]\nsshCommand = ./connect\n[ssh]\nvariant = simple\n",
    );
    for (ticket, code) in [("yes", 0), ("no", 2)] {
        let mut command = dir.command("check git@host.invalid:acme/repo");
        command
            .env_remove("GIT_SSH_COMMAND")
            .env("GIT_CONFIG_GLOBAL", dir.path("config"));
        Ran::of(command.env("GIT_TICKET", ticket)).exits(code);
    }
}
