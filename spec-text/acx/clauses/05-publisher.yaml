format: 1
group: §12 item 5, the publisher
clauses:
  - id: acx/4.2/provenance-is-not-trust
    level: must
    source: ACX §4.2
    rule: The predicate's provenanceInstanceId plays no part in a trust verdict.

  - id: acx/4.3/reverse-dns-publisher
    level: must
    source: ACX §4.3
    rule: A publisher id is a reverse-DNS name.

  - id: acx/4.3/publisher-and-key
    level: must
    source: ACX §4.3
    rule: >-
      Trust applies to a publisher and a key together. A key that is registered for one publisher is not trusted for any
      other.

  - id: acx/4.3/namespace-proof
    level: must
    source: ACX §4.3
    rule: A key is trusted only with a DNS-TXT or GitHub OIDC proof of its publisher's own namespace.

  - id: acx/4.3/dns-challenge
    level: must
    source: ACX §4.3
    rule: >-
      A DNS-TXT proof is a signature over the registrar's challenge, by a key that is published at
      _acx-challenge.DOMAIN.

  - id: acx/4.3/dns-grants-its-domain
    level: must
    source: ACX §4.3
    rule: A DNS-TXT proof grants the namespace of its own domain, under com, org or net, and no other namespace.

  - id: acx/4.3/oidc-signature
    level: must
    source: ACX §4.3
    rule: A GitHub OIDC proof is an id-token that one of GitHub's keys has signed.

  - id: acx/4.3/oidc-claims
    level: must
    source: ACX §4.3
    rule: >-
      The id-token of a GitHub OIDC proof is current, is from https://token.actions.githubusercontent.com, and is meant
      for this registrar.

  - id: acx/4.3/oidc-grants-its-owner
    level: must
    source: ACX §4.3
    rule: A GitHub OIDC proof grants io.github.OWNER, for the owner in the token's subject, and no other namespace.
