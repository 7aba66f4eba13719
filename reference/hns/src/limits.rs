//! How much a package may hold, and a program may do.

/// The ceilings of the runtime profile (§11), and those that it leaves to the implementation.
/// It serialises as the `limits` of the adapter protocol.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Limits {
    /// In all the files of a package together.
    pub source_bytes: usize,
    pub syntax_nesting: usize,
    pub expression_depth: usize,
    pub typed_nodes: usize,
    pub fields: usize,
    pub map_elements: usize,
    pub tool_effects: usize,
    pub inferences: usize,
    pub model_rounds: usize,
    pub par_branches: usize,
    pub program_nesting: usize,
    pub functions: usize,
    pub call_depth: usize,
    /// Machine steps in one Evaluation. Making or copying a value costs one for each 64 bytes.
    pub steps: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            source_bytes: 256 << 10,
            syntax_nesting: 128,
            expression_depth: 32,
            typed_nodes: 4096,
            fields: 256,
            map_elements: 64,
            tool_effects: 128,
            inferences: 8,
            model_rounds: 32,
            par_branches: 32,
            program_nesting: 4,
            functions: 128,
            call_depth: 32,
            steps: 2_000_000,
        }
    }
}

/// How deep a value or a type may nest. Stored state must stay within what a JSON parser reads back.
pub(crate) const MAX_NESTING: usize = 48;

/// The parts of one type. A few `bind`s of `par` could otherwise double it without end.
pub(crate) const MAX_TYPE_PARTS: usize = 4096;

/// The size of one value, roughly as JSON.
pub(crate) const MAX_VALUE_BYTES: usize = 4 << 20;

/// The name of a type, a tool or a host operation, which is copied to each place that uses it.
pub(crate) const MAX_NAME_BYTES: usize = 256;

/// The different effects of one function. Each function that applies it holds a copy.
pub(crate) const MAX_EFFECTS: usize = 1024;
