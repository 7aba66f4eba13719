format: 1
clauses:
- {id: loop/acp/runs-the-command, level: must, source: The acp harness, rule: 'The engine runs the AcpAgent''s command,
    and is its client under the Agent Client Protocol.'}
- {id: loop/submit/route-needed, level: must, source: 'Submit, artifact and route', rule: 'At a node that chooses, a submit
    must have a route.'}
- {id: loop/submit/route-offered, level: must, source: 'Submit, artifact and route', rule: A route holds only targets
    that were offered.}
- {id: loop/submit/corrective-result, level: must, source: 'Submit, artifact and route', rule: 'A bad artifact or route
    is answered with a tool result, so that the model can try again.'}
- {id: loop/deep/keeps-basic, level: must, source: The deep harness, rule: Whatever holds of basic holds of deep.}
