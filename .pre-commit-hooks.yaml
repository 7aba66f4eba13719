- id: harnesscheck
  name: harnesscheck check
  description: Checks each HNS package, ACX artifact and Kapso harness that a changed file belongs to, with the harnesscheck on PATH
  entry: harnesscheck check --containing
  language: system
  require_serial: true
- id: harnesscheck-from-source
  name: harnesscheck check
  description: The same, with a harnesscheck that pre-commit builds from this repository, once
  entry: harnesscheck check --containing
  language: rust
  language_version: 1.95.0
  require_serial: true
