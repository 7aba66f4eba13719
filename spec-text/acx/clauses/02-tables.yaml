format: 1
group: §12 item 2, tables and paths
clauses:
  - id: acx/3.2/verbatim-ddl
    level: must
    source: ACX §3.2
    rule: The tables are those of §3.2.

  - id: acx/3.2/stock-sqlar
    level: must
    source: ACX §3.2
    rule: sqlar has exactly the columns of a stock SQLite Archive.

  - id: acx/3.2/required-keys
    level: must
    source: ACX §3.2
    rule: The cartridge table has each of the required keys.

  - id: acx/3.2/key-formats
    level: must
    source: ACX §3.2
    rule: The cartridge id is a reverse-DNS name with a UUID, the artifact version is SemVer, and the engine has an id and a dimension.

  - id: acx/3.2/portable-paths
    level: must
    source: ACX §3.2
    rule: A file's name is rom/ or save/ and then portable ASCII segments. Any other is refused before extraction or activation.

  - id: acx/3.2/size-and-deflate
    level: must
    source: ACX §3.2
    rule: A file is stored as it is when sz is the length of its data, and is otherwise Deflate of sz bytes.

  - id: acx/3.2/memory-columns
    level: must
    source: ACX §3.2
    rule: The columns of a memory row follow from its payload.
