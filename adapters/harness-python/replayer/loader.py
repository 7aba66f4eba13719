"""Reads the two physical forms of a package (HNS §4 and §11)."""

import os

from . import limits
from .failure import Failure, Span, bad_package
from .manifest import read_manifest
from .package import Package, normalize
from .syntax import Form, parse

ROLES = {
    "manifest": "manifest",
    "contract": "contract",
    "mind": "mind",
    "fn": "function",
    "eval": "entry",
    "infer": "entry",
}


def load(path: str) -> Package:
    try:
        return _load(path)
    except Failure as failure:  # HNS §14
        failure.message = f"{os.path.basename(path.rstrip('/'))}: {failure.message}"
        raise


def _load(path: str) -> Package:
    if not path.rstrip("/").endswith(".hns"):
        raise bad_package("bad-suffix", "a package's name ends in `.hns`")
    try:
        return _load_folder(path) if os.path.isdir(path) else _load_file(path)
    except (OSError, ValueError) as error:
        raise bad_package("unreadable", f"cannot read the package: {error}") from None


def _load_file(path: str) -> Package:
    artifacts: dict[str, Form] = {}
    functions = []
    for form in parse(_read(path, None), None):
        role = ROLES.get(form.head or "")
        if role == "function":
            functions.append(form)
            continue
        if role is None:
            raise bad_package("unknown-artifact", "unknown top-level artifact", form.span)
        if role in artifacts:
            raise bad_package("duplicate-artifact", f"a second {role}", form.span)
        artifacts[role] = form
    for role in ("manifest", "contract", "entry"):
        if role not in artifacts:
            raise bad_package("missing-artifact", f"no {role}", Span(None, 1, 1, 0))
    manifest = read_manifest(artifacts["manifest"])
    contract, mind = artifacts["contract"], artifacts.get("mind")
    return normalize(manifest, contract, mind, functions, artifacts["entry"])


def _load_folder(path: str) -> Package:
    root = os.path.realpath(path)
    manifest = read_manifest(_artifact(root, "manifest.yao", "manifest"))
    if manifest.entry is None:
        raise bad_package("missing-field", "a folder's manifest needs `entry`", manifest.span)
    if os.path.isabs(manifest.entry) or ".." in manifest.entry.split("/"):
        raise bad_package("escaping-path", "`entry` is absolute or holds `..`", manifest.span)
    has_mind = os.path.lexists(os.path.join(root, "mind.yao"))
    return normalize(
        manifest,
        _artifact(root, "contract.yao", "contract"),
        _artifact(root, "mind.yao", "mind") if has_mind else None,
        _functions(root),
        _artifact(root, manifest.entry, "entry"),
    )


def _functions(root: str) -> list[Form]:
    folder = _inside(root, "functions")
    names = sorted(os.listdir(folder)) if os.path.isdir(folder) else []
    paths = [f"functions/{name}" for name in names if name.endswith(".yao")]
    regular = [path for path in paths if os.path.isfile(_inside(root, path))]
    # One file past the limit is enough to refuse the package.
    return [_artifact(root, path, "function") for path in regular[: limits.FUNCTIONS + 1]]


def _inside(root: str, name: str) -> str:
    path = os.path.realpath(os.path.join(root, name))
    if os.path.commonpath([root, path]) != root:
        raise bad_package("escaping-path", f"`{name}` leads out of the package")
    return path


def _artifact(root: str, name: str, role: str) -> Form:
    forms = parse(_read(_inside(root, name), name), name)
    if not forms:
        raise bad_package("missing-artifact", f"no {role}", Span(name, 1, 1, 0))
    if len(forms) > 1:
        raise bad_package("duplicate-artifact", "a file holds one artifact", forms[1].span)
    if ROLES.get(forms[0].head or "") != role:
        raise bad_package("wrong-root", f"expected the {role}", forms[0].span)
    return forms[0]


def _read(path: str, name: str | None) -> bytes:
    # Opening a pipe or a device could block for ever.
    if not os.path.isfile(path):
        raise bad_package("missing-artifact", f"`{name or path}` is not a regular file")
    with open(path, "rb") as file:
        source = file.read(limits.SOURCE_BYTES + 1)
    if len(source) > limits.SOURCE_BYTES:
        message = f"more than {limits.SOURCE_BYTES} bytes of source"
        raise bad_package("too-large", message, Span(name, 1, 1, 0))
    return source
