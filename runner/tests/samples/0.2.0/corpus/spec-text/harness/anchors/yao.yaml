# Written by `harnesscheck anchor`, which keeps no other comment.
format: 1
anchors:
  - {section: "7", sentence: "0d5d32d142100035", clauses: ["yao/7/if-needs-bool"], sketch: "ac3b054c250af555b32c1488c332c70ee7f4c5fcc295d451"}
