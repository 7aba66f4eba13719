# Our readings of passages that are silent or unclear. The specification's owner has endorsed none.
format: 1
rulings:
  - id: kapso/ruling/secrets
    status: adopted
    cases: required
    clauses: [kapso/files/reference-expected, kapso/files/no-credential, kapso/check/warns-opaque-value]
    question: >-
      In a server's env or headers, where is a ${NAME} reference "expected", what looks like a credential, and what is a
      long opaque value?
    decision: >-
      Only the plain cases are required. A literal under API_KEY, TOKEN or PASSWORD fails, and so does a value that
      starts with sk- or ghp_. A value of 40 random letters and digits gets a warning. A short literal under an ordinary
      name passes.
    why: >-
      Read literally, the specification fails every literal value, and then no value could get the warning that it also
      describes.

  - id: kapso/ruling/secrets-at-the-edges
    status: proposed
    cases: advisory
    clauses: [kapso/files/reference-expected, kapso/files/no-credential, kapso/check/warns-opaque-value]
    question: >-
      What does check do with a ${NAME} reference inside other text, or a credential after "Bearer"? From what length is
      an opaque value long?
    decision: >-
      A ${NAME} reference inside other text should fail, and so should a credential after "Bearer". An opaque value of
      24 characters should get a warning.
    why: >-
      A reference inside other text is sent unexpanded. Kapso's source fails such a reference and warns from 24
      characters, but misses a credential after "Bearer".

  - id: kapso/ruling/parser-errors
    status: adopted
    cases: required
    clauses: [kapso/check/files-parse, kapso/check/unparsable-requirement]
    question: For a file that does not parse, load_harness raises the parser's error. What does check do?
    decision: >-
      For a file that does not parse, check may stop with the parser's error or report a failure in that file. Either
      way it does not exit 0.
    why: The specification says what load_harness raises. Of check, it says only that both run the same checks.

  - id: kapso/ruling/error-classes
    status: adopted
    cases: required
    clauses: [kapso/python/load-checks, kapso/python/manifest-error]
    question: >-
      A listed skill that is missing is a check failure, and is also about the manifest. Does load_harness raise
      HarnessError or ManifestError?
    decision: >-
      A listed item that is missing may raise HarnessError or ManifestError. A fault in the manifest's own text raises
      ManifestError; required cases also accept HarnessError with the file and line in its message.
    why: The specification names both classes, and Kapso's source raises HarnessError for both kinds of fault.

  - id: kapso/ruling/manifest-error-class
    status: proposed
    cases: advisory
    clauses: [kapso/python/manifest-error]
    question: Must a fault in the manifest's text be a ManifestError?
    decision: A fault in the text of harness.yaml should raise ManifestError, and not a plain HarnessError.
    why: The specification names ManifestError for such a fault, but Kapso's source raises HarnessError.

  - id: kapso/ruling/hash-framing
    status: proposed
    cases: advisory
    clauses: [kapso/records/hash]
    question: >-
      How are paths and bytes joined into the input of a harness's hash, and does the hash really cover every file?
    decision: >-
      The hash is over each file's path, a NUL, its bytes and a NUL, with the files sorted by whole path. A symbolic
      link counts as the text of its target path. .git, __pycache__ and *.pyc are left out.
    why: >-
      Two implementations get equal hashes only if they join the input alike. If Python's cache files counted, running a
      Python hook would change the hash and fail the next staging.

  - id: kapso/ruling/counts
    status: proposed
    cases: advisory
    clauses: [kapso/check/summary-line]
    question: Does the summary line of check count what the harness defines, or only what its modules list?
    decision: >-
      The summary line counts every skill, agent, server and hook that the harness defines, whether or not a module
      lists it.
    why: >-
      Kapso's source counts what is defined. Required cases list everything that they define, so either reading passes
      them.

  - id: kapso/ruling/yaml-scalars
    status: proposed
    cases: advisory
    clauses: [kapso/manifest/field-types, kapso/manifest/schema-version]
    question: >-
      How is harness.yaml read if its version looks like a number, its schema_version is `true`, or a key is repeated?
    decision: >-
      A version that YAML would read as a number should be kept as it was written. A schema_version of `true` should
      fail the check, and so should a repeated key.
    why: Kapso's source turns 1.10 into 1.1 and takes true for 1, both silently. It refuses a repeated key.

  - id: kapso/ruling/session-wide-matcher
    status: proposed
    cases: advisory
    clauses: [kapso/files/hook-entry]
    question: >-
      The specification says that session-wide hook events take no matcher. Does a matcher on such an event fail the
      check?
    decision: A matcher on a session-wide event, such as SessionEnd, should fail the check.
    why: >-
      The matcher would be ignored, and the hook would fire more often than its author thinks. Kapso's source accepts
      such a matcher.

  - id: kapso/ruling/last-line
    status: proposed
    cases: advisory
    clauses: [kapso/check/warns-long-page]
    question: Does a page's last line count towards its length if no newline follows it?
    decision: A page's last line should count towards its length even if no newline follows it.
    why: >-
      The specification says that every line counts. Kapso's source counts newline characters, and so misses such a
      line.

  - id: kapso/ruling/saved-text
    status: proposed
    cases: advisory
    clauses: [kapso/files/as-people-save-them]
    question: May a file of a harness start with a byte-order mark?
    decision: A byte-order mark at the start of a harness file should make no difference to how the file is read.
    why: Some editors add the mark without being asked. Kapso's source refuses it in front matter and in JSON.

  - id: kapso/ruling/clone-layout
    status: proposed
    cases: advisory
    clauses: [kapso/reference/store-layout]
    question: Is source.json inside the clone, or beside it?
    decision: >-
      source.json is beside the clone and not inside it, so that a harness at a repository's root has one hash on every
      machine. Required cases look for the file anywhere under the store's folder.
    why: >-
      The specification puts source.json beside the clone. Kapso's source writes it inside the clone, with the time of
      the fetch.

  - id: kapso/ruling/root-with-spaces
    status: proposed
    cases: advisory
    clauses: [kapso/staging/hook-root-expanded]
    question: An unquoted ${PLUGIN_ROOT} is expanded to a path with a space. Does the hook run?
    decision: >-
      A hook whose command has an unquoted ${PLUGIN_ROOT} should run even if the harness directory's path has a space.
    why: >-
      check splits the command before it expands ${PLUGIN_ROOT}, and so accepts such a hook. At staging, Kapso's source
      substitutes the path without quoting it.

  - id: kapso/ruling/own-cwd
    status: proposed
    cases: advisory
    clauses: [kapso/staging/servers-expanded]
    question: A server may have a cwd, and staging sets cwd to the session directory. Which wins?
    decision: A server's own `cwd` in mcp.json should be used in place of the session directory.
    why: If staging always replaced it, the key `cwd` would mean nothing. Kapso's source keeps the server's own value.

  - id: kapso/ruling/strict-verdicts
    status: proposed
    cases: advisory
    clauses: [kapso/verification/verdict-shape]
    question: >-
      Does a verdict.json with no `findings` key, or one that is not JSON, count as a malformed verdict that raises
      HarnessError?
    decision: A verdict.json with no `findings` key should raise HarnessError, and so should one that is not JSON.
    why: >-
      The specification raises HarnessError for anything but the shape that it shows. Kapso's source accepts a missing
      `findings`, and raises the JSON parser's error for a file that is not JSON.

  - id: kapso/ruling/stand-in
    status: adopted
    cases: required
    clauses: [kapso/staging/skills, kapso/verification/when, kapso/python/verb-needs]
    question: No released Kapso has harness packages, and a real session needs a model. How are sessions tested?
    decision: >-
      The engine runs the suite's stand-in in place of the host's program. The stand-in records how it was started, and
      writes what the case says that the session wrote.
    why: >-
      Everything that the specification describes happens around a session, and none of it depends on what a model says.
