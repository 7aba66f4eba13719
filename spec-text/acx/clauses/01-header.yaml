format: 1
group: §12 item 1, the header
clauses:
  - id: acx/3.1/one-sqlite-file
    level: must
    source: ACX §3.1
    rule: A cartridge is one whole SQLite database.

  - id: acx/3.1/application-id
    level: must
    source: ACX §3.1
    rule: Its application_id is 1094932529, the letters ACX1.

  - id: acx/3.1/major-version
    level: must
    source: ACX §3.1
    rule: The first byte of user_version is the major version, 1. A reader refuses another.

  - id: acx/3.1/minor-is-additive
    level: must
    source: ACX §3.1
    rule: A higher minor version does not break a reader.

  - id: acx/3.1/foreign-vector-format
    level: must
    source: ACX §3.1
    rule: Another vec0 storage format is a reason to rebuild the vectors, and not to refuse.

  - id: acx/3.1/save-flag
    level: must
    source: ACX §3.1
    rule: Bit 0 of user_version says whether there is a SAVE zone.
