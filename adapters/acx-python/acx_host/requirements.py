"""The harness-requirements manifest (§8.1 to §8.4)."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from .documents import ClosedDocument

EXECUTE = "acx:execute"
MEMORY_WRITE = "acx:memory.write"

_SCOPES_OF_REQUIRED_ROLES = {
    EXECUTE: [{"exec"}, {"exec", "fs.read"}],
    "acx:dispatch": [{"dispatch"}],
    MEMORY_WRITE: [{"memory.write"}],
    "acx:search": [{"search", "memory.read"}],
}
_INVENTORY_TOOLS = {
    "agentibus_list_agents",
    "agentibus_list_repos",
    "agentibus_portfolio_overview",
    "agentibus_project_status",
}

Revision = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")]
Scope = (
    Literal[
        "exec",
        "dispatch",
        "search",
        "memory.read",
        "memory.write",
        "knowledge.write",
        "fs.read",
        "fs.write",
        "net.fetch",
    ]
    | Annotated[str, Field(pattern="^x-.")]
)


class Contract(ClosedDocument):
    role: str = Field(pattern="^acx:[a-z][a-z0-9._-]*$")
    tier: Literal["required", "optional"]
    capability_scopes: list[Scope] = Field(min_length=1)
    name: str
    description: str
    input_schema: dict[str, Any]

    @property
    def standard_scopes(self) -> set[str]:
        return {scope for scope in self.capability_scopes if not scope.startswith("x-")}


class McpFloor(ClosedDocument):
    min_protocol_revision: Revision
    preferred_protocol_revision: Revision | None = None
    require_structured_content: bool = False


class ModelFloor(ClosedDocument):
    tool_use: bool
    min_context_window_tokens: PositiveInt
    structured_output: bool = False


class Filesystem(ClosedDocument):
    read: list[str] = Field(default_factory=list)
    write: list[str] = Field(default_factory=list)


class Network(ClosedDocument):
    egress: Literal["none", "allowlist", "any"]
    allowlist: list[str] = Field(default_factory=list)


class Requirements(ClosedDocument):
    schema_version: Literal["acx.harness.v1"]
    mcp: McpFloor
    model: ModelFloor
    required_tools: list[Contract]
    optional_tools: list[Contract] = Field(default_factory=list)
    external_tools: Any = None
    filesystem: Filesystem = Filesystem()
    network: Network = Network(egress="none")

    @field_validator("filesystem", mode="before")
    @classmethod
    def _list_of_paths(cls, value: object) -> object:
        return {"read": value} if isinstance(value, list) else value

    @field_validator("network", mode="before")
    @classmethod
    def _list_of_names(cls, value: object) -> object:
        return {"egress": "allowlist", "allowlist": value} if isinstance(value, list) else value

    @model_validator(mode="after")
    def _has_the_minimal_contract(self) -> Self:
        required = {tool.role: tool for tool in self.required_tools if tool.tier == "required"}
        for role, scopes in _SCOPES_OF_REQUIRED_ROLES.items():
            if role not in required:
                raise ValueError(f"the role {role} is not required")
            if required[role].standard_scopes not in scopes:
                raise ValueError(f"the role {role} has other scopes than those of §8.4")
        for tool in self.required_tools + self.optional_tools:
            if tool.name in _INVENTORY_TOOLS and tool.tier != "optional":
                raise ValueError(f"the inventory tool {tool.name} is not optional")
        return self
