format: 1
rulings:
- id: loop/ruling/wire
  status: adopted
  cases: required
  clauses: [loop/acp/runs-the-command]
  question: What is the model port on the wire, and what are the tools' names and arguments?
  decision: OpenAI chat completions. `submit` takes `artifact` and `route`. An adapter may declare other names for the
    built-in tools and their arguments.
  why: The page names no wire format, and function names may hold no dot or colon. Nothing can be observed without one.
