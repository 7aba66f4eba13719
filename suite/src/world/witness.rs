//! The world's side of the witness: an Evaluation of the runner's own, which shows by finishing that
//! the runtime has had its chance to act. Its calls are answered, and are not in the log.

use serde_json::json;

use super::{Latency, Script};

#[derive(Default)]
pub(crate) struct Witness {
    /// Its calls get no answer for now.
    pub(crate) is_held: bool,
    /// How many of its calls have arrived.
    pub(crate) calls: usize,
    pub(crate) latency: Latency,
}

impl Witness {
    pub(crate) const MARKER: &str = "MARK-harnesscheck-witness";
    pub(crate) const TOOL: &str = "host_harnesscheck_witness";

    pub(super) fn makes(call: &str) -> bool {
        [Self::MARKER, Self::TOOL].contains(&call)
    }

    /// Has the world answer its model request and, `with_tool`, serve its tool.
    pub(crate) fn add_to(script: &mut Script, with_tool: bool) -> serde_json::Result<()> {
        let dialogue = serde_json::from_value(json!("\"done\""))?;
        script.model.insert(Self::MARKER.into(), dialogue);
        if with_tool {
            script
                .tools
                .entry(Self::TOOL.into())
                .or_default()
                .idempotent = true;
        }
        Ok(())
    }
}
