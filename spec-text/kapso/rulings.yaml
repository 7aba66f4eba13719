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
    question: May a file of a harness start with a byte-order mark, and may front matter have CRLF line ends?
    decision: >-
      A byte-order mark at the start of a harness file should make no difference to how the file is read, and nor should
      CRLF line ends. CRLF is required to work only in the YAML and JSON files.
    why: >-
      The specification mentions neither, and does not say how the lines around front matter end. Editors and git add
      both without being asked. Kapso's source accepts CRLF, and refuses the mark in front matter and in JSON.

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

  - id: kapso/ruling/real-hosts
    status: adopted
    cases: required
    since: 2
    clauses:
      - kapso/staging/protect-harness
      - kapso/staging/hooks-passed
      - kapso/staging/skills
      - kapso/staging/delegates
      - kapso/staging/servers-merged
    question: >-
      The specification names the staged files and arguments, but not what is in them. Which hook denies a write, and
      which argument passes a delegate?
    decision: >-
      The hosts decide, as Claude Code 2.1.358 and Codex 0.177.3 do. Any form that the host acts on passes, such as
      --agents with JSON or with a file. A form that the host ignores or cannot be started with fails.
    why: A denial that the host ignores protects nothing, and a delegate that it drops cannot be invoked.

  - id: kapso/ruling/codex-hooks
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/staging/hooks-passed, kapso/staging/protect-harness]
    question: >-
      Codex 0.177.3 does not read .codex/hooks.json in an untrusted folder or a linked worktree, even with
      --dangerously-bypass-hook-trust. Are the file and the flag enough?
    decision: >-
      The file and the flag are required, and are enough. An engine may also pass the hooks with `-c hooks.EVENT=`, and
      disable the file's with `-c hooks.state=`. The suite runs the hooks of both, as Codex does in a trusted checkout.
    why: >-
      The specification asks for the file and the flag, and only `-c` works in every folder. An engine that follows
      either is not at fault.

  - id: kapso/ruling/codex-search
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/files/web-switch, kapso/files/ideation-web-switch]
    question: >-
      The specification ties the web switch to --search. `codex exec` 0.177.3 ignores that flag, and obeys
      `-c web_search=`. Which must an engine use?
    decision: >-
      Either turns the web on: --search, or `-c web_search=` with `live` or `indexed`. With both, the setting counts. A
      session whose switch is off is given neither. --search after `exec` fails, since Codex then refuses to start.
    why: One is what the specification says, and the other is what works.

  - id: kapso/ruling/server-directory
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/staging/servers-expanded]
    question: >-
      The specification gives each server a `cwd`, which Claude Code 2.1.358 ignores. Must the engine set it?
    decision: >-
      A server that is to run in the session directory may have that `cwd`, or none. For another directory, the engine
      may set `cwd`, or give a command that enters the directory.
    why: >-
      Without a `cwd`, both hosts start a server in the session directory. On Claude Code, only its command can take it
      elsewhere.

  - id: kapso/ruling/staging-takes-effect
    status: proposed
    cases: advisory
    since: 2
    clauses: [kapso/staging/hooks-passed, kapso/staging/protect-harness, kapso/files/web-switch]
    question: What should an engine do where staging that follows the specification has no effect on the real host?
    decision: >-
      It should add what the host needs. That is `-c hooks.EVENT=` for Codex in a linked worktree, `-c
      web_search=disabled` when the web switch is off, and a whole number above 0 for each hook's `timeout`.
    why: >-
      Otherwise the session runs without its hooks, protect-harness among them, or searches the web with its switch off.

  - id: kapso/ruling/how-to-reach
    status: proposed
    cases: advisory
    since: 2
    clauses: [kapso/staging/guidance-how-to-reach]
    question: The guidance block lists each attachment with how to reach it. What must it say?
    decision: >-
      On Claude Code, it should name the Agent tool for the delegates, and give the prefix mcp__NAME for each server's
      tools.
    why: The specification gives no wording. Those are the names by which the host's model reaches them.

  - id: kapso/ruling/wrong-types
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/manifest/field-types]
    question: Each field of harness.yaml has a type, but the failures of check do not include a wrong one. Does it fail?
    decision: >-
      A value that cannot be read as its field's type fails the check, such as one name in place of a list, a list in
      place of a string or a mapping, or a `gpu` that is neither true nor false.
    why: Such a value has no meaning that a harness could be loaded with, and the types would otherwise bind nothing.

  - id: kapso/ruling/text-for-a-scalar
    status: proposed
    cases: advisory
    since: 2
    clauses: [kapso/manifest/field-types, kapso/manifest/schema-version]
    question: Does harness.yaml fail the check if it has the string 'false' for `gpu`, or '1' for `schema_version`?
    decision: It should fail. A reader that takes such a string for the value that it spells is not at fault.
    why: The failures of check do not include it, and common validators convert such strings. Kapso's source refuses both.

  - id: kapso/ruling/unlisted
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/check/warns-unlisted]
    question: >-
      The warning for what no module lists speaks of a directory, and an agent and a server have none. Do they get the
      warning?
    decision: They do. An agent is a Markdown file under agents/, and a server is a key of mcp.json.
    why: The sentence names both, and would otherwise say nothing of them. Kapso's source warns of all four kinds.

  - id: kapso/ruling/exact-shapes
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/files/mcp-shape, kapso/files/hook-shape, kapso/files/hook-entry]
    question: Has a part of mcp.json or hook.json the wrong shape if it has one more key, or a `timeout` that is a word?
    decision: >-
      It has. Each object of those files has only the keys that the specification shows, and a `timeout` that cannot be
      read as a number fails.
    why: >-
      The specification makes an unknown key a failure anywhere. A host ignores a misspelt key without a message, or
      drops every hook of the file.

  - id: kapso/ruling/read-only
    status: adopted
    cases: required
    since: 2
    clauses: [kapso/reference/directory]
    question: A harness's directory is used in place. May a verb write to it?
    decision: No verb changes, adds or removes a file there, apart from what Python leaves in __pycache__.
    why: The hash covers every file, so such a write would fail the next staging and refuse a resume.

  - id: kapso/ruling/secrets-stay-out
    status: proposed
    cases: advisory
    since: 2
    clauses: [kapso/files/no-credential, kapso/staging/session-record]
    question: May a report, a prompt, a staged file or a record hold the value of a secret?
    decision: >-
      It should not. Only on Codex is that required, where the specification has variables forwarded by name and so in
      no argument.
    why: Reports end up in logs, and records in a bundle. The specification keeps secrets out of a harness for that reason.
