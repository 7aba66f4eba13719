//! Which check a form gets, by its head.

use super::{Checker, Typed};
use crate::rule::Rule;
use crate::syntax::Tree;

type Check<'a> = fn(&mut Checker<'a>, &Tree) -> Option<Typed>;

impl<'a> Checker<'a> {
    /// The check of each built-in form. One gives nothing if the form is malformed.
    pub(super) fn built_in(head: &str) -> Option<(Check<'a>, &'static str)> {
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

    pub(super) fn form(&mut self, tree: &Tree) -> Typed {
        let Some(head) = tree.head() else {
            let message = "a form starts with the name of an operator or a function";
            return self.refuse(Rule::KnownForm, tree, message);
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
                let message = format!("there is no operator or function `{head}`");
                return self.refuse(Rule::KnownForm, tree, message);
            }
        };
        checked.unwrap_or_else(|usage| {
            let message = format!("write this as `({head} {usage})`");
            self.refuse(Rule::WellFormed, tree, message)
        })
    }
}
