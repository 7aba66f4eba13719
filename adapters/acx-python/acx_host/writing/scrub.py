"""The scrub gate (§7.5)."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..documents import Refusal

_SECRETS = {
    "pem-private-key": r"-----BEGIN [A-Z0-9 ]*PRIVATE KEY",
    "aws-key": r"AKIA[0-9A-Z]{16}",
    "github-token": r"gh[pousr]_[A-Z0-9]{36}",
    "slack-token": r"xox[baprs]-",
    "google-key": r"AIza[\w-]{35}",
    "jwt": r"eyJ[\w-]+\.[\w-]+\.[\w-]+",
    "uri-credentials": r"://[^/\s:@]+:[^/\s@]+@",
    "assignment": r"(SECRET|TOKEN|PASSWORD|API_KEY)(_\w+)?[ \t]*=[ \t]*\S",
}
_HOME = r"(/(Users|home)/|[A-Z]:\\+Users\\+)[^\s/\\\"'`<>()]+|~(?=/)"
_HOME_AT_THE_START_OF_A_PATH = re.compile(rf"(?<![\w./\\-])({_HOME})", re.IGNORECASE)
_BLOB = re.compile(r"[A-Za-z0-9+/_-]{20,}")
_WORD = re.compile(r"([A-Z]?[a-z]{0,18}|[A-Z]{1,19})[0-9]{0,8}")


@dataclass(frozen=True)
class Leak:
    file: str
    byte_offset: int
    rule_id: str


class Blocked(Refusal):
    def __init__(self, leaks: list[Leak]) -> None:
        super().__init__("; ".join(f"{leak.file} matches {leak.rule_id}" for leak in leaks))
        self.leaks = leaks


class Gate:
    """Collects the matches in many texts, so that one report has them all."""

    def __init__(self, repository_names: Iterable[str]) -> None:
        self._leaks: list[Leak] = []
        self._private = {"home-path": _HOME}
        if names := "|".join(map(re.escape, sorted(repository_names))):
            self._private["repository-name"] = rf"(?<![A-Z0-9])({names})(?![A-Z0-9])"

    def scrub(self, file: str, text: str) -> str:
        """Returns the text with each path into a home folder made relative."""
        relative = _HOME_AT_THE_START_OF_A_PATH.sub(".", text)
        # A secret is sought in the author's text, where its offset is of use to them.
        self._report(file, text, _secrets(text))
        self._report(file, relative, _matches(self._private, relative))
        return relative

    def check(self, file: str, text: str) -> None:
        """Scans a text that cannot be changed."""
        self._report(file, text, [*_secrets(text), *_matches(self._private, text)])

    def block_if_matched(self) -> None:
        if self._leaks:
            raise Blocked(self._leaks)

    def _report(self, file: str, text: str, matches: Iterable[tuple[int, str]]) -> None:
        self._leaks += [Leak(file, len(text[:at].encode()), rule) for at, rule in sorted(matches)]


def _matches(rules: dict[str, str], text: str) -> Iterator[tuple[int, str]]:
    for rule, pattern in rules.items():
        for match in re.finditer(pattern, text, re.IGNORECASE):
            yield match.start(), rule


def _secrets(text: str) -> Iterator[tuple[int, str]]:
    yield from _matches(_SECRETS, text)
    for blob in _BLOB.finditer(text):
        if _entropy(blob[0]) >= 4 and not _is_joined_words(blob[0]):
            yield blob.start(), "high-entropy"


def _entropy(text: str) -> float:
    shares = [count / len(text) for count in Counter(text).values()]
    return -math.fsum(share * math.log2(share) for share in shares)


def _is_joined_words(text: str) -> bool:
    """Paths and hyphenated names often reach 4 bits a character, and are not blobs."""
    words = re.split("[/_-]", text)
    return len(words) > 1 and all(map(_WORD.fullmatch, words))
