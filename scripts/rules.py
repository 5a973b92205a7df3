"""Copies the manual's numbered rules, the bullets `- **L3.4** ...`, to where `ironbird selftest` embeds them."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COPY = ROOT / "crates" / "selftest" / "rules.tsv"
RULE = re.compile(r"^- \*\*([A-Z]+\d+\.\d+)\*\* (.*(?:\n  .*)*)", re.MULTILINE)
# Other pages follow, by name.
FIRST = ["language.md", "requirements.md", "generation.md", "missions.md", "mission-signals.md"]


def table() -> str:
    """A row for each rule: its id, its page, and its wording without links."""
    pages = FIRST + sorted({page.name for page in (ROOT / "docs").glob("*.md")} - set(FIRST))
    rows = []
    for page in pages:
        for rule, text in RULE.findall((ROOT / "docs" / page).read_text(encoding="utf-8")):
            wording = re.sub(r"\[([^]]+)\]\([\w-]*(?:\.md)?(?:#[\w-]+)?\)(?!`)", r"\1", " ".join(text.split()))
            rows.append(f"{rule}\t{page}\t{wording}\n")
    return "".join(rows)


if __name__ == "__main__":
    COPY.write_text(table(), encoding="utf-8", newline="\n")
