format: 1
name: Agent Cartridge (ACX) 0.1
documents:
- key: acx
  title: The Agent Cartridge (.acx) Open Standard, version 0.1, with its schemas
  source: https://github.com/lboel/acx, SPEC.md and schemas/
  pin: 85f1358947a84dd5f82860aa69ae44648f84a675
  sections: {'3.1': clauses, '14.2': clauses, '17.6': clauses}
