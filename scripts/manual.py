"""Runs the fenced blocks of Markdown pages, in order, each page in a folder of its own.

    ```ib              a project, which `check` must accept; if it has cases, `run` must pass
    ```LANG file=NAME  is saved for later blocks, or with `append` added to that file
    ```sh              commands for `bash -e`; the folder that they leave is kept, and `examples/` is there if named
    ```console         lines `$ COMMAND`, each with output that it must print
    ```text            output that the block before must have printed

`exit=N` after the language gives the exit code of `run`, or of the last command. In output, `...` stands for anything,
and any spacing for any other. Comments, which a reader does not see, do the rest:

    <!-- not run: REASON -->   excuses the next block
    <!-- within                gives the text around the next block, which takes the place of the line `...`
    <!-- sh                    runs commands; $EXAMPLES and $TESTS are those folders of the checkout

The last two end with a line `-->`.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PIECE = re.compile(
    r"^ *(?:<!-- not run: (?P<reason>[^\n]+) -->"
    r"|<!-- (?P<kind>sh|within)\n(?P<hidden>.*?)^ *-->"
    r"|```(?P<info>[^\n]*)\n(?P<text>.*?)^ *```)$",
    re.MULTILINE | re.DOTALL,
)


class Mismatch(Exception):
    """A block does not do what its page says."""


def expect_output(output: str, shown: str) -> None:
    pieces = [re.escape(" ".join(piece.split())) for piece in shown.split("...")]
    if not re.search(".*?".join(pieces), " ".join(output.split())):
        raise Mismatch(f"the output is not as shown, but:\n{output}")


class Reader:
    """Does as a page says, in one folder."""

    def __init__(self, binary: Path, scratch: Path) -> None:
        self.folder, self.scratch, self.output = scratch / "page", scratch, ""
        self.folder.mkdir()
        (scratch / "ironbird").symlink_to(binary)
        path = os.pathsep.join([str(scratch), str(Path(sys.executable).parent), os.environ["PATH"]])
        self.variables = os.environ | {"PATH": path, "EXAMPLES": str(ROOT / "examples"), "TESTS": str(ROOT / "tests")}

    def shell(self, commands: str, exit_code: int = 0) -> str:
        if "examples/" in commands and not (self.folder / "examples").exists():
            shutil.copytree(ROOT / "examples", self.folder / "examples", ignore=shutil.ignore_patterns(".ironbird"))
        # An exit code that is expected must come from the last command.
        *earlier, last = commands.strip().split("\n")
        script = "\n".join([*earlier, f"touch '{self.scratch}/last'", last]) if exit_code else commands
        (self.scratch / "last").unlink(missing_ok=True)
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", f"exec 2>&1; trap \"pwd > '{self.scratch}/folder'\" EXIT\n{script}"],
            cwd=self.folder,
            env=self.variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            timeout=600,
            check=False,
        )
        if done.returncode != exit_code or (exit_code and not (self.scratch / "last").exists()):
            raise Mismatch(f"`{commands.strip()}` exits with {done.returncode}, not {exit_code}:\n{done.stdout}")
        self.folder, self.output = Path((self.scratch / "folder").read_text().rstrip("\n")), done.stdout
        return done.stdout

    def console(self, text: str, exit_code: int) -> None:
        before, *exchanges = re.split(r"^\$ ", text, flags=re.MULTILINE)
        if before or not exchanges:
            raise Mismatch("a console block starts with `$ COMMAND`")
        for number, exchange in enumerate(exchanges, 1):
            command, shown = exchange.split("\n", 1)
            expect_output(self.shell(command, exit_code if number == len(exchanges) else 0), shown)

    def project(self, text: str, exit_code: int) -> None:
        (self.folder / "example.ib").write_text(text, encoding="utf-8")
        self.shell("ironbird check example.ib", 2 if exit_code == 2 else 0)
        if exit_code != 2 and json.loads(self.shell("ironbird list example.ib --json 2>/dev/null"))["cases"]:
            self.shell("ironbird run example.ib --no-history", exit_code)
        (self.folder / "example.ib").unlink()

    def save(self, name: str, text: str, append: bool) -> None:
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("a" if append else "w", encoding="utf-8") as out:
            out.write(text)

    def block(self, info: str, text: str, rest_of_page: str) -> None:
        language, *words = info.split() or [""]
        options = dict(word.partition("=")[::2] for word in words)
        exit_code = int(options.get("exit", 0))
        if unknown := options.keys() - {"exit", "file", "append"}:
            raise Mismatch(f"a block takes no {unknown}")
        if name := options.get("file"):
            self.save(name, text, "append" in options)
            if not any(piece["hidden"] or piece["text"] for piece in PIECE.finditer(rest_of_page)):
                raise Mismatch(f"nothing comes after `{name}` that could use it")
        elif language == "ib":
            self.project(text, exit_code)
        elif language == "sh":
            self.shell(text, exit_code)
        elif language == "console":
            self.console(text, exit_code)
        elif language == "text":
            expect_output(self.output, text)
        else:
            raise Mismatch("this block is neither run nor excused; see scripts/manual.py")


def problem(binary: Path, page: Path) -> str | None:
    """The first block that does not do what the page says."""
    source = page.read_text(encoding="utf-8")
    with tempfile.TemporaryDirectory() as scratch:
        reader, excused, around = Reader(binary, Path(scratch)), False, "...\n"
        for piece in PIECE.finditer(source):
            try:
                if piece["reason"]:
                    excused = True
                elif piece["kind"] == "within":
                    around = piece["hidden"]
                elif piece["kind"] == "sh":
                    reader.shell(piece["hidden"])
                else:
                    before, after = re.split(r"^ *\.\.\.\n", around, maxsplit=1, flags=re.MULTILINE)
                    if not excused:
                        text = before + textwrap.dedent(piece["text"]) + after
                        reader.block(piece["info"], text, source[piece.end() :])
                    excused, around = False, "...\n"
            except Mismatch as mismatch:
                line = source.count("\n", 0, piece.start()) + 1
                return f"{page}:{line}: {mismatch}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("pages", type=Path, nargs="+", metavar="PAGE")
    arguments = parser.parse_args()
    problems = [found for page in arguments.pages if (found := problem(arguments.binary.resolve(), page))]
    print(*problems, f"{len(arguments.pages) - len(problems)} pages hold, {len(problems)} do not", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
