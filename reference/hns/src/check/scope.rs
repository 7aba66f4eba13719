//! The names that are bound at one place in a program (Yao Core §6).

use std::collections::BTreeSet;

use crate::environment::RUNTIME;
use crate::types::Type;

pub(super) struct Scope {
    pub(super) locals: Vec<(String, Type)>,
    /// The locals before this index are outside the `infer` body that is being checked.
    pub(super) floor: usize,
    /// Names whose branch has ended, so that a finding can say so.
    pub(super) ended: BTreeSet<String>,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            locals: vec![(RUNTIME.to_owned(), Type::runtime())],
            floor: 0,
            ended: BTreeSet::new(),
        }
    }
}

impl Scope {
    pub(super) fn get(&self, name: &str) -> Option<&Type> {
        let local = self.locals[self.floor..]
            .iter()
            .rfind(|(bound, _)| bound == name);
        local.map(|(_, ty)| ty)
    }

    pub(super) fn is_inside_infer(&self) -> bool {
        self.floor > 0
    }
}
