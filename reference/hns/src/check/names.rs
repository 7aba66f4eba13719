//! Atoms: literals, names and the scopes that they are looked up in (Yao Core §3, §6).

use serde_json::{Number, Value};

use super::{Checker, Place, Typed};
use crate::program::Op;
use crate::rule::Rule;
use crate::syntax::Tree;
use crate::types::Type;

pub(super) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        && !matches!(text, "true" | "false" | "nil")
}

pub(super) fn identifier(tree: &Tree) -> Option<&str> {
    tree.atom().filter(|atom| is_identifier(atom))
}

impl Checker<'_> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.locals.len();
        let checked = check(self);
        let ended = self.scope.locals.drain(outer..).map(|(name, _)| name);
        self.scope.ended.extend(ended);
        checked
    }

    /// §9.2: checks with nothing in scope but `captures`.
    pub(super) fn isolated<T>(
        &mut self,
        captures: Vec<(String, Type)>,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scoped(|checker| {
            let outer = std::mem::replace(&mut checker.scope.floor, checker.scope.locals.len());
            checker.scope.locals.extend(captures);
            let checked = check(checker);
            checker.scope.floor = outer;
            checked
        })
    }

    pub(super) fn declare(&mut self, name: &str, ty: Type, tree: &Tree) {
        if self.scope.get(name).is_some() {
            self.report(Rule::Rebinding, tree, format!("`{name}` is already bound"));
        }
        self.scope.locals.push((name.to_owned(), ty));
    }

    pub(super) fn atom(&mut self, tree: &Tree, atom: &str) -> Typed {
        let unsigned = atom.strip_prefix(['-', '+']).unwrap_or(atom);
        let is_numeric = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.');
        match (atom, atom.parse::<f64>()) {
            ("true" | "false", _) => self.literal(tree, (atom == "true").into(), Type::Bool),
            ("nil", _) => self.literal(tree, Value::Null, Type::Nil),
            (_, Ok(float)) if is_numeric => {
                let (number, ty) = match atom.contains(['.', 'e', 'E']) {
                    true => (Number::from_f64(float), Type::Float),
                    false => (atom.parse::<i64>().ok().map(Number::from), Type::Int),
                };
                match number {
                    Some(number) => self.literal(tree, number.into(), ty),
                    None => {
                        self.refuse(Rule::Number, tree, format!("this is out of range for {ty}"))
                    }
                }
            }
            _ => self.reference(tree, atom),
        }
    }

    fn reference(&mut self, tree: &Tree, atom: &str) -> Typed {
        let bare = atom.strip_prefix('$').unwrap_or(atom);
        if bare != atom {
            let message = format!("a name has no `$`; write `{bare}`");
            self.report(Rule::BareNames, tree, message);
        }
        let path: Vec<String> = bare.split('.').map(str::to_owned).collect();
        let Some(ty) = self.scope.get(&path[0]).cloned() else {
            let (rule, message) = self.explain_absence(&path[0]);
            return self.refuse(rule, tree, message);
        };
        let ty = path[1..]
            .iter()
            .fold(ty, |ty, field| self.field(&ty, field, tree));
        self.emit(tree, Op::Name(path), [], ty)
    }

    fn explain_absence(&self, name: &str) -> (Rule, String) {
        let is_uncaptured = self.scope.locals.iter().any(|(bound, _)| bound == name);
        let (rule, why) = match self.place {
            _ if is_uncaptured => (
                Rule::EmptyScope,
                "is outside this `infer`; name it in `(captures …)`",
            ),
            _ if self.scope.ended.contains(name) => (
                Rule::BranchScope,
                "was bound in a branch, and ended with it",
            ),
            Place::Entry => (Rule::KnownName, "is not bound"),
            Place::Function => (
                Rule::FunctionScope,
                "is not bound; a function sees only its parameters",
            ),
            Place::Candidate => (
                Rule::ProgramIsClosed,
                "is not bound; a Program Value sees no binding of its caller",
            ),
        };
        (rule, format!("`{name}` {why}"))
    }

    /// The type of `field` in a value of type `ty`.
    pub(super) fn field(&mut self, ty: &Type, field: &str, tree: &Tree) -> Type {
        let found = match ty {
            Type::Never => Some(ty),
            Type::Map(value) => Some(&**value),
            _ => ty
                .fields(&self.module.definitions)
                .and_then(|fields| fields.get(field)),
        };
        found.cloned().unwrap_or_else(|| {
            let (rule, hint) = match ty {
                Type::Json => (Rule::JsonIsDecoded, "; `decode` it to a Map first"),
                _ => (Rule::KnownField, ""),
            };
            self.report(rule, tree, format!("{ty} has no field `{field}`{hint}"));
            Type::Never
        })
    }
}
