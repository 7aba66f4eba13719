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
            self.report(
                Rule::TypeName,
                tree,
                format!("`{tree}` is no type; names are case-sensitive"),
            );
            Type::Json
        });
        self.bounded(ty, tree)
    }

    fn known_type(&mut self, tree: &Tree) -> Option<Type> {
        if let Some(name) = tree.atom() {
            let declared = self
                .module
                .definitions
                .contains_key(name)
                .then(|| Type::Named(name.to_owned()));
            return SCALARS
                .into_iter()
                .find(|(scalar, _)| *scalar == name)
                .map(|(_, ty)| ty)
                .or(declared)
                .or_else(|| {
                    let fields = view_of(name.strip_suffix("View")?)?;
                    let fix = "declare a record of the fields that you need, or use `Json`";
                    self.unportable(tree, &format!("the type `{name}`"), fix);
                    Some(Type::Struct(fields.into()))
                });
        }
        Some(match tree.form()? {
            ("List", [element]) => Type::List(self.ty(element).into()),
            ("Map", [value]) => Type::Map(self.ty(value).into()),
            ("Option", [value]) => Type::Option(self.ty(value).into()),
            ("Result", [ok, err]) => Type::Result(self.ty(ok).into(), self.ty(err).into()),
            ("Ref", [kind]) => Type::Ref(
                kind.atom()
                    .filter(|kind| OBJECT_KINDS.contains(kind))?
                    .to_owned(),
            ),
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
            let name = tree
                .operands()
                .first()
                .and_then(Tree::atom)
                .map(|name| self.bounded_name(name, tree));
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
            let Some(("record" | "union", name)) = tree
                .head()
                .zip(tree.operands().first().and_then(identifier))
            else {
                let message = "write this as `(record NAME (FIELD TYPE)…)` or `(union NAME (CASE (FIELD TYPE)…)…)`";
                self.report(Rule::WellFormed, tree, message);
                continue;
            };
            let is_built_in =
                CONSTRUCTORS.contains(&name) || SCALARS.iter().any(|(scalar, _)| *scalar == name);
            if is_built_in || written.contains_key(name) {
                self.report(
                    Rule::UniqueTypeNames,
                    tree,
                    format!("there is already a type `{name}`"),
                );
                continue;
            }
            if self.bounded_name(name, tree) != name {
                continue;
            }
            self.portable_definition(tree);
            written.insert(name, tree);
            // So that a type may name one that is declared after it.
            self.module
                .definitions
                .insert(name.to_owned(), Definition::Record(Fields::new()));
        }
        for (name, tree) in &written {
            let Some(definition) = self.definition(tree) else {
                self.report(
                    Rule::WellFormed,
                    tree,
                    "a field is `(NAME TYPE)`, and a case is `(NAME FIELD…)`",
                );
                continue;
            };
            if inherited
                .get(*name)
                .is_some_and(|shared| *shared != definition)
            {
                self.report(
                    Rule::UniqueTypeNames,
                    tree,
                    format!("the package has another type `{name}`"),
                );
            }
            self.module
                .definitions
                .insert((*name).to_owned(), definition);
        }

        let graph = self
            .module
            .definitions
            .iter()
            .map(|(name, definition)| (name.clone(), names_in(definition)))
            .collect();
        for name in sort_by_dependency(&graph).1 {
            if let Some(tree) = written.get(&**name) {
                self.report(
                    Rule::RecursiveType,
                    tree,
                    format!("`{name}` is recursive, or holds a type that is"),
                );
            }
        }
    }

    fn definition(&mut self, tree: &Tree) -> Option<Definition> {
        let parts = &tree.operands()[1..];
        if tree.head() == Some("record") {
            return self
                .fields(parts, Rule::UniqueTypeNames)
                .map(Definition::Record);
        }
        let cases = self.named(parts, Rule::UniqueTypeNames)?.into_iter();
        let cases = cases.map(|(name, case)| {
            Some((
                name.to_owned(),
                self.fields(case.operands(), Rule::UniqueTypeNames)?,
            ))
        });
        cases.collect::<Option<_>>().map(Definition::Union)
    }

    /// `(NAME TYPE)` pairs.
    pub(super) fn fields(&mut self, pairs: &[Tree], unique: Rule) -> Option<Fields> {
        let pairs = self.pairs(pairs, unique)?.into_iter();
        Some(
            pairs
                .map(|(name, ty)| (name.to_owned(), self.ty(ty)))
                .collect(),
        )
    }
}

fn names_in(definition: &Definition) -> BTreeSet<String> {
    let unopened = Definitions::new();
    let parts = definition
        .parts()
        .into_iter()
        .flat_map(|part| part.closure(&unopened));
    let names = parts.filter_map(|part| match part {
        Type::Named(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}
