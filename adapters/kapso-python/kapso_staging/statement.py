"""Composes the task statement."""

from . import files
from .campaign import Campaign

FILE = "kapso_task.md"
DOMAIN_FILE = ".kapso/harness_setup/statement.md"
EVALUATION, DATA = "kapso_evaluation", "kapso_datasets"


def compose(campaign: Campaign) -> None:
    """Write the statement from the launch and from what setup has left, over any earlier one."""
    root, launch = campaign.root, campaign.records.launch()
    limits = (f"| {key} | {_limit(value)} |" for key, value in launch["budget"].items())
    domain = root / DOMAIN_FILE
    sections = {
        "Brief": launch["brief"],
        "Budget": "\n".join(("| Limit | Value |", "|---|---|", *limits)),
        "Evaluation": f"See {EVALUATION}/." if (root / EVALUATION).is_dir() else "",
        "Data": f"See {DATA}/." if (root / DATA).is_dir() else "",
        "Domain statement": domain.read_bytes().decode(errors="replace")
        if domain.is_file()
        else "",
        "Prepared resources": "\n".join(f"* prepared/{name}/" for name in campaign.prepared()),
    }
    text = "\n".join(f"# {title}\n\n{body or 'Nothing.'}\n" for title, body in sections.items())
    files.put(root / FILE, text.encode())


def _limit(value: float | None) -> str:
    return "none" if value is None else str(value).removesuffix(".0")
