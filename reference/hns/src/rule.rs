//! Every rule that the compiler enforces: its diagnostic code, and the clauses that state it.

use harnesscheck_reference_common::{Finding, Severity, rules};

/// What a broken rule says of a package.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Category {
    /// Its structure or syntax is wrong.
    Package,
    /// Its program is wrong.
    Entry,
    /// It is over a limit.
    Resource,
    /// It is valid, but probably not what its author meant.
    Warning,
}

impl Category {
    /// Nothing for a finding that is not the compiler's.
    pub fn of(finding: &Finding) -> Option<Self> {
        Rule::of(finding).map(Rule::category)
    }
}

impl From<Category> for Severity {
    fn from(category: Category) -> Self {
        match category {
            Category::Package | Category::Entry | Category::Resource => Self::Fail,
            Category::Warning => Self::Warn,
        }
    }
}

rules! {
    Category:
    Package {
        Suffix "suffix" "hns/11/suffix" "hns/13.1/no-coa",
        Readable "unreadable" "hns/4.2/required-files",
        Utf8 "not-utf-8" "yao/3/utf-8",
        StringsEnd "unterminated-string" "yao/3/strings-end",
        RawNewline "newline-in-string" "yao/3/strings-end",
        Escapes "unknown-escape" "yao/3/known-escapes",
        Balanced "unmatched-parenthesis" "yao/3/balanced",
        TopLevelLists "not-an-artifact" "hns/5/artifacts-are-lists",
        KnownArtifact "unknown-artifact" "hns/4.1/no-unknown-artifact" "hns/9.1/entry-root",
        OneManifest "manifest-count" "hns/4.1/one-manifest",
        OneContract "contract-count" "hns/4.1/one-contract",
        OneMind "mind-count" "hns/4.1/at-most-one-mind",
        OneEntry "entry-count" "hns/4.1/one-entry",
        OnePerFile "artifacts-in-file" "hns/4.2/one-artifact-a-file",
        RootMatchesRole "wrong-artifact" "hns/5/root-matches-role",
        RequiredField "missing-field" "hns/6.1/required-fields",
        FieldOnce "repeated-field" "hns/6.1/fields-once",
        OneValue "field-value" "hns/6.1/one-value",
        IdNotEmpty "empty-id" "hns/6.2/id-not-empty",
        VersionNotEmpty "empty-version" "hns/6.3/version-not-empty",
        EntryIsNamed "entry-not-named" "hns/4.2/entry-is-named",
        EntryIsRelative "absolute-entry" "hns/6.5/entry-not-absolute",
        EntryHasNoParent "parent-in-entry" "hns/6.5/entry-no-parent",
        StaysInside "path-escape" "harness/13/paths-stay-inside" "hns/6.5/entry-no-link-escape",
        NamesAreAtoms "capability-name" "hns/6.6/names-are-atoms",
        ContractVersion "contract-version" "hns/7/contract-has-no-version",
        WithinManifest "tool-not-in-manifest" "hns/9.2/requires-within-manifest",
        ModelNeedsRequires "missing-requires" "harness/6.3/requires-is-explicit",
        ModuleNeedsRequires "missing-module-bound" "hns/9.2/module-needs-requires",
    }
    Entry {
        OneBody "body-count" "yao/4/one-body",
        NoVersion "in-band-version" "yao/4/no-version" "harness/11/incompatible-fails-first",
        DeclaredOnce "repeated-declaration" "yao/4/declarations-once",
        KnownDeclaration "unknown-declaration" "yao/4/known-declarations",
        DeclarationOrder "declaration-order" "yao/4/declaration-order",
        CallsAreRequired "undeclared-tool" "harness/7/entry-bounds" "yao/8.1/untaken-branches-count",
        CallsAreInManifest "unlisted-tool" "harness/7/package-bounds" "hns/6.6/only-tools-count",
        EffectBound "effect-escape" "yao/4/effects-bound" "yao-profile/10/host-effects-are-bounded",
        ObjectKind "unknown-object-kind" "yao/4/known-declarations",
        ObjectBound "undeclared-object" "yao/4/effects-bound",
        KnownForm "unknown-form" "yao/2/bounded-core",
        Legacy "removed-syntax" "yao/14/no-legacy-source",
        WellFormed "malformed-form" "yao/6/forms-are-complete",
        Number "number-range" "yao/3/literals",
        TypeName "unknown-type" "yao/5.2/known-types" "yao/9.2/type-names-are-exact",
        UniqueTypeNames "repeated-type-name" "yao/5.3/unique-names",
        RecursiveType "recursive-type" "yao/5.3/no-recursive-types",
        Assignable "type-mismatch" "yao/5.4/assignability",
        Nominal "other-named-type" "yao/5.4/named-types-are-nominal",
        JsonIsDecoded "undecoded-json" "yao/5.1/json-needs-decoding",
        Sealed "sealed-type" "yao/5.1/references-are-unforgeable" "yao/6.1/sealed-types-stay-out"
            "yao-profile/6/candidates-are-sealed",
        CommonType "branch-types" "yao/5.4/branches-share-a-type",
        BareNames "dollar-name" "yao/6/bare-names",
        KnownName "unknown-name" "yao/6/names-resolve",
        Rebinding "rebound-name" "yao/6/no-rebinding",
        BranchScope "name-out-of-scope" "yao/7/branch-bindings-stay-inside" "yao/10/branches-are-isolated",
        Homogeneous "mixed-collection" "yao/6/collections-are-homogeneous",
        RecordFields "record-fields" "yao/6/records-are-complete",
        UniqueKeys "repeated-key" "yao/6.1/keys-are-unique",
        KnownField "unknown-field" "yao/6/fields-exist",
        Operands "operand-type" "yao/6/operands-are-typed",
        Pure "effect-in-operand" "yao/6/operands-are-pure",
        Condition "condition-type" "yao/7/if-needs-bool",
        Exhaustive "missing-case" "yao/7/match-is-exhaustive",
        CaseOnce "repeated-case" "yao/7/match-has-no-repeat",
        Pattern "pattern" "yao/7/patterns-follow-the-union",
        MapList "map-operand" "yao/7/map-needs-a-list",
        CapturesExist "unknown-capture" "yao/9.2/captures-exist",
        EmptyScope "uncaptured-name" "yao/9.2/body-starts-empty" "yao-profile/4/runtime-is-not-implicit",
        Branches "par-branches" "yao/10/two-named-branches",
        RunOperand "run-operand" "yao/11/only-programs-run",
        HostOperand "host-operand" "yao-profile/6/references-are-not-forged" "yao-profile/8/transactions-are-sealed",
        OutcomeStatus "outcome-status" "yao-profile/6/three-statuses",
        Projection "projection" "yao-profile/5/only-allowed-projections",
        BareSource "not-one-program" "yao/11/answer-is-bare-source",
        ProgramResult "program-result" "yao/11/result-fits",
        ProgramEffects "program-effects" "yao/11/effects-fit",
        ProgramIsClosed "open-program" "yao/11/programs-are-closed",
        FunctionClauses "function-clauses" "hns/9.4/required-clauses",
        ExportedInterface "exported-interface" "hns/9.4/exports-declare-an-interface",
        RuntimeParameter "runtime-parameter" "hns/9.4/no-runtime-parameter",
        UniqueFunctions "repeated-function" "hns/9.4/unique-names",
        Arguments "arguments" "hns/9.4/arguments-match",
        FunctionResult "function-result" "hns/9.4/every-function-is-checked",
        Recursion "recursive-function" "hns/9.4/no-recursion",
        FunctionEffects "function-effects" "hns/9.4/effects-bound",
        ModuleBound "module-bound" "hns/9.2/module-within-requires",
        OnlyExported "internal-function" "hns/9.4/programs-apply-only-exports",
        FunctionScope "name-outside-function" "yao/9.3/functions-see-only-parameters",
    }
    Resource {
        SourceBytes "source-limit" "harness/13/source-is-bounded",
        SyntaxNesting "nesting-limit" "yao/3/nesting-is-bounded",
        ProgramSize "size-limit" "yao/13/programs-are-bounded",
        ToolEffects "tool-effect-limit" "harness/13/tool-use-is-bounded",
        Inferences "inference-limit" "yao/13/inferences-are-bounded",
        ModuleSize "function-limit" "hns/9.4/module-is-bounded",
        LinkedSize "linked-size-limit" "hns/9.4/module-is-bounded",
    }
    Warning {
        IgnoredField "ignored-field" "hns/6.6/only-tools-count",
        NeverOffered "tool-never-offered" "harness/6.3/only-called-tools-are-offered",
        IgnoredFile "letter-case" "hns/4.2/required-files",
        UnlistedObject "unlisted-object" "yao/4/effects-bound",
        Portability "portability" "yao/6/forms-are-complete",
    }
}
