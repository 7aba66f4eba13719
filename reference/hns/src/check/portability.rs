//! What the specifications allow, and Morphz's own implementation is known to refuse.

use std::collections::BTreeSet;

use super::Checker;
use super::envelope::DECLARATIONS;
use super::names::identifier;
use crate::rule::Rule;
use crate::syntax::Tree;
use crate::types::{Fields, Type};

/// No operator has one of these names, but Morphz keeps them from functions.
const RESERVED_NAMES: [&str; 4] = ["eval", "fn", "requires", "types"];

impl Checker<'_> {
    pub(super) fn unportable(&mut self, tree: &Tree, what: &str, fix: &str) {
        let message = format!("Morphz itself refuses {what}; {fix}");
        self.report(Rule::Portability, tree, message);
    }

    /// Morphz takes each declaration only at its own place in [`DECLARATIONS`].
    pub(super) fn portable_declarations(&mut self, trees: &[Tree]) {
        let place = |tree: &Tree| {
            DECLARATIONS
                .iter()
                .position(|head| tree.head() == Some(head))
        };
        let declarations =
            Vec::from_iter(trees.iter().filter_map(|tree| Some((place(tree)?, tree))));
        for [(earlier, _), (later, tree)] in declarations.array_windows() {
            let (first, second) = (DECLARATIONS[*earlier], DECLARATIONS[*later]);
            // `types` before `requires` breaks Yao Core §4 itself.
            if earlier > later && first != "types" {
                let what = format!("`{first}` before `{second}`");
                self.unportable(tree, &what, &format!("put `{second}` first"));
            }
        }
        for captures in trees.iter().filter(|tree| tree.head() == Some("captures")) {
            self.portable_set(captures.operands());
        }
    }

    /// A list of tools, effects, kinds of object or captures.
    pub(super) fn portable_set(&mut self, items: &[Tree]) {
        let mut seen = BTreeSet::new();
        for item in items {
            self.portable_name(item);
            if !seen.insert(item.to_string()) {
                self.unportable(item, &format!("`{item}` twice in one list"), "remove one");
            }
        }
    }

    fn portable_name(&mut self, name: &Tree) {
        if name.scalar().is_some() && name.atom().is_none() {
            self.unportable(name, "a name in quotes here", "remove the quotes");
        }
    }

    /// The names of `(NAME …)` pairs.
    fn portable_names(&mut self, pairs: &[Tree]) {
        for name in pairs.iter().filter_map(|pair| pair.items().first()) {
            self.portable_name(name);
        }
    }

    pub(super) fn portable_form(&mut self, tree: &Tree) {
        match tree.form() {
            Some((head @ ("and" | "or" | "add" | "mul"), [_])) => {
                let what = format!("`{head}` with one operand");
                self.unportable(tree, &what, "write the operand alone");
            }
            Some(("call", [_, arguments @ ..])) => {
                self.portable_names(arguments);
                for empty in arguments.iter().filter(|pair| pair.items().len() == 1) {
                    let what = "an argument with no value";
                    self.unportable(empty, what, "give it `(list)`, or leave it out");
                }
            }
            Some(("record" | "variant", [_, fields @ ..])) => self.portable_names(fields),
            Some((head, arguments)) if self.module.functions.contains_key(head) => {
                self.portable_names(arguments)
            }
            _ => {}
        }
    }

    /// A `(record …)` or a `(union …)` of `(types …)`.
    pub(super) fn portable_definition(&mut self, tree: &Tree) {
        let parts = tree.operands().get(1..).unwrap_or_default();
        self.portable_identifiers(parts);
        if tree.head() == Some("union") {
            if parts.is_empty() {
                self.unportable(tree, "a union with no case", "give it one");
            }
            parts
                .iter()
                .for_each(|case| self.portable_identifiers(case.operands()));
        }
    }

    /// The names that fields, cases and parameters are declared with.
    fn portable_identifiers(&mut self, pairs: &[Tree]) {
        let names = pairs.iter().filter_map(|pair| pair.items().first());
        let is_literal = |name: &Tree| matches!(name.atom(), Some("true" | "false" | "nil"));
        for name in names.filter(|name| identifier(name).is_none() && !is_literal(name)) {
            let fix =
                "start it with a letter, and use only letters, digits, `_` and `-`, with no quotes";
            self.unportable(name, &format!("the name `{name}`"), fix);
        }
    }

    pub(super) fn portable_function(
        &mut self,
        name: &str,
        tree: &Tree,
        description: Option<&Tree>,
    ) {
        if RESERVED_NAMES.contains(&name) {
            self.unportable(tree, &format!("a function named `{name}`"), "rename it");
        }
        let is_unusable = |text: &&Tree| {
            text.atom().is_some() || text.scalar().is_none_or(|text| text.trim().is_empty())
        };
        if let Some(description) = description.filter(is_unusable) {
            let what = "a description that is blank or not a string";
            self.unportable(description, what, "write a sentence in quotes");
        }
        for parameters in tree.clauses("params") {
            self.portable_identifiers(parameters.operands());
        }
    }

    pub(super) fn portable_pattern(
        &mut self,
        pattern: &Tree,
        pairs: &[Tree],
        fields: Option<&Fields>,
    ) {
        self.portable_names(pairs);
        if fields.is_some_and(|fields| fields.len() > pairs.len()) {
            let what = "a pattern that leaves out a field";
            self.unportable(pattern, what, "bind every field of the case");
        }
    }

    pub(super) fn portable_reference(&mut self, ty: &Type, tree: &Tree) {
        if matches!(ty, Type::Option(_)) {
            let what = format!("{ty} in place of the reference in it");
            self.unportable(tree, &what, "there it takes only a `Ref`");
        }
    }

    /// Inside an `infer` it is the model that decodes, and Morphz does not.
    pub(super) fn portable_decode(&mut self, ty: &Type, tree: &Tree) {
        let parts = ty.closure(&self.module.definitions);
        let holds_named = parts.iter().any(|part| matches!(part, Type::Named(_)));
        if holds_named && !self.scope.is_inside_infer() {
            let what = format!("at run time to `decode` plain JSON as {ty}");
            self.unportable(tree, &what, "use `from-json`");
        }
    }

    /// To Morphz an empty `list` or `dict` holds Json, so it fits no narrower collection.
    pub(super) fn portable_empty_collection(&mut self, given: &Type, wanted: &Type, tree: &Tree) {
        // After a failure, `Never` also stands for what could not be typed.
        if !self.findings.any_failure() && narrows_an_empty_collection(given, wanted) {
            let fix =
                format!("to it the elements are Json, so write `(decode {wanted} …)` around this");
            self.unportable(tree, &format!("an empty collection as {wanted}"), &fix);
        }
    }
}

fn narrows_an_empty_collection(given: &Type, wanted: &Type) -> bool {
    let mut parts = given.parts().into_iter().zip(wanted.parts());
    parts.any(|(given, wanted)| match given {
        Type::Never => *wanted != Type::Json,
        _ => narrows_an_empty_collection(given, wanted),
    })
}
