"""The workbench in Chromium: opening a run of a million cases, and zooming a trace of ten million samples."""

import contextlib
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page, Position, sync_playwright

from bench.harness import REPEATS, Bench, Unavailable, WrongResult, execute
from bench.suites.evidence import project
from bench.table import Row

PATIENCE_MS = 300_000
ZOOMS = 8
# The share of a lane's height that the signal's line takes, where it takes most.
TALLEST = """canvas => {
  const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const isLine = (x, y) => data[4 * (y * width + x) + 2] - data[4 * (y * width + x)] > 80;
  const column = (x) => [...Array(height).keys()].filter((y) => isLine(x, y)).length;
  return Math.max(...[...Array(width).keys()].map(column)) / height;
}"""


def rows(bench: Bench) -> Iterator[Row]:
    chromium = shutil.which("chromium")
    if not chromium:
        raise Unavailable("needs chromium")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(PATIENCE_MS)
        yield opening(bench, page)
        yield from zooming(bench, page)


@contextlib.contextmanager
def after_a_run(bench: Bench, page: Page, folder: Path) -> Iterator[None]:
    execute([bench.ironbird, "run", folder])
    with subprocess.Popen(
        [bench.ironbird, "serve", folder, "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            page.goto(server.stdout.readline().split()[-1])
            yield
        finally:
            server.terminate()


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def opening(bench: Bench, page: Page) -> Row:
    cases = bench.count(1_000_000, 100_000)

    def open_results() -> None:
        page.evaluate("location.hash = 'view=results'")
        page.get_by_text(f"of {cases:,}").wait_for()

    def once() -> float:
        page.evaluate("location.hash = ''")
        page.reload()
        page.get_by_role("heading", name="Steps").wait_for()
        return seconds(open_results)

    with after_a_run(bench, page, project(bench, cases)):
        least = min(once() for _ in range(bench.count(REPEATS, 1)))
    return Row(f"opening a run of {cases:,} cases", f"{least:.2f} s", target="under 1 s", met=least < 1)


def zooming(bench: Bench, page: Page) -> Iterator[Row]:
    ticks, folder = bench.count(10_000_000, 1_000_000), bench.scratch / "spike"
    folder.mkdir()
    (folder / "spike.ib").write_text(
        f"system S {{ tick 1 ms; output spike: real; spike = if time == {ticks // 2} ms then 5 else 0 }}\n"
        f'scenario "Long" {{ run {ticks} ticks; check spike == 0 }}\n',
        encoding="utf-8",
    )
    with after_a_run(bench, page, folder):
        page.get_by_role("link", name="Results").click()
        page.get_by_role("button", name="Plot").click()
        loading = seconds(page.locator(".plot[data-to]").wait_for)
        lane = page.locator(".lane canvas")
        zooms: list[float] = []
        zoom = page.get_by_role("button", name="Zoom in")
        # The plot's margins are unequal, so its middle is right of the canvas's.
        middle: Position = {"x": lane.evaluate("canvas => canvas.clientWidth") / 2 + 30, "y": 20}
        for _ in range(ZOOMS):
            if lane.evaluate(TALLEST) < 0.5:
                raise WrongResult(f"the spike was lost after {len(zooms)} zooms")
            lane.hover(position=middle)
            zooms.append(seconds(lambda: zoom.dispatch_event("click")))
    yield Row(f"tracing and plotting {ticks:,} samples", f"{loading:.1f} s")
    yield Row(f"the slowest of {ZOOMS} zooms, each with its spike of one tick", f"{max(zooms):.2f} s")
