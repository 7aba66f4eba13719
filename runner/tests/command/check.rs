//! `check`, on `.hns` packages.

use crate::test_folder::TestFolder;

const MANIFEST: &str = "(manifest (id notes) (version \"1.0\") (title \"Notes\") (entry \"main.yao\") (capabilities \
    (tools read)))\n";
const ENTRY: &str = "(eval (requires (tools read))\n  (seq (bind file (call read (path \"é.txt\")))\n       (infer \
    (captures file) \"Summarise it.\")))\n";

fn package(entry: &str) -> String {
    format!(
        "{}(contract)\n{entry}",
        MANIFEST.replace("main.yao", "main")
    )
}

#[test]
fn every_way_to_save_a_package_has_one_identity() {
    let dir = TestFolder::new();
    dir.write("plain.hns", package(ENTRY));
    dir.write(
        "from windöws.hns",
        format!("\u{feff}{}", package(ENTRY).replace('\n', "\r\n")),
    );
    for (file, text) in [
        ("manifest.yao", MANIFEST),
        ("contract.yao", "(contract)"),
        ("main.yao", ENTRY),
        ("functions/._a.yao", "\0"),
    ] {
        dir.write(&format!("folder.hns/{file}"), text);
    }
    let identity = |path: &str| {
        dir.run(&format!("check --format json '{path}'"))
            .exits(0)
            .json()["identity"]
            .take()
    };
    assert!(
        identity("plain.hns")
            .as_str()
            .unwrap()
            .starts_with("sha256:")
    );
    assert_eq!(identity("from windöws.hns"), identity("plain.hns"));
    assert_eq!(identity("folder.hns/"), identity("plain.hns"));
}

#[test]
fn every_finding_is_shown_as_a_compiler_would() {
    let dir = TestFolder::new();
    let entry = ENTRY.replace(
        "(captures file) \"Summarise it.\"",
        "(seq file.text (call write (n 1)) \"\u{1b}[2J\")",
    );
    dir.write("bad.hns", package(&entry));
    insta::assert_snapshot!(dir.run("check bad.hns").exits(1).said);
    insta::assert_snapshot!(dir.run("check bad.hns --format json").exits(1).said);
}

#[test]
fn a_warning_fails_only_when_strict() {
    let dir = TestFolder::new();
    dir.write(
        "idle.hns",
        package("(infer (requires (tools read)) \"Read something.\")"),
    );
    dir.run("check idle.hns").exits(0).says("so not read");
    dir.run("check idle.hns --strict").exits(1);
}

#[test]
fn damage_is_a_finding_and_a_wrong_path_is_bad_usage() {
    let dir = TestFolder::new();
    let damaged: [(Vec<u8>, &str); 4] = [
        (Vec::new(), "there is no manifest"),
        (vec![0xff, 0xfe, b'(', 0], "not UTF-8"),
        (vec![b'('; 200_000], "nest more than 128 deep"),
        (vec![b' '; 20 << 20], "larger than 262144 bytes"),
    ];
    for (bytes, cause) in damaged {
        dir.write("damaged.hns", bytes);
        dir.run("check damaged.hns").exits(1).says(cause);
    }
    dir.write("notes.txt", "");
    dir.write("good.hns", package(ENTRY));
    dir.run("check missing.hns notes.txt good.hns")
        .exits(2)
        .says("cannot read missing.hns")
        .says("no known kind")
        .says("good.hns: valid");
}

#[test]
fn the_files_of_a_commit_lead_to_their_artifacts() {
    let dir = TestFolder::new();
    dir.write("one file.hns", package(ENTRY));
    for (file, text) in [
        ("src/folder.hns/manifest.yao", MANIFEST),
        ("src/folder.hns/contract.yao", "(contract)"),
        ("src/folder.hns/main.yao", ENTRY),
        ("src/index.json", "{}"),
        ("harness/harness.yaml", "name: ["),
        ("harness/skills/a/SKILL.md", ""),
    ] {
        dir.write(file, text);
    }
    let checked = |files: &str, code| {
        let ran = dir.run(&format!("check --containing --format json {files}"));
        let said = ran.exits(code).said;
        let path = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["path"].take();
        Vec::from_iter(said.lines().map(path))
    };
    assert!(checked("src/index.json gone.txt", 0).is_empty());
    assert_eq!(
        checked(
            "./src/folder.hns/main.yao src/folder.hns/contract.yao 'one file.hns'",
            0
        ),
        ["one file.hns", "src/folder.hns"]
    );
    assert_eq!(checked("harness/skills/a/SKILL.md", 1), ["harness"]);
}
