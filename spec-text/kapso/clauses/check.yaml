format: 1
clauses:
  - id: kapso/reference/bundled-name
    level: must
    source: “The reference”
    rule: A name of the form [a-z0-9][a-z0-9-]* names a harness that ships inside the package.

  - id: kapso/reference/directory
    level: must
    source: “The reference”
    rule: A directory is used in place, and a relative one is read from where the command runs.

  - id: kapso/reference/home-directory
    level: must
    source: “The reference”
    rule: A directory may start with ~.

  - id: kapso/reference/git-url
    level: must
    source: “The reference”
    rule: "A git URL names a repository, a revision after @ and a subdirectory after #."

  - id: kapso/reference/shorthand
    level: must
    source: “The reference”
    rule: OWNER/REPO with a revision, a subdirectory or both names that repository on GitHub.

  - id: kapso/reference/no-form
    level: must
    source: “The reference”
    rule: Any other string, or a directory that does not exist, raises HarnessReferenceError, which lists the forms.

  - id: kapso/reference/store-layout
    level: must
    source: “The reference”
    rule: A clone is in the store under HOST-OWNER-REPO@REV, with a source.json.

  - id: kapso/reference/cloned-once
    level: must
    source: “The reference”
    rule: A git reference is cloned once, and later loads use that clone.

  - id: kapso/reference/branch-moves
    level: must
    source: “The reference”
    rule: A branch or HEAD moves on update.

  - id: kapso/reference/pinned-never-moves
    level: must
    source: “The reference”
    rule: A tag or a commit never moves.

  - id: kapso/manifest/schema-version
    level: must
    source: “harness.yaml”
    rule: schema_version is required, and is 1.

  - id: kapso/manifest/required-fields
    level: must
    source: “harness.yaml”
    rule: name, version and description are required.

  - id: kapso/manifest/name-form
    level: must
    source: “harness.yaml”
    rule: The name matches [a-z0-9][a-z0-9-]*.

  - id: kapso/manifest/version-is-bumped
    level: must
    source: “harness.yaml”
    rule: The version is raised when behaviour changes.
    untestable: It binds a harness's author, and one version shows nothing of it.

  - id: kapso/manifest/field-types
    level: must
    source: “harness.yaml”
    rule: "Each field has its type: a string, a path, a list or a boolean."

  - id: kapso/manifest/known-modules
    level: must
    source: “harness.yaml”
    rule: The modules are setup, ideation, implementation, verification, feedback, learning and deployment.

  - id: kapso/manifest/known-fields
    level: must
    source: “harness.yaml”
    rule: An unknown key, at any level, is a failure.

  - id: kapso/manifest/no-inheritance
    level: must
    source: “harness.yaml”
    rule: A module's lists are complete. It inherits nothing from another.
    self_reported: true

  - id: kapso/files/front-matter
    level: must
    source: “Files”
    rule: A listed skill or agent has front matter.

  - id: kapso/files/front-matter-name
    level: must
    source: “Files”
    rule: Its name is that of its directory or file.

  - id: kapso/files/front-matter-description
    level: must
    source: “Files”
    rule: It has a description.

  - id: kapso/files/other-keys-ignored
    level: must
    source: “Files”
    rule: check reads only those two keys, and sets no limit on them.

  - id: kapso/files/mcp-shape
    level: must
    source: “Files”
    rule: "mcp.json is {\"mcpServers\": {...}}."

  - id: kapso/files/server-kind
    level: must
    source: “Files”
    rule: A server has a command or a url.

  - id: kapso/files/server-keys
    level: must
    source: “Files”
    rule: A stdio server has only command, args, env and cwd, and an HTTP server only type, url and headers.

  - id: kapso/files/server-types
    level: must
    source: “Files”
    rule: An HTTP server's type is streamable-http or http, and every other value is of its kind.

  - id: kapso/files/server-url
    level: must
    source: “Files”
    rule: A server's url is a URL.

  - id: kapso/files/server-name
    level: must
    source: “Files”
    rule: A server's name matches [A-Za-z0-9_-]+.

  - id: kapso/files/reserved-server
    level: must
    source: “Files”
    rule: The name gated-knowledge is reserved.

  - id: kapso/files/reference-expected
    level: must
    source: “Files”
    rule: A literal where a ${NAME} reference is expected, in env or headers, is a failure.

  - id: kapso/files/no-credential
    level: must
    source: “Files”
    rule: A value there that looks like a credential is a failure.

  - id: kapso/files/variables-from-dotenv
    level: must
    source: “Files”
    rule: A ${NAME} reference is read from the environment, or from .env beside the run.

  - id: kapso/files/hook-shape
    level: must
    source: “Files”
    rule: "hook.json is {\"hooks\": {...}}."

  - id: kapso/files/hook-events
    level: must
    source: “Files”
    rule: A hook's event is one of the eleven that the page lists.

  - id: kapso/files/hook-entry
    level: must
    source: “Files”
    rule: An entry has a list of command hooks, and may have a string matcher and timeouts.

  - id: kapso/files/hook-program
    level: must
    source: “Files”
    rule: A hook's command names a program.

  - id: kapso/files/shell-splitting
    level: must
    source: “Files”
    rule: The command is split like a shell's, and its program is the first word that is not NAME=value.

  - id: kapso/files/plugin-root-exists
    level: must
    source: “Files”
    rule: ${PLUGIN_ROOT} in a command or an argument is the harness directory, and a path under it must exist.

  - id: kapso/files/as-people-save-them
    level: should
    source: “Files”
    rule: A file with a byte-order mark or CRLF line ends is read as it would be without.

  - id: kapso/check/summary-line
    level: must
    source: “check”
    rule: The report has the line "check ok (…)" with its four counts, or "check failed".

  - id: kapso/check/exit-code
    level: must
    source: “check”
    rule: check exits 1 on a failure, and otherwise 0.

  - id: kapso/check/file-and-line
    level: must
    source: “check”
    rule: A failure names its file and, when it has one, its line.

  - id: kapso/check/files-are-readable
    level: must
    source: “check”
    rule: A harness has a harness.yaml, a listed skill a SKILL.md, and a listed hook a hook.json.

  - id: kapso/check/files-parse
    level: must
    source: “check”
    rule: A file that does not parse stops the check.

  - id: kapso/check/survives-any-file
    level: should
    source: “check”
    rule: A link that loops, or a file that expands without end, gets a finding.

  - id: kapso/check/listed-items-exist
    level: must
    source: “check”
    rule: Each skill, agent, server and hook that a module lists exists.

  - id: kapso/check/requirements-file-exists
    level: must
    source: “check”
    rule: The file that environment.python names exists.

  - id: kapso/check/some-page
    level: must
    source: “check”
    rule: A harness has at least one page.

  - id: kapso/check/warns-unlisted
    level: must
    source: “check”
    rule: A skill, agent, server or hook that no module lists gets a warning.

  - id: kapso/check/warns-unmentioned-skill
    level: must
    source: “check”
    rule: A skill gets a warning if its name is nowhere in its module's page, or in guardrails.md when the module has none.

  - id: kapso/check/warns-long-page
    level: must
    source: “check”
    rule: A page with more lines than the limit gets a warning. Every line counts.

  - id: kapso/check/warns-opaque-value
    level: must
    source: “check”
    rule: A long opaque value in a server's env or headers gets a warning.

  - id: kapso/check/needs-command
    level: must
    source: “check”
    rule: A program in environment.commands that is not on PATH is a need.

  - id: kapso/check/needs-program
    level: must
    source: “check”
    rule: So is one that a hook or a server runs.

  - id: kapso/check/needs-requirement
    level: must
    source: “check”
    rule: So is a requirement that the python3 on PATH does not satisfy. It comes with the pip line that installs it.

  - id: kapso/check/requirement-lines
    level: must
    source: “check”
    rule: Requirements are in pip's form, with specifiers and markers. Comments, blank lines and options are skipped.

  - id: kapso/check/unparsable-requirement
    level: must
    source: “check”
    rule: A requirement that does not parse stops the check.

  - id: kapso/check/needs-variable
    level: must
    source: “check”
    rule: A ${NAME} reference that is set nowhere is a need.

  - id: kapso/check/needs-gpu
    level: must
    source: “check”
    rule: With environment.gpu, a machine with no NVIDIA GPU has a need.

  - id: kapso/check/need-modules
    level: must
    source: “check”
    rule: A need is tagged with the modules that need it.

  - id: kapso/check/need-never-fails
    level: must
    source: “check”
    rule: A need does not fail the check.

  - id: kapso/records/hash
    level: must
    source: “Records”
    rule: The hash is a SHA-256 over the paths and bytes of every file of the harness.

  - id: kapso/config/store
    level: must
    source: “Config”
    rule: harness.store is where clones go, by default ~/.kapso/harnesses.

  - id: kapso/config/page-warning-lines
    level: must
    source: “Config”
    rule: harness.page_warning_lines is the limit on a page, by default 40.

  - id: kapso/python/load-checks
    level: must
    source: “Python”
    rule: load_harness runs the same checks, and raises HarnessError on a failure.

  - id: kapso/python/manifest-error
    level: must
    source: “Python”
    rule: A finding in the manifest raises ManifestError, with the file and the line.

  - id: kapso/python/parser-error
    level: must
    source: “Python”
    rule: A file that does not parse raises the parser's own error.

  - id: kapso/python/identity
    level: must
    source: “Python”
    rule: A loaded harness has its name, version, hash, source and path.
    self_reported: true

  - id: kapso/python/manifest
    level: must
    source: “Python”
    rule: It has each module's lists, as the manifest gives them.
    self_reported: true

  - id: kapso/python/label
    level: must
    source: “Python”
    rule: Its label is its name, its version and 12 digits of its hash in parentheses.
    self_reported: true

  - id: kapso/python/missing
    level: must
    source: “Python”
    rule: missing has what this machine lacks, and is empty when that is nothing.
    self_reported: true

  - id: kapso/python/missing-for
    level: must
    source: “Python”
    rule: missing_for has the part of it that the named modules need.
    self_reported: true

  - id: kapso/python/has-content
    level: must
    source: “Python”
    rule: A module has content if it has a page of its own or any attachment.
    self_reported: true
