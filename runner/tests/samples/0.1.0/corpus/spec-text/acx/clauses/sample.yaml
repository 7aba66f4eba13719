format: 1
clauses:
- {id: acx/3.1/one-sqlite-file, level: must, source: ACX §3.1, rule: A cartridge is one whole SQLite database.}
- {id: acx/3.1/application-id, level: must, source: ACX §3.1, rule: 'Its application_id is 1094932529, the letters ACX1.'}
- {id: acx/3.1/major-version, level: must, source: ACX §3.1, rule: 'The first byte of user_version is the major version,
    1. A reader refuses another.'}
- {id: acx/14.2/selection-is-exposed, level: must, source: ACX §14.2, rule: A host shows which cartridge it chose for
    each participant., self_reported: true}
- {id: acx/17.6/index-is-the-allowlist, level: must, source: ACX §17.6, rule: A static build copies only the artifacts
    that the index lists.}
- {id: acx/17.6/bytes-are-unchanged, level: must, source: ACX §17.6, rule: It copies each artifact's bytes as they are.}
