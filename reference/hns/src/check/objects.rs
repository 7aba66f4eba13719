//! `(requires (objects KIND…))`: the kinds of host object that a program may look at (Yao Core §4).

use std::collections::BTreeSet;

use super::declarations::OBJECT_KINDS;
use super::{Checker, Place};
use crate::effects::Action;
use crate::rule::Rule;
use crate::syntax::Tree;

impl Checker<'_> {
    /// Holds the host effects of the whole program against the `declared` list.
    pub(super) fn within_objects(&mut self, declared: &Tree) {
        let kinds = self.object_kinds(declared);
        for operation in self.host_operations() {
            let (rule, kind) = match operation.split_once('.') {
                Some(("view", kind)) => (Rule::ObjectBound, kind),
                // Morphz bounds only views by the list, so a proposal beyond it still runs there.
                Some(("context", _)) => (Rule::UnlistedObject, "Context"),
                Some(("objective", _)) => (Rule::UnlistedObject, "Objective"),
                _ => continue,
            };
            if !kinds.contains(kind) {
                let message = format!(
                    "the program has the effect (host {operation}), and `objects` lacks {kind}"
                );
                self.report(rule, declared, message);
            }
        }
    }

    fn object_kinds<'t>(&mut self, declared: &'t Tree) -> BTreeSet<&'t str> {
        self.portable_set(declared.operands());
        let mut kinds = BTreeSet::new();
        for tree in declared.operands() {
            let kind = tree.scalar().filter(|kind| OBJECT_KINDS.contains(kind));
            if kind.is_none() {
                let known = OBJECT_KINDS.join(", ");
                let message = format!("`{tree}` is no kind of object; the kinds are {known}");
                self.report(Rule::ObjectKind, tree, message);
            }
            kinds.extend(kind);
        }
        kinds
    }

    /// As its tools do, an entry's objects bound every function of the package, applied or not.
    fn host_operations(&self) -> BTreeSet<String> {
        let mut footprints = vec![&self.footprint];
        if self.place == Place::Entry {
            let functions = self.module.functions.values();
            footprints.extend(functions.map(|function| &function.footprint));
        }
        let effects = footprints.iter().flat_map(|footprint| &footprint.effects);
        let operations = effects.filter_map(|effect| match &effect.action {
            Action::Host(operation) => Some(operation.clone()),
            _ => None,
        });
        operations.collect()
    }
}
