//! From a `.hns` file or folder to a normalised package (HNS §11).

mod artifacts;
mod files;
mod manifest;

use std::path::Path;

use harnesscheck_reference_common::{Finding, sha256};
use serde::{Deserialize, Serialize};

use crate::check;
use crate::compiler::Compiler;
use crate::findings::Findings;
use crate::program::Program;
use crate::rule::Rule;
use crate::syntax::Tree;
use artifacts::Artifacts;
use files::Reader;

/// A valid package. Nothing in it depends on its physical form, but for the spans in its program.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Package {
    pub id: String,
    pub version: String,
    pub title: String,
    /// The logical id of the Entry Program.
    pub entry: String,
    /// `sha256:` and the hash of `canonical`.
    pub hash: String,
    /// The normalised artifacts, one a line (HNS §10.1).
    pub canonical: String,
    pub contract: String,
    pub mind: Option<String>,
    /// The shared types and the exported functions without their bodies: what a model may see (HNS §9.4).
    pub interface: Vec<String>,
    pub program: Program,
}

/// All that loading a package found out.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Present exactly when no finding is a failure.
    pub package: Option<Package>,
    pub findings: Vec<Finding>,
}

impl Compiler {
    pub fn load(&self, path: &Path) -> Loaded {
        let mut findings = self.findings();
        let mut reader = Reader::new(self, path, &mut findings);
        let artifacts = artifacts::read(&mut reader);
        let sources = reader.sources;
        let package = artifacts.map(|artifacts| self.assemble(artifacts, &mut findings));
        for finding in &mut findings.list {
            finding.source = sources.get(&finding.file).cloned();
        }
        Loaded {
            package: package.filter(|_| !findings.any_failure()),
            findings: findings.list,
        }
    }

    fn assemble(&self, artifacts: Artifacts, findings: &mut Findings) -> Package {
        let Artifacts {
            manifest,
            contract,
            mind,
            mut functions,
            entry,
        } = artifacts;
        for version in contract.iter().flat_map(|tree| tree.clauses("version")) {
            let message = "a Contract states no version; the manifest's is the only one";
            findings.report(Rule::ContractVersion, &version.span, message);
        }
        functions.sort_by_cached_key(|function| function.operands().first().map(Tree::to_string));
        let (mut program, interface) =
            check::entry(&entry, &functions, &manifest.tools, &self.limits, findings);
        self.overlook(functions.iter().chain([&entry]), findings);
        self.miscompile(&mut program);

        let mut canonical = manifest.to_string();
        let before_entry = contract.iter().chain(&mind).chain(&functions);
        for tree in before_entry.chain([&entry]) {
            canonical += &format!("\n{tree}");
        }
        Package {
            hash: sha256(&canonical),
            canonical,
            contract: contract.iter().map(Tree::to_string).collect(),
            mind: mind.as_ref().map(Tree::to_string),
            interface,
            program,
            id: manifest.id,
            version: manifest.version,
            title: manifest.title,
            entry: manifest.logical_entry,
        }
    }
}
