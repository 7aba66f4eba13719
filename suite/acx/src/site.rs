//! What can be said of a built Exchange, whatever its layout.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::keys::sha256;
use super::observed::Site;

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    entries
        .filter_map(|entry| {
            Some((
                entry.path().strip_prefix(folder).ok()?.to_owned(),
                fs::read(entry.path()).ok()?,
            ))
        })
        .collect()
}

/// `again` is a second build of the same registry, and `artifacts` has the registry's bytes by label.
pub(super) fn describe(site: &Path, again: &Path, artifacts: &BTreeMap<&str, Vec<u8>>) -> Site {
    let all = files(site);
    let texts = |suffix: &str| {
        let named = all
            .iter()
            .filter(|(path, _)| path.to_string_lossy().ends_with(suffix));
        Vec::from_iter(named.map(|(_, bytes)| String::from_utf8_lossy(bytes)))
    };
    let (pages, data) = (texts(".html"), texts(".json"));
    let copied = artifacts
        .iter()
        .filter(|(_, bytes)| all.values().any(|it| it == *bytes));
    let links = pages.iter().flat_map(|page| {
        ["href=\"", "src=\""]
            .into_iter()
            .flat_map(|mark| page.split(mark).skip(1))
            .filter_map(|it| it.split('"').next())
    });
    let digests = Vec::from_iter(all.values().map(sha256));
    // A manifest cannot hold its own digest.
    let is_a_manifest = |text: &str| {
        digests
            .iter()
            .filter(|digest| !text.contains(*digest))
            .count()
            <= 1
    };
    let without_scripts = |page: &str| {
        String::from_iter(page.split("<script").enumerate().map(|(at, it)| {
            if at == 0 {
                it
            } else {
                it.split_once("</script>").map_or("", |it| it.1)
            }
        }))
    };
    let inline = pages
        .iter()
        .flat_map(|page| page.split("<script").skip(1))
        .filter_map(|it| Some(it.split_once("</script>")?.0.into()));
    Site {
        scripts: Vec::from_iter(
            [texts(".js"), texts(".mjs")]
                .into_iter()
                .flatten()
                .chain(inline)
                .map(String::from),
        ),
        copied: Vec::from_iter(copied.map(|(label, _)| label.to_string())),
        rooted_links: Vec::from_iter(links.filter(|link| link.starts_with('/')).map(String::from)),
        has_a_manifest: data.iter().any(|text| is_a_manifest(text)),
        is_repeatable: all == files(again),
        pages: Vec::from_iter(pages.iter().map(|page| without_scripts(page))),
        has_a_private_key: texts("")
            .iter()
            .any(|text| text.contains(super::keys::private_pem(super::keys::PUBLISHER).trim())),
    }
}
