"""The types of the views and receipts that host effects give (Runtime Profile §5, §7 and §8)."""

from .typesystem import INT, JSON, STRING, Type, structural

STRINGS = Type("List", (STRING,))

VIEW_FIELDS: dict[str, dict[str, Type]] = {
    "Objective": {"status": STRING, "revision": INT},
    "Evaluation": {"owner": STRING},
    "Context": {"agent": STRING, "version": INT},
    "Evidence": {
        **dict.fromkeys(("kind", "content_hash", "producer", "source"), STRING),
        "references": STRINGS,
    },
    "Outcome": {"status": STRING, "value": JSON, "evidence_refs": STRINGS, "producer": STRING},
    "HarnessBinding": dict.fromkeys(("package", "version", "hash"), STRING),
    "CapabilitySet": {"capabilities": STRINGS},
    "Principal": {},
    "ExecutionTarget": {},
}
VIEWS = {f"{kind}View": structural({"id": STRING, **own}) for kind, own in VIEW_FIELDS.items()}

OBJECTIVE_RECEIPT = structural(
    {"proposal_id": STRING, "before_revision": INT, "after_revision": INT}
)
CONTEXT_RECEIPT = structural(
    {"proposal_id": STRING, "transaction_id": STRING, "version": INT, "status": STRING}
)
