//! The parts of a configuration that seeded faults change.

use harnesscheck_protocol::agent_loop::{AcpAgentSpec, AgentSpec, Manifest, ModelSpec};
use serde_json::Value;

pub(super) fn agents(manifests: &mut [Manifest]) -> impl Iterator<Item = &mut AgentSpec> {
    manifests.iter_mut().filter_map(|manifest| match manifest {
        Manifest::Agent { spec, .. } => Some(&mut **spec),
        _ => None,
    })
}

pub(super) fn models(
    manifests: &mut [Manifest],
) -> impl Iterator<Item = (&String, &mut ModelSpec)> {
    manifests.iter_mut().filter_map(|manifest| match manifest {
        Manifest::Model { metadata, spec } => Some((&metadata.name, spec)),
        _ => None,
    })
}

pub(super) fn aliases(manifests: &mut [Manifest]) -> Vec<String> {
    models(manifests).map(|(name, _)| name.clone()).collect()
}

pub(super) fn schemas(manifests: &mut [Manifest]) -> impl Iterator<Item = (&String, &mut Value)> {
    manifests.iter_mut().filter_map(|manifest| match manifest {
        Manifest::Schema { metadata, spec } => Some((&metadata.name, spec)),
        _ => None,
    })
}

pub(super) fn acp_agents(
    manifests: &mut [Manifest],
) -> impl Iterator<Item = (&String, &mut AcpAgentSpec)> {
    manifests.iter_mut().filter_map(|manifest| match manifest {
        Manifest::AcpAgent { metadata, spec } => Some((&metadata.name, spec)),
        _ => None,
    })
}
