//! Every rule that the tool enforces: its diagnostic code, and the clauses that state it.

/// What a broken rule says of a cartridge.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Category {
    /// It is not what was signed (§4.5).
    Tampered,
    /// It breaks a MUST.
    Invalid,
    /// The text asks no reader to refuse it, and a ruling or a limit does.
    Unsafe,
    /// Its signer is at best `portable` (§4.5).
    Downgrade,
    /// It is usable, though not as the letter of the text has it.
    Warning,
}

macro_rules! rules {
    ($($category:ident { $($rule:ident $code:literal $($clause:literal)+,)* })*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Rule { $($($rule,)*)* }

        /// Each rule with its category, code and clauses, in the order of [`Rule`].
        pub(crate) const RULES: &[(Rule, Category, &str, &[&str])] =
            &[$($((Rule::$rule, Category::$category, $code, &[$($clause),+]),)*)*];
    };
}

impl Rule {
    pub(crate) fn category(self) -> Category {
        RULES[self as usize].1
    }

    pub(crate) fn fails(self) -> bool {
        !matches!(self.category(), Category::Downgrade | Category::Warning)
    }
}

rules! {
    Tampered {
        LiveBytes "edited-object" "acx/3.3/recompute-from-live-bytes" "acx/4.5/tampered-comes-first",
        ObjectExists "missing-object" "acx/3.3/listed-objects-exist",
        Listed "unlisted-rom" "acx/3.3/all-rom-is-listed" "acx/6.1/covered-by-the-manifest",
        Envelope "malformed-envelope" "acx/4.2/envelope",
        PayloadType "wrong-payload-type" "acx/4.2/payload-type",
        Signature "bad-signature" "acx/4.2/signature-over-pae",
        Subject "wrong-subject" "acx/4.2/subject-is-the-manifest" "acx/4.1/never-the-file",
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
        RegistryShape "malformed-registry" "acx/4.4/registry-format",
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
        CapabilityShape "malformed-capability" "acx/6.2/record-fields",
        CapabilityId "wrong-capability-id" "acx/6.2/deterministic-id",
        TaskType "unknown-task-type" "acx/6.2/task-type",
        Purl "malformed-purl" "acx/6.2/stack-of-purls",
        PurlType "invented-purl-type" "acx/6.2/registered-purl-types",
        Domain "unknown-domain" "acx/6.2/domain",
        Evidence "verified-without-attestation" "acx/6.2/verified-needs-an-attestation",
        RecordShape "malformed-record" "acx/7.1/record-fields",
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
        Harness "malformed-harness-manifest" "acx/7.7/harness-conforms",
        Policy "malformed-loop-policy" "acx/7.7/policy-conforms",
        Lance "malformed-lance-descriptor" "acx/7.7/lance-descriptor",
        Attestation "malformed-attestation" "acx/10.1/credential-shape",
    }
    Unsafe {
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
    Downgrade {
        Registered "unregistered-signer" "acx/4.5/portable" "acx/4.2/provenance-is-not-trust",
        Binding "other-publisher" "acx/4.3/publisher-and-key",
        Proof "unproven-namespace" "acx/4.3/namespace-proof",
        Expiry "expired-key" "acx/4.4/expiry",
        Revocation "revoked-key" "acx/4.4/revocation",
        Compromise "untrusted-key" "acx/4.4/compromise",
    }
    Warning {
        Validity "signed-outside-validity" "acx/4.4/rotation",
        Legacy "legacy-signature" "acx/4.5/legacy",
        KeyId "wrong-keyid" "acx/4.2/keyid",
        SaveFlag "save-flag-drift" "acx/3.1/save-flag",
        RawDeflate "raw-deflate" "acx/3.2/size-and-deflate",
        DdlVariant "table-variant" "acx/3.2/verbatim-ddl",
        SaveKey "no-save-key" "acx/3.2/required-keys",
        UnsignedKeys "unsigned-keys" "acx/3.3/all-rom-is-listed",
        Dimension "vector-dimension-drift" "acx/3.5/dimension-from-the-engine",
        StatementVariant "statement-variant" "acx/4.2/predicate-fields",
        LongSkill "long-skill" "acx/5.5/body-budget",
        Unscrubbed "possible-secret" "acx/7.5/fail-closed",
        NoBaselineFile "no-baseline-file" "acx/7.6/baseline",
        Counts "count-drift" "acx/7.7/fixed-role-profiles",
        HarnessVariant "harness-manifest-variant" "acx/7.7/harness-conforms",
        PolicyVariant "loop-policy-variant" "acx/7.7/policy-conforms",
        AttestationVariant "attestation-variant" "acx/10.1/credential-shape",
        Unproven "unproven-level" "acx/6.2/verified-needs-an-attestation",
    }
}
