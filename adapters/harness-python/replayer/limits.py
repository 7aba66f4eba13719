"""The resource profile (Yao Core §13)."""

SOURCE_BYTES = 65536
SYNTAX_NESTING = 48
EXPRESSION_DEPTH = 20
TYPED_NODES = 600
FIELDS = 24
MAP_ELEMENTS = 20
TOOL_EFFECTS = 24
INFERENCES = 5
MODEL_ROUNDS = 6

# These bound optional features, so a runtime publishes them only if it claims the feature.
FUNCTIONS = 12
CALL_DEPTH = 5
PAR_BRANCHES = 6
PROGRAM_NESTING = 3

# Nested maps multiply, so the limits above do not bound pure work usefully.
STEPS = 1_000_000
RESPONSE_BYTES = 4 * 1024 * 1024
JSON_NESTING = 100
SILENCE_SECONDS = 300

PUBLISHED = {
    "source_bytes": SOURCE_BYTES,
    "syntax_nesting": SYNTAX_NESTING,
    "expression_depth": EXPRESSION_DEPTH,
    "typed_nodes": TYPED_NODES,
    "fields": FIELDS,
    "map_elements": MAP_ELEMENTS,
    "tool_effects": TOOL_EFFECTS,
    "inferences": INFERENCES,
    "model_rounds": MODEL_ROUNDS,
    "steps": STEPS,
}
