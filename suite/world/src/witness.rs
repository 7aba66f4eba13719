//! The world's side of the witness: an Evaluation of the runner's own, which shows by finishing that
//! the runtime has had its chance to act. Its calls are answered, and are not in the log.

use serde_json::json;

use crate::config::WorldConfig;
use crate::latency::Latency;

#[derive(Default)]
pub struct Witness {
    /// Its calls get no answer for now.
    pub is_held: bool,
    /// How many of its calls have arrived.
    pub calls: usize,
    pub latency: Latency,
}

impl Witness {
    pub const MARKER: &str = "MARK-harnesscheck-witness";
    pub const TOOL: &str = "host_harnesscheck_witness";

    pub(crate) fn makes(call: &str) -> bool {
        [Self::MARKER, Self::TOOL].contains(&call)
    }

    /// Has the world answer its model request and, `with_tool`, serve its tool.
    pub fn add_to(config: &mut WorldConfig, with_tool: bool) -> serde_json::Result<()> {
        let dialogue = serde_json::from_value(json!("\"done\""))?;
        config.model.insert(Self::MARKER.into(), dialogue);
        if with_tool {
            let tool = config.tools.entry(Self::TOOL.into()).or_default();
            tool.idempotent = true;
        }
        Ok(())
    }
}
