"""The fingerprint of a codebase (§7.2)."""

import hmac
import re
from urllib.parse import urlsplit

from ..documents import Refusal

_DEFAULT_PORTS = {"ftp": 21, "git": 9418, "git+ssh": 22, "http": 80, "https": 443, "ssh": 22}
_COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_SHORTEST_SALT = 32


def fingerprint_codebase(salt_hex: str, origin: str | None, root_commit: str) -> str:
    try:
        salt = bytes.fromhex(salt_hex)
        identity = (_host_and_path(origin) if origin else _commit(root_commit)).encode()
    except ValueError as error:
        raise Refusal(f"the codebase has no fingerprint: {error}") from error
    if len(salt) < _SHORTEST_SALT:
        raise Refusal("the installation salt has fewer than 256 bits")
    return "cbf1_" + hmac.digest(salt, identity, "sha256").hex()[:40]


def _commit(text: str) -> str:
    if not _COMMIT.fullmatch(text.lower()):
        raise ValueError("its root commit is not a full SHA")
    return text.lower()


def _host_and_path(origin: str) -> str:
    if "://" not in origin:
        authority, _, path = origin.partition(":")
        origin = f"ssh://{authority}/{path}"
    url = urlsplit(origin.lower())
    if not url.hostname:
        raise ValueError("its origin has no host")
    port = "" if url.port in (None, _DEFAULT_PORTS.get(url.scheme)) else f":{url.port}"
    return f"{url.hostname}{port}/{url.path.strip('/').removesuffix('.git')}"
