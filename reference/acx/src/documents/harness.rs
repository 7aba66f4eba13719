//! The harness-requirements manifest (§8.1 to §8.4), as a document.

use crate::finding::Findings;
use crate::forms::{instant, is_among, is_name};
use crate::json::Json;
use crate::paths::HARNESS;
use crate::rule::Rule;
use crate::schema::Schema::{
    self, Bool, Closed, Form, Integer, List, Never, OneOf, Open, Text, Variant,
};
use crate::schema::TEXTS;

const REQUIRED_ROLES: [(&str, &[&str]); 4] = [
    ("acx:execute", &["exec"]),
    ("acx:dispatch", &["dispatch"]),
    ("acx:memory.write", &["memory.write"]),
    ("acx:search", &["search", "memory.read"]),
];

const INVENTORY_TOOLS: &str = "agentibus_list_agents agentibus_list_repos agentibus_project_status \
    agentibus_portfolio_overview";

const SCOPE: Schema = Form("a scope of §8.3, or one that starts with x-", |text| {
    let scopes =
        "exec dispatch memory.write memory.read search knowledge.write fs.read fs.write net.fetch";
    text.starts_with("x-") || is_among(scopes, text)
});

const REVISION: Schema = Form("a date, as in 2024-11-05", |text| {
    instant(&format!("{text}T00:00:00Z")).is_some()
});

const TOOL: Schema = Closed(&[
    ("role", Form("acx: and a lower-case name", is_role)),
    ("tier", OneOf(&["required", "optional"])),
    ("capabilityScopes", List(1, &SCOPE)),
    ("name", Text),
    ("description", Text),
    ("inputSchema", Open(&[])),
]);

const MCP: Schema = Closed(&[
    ("minProtocolRevision", REVISION),
    ("preferredProtocolRevision?", REVISION),
    ("requireStructuredContent?", Bool),
]);

const MODEL: Schema = Closed(&[
    ("toolUse", Bool),
    ("minContextWindowTokens", Integer(1)),
    ("structuredOutput?", Bool),
]);
const FILESYSTEM: Schema = Closed(&[("read?", TEXTS), ("write?", TEXTS)]);
const NETWORK: Schema = Closed(&[
    ("egress", OneOf(&["none", "allowlist", "any"])),
    ("allowlist?", TEXTS),
]);

const MANIFEST: Schema = Closed(&[
    ("schemaVersion", OneOf(&["acx.harness.v1"])),
    ("mcp", MCP),
    ("model", MODEL),
    ("requiredTools", List(0, &TOOL)),
    ("optionalTools?", List(0, &TOOL)),
    ("filesystem?", Variant(&FILESYSTEM, &TEXTS)),
    ("network?", Variant(&NETWORK, &TEXTS)),
    ("externalTools?", Variant(&Never, &List(0, &EXTERNAL_TOOL))),
]);

const EXTERNAL_TOOL: Schema = Open(&[("bin", Text)]);

fn is_role(text: &str) -> bool {
    text.strip_prefix("acx:").is_some_and(|name| {
        name.starts_with(|first: char| first.is_ascii_lowercase()) && is_name(name, usize::MAX)
    })
}

pub(super) fn check(manifest: &Json<'_>, findings: &mut Findings) {
    let rules = [Rule::Harness, Rule::HarnessVariant];
    MANIFEST.check_tolerating(manifest, rules, HARNESS, findings);
    for (role, scopes) in REQUIRED_ROLES {
        let is_it = |tool: &&Json<'_>| tool["role"].is(role) && tool["tier"].is("required");
        let declared = Vec::from_iter(manifest["requiredTools"].items().iter().filter(is_it));
        let has_them = |tool: &&Json<'_>| Schema::Including(scopes).fits(&tool["capabilityScopes"]);
        if !declared.iter().any(has_them) {
            let message = format!(
                "requiredTools must have {role} as required, with the scopes {}",
                scopes.join(" and ")
            );
            let field = match declared.is_empty() {
                true => "requiredTools.role",
                false => "requiredTools.capabilityScopes",
            };
            findings.report_field(Rule::Harness, HARNESS, field, message);
        }
    }
    let tools = ["requiredTools", "optionalTools"].map(|list| manifest[list].items());
    for tool in tools.into_iter().flatten() {
        let name = tool["name"].text().unwrap_or_default();
        if is_among(INVENTORY_TOOLS, name) && tool["tier"].is("required") {
            let message = format!("{name} only takes inventory, so its tier must be optional");
            findings.report(Rule::InventoryTier, HARNESS, message);
        }
    }
    let network = &manifest["network"];
    if network["egress"].is("allowlist") && network.get("allowlist").is_none() {
        findings.report(Rule::Harness, HARNESS, "network.allowlist is missing");
    }
}
