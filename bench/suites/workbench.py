"""The workbench: its API on a small project and a large one, a run of a million cases, and ten million samples."""

import contextlib
import http.client
import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Page, sync_playwright

from bench.harness import REPEATS, ROOT, Bench, Unavailable, WrongResult, execute
from bench.suites.evidence import project
from bench.table import Row

PATIENCE_MS = 300_000
ZOOMS = 20
TALLEST = (ROOT / "tests" / "workbench" / "tallest.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Server:
    url: str
    origin: str
    token: str

    def ask(self, method: str, route: str, body: object = None) -> Any:
        with contextlib.closing(http.client.HTTPConnection(urlsplit(self.origin).netloc)) as connection:
            sent = None if body is None else json.dumps(body)
            connection.request(method, f"/api/{route}", sent, {"Authorization": f"Bearer {self.token}"})
            response = connection.getresponse()
            data = response.read()
        if response.status >= 400:
            raise WrongResult(f"{method} {route} was refused: {data[:400]!r}")
        return data


def rows(bench: Bench) -> Iterator[Row]:
    yield from calls(bench)
    chromium = shutil.which("chromium")
    if not chromium:
        raise Unavailable("needs chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE_MS)
        yield from opening(bench, page)
        yield from zooming(bench, page)


@contextlib.contextmanager
def after_a_run(bench: Bench, folder: Path) -> Iterator[Server]:
    execute([bench.ironbird, "run", folder])
    command = [str(bench.ironbird), "serve", str(folder), "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            started = json.loads("".join(iter(process.stdout.readline, "}\n")) + "}")
            yield Server(started["url"], started["origin"], started["token"])
        finally:
            process.terminate()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def large_project(bench: Bench, parts: int, files: int) -> Path:
    """A chain of lags, with twenty scenarios in each file."""
    folder = bench.scratch / "large"
    folder.mkdir()
    stages = "".join(f"  part p{n}: FirstOrder(tau = 50 ms)\n  p{n}.u = p{n - 1}.y\n" for n in range(1, parts))
    system = f"system Chain {{\n  tick 10 ms\n  part p0: Gain(k = 1)\n{stages}}}\n"
    (folder / "chain.ib").write_text(system + 'requirement "R" { always(p1.y >= 0) }\n', encoding="utf-8")
    for file in range(files):
        numbers = range(20 * file, 20 * file + 20)
        steps = 'scenario "S{0}" {{\n  verifies "R"\n  set p0.u = {0}\n  run 1 s\n  check p1.y <= {0}\n}}\n'
        (folder / f"tests-{file}.ib").write_text("".join(map(steps.format, numbers)), encoding="utf-8")
    return folder


def call_times(bench: Bench, folder: Path) -> dict[str, float]:
    with after_a_run(bench, folder) as server:
        described = json.loads(server.ask("GET", "project"))
        file, scenario = described["files"][0], described["scenarios"][0]["name"]
        drafts = {"drafts": [{"path": file["path"], "text": file["text"], "base": file["hash"]}]}
        requests: dict[str, tuple[str, str, object]] = {
            "the status": ("GET", "status", None),
            "an edit: compiling and outlining": ("POST", "project", drafts),
            "checking": ("POST", "check", {}),
            "a preview": ("POST", "preview?format=packed", {"scenario": scenario}),
            "the history": ("GET", "history", None),
            "a page of cases": ("GET", "history/1/cases?limit=25", None),
            "a case's trace": ("GET", "history/1/cases/0/trace?format=packed", None),
            "the matrix": ("GET", "history/1/matrix", None),
            "the evidence pack": ("GET", "history/1/files/pack.zip", None),
            "saving": ("PUT", "files", drafts),
        }

        def least(request: tuple[str, str, object]) -> float:
            return min(seconds(lambda: server.ask(*request)) for _ in range(bench.count(REPEATS, 1)))

        return {name: least(request) for name, request in requests.items()}


def calls(bench: Bench) -> Iterator[Row]:
    lag = shutil.copytree(ROOT / "examples" / "lag", bench.scratch / "lag", ignore=shutil.ignore_patterns(".*"))
    parts, files = bench.count(1000, 100), bench.count(100, 5)
    small, large = call_times(bench, lag), call_times(bench, large_project(bench, parts, files))
    yield Row("the API", f"on examples/lag; on {parts:,} parts with {20 * files:,} scenarios")
    for name, time_taken in small.items():
        yield Row(name, f"{time_taken * 1e3:,.1f} ms; {large[name] * 1e3:,.1f} ms")


def opening(bench: Bench, page: Page) -> Iterator[Row]:
    cases = bench.count(1_000_000, 100_000)

    def open_results() -> None:
        page.evaluate("location.hash = 'view=results'")
        page.get_by_text(f"of {cases:,}").wait_for()

    def once() -> float:
        page.evaluate("location.hash = ''")
        page.reload()
        page.get_by_role("heading", name="Steps").wait_for()
        return seconds(open_results)

    def search() -> None:
        found = json.loads(server.ask("GET", f"history/1/cases?name=+{cases}]"))["cases"]
        if [case["index"] for case in found] != [cases - 1]:
            raise WrongResult("the search did not find the last case alone")

    with after_a_run(bench, project(bench, cases)) as server:
        page.goto(server.url)
        least = min(once() for _ in range(bench.count(REPEATS, 1)))
        yield Row(f"opening a run of {cases:,} cases", f"{least:.2f} s", target="under 1 s", met=least < 1)
        yield Row("finding the last of them by name", f"{seconds(search):.2f} s")


def zooming(bench: Bench, page: Page) -> Iterator[Row]:
    ticks, folder = bench.count(10_000_000, 1_000_000), bench.scratch / "spike"
    folder.mkdir()
    (folder / "spike.ib").write_text(
        f"system S {{ tick 1 ms; output spike: real; spike = if time == {ticks // 3} ms then 5 else 0 }}\n"
        f'scenario "Long" {{ run {ticks} ticks; check spike == 0 }}\n',
        encoding="utf-8",
    )

    def plot() -> None:
        page.get_by_role("button", name="Plot").click()
        page.locator(".plot[data-to]").wait_for()

    with after_a_run(bench, folder) as server:
        page.goto(server.url)
        page.get_by_role("link", name="Results").click()
        page.get_by_role("button", name="Plot").wait_for()
        loading, lanes = seconds(plot), page.locator(".lanes")
        for key in "Home", "]":
            lanes.press(key)
        zooms: list[float] = []
        for _ in range(ZOOMS):
            if lanes.locator(".lane canvas").evaluate(TALLEST) < 0.5:
                raise WrongResult(f"the spike was lost after {len(zooms)} zooms")
            zooms.append(seconds(lambda: lanes.press("+")))
    yield Row(f"tracing and plotting {ticks:,} samples", f"{loading:.1f} s")
    yield Row(f"the slowest of {ZOOMS} zooms, each with its spike of one tick", f"{max(zooms):.2f} s")
