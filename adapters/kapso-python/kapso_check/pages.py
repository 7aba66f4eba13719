"""Checks the pages under `instructions/`."""

from .files import Files
from .manifest import MODULES, Manifest

_GUARDRAILS = "guardrails"


def check(files: Files, manifest: Manifest, line_limit: int) -> frozenset[str]:
    """Check the guardrails and the modules' pages, and return the names of those that exist."""
    names = [name for name in (_GUARDRAILS, *MODULES) if files.has(_file(name))]
    pages = {name: files.text(_file(name)) or "" for name in names}
    if not pages:
        files.findings.fail(_file(_GUARDRAILS), "there is no page: write this one, or a module's")
    for name, text in pages.items():
        lines = text.removesuffix("\n").count("\n") + 1 if text else 0
        if lines > line_limit:
            files.findings.warn(_file(name), f"has {lines} lines, and the limit is {line_limit}")
    for module in MODULES:
        page = module if module in pages else _GUARDRAILS
        for skill in manifest.names(module, "skills"):
            if skill not in pages.get(page, ""):
                files.findings.warn(_file(page), f"does not tell {module} of its skill '{skill}'")
    return frozenset(pages)


def _file(page: str) -> str:
    return f"instructions/{page}.md"
