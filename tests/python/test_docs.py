"""The manual against the product. scripts/manual.py says how a page's blocks are run."""

import re
from pathlib import Path

import pytest
from manual import PIECE, problem

ROOT = Path(__file__).resolve().parents[2]
MANUAL = [*sorted((ROOT / "docs").glob("*.md")), ROOT / "README.md"]
each_page = pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)


def prose(page):
    return PIECE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [((page.parent / (path or page.name)).resolve(), anchor) for path, anchor in targets]


@pytest.fixture(scope="module")
def helps(ironbird):
    """The help of every command and subcommand, by its words."""
    found, waiting = {}, [()]
    while waiting:
        words = waiting.pop()
        found[words] = ironbird(*words, "--help").stdout
        listed = found[words].partition("Commands:\n")[2].partition("\n\n")[0]
        waiting += [(*words, name) for name in re.findall(r"^  (\S+)", listed, re.MULTILINE) if name != "help"]
    return found


@each_page
def test_blocks_do_what_the_page_says(binary, page):
    assert problem(binary, page) is None


@each_page
def test_links_lead_somewhere(page):
    broken = [link for link in links(page) if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(MANUAL[:-1]) - {target for target, _ in links(ROOT / "README.md")} == set()


def test_every_command_and_option_is_in_the_manual(helps):
    commands, manual = (ROOT / "docs" / "cli.md").read_text(), "".join(map(Path.read_text, MANUAL))
    assert [words for words in helps if words and not re.search(rf"`(\w+ )?{words[-1]}\b", commands)] == []
    options = {option for text in helps.values() for option in re.findall(r"^ +(?:-\w, )?(--[\w-]+)", text, re.M)}
    assert {option for option in options if not re.search(rf"{option}(?![\w-])", manual)} == set()


@each_page
def test_commands_in_prose_have_the_options_shown(helps, page):
    for snippet in re.findall(r"`(?:ironbird )?([^`\n]+)`", prose(page)):
        words = tuple(snippet.split())
        if command := next((known for known in (words[:2], words[:1]) if known in helps), None):
            shown = " ".join(text for known, text in helps.items() if known[: len(command)] == command)
            assert {word.partition("=")[0] for word in words if word.startswith("--")} <= set(shown.split()), snippet


@pytest.mark.parametrize(
    "block",
    [
        "```\nunmarked\n```",
        "```c\nint unused;\n```",
        "```c file=unused.c\nint unused;\n```",
        "```ib\nsystem S {}\n```",
        '```ib\nsystem S { tick 1 s }\nscenario "Fails" { check false }\n```',
        "<!-- within\nsystem S { tick 1 s\n...\n}\n-->\n```ib\ninput x: rael\n```",
        "```sh\nfalse\ntrue\n```",
        "```sh exit=1\nfalse\ntrue\n```",
        "```console\n$ echo one two\none ... three\n```",
        "```sh\necho one\n```\n```text\ntwo\n```",
        "<!-- not run: a reason -->\n```sh\ntrue\n```\n```sh\nfalse\n```",
    ],
)
def test_the_harness_notices_a_wrong_block(binary, tmp_path, block):
    (tmp_path / "page.md").write_text(block + "\n")
    assert problem(binary, tmp_path / "page.md")
