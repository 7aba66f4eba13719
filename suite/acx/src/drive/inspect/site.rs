//! What can be said of a built Exchange, whatever its layout.

use std::collections::BTreeMap;
use std::path::Path;

use super::files::files;
use super::html::Page;
use crate::drive::encoding::sha256;
use crate::observed::summary::Site;
use crate::scenario::keys;

/// `again` is a second build of the same registry, and `artifacts` has the registry's bytes by label.
pub(crate) fn site(folder: &Path, again: &Path, mut artifacts: BTreeMap<String, Vec<u8>>) -> Site {
    let [all, second] = [folder, again].map(|folder| {
        let found = files(folder, folder).into_iter();
        BTreeMap::from_iter(found.filter_map(|(path, bytes)| Some((path, bytes?))))
    });
    artifacts.retain(|_, artifact| all.values().any(|bytes| bytes == artifact));
    let digests = Vec::from_iter(all.values().map(sha256));
    let private_key = keys::private_pem(keys::PUBLISHER);
    let mut site = Site {
        copied: artifacts.keys().cloned().collect(),
        is_repeatable: all == second,
        ..Site::default()
    };
    for (path, bytes) in &all {
        let text = String::from_utf8_lossy(bytes);
        site.has_a_private_key |= text.contains(private_key.trim());
        // §17.6 gives a manifest no format, and it cannot hold its own digest.
        let mut unlisted = digests.iter().filter(|digest| !text.contains(*digest));
        site.has_a_manifest |= unlisted.nth(1).is_none();
        if artifacts.values().all(|artifact| artifact != bytes) {
            site.other_files.push(text.to_string());
        }
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("html") => {
                let mut page = Page::parse(&text);
                page.links.retain(|link| link.starts_with('/'));
                site.rooted_links.extend(page.links);
                site.posts_to.extend(page.posts_to);
                site.scripts.extend(page.scripts);
                site.pages.push(page.without_scripts);
            }
            Some("js" | "mjs") => site.scripts.push(text.into()),
            _ => {}
        }
    }
    site
}
