//! The kinds of change that a seeded fault makes to the compiler.

use serde_json::json;

use crate::limits::Limits;
use crate::program::{Module, Node, Op, Operator, Program};
use crate::rule::Rule;
use crate::syntax::{Kind, Tree};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Change {
    Waive(Rule),
    /// Waives the rule inside each form that starts with this name.
    WaiveInside(Rule, &'static str),
    Loosen(fn(&mut Limits)),
    Misread(fn(&str) -> String),
    /// Changes the syntax of each list before it is checked, inner lists first.
    EachForm(fn(&mut Tree)),
    EachNode(fn(&mut Node)),
    /// The expressions that it picks give 0 instead of failing.
    ZeroOnFailure(fn(&Op) -> bool),
    Rewrite(fn(&mut Program)),
}

pub(crate) fn each_form(tree: &mut Tree, change: fn(&mut Tree)) {
    if let Kind::List(items) = &mut tree.kind {
        items.iter_mut().for_each(|item| each_form(item, change));
        change(tree);
    }
}

/// Appends a node like the one at `like`.
pub(super) fn add(module: &mut Module, like: usize, op: Op, operands: Vec<usize>) -> usize {
    let span = module.nodes[like].span.clone();
    module.nodes.push(Node { op, operands, span });
    module.nodes.len() - 1
}

/// Turns the node at `id` into `outer`, over its old self and a node that does `second`.
pub(super) fn wrap(module: &mut Module, id: usize, outer: Op, second: Op) {
    let Node { op, operands, .. } = module.nodes[id].clone();
    let operands = vec![
        add(module, id, op, operands),
        add(module, id, second, Vec::new()),
    ];
    (module.nodes[id].op, module.nodes[id].operands) = (outer, operands);
}

pub(crate) fn zero_on_failure(module: &mut Module, picks: fn(&Op) -> bool) {
    for id in 0..module.nodes.len() {
        if picks(&module.nodes[id].op) {
            let zero = Op::Pure(Operator::Literal(json!(0)));
            wrap(module, id, Op::Fallback, zero);
        }
    }
}
