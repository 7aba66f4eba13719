//! Keys, signatures and `verify`.

use std::os::unix::fs::PermissionsExt;

use crate::test_folder::{EASY, Ran, TestFolder};

const VERIFY: &str = "verify conformance-reports/harness-core --public-key harnesscheck.pub";

fn with_a_key() -> TestFolder {
    let dir = TestFolder::new();
    dir.run("keygen").exits(0);
    dir
}

#[test]
fn a_key_is_private_and_never_overwritten() {
    let dir = with_a_key();
    let key = dir.read("harnesscheck.key");
    assert_eq!(
        dir.path("harnesscheck.key")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
    dir.run("keygen").exits(2).says("never overwritten");
    assert_eq!(dir.read("harnesscheck.key"), key);
}

#[test]
fn a_changed_byte_or_another_key_is_refused() {
    let dir = with_a_key();
    dir.run(&format!(
        "-p harness-core --filter {EASY} --key harnesscheck.key"
    ))
    .exits(0);
    dir.run(VERIFY).exits(0).says("VERIFIED");
    dir.run("keygen --out other.key").exits(0);
    dir.run(&VERIFY.replace("harnesscheck.pub", "other.pub"))
        .exits(1)
        .says("REFUSED");
    dir.run("verify conformance-reports/harness-core").exits(2);

    for entry in dir
        .path("conformance-reports/harness-core")
        .read_dir()
        .unwrap()
    {
        let path = entry.unwrap().path();
        let original = std::fs::read(&path).unwrap();
        for place in [0, original.len() / 2, original.len() - 1] {
            let mut changed = original.clone();
            changed[place] ^= 1;
            std::fs::write(&path, changed).unwrap();
            dir.run(VERIFY).exits(1);
        }
        std::fs::write(&path, original).unwrap();
    }
    dir.run(VERIFY).exits(0);
}

#[test]
fn a_key_in_the_environment_signs_and_reaches_no_adapter() {
    let dir = with_a_key();
    let options = format!(
        "-p harness-core --filter {EASY} {}",
        dir.bad_adapter("shows_its_environment")
    );
    let run_with =
        |value: &str| Ran::of(dir.command(&options).env("HARNESSCHECK_SIGNING_KEY", value));
    for value in [&*dir.read("harnesscheck.key"), "harnesscheck.key"] {
        run_with(value).exits(0).says("Signed with the key");
        dir.run(VERIFY).exits(0);
    }
    assert!(
        dir.read("environment").contains("PATH=")
            && !dir.read("environment").contains("SIGNING_KEY")
    );

    run_with("").exits(0).says("one-off key");
    assert!(
        !run_with("MC4CAQAwBQYDK2VwBCIEI")
            .exits(2)
            .said
            .contains("MC4C")
    );
}

#[test]
fn an_envelope_in_url_safe_base64_verifies() {
    let dir = crate::released_formats::with_samples();
    let mut envelope: serde_json::Value = dir.read("report/report.dsse.json").parse().unwrap();
    for field in ["/payload", "/signatures/0/sig"] {
        let field = envelope.pointer_mut(field).unwrap();
        *field = field
            .as_str()
            .unwrap()
            .replace('+', "-")
            .replace('/', "_")
            .replace('=', "")
            .into();
    }
    dir.write("report/report.dsse.json", envelope.to_string());
    dir.run("verify report --public-key team.pub").exits(0);
}
