"""What one process has open: its store, its configuration and its clients."""

import os
from collections.abc import Collection
from typing import Any

from replayer.deployment import Deployment

from .clients import Clients
from .store import Store, store_id


class Worker:
    def __init__(self, database_url: str, settings: dict[str, Any]) -> None:
        self.deployment = Deployment(settings)
        self.verifiers = {entry["name"]: entry for entry in settings.get("verifiers") or ()}
        self.store = Store(database_url, store_id(settings["state_dir"]), self.deployment.is_shared)
        self.clients = Clients(self.deployment, settings["meta_keys"])
        self._authorities = self.store.scope("authority")
        # The configuration replaces every earlier change of authority.
        self._outdated = len(self._authorities.section("change"))

    def authorize(self, authority: dict[str, Any]) -> None:
        self._authorities.put("change", os.urandom(8).hex(), authority)
        self.deployment.authorize(authority)

    def scope(self, ceiling: Collection[str]) -> list[str]:
        """The effective capabilities now (Harness §7)."""
        self.refresh_authority()
        return self.deployment.scope(ceiling)

    def refresh_authority(self) -> None:
        if self.deployment.is_shared:
            changes = list(self._authorities.section("change").values())
            if len(changes) > self._outdated:
                self.deployment.authorize(changes[-1])
