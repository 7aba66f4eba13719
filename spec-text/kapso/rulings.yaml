# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: kapso/ruling/secrets
    status: adopted
    cases: required
    clauses: [kapso/files/reference-expected, kapso/files/no-credential, kapso/check/warns-opaque-value]
    question: Where is a reference "expected", what looks like a credential, and what is long and opaque?
    decision: "Only the plain cases are required: a literal under API_KEY, TOKEN or PASSWORD; a value that starts sk- or ghp_; 40 random letters and digits. A short literal under an ordinary name passes."
    why: Read literally, any literal would fail, and then nothing could be a mere warning.

  - id: kapso/ruling/secrets-at-the-edges
    status: proposed
    cases: advisory
    clauses: [kapso/files/reference-expected, kapso/files/no-credential, kapso/check/warns-opaque-value]
    question: What of a reference inside other text, a credential after "Bearer", and the least opaque length?
    decision: The first two should fail, and 24 characters should warn.
    why: Such a reference is sent unexpanded. Kapso's source has the first and the last rule, and misses the second.

  - id: kapso/ruling/parser-errors
    status: adopted
    cases: required
    clauses: [kapso/check/files-parse, kapso/check/unparsable-requirement]
    question: load_harness raises the parser's error. What does check do?
    decision: It may stop with that error, or report a failure in that file. Either way it does not exit 0.
    why: The page says what load_harness raises, and only that check runs the same checks.

  - id: kapso/ruling/error-classes
    status: adopted
    cases: required
    clauses: [kapso/python/load-checks, kapso/python/manifest-error]
    question: A listed skill that is missing is a check failure, and is also about the manifest. Which error is it?
    decision: Either. A fault in the manifest's own text is ManifestError or, in required cases, HarnessError with the file and line in its message.
    why: The page has both, and Kapso's source raises HarnessError for both.

  - id: kapso/ruling/manifest-error-class
    status: proposed
    cases: advisory
    clauses: [kapso/python/manifest-error]
    question: Must a fault in the manifest's text be a ManifestError?
    decision: It should be.
    why: The page says so, and Kapso's source does not do it.

  - id: kapso/ruling/hash-framing
    status: proposed
    cases: advisory
    clauses: [kapso/records/hash]
    question: How are paths and bytes framed, and is it really every file?
    decision: Each path, a NUL, its bytes and a NUL, in the order of the whole paths. A link counts as its target's text. .git, __pycache__ and *.pyc are left out.
    why: Only so do two implementations agree. Otherwise running a Python hook would change the hash, and fail the next staging.

  - id: kapso/ruling/counts
    status: proposed
    cases: advisory
    clauses: [kapso/check/summary-line]
    question: Does the summary count what is defined, or what is listed?
    decision: What is defined.
    why: That is what Kapso's source does. Required cases list all that they define.

  - id: kapso/ruling/yaml-scalars
    status: proposed
    cases: advisory
    clauses: [kapso/manifest/field-types, kapso/manifest/schema-version]
    question: What of a version that YAML reads as a number, a schema_version of true, or a repeated key?
    decision: The version should be kept as it was written. The other two should fail.
    why: Kapso's source turns 1.10 into 1.1 and takes true for 1, both silently. It refuses a repeated key.

  - id: kapso/ruling/session-wide-matcher
    status: proposed
    cases: advisory
    clauses: [kapso/files/hook-entry]
    question: Session-wide events "take no" matcher. Is one a failure?
    decision: It should be.
    why: It would be ignored, and the hook would fire more often than its author thinks. Kapso's source accepts it.

  - id: kapso/ruling/last-line
    status: proposed
    cases: advisory
    clauses: [kapso/check/warns-long-page]
    question: Does a last line with no line end count?
    decision: It should.
    why: The page says that every line counts. Kapso's source counts line ends.

  - id: kapso/ruling/saved-text
    status: proposed
    cases: advisory
    clauses: [kapso/files/as-people-save-them]
    question: May a file start with a byte-order mark?
    decision: It should make no difference.
    why: Editors add one unasked. Kapso's source refuses it in front matter and JSON.

  - id: kapso/ruling/clone-layout
    status: proposed
    cases: advisory
    clauses: [kapso/reference/store-layout]
    question: Is source.json inside the clone, or beside it?
    decision: Beside it, so that a harness at a repository's root has one hash on every machine. Required cases look for it anywhere under the store's folder.
    why: The page says beside. Kapso's source writes it inside, with the time of the fetch.

  - id: kapso/ruling/root-with-spaces
    status: proposed
    cases: advisory
    clauses: [kapso/staging/hook-root-expanded]
    question: An unquoted ${PLUGIN_ROOT} is expanded to a path with a space. Does the hook run?
    decision: It should.
    why: check splits the command before it expands it, and so passes it. Kapso's source substitutes without quoting.

  - id: kapso/ruling/own-cwd
    status: proposed
    cases: advisory
    clauses: [kapso/staging/servers-expanded]
    question: A server may have a cwd, and staging sets cwd to the session directory. Which wins?
    decision: The server's own should.
    why: Otherwise the key would mean nothing. That is what Kapso's source does.

  - id: kapso/ruling/strict-verdicts
    status: proposed
    cases: advisory
    clauses: [kapso/verification/verdict-shape]
    question: Is a verdict with no findings key, or one that is not JSON, "anything else"?
    decision: Both should raise HarnessError.
    why: The page says so. Kapso's source accepts the first, and raises the JSON error for the second.

  - id: kapso/ruling/stand-in
    status: adopted
    cases: required
    clauses: [kapso/staging/skills, kapso/verification/when, kapso/python/verb-needs]
    question: No released Kapso has this feature, and a real session needs a model. What is tested?
    decision: The engine runs the suite's stand-in in place of the host's program. The stand-in records how it was started, and writes what the case says that the session wrote.
    why: Everything on the page happens around a session, and none of it depends on what a model says.
