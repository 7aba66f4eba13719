//! A cartridge as an A2A AgentCard (§6.3).

use std::path::Path;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::Signer;
use packageurl::PackageUrl;
use serde_json::{Value, json};

use crate::agent::Capability;
use crate::json::canonical;
use crate::signing::keys;
use crate::{Error, Host, Tool, memory};

const EXTENSION: &str = "https://acx.dev/a2a/ext/capability/v1";

impl Tool {
    /// The signed card of the agent, as served at `url`.
    pub fn agent_card(
        self,
        cartridge: &Path,
        url: &str,
        signing_key_pem: &str,
        host: &Host,
    ) -> Result<Value, Error> {
        let (agent, key) = (
            self.meet(cartridge, host)?,
            keys::private_key(signing_key_pem)?,
        );
        let mut records = memory::records(&agent.container.db)?;
        records.retain(|record| record.portable == Some(true));
        let skill =
            |capability @ Capability {
                 id,
                 task_type,
                 domain,
                 ..
             }: &Capability| {
                let names =
                    Vec::from_iter(capability.stack.iter().filter_map(|purl| {
                        Some(PackageUrl::from_str(purl).ok()?.name().to_owned())
                    }));
                let mut skill = json!({
                    "id": id,
                    "name": format!("{task_type} · {}", names.join(", ")),
                    "description": format!("Does {task_type} work in {domain}."),
                    "tags": Vec::from_iter([task_type, domain].into_iter().chain(&names)),
                });
                let cited = Vec::from_iter(
                    capability.record["evidenceRefs"]
                        .as_array()
                        .into_iter()
                        .flatten()
                        .map(|it| &it["ref"]),
                );
                let backing = records.iter().filter(|it| {
                    it.other
                        .get("artifactFingerprint")
                        .is_some_and(|own| cited.contains(&own))
                });
                let titles = Vec::from_iter(backing.map(|record| &*record.title));
                if !titles.is_empty() {
                    skill["examples"] = titles.into();
                }
                skill
            };
        let publisher = agent.meta("publisher_id").unwrap_or_default();
        let domain = Vec::from_iter(
            publisher
                .split('/')
                .take(1)
                .flat_map(|name| name.rsplit('.')),
        )
        .join(".");
        let mut card = json!({
            "name": agent.name(),
            "description": agent.meta("description").unwrap_or(agent.name()),
            "version": agent.meta("artifact_version"),
            "provider": {"organization": publisher, "url": format!("https://{domain}")},
            "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}],
            "defaultInputModes": ["text/plain"],
            "defaultOutputModes": ["text/plain"],
            "skills": Vec::from_iter(agent.capabilities.iter().map(skill)),
            "capabilities": {"extensions": [{"uri": EXTENSION, "params": {"records": Vec::from_iter(agent.capabilities.iter().map(|it| &it.record))}}]},
        });
        let protected = URL_SAFE_NO_PAD.encode(canonical(
            &json!({"alg": "EdDSA", "typ": "JOSE", "kid": keys::keyid(&key.verifying_key())}),
        ));
        let signature = key
            .sign(format!("{protected}.{}", URL_SAFE_NO_PAD.encode(canonical(&card))).as_bytes());
        // A2A signs a card without the fields that have their default value.
        card["capabilities"]["extensions"][0]["required"] = false.into();
        card["signatures"] = json!([{"protected": protected, "signature": URL_SAFE_NO_PAD.encode(signature.to_bytes())}]);
        Ok(card)
    }
}
