//! Names, types and effects: from syntax to a [`Program`](crate::Program).
//!
//! After a finding the checker carries on with [`Type::Never`], so that one pass reports everything.

mod control;
mod declarations;
mod effectful;
mod envelope;
mod functions;
mod host;
mod names;
mod objects;
mod portability;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use crate::Limits;
use crate::findings::Findings;
use crate::limits::{MAX_NAME_BYTES, MAX_NESTING, MAX_TYPE_PARTS};
use crate::program::{Footprint, Module, Node, NodeId, Op, Operator};
use crate::rule::Rule;
use crate::syntax::{Kind, Tree};
use crate::types::Type;
pub(crate) use envelope::{candidate, entry};
use names::Scope;

struct Checker<'a> {
    limits: &'a Limits,
    findings: &'a mut Findings,
    module: Module,
    /// The tools that a `call` may name, and the rule that says so.
    tools: (BTreeSet<String>, Rule),
    place: Place,
    scope: Scope,
    /// Of what has been checked since the innermost [`Checker::measure`].
    footprint: Footprint,
    /// The functions that have been applied, for the call graph.
    applied: BTreeSet<String>,
    depth: usize,
    expressions: usize,
    /// Whether a function has been refused for its linked size. What applies it is not refused again.
    is_too_large_to_link: bool,
}

/// Whose code is being checked.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Entry,
    Function,
    /// A program that a model wrote.
    Candidate,
}

/// A checked expression.
struct Typed {
    node: NodeId,
    ty: Type,
}

type Check<'a> = fn(&mut Checker<'a>, &Tree) -> Option<Typed>;

impl<'a> Checker<'a> {
    /// The check of each built-in form. One gives nothing if the form has the wrong shape.
    fn built_in(head: &str) -> Option<(Check<'a>, &'static str)> {
        Some(match head {
            "list" => (Self::list, "EXPR…"),
            "dict" => (Self::dict, "(KEY EXPR)…"),
            "json-object" => (Self::json_object, "(KEY EXPR)…"),
            "record" => (Self::record, "TYPE (FIELD EXPR)…"),
            "variant" => (Self::variant, "TYPE.CASE (FIELD EXPR)…"),
            "some" => (Self::option, "EXPR"),
            "none" => (Self::option, "TYPE"),
            "ok" | "err" => (Self::result, "EXPR OTHER-TYPE"),
            "get" => (Self::get, "EXPR FIELD"),
            "decode" | "from-json" | "is" => (Self::narrow, "TYPE EXPR"),
            "to-json" => (Self::widen, "EXPR"),
            "eq" | "ne" | "lt" | "le" | "gt" | "ge" => (Self::comparison, "LEFT RIGHT"),
            "and" | "or" => (Self::logic, "EXPR…"),
            "not" => (Self::logic, "EXPR"),
            "add" | "mul" => (Self::arithmetic, "EXPR…"),
            "sub" | "div" => (Self::arithmetic, "LEFT RIGHT"),
            "seq" => (Self::seq, "STEP…"),
            "bind" => (Self::bind, "NAME EXPR"),
            "if" => (Self::conditional, "CONDITION THEN ELSE"),
            "match" => (
                Self::matching,
                "VALUE ((case TYPE.CASE (FIELD NAME)…) EXPR)…",
            ),
            "fallback" => (Self::fallback, "PRIMARY BACKUP"),
            "map" => (Self::map, "LIST NAME BODY"),
            "call" => (Self::call, "TOOL (ARGUMENT EXPR…)…"),
            "infer" => (Self::infer, "[(captures NAME…)] [(returns TYPE)] BODY"),
            "par" => (Self::par, "(branch NAME EXPR)…"),
            "run" => (Self::run, "PROGRAM"),
            "evidence" => (Self::candidate, "(kind TEXT) (value EXPR) (refs REF…)"),
            "outcome" => (
                Self::candidate,
                "(status STATUS) (value EXPR) (evidence REF…)",
            ),
            "context-transaction" => (
                Self::candidate,
                "(context REF) (transaction (context-tx …))",
            ),
            "evidence.commit" | "outcome.commit" | "context.propose" => (Self::commit, "CANDIDATE"),
            "host.view" => (Self::view, "REF (returns TYPE)"),
            "objective.report" => (
                Self::proposal,
                "(objective REF) (progress EXPR) (evidence REF…)",
            ),
            "objective.propose-wait" => (
                Self::proposal,
                "(objective REF) (condition EXPR) (reason TEXT)",
            ),
            "objective.propose-completion" => (Self::proposal, "(objective REF) (outcome REF)"),
            _ => return None,
        })
    }

    fn expression(&mut self, tree: &Tree) -> Typed {
        self.expressions += 1;
        self.footprint.linked_nodes = self.footprint.linked_nodes.saturating_add(1);
        let Limits {
            typed_nodes,
            expression_depth,
            ..
        } = *self.limits;
        if self.expressions > typed_nodes {
            if self.expressions == typed_nodes + 1 {
                self.report(
                    Rule::ProgramSize,
                    tree,
                    format!("the program has more than {typed_nodes} expressions"),
                );
            }
            // The program is refused, so no node is kept for what is over the limit.
            return Typed {
                node: 0,
                ty: Type::Never,
            };
        } else if self.depth >= expression_depth {
            return self.refuse(
                Rule::ProgramSize,
                tree,
                format!("expressions nest more than {expression_depth} deep"),
            );
        }
        self.depth += 1;
        let typed = match &tree.kind {
            Kind::Text(text) => self.literal(tree, text.as_str().into(), Type::String),
            Kind::Atom(atom) => self.atom(tree, atom),
            Kind::List(_) => self.form(tree),
        };
        self.depth -= 1;
        Typed {
            ty: self.bounded(typed.ty, tree),
            ..typed
        }
    }

    fn form(&mut self, tree: &Tree) -> Typed {
        let Some(head) = tree.head() else {
            return self.refuse(
                Rule::KnownForm,
                tree,
                "a form starts with the name of an operator or a function",
            );
        };
        self.portable_form(tree);
        let checked = match Self::built_in(head) {
            Some((check, usage)) => check(self, tree).ok_or(usage),
            None if self.module.functions.contains_key(head) => {
                self.application(tree).ok_or("(PARAMETER EXPR)…")
            }
            // As a body it has just been reported, as removed syntax.
            None if self.findings.last_is_at(&tree.span) => return self.nothing(tree),
            None => {
                return self.refuse(
                    Rule::KnownForm,
                    tree,
                    format!("there is no operator or function `{head}`"),
                );
            }
        };
        checked.unwrap_or_else(|usage| {
            self.refuse(
                Rule::WellFormed,
                tree,
                format!("write this as `({head} {usage})`"),
            )
        })
    }

    /// Checks an expression whose bindings end with it.
    fn branch(&mut self, tree: &Tree) -> Typed {
        self.scoped(|checker| checker.expression(tree))
    }

    /// §6: an operand has no effect, so that every suspension is at an explicit control boundary.
    fn operand(&mut self, tree: &Tree) -> Typed {
        let (typed, footprint) = self.measure(|checker| checker.branch(tree));
        if let Some(effect) = footprint.effects.first() {
            self.report(
                Rule::Pure,
                tree,
                format!(
                    "an operand must be pure, and this has the effect {effect}; `bind` it first"
                ),
            );
        }
        self.footprint.then(&footprint);
        typed
    }

    /// Checks an operand that must fit `wanted`.
    fn operand_of(&mut self, wanted: &Type, rule: Rule, tree: &Tree) -> Typed {
        let typed = self.operand(tree);
        self.expect(&typed.ty, wanted, rule, tree);
        typed
    }

    fn expect(&mut self, given: &Type, wanted: &Type, rule: Rule, tree: &Tree) {
        let (rule, hint) = match (given, wanted) {
            _ if *wanted == Type::Never => return,
            _ if given.fits(wanted) => return self.portable_empty_collection(given, wanted, tree),
            (Type::Json, _) => (Rule::JsonIsDecoded, "; `decode` it first"),
            (Type::Named(_), Type::Named(_)) => (Rule::Nominal, ""),
            _ => (rule, ""),
        };
        self.report(
            rule,
            tree,
            format!("expected {wanted}, found {given}{hint}"),
        );
    }

    /// The type that all of `parts` share.
    fn common<'t>(
        &mut self,
        parts: impl IntoIterator<Item = (&'t Typed, &'t Tree)>,
        rule: Rule,
        hint: &str,
    ) -> Type {
        let mut common = Type::Never;
        for (part, tree) in parts {
            let Some(wider) = common.common(&part.ty) else {
                self.report(
                    rule,
                    tree,
                    format!(
                        "this is {}, but what comes before it is {common}{hint}",
                        part.ty
                    ),
                );
                return Type::Never;
            };
            common = wider;
        }
        common
    }

    /// Runs `check`, and gives its footprint to the caller instead of counting it.
    fn measure<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Footprint) {
        let outer = std::mem::take(&mut self.footprint);
        let checked = check(self);
        (checked, std::mem::replace(&mut self.footprint, outer))
    }

    /// `(NAME REST…)` pairs, by name and in source order. A repeated name breaks `rule`, and is left out.
    fn named<'t>(&mut self, pairs: &'t [Tree], rule: Rule) -> Option<Vec<(&'t str, &'t Tree)>> {
        if let Some(extra) = pairs.get(self.limits.fields) {
            self.report(
                Rule::ProgramSize,
                extra,
                format!("there are more than {} fields", self.limits.fields),
            );
        }
        let (mut seen, mut named) = (BTreeSet::new(), Vec::new());
        for pair in pairs {
            let name = pair.items().first()?.scalar()?;
            match seen.insert(name) {
                true => named.push((name, pair)),
                false => self.report(rule, pair, format!("`{name}` is given twice")),
            }
        }
        Some(named)
    }

    /// `(NAME VALUE)` pairs.
    fn pairs<'t>(&mut self, pairs: &'t [Tree], rule: Rule) -> Option<Vec<(&'t str, &'t Tree)>> {
        let named = self.named(pairs, rule)?.into_iter();
        named
            .map(|(name, pair)| Some((name, only(pair.operands())?)))
            .collect()
    }

    /// A name that is copied to each place that uses it. One that is too long is refused, and cut short.
    fn bounded_name(&mut self, name: &str, tree: &Tree) -> String {
        if name.len() > MAX_NAME_BYTES {
            self.report(
                Rule::ProgramSize,
                tree,
                format!("this name is longer than {MAX_NAME_BYTES} bytes"),
            );
        }
        name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
    }

    /// §9.3: the budget of `what`, which has `footprint`, once it is linked.
    fn bound_linked_size(&mut self, footprint: &Footprint, what: &str, tree: &Tree) {
        let (count, most) = (footprint.linked_nodes, self.limits.typed_nodes);
        // A program that is too large even as it is written has been reported as that.
        if count > most && self.expressions <= most && !self.is_too_large_to_link {
            self.is_too_large_to_link = true;
            let message = format!(
                "with each application replaced by the function's body, {what} has {count} expressions, \
                 and the limit is {most}"
            );
            self.report(Rule::LinkedSize, tree, message);
        }
    }

    fn bounded(&mut self, ty: Type, tree: &Tree) -> Type {
        let (parts, depth) = ty.extent();
        if parts <= MAX_TYPE_PARTS && 2 * depth <= MAX_NESTING {
            return ty;
        }
        self.report(
            Rule::ProgramSize,
            tree,
            "the type of this is too large or too deep",
        );
        Type::Never
    }

    fn emit(
        &mut self,
        tree: &Tree,
        op: Op,
        operands: impl IntoIterator<Item = Typed>,
        ty: Type,
    ) -> Typed {
        let operands = operands.into_iter().map(|operand| operand.node).collect();
        self.module.nodes.push(Node {
            op,
            operands,
            span: tree.span.clone(),
        });
        Typed {
            node: self.module.nodes.len() - 1,
            ty,
        }
    }

    fn literal(&mut self, tree: &Tree, value: Value, ty: Type) -> Typed {
        self.emit(tree, Op::Pure(Operator::Literal(value)), [], ty)
    }

    fn nothing(&mut self, tree: &Tree) -> Typed {
        self.literal(tree, Value::Null, Type::Never)
    }

    fn report(&mut self, rule: Rule, tree: &Tree, message: impl Into<String>) {
        self.findings.report(rule, &tree.span, message);
    }

    fn refuse(&mut self, rule: Rule, tree: &Tree, message: impl Into<String>) -> Typed {
        self.report(rule, tree, message);
        self.nothing(tree)
    }
}

fn only(trees: &[Tree]) -> Option<&Tree> {
    trees.first().filter(|_| trees.len() == 1)
}

/// The keys of `graph` with each after all that it refers to, and then those that are in or lead to a cycle.
fn sort_by_dependency(graph: &BTreeMap<String, BTreeSet<String>>) -> (Vec<&String>, Vec<&String>) {
    let mut waiting = BTreeMap::new();
    let mut dependents: BTreeMap<&String, Vec<&String>> = BTreeMap::new();
    for (name, needs) in graph {
        waiting.insert(name, needs.len());
        needs
            .iter()
            .for_each(|need| dependents.entry(need).or_default().push(name));
    }
    let mut sorted: Vec<&String> = graph.keys().filter(|name| waiting[name] == 0).collect();
    let mut next = 0;
    while let Some(&done) = sorted.get(next) {
        for dependent in dependents.remove(done).unwrap_or_default() {
            if *waiting
                .entry(dependent)
                .and_modify(|count| *count -= 1)
                .or_default()
                == 0
            {
                sorted.push(dependent);
            }
        }
        next += 1;
    }
    (
        sorted,
        graph.keys().filter(|name| waiting[name] > 0).collect(),
    )
}
