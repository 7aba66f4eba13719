//! Keys, signatures and `verify`.

use std::os::unix::fs::PermissionsExt;

use crate::desk::{Desk, EASY, Ran};

const VERIFY: &str = "verify conformance-reports/harness-core --public-key harnesscheck.pub";

fn with_a_key() -> Desk {
    let desk = Desk::new();
    desk.run("keygen").exits(0);
    desk
}

#[test]
fn a_key_is_private_and_never_overwritten() {
    let desk = with_a_key();
    let key = desk.read("harnesscheck.key");
    assert_eq!(
        desk.path("harnesscheck.key")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o077,
        0
    );
    desk.run("keygen").exits(2).says("never overwritten");
    assert_eq!(desk.read("harnesscheck.key"), key);
}

#[test]
fn a_changed_byte_or_another_key_is_refused() {
    let desk = with_a_key();
    desk.run(&format!(
        "-p harness-core --filter {EASY} --key harnesscheck.key"
    ))
    .exits(0);
    desk.run(VERIFY).exits(0).says("VERIFIED");
    desk.run("keygen --out other.key").exits(0);
    desk.run(&VERIFY.replace("harnesscheck.pub", "other.pub"))
        .exits(1)
        .says("REFUSED");
    desk.run("verify conformance-reports/harness-core").exits(2);

    for entry in desk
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
            desk.run(VERIFY).exits(1);
        }
        std::fs::write(&path, original).unwrap();
    }
    desk.run(VERIFY).exits(0);
}

#[test]
fn a_key_in_the_environment_signs_and_reaches_no_adapter() {
    let desk = with_a_key();
    let options = format!(
        "-p harness-core --filter {EASY} {}",
        desk.bad_adapter("shows_its_environment")
    );
    let run_with = |value: &str| {
        Ran::of(
            desk.command(&options)
                .env("HARNESSCHECK_SIGNING_KEY", value),
        )
    };
    for value in [&*desk.read("harnesscheck.key"), "harnesscheck.key"] {
        run_with(value).exits(0).says("Signed with the key");
        desk.run(VERIFY).exits(0);
    }
    assert!(
        desk.read("environment").contains("PATH=")
            && !desk.read("environment").contains("SIGNING_KEY")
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
    let desk = crate::released_formats::with_samples();
    let mut envelope: serde_json::Value = desk.read("report/report.dsse.json").parse().unwrap();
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
    desk.write("report/report.dsse.json", envelope.to_string());
    desk.run("verify report --public-key team.pub").exits(0);
}
