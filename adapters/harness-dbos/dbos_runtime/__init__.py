"""A Morphz Harness runtime whose Evaluations are DBOS workflows."""

from replayer import limits

NAME = "harness-dbos"
VERSION = "0.1.0"

FEATURES = [
    *("fn", "par", "run", "block-strings", "json-adapters", "loose-returns", "live-revocation"),
    *("host-views", "context-proposals", "objective-proposals", "optional-references"),
]
LIMITS = limits.PUBLISHED | {
    "functions": limits.FUNCTIONS,
    "call_depth": limits.CALL_DEPTH,
    "par_branches": limits.PAR_BRANCHES,
    "program_nesting": limits.PROGRAM_NESTING,
}
# In one Evaluation, with its children.
TOTAL_BRANCHES = 256
HOST_EFFECTS = 256
