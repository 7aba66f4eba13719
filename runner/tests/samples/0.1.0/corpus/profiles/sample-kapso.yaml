format: 1
name: sample-kapso
title: A few cases of the kapso family
family: kapso
revision: 1
kills: true
clauses: [kapso/check/exit-code, kapso/check/file-and-line, kapso/manifest/required-fields, kapso/manifest/schema-version,
  kapso/records/hash, kapso/staging/protect-harness]
