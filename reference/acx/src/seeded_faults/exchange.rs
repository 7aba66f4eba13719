//! Seeded faults in images, workflows, Agent Graphs and registries.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use harnesscheck_protocol::Method;
use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use harnesscheck_reference_common::sha256;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::change::Change::{self, Misread};
use super::change::{after, before, execute};

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("vacuums-before-it-pushes", &["acx/11/layer-is-the-file"],
        before::<WriteImage>(|write| {
            let copy = write.cartridge.with_extension("copy");
            let _ = fs::copy(&write.cartridge, &copy).map(|_| execute(&copy, "VACUUM", []));
            write.cartridge = copy;
        })),
    ("lists-no-fallback-tag", &["acx/11/fallback-tag"],
        after::<WriteImage>(|write, _| {
            edit_file(&write.out.join("index.json"), |index| index["manifests"][1] = index["manifests"][0].clone());
        })),

    ("hashes-the-file", &["acx/14.5/digest-from-live-content"],
        after::<CheckDocument>(|check, result| {
            result.detail.digest = Some(sha256(fs::read(&check.document).unwrap_or_default()));
        })),
    ("signs-for-another-publisher", &["acx/14.5/signing", "acx/16.8/signing"],
        before::<SignDocument>(|sign| sign.publisher_id = "org.example".into())),
    ("needs-a-team-to-validate", &["acx/14.3/validity-needs-no-team"],
        after::<CheckDocument>(|check, result| {
            result.accepted &= !check.document.to_string_lossy().ends_with(".cal.json");
        })),
    ("refuses-every-cycle", &["acx/16.4/other-cycles-are-valid"],
        after::<CheckDocument>(|check, result| {
            result.accepted &= !fs::read_to_string(&check.document).is_ok_and(|text| text.contains("expects"));
        })),
    ("substitutes-for-a-pin", &["acx/14.2/hash-pins"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["romDigest"], Value::Null))),
    ("ignores-the-role", &["acx/14.2/every-constraint"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["slot", "role"], Value::Null))),
    ("ignores-the-level", &["acx/14.2/levels-are-proven"],
        Misread(Staff::NAME, |workflow| set_in_each(workflow, "participants", &["slot", "minLevel"], Value::Null))),
    ("hides-the-team", &["acx/14.2/selection-is-exposed"], after::<Staff>(|_, result| result.detail.team = None)),
    ("takes-lt-for-le", &["acx/14.3/conditions-evaluate"],
        before::<Evaluate>(|evaluate| {
            let parts = evaluate.condition.get_mut("all").into_iter().flat_map(items);
            parts.filter(|part| part["op"] == "le").for_each(|part| part["op"] = json!("lt"));
        })),
    ("follows-every-edge", &["acx/14.3/edges-follow-conditions"],
        Misread(Walk::NAME, |workflow| set_in_each(workflow, "edges", &["when"], json!({"always": true})))),
    ("walks-past-the-bound", &["acx/14.3/steps-are-bounded"],
        Misread(Walk::NAME, |workflow| workflow["limits"]["maxSteps"] = json!(100))),
    ("takes-a-signature-for-approval", &["acx/14.4/approval-pauses"],
        Misread(Walk::NAME, |workflow| set_in_each(workflow, "nodes", &["approval"], Value::Null))),
    ("mixes-correlations", &["acx/16.7.1/correlations-stay-apart"],
        before::<Route>(|route| route.events.iter_mut().for_each(|event| event["correlationId"] = json!("c1")))),

    ("remixes-with-no-parent", &["acx/17.3/remixing"],
        after::<Remix>(|remix, _| edit_file(&remix.out, |draft| draft["lineage"] = Value::Null))),
    ("indexes-no-digest", &["acx/17.1/index-entries"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| entry["digest"] = Value::Null))),
    ("dates-the-index", &["acx/17.1/index-is-deterministic"],
        after::<BuildIndex>(|build, _| {
            let now = format!("{:?}", SystemTime::now());
            edit_file(&build.folder.join("index.json"), |index| index["generatedAt"] = json!(now));
        })),
    ("orders-versions-as-text", &["acx/17.2/latest-by-semver"],
        after::<BuildIndex>(|build, _| {
            edit_entries(build, |entry| entry["latest"] = json!(entry["version"].as_str() >= Some("1.9")));
        })),
    ("infers-supersession", &["acx/17.2/supersession-is-explicit"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| {
            if entry["latest"] == false {
                entry["registryStatus"]["status"] = json!("superseded");
            }
        }))),
    ("indexes-no-status", &["acx/17.5/status-is-copied"],
        before::<BuildIndex>(|build| drop(fs::remove_file(build.folder.join("status.json"))))),
    ("copies-the-whole-registry", &["acx/17.6/index-is-the-allowlist", "acx/17.6/no-keys"],
        after::<BuildSite>(|build, _| {
            for file in WalkDir::new(&build.folder).into_iter().flatten() {
                let _ = fs::copy(file.path(), build.out.join(format!("copy-{}", file.file_name().display())));
            }
        })),
    ("reformats-artifacts", &["acx/17.6/bytes-are-unchanged"],
        after::<BuildSite>(|build, _| rewrite(build, ".cal.json", |text| text + "\n"))),
    ("links-from-the-root", &["acx/17.6/links-are-relative"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("href=\"", "href=\"/")))),
    ("builds-no-manifest", &["acx/17.6/build-manifest"],
        after::<BuildSite>(|build, _| rewrite(build, "manifest.json", |_| "{}".into()))),
    ("renders-only-by-script", &["acx/17.6/pages-need-no-script", "acx/17.6/cartridges-are-verified-locally"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |_| "<script src=\"app.js\"></script>".into()))),
    ("shows-no-status", &["acx/17.5/status-is-shown"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("deprecated", "")))),
    ("renders-names-as-markup", &["acx/17.6/no-executable-content"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("&lt;", "<").replace("&gt;", ">")))),
] }

/// Sets the field at `path` in each item of one list of `document`.
fn set_in_each(document: &mut Value, list: &str, path: &[&str], value: Value) {
    for item in items(&mut document[list]) {
        *path.iter().fold(item, |parent, key| &mut parent[key]) = value.clone();
    }
}

fn edit_file(file: &Path, edit: impl FnOnce(&mut Value)) {
    if let Ok(text) = fs::read_to_string(file)
        && let Ok(mut json) = text.parse::<Value>()
    {
        edit(&mut json);
        let _ = fs::write(file, json.to_string());
    }
}

fn edit_entries(build: &BuildIndex, edit: fn(&mut Value)) {
    edit_file(&build.folder.join("index.json"), |index| {
        for list in ["cartridges", "workflows", "agentGraphs"] {
            items(&mut index[list]).for_each(edit);
        }
    });
}

/// Changes each file of a built site whose name ends so.
fn rewrite(build: &BuildSite, suffix: &str, edit: fn(String) -> String) {
    let files = WalkDir::new(&build.out).into_iter().flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(suffix)) {
        let _ = fs::read_to_string(file.path()).and_then(|text| fs::write(file.path(), edit(text)));
    }
}
