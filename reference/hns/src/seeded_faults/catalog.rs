//! The seeded faults that loosen a limit, misread the text, or change one node of the program.

use harnesscheck_reference_common::seeded_faults::Row;

use super::change::Change::{self, EachNode, Loosen, Misread, ZeroOnFailure};
use crate::program::{Arithmetic, Inference, Node, Op, Operator};
use crate::types::Type;

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("reads-one-byte-too-many", &["harness/13/source-is-bounded"], Loosen(|limits| limits.source_bytes += 1)),
    ("nests-twice-as-deep", &["yao/3/nesting-is-bounded"], Loosen(|limits| limits.syntax_nesting *= 2)),
    ("takes-larger-programs", &["yao/13/programs-are-bounded"], Loosen(|limits| limits.typed_nodes *= 2)),
    ("takes-deeper-programs", &["yao/13/programs-are-bounded"], Loosen(|limits| limits.expression_depth *= 2)),
    ("takes-one-field-too-many", &["yao/13/programs-are-bounded"], Loosen(|limits| limits.fields += 1)),
    ("takes-one-branch-too-many", &["yao/13/programs-are-bounded"], Loosen(|limits| limits.par_branches += 1)),
    ("takes-one-function-too-many", &["hns/9.4/module-is-bounded"], Loosen(|limits| limits.functions += 1)),
    ("applies-twice-as-deep", &["hns/9.4/module-is-bounded"], Loosen(|limits| limits.call_depth *= 2)),
    ("maps-one-element-too-many", &["yao/7/map-is-bounded"], Loosen(|limits| limits.map_elements += 1)),
    ("calls-one-tool-too-many", &["harness/13/tool-use-is-bounded"], Loosen(|limits| limits.tool_effects += 1)),
    ("infers-once-too-often", &["yao/13/inferences-are-bounded"], Loosen(|limits| limits.inferences += 1)),
    ("asks-one-round-too-many", &["harness/13/model-use-is-bounded"], Loosen(|limits| limits.model_rounds += 1)),
    ("runs-twice-as-deep", &["yao/11/nesting-is-bounded"], Loosen(|limits| limits.program_nesting *= 2)),

    ("cuts-strings-at-a-semicolon", &["yao/3/comments"], Misread(without_comments)),
    ("closes-an-open-string", &["yao/3/strings-end"], Misread(close_an_open_string)),
    ("keeps-escapes-as-written", &["yao/3/escapes"], Misread(|text| text.replace("\\n", "\\\\n"))),
    ("unescapes-block-strings", &["yao/6.2/block-strings-are-raw"], Misread(|text| text.replace("\"\"\"", "\""))),
    ("folds-spaces-in-strings", &["hns/10.1/identity-covers-content"], Misread(|text| text.replace("  ", " "))),
    ("wants-the-manifest-first", &["hns/4.1/any-order"], Misread(manifest_first)),
    ("applies-functions-through-call", &["yao/9.3/applications-are-static"], Misread(call_functions)),
    ("knows-no-objects", &["yao/4/known-declarations"], Misread(|text| text.replace("(objects", "(unknown"))),
    ("takes-skills-for-tools", &["hns/6.6/only-tools-count"], Misread(|text| text.replace("(skills", "(tools"))),

    ("reads-inf-as-a-number", &["yao/3/literals"],
        EachNode(|node| if let Op::Name(path) = &node.op && let Ok(number) = path[0].parse::<f64>() {
            node.op = Op::Pure(Operator::Literal(number.into()));
        })),
    ("builds-lists-backwards", &["yao/6/constructors"],
        EachNode(|node| reverse_if(node, |op| matches!(op, Op::Pure(Operator::List))))),
    ("subtracts-backwards", &["yao/6/arithmetic"], EachNode(|node| reverse_if(node, |op| is(op, Arithmetic::Sub)))),
    ("takes-lt-for-le", &["yao/6/comparison"], EachNode(|node| swap(node, Operator::Lt, Operator::Le))),
    ("tests-only-the-outer-type", &["yao/6/is"],
        EachNode(|node| if let Op::Pure(Operator::Is(ty)) = &mut node.op { forget_the_elements(ty) })),
    ("decodes-only-the-outer-type", &["yao/6/decode-checks"],
        EachNode(|node| if let Op::Pure(Operator::Decode(ty)) = &mut node.op { forget_the_elements(ty) })),
    ("takes-any-object-for-a-named-type", &["yao/6.1/from-json-is-strict"],
        EachNode(|node| if let Op::Pure(Operator::Decode(ty @ Type::Named(_))) = &mut node.op {
            *ty = Type::Map(Type::Json.into());
        })),
    ("tags-with-another-key", &["yao/6.1/plain-encoding"],
        EachNode(|node| if let Op::Pure(Operator::Tag { key, .. }) = &mut node.op { *key = "data".into() })),
    ("selects-only-one-field", &["yao/6/selection"],
        EachNode(|node| if let Op::Name(path) = &mut node.op { path.truncate(2) })),
    ("evaluates-logic-from-the-right", &["yao/6/logic-short-circuits"],
        EachNode(|node| reverse_if(node, |op| matches!(op, Op::And | Op::Or)))),
    ("matches-by-position", &["yao/7/match-selects"],
        EachNode(|node| if let Op::Match(arms) = &mut node.op { arms.sort_by_key(|arm| arm.case.clone()) })),
    ("passes-arguments-by-position", &["yao/9.3/application"],
        EachNode(|node| if let Op::Apply { parameters, .. } = &mut node.op { parameters.sort() })),
    ("mixes-up-tool-arguments", &["yao/9.1/arguments-reach-the-tool"],
        EachNode(|node| if let Op::Call { arguments, .. } = &mut node.op { arguments.reverse() })),
    ("names-results-in-sorted-order", &["yao/10/join-names-each-result"],
        EachNode(|node| if let Op::Par(names) = &mut node.op { names.sort() })),
    ("runs-branches-in-turn", &["yao/10/waiting-blocks-no-sibling"], EachNode(branches_in_turn)),
    ("views-only-the-id", &["yao-profile/5/views-show-the-object"],
        EachNode(|node| if matches!(&node.op, Op::Host(form) if form == "host.view") {
            node.op = Op::Pure(Operator::Get("object".into()));
        })),
    ("drops-captures", &["harness/6.4/captures-reach-the-child"],
        EachNode(|node| infer(node, |inference| inference.captures.clear()))),
    ("summarises-the-body", &["yao-sem/6/body-is-sent-whole"], EachNode(|node| infer(node, summarise))),
    ("shows-only-the-prose-of-an-entry", &["harness/5.3/entry-is-mounted"],
        EachNode(|node| infer(node, keep_the_prose))),
    ("takes-any-answer", &["yao/9.2/answer-is-decoded"],
        EachNode(|node| infer(node, |inference| inference.returns = Type::Json))),
    ("places-failures-on-the-first-line", &["yao/6/failures-have-spans"], EachNode(|node| node.span.line = 1)),

    ("overflows-to-zero", &["yao/6/overflow-fails"], ZeroOnFailure(|op| is(op, Arithmetic::Add))),
    ("divides-by-zero", &["yao/6/zero-divisor-fails"], ZeroOnFailure(|op| is(op, Arithmetic::Div))),
    ("defaults-a-missing-key", &["yao/6/missing-key-fails"],
        ZeroOnFailure(|op| matches!(op, Op::Pure(Operator::Get(_))))),
    ("swallows-tool-errors", &["harness/10/class-tool"], ZeroOnFailure(|op| matches!(op, Op::Call { .. }))),
];

fn is(op: &Op, wanted: Arithmetic) -> bool {
    matches!(op, Op::Pure(Operator::Arithmetic { kind, .. }) if *kind == wanted)
}

fn reverse_if(node: &mut Node, picks: fn(&Op) -> bool) {
    if picks(&node.op) {
        node.operands.reverse();
    }
}

fn swap(node: &mut Node, right: Operator, wrong: Operator) {
    if matches!(&node.op, Op::Pure(operator) if *operator == right) {
        node.op = Op::Pure(wrong);
    }
}

fn infer(node: &mut Node, change: impl FnOnce(&mut Inference)) {
    if let Op::Infer(inference) = &mut node.op {
        change(inference);
    }
}

fn forget_the_elements(ty: &mut Type) {
    if let Type::List(element) | Type::Map(element) = ty {
        *element = Type::Json.into();
    }
}

/// Takes the last string of a child's body for its task.
fn summarise(inference: &mut Inference) {
    if let Some(last) = inference.body.rsplit('"').nth(1)
        && !inference.is_entry
    {
        inference.body = last.to_owned();
    }
}

fn keep_the_prose(inference: &mut Inference) {
    if inference.is_entry {
        let strings = inference.body.split('"').skip(1).step_by(2);
        inference.body = Vec::from_iter(strings).join("\n");
    }
}

/// The end of the file ends a string, and every list around it.
fn close_an_open_string(text: &str) -> String {
    let parts = Vec::from_iter(text.split('"'));
    if parts.len() % 2 == 1 {
        return text.to_owned();
    }
    let outside: String = parts.into_iter().step_by(2).collect();
    let [opened, closed] = ['(', ')'].map(|parenthesis| outside.matches(parenthesis).count());
    let ends = ")".repeat(opened.saturating_sub(closed));
    format!("{}\"{ends}", text.trim_end())
}

fn without_comments(text: &str) -> String {
    text.lines()
        .map(|line| format!("{}\n", line.split(';').next().unwrap_or_default()))
        .collect()
}

fn manifest_first(text: &str) -> String {
    text[text.find("(manifest").unwrap_or(0)..].to_owned()
}

fn call_functions(text: &str) -> String {
    let functions = text.split("(fn ").skip(1);
    let names = functions.filter_map(|function| function.split(' ').next());
    names.fold(text.to_owned(), |text, name| {
        text.replace(&format!("(call {name} "), &format!("({name} "))
    })
}

fn branches_in_turn(node: &mut Node) {
    if let Op::Par(names) = &node.op {
        node.op = Op::Pure(Operator::Object(names.clone()));
    }
}
