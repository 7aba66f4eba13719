"""What the host configures. It holds secrets, so none of it is stored."""

from collections.abc import Collection
from typing import Any, NamedTuple


class Endpoint(NamedTuple):
    url: str
    secret: str


class Tool(NamedTuple):
    name: str
    description: str
    target: str
    input_schema: Any
    output_schema: Any
    idempotent: bool
    needs_approval: bool


class Deployment:
    def __init__(self, settings: dict[str, Any]) -> None:
        model = settings["model"]
        self.model_name: str = model["name"]
        self.model = Endpoint(model["base_url"].rstrip("/"), model["api_key"])
        self.targets = {
            target["id"]: Endpoint(target["url"], target["token"]) for target in settings["targets"]
        }
        self.tools = {
            tool["name"]: Tool._make(tool.get(field) for field in Tool._fields)
            for tool in settings["tools"]
        }
        # One worker of several may leave a target to the others.
        self.is_shared = bool(settings.get("worker"))
        self.authorize(settings["authority"])

    def authorize(self, authority: dict[str, Any]) -> None:
        self.principal: str = authority["principal"]["id"]
        served = {
            name
            for name, tool in self.tools.items()
            if self.is_shared or tool.target in self.targets
        }
        self._granted = served.intersection(
            authority["policy"], authority["principal"]["tools"], authority["target"]
        )

    def scope(self, ceiling: Collection[str]) -> list[str]:
        """The effective capabilities (Harness §7), given an Evaluation's own three bounds."""
        return sorted(self._granted.intersection(ceiling))

    def redact(self, value: Any) -> Any:
        """A server may echo its credential, which must travel no further (Harness §13)."""
        if isinstance(value, list):
            return [self.redact(item) for item in value]
        if isinstance(value, dict):
            return {self.redact(key): self.redact(item) for key, item in value.items()}
        if isinstance(value, str):
            for endpoint in (self.model, *self.targets.values()):
                if endpoint.secret:
                    value = value.replace(endpoint.secret, "[redacted]")
        return value
