"""Rules that were learned in the field, in the SAVE zone (§9.1)."""

import json
import logging
import sqlite3
import time
import zlib
from contextlib import closing
from pathlib import Path

from ..cartridge import Cartridge, load_cartridge
from ..documents import Document, Refusal, digest
from ..policy import Rule

_OVERLAY = "save/policy/rule-overlay.json"
_REGULAR_FILE = 0o100644


class Overlay(Document):
    rules: list[Rule]


def all_rules(cartridge: Cartridge) -> list[Rule]:
    """An overlay is unsigned, so a malformed one does not stop the signed policy from running."""
    try:
        return cartridge.policy.rules + _learned_rules(cartridge)
    except Refusal as refusal:
        logging.getLogger(__name__).warning("ignoring %s: %s", _OVERLAY, refusal)
        return cartridge.policy.rules


def _learned_rules(cartridge: Cartridge) -> list[Rule]:
    return Overlay.parse(cartridge.files[_OVERLAY]).rules if _OVERLAY in cartridge.files else []


def add_rule(path: Path, rule: Rule) -> None:
    learned = _learned_rules(load_cartridge(path.read_bytes()))
    rules = [rule, *(other for other in learned if other.id != rule.id)]
    content = json.dumps(Overlay(rules=rules).to_json(), indent=2).encode()
    stored = min(content, zlib.compress(content), key=len)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT OR REPLACE INTO sqlar VALUES (?, ?, ?, ?, ?)",
            (_OVERLAY, _REGULAR_FILE, int(time.time()), len(content), stored),
        )
        database.execute("DELETE FROM objects WHERE source_ref = ?", (_OVERLAY,))
        database.execute(
            "INSERT OR IGNORE INTO objects VALUES (?, 'sqlar', ?, 'raw', 'save', ?)",
            (digest(content), _OVERLAY, len(content)),
        )
        (version,) = database.execute("PRAGMA user_version").fetchone()
        database.execute(f"PRAGMA user_version = {version | 1}")
