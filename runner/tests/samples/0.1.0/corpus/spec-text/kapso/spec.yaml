format: 1
name: Kapso harness package
documents:
- key: kapso
  title: 'Harness reference: the manifest, the checks, the staged files, the records'
  source: The documentation of https://github.com/Leeroo-AI/kapso
  pin: as published before any release had the feature; 0.7.10 does not
  sections: {manifest: clauses, check: clauses, staging: clauses, records: clauses}
