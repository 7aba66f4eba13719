//! Every rule that the tool enforces: its diagnostic code, and the clauses that state it.

use harnesscheck_reference_common::{Severity, rules};

/// What a broken rule says of a cartridge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    /// It is not what was signed (§4.5).
    Tampered,
    /// It breaks a MUST.
    Invalid,
    /// The text asks no reader to refuse it, and a ruling or a limit does.
    Unsafe,
    /// Its level credential is false or revoked. A host rejects the credential (§10.1), and may use the rest.
    FalseLevel,
    /// It breaks a MUST that binds whoever made it, and that gives a host no reason to refuse it.
    Miswritten,
    /// Its signer is at best `portable` (§4.5), or its level is unproven (§10).
    Downgrade,
    /// It breaks no MUST for certain, and its user should know.
    Warning,
    /// It departs from the text as every published cartridge does.
    Common,
}

impl From<Category> for Severity {
    fn from(category: Category) -> Self {
        use Category::*;
        match category {
            Tampered | Invalid | Unsafe | FalseLevel | Miswritten => Self::Fail,
            Downgrade | Warning | Common => Self::Warn,
        }
    }
}

impl Rule {
    /// Whether a check of the artifact fails.
    pub(crate) fn fails(self) -> bool {
        Severity::from(self.category()) == Severity::Fail
    }

    /// Whether a host must not use the artifact.
    pub(crate) fn refuses(self) -> bool {
        matches!(
            self.category(),
            Category::Tampered | Category::Invalid | Category::Unsafe
        )
    }
}

rules! {
    Category:
    Tampered {
        LiveBytes "edited-object" "acx/3.3/recompute-from-live-bytes" "acx/4.5/tampered-comes-first"
            "acx/8.1/verified-before-activation" "acx/11/rom-is-verified-too" "acx/17.1/live-bytes-are-verified",
        ObjectExists "missing-object" "acx/3.3/listed-objects-exist",
        Listed "unlisted-rom" "acx/3.3/all-rom-is-listed" "acx/6.1/covered-by-the-manifest",
        Envelope "malformed-envelope" "acx/4.2/envelope",
        PayloadType "wrong-payload-type" "acx/4.2/payload-type",
        Signature "bad-signature" "acx/4.2/signature-over-pae",
        Subject "wrong-subject" "acx/4.2/subject-is-the-manifest" "acx/4.1/never-the-file",
        Blob "altered-blob" "acx/11/digests-hold",
        IntegritySchema "malformed-integrity" "acx/14.5/integrity-block" "acx/16.8/integrity-block",
        DocumentDigest "edited-document" "acx/14.5/digest-from-live-content" "acx/16.8/digest-from-live-content"
            "acx/17.1/live-bytes-are-verified" "acx/17.6/verifies-again",
        DocumentKeyId "wrong-document-keyid" "acx/14.5/key-matches-keyid",
        DocumentSignature "bad-document-signature" "acx/14.5/signature-verifies" "acx/16.8/signature-verifies",
        DocumentStatement "wrong-document-statement" "acx/14.5/statement-binds" "acx/16.8/statement-binds",
    }
    Invalid {
        Database "unreadable-database" "acx/3.1/one-sqlite-file",
        ApplicationId "wrong-application-id" "acx/3.1/application-id",
        Major "unknown-major-version" "acx/3.1/major-version",
        RequiredKeys "missing-key" "acx/3.2/required-keys",
        KeyFormats "malformed-key" "acx/3.2/key-formats",
        Paths "unportable-path" "acx/3.2/portable-paths",
        Json "malformed-json" "acx/3.3/i-json",
        Statement "malformed-statement" "acx/4.2/statement",
        PredicateType "wrong-predicate-type" "acx/4.2/predicate-type",
        Predicate "incomplete-predicate" "acx/4.2/predicate-fields",
        PublisherId "malformed-publisher" "acx/4.3/reverse-dns-publisher",
        PrivateKey "private-key" "acx/4.4/no-private-key-in-a-cartridge" "acx/7.5/private-keys",
        RegistryPrivateKey "private-key-in-registry" "acx/4.4/no-private-key-in-a-registry",
        RegistrySchema "malformed-registry" "acx/4.4/registry-format",
        SkillFile "no-skill-file" "acx/5.1/skill-file",
        SkillFolder "misnamed-skill-folder" "acx/5.1/folder-is-the-name",
        Frontmatter "no-frontmatter" "acx/5.2/frontmatter-first",
        SixKeys "unknown-frontmatter-key" "acx/5.2/only-six-keys",
        SkillName "malformed-skill-name" "acx/5.2/name",
        SkillDescription "malformed-skill-description" "acx/5.2/description",
        SkillOptions "malformed-frontmatter-value" "acx/5.2/optional-keys",
        IndexHash "skill-hash-drift" "acx/5.3/content-hash",
        Extension "malformed-skill-extension" "acx/5.4/reverse-dns-namespaces",
        MintedFromField "capability-from-field-memory" "acx/6.1/not-from-field-learned",
        CapabilitySchema "malformed-capability" "acx/6.2/record-fields",
        CapabilityId "wrong-capability-id" "acx/6.2/deterministic-id",
        TaskType "unknown-task-type" "acx/6.2/task-type",
        Purl "malformed-purl" "acx/6.2/stack-of-purls",
        PurlType "invented-purl-type" "acx/6.2/registered-purl-types",
        Domain "unknown-domain" "acx/6.2/domain",
        CapabilityLicense "malformed-capability-license" "acx/6.2/spdx-license",
        Evidence "verified-without-attestation" "acx/6.2/verified-needs-an-attestation",
        RecordSchema "malformed-record" "acx/7.1/record-fields",
        Portable "unclassified-record" "acx/7.1/portable-flag",
        Transferable "transferable-with-codebase" "acx/7.1/transferable-has-no-codebase",
        FieldLearned "field-learned-without-codebase" "acx/7.1/field-learned-has-a-fingerprint",
        Zone "record-in-wrong-zone" "acx/7.1/tier-decides-zone",
        CodebaseForm "malformed-codebase-fingerprint" "acx/7.2/fingerprint-form",
        Salt "short-salt" "acx/7.2/salt-length",
        ArtifactFingerprint "wrong-artifact-fingerprint" "acx/7.3/stored-fingerprint",
        CloudKey "cloud-key" "acx/7.5/cloud-keys" "acx/7.5/fail-closed",
        AccessToken "access-token" "acx/7.5/access-tokens",
        UriCredentials "uri-credentials" "acx/7.5/uri-credentials",
        Assignment "secret-assignment" "acx/7.5/assignments",
        Entropy "high-entropy" "acx/7.5/high-entropy",
        HomePath "home-path" "acx/7.5/home-paths",
        RepoLiteral "repository-name" "acx/7.5/no-repository-literal",
        SpecPresent "no-package-spec" "acx/7.7/package-spec",
        SpecClosed "malformed-package-spec" "acx/7.7/closed-top-level",
        SpecMatches "package-spec-drift" "acx/7.7/matches-metadata",
        EightRoles "wrong-roles" "acx/7.7/eight-roles",
        RoleProfile "altered-role" "acx/7.7/fixed-role-profiles",
        ArtifactPresent "missing-artifact" "acx/7.7/required-artifacts-present",
        Harness "malformed-harness-manifest" "acx/7.7/harness-conforms" "acx/8.1/known-version"
            "acx/8.4/four-roles-are-declared",
        InventoryTier "required-inventory-tool" "acx/8.4/inventory-is-optional",
        Policy "malformed-loop-policy" "acx/7.7/policy-conforms" "acx/9.1/known-version" "acx/9.3/context-is-intent"
            "acx/9.5/specifics-stay-in-hints",
        ParallelWriter "parallel-writer" "acx/9.2/only-readers-run-in-parallel",
        Lance "malformed-lance-descriptor" "acx/7.7/lance-descriptor",
        Attestation "malformed-attestation" "acx/10.1/credential-shape",
        LevelBinding "level-of-another-rom" "acx/10.1/bound-to-the-rom",
        SelfIssued "self-issued-level" "acx/10.1/no-self-issuance",
        LevelEvidence "level-without-evidence" "acx/10.1/evidence-is-linked",
        StatusEntry "irrevocable-level" "acx/10.1/status-entry",
        Challenge "unsigned-challenge" "acx/4.3/dns-challenge",
        DomainGrant "other-domain" "acx/4.3/dns-grants-its-domain",
        TokenSignature "unsigned-token" "acx/4.3/oidc-signature",
        TokenClaims "foreign-token" "acx/4.3/oidc-claims",
        SubjectGrant "other-github-owner" "acx/4.3/oidc-grants-its-owner",
        RoleUnbound "unbound-role" "acx/8.5/structural-binding" "acx/8.4/each-role-is-needed"
            "acx/8.5/refusal-activates-nothing",
        RoleScopes "denied-scope" "acx/8.5/scopes-are-granted",
        ProtocolFloor "old-protocol" "acx/8.6/protocol-floor",
        ToolUse "no-tool-use" "acx/8.5/tool-use",
        ContextWindow "small-context" "acx/8.6/context-floor",
        FileScopes "denied-files" "acx/8.5/filesystem-and-network",
        NetworkScopes "denied-network" "acx/8.5/filesystem-and-network",
        ArtifactType "wrong-artifact-type" "acx/11/artifact-type",
        EmptyConfig "image-config" "acx/11/empty-config",
        OneLayer "image-layers" "acx/11/one-sqlite-layer",
        DocumentPrivateKey "private-key-in-document" "acx/14.5/no-private-key" "acx/17.3/remix-has-no-key",
        PublishedUnsigned "unsigned-publication" "acx/14.1/published-is-signed",
        WorkflowSchema "malformed-workflow" "acx/14.1/required-parts",
        WorkflowProfile "workflow-profile" "acx/14.1/discovery-profile",
        License "malformed-license" "acx/14.1/spdx-license",
        Extensions "malformed-extension" "acx/14.1/extensions",
        Participant "malformed-participant" "acx/14.2/participants",
        Unstaffed "unstaffed-participant" "acx/14.2/required-participants",
        Coverage "uncovered-task" "acx/14.3/readiness-covers-tasks",
        Node "malformed-node" "acx/14.3/nodes",
        Completion "malformed-completion" "acx/14.3/one-completion",
        Condition "open-condition" "acx/14.3/closed-conditions",
        WorkflowNames "repeated-workflow-name" "acx/14.3/unique-names",
        WorkflowReference "dangling-workflow-reference" "acx/14.3/references-resolve",
        Reachable "unreachable-node" "acx/14.3/reachable",
        Ends "endless-node" "acx/14.3/path-to-an-end",
        Terminal "edge-from-an-end" "acx/14.3/terminal-events",
        Bounded "unbounded-cycle" "acx/14.3/cycles-are-bounded",
        Rac "malformed-context-item" "acx/14.4/descriptions-only",
        GraphSchema "malformed-graph" "acx/16.1/required-parts",
        GraphProfile "graph-profile" "acx/16.1/discovery-profile",
        GraphNames "repeated-graph-id" "acx/16.1/unique-ids",
        GraphReference "dangling-graph-reference" "acx/16.1/references-resolve",
        Unused "unused-declaration" "acx/16.1/nothing-unused",
        GraphSecret "secret-in-graph" "acx/16.1/secret-scan",
        Actor "malformed-actor" "acx/16.2/actors",
        Module "malformed-knowledge" "acx/16.3/modules" "acx/16.3/no-content",
        Route "malformed-route" "acx/16.4/routes",
        Trigger "malformed-trigger" "acx/16.4/structured-triggers",
        Response "broken-response" "acx/16.4/responses-return",
        SelfRoute "route-to-itself" "acx/16.4/no-self-route",
        Directors "two-directors" "acx/16.4/one-director",
        DirectionCycle "circular-direction" "acx/16.4/direction-is-acyclic",
        Fanout "wide-route" "acx/16.4/fan-out" "acx/16.7.1/fan-out-applies",
        LoopBinding "malformed-loop-binding" "acx/16.5/loop-bindings",
        Unpinned "unpinned-workflow" "acx/16.5/published-pins",
        ParticipantBinding "two-seats" "acx/16.5/one-seat",
        Convergence "malformed-convergence" "acx/16.6/convergence-points",
        Inputs "convergence-inputs" "acx/16.6/inputs-from-two-loops",
        InputsArrive "unrouted-input" "acx/16.6/inputs-reach-the-steward",
        Outputs "convergence-outputs" "acx/16.6/outputs-are-synthesised",
        GraphLimits "graph-limits" "acx/16.7/positive-limits",
        EventSchema "malformed-event" "acx/16.7.1/event-envelope",
        Hops "too-many-hops" "acx/16.7.1/hops-are-bounded",
        Redelivery "repeated-event" "acx/16.7.1/events-are-deduplicated",
        Coordinates "misplaced-artifact" "acx/17.1/path-matches-identity",
        Immutable "rewritten-artifact" "acx/17.1/immutable",
        Lineage "malformed-lineage" "acx/17.3/parents",
        Parents "repeated-parent" "acx/17.3/distinct-parents",
        Dependency "unresolved-dependency" "acx/17.4/pins-resolve",
        Ledger "malformed-ledger" "acx/17.5/ledger-entries",
        LedgerRepeat "repeated-status" "acx/17.5/one-status-each",
        RomOnly "published-save-zone" "acx/17.6/rom-only",
        RegistryLink "link-in-registry" "acx/17.6/no-escapes",
        StaleIndex "stale-index" "acx/17.6/verifies-again",
    }
    Unsafe {
        DocumentJson "malformed-document" "acx/14.5/digest-from-live-content",
        SkillSet "malformed-skill-set" "acx/14.2/skill-set",
        UnknownAlias "unknown-participant" "acx/16.1/aliases-resolve",
        Overlay "malformed-overlay" "acx/9.1/overlay-adds-rules",
        Layout "malformed-layout" "acx/11/digests-hold",
        ImageClaims "image-about-another-rom" "acx/11/one-referrer-each",
        Fallback "stale-fallback-tag" "acx/11/fallback-tag",
        Inflates "undecodable-file" "acx/3.2/size-and-deflate",
        Ddl "altered-table" "acx/3.2/verbatim-ddl",
        StockSqlar "altered-sqlar" "acx/3.2/stock-sqlar",
        MemoryColumns "memory-column-drift" "acx/3.2/memory-columns",
        Canonical "uncanonical-json" "acx/3.3/canonical-json",
        SkillsInRom "skill-in-save" "acx/5.1/skills-live-in-rom",
        IndexComplete "unindexed-skill" "acx/5.3/re-derive",
        CapabilityRow "capability-column-drift" "acx/6.1/row-matches-record",
        Labels "unstripped-label" "acx/7.4/strip-transferable",
        Baseline "baseline-drift" "acx/7.6/baseline",
        Limit "over-a-limit" "acx/3.2/size-and-deflate",
        ActiveSchema "code-in-schema" "acx/3.2/verbatim-ddl",
        RegularFiles "not-a-regular-file" "acx/3.2/portable-paths",
        DistinctBytes "equal-objects" "acx/3.3/all-rom-is-listed",
        ObjectRow "misdescribed-object" "acx/3.3/manifest",
        RecordedHash "recorded-hash-drift" "acx/3.3/manifest",
        PredicateAgrees "predicate-drift" "acx/4.2/predicate-fields",
        Signed "unsigned" "acx/4.1/signed",
        KeyAvailable "no-public-key" "acx/4.2/signature-over-pae",
        CompromisedKey "compromised-key" "acx/4.4/compromise",
        IndexAgrees "skill-index-drift" "acx/5.3/re-derive",
        FreeId "record-id-in-use" "acx/4.1/learning-keeps-the-signature",
    }
    FalseLevel {
        ForeignKey "level-in-another-name" "acx/10.1/issuer-is-trusted",
        LevelProof "bad-level-proof" "acx/10.1/proof-verifies",
        EvidenceDigest "unaddressed-evidence" "acx/10.1/evidence-is-linked",
        Sigma "uncertain-rating" "acx/10.2/sigma-gate",
        Games "few-games" "acx/10.2/games-gate",
        Rating "unearned-level" "acx/10.2/level-follows-the-rating",
        Tier "wrong-tier" "acx/10.2/tier-follows-the-level",
        Revoked "revoked-level" "acx/10.3/revocation",
    }
    Miswritten {
        KeyId "wrong-keyid" "acx/4.2/keyid",
        StaleSaveFlag "stale-save-flag" "acx/3.1/save-flag",
        Dimension "vector-dimension-drift" "acx/3.5/dimension-from-the-engine",
        StatementForm "uncanonical-statement" "acx/4.2/envelope",
        SkillBudget "skill-over-budget" "acx/5.5/body-budget",
        LancePointer "broken-lance-pointer" "acx/7.7/lance-descriptor",
        SkillSetPointer "broken-skill-set-pointer" "acx/14.2/skill-set",
    }
    Downgrade {
        Registered "unregistered-signer" "acx/4.5/portable" "acx/4.2/provenance-is-not-trust"
            "acx/14.5/trust-follows-the-registry" "acx/17.8/listing-proves-nothing",
        Binding "other-publisher" "acx/4.3/publisher-and-key",
        Proof "unproven-namespace" "acx/4.3/namespace-proof",
        Expiry "expired-key" "acx/4.4/expiry",
        Revocation "revoked-key" "acx/4.4/revocation",
        Compromise "untrusted-key" "acx/4.4/compromise",
        Issuer "unknown-issuer" "acx/10.1/issuer-is-trusted",
        Cryptosuite "unverifiable-proof" "acx/10.1/proof-verifies",
        LevelValidity "level-out-of-date" "acx/10.1/validity-period",
        StatusUnknown "unknown-status" "acx/10.3/revocation",
    }
    Warning {
        Validity "signed-outside-validity" "acx/4.4/rotation",
        Legacy "legacy-signature" "acx/4.5/legacy",
        SaveFlag "save-flag-drift" "acx/3.1/save-flag",
        UnsignedExtension "unsigned-extension" "acx/5.4/reverse-dns-namespaces",
        UnsignedRules "unsigned-rules" "acx/9.1/overlay-adds-rules",
        UnknownTable "unknown-table" "acx/3.2/verbatim-ddl",
        Unverified "unverified-claim" "acx/4.2/provenance-is-not-trust",
        SpecPointer "broken-package-pointer" "acx/7.7/package-spec",
        LongSkill "long-skill" "acx/5.5/body-budget",
        Unscrubbed "possible-secret" "acx/7.5/fail-closed",
        Counts "count-drift" "acx/7.7/fixed-role-profiles",
        NoEnvelope "evidence-without-envelope" "acx/10.1/evidence-is-linked",
        Draft "unsigned-draft" "acx/14.1/published-is-signed",
        IndexClaims "unconfirmed-claim" "acx/17.8/listing-proves-nothing",
        Unproven "unproven-level" "acx/6.2/verified-needs-an-attestation",
    }
    Common {
        RawDeflate "raw-deflate" "acx/3.2/size-and-deflate",
        DdlVariant "table-variant" "acx/3.2/verbatim-ddl",
        SaveKey "no-save-key" "acx/3.2/required-keys",
        UnsignedKeys "unsigned-keys" "acx/3.3/all-rom-is-listed",
        StatementVariant "statement-variant" "acx/4.2/predicate-fields",
        NoBaselineFile "no-baseline-file" "acx/7.6/baseline",
        HarnessVariant "harness-manifest-variant" "acx/7.7/harness-conforms",
        PolicyVariant "loop-policy-variant" "acx/7.7/policy-conforms",
        AttestationVariant "attestation-variant" "acx/10.1/credential-shape",
    }
}
