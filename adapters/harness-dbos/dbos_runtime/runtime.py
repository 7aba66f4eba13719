"""One open state folder, and what can be asked of it from outside."""

import os
import time
from typing import Any

from replayer.activation import make_plan
from replayer.admission import admit
from replayer.catalog import Catalog
from replayer.envelope import read_envelope
from replayer.failure import Failure
from replayer.loader import load

from . import approvals, engine, verification, workflows
from .evaluation import Evaluation
from .leases import Lease
from .programs import RULES
from .records import verification_status
from .worker import Worker


class Runtime:
    def __init__(self, database_url: str, settings: dict[str, Any]) -> None:
        self.worker = Worker(database_url, settings)
        store = self.worker.store
        self.catalog = Catalog(store.scope("catalog"))
        workflows.bind(self.worker)
        if member := settings.get("worker"):
            lease = Lease(store, f"{store.id}/{member['id']}", member["lease_ms"] / 1000)
            engine.launch(database_url, store.id, lease.worker, self.worker.deployment.targets)
            lease.watch_others()
        else:
            engine.launch(database_url, store.id, store.id, ())

    def install(self, path: str) -> dict[str, str]:
        package = load(path)
        if package.functions:  # HNS §11
            envelope = read_envelope(package.program, package.tools)
            admit(package.program, envelope, package.functions, RULES)
        self.catalog.install(package)
        return package.summary()

    def start(self, request: dict[str, Any]) -> str:
        identity = "ev-" + os.urandom(10).hex()
        self.worker.refresh_authority()
        plan = make_plan(identity, request, self.catalog, self.worker.deployment, RULES)
        plan["verifiers"] = list(dict.fromkeys(request.get("verifiers") or ()))
        for name in plan["verifiers"]:
            verification.require_known(self.worker, name)
        engine.start(identity, workflows.evaluate, plan)
        # The workflow stores it too, so a crash here leaves no plan without a workflow.
        self.worker.store.scope(identity).put("plan", "", plan)
        return identity

    def verify(self, evaluation: Evaluation, verifier: str) -> None:
        verification.require_known(self.worker, verifier)
        if (evaluation.ending() or {}).get("state") != "completed":
            raise Failure("verification", "not-completed", "the Evaluation has not completed")
        identity = f"{evaluation.id}/check-{os.urandom(8).hex()}"
        engine.start(identity, workflows.verify, evaluation.id, verifier)

    def settle(self, evaluation: Evaluation, seconds: float) -> dict[str, Any]:
        """The state, once it is not `running` or the time is up."""
        store, deadline = self.worker.store, time.monotonic() + seconds
        while True:
            seen = store.changes
            state, left = _state(evaluation), deadline - time.monotonic()
            if state["state"] != "running" or left <= 0:
                return state
            store.pause(seen, left)


def _state(evaluation: Evaluation) -> dict[str, Any]:
    if ending := evaluation.ending():
        if ending["state"] == "completed":
            return ending | {"verification": verification_status(evaluation)}
        return ending
    for work_id, question in approvals.pending(evaluation).items():
        tool = question["tool"]
        return {"state": "waiting", "reason": "approval", "approval": work_id, "tool": tool}
    return {"state": "running"}
