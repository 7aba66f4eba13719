format: 1
group: §12 item 4, private keys
clauses:
  - id: acx/4.4/no-private-key-in-a-cartridge
    level: must
    source: ACX §4.4
    rule: No private key is in a cartridge.

  - id: acx/4.4/no-private-key-in-a-registry
    level: must
    source: ACX §4.4
    rule: No private key is in a trust registry.

  - id: acx/4.4/no-private-key-in-git
    level: must
    source: ACX §4.4
    rule: No private key is tracked by git.
    untestable: It binds the people who keep the keys, and no input or output of a tool shows it.

  - id: acx/4.4/registry-format
    level: must
    source: ACX §4.4
    rule: A trust registry is an acx.trust-registry/1 document, in which each key is listed under its own keyid.
