"""The pages of a static Exchange (§17.6, §17.7). They are element trees, so text stays text."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from .artifacts import Artifact

_COMMANDS = {
    "agent": ["acx verify", "acx spec"],
    "workflow": ["acx workflow verify"],
    "agent-graph": ["acx graph verify"],
}


def page_name(entry: dict[str, Any]) -> str:
    return f"{entry['publisher']}.{entry['digest'].removeprefix('sha256:')}.html"


def front_page(entries: list[dict[str, Any]]) -> bytes:
    root, body = _page("ACX Exchange")
    listing = _add(body, "ul")
    for entry in entries:
        link = _add(_add(listing, "li"), "a", entry["name"], href=page_name(entry))
        status = entry["registryStatus"]["status"]
        link.tail = f" {entry['version']}, by {entry['publisher']} ({status})"
    return _render(root)


def detail_page(entry: dict[str, Any], artifact: Artifact) -> bytes:
    root, body = _page(entry["name"])
    _add(body, "p", entry["description"])
    facts = _add(body, "dl")
    for term, values in _facts(entry, artifact).items():
        if present := [value for value in values if value]:
            _add(facts, "dt", term)
            for value in present:
                _add(facts, "dd", value)
    _add(body, "p", "This listing proves nothing. Check the file locally after you download it:")
    file = entry["path"].rpartition("/")[2]
    commands = _COMMANDS[artifact.coordinate.artifact_type]
    _add(body, "pre", "\n".join(f"{command} {file}" for command in commands))
    _add(_add(body, "p"), "a", "Download", href=quote(entry["path"]), download=file)
    _add(_add(body, "p"), "a", "All artifacts", href="index.html")
    return _render(root)


def _facts(entry: dict[str, Any], artifact: Artifact) -> dict[str, Iterable[str | None]]:
    status = entry["registryStatus"]
    return {
        "Status": [status["status"], status["reason"], status["advisory"]],
        "Successor": [status["successor"] and _reference(status["successor"])],
        "Publisher": [entry["publisher"]],
        "Signature": ["portable: the publisher's name is only the signer's claim"],
        "Id": [entry["id"]],
        "Version": [entry["version"]],
        "Digest": [entry["digest"]],
        "License": [entry["license"]],
        "Tags": entry["tags"],
        "Requirements": artifact.requirements,
        "Participants": map(_participant, entry.get("participants", [])),
        "Capabilities": [
            each if isinstance(each, str) else f"{each['taskType']} (unproven)"
            for each in entry.get("capabilities", [])
        ],
        "Dependencies": map(_reference, entry.get("dependencies", [])),
        "Lineage": [f"{p['relation']}: {_reference(p)}" for p in entry.get("lineage", [])],
    }


def _participant(participant: dict[str, Any]) -> str:
    role = participant.get("slot", {}).get("role")
    return f"{participant['alias']} ({role})" if role else str(participant["alias"])


def _reference(coordinate: dict[str, Any]) -> str:
    parts = (coordinate[key] for key in ("publisherId", "id", "version", "digest"))
    return " ".join(part for part in parts if part)


def _page(title: str) -> tuple[Element, Element]:
    root = Element("html", lang="en")
    head, body = _add(root, "head"), _add(root, "body")
    _add(head, "meta", charset="utf-8")
    _add(head, "title", title)
    _add(body, "h1", title)
    return root, body


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    element.text, element.tail = text, "\n"
    return element


def _render(root: Element) -> bytes:
    return ("<!doctype html>\n" + tostring(root, encoding="unicode", method="html")).encode()
