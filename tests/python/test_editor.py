"""The TextMate grammar in VS Code's engine, and the completions in real shells."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SYNTAX = ROOT / "crates" / "syntax" / "src"
PLAIN = "source.ironbird"


@pytest.fixture(scope="module")
def grammar(ironbird):
    return json.loads(ironbird("grammar").stdout)


@pytest.fixture
def scopes(grammar):
    if not shutil.which("node"):
        pytest.skip("NOT TESTED: the grammar needs `node`")

    def scopes(*texts):
        job = json.dumps({"grammar": grammar, "texts": texts})
        return json.loads(subprocess.check_output(["node", ROOT / "tests/editor/scopes.js"], input=job, text=True))

    return scopes


def parser_keywords():
    """The parser names its keywords by their text. Single letters are escapes, except for two units."""
    source = "".join(file.read_text() for file in [*(SYNTAX / "grammar").rglob("*.rs"), SYNTAX / "lexer.rs"])
    return set(re.findall(r'"([a-z][a-z_]+|[sh])"', source))


def test_each_of_the_parsers_keywords_is_highlighted(scopes):
    keywords = sorted(parser_keywords())
    assert {"scenario", "within", "until", "ms"} < set(keywords)
    found = scopes(*(f"{word} a\na {word} b\n1 {word}" for word in keywords))
    marked = [{text for text, scope in tokens if scope != PLAIN} for tokens in found]
    assert [word for word, texts in zip(keywords, marked, strict=True) if word not in texts] == []


@pytest.mark.parametrize("rule", ["declaration", "statement", "clause", "operator-word", "constant"])
def test_the_grammar_has_no_keyword_of_its_own(grammar, rule):
    words = max(re.findall(r"[a-z_]+(?:\|[a-z_]+)+", grammar["repository"][rule]["match"]), key=len).split("|")
    assert set(words) - parser_keywords() == set()


@pytest.mark.parametrize(
    ("line", "text", "scope"),
    [
        ("/// The wording.", "/// The wording.", "comment.line.documentation"),
        ('run 1 s // not "text"', '// not "text"', "comment.line.double-slash"),
        ('note "a // b"', "a // b", "string.quoted.double"),
        (r'note "\u{e9}"', r"\u{e9}", "constant.character.escape"),
        (r'note "\q"', r"\q", "invalid.illegal.escape"),
        ('note "open\nrun 1 s', "run", "keyword.control"),
        ("check plant.`if (h)` > 0", "`if (h)`", "variable.other.quoted"),
        ("x = 1_000.5e-3", "1_000.5e-3", "constant.numeric"),
        ("x = 0xFF", "0xFF", "constant.numeric"),
        ("sweep x = 1..25", "25", "constant.numeric"),
        ("run 10 min", "min", "keyword.other.unit"),
        ("x = min(a, b)", "min", "entity.name.function"),
        ("system S { tick 1 s; state Idle }", "Idle", "entity.name.type"),
        ("check a for 1 s", "for", "keyword.control"),
        ("x = a and not b", "not", "keyword.operator.word"),
        ("input x: real", "real", "support.type"),
    ],
)
def test_scopes(scopes, line, text, scope):
    assert [text, f"{scope}.ironbird"] in scopes(line)[0]


def test_a_keyword_that_serves_as_a_name_is_plain(scopes):
    for tokens in scopes("open = run", "state.check = a.until", "speed2", "on = a"):
        assert {scope for text, scope in tokens if text != "="} == {PLAIN}


def test_the_examples_have_nothing_illegal(scopes):
    found = scopes(*(file.read_text() for file in (ROOT / "examples").rglob("*.ib")))
    assert found and not [token for tokens in found for token in tokens if token[1].startswith("invalid")]


@pytest.mark.parametrize(
    ("line", "offered"),
    [("self", ["selftest"]), ("work", []), ("run --evi", ["--evidence"]), ("export scx", ["scxml"])],
)
def test_bash_completes(ironbird, line, offered):
    words = ["ironbird", *line.split()]
    call = f"COMP_WORDS=({' '.join(words)}); COMP_CWORD={len(words) - 1}; _ironbird ironbird {words[-1]} {words[-2]}"
    script = f'{ironbird("completions", "bash").stdout}\n{call}\necho "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash"], input=script, text=True).split() == offered


@pytest.mark.parametrize("shell", ["zsh", "fish", "powershell", "elvish"])
def test_other_shells_get_a_script(document, shell):
    assert "selftest" in document("completions", shell)["text"]


def test_the_grammar_as_a_document(document, grammar):
    assert json.loads(document("grammar")["text"]) == grammar
