//! Faults of images, workflows, Agent Graphs and registries.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Seam::{self, After, Before, Misread};
use super::each;

#[rustfmt::skip]
pub(super) const FLAWS: &[(&str, &[&str], Seam)] = &[
    ("vacuums-before-it-pushes", &["acx/11/layer-is-the-file"], Before("write_image", |it| {
        let copy = path(it, "cartridge").with_extension("copy");
        let _ = fs::copy(path(it, "cartridge"), &copy).map(|_| crate::writing::open(&copy).map(|db| db.execute_batch("VACUUM")));
        it["cartridge"] = json!(copy);
    })),
    ("lists-no-fallback-tag", &["acx/11/fallback-tag"], After("write_image", |it, _| edit(&path(it, "out").join("index.json"), |index| index["manifests"][1] = index["manifests"][0].clone()))),

    ("hashes-the-file", &["acx/14.5/digest-from-live-content"], After("check_document", |it, result| result["digest"] = json!(crate::digest::Digest::of(fs::read(path(it, "document")).unwrap_or_default()).to_string()))),
    ("signs-for-another-publisher", &["acx/14.5/signing", "acx/16.8/signing"], Before("sign_document", |it| it["publisher_id"] = json!("org.example"))),
    ("needs-a-team-to-validate", &["acx/14.3/validity-needs-no-team"], After("check_document", |it, result| if it["document"].as_str().is_some_and(|it| it.ends_with(".cal.json")) { result["accepted"] = json!(false) })),
    ("refuses-every-cycle", &["acx/16.4/other-cycles-are-valid"], After("check_document", |it, result| if fs::read_to_string(path(it, "document")).is_ok_and(|it| it.contains("expects")) { result["accepted"] = json!(false) })),
    ("substitutes-for-a-pin", &["acx/14.2/hash-pins"], Misread("staff", |it| each(&mut it["participants"], |it| it["romDigest"] = Value::Null))),
    ("ignores-the-role", &["acx/14.2/every-constraint"], Misread("staff", |it| each(&mut it["participants"], |it| it["slot"]["role"] = Value::Null))),
    ("ignores-the-level", &["acx/14.2/levels-are-proven"], Misread("staff", |it| each(&mut it["participants"], |it| it["slot"]["minLevel"] = Value::Null))),
    ("hides-the-team", &["acx/14.2/selection-is-exposed"], After("staff", |_, result| result["team"] = Value::Null)),
    ("takes-lt-for-le", &["acx/14.3/conditions-evaluate"], Before("evaluate", |it| each(it["condition"].get_mut("all").unwrap_or(&mut Value::Null), |part| if part["op"] == "le" { part["op"] = json!("lt") }))),
    ("follows-every-edge", &["acx/14.3/edges-follow-conditions"], Misread("walk", |it| each(&mut it["edges"], |edge| edge["when"] = json!({"always": true})))),
    ("walks-past-the-bound", &["acx/14.3/steps-are-bounded"], Misread("walk", |it| it["limits"]["maxSteps"] = json!(100))),
    ("takes-a-signature-for-approval", &["acx/14.4/approval-pauses"], Misread("walk", |it| each(&mut it["nodes"], |node| node["approval"] = Value::Null))),
    ("mixes-correlations", &["acx/16.7.1/correlations-stay-apart"], Before("route", |it| each(&mut it["events"], |event| event["correlationId"] = json!("c1")))),

    ("remixes-with-no-parent", &["acx/17.3/remixing"], After("remix", |it, _| edit(&path(it, "out"), |draft| draft["lineage"] = Value::Null))),
    ("indexes-no-digest", &["acx/17.1/index-entries"], After("build_index", |it, _| entries(it, |entry| entry["digest"] = Value::Null))),
    ("dates-the-index", &["acx/17.1/index-is-deterministic"], After("build_index", |it, _| edit(&path(it, "folder").join("index.json"), |index| index["generatedAt"] = json!(format!("{:?}", std::time::SystemTime::now()))))),
    ("orders-versions-as-text", &["acx/17.2/latest-by-semver"], After("build_index", |it, _| entries(it, |entry| entry["latest"] = json!(entry["version"].as_str() >= Some("1.9"))))),
    ("infers-supersession", &["acx/17.2/supersession-is-explicit"], After("build_index", |it, _| entries(it, |entry| if entry["latest"] == false { entry["registryStatus"]["status"] = json!("superseded") }))),
    ("indexes-no-status", &["acx/17.5/status-is-copied"], Before("build_index", |it| drop(fs::remove_file(path(it, "folder").join("status.json"))))),
    ("copies-the-whole-registry", &["acx/17.6/index-is-the-allowlist", "acx/17.6/no-keys"], After("build_site", |it, _| {
        let files = walkdir::WalkDir::new(path(it, "folder")).into_iter().flatten();
        files.for_each(|file| drop(fs::copy(file.path(), path(it, "out").join(format!("copy-{}", file.file_name().display())))));
    })),
    ("reformats-artifacts", &["acx/17.6/bytes-are-unchanged"], After("build_site", |it, _| rewrite(it, ".cal.json", |text| text + "\n"))),
    ("links-from-the-root", &["acx/17.6/links-are-relative"], After("build_site", |it, _| rewrite(it, ".html", |text| text.replace("href=\"", "href=\"/")))),
    ("builds-no-manifest", &["acx/17.6/build-manifest"], After("build_site", |it, _| rewrite(it, "manifest.json", |_| "{}".into()))),
    ("renders-only-by-script", &["acx/17.6/pages-need-no-script", "acx/17.6/cartridges-are-verified-locally"], After("build_site", |it, _| rewrite(it, ".html", |_| "<script src=\"app.js\"></script>".into()))),
    ("shows-no-status", &["acx/17.5/status-is-shown"], After("build_site", |it, _| rewrite(it, ".html", |text| text.replace("deprecated", "")))),
    ("renders-names-as-markup", &["acx/17.6/no-executable-content"], After("build_site", |it, _| rewrite(it, ".html", |text| text.replace("&lt;", "<").replace("&gt;", ">")))),
];

fn path(params: &Value, key: &str) -> PathBuf {
    params[key].as_str().unwrap_or_default().into()
}

fn edit(file: &Path, change: impl FnOnce(&mut Value)) {
    if let Some(mut json) = fs::read_to_string(file)
        .ok()
        .and_then(|text| text.parse::<Value>().ok())
    {
        change(&mut json);
        let _ = fs::write(file, json.to_string());
    }
}

fn entries(params: &Value, change: impl Fn(&mut Value)) {
    edit(&path(params, "folder").join("index.json"), |index| {
        ["cartridges", "workflows", "agentGraphs"]
            .into_iter()
            .for_each(|list| each(&mut index[list], &change));
    });
}

/// Changes each file of a built site whose name ends so.
fn rewrite(params: &Value, suffix: &str, change: impl Fn(String) -> String) {
    let files = walkdir::WalkDir::new(path(params, "out"))
        .into_iter()
        .flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().ends_with(suffix)) {
        let _ =
            fs::read_to_string(file.path()).and_then(|text| fs::write(file.path(), change(text)));
    }
}
