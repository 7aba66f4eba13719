//! Seeded faults in images, remixes and registries.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use harnesscheck_protocol::acx::*;
use harnesscheck_reference_common::seeded_faults::{Row, items};
use harnesscheck_reference_common::sha256;
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::change::Change::{self, Unchecked, Waive};
use super::change::{after, before, during, edit_file, unread, use_a_copy};
use super::database::execute;
use crate::image::names::LEVEL;
use crate::rule::Rule;
use crate::waiver::Waiver;

const LISTS: [&str; 3] = ["cartridges", "workflows", "agentGraphs"];

#[rustfmt::skip]
pub(super) fn rows() -> Vec<Row<Change>> { vec![
    ("vacuums-before-it-pushes", &["acx/11/layer-is-the-file"],
        before::<WriteImage>(|write| {
            use_a_copy(&mut write.cartridge);
            execute(&write.cartridge, "VACUUM", []);
        })),
    ("takes-the-layer-digest-for-the-roms", &["acx/11/rom-is-verified-too"],
        during::<VerifyImage>(Unchecked(Waiver::Rules(&[Rule::LiveBytes, Rule::ImageClaims])))),
    ("lists-no-fallback-tag", &["acx/11/fallback-tag"],
        after::<WriteImage>(|write, _| {
            edit_file(&write.out.join("index.json"), |index| index["manifests"][1] = index["manifests"][0].clone());
        })),
    ("types-a-level-as-any-credential", &["acx/10.1/level-referrer"],
        after::<WriteImage>(|write, _| edit_file(&write.out.join("index.json"), |index| {
            let levels = items(&mut index["manifests"]).filter(|listed| listed["artifactType"] == LEVEL);
            levels.for_each(|listed| _ = retype_referrer(&write.out, listed));
        }))),

    ("remixes-with-no-parent", &["acx/17.3/remixing"],
        after::<Remix>(|remix, _| edit_file(&remix.out, |draft| draft["lineage"] = Value::Null))),
    ("remixes-without-looking-for-keys", &["acx/17.3/remix-has-no-key"],
        during::<Remix>(Waive(Rule::DocumentPrivateKey))),
    ("indexes-the-stored-digests", &["acx/17.1/live-bytes-are-verified"],
        during::<BuildIndex>(Unchecked(Waiver::Rules(&[Rule::LiveBytes, Rule::DocumentDigest])))),
    ("indexes-the-stored-flag", &["acx/17.8/listing-proves-nothing"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| {
            let claims = entry.get_mut("capabilities").into_iter().flat_map(items).filter(|claim| claim.is_object());
            claims.for_each(|claim| claim["verified"] = claim["claimedVerified"].clone());
        }))),
    ("indexes-no-digest-of-a-graph", &["acx/17.1/index-entries"],
        after::<BuildIndex>(|build, _| edit_file(&build.folder.join("index.json"), |index| {
            items(&mut index["agentGraphs"]).for_each(|entry| entry["digest"] = Value::Null);
        }))),
    ("indexes-an-unsigned-identity", &["acx/17.1/identity-is-signed"],
        during::<BuildIndex>(Unchecked(Waiver::At(&[Rule::Listed], "cartridge:")))),
    ("indexes-what-is-not-publishable", &["acx/17.7/gate-validates"],
        during::<BuildIndex>(Unchecked(Waiver::Rules(&[Rule::WorkflowProfile, Rule::GraphProfile])))),
    ("resolves-pins-to-the-latest", &["acx/17.1/pins-outlast-latest"],
        after::<BuildIndex>(|build, _| edit_file(&build.folder.join("index.json"), |index| {
            let latest = items(&mut index["workflows"]).find(|entry| entry["latest"] == true).cloned();
            for pin in items(&mut index["agentGraphs"]).flat_map(|graph| items(&mut graph["dependencies"])) {
                pin["version"] = latest.clone().unwrap_or_default()["version"].take();
            }
        }))),
    ("indexes-no-lineage", &["acx/17.3/lineage-is-preserved"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| entry["lineage"] = json!([])))),
    ("finds-a-status-by-id-and-version", &["acx/17.5/keyed-by-the-whole-coordinate"],
        after::<BuildIndex>(|build, _| edit_file(&build.folder.join("index.json"), |index| {
            let mut listed = index["workflows"].clone();
            for marked in items(&mut listed).filter(|entry| entry["registryStatus"]["status"] != "active") {
                let is_alike = |entry: &&mut Value| ["id", "version"].iter().all(|key| entry[key] == marked[key]);
                let alike = items(&mut index["workflows"]).filter(is_alike);
                alike.for_each(|entry| entry["registryStatus"] = marked["registryStatus"].clone());
            }
        }))),
    ("takes-withdrawal-for-revocation", &["acx/17.5/status-is-advice"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| {
            if entry["registryStatus"]["status"] == "withdrawn" {
                entry["trust"] = json!("tampered");
            }
        }))),
    ("dates-the-index", &["acx/17.1/index-is-deterministic"],
        after::<BuildIndex>(|build, _| {
            let now = format!("{:?}", SystemTime::now());
            edit_file(&build.folder.join("index.json"), |index| index["generatedAt"] = json!(now));
        })),
    ("orders-versions-as-text", &["acx/17.2/latest-by-semver"],
        after::<BuildIndex>(|build, _| edit_file(&build.folder.join("index.json"), |index| {
            for list in LISTS {
                let all = index[list].as_array().cloned().unwrap_or_default();
                for entry in items(&mut index[list]) {
                    let is_alike = |other: &&Value| ["publisher", "id"].iter().all(|key| other[key] == entry[key]);
                    let latest = all.iter().filter(is_alike).map(|other| other["version"].as_str()).max().flatten();
                    entry["latest"] = json!(entry["version"].as_str() == latest);
                }
            }
        }))),
    ("infers-supersession", &["acx/17.2/supersession-is-explicit"],
        after::<BuildIndex>(|build, _| edit_entries(build, |entry| {
            if entry["latest"] == false {
                entry["registryStatus"]["status"] = json!("superseded");
            }
        }))),
    ("indexes-no-status", &["acx/17.5/status-is-copied"],
        after::<BuildIndex>(|build, _| {
            edit_entries(build, |entry| entry["registryStatus"] = json!({"status": "active"}));
        })),
    ("passes-over-unsafe-paths", &["acx/17.6/no-unsafe-files"], unread(Rule::StaleIndex, &["path"])),
    ("offers-an-upload", &["acx/17.6/no-server-parts"],
        after::<BuildSite>(|build, _| rewrite(build, "index.html", |text| text + "<form method=post action=upload>"))),
    ("shows-a-valid-signer-as-trusted", &["acx/17.6/unknown-signer-is-portable"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("portable", "trusted")))),
    ("copies-artifacts-that-are-not-listed", &["acx/17.6/index-is-the-allowlist"],
        after::<BuildSite>(|build, _| copy_more(build, |file| {
            [".acx", ".cal.json", ".agent-graph.json"].iter().any(|end| file.to_string_lossy().ends_with(end))
        }))),
    ("copies-an-artifacts-whole-folder", &["acx/17.6/no-keys"],
        after::<BuildSite>(|build, _| copy_more(build, |file| file.with_file_name("cartridge.acx").exists()))),
    ("reformats-artifacts", &["acx/17.6/bytes-are-unchanged"],
        after::<BuildSite>(|build, _| rewrite(build, ".cal.json", |text| {
            text.parse::<Value>().map_or(text, |json| json.to_string())
        }))),
    ("links-from-the-root", &["acx/17.6/links-are-relative"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("href=\"", "href=\"/")))),
    ("builds-no-manifest", &["acx/17.6/build-manifest"],
        after::<BuildSite>(|build, _| rewrite(build, "manifest.json", |_| "{}".into()))),
    ("renders-only-by-script", &["acx/17.6/pages-need-no-script"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |_| "<script src=\"app.js\"></script>".into()))),
    ("names-only-acx-verify", &["acx/17.6/cartridges-are-verified-locally"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("&amp;&amp; acx spec", "#")))),
    ("shows-no-status", &["acx/17.5/status-is-shown"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| {
            ["deprecated", "withdrawn", "superseded"].iter().fold(text, |text, status| text.replace(status, ""))
        }))),
    ("renders-names-as-markup", &["acx/17.6/no-executable-content"],
        after::<BuildSite>(|build, _| rewrite(build, ".html", |text| text.replace("&lt;", "<").replace("&gt;", ">")))),
] }

/// Stores the referrer that `listed` describes again, with the media type of its credential as its `artifactType`.
fn retype_referrer(layout: &Path, listed: &mut Value) -> Option<()> {
    let blob = |digest: &str| layout.join("blobs").join(digest.replace(':', "/"));
    let manifest = fs::read_to_string(blob(listed["digest"].as_str()?)).ok()?;
    let manifest = manifest.replace(LEVEL, "application/vc");
    let digest = sha256(&manifest);
    fs::write(blob(&digest), &manifest).ok()?;
    listed["artifactType"] = json!("application/vc");
    (listed["digest"], listed["size"]) = (json!(digest), json!(manifest.len()));
    Some(())
}

fn edit_entries(build: &BuildIndex, edit: fn(&mut Value)) {
    edit_file(&build.folder.join("index.json"), |index| {
        for list in LISTS {
            items(&mut index[list]).for_each(edit);
        }
    });
}

/// Changes each file of a built site whose name ends so.
pub(super) fn rewrite(build: &BuildSite, suffix: &str, edit: fn(String) -> String) {
    let files = WalkDir::new(&build.out).into_iter().flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(suffix)) {
        let _ = fs::read_to_string(file.path()).and_then(|text| fs::write(file.path(), edit(text)));
    }
}

/// Copies the registry's files that pass the test into a site that was built.
fn copy_more(build: &BuildSite, is_copied: fn(&Path) -> bool) {
    let files = WalkDir::new(&build.folder).into_iter().flatten();
    for file in files.filter(|file| build.out.is_dir() && is_copied(file.path())) {
        let copy = (build.out).join(
            file.path()
                .strip_prefix(&build.folder)
                .unwrap_or(file.path()),
        );
        let _ = fs::create_dir_all(copy.parent().unwrap_or(&build.out));
        let _ = fs::copy(file.path(), copy);
    }
}
