format: 1
name: Agent Cartridge (ACX) 0.1
documents:
  - key: acx
    title: The Agent Cartridge (.acx) Open Standard, version 0.1, with its schemas
    source: https://github.com/lboel/acx, SPEC.md and schemas/
    pin: 85f1358947a84dd5f82860aa69ae44648f84a675
    sections:
      "1": informative
      "2": Its definition of the ROM zone is tested under §3.3.
      "2.1": informative
      "3.1": clauses
      "3.2": clauses
      "3.3": clauses
      "3.4": clauses
      "3.5": clauses
      "4.1": clauses
      "4.2": clauses
      "4.3": clauses
      "4.4": clauses
      "4.5": clauses
      "5.1": clauses
      "5.2": clauses
      "5.3": clauses
      "5.4": clauses
      "5.5": clauses
      "6.1": clauses
      "6.2": clauses
      "7.1": clauses
      "7.2": clauses
      "7.3": clauses
      "7.4": clauses
      "7.5": clauses
      "7.6": clauses
      "7.7": clauses
      "12": Each item is a group of the clauses of the other sections.
      "13": informative
