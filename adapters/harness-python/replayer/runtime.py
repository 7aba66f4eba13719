"""One open state folder: its catalog, its Evaluations and their workers."""

import os
import threading
from typing import Any

from .activation import make_plan
from .catalog import Catalog
from .deployment import Deployment
from .evaluation import Evaluation
from .journal import Journal
from .worker import work


class Runtime:
    def __init__(self, folder: str, deployment: Deployment) -> None:
        self._deployment = deployment
        self._journals = os.path.join(folder, "evaluations")
        os.makedirs(self._journals, exist_ok=True)
        self.catalog = Catalog(Journal(os.path.join(folder, "catalog")))
        self.evaluations: dict[str, Evaluation] = {}
        self._taken_up: set[str] = set()
        for identity in os.listdir(self._journals):
            journal = Journal(os.path.join(self._journals, identity))
            # Without a plan, the start was never acknowledged.
            if "plan" in journal.section("evaluation"):
                self.evaluations[identity] = Evaluation(identity, journal)

    def start(self, request: dict[str, Any]) -> str:
        identity = "ev-" + os.urandom(10).hex()
        plan = make_plan(identity, request, self.catalog, self._deployment, rules={})
        journal = Journal(os.path.join(self._journals, identity))
        journal.put("evaluation", "plan", plan)
        self.evaluations[identity] = Evaluation(identity, journal)
        self._take_up(self.evaluations[identity])
        return identity

    def resume(self) -> None:
        for evaluation in self.evaluations.values():
            self._take_up(evaluation)

    def close(self) -> None:
        for evaluation in self.evaluations.values():
            evaluation.close()

    def _take_up(self, evaluation: Evaluation) -> None:
        if evaluation.id not in self._taken_up and not evaluation.ended:
            self._taken_up.add(evaluation.id)
            threading.Thread(target=work, args=(evaluation, self._deployment), daemon=True).start()
