//! What a tool with a seeded fault leaves unchecked.

use std::fmt::Display;

use crate::rule::Rule;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Waiver {
    Rule(Rule),
    Rules(&'static [Rule]),
    /// These rules, at each place whose name starts so, such as `capability:` or `rom/skills/`.
    At(&'static [Rule], &'static str),
    /// This rule, in these fields of a document and in all below them. A field is named by its keys,
    /// as in `routes.triggers.everyMs`, and `routes.?` stands for each key that a route must not have.
    Fields(Rule, &'static [&'static str]),
}

impl Waiver {
    pub(crate) fn covers(self, rule: Rule, place: &str) -> bool {
        match self {
            Self::Rule(waived) => waived == rule,
            Self::Rules(waived) => waived.contains(&rule),
            Self::At(waived, start) => waived.contains(&rule) && place.starts_with(start),
            Self::Fields(..) => false,
        }
    }

    pub(crate) fn covers_field(self, rule: Rule, field: impl Display) -> bool {
        let Self::Fields(waived, fields) = self else {
            return false;
        };
        let is_within = |outer: &&str| format!("{field}.").starts_with(&format!("{outer}."));
        waived == rule && fields.iter().any(is_within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_covers_what_is_below_it_under_one_rule() {
        let waiver = Waiver::Fields(Rule::Route, &["routes.expects"]);
        assert!(waiver.covers_field(Rule::Route, "routes.expects"));
        assert!(waiver.covers_field(Rule::Route, "routes.expects.via"));
        assert!(!waiver.covers_field(Rule::Route, "routes.expectsMore"));
        assert!(!waiver.covers_field(Rule::Route, "routes"));
        assert!(!waiver.covers_field(Rule::Response, "routes.expects"));
        assert!(!waiver.covers(Rule::Route, ""));
    }
}
