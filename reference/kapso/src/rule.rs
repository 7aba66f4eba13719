//! Every rule that the checker enforces: its severity, its code, and the clauses that state it.

use harnesscheck_reference_common::{Severity, rules};

rules! {
    Severity:
    Fail {
        Unreadable "unreadable" "kapso/check/files-are-readable",
        Syntax "syntax" "kapso/check/files-parse",
        TooLarge "too-large" "kapso/check/survives-any-file",
        LinkLoop "link-loop" "kapso/check/survives-any-file",
        SchemaVersion "schema-version" "kapso/manifest/schema-version",
        RequiredField "missing-field" "kapso/manifest/required-fields",
        NameForm "name-form" "kapso/manifest/name-form",
        KnownModule "unknown-module" "kapso/manifest/known-modules",
        KnownField "unknown-field" "kapso/manifest/known-fields",
        FieldType "field-type" "kapso/manifest/field-types",
        Repeated "repeated" "kapso/manifest/field-types",
        ListedExists "listed-but-missing" "kapso/check/listed-items-exist",
        RequirementsFile "no-requirements-file" "kapso/check/requirements-file-exists",
        RequirementSyntax "requirement-syntax" "kapso/check/unparsable-requirement",
        SomePage "no-page" "kapso/check/some-page",
        FrontMatter "no-front-matter" "kapso/files/front-matter",
        OwnName "wrong-name" "kapso/files/front-matter-name",
        Description "no-description" "kapso/files/front-matter-description",
        McpStructure "mcp-shape" "kapso/files/mcp-shape",
        ServerKind "server-kind" "kapso/files/server-kind",
        ServerKeys "server-key" "kapso/files/server-keys",
        ServerTypes "server-type" "kapso/files/server-types",
        ServerUrl "server-url" "kapso/files/server-url",
        ServerName "server-name" "kapso/files/server-name",
        ReservedServer "reserved-server" "kapso/files/reserved-server",
        Literal "literal-for-reference" "kapso/files/reference-expected",
        Credential "credential" "kapso/files/no-credential",
        HookStructure "hook-shape" "kapso/files/hook-shape",
        HookEvent "hook-event" "kapso/files/hook-events",
        HookEntry "hook-entry" "kapso/files/hook-entry",
        HookProgram "hook-without-program" "kapso/files/hook-program",
        PluginRoot "plugin-root-path" "kapso/files/plugin-root-exists",
    }
    Warn {
        Unlisted "unlisted" "kapso/check/warns-unlisted",
        Unmentioned "unmentioned-skill" "kapso/check/warns-unmentioned-skill",
        LongPage "long-page" "kapso/check/warns-long-page",
        Opaque "opaque-value" "kapso/check/warns-opaque-value",
        StrayPage "stray-page" "kapso/check/some-page",
        BrokenLink "broken-link" "kapso/check/survives-any-file",
        Portability "portability" "kapso/files/as-people-save-them",
        LetterCase "letter-case" "kapso/files/as-people-save-them",
        LostKey "repeated-key" "kapso/files/as-people-save-them",
        NotExecutable "not-executable" "kapso/files/hook-program",
        RelativePath "relative-path" "kapso/files/plugin-root-exists",
        Unexpanded "never-expanded" "kapso/files/plugin-root-exists",
        DeadMatcher "dead-matcher" "kapso/files/hook-entry",
        Timeout "timeout" "kapso/files/hook-entry",
        CredentialInCommand "exposed-credential" "kapso/files/no-credential",
    }
    Needs {
        Command "command" "kapso/check/needs-command",
        Program "program" "kapso/check/needs-program",
        Requirement "requirement" "kapso/check/needs-requirement",
        Variable "variable" "kapso/check/needs-variable",
        Gpu "gpu" "kapso/check/needs-gpu",
    }
}
