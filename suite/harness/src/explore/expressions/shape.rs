//! The random choices that decide an expression. They know no type, so every shape is some well-typed expression.

use proptest::collection;
use proptest::prelude::*;

/// With the two levels that a form may add, this keeps within the least `expression_depth` that a profile allows.
const DEPTH: u32 = 4;

#[derive(Debug, Clone, Default)]
pub(super) struct Shape {
    /// Which form it is, or for a shape without parts, which literal or name.
    pub(super) form: usize,
    /// What else the form has to choose: a type, an operator or a key.
    pub(super) detail: usize,
    pub(super) parts: Vec<Self>,
}

impl Shape {
    /// All the shapes with one part fewer, or with a part in place of the whole.
    pub(super) fn pruned(&self) -> Vec<Self> {
        let mut all = self.parts.clone();
        for (index, part) in self.parts.iter().enumerate() {
            let mut replace = |with: &[Self]| {
                let parts = [&self.parts[..index], with, &self.parts[index + 1..]].concat();
                all.push(Self { parts, ..*self });
            };
            replace(&[]);
            part.pruned()
                .into_iter()
                .for_each(|smaller| replace(&[smaller]));
        }
        all
    }
}

pub(super) fn shape() -> impl Strategy<Value = Shape> {
    with_depth(DEPTH)
}

fn with_depth(depth: u32) -> BoxedStrategy<Shape> {
    let leaf = Just(Vec::new());
    let parts = match depth.checked_sub(1).map(with_depth) {
        Some(part) => {
            prop_oneof![DEPTH + 1 - depth => leaf, 2 * depth => collection::vec(part, 1..4)].boxed()
        }
        None => leaf.boxed(),
    };
    let shape = (parts, 0..840_usize, 0..840_usize);
    shape
        .prop_map(|(parts, form, detail)| Shape {
            form,
            detail,
            parts,
        })
        .boxed()
}
