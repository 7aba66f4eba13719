format: 1
name: Agent loop harnesses
documents:
- key: loop
  title: 'Harnesses: basic, deep and acp'
  source: One page of an agent engine's documentation, whose origin is unknown
  pin: an undated copy; with it, version 1 of the Agent Client Protocol at agentclientprotocol/agent-client-protocol b7f00054
  sections: {submit: clauses, deep: clauses, acp: clauses}
