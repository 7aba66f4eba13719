format: 1
rulings:
- id: acx/ruling/roles
  status: adopted
  cases: required
  clauses: [acx/14.2/selection-is-exposed]
  question: Where is a cartridge's role?
  decision: In the signed key acx.role, or among the roles that its skill set plays. Cases give both.
  why: The text names only the skill set, which is optional, and published cartridges have the key.
