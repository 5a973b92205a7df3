"""The command line: finds the suites, runs those asked for, and prints one table."""

import argparse
import importlib
import os
import pkgutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench import suites, table
from bench.harness import ROOT, Bench, Unavailable, WrongResult


def parse_arguments() -> argparse.Namespace:
    names = sorted(module.name for module in pkgutil.iter_modules(suites.__path__))
    parser = argparse.ArgumentParser(
        prog="scripts/bench",
        description="Time ironbird beside its peers, and print a Markdown table.",
        epilog="Exits with 1 if a side fails or gives a wrong result, not for a missed target.",
    )
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(names))
    parser.add_argument(
        "--peers",
        type=Path,
        metavar="DIR",
        help="a folder holding fmusim and reference-fmus/dist/fmi{2,3}/*.fmu",
    )
    parser.add_argument("--ironbird", type=Path, metavar="BINARY", help="time this, not a fresh release build")
    parser.add_argument("--quick", action="store_true", help="short runs that only show that the sides agree")
    arguments = parser.parse_args()
    for name in arguments.suites:
        if name not in names:
            parser.error(f"no suite is called {name}; there are {', '.join(names)}")
    if arguments.ironbird and not arguments.ironbird.is_file():
        parser.error(f"{arguments.ironbird} is not a file")
    if arguments.peers and not arguments.peers.is_dir():
        parser.error(f"{arguments.peers} is not a folder")
    arguments.suites = arguments.suites or names
    return arguments


def build_release() -> Path:
    build = subprocess.run(["cargo", "build", "--release", "--locked", "-p", "ironbird"], cwd=ROOT, check=False)
    if build.returncode != 0:
        sys.exit("the release build failed")
    return ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / "release" / "ironbird"


def run_suite(name: str, bench: Bench) -> bool:
    """Prints the suite's rows as they come, and says whether every result was right."""
    try:
        for row in importlib.import_module(f"{suites.__name__}.{name}").rows(bench):
            print(table.line(name, row, judged=not bench.quick), flush=True)
    except Unavailable as reason:
        print(table.remark(name, f"not measured: {reason}"), flush=True)
    except WrongResult as error:
        print(table.remark(name, "stopped: a side failed or gave a wrong result"), flush=True)
        print(f"{name}: {error}", file=sys.stderr)
        return False
    return True


def main() -> int:
    arguments = parse_arguments()
    ironbird = (arguments.ironbird or build_release()).resolve()
    peers = arguments.peers.resolve() if arguments.peers else None
    print(table.heading(arguments.quick), flush=True)
    right = True
    for name in arguments.suites:
        with tempfile.TemporaryDirectory(prefix="ironbird-bench-") as scratch:
            right &= run_suite(name, Bench(ironbird, peers, Path(scratch), arguments.quick))
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
