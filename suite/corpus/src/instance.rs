//! One run of a case.

use serde_json::Value;

/// A scenario and what is expected of it, in the family's own keys.
#[derive(Debug, Clone, PartialEq)]
pub struct Instance {
    pub scenario: Value,
    pub expect: Value,
    /// Whether this is the unedited scenario of a negative case.
    pub is_control: bool,
}

impl Instance {
    /// Says of a problem whether it is in the control.
    pub(crate) fn locate(&self, why: String) -> String {
        if self.is_control {
            format!("in the control, {why}")
        } else {
            why
        }
    }
}
