//! `check` beside the ACX reference tool, whose checkout is at `ACX_CHECKOUT`.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;
use harnesscheck_acx::Tool;
use harnesscheck_reports::SigningKey;
use serde_json::json;

use crate::BINARY;
use crate::measure::medians;

/// The argument with which this program makes a cartridge. Doing that in a child keeps it small.
pub(crate) const MAKE: &str = "make-cartridge";

const PUBLISHED: &str = "registry/cartridges/io.github.ridgeworks/ada-ridge/1.0.0/cartridge.acx";

pub(crate) fn compare(folder: &Path) -> anyhow::Result<()> {
    let Some(checkout) = env::var_os("ACX_CHECKOUT").map(PathBuf::from) else {
        println!("  not measured: ACX_CHECKOUT is not set");
        return Ok(());
    };
    let large = generated(folder, 2000)?;
    for (name, path, runs) in [
        ("published", checkout.join(PUBLISHED), 21),
        ("50,000 records, 2,000 skills", large, 5),
    ] {
        let upstream = ["verify", "spec"].map(|verb| {
            let mut command = Command::new("node");
            command
                .arg("--experimental-sqlite")
                .arg(checkout.join("src/cli.mjs"))
                .arg(verb)
                .arg(&path);
            command
        });
        let mut check = Command::new(&*BINARY);
        check.arg("check").arg(&path);
        let [theirs, ours] = medians(runs, [upstream.into(), vec![check]])?;
        println!(
            "  {name}: {:.1} times as fast, in {:.2} of the memory ({ours}; verify and spec {theirs})",
            theirs.seconds / ours.seconds,
            ours.bytes / theirs.bytes
        );
    }
    Ok(())
}

/// A cartridge with so many skills, and 25 records for each.
pub(crate) fn generated(folder: &Path, skills: usize) -> anyhow::Result<PathBuf> {
    let path = folder.join(format!("{skills}.acx"));
    let made = Command::new(env::current_exe()?)
        .arg(MAKE)
        .arg(&path)
        .arg(skills.to_string())
        .status()?;
    ensure!(made.success(), "the cartridge could not be made");
    Ok(path)
}

pub(crate) fn make(path: &Path, skills: usize) -> anyhow::Result<()> {
    let records = (0..25 * skills).map(|n| json!({
        "id": format!("lesson-{n}"), "title": format!("Lesson {n} of many"), "sourceType": "memory", "portable": true,
        "summary": format!("When test {n} reads the clock, hand it a fixed one, so that it passes at midnight and \
            in every zone."),
        "repoLabel": "", "projectLabel": "", "timestamp": "2025-01-01T00:00:00Z", "impact": "neutral", "xpAwarded": 5,
        "tags": ["testing", "time"],
    }));
    let body =
        "Read the report twice, find the smallest input that shows the fault, and write it down.\n"
            .repeat(20);
    let skills = BTreeMap::from_iter((0..skills).map(|n| {
        (
            format!("skill-{n}/SKILL.md"),
            format!("---\nname: skill-{n}\ndescription: Handles reports of kind {n}.\n---\n{body}"),
        )
    }));
    let export = json!({
        "agent": {
            "publisher_id": "com.example", "artifact_id": "large", "artifact_version": "1.0.0",
            "skills": skills, "records": Vec::from_iter(records),
        },
        "signing_key_pem": SigningKey::generate()?.to_pem(), "signed_at": "2025-06-01T00:00:00Z",
        "include_field_learned": false, "out": path,
    });
    Ok(Tool::default().export(&serde_json::from_value(export)?)?)
}
