//! A scenario for a person to read, with the files of its packages in place of the keys that describe them.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::names::MAIN;
use super::package::Package;
use super::setup::Scenario;

pub(crate) fn show(scenario: &Scenario, mut written: Value) -> Value {
    let Some(keys) = written.as_object_mut() else {
        return written;
    };
    keys.retain(|key, _| !["package", "packages", "read_back"].contains(&&**key));
    let packages = scenario.packages.iter();
    let mut packages =
        BTreeMap::from_iter(packages.map(|(label, package)| (&**label, files(package))));
    if packages.len() == 1
        && let Some(main) = packages.remove(MAIN)
    {
        keys.extend(main);
    } else {
        keys.insert("packages".into(), json!(packages));
    }
    written
}

/// By their paths, which begin with the package's own name.
fn files(package: &Package) -> BTreeMap<String, Value> {
    let sources = package
        .sources()
        .into_iter()
        .map(|(path, text)| (path, Some(json!(text))));
    let extras = package.files.iter();
    let extras =
        extras.map(|(path, extra)| (path.clone(), extra.as_ref().map(|extra| json!(extra))));
    let all = BTreeMap::from_iter(sources.chain(extras)).into_iter();
    let present = all.filter_map(|(path, content)| {
        let slash = if path.is_empty() { "" } else { "/" };
        Some((format!("{}{slash}{path}", package.name()), content?))
    });
    let saved_as =
        (!package.saved_as.is_empty()).then(|| ("saved_as".into(), json!(package.saved_as)));
    present.chain(saved_as).collect()
}
