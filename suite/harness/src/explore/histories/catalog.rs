//! The model's catalog, and the packages that a reference may lawfully mean (Harness §5.1, §5.2).

use serde_json::{Value, json};

use super::actions::{Naming, Reference, choose};
use super::package::Package;

/// In the order of installation.
#[derive(Default)]
pub(super) struct Catalog(pub(super) Vec<Installed>);

#[derive(Clone)]
pub(super) struct Installed {
    pub(super) label: String,
    pub(super) package: Package,
    /// It was installed again, so a runtime may take it for the latest.
    pub(super) is_repeated: bool,
}

/// What a reference may lawfully come to.
#[derive(Clone, Default)]
pub(super) struct Resolution {
    /// Places in the catalog.
    pub(super) packages: Vec<usize>,
    pub(super) may_be_refused: bool,
}

impl Catalog {
    pub(super) fn pick(&self, pick: usize) -> Option<&Installed> {
        self.0.get(choose(pick, self.0.len())?)
    }

    pub(super) fn place_of(&self, package: &Package) -> Option<usize> {
        let mut catalog = self.0.iter();
        catalog.position(|installed| installed.package.has_the_name_of(package))
    }

    /// Their places in the catalog, which are in rising order of version.
    pub(super) fn versions_of(&self, id: &str) -> Vec<usize> {
        let places = 0..self.0.len();
        places
            .filter(|place| self.0[*place].package.id == id)
            .collect()
    }

    /// A deployment may retire such a version (harness/ruling/older-versions).
    pub(super) fn is_superseded(&self, place: usize) -> bool {
        self.versions_of(self.0[place].package.id).last() != Some(&place)
    }

    /// The reference as a step writes it, and what it may come to.
    pub(super) fn resolve(
        &self,
        Reference(pick, naming): Reference,
    ) -> Option<(Value, Resolution)> {
        let place = choose(pick, self.0.len())?;
        let Installed { label, package, .. } = &self.0[place];
        let (mut request, mut packages) = (json!({"package": label}), vec![place]);
        match naming {
            Naming::Version => {}
            Naming::VersionAndHash | Naming::Hash => request["hash_of"] = json!(label),
            Naming::Latest => {
                packages = self.versions_of(package.id);
                packages.retain(|place| !self.is_superseded(*place) || self.0[*place].is_repeated);
            }
            Naming::HashOf(other) => {
                let other = &self.pick(other)?.label;
                request["hash_of"] = json!(other);
                packages.retain(|_| other == label);
            }
        }
        // A runtime need not have a view of the latest version.
        let lacks_a_version = matches!(naming, Naming::Latest | Naming::Hash);
        if lacks_a_version {
            request["latest"] = true.into();
        }
        let may_be_refused = lacks_a_version || packages.is_empty() || self.is_superseded(place);
        Some((
            request,
            Resolution {
                packages,
                may_be_refused,
            },
        ))
    }
}
