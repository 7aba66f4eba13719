//! The compiler's settings. The modules `load` and `answer` have its methods.

use crate::findings::Findings;
use crate::limits::Limits;
use crate::program::Program;
use crate::seeded_faults::change::{Change, each_form, zero_on_failure};
use crate::seeded_faults::places::is_inside;
use crate::syntax::Tree;

/// Turns packages and a model's answers into checked values, within its limits.
#[derive(Debug, Clone, Default)]
pub struct Compiler {
    pub limits: Limits,
    seeded_fault: Option<Change>,
}

impl Compiler {
    pub(crate) fn seeded_with(change: Change) -> Self {
        let mut limits = Limits::default();
        if let Change::Loosen(loosen) = change {
            loosen(&mut limits);
        }
        Self {
            limits,
            seeded_fault: Some(change),
        }
    }

    pub(crate) fn findings(&self) -> Findings {
        Findings::waiving(match self.seeded_fault {
            Some(Change::Waive(rule)) => Some(rule),
            _ => None,
        })
    }

    pub(crate) fn misread(&self, text: &str) -> String {
        match self.seeded_fault {
            Some(Change::Misread(misread)) => misread(text),
            _ => text.to_owned(),
        }
    }

    pub(crate) fn misparse(&self, mut trees: Vec<Tree>) -> Vec<Tree> {
        if let Some(Change::EachForm(change)) = self.seeded_fault {
            trees.iter_mut().for_each(|tree| each_form(tree, change));
        }
        trees
    }

    pub(crate) fn overlook<'a>(
        &self,
        trees: impl Iterator<Item = &'a Tree>,
        findings: &mut Findings,
    ) {
        if let Some(Change::WaiveInside(rule, head)) = self.seeded_fault {
            for tree in trees {
                findings.retain(|finding| {
                    finding.code != rule.code() || !is_inside(finding, head, tree)
                });
            }
        }
    }

    pub(crate) fn miscompile(&self, program: &mut Program) {
        match self.seeded_fault {
            Some(Change::EachNode(change)) => program.module.nodes.iter_mut().for_each(change),
            Some(Change::ZeroOnFailure(picks)) => zero_on_failure(&mut program.module, picks),
            Some(Change::Rewrite(rewrite)) => rewrite(program),
            _ => {}
        }
    }
}
