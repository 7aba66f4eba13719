//! "check": what the manifest lists, against what the folder defines.

use std::collections::{BTreeMap, BTreeSet};

use harnesscheck_protocol::kapso::Module;

use super::folder::{Folder, Place};
use super::manifest::{Kind, MANIFEST, Manifest};
use crate::rule::Rule;

/// The skills, the agents, the servers or the hooks.
pub(super) struct Listing {
    pub(super) defined: usize,
    /// Those that are both defined and listed, with the modules that list them.
    pub(super) present: BTreeMap<String, Vec<Module>>,
}

impl Folder<'_> {
    /// Reports what is listed and not `defined`, and the reverse.
    pub(super) fn compare_with_manifest(
        &mut self,
        manifest: &Manifest,
        kind: Kind,
        defined: BTreeMap<String, Place>,
    ) -> Listing {
        let (mut present, mut absent) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
        for item in manifest.listed.iter().filter(|item| item.kind == kind) {
            let name = &item.name.text;
            if defined.contains_key(name) {
                present.entry(name.clone()).or_default().push(item.module);
            } else if absent.insert(name) {
                let place = kind.place(name);
                let message = format!("the {kind} `{name}` is listed, but there is no {place}");
                self.add(MANIFEST, Rule::ListedExists, Some(item.name.line), &message);
            }
        }
        for (name, (file, line)) in &defined {
            if manifest.is_readable && !present.contains_key(name) {
                let message = format!("no module lists the {kind} `{name}`");
                self.add(file, Rule::Unlisted, *line, &message);
            }
        }
        Listing {
            defined: defined.len(),
            present,
        }
    }
}
