"""`python -m benchmarks.practice [SITE] [--marks]`: the practice page against its targets.

SITE is a built book. Each first Check is in a new Chromium with an empty cache, on localhost.
`--marks` instead compares the page's marks with `course check`'s, on every synthetic answer.
"""

import argparse
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright

from grader.assignments import built_in
from grader.pages.book import SITE
from grader.site.build import chromium
from tests.book.practice import both_judges
from tests.book.practice.serving import SUB_PATH, served

FIRST_CHECKS = 5
FIRST_SECONDS, LATER_SECONDS, MEGABYTES = 5, 1, 25  # the targets
CHAPTER = "notebooks/02-merging-by-hand.html"


@dataclass
class Time:
    """Seconds on the clock, and seconds of CPU in all of the browser's processes."""

    wall: float = 0
    cpu: float = 0


def browser_cpu_seconds() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "chrom" in process.name():
                total += sum(process.cpu_times()[:2])
    return total


@contextmanager
def timed(times: list[Time]) -> Iterator[None]:
    cpu, wall = browser_cpu_seconds(), time.perf_counter()
    yield
    times.append(Time(time.perf_counter() - wall, browser_cpu_seconds() - cpu))


@contextmanager
def new_page(address: str) -> Iterator[Page]:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page(base_url=address)
        page.set_default_timeout(300_000)
        yield page


def report(name: str, times: list[Time], target: float) -> None:
    for kind in ("wall", "cpu"):
        seconds = [getattr(one, kind) for one in times]
        within = sum(one <= target for one in seconds)
        print(
            f"{name}, {kind}: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s, "
            f"{within} of {len(seconds)} within {target} s"
        )


def first_check(page: Page, times: list[Time]) -> None:
    """From asking for the page to seeing the mark, for a student who pastes an answer at once."""
    code = "\n".join(exercise.source for exercise in built_in("linkage").code)
    with timed(times):
        page.goto("practice/index.html#function/agglomerate")
        page.get_by_role("textbox").press("ControlOrMeta+a")
        page.keyboard.insert_text(code)
        page.get_by_role("button", name="Check").click()
        # This looks at each frame. A locator would wait up to half a second between looks.
        page.wait_for_function("document.querySelector('.mark.right')?.checkVisibility()")


def later_checks(page: Page) -> None:
    """Each function's model solution, and the demo's right and wrong answers."""
    solutions = [
        both_judges.Answer(name, function, "", {e.id: e.source for e in built_in(name).code})
        for name, function in both_judges.FUNCTIONS
    ]
    right: list[Time] = []
    wrong: list[Time] = []
    for answer in [*solutions, *both_judges.demo_answers()]:
        both_judges.ask(page, action="prepare", function=answer.function)  # as opening it does
        times: list[Time] = []
        with timed(times):
            _, _, _, example = both_judges.mark_in_browser(page, answer)
        (wrong if example else right).extend(times)
    report("Later Check of a right answer", right, LATER_SECONDS)
    report("Later Check of a wrong answer", wrong, LATER_SECONDS)


def measure(site: Path) -> None:
    with served(site) as server:
        with new_page(server.address) as page:
            page.goto(CHAPTER, wait_until="networkidle")
            fetched = [path for path in server.requests if "/practice/" in path]
            print(f"Reading a chapter fetches {len(fetched)} files of the practice page")
        times: list[Time] = []
        for run in range(FIRST_CHECKS):
            server.requests.clear()
            with new_page(server.address) as page:
                first_check(page, times)
                if run == FIRST_CHECKS - 1:
                    paths = [site / path.removeprefix(SUB_PATH) for path in server.requests]
                    report("First Check", times, FIRST_SECONDS)
                    later_checks(page)
    folder = [path for path in (site / "practice").rglob("*") if path.is_file()]
    for name, files in [("Fetched for the first Check", paths), ("All of practice/", folder)]:
        size = sum(file.stat().st_size for file in files) / 1e6
        print(f"{name}: {size:.1f} MB, uncompressed (target: under {MEGABYTES})")


def compare_marks(site: Path) -> None:
    synthetic = [a for pair in both_judges.FUNCTIONS for a in both_judges.synthetic_answers(*pair)]
    answers = [*synthetic, *both_judges.demo_answers()]
    same_marks = same_texts = banned = 0
    times: list[Time] = []
    with served(site) as server, new_page(server.address) as page:
        page.goto("practice/index.html")
        both_judges.mark_in_browser(page, answers[0])
        for answer in answers:
            with timed(times):
                ours = both_judges.mark_in_browser(page, answer)
            if times[-1].wall > LATER_SECONDS:
                print(f"{answer.function} {answer.label}: {times[-1].wall:.2f} s", flush=True)
            theirs = both_judges.mark_by_course_check(answer)
            same_marks += ours[:2] == theirs[:2]
            same_texts += ours == theirs
            banned += "is not allowed" in theirs[2]
            if ours != theirs:
                print(f"{answer.function} {answer.label}:\n  {ours}\n  {theirs}", flush=True)
    print(f"Of {len(answers)} answers, {same_marks} get the same score and mistakes.")
    print(f"{same_texts} get the same text too. {banned} use a routine that is not allowed.")
    report("Check of a synthetic answer", times, LATER_SECONDS)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path, default=SITE)
    parser.add_argument("--marks", action="store_true")
    options = parser.parse_args()
    print(f"Load average at the start: {psutil.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")
    (compare_marks if options.marks else measure)(options.site)
