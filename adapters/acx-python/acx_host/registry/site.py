"""Building a static Exchange from an indexed registry (§17.6)."""

from hashlib import sha256
from pathlib import Path
from typing import Literal

from ..documents import Document, Refusal, canonical
from .artifacts import Artifact, read_artifact
from .index import make_index
from .layout import read_inside
from .ledger import Ledger, read_ledger
from .pages import detail_page, front_page, page_name


class Status(Document):
    status: str


class Listing(Document):
    path: str
    publisher: str
    id: str
    version: str
    digest: str
    registry_status: Status


class Index(Document):
    schema_version: Literal["acx.registry-index/1"]
    cartridges: list[Listing]
    workflows: list[Listing]
    agent_graphs: list[Listing]


def build_site(folder: Path, out: Path) -> None:
    ledger = read_ledger(folder)
    artifacts = _read_listed(folder, ledger)
    # The given index only allows artifacts. All that is shown comes from their verified bytes.
    index = make_index(list(artifacts.values()), ledger)
    entries = [*index["cartridges"], *index["workflows"], *index["agentGraphs"]]
    files = {"index.html": front_page(entries), "index.json": canonical(index)}
    for entry in entries:
        artifact = artifacts[entry["path"]]
        files[entry["path"]] = artifact.content
        files[page_name(entry)] = detail_page(entry, artifact)
    sums = (f"{sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files))
    files["SHA256SUMS"] = "".join(sums).encode()
    for name, content in files.items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(content)


def _read_listed(folder: Path, ledger: Ledger) -> dict[str, Artifact]:
    index = Index.parse(read_inside(folder, "index.json"))
    lists = {"agent": index.cartridges, "workflow": index.workflows}
    artifacts = {}
    for kind, listings in (lists | {"agent-graph": index.agent_graphs}).items():
        for listing in listings:
            artifacts[listing.path] = read_artifact(folder, listing.path)
            found = artifacts[listing.path].coordinate
            listed = (kind, listing.publisher, listing.id, listing.version, listing.digest)
            if listed != (*found.series, found.version, found.digest):
                raise Refusal(f"{listing.path} is not the artifact that the index lists")
            if listing.registry_status.status != ledger.status_of(found)["status"]:
                raise Refusal(f"the index and the ledger differ on the status of {listing.path}")
    return artifacts
