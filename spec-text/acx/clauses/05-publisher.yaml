format: 1
group: §12 item 5, the publisher
clauses:
  - id: acx/4.2/provenance-is-not-trust
    level: must
    source: ACX §4.2
    rule: The provenance instance id plays no part in trust.

  - id: acx/4.3/reverse-dns-publisher
    level: must
    source: ACX §4.3
    rule: A publisher id is a reverse-DNS name.

  - id: acx/4.3/publisher-and-key
    level: must
    source: ACX §4.3
    rule: Trust is in a publisher and a key together. A key is not trusted for any other publisher.

  - id: acx/4.3/namespace-proof
    level: must
    source: ACX §4.3
    rule: A key is trusted only with a DNS-TXT or GitHub OIDC proof of its publisher's own namespace.
