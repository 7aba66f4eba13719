//! Types and effects as they are written (Yao Core §5.2, §5.3, §8.1).

use std::collections::{BTreeMap, BTreeSet};

use super::Checker;
use super::graph::sort_by_dependency;
use super::names::identifier;
use crate::effects::{self, Action, Effects};
use crate::host::view_of;
use crate::rule::Rule;
use crate::syntax::Tree;
use crate::types::{Definition, Definitions, Fields, SCALARS, Type};

/// Runtime Profile §3.
pub(super) const OBJECT_KINDS: [&str; 12] = [
    "Agent",
    "Objective",
    "Evaluation",
    "Context",
    "Evidence",
    "Outcome",
    "HarnessBinding",
    "CapabilitySet",
    "Principal",
    "ExecutionTarget",
    "Program",
    "Thread",
];

const CONSTRUCTORS: [&str; 6] = ["List", "Map", "Option", "Result", "Ref", "Program"];

impl Checker<'_> {
    pub(super) fn ty(&mut self, tree: &Tree) -> Type {
        let ty = self.known_type(tree).unwrap_or_else(|| {
            let message = format!("`{tree}` is no type; names are case-sensitive");
            self.report(Rule::TypeName, tree, message);
            Type::Json
        });
        self.bounded(ty, tree)
    }

    fn known_type(&mut self, tree: &Tree) -> Option<Type> {
        if let Some(name) = tree.atom() {
            if let Some(scalar) = scalar_named(name) {
                return Some(scalar);
            } else if self.module.definitions.contains_key(name) {
                return Some(Type::Named(name.to_owned()));
            }
            let fields = view_of(name.strip_suffix("View")?)?;
            let fix = "declare a record of the fields that you need, or use `Json`";
            self.unportable(tree, &format!("the type `{name}`"), fix);
            return Some(Type::Struct(fields.into()));
        }
        Some(match tree.form()? {
            ("List", [element]) => Type::List(self.ty(element).into()),
            ("Map", [value]) => Type::Map(self.ty(value).into()),
            ("Option", [value]) => Type::Option(self.ty(value).into()),
            ("Result", [ok, err]) => Type::Result(self.ty(ok).into(), self.ty(err).into()),
            ("Ref", [kind]) if OBJECT_KINDS.contains(&kind.atom()?) => Type::Ref(kind.to_string()),
            ("Program", [result, effects]) if effects.head() == Some("effects") => Type::Program(
                self.ty(result).into(),
                self.effects(effects.operands()).into(),
            ),
            _ => return None,
        })
    }

    pub(super) fn effects(&mut self, trees: &[Tree]) -> Effects {
        self.portable_set(trees);
        let mut all = Effects::new();
        for tree in trees {
            let name = tree.operands().first().and_then(Tree::atom);
            let name = name.map(|name| self.bounded_name(name, tree));
            match (tree.form(), name) {
                _ if tree.atom() == Some("infer") => all.extend([Action::Infer.into()]),
                (Some(("tool", [_])), Some(tool)) => all.extend([Action::Tool(tool).into()]),
                (Some(("host", [_])), Some(operation)) => {
                    all.extend([Action::Host(operation).into()])
                }
                (Some(("program", inner)), _) => {
                    all.extend(effects::of_running(&self.effects(inner)))
                }
                _ => self.report(
                    Rule::WellFormed,
                    tree,
                    "an effect is `infer`, `(tool NAME)`, `(host NAME)` or `(program EFFECT…)`",
                ),
            }
        }
        all
    }

    /// Reads `(types …)`. A model's program may repeat a type of its package, but not change it.
    pub(super) fn define_types(&mut self, declarations: &[Tree]) {
        let inherited = self.module.definitions.clone();
        let mut written = BTreeMap::new();
        for tree in declarations {
            let name = tree.operands().first().and_then(identifier);
            let (Some("record" | "union"), Some(name)) = (tree.head(), name) else {
                let message = "write this as `(record NAME (FIELD TYPE)…)` or `(union NAME (CASE (FIELD TYPE)…)…)`";
                self.report(Rule::WellFormed, tree, message);
                continue;
            };
            let is_built_in = CONSTRUCTORS.contains(&name) || scalar_named(name).is_some();
            if is_built_in || written.contains_key(name) {
                let message = format!("there is already a type `{name}`");
                self.report(Rule::UniqueTypeNames, tree, message);
                continue;
            }
            if self.bounded_name(name, tree) != name {
                continue;
            }
            self.portable_definition(tree);
            written.insert(name, tree);
            // So that a type may name one that is declared after it.
            let placeholder = Definition::Record(Fields::new());
            self.module.definitions.insert(name.to_owned(), placeholder);
        }
        for (&name, tree) in &written {
            let Some(definition) = self.definition(tree) else {
                let message = "a field is `(NAME TYPE)`, and a case is `(NAME FIELD…)`";
                self.report(Rule::WellFormed, tree, message);
                continue;
            };
            if inherited
                .get(name)
                .is_some_and(|shared| *shared != definition)
            {
                let message = format!("the package has another type `{name}`");
                self.report(Rule::UniqueTypeNames, tree, message);
            }
            self.module.definitions.insert(name.to_owned(), definition);
        }

        let definitions = self.module.definitions.iter();
        let graph = definitions
            .map(|(name, definition)| (name.clone(), names_in(definition)))
            .collect();
        for name in sort_by_dependency(&graph).1 {
            if let Some(tree) = written.get(&**name) {
                let message = format!("`{name}` is recursive, or holds a type that is");
                self.report(Rule::RecursiveType, tree, message);
            }
        }
    }

    fn definition(&mut self, tree: &Tree) -> Option<Definition> {
        let parts = &tree.operands()[1..];
        if tree.head() == Some("record") {
            let fields = self.fields(parts, Rule::UniqueTypeNames)?;
            return Some(Definition::Record(fields));
        }
        let mut cases = BTreeMap::new();
        for (name, case) in self.named(parts, Rule::UniqueTypeNames)? {
            let fields = self.fields(case.operands(), Rule::UniqueTypeNames)?;
            cases.insert(name.to_owned(), fields);
        }
        Some(Definition::Union(cases))
    }

    /// `(NAME TYPE)` pairs.
    pub(super) fn fields(&mut self, pairs: &[Tree], unique: Rule) -> Option<Fields> {
        let pairs = self.pairs(pairs, unique)?.into_iter();
        let fields = pairs.map(|(name, ty)| (name.to_owned(), self.ty(ty)));
        Some(fields.collect())
    }
}

fn scalar_named(name: &str) -> Option<Type> {
    let found = SCALARS.into_iter().find(|(scalar, _)| *scalar == name);
    found.map(|(_, ty)| ty)
}

fn names_in(definition: &Definition) -> BTreeSet<String> {
    let unopened = Definitions::new();
    let parts = definition.parts().into_iter();
    let parts = parts.flat_map(|part| part.closure(&unopened));
    let names = parts.filter_map(|part| match part {
        Type::Named(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}
