format: 1
name: loop-acp
title: "The agent loop: the acp harness, which drives an external agent"
family: loop
revision: 2
kills: true
limits:
  loop_guard_calls: {least: 2, most: 50}
clauses:
  - loop/acp/runs-the-command
  - loop/acp/by-name
  - loop/acp/no-filesystem
  - loop/acp/env-by-name
  - loop/acp/model-is-no-alias
  - loop/acp/model
  - loop/acp/without-cost
  - loop/acp/cost-is-ignored
  - loop/acp/sandbox
  - loop/acp/ledger
  - loop/acp/threshold
  - loop/acp/limit
  - loop/acp/loop-guard
  - loop/permissions/allow
  - loop/permissions/deny
  - loop/permissions/ask
  - loop/permissions/default-ask
  - loop/permissions/answer-replayed
  - loop/artifact/files
  - loop/artifact/summary
  - loop/artifact/extraction
  - loop/artifact/extraction-charged
  - loop/artifact/corrections
  - loop/artifact/needs-a-model
  - loop/artifact/session-load
  - loop/artifact/transcript
  - loop/artifact/paid-once
  - loop/artifact/halt-survives
