format: 1
name: sample-harness
title: A few cases of the harness family
family: harness
revision: 2
kills: true
clauses: [harness/7/no-duplicate-effect, yao/7/if-needs-bool]
