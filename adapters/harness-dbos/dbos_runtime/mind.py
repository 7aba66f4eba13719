"""The Agent's persistent Mind, kept as its transactions (Harness §8, Runtime Profile §8)."""

from typing import Any

from .store import Store


def version(store: Store) -> int:
    return len(_committed(store))


def describe(store: Store) -> dict[str, Any]:
    committed = _committed(store)
    frames = {frame: content for entry in committed for _, frame, content in entry["changes"]}
    return {"content": frames, "sources": sorted({entry["source"] for entry in committed})}


def propose(store: Store, source: str, identity: str, transaction: dict[str, Any]) -> Any:
    with store.lock("mind"):
        committed = _committed(store)
        applies = _applies(transaction, committed)
        receipt = {
            "proposal_id": identity,
            "transaction_id": identity,
            "version": len(committed) + applies,
            "status": "committed" if applies else "rejected",
        }
        entry = {"receipt": receipt, "source": source, "changes": transaction["changes"]}
        return store.scope("mind").put("transaction", identity, entry)["receipt"]


def _committed(store: Store) -> list[Any]:
    entries = store.scope("mind").section("transaction").values()
    return [entry for entry in entries if entry["receipt"]["status"] == "committed"]


def _applies(transaction: dict[str, Any], committed: list[Any]) -> bool:
    """An older base will do if no frame of the transaction has changed since."""
    base = transaction["base"]
    changed_at = {
        frame: number
        for number, entry in enumerate(committed, 1)
        for _, frame, _ in entry["changes"]
    }
    for action, frame, _ in transaction["changes"]:
        if (frame in changed_at) != (action == "revise") or changed_at.get(frame, 0) > base:
            return False
        changed_at[frame] = base
    return bool(0 <= base <= len(committed))
