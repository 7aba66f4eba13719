//! The seeded faults that rewrite a checked program as a whole.

use harnesscheck_reference_common::seeded_faults::Row;
use serde_json::Value;

use super::change::Change::{self, Rewrite};
use super::change::{add, wrap};
use crate::environment::RUNTIME;
use crate::program::{Arithmetic, Inference, Module, Node, NodeId, Op, Operator, Owner, Program};

#[rustfmt::skip]
pub(super) const ROWS: &[Row<Change>] = &[
    ("drops-unused-bindings", &["harness/4/optimisation-changes-nothing"], Rewrite(drop_unused_bindings)),
    ("computes-constants-first", &["yao-sem/3/folding-keeps-order-and-spans"], Rewrite(compute_constants_first)),
    ("gives-bind-its-value", &["yao/7/bind-gives-nil"], Rewrite(bind_gives_its_value)),
    ("goes-on-after-a-failed-step", &["yao/7/seq-in-order"], Rewrite(skip_failed_steps)),
    ("goes-on-after-a-failed-element", &["yao/7/map-in-order"], Rewrite(skip_failed_elements)),
    ("evaluates-both-branches", &["yao/7/if-takes-one-branch"],
        Rewrite(|program| evaluate_eagerly(&mut program.module, |op| matches!(op, Op::If)))),
    ("evaluates-the-backup-too", &["yao/7/fallback-after-failure"],
        Rewrite(|program| evaluate_eagerly(&mut program.module, |op| matches!(op, Op::Fallback)))),
    ("drops-the-result-of-a-run", &["yao/11/run-gives-the-result"], Rewrite(drop_results_of_runs)),
    ("computes-in-the-type-of-the-first-operand", &["yao/5.4/int-fits-float"], Rewrite(follow_the_first_operand)),
    ("makes-a-new-reference-at-each-reading", &["yao-profile/4/runtime-record"], Rewrite(never_equate_references)),
    ("stores-each-candidate", &["yao-profile/6/candidates-are-pure"], Rewrite(store_candidates)),

    ("offers-an-uncalled-tool", &["harness/6.3/only-called-tools-are-offered"], Rewrite(offer_declared_tools)),
    ("gives-a-child-its-parents-tools", &["harness/6.4/child-is-no-wider"], Rewrite(pass_tools_on)),
    ("takes-ownership-from-the-body", &["harness/6.1/explicit-owner"],
        Rewrite(|program| if let Op::Infer(_) = program.module.nodes[program.root].op {
            program.owner = Owner::Model;
        })),
    ("calls-every-entry-runtime-owned", &["hns/3/package-is-described"],
        Rewrite(|program| program.owner = Owner::Runtime)),
];

const NIL: Op = Op::Pure(Operator::Literal(Value::Null));

fn find(module: &Module, picks: impl Fn(&Op) -> bool) -> Vec<NodeId> {
    let ids = 0..module.nodes.len();
    ids.filter(|id| picks(&module.nodes[*id].op)).collect()
}

fn inferences(module: &mut Module) -> impl Iterator<Item = &mut Inference> {
    module
        .nodes
        .iter_mut()
        .filter_map(|node| match &mut node.op {
            Op::Infer(inference) => Some(&mut **inference),
            _ => None,
        })
}

fn bind_gives_its_value(program: &mut Program) {
    for id in 0..program.module.nodes.len() {
        if let Op::Bind(name) = program.module.nodes[id].op.clone() {
            wrap(&mut program.module, id, Op::Seq, Op::Name(vec![name]));
        }
    }
}

fn drop_unused_bindings(program: &mut Program) {
    let nodes = program.module.nodes.clone();
    let is_used = |name: &String| {
        nodes.iter().any(|node| match &node.op {
            Op::Name(path) => path[0] == *name,
            Op::Infer(inference) => inference.captures.contains(name),
            _ => false,
        })
    };
    for node in &mut program.module.nodes {
        if matches!(&node.op, Op::Bind(name) if !is_used(name)) {
            (node.op, node.operands) = (Op::Seq, Vec::new());
        }
    }
}

/// Moves arithmetic on literals to the front of its `seq`, unless it is the last step.
fn compute_constants_first(program: &mut Program) {
    let nodes = program.module.nodes.clone();
    let is_literal = |id: &usize| matches!(nodes[*id].op, Op::Pure(Operator::Literal(_)));
    let is_constant = |node: &Node| {
        matches!(node.op, Op::Pure(Operator::Arithmetic { .. }))
            && node.operands.iter().all(is_literal)
    };
    for node in &mut program.module.nodes {
        if let (Op::Seq, [steps @ .., _]) = (&node.op, &mut node.operands[..]) {
            steps.sort_by_key(|id| !is_constant(&nodes[*id]));
        }
    }
}

/// Nobody looks at the result of a step that is neither bound nor the last.
fn skip_failed_steps(Program { module, .. }: &mut Program) {
    for id in find(module, |op| matches!(op, Op::Seq)) {
        let steps = module.nodes[id].operands.clone();
        for step in steps.into_iter().rev().skip(1) {
            if let Op::Call { .. } | Op::Infer(_) = module.nodes[step].op {
                wrap(module, step, Op::Fallback, NIL);
            }
        }
    }
}

fn skip_failed_elements(Program { module, .. }: &mut Program) {
    for id in find(module, |op| matches!(op, Op::Map(_))) {
        wrap(module, module.nodes[id].operands[1], Op::Fallback, NIL);
    }
}

/// All operands but the first are evaluated beforehand, as those of an operator are.
fn evaluate_eagerly(module: &mut Module, picks: fn(&Op) -> bool) {
    for id in find(module, picks) {
        let Node {
            op, mut operands, ..
        } = module.nodes[id].clone();
        let mut steps = Vec::new();
        for operand in &mut operands[1..] {
            let name = operand.to_string();
            steps.push(add(module, id, Op::Bind(name.clone()), vec![*operand]));
            *operand = add(module, id, Op::Name(vec![name]), Vec::new());
        }
        steps.push(add(module, id, op, operands));
        (module.nodes[id].op, module.nodes[id].operands) = (Op::Seq, steps);
    }
}

fn drop_results_of_runs(Program { module, .. }: &mut Program) {
    for id in find(module, |op| matches!(op, Op::Run)) {
        wrap(module, id, Op::Seq, NIL);
    }
}

fn follow_the_first_operand(Program { module, .. }: &mut Program) {
    let is_int = |op: &Op| matches!(op, Op::Pure(Operator::Literal(value)) if value.is_i64());
    let ints = find(module, is_int);
    for Node { op, operands, .. } in &mut module.nodes {
        if let Op::Pure(Operator::Arithmetic { kind, on_ints }) = op
            && *kind != Arithmetic::Div
        {
            *on_ints |= ints.contains(&operands[0]);
        }
    }
}

fn never_equate_references(Program { module, .. }: &mut Program) {
    let readings = find(
        module,
        |op| matches!(op, Op::Name(path) if path[0] == RUNTIME),
    );
    for Node { op, operands, .. } in &mut module.nodes {
        if let Op::Pure(operator @ (Operator::Eq | Operator::Ne)) = op
            && operands.iter().any(|id| readings.contains(id))
        {
            *operator = Operator::Literal((*operator == Operator::Ne).into());
        }
    }
}

/// Evidence is stored when it is built, unless it is about to be committed.
fn store_candidates(Program { module, .. }: &mut Program) {
    let commits = find(module, |op| matches!(op, Op::Host(_)));
    let committed = Vec::from_iter(commits.iter().map(|id| module.nodes[*id].operands[0]));
    let is_evidence = |op: &Op| matches!(op, Op::Pure(Operator::Object(keys)) if *keys == ["kind", "value", "refs"]);
    for id in find(module, is_evidence) {
        if !committed.contains(&id) {
            let Node { op, operands, .. } = module.nodes[id].clone();
            let candidate = add(module, id, op, operands);
            let commit = add(
                module,
                id,
                Op::Host("evidence.commit".into()),
                vec![candidate],
            );
            (module.nodes[id].op, module.nodes[id].operands) = (Op::Seq, vec![commit, candidate]);
        }
    }
}

fn offer_declared_tools(program: &mut Program) {
    for entry in inferences(&mut program.module).filter(|inference| inference.is_entry) {
        entry.tools.clone_from(&program.tools);
    }
}

fn pass_tools_on(program: &mut Program) {
    let called = Vec::from_iter(program.called_tools().into_iter().map(String::from));
    for child in inferences(&mut program.module) {
        child.tools.extend(called.iter().cloned());
    }
}
