# Written by `harnesscheck anchor`, which keeps no other comment.
format: 1
anchors:
  - {section: "7", sentence: "f80c2b48a711004e", clauses: ["harness/7/no-duplicate-effect"], sketch: "0d34c0db597d4647c3b192465f8e9fe2f6c665509eaf3c01"}
