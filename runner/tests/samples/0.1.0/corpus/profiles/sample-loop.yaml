format: 1
name: sample-loop
title: A few cases of the loop family
family: loop
revision: 1
kills: true
clauses: [loop/acp/runs-the-command, loop/deep/keeps-basic, loop/submit/corrective-result, loop/submit/route-needed, loop/submit/route-offered]
