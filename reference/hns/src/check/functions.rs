//! The function module (HNS §9.4).

use std::collections::{BTreeMap, BTreeSet};

use super::graph::sort_by_dependency;
use super::names::identifier;
use super::scope::Scope;
use super::{Checker, Place, Typed, only, operands_of};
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
            let message = format!("there are more than {most} functions");
            self.report(Rule::ModuleSize, extra, message);
        }
        let written = BTreeMap::from_iter(trees.iter().filter_map(|tree| self.signature(tree)));
        self.place = Place::Function;
        let graph = written
            .iter()
            .map(|(name, function)| (name.clone(), self.callees(name, function)))
            .collect();
        let (sorted, cyclic) = sort_by_dependency(&graph);
        for name in &cyclic {
            let message = format!("`{name}` is recursive, or applies a function that is");
            self.report(Rule::Recursion, written[*name].tree, message);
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
            let clauses = String::from_iter(clauses.map(|clause| format!(" {clause}")));
            format!("(fn {name}{clauses})")
        });
        interfaces.collect()
    }

    fn signature<'t>(&mut self, tree: &'t Tree) -> Option<(String, Written<'t>)> {
        let Some(name) = tree.operands().first().and_then(identifier) else {
            let message = "a function starts with its name";
            self.report(Rule::FunctionClauses, tree, message);
            return None;
        };
        if Self::built_in(name).is_some() || self.module.functions.contains_key(name) {
            let message = format!("there is already a function or an operator `{name}`");
            self.report(Rule::UniqueFunctions, tree, message);
            return None;
        }
        let written = self.clauses(tree);
        self.portable_function(name, tree, written.value("description"));
        let visibility = written.value("visibility").and_then(Tree::atom);
        let is_exported = visibility == Some("exported");
        if let Some(clause) = written.clauses.get("visibility")
            && !matches!(visibility, Some("internal" | "exported"))
        {
            let message = "the visibility is `internal` or `exported`";
            self.report(Rule::FunctionClauses, clause, message);
        }
        let description = written.value("description").and_then(Tree::scalar);
        let is_described = description.is_some_and(|text| !text.trim().is_empty());
        if is_exported && !(is_described && written.clauses.contains_key("effects")) {
            let message =
                format!("`{name}` is exported, so it needs a `description` and `effects`");
            self.report(Rule::ExportedInterface, tree, message);
        }

        let pairs = operands_of(&written.clauses, "params");
        let parameters = self.fields(pairs, Rule::FunctionClauses);
        let parameters = parameters.unwrap_or_else(|| {
            self.report(Rule::FunctionClauses, tree, "a parameter is `(NAME TYPE)`");
            BTreeMap::new()
        });
        if parameters.contains_key(RUNTIME) {
            let message = "no parameter may be named `runtime`";
            self.report(Rule::RuntimeParameter, tree, message);
        }
        let returns = written.value("returns");
        let function = Function {
            parameters,
            returns: returns.map_or(Type::Never, |ty| self.ty(ty)),
            is_exported,
            body: self.nothing(tree).node,
            footprint: Footprint::default(),
        };
        self.module.functions.insert(name.to_owned(), function);
        Some((name.to_owned(), written))
    }

    fn clauses<'t>(&mut self, tree: &'t Tree) -> Written<'t> {
        let mut clauses = BTreeMap::new();
        for clause in &tree.operands()[1..] {
            let head = clause.head().filter(|head| CLAUSES.contains(head));
            if head.is_none_or(|head| clauses.insert(head, clause).is_some()) {
                let known = CLAUSES.join(", ");
                let message = format!("a function has each of these at most once: {known}");
                self.report(Rule::FunctionClauses, clause, message);
            }
        }
        let written = Written { tree, clauses };
        let has_values = written.value("returns").is_some() && written.value("body").is_some();
        if !has_values || !written.clauses.contains_key("params") {
            let message = "a function needs `(params …)`, `(returns TYPE)` and `(body EXPR)`";
            self.report(Rule::FunctionClauses, tree, message);
        }
        written
    }

    /// Only checking a body tells an application from a field of the same name, so this is a dry run.
    fn callees(&mut self, name: &str, written: &Written<'_>) -> BTreeSet<String> {
        let findings = std::mem::replace(self.findings, Findings::waiving(None));
        let (nodes, expressions) = (self.module.nodes.len(), self.expressions);
        let tools = self.tools.clone();
        self.body(name, written);
        (*self.findings, self.expressions, self.tools) = (findings, expressions, tools);
        self.module.nodes.truncate(nodes);
        std::mem::take(&mut self.applied)
    }

    fn body(&mut self, name: &str, written: &Written<'_>) -> Option<(Typed, Footprint)> {
        let function = self.module.functions.get(name)?.clone();
        let tree = written.value("body")?;
        self.scope.locals.extend(function.parameters);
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
            let message = format!("`{name}` has more than {MAX_EFFECTS} effects");
            self.report(Rule::ProgramSize, written.tree, message);
            footprint.effects.clear();
        }
        footprint.call_depth += 1;
        let most = self.limits.call_depth;
        if footprint.call_depth == most + 1 {
            let message = format!("applications nest more than {most} deep");
            self.report(Rule::ModuleSize, written.tree, message);
        }
        if let Some(function) = self.module.functions.get_mut(name) {
            (function.body, function.footprint) = (body.node, footprint);
        }
    }

    pub(super) fn application(&mut self, tree: &Tree) -> Option<Typed> {
        let (name, pairs) = tree.form()?;
        let function = self.module.functions.get(name)?.clone();
        if self.place == Place::Candidate && !function.is_exported {
            let message = format!("there is no exported function `{name}`");
            self.report(Rule::OnlyExported, tree, message);
        }
        let (parameters, arguments) =
            self.fill(&function.parameters, pairs, tree, [Rule::Arguments; 2])?;
        self.applied.insert(name.to_owned());
        self.footprint.then(&function.footprint);
        let body = function.body;
        let op = Op::Apply { body, parameters };
        Some(self.emit(tree, op, arguments, function.returns))
    }
}
