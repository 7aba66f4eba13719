format: 1
clauses:
- {id: kapso/manifest/schema-version, level: must, source: “harness.yaml”, rule: 'schema_version is required, and is 1.'}
- {id: kapso/manifest/required-fields, level: must, source: “harness.yaml”, rule: 'name, version and description are required.'}
- {id: kapso/check/exit-code, level: must, source: “check”, rule: 'check exits 1 on a failure, and otherwise 0.'}
- {id: kapso/check/file-and-line, level: must, source: “check”, rule: 'A failure names its file and, when it has one,
    its line.'}
- {id: kapso/records/hash, level: must, source: “Records”, rule: The hash is a SHA-256 over the paths and bytes of every
    file of the harness.}
- {id: kapso/staging/protect-harness, level: must, source: “Staging”, rule: 'The first hook denies, with a reason, a file
    tool''s write under the harness directory.'}
