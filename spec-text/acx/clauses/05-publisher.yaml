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

  - id: acx/4.3/dns-challenge
    level: must
    source: ACX §4.3
    rule: A DNS-TXT proof is a signature over the challenge, by a key that is published at _acx-challenge and the domain.

  - id: acx/4.3/dns-grants-its-domain
    level: must
    source: ACX §4.3
    rule: A DNS-TXT proof grants its own domain under com, org or net, and no other name.

  - id: acx/4.3/oidc-signature
    level: must
    source: ACX §4.3
    rule: A GitHub OIDC proof is an id-token that one of GitHub's keys has signed.

  - id: acx/4.3/oidc-claims
    level: must
    source: ACX §4.3
    rule: The token is current, is from https://token.actions.githubusercontent.com, and is meant for this registrar.

  - id: acx/4.3/oidc-grants-its-owner
    level: must
    source: ACX §4.3
    rule: The token grants io.github and the owner in its subject, and no other name.
