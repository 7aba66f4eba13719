//! `new adapter`. CI's step on the packages also runs and type-checks what it writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::test_folder::{Ran, TestFolder};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn methods_of(profile: &str) -> BTreeSet<String> {
    let dir = TestFolder::new();
    dir.run(&format!(
        "new adapter --language python --profile {profile}"
    ))
    .exits(0);
    let text = dir.read("adapter.py");
    let decorators = text.lines().filter(|line| line.starts_with("@adapter."));
    decorators
        .map(|line| line.split('"').nth(1).unwrap().to_owned())
        .collect()
}

#[test]
fn every_method_of_the_protocol_has_a_handler() {
    let schemas = Path::new(ROOT)
        .join("protocol/schemas/v1")
        .read_dir()
        .unwrap();
    let titles = schemas.map(|entry| {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let schema: serde_json::Value = serde_json::from_str(&text).unwrap();
        schema["title"].as_str().unwrap().to_owned()
    });
    let methods = BTreeSet::from_iter(titles.filter(|title| title.contains('/')));
    assert_eq!(methods_of("all"), methods);
}

#[test]
fn a_profile_has_the_methods_of_those_that_it_extends_and_no_others() {
    let (core, distributed) = (
        methods_of("harness-core"),
        methods_of("harness-distributed"),
    );
    assert!(core.is_subset(&distributed));
    assert_eq!(
        Vec::from_iter(distributed.difference(&core)),
        ["harness/complete", "harness/recover"]
    );
    assert_eq!(methods_of("loop-deep"), methods_of("loop-acp"));
}

#[test]
fn the_command_that_it_prints_passes_and_no_file_is_replaced() {
    let dir = TestFolder::new();
    let new = "new adapter --language python --profile kapso-check --out \"it's mine é.py\"";
    let said = dir.run(new).exits(0).said;
    let smoke = said
        .lines()
        .find_map(|line| line.strip_prefix("  harnesscheck smoke"));
    dir.run(&format!("smoke{}", smoke.unwrap()))
        .exits(0)
        .says("it is not written yet");

    dir.write("it's mine é.py", "edited");
    dir.run(new).exits(2).says("is there already");
    assert_eq!(dir.read("it's mine é.py"), "edited");
    dir.run("new adapter --language typescript --profile kapso-chek")
        .exits(2)
        .says("did you mean");
}

#[test]
fn the_whole_library_is_copied_unless_its_package_is_installed() {
    let sdk = Path::new(ROOT).join("adapters/sdk");
    let names = |folder: &Path, is_needed: &dyn Fn(&str) -> bool| {
        let entries =
            [folder.to_owned(), folder.join("protocol")].map(|folder| folder.read_dir().unwrap());
        let paths = entries
            .into_iter()
            .flatten()
            .map(|entry| entry.unwrap().path());
        let names = paths
            .filter(|path| path.is_file())
            .map(|path| path.strip_prefix(folder).unwrap().display().to_string());
        BTreeSet::from_iter(names.filter(|name| is_needed(name)))
    };
    let tooling = [
        "__main__.py",
        "command.js",
        "eslint.config.js",
        "package-lock.json",
        "tsconfig.json",
    ];
    for (language, source) in [
        ("python", "python/harnesscheck"),
        ("typescript", "typescript"),
    ] {
        let dir = TestFolder::new();
        // It hides a package that this machine's Python may have.
        dir.write("harnesscheck.py", "");
        dir.run(&format!(
            "new adapter --language {language} --profile loop-basic"
        ))
        .exits(0)
        .says("is not installed");
        assert_eq!(
            names(&dir.path("harnesscheck_library"), &|_| true),
            names(&sdk.join(source), &|name| !tooling.contains(&name))
        );
    }

    let dir = TestFolder::new();
    let mut new = dir.command("new adapter --language python --profile loop-basic");
    Ran::of(new.env("PYTHONPATH", sdk.join("python"))).exits(0);
    assert!(
        dir.read("adapter.py")
            .contains("from harnesscheck.adapter import")
    );
    assert!(!dir.path("harnesscheck_library").exists());
}
