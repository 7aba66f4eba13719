//! The function module (HNS §9.4).

use std::collections::BTreeMap;

use super::graph::sort_by_dependency;
use super::names::identifier;
use super::scope::Scope;
use super::{Checker, Place, Typed, only};
use crate::environment::RUNTIME;
use crate::findings::Findings;
use crate::limits::MAX_EFFECTS;
use crate::program::{Footprint, Function, Op};
use crate::rule::Rule;
use crate::syntax::Tree;
use crate::types::Type;

const CLAUSES: [&str; 6] = [
    "visibility",
    "description",
    "params",
    "returns",
    "effects",
    "body",
];

/// A function's source, and its clauses by name.
struct Written<'t> {
    tree: &'t Tree,
    clauses: BTreeMap<&'t str, &'t Tree>,
}

impl<'t> Written<'t> {
    fn value(&self, clause: &str) -> Option<&'t Tree> {
        only(self.clauses.get(clause)?.operands())
    }
}

impl Checker<'_> {
    /// Checks and links every function, used or not, and gives the interfaces of the exported ones.
    pub(super) fn define_functions(&mut self, trees: &[Tree]) -> Vec<String> {
        let most = self.limits.functions;
        if let Some(extra) = trees.get(most) {
            self.report(
                Rule::ModuleSize,
                extra,
                format!("there are more than {most} functions"),
            );
        }
        let written: BTreeMap<String, Written<'_>> = trees
            .iter()
            .filter_map(|tree| self.signature(tree))
            .collect();
        self.place = Place::Function;
        let graph = written
            .iter()
            .map(|(name, function)| (name.clone(), self.callees(name, function)))
            .collect();
        let (sorted, cyclic) = sort_by_dependency(&graph);
        for name in &cyclic {
            self.report(
                Rule::Recursion,
                written[*name].tree,
                format!("`{name}` is recursive, or applies a function that is"),
            );
        }
        for name in sorted.into_iter().chain(cyclic) {
            self.link(name, &written[name]);
        }
        self.place = Place::Entry;

        let exported = written
            .iter()
            .filter(|(name, _)| self.module.functions[*name].is_exported);
        let interfaces = exported.map(|(name, function)| {
            let clauses = CLAUSES[1..5]
                .iter()
                .filter_map(|clause| function.clauses.get(clause));
            format!(
                "(fn {name}{})",
                String::from_iter(clauses.map(|clause| format!(" {clause}")))
            )
        });
        interfaces.collect()
    }

    fn signature<'t>(&mut self, tree: &'t Tree) -> Option<(String, Written<'t>)> {
        let Some(name) = tree.operands().first().and_then(identifier) else {
            self.report(
                Rule::FunctionClauses,
                tree,
                "a function starts with its name",
            );
            return None;
        };
        if Self::built_in(name).is_some() || self.module.functions.contains_key(name) {
            self.report(
                Rule::UniqueFunctions,
                tree,
                format!("there is already a function or an operator `{name}`"),
            );
            return None;
        }
        let written = self.clauses(tree);
        self.portable_function(name, tree, written.value("description"));
        let is_exported = match written
            .clauses
            .get("visibility")
            .map(|_| written.value("visibility").and_then(Tree::atom))
        {
            None | Some(Some("internal")) => false,
            Some(Some("exported")) => true,
            Some(_) => {
                self.report(
                    Rule::FunctionClauses,
                    written.clauses["visibility"],
                    "the visibility is `internal` or `exported`",
                );
                false
            }
        };
        let is_described = written
            .value("description")
            .and_then(Tree::scalar)
            .is_some_and(|text| !text.trim().is_empty());
        if is_exported && !(is_described && written.clauses.contains_key("effects")) {
            self.report(
                Rule::ExportedInterface,
                tree,
                format!("`{name}` is exported, so it needs a `description` and `effects`"),
            );
        }

        let pairs = written
            .clauses
            .get("params")
            .map_or(&[][..], |params| params.operands());
        let parameters = self
            .fields(pairs, Rule::FunctionClauses)
            .unwrap_or_else(|| {
                self.report(Rule::FunctionClauses, tree, "a parameter is `(NAME TYPE)`");
                BTreeMap::new()
            });
        if parameters.contains_key(RUNTIME) {
            self.report(
                Rule::RuntimeParameter,
                tree,
                "no parameter may be named `runtime`",
            );
        }
        let function = Function {
            parameters,
            returns: written
                .value("returns")
                .map_or(Type::Never, |ty| self.ty(ty)),
            is_exported,
            body: self.nothing(tree).node,
            footprint: Footprint::default(),
        };
        self.module.functions.insert(name.to_owned(), function);
        Some((name.to_owned(), written))
    }

    fn clauses<'t>(&mut self, tree: &'t Tree) -> Written<'t> {
        let mut written = Written {
            tree,
            clauses: BTreeMap::new(),
        };
        for clause in &tree.operands()[1..] {
            let head = clause.head().filter(|head| CLAUSES.contains(head));
            if head.is_none_or(|head| written.clauses.insert(head, clause).is_some()) {
                self.report(
                    Rule::FunctionClauses,
                    clause,
                    format!(
                        "a function has each of these at most once: {}",
                        CLAUSES.join(", ")
                    ),
                );
            }
        }
        if !written.clauses.contains_key("params")
            || written
                .value("returns")
                .and(written.value("body"))
                .is_none()
        {
            self.report(
                Rule::FunctionClauses,
                tree,
                "a function needs `(params …)`, `(returns TYPE)` and `(body EXPR)`",
            );
        }
        written
    }

    /// Only checking a body tells an application from a field of the same name, so this is a dry run.
    fn callees(&mut self, name: &str, written: &Written<'_>) -> std::collections::BTreeSet<String> {
        let findings = std::mem::replace(self.findings, Findings::waiving(None));
        let (nodes, expressions, tools) = (
            self.module.nodes.len(),
            self.expressions,
            self.tools.clone(),
        );
        self.body(name, written);
        (*self.findings, self.expressions, self.tools) = (findings, expressions, tools);
        self.module.nodes.truncate(nodes);
        std::mem::take(&mut self.applied)
    }

    fn body(&mut self, name: &str, written: &Written<'_>) -> Option<(Typed, Footprint)> {
        let (function, tree) = (
            self.module.functions.get(name)?.clone(),
            written.value("body")?,
        );
        function
            .parameters
            .into_iter()
            .for_each(|(name, ty)| self.scope.push(&name, ty));
        let (body, footprint) = self.measure(|checker| checker.expression(tree));
        self.scope = Scope::default();
        self.expect(&body.ty, &function.returns, Rule::FunctionResult, tree);
        Some((body, footprint))
    }

    fn link(&mut self, name: &str, written: &Written<'_>) {
        let Some((body, mut footprint)) = self.body(name, written) else {
            return;
        };
        if let Some(declared) = written.clauses.get("effects") {
            let bound = self.effects(declared.operands());
            self.within(&footprint.effects, &bound, Rule::FunctionEffects, declared);
        }
        self.bound_linked_size(&footprint, &format!("`{name}`"), written.tree);
        if footprint.effects.len() > MAX_EFFECTS {
            self.report(
                Rule::ProgramSize,
                written.tree,
                format!("`{name}` has more than {MAX_EFFECTS} effects"),
            );
            footprint.effects.clear();
        }
        footprint.call_depth += 1;
        let most = self.limits.call_depth;
        if footprint.call_depth == most + 1 {
            self.report(
                Rule::ModuleSize,
                written.tree,
                format!("applications nest more than {most} deep"),
            );
        }
        if let Some(function) = self.module.functions.get_mut(name) {
            (function.body, function.footprint) = (body.node, footprint);
        }
    }

    pub(super) fn application(&mut self, tree: &Tree) -> Option<Typed> {
        let (name, pairs) = tree.form()?;
        let function = self.module.functions.get(name)?.clone();
        if self.place == Place::Candidate && !function.is_exported {
            self.report(
                Rule::OnlyExported,
                tree,
                format!("there is no exported function `{name}`"),
            );
        }
        let (parameters, arguments) =
            self.fill(&function.parameters, pairs, tree, [Rule::Arguments; 2])?;
        self.applied.insert(name.to_owned());
        self.footprint.then(&function.footprint);
        Some(self.emit(
            tree,
            Op::Apply {
                body: function.body,
                parameters,
            },
            arguments,
            function.returns,
        ))
    }
}
