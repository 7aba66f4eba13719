//! The table of a checker's rules.

/// Declares `enum Rule`: for each rule its category, its code, and the clauses that state it.
///
/// The category is [`Severity`](crate::Severity), or an enum that converts into it. A finding cites
/// its rule's first clause. Rules compare in the order in which they are declared.
///
/// ```
/// use harnesscheck_reference_common::{Severity, rules};
///
/// rules! {
///     Severity:
///     Fail {
///         Utf8 "not-utf-8" "yao/3/utf-8",
///     }
///     Warn {
///         Suffix "suffix" "hns/11/suffix" "hns/13.1/no-coa",
///     }
/// }
///
/// let finding = Rule::Utf8.finding("byte 7 is not UTF-8");
/// assert!(finding.is_failure());
/// assert_eq!(Rule::of(&finding), Some(Rule::Utf8));
/// ```
#[macro_export]
macro_rules! rules {
    ($categories:ident: $($category:ident { $($rule:ident $code:literal $($clause:literal)+,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Rule { $($($rule,)*)* }

        impl Rule {
            pub(crate) const ALL: &[Self] = &[$($(Self::$rule,)*)*];

            /// The rule that `finding` is about, if it is one of these.
            // Two rules with one code could not be told apart.
            #[deny(unreachable_patterns)]
            pub(crate) fn of(finding: &$crate::Finding) -> Option<Self> {
                match finding.code { $($($code => Some(Self::$rule),)*)* _ => None }
            }

            pub(crate) fn code(self) -> &'static str {
                match self { $($(Self::$rule => $code,)*)* }
            }

            pub(crate) fn clauses(self) -> &'static [&'static str] {
                match self { $($(Self::$rule => &[$($clause),+],)*)* }
            }

            pub(crate) fn category(self) -> $categories {
                match self { $($(Self::$rule => $categories::$category,)*)* }
            }

            /// Says that this rule is broken, at no place yet.
            pub(crate) fn finding(self, message: impl Into<String>) -> $crate::Finding {
                $crate::Finding::new(self.category().into(), self.clauses()[0], self.code(), message)
            }
        }
    };
}
