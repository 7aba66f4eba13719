//! `check`, on a Kapso harness: the programs that it starts, and the user's settings for them.

use std::process::Command;

use crate::desk::{Desk, Ran};
use crate::harnesses::{MANIFEST, harness, write_program};

const LACKING: &str = "python3 lacks `left-pad`";

fn shell(desk: &Desk, script: &str) {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(desk.path(""));
    Ran::of(command.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(0);
}

/// A harness that needs `left-pad` and a GPU.
fn needy() -> Desk {
    let desk = Desk::new();
    harness(&desk, "h", str::to_owned);
    desk.write(
        "h/harness.yaml",
        format!("{MANIFEST}environment: {{python: needs.txt, gpu: true}}\n"),
    );
    desk.write("h/needs.txt", "left-pad\n");
    desk
}

fn install_left_pad(desk: &Desk, folder: &str) {
    desk.write(
        &format!("{folder}/left_pad-1.0.dist-info/METADATA"),
        "Name: left-pad\nVersion: 1.0\n",
    );
}

fn path_with(desk: &Desk, folder: &str) -> String {
    format!(
        "{}:{}",
        desk.path(folder).display(),
        std::env::var("PATH").unwrap()
    )
}

/// Makes a virtual environment, and gives its `site-packages`.
fn virtual_environment(desk: &Desk, folder: &str) -> String {
    shell(desk, &format!("python3 -m venv --without-pip {folder}"));
    let mut versions = desk.path(&format!("{folder}/lib")).read_dir().unwrap();
    format!(
        "{folder}/lib/{}/site-packages",
        versions.next().unwrap().unwrap().file_name().display()
    )
}

#[test]
fn no_variable_makes_the_harness_run() {
    let desk = needy();
    let marker = desk.path("ran");
    for module in ["sitecustomize", "usercustomize", "json", "platform"] {
        desk.write(&format!("h/{module}.py"), format!("open({marker:?}, 'w')"));
    }
    for program in ["python3", "nvidia-smi", "helper", "startup"] {
        write_program(
            &desk,
            &format!("h/{program}"),
            &format!("#!/bin/sh\n: > '{}'\n", marker.display()),
        );
    }
    // A version manager's `python3` is a script, which starts other programs.
    write_program(&desk, "shims/nvidia-smi", "#!/usr/bin/env bash\nhelper\n");
    let editable = virtual_environment(&desk, "venv");
    let root = desk.path("h").display().to_string();
    desk.write(&format!("{editable}/harness.pth"), &root);
    let shims = path_with(&desk, "shims");
    for (name, value) in [
        ("PYTHONPATH", "h".to_owned()),
        ("PYTHONPATH", root.clone()),
        ("PYTHONHOME", root.clone()),
        ("BASH_ENV", format!("{root}/startup")),
        ("PATH", format!("{root}:{shims}")),
        ("PATH", format!("h:{shims}")),
        ("PATH", path_with(&desk, "venv/bin")),
    ] {
        for (folder, arguments) in [("", "check h"), ("h", "check .")] {
            let mut command = desk.command(arguments);
            command
                .current_dir(desk.path(folder))
                .env("PATH", &shims)
                .env(name, &value);
            Ran::of(&mut command).exits(0).says(LACKING);
            assert!(!marker.exists(), "{name}={value} {arguments}");
        }
    }
}

#[test]
fn packages_are_found_where_the_harness_will_find_them() {
    let desk = needy();
    let marker = desk.path("ran");
    install_left_pad(&desk, "vendor");
    let own = virtual_environment(&desk, "h/.venv");
    install_left_pad(&desk, &own);
    desk.write(
        &format!("{own}/start.pth"),
        format!("import os; open({marker:?}, 'w')").replace('é', "\\u00e9"),
    );
    for (name, value) in [
        ("PYTHONPATH", "vendor".to_owned()),
        ("PATH", path_with(&desk, "h/.venv/bin")),
    ] {
        let said = Ran::of(desk.command("check h").env(name, value))
            .exits(0)
            .said;
        assert!(!said.contains("python3"), "{said}");
    }
    assert!(!marker.exists());
}

#[test]
fn a_program_that_hangs_is_stopped_and_named() {
    let desk = needy();
    for program in ["python3", "nvidia-smi", "git"] {
        write_program(&desk, &format!("bin/{program}"), "#!/bin/sh\nsleep 600\n");
    }
    let run = |arguments| {
        let mut command = desk.command(arguments);
        Ran::of(
            command
                .env("PATH", path_with(&desk, "bin"))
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
    let desk = needy();
    let text = "# für Tabellen\r\nleft-pad\r\n";
    desk.write("h/needs.txt", text);
    let findings = || {
        desk.run("check --format json h")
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
        desk.write("h/needs.txt", &bytes);
        assert_eq!(findings(), expected, "{bytes:?}");
    }
    desk.write("h/needs.txt", b"\xff\xfea\0\n\0b");
    desk.run("check h").exits(1).says("line 2 is not UTF-16LE");
}

#[test]
fn a_marker_that_doubles_with_each_test_is_refused() {
    let desk = needy();
    let tests =
        ('a'..='h').map(|letter| format!("'{letter}' in os_name and '{letter}' in sys_platform"));
    desk.write(
        "h/needs.txt",
        format!("left-pad; {}", Vec::from_iter(tests).join(" or ")),
    );
    desk.run("check h")
        .exits(1)
        .says("the marker has more than 12 tests");
}

#[test]
fn no_git_setting_changes_the_identity_or_breaks_the_fetch() {
    let desk = Desk::new();
    harness(&desk, "repo", str::to_owned);
    desk.write("repo/.gitattributes", "* text=auto\n*.md filter=shout\n");
    desk.write("repo/notes.txt", "$Id$\n");
    shell(
        &desk,
        "cd repo; ln -s notes.txt link; git init -q -b main; git add .
        git -c user.name=t -c user.email=t@example.invalid commit -qm one",
    );
    let expected = desk.run("check --format json repo").exits(0).json()["identity"].take();
    desk.write("attributes", "* text eol=crlf ident\n");
    desk.write("template/info/attributes", "* text eol=crlf\n");
    let [repo, attributes, template] =
        ["repo", "attributes", "template"].map(|name| desk.path(name).display().to_string());

    // The reference can be fetched only through the user's `insteadOf`.
    let identity = |settings: &str, variables: &[(&str, &str)]| {
        desk.write(
            "config",
            format!("[url \"file://{repo}\"]\ninsteadOf = file:///private/repo\n{settings}\n"),
        );
        let mut command = desk.command("check --format json git+file:///private/repo@main");
        command
            .env("GIT_CONFIG_GLOBAL", desk.path("config"))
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
    let desk = Desk::new();
    harness(&desk, "repo", str::to_owned);
    shell(
        &desk,
        "cd repo; git init -q; git add .; git -c user.name=t -c user.email=t@example.invalid commit -qm one",
    );
    // It stands for ssh, and lets in only a user who has the variable.
    write_program(
        &desk,
        "connect",
        "#!/bin/sh\n[ \"$GIT_TICKET\" = yes ] && exec git upload-pack repo\n",
    );
    desk.write(
        "config",
        "[core]\nsshCommand = ./connect\n[ssh]\nvariant = simple\n",
    );
    for (ticket, code) in [("yes", 0), ("no", 2)] {
        let mut command = desk.command("check git@host.invalid:acme/repo");
        command
            .env_remove("GIT_SSH_COMMAND")
            .env("GIT_CONFIG_GLOBAL", desk.path("config"));
        Ran::of(command.env("GIT_TICKET", ticket)).exits(code);
    }
}
