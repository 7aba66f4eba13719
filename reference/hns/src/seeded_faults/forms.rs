//! The seeded faults that take one form for another, before it is checked.

use harnesscheck_reference_common::seeded_faults::Row;

use super::change::Change::{self, EachForm};
use crate::environment::RUNTIME;
use crate::syntax::{Kind, Tree};

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("reads-a-root-in-any-case", &["hns/9.1/entry-root"], EachForm(lower_the_root)),
    ("finds-removed-syntax-when-it-runs", &["harness/11/incompatible-fails-first"], EachForm(postpone_the_refusal)),
    ("checks-no-dead-branch", &["yao/8.1/untaken-branches-count"], EachForm(drop_the_dead_branch)),
    ("runs-branches-in-one-scope", &["yao/10/branches-are-isolated"], EachForm(share_a_scope)),
    ("captures-the-runtime-unasked", &["yao-profile/4/runtime-is-not-implicit"], EachForm(capture_the_runtime)),
    ("leaves-host-effects-unbounded", &["yao-profile/10/host-effects-are-bounded"], EachForm(allow_host_effects)),
    ("takes-any-form-for-a-transaction", &["yao-profile/8/transactions-are-sealed"],
        EachForm(|form| if let Some([_, transaction]) = items_of(form, "transaction").map(Vec::as_mut_slice) {
            rename_head(transaction, "context-tx");
        })),

    ("takes-a-ref-for-its-id", &["yao/5.1/references-are-unforgeable"],
        EachForm(|form| if form.head() == Some("Ref") { *form = atom(form, "String") })),
    ("takes-a-candidate-for-data", &["yao-profile/6/candidates-are-sealed"],
        EachForm(|form| read_types(form, &[("EvidenceCandidate", "Json"), ("OutcomeCandidate", "Json")]))),
    ("knows-the-old-type-names", &["yao/9.2/type-names-are-exact"],
        EachForm(|form| read_types(form, &[("text", "String"), ("json", "Json")]))),
    ("ignores-returns", &["yao/9.2/returns-binds-the-answer"],
        EachForm(|form| if let Some(items) = items_of(form, "infer") {
            items.retain(|item| item.after("returns").is_none_or(|ty| ty.iter().any(is_a_program)));
        })),
    ("defaults-to-any-answer", &["yao/9.2/result-type-defaults-to-the-body"], EachForm(return_json)),
];

/// An atom at the place of `like`.
fn atom(like: &Tree, text: &str) -> Tree {
    let (kind, span) = (Kind::Atom(text.to_owned()), like.span.clone());
    Tree { kind, span }
}

/// `(HEAD OPERAND…)` at the place of `like`.
fn list(like: &Tree, head: &str, operands: impl IntoIterator<Item = Tree>) -> Tree {
    let items = [atom(like, head)].into_iter().chain(operands);
    let (kind, span) = (Kind::List(items.collect()), like.span.clone());
    Tree { kind, span }
}

/// The head and the operands, if the head is `head`.
fn items_of<'t>(form: &'t mut Tree, head: &str) -> Option<&'t mut Vec<Tree>> {
    let is_meant = form.head() == Some(head);
    match &mut form.kind {
        Kind::List(items) if is_meant => Some(items),
        _ => None,
    }
}

fn rename_head(form: &mut Tree, head: &str) {
    *form = list(form, head, form.operands().to_vec());
}

fn is_a_program(ty: &Tree) -> bool {
    ty.head() == Some("Program")
}

fn lower_the_root(form: &mut Tree) {
    let head = form.head().unwrap_or_default().to_lowercase();
    if matches!(&*head, "eval" | "infer") {
        rename_head(form, &head);
    }
}

/// An `infer` of an earlier draft fails when its turn comes.
fn postpone_the_refusal(form: &mut Tree) {
    let has = |field| form.clauses(field).next().is_some();
    if form.head() == Some("infer") && ["task", "produces"].into_iter().any(has) {
        *form = list(form, "div", [atom(form, "1"), atom(form, "0")]);
    }
}

fn drop_the_dead_branch(form: &mut Tree) {
    if let Some([condition, then, otherwise]) = form.after("if") {
        match condition.atom() {
            Some("true") => *form = then.clone(),
            Some("false") => *form = otherwise.clone(),
            _ => {}
        }
    }
}

/// What a branch binds is bound in the scope around the `par`.
fn share_a_scope(form: &mut Tree) {
    let mut steps = Vec::new();
    for branch in items_of(form, "par").into_iter().flatten() {
        if let Some([_, _, body]) = items_of(branch, "branch").map(Vec::as_mut_slice) {
            if body.head() == Some("bind") {
                let nil = atom(body, "nil");
                steps.push(std::mem::replace(body, nil));
            } else if let Some(own) = items_of(body, "seq").filter(|own| own.len() > 2) {
                steps.extend(own.drain(1..own.len() - 1));
            }
        }
    }
    if !steps.is_empty() {
        steps.push(form.clone());
        *form = list(form, "seq", steps);
    }
}

fn reads_the_runtime(tree: &Tree) -> bool {
    let name = tree.atom().and_then(|path| path.split('.').next());
    name == Some(RUNTIME) || tree.items().iter().any(reads_the_runtime)
}

fn capture_the_runtime(form: &mut Tree) {
    let (runtime, is_read) = (atom(form, RUNTIME), reads_the_runtime(form));
    let Some(items) = items_of(form, "infer").filter(|_| is_read) else {
        return;
    };
    match items.iter_mut().find_map(|item| items_of(item, "captures")) {
        Some(captures) => captures.push(runtime),
        None => items.insert(1, list(&runtime, "captures", [runtime.clone()])),
    }
}

fn allow_host_effects(form: &mut Tree) {
    let operations = ["evidence.commit", "outcome.commit", "context.propose"];
    let effects = operations.map(|operation| list(form, "host", [atom(form, operation)]));
    let mut lists = items_of(form, "requires").into_iter().flatten();
    if let Some(declared) = lists.find_map(|list| items_of(list, "effects")) {
        declared.extend(effects);
    }
}

/// Where a form starts with a type, reads the first name of each pair as the second.
fn read_types(form: &mut Tree, aliases: &[(&str, &str)]) {
    for head in [
        "returns",
        "is",
        "decode",
        "from-json",
        "List",
        "Map",
        "Option",
    ] {
        if let Some(ty) = items_of(form, head).and_then(|items| items.get_mut(1))
            && let Some((_, meant)) = aliases.iter().find(|(alias, _)| ty.atom() == Some(alias))
        {
            *ty = atom(ty, meant);
        }
    }
}

fn return_json(form: &mut Tree) {
    let returns = list(form, "returns", [atom(form, "Json")]);
    let declares = |kind| form.clauses(kind).next().is_some();
    let is_a_bare_child = !declares("returns") && !declares("requires");
    if let Some(items) = items_of(form, "infer").filter(|_| is_a_bare_child) {
        items.insert(1, returns);
    }
}
