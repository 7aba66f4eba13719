format: 1
name: sample-acx
title: A few cases of the acx family
family: acx
revision: 1
kills: true
clauses: [acx/14.2/selection-is-exposed, acx/17.6/bytes-are-unchanged, acx/17.6/index-is-the-allowlist, acx/3.1/application-id,
  acx/3.1/major-version, acx/3.1/one-sqlite-file]
