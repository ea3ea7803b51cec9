"""Answers the practice page's requests. Each request and each reply is JSON."""

import gc
import json
import warnings
from base64 import b64decode
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

from grader.errors import CourseError
from grader.practice.listing import Listing
from grader.practice.program import Notify
from grader.practice.running import Session
from grader.sandbox.libraries import preload_library

SLOW_PARTS = {
    "scipy": ["scipy.spatial", "scipy.sparse.csgraph"],
    "matplotlib": ["matplotlib.pyplot"],
}
SCRATCH_SECONDS = 30
SCRATCH_IMPORTS = "import numpy as np\nimport lecture_lib as ll\nfrom lecture_lib import datasets"


class Page:
    """The Python side of one page. `listings` is JSON, and `notify` reports on slow requests.

    A request imports only what it needs, because a browser takes long over each import.
    """

    def __init__(self, listings: str, notify: Notify) -> None:
        self._listings = [Listing(**fields) for fields in json.loads(listings)]
        self._notify = notify
        self._scratch_pad = Session(graded=False, seconds=SCRATCH_SECONDS)
        self._scratch_setup: list[str] | None = None
        self._cells_to_run: dict[str, str] = {}

    def respond(self, request: str) -> str:
        """The reply to `{"action": a method's name, **its arguments}`.

        A reply's `needs` names libraries to load before asking again. If it has a `refusal`, that
        sentence tells the student why nothing could be done.
        """
        arguments = json.loads(request)
        action = getattr(self, arguments.pop("action"))
        try:
            with warnings.catch_warnings(action="ignore"):
                return json.dumps(action(**arguments))
        except CourseError as error:
            return json.dumps({"refusal": str(error)})

    def prepare(self, function: str) -> dict[str, Any]:
        """Import all that a check needs, while the student is still writing."""
        from grader.practice import functions  # noqa: F401

        self._listing_of(function).assignment([function])
        return {}

    def preload(self, libraries: list[str]) -> dict[str, Any]:
        """Import libraries that have just been downloaded, which is too slow for a time limit."""
        for module in (module for name in libraries for module in SLOW_PARTS.get(name, [name])):
            with suppress(Exception):  # the student's own import will report it
                preload_library(module)
        return {}

    def run(self, function: str, drafts: dict[str, str]) -> dict[str, Any]:
        from grader.practice.functions import run_examples

        return run_examples(self._listing_of(function), function, drafts)

    def check(self, function: str, drafts: dict[str, str]) -> dict[str, Any]:
        from grader.practice.functions import check_draft

        checked = check_draft(self._listing_of(function), function, drafts, self._notify)
        _spare_survivors()
        return checked

    def notebook(self, filename: str, base64: str) -> dict[str, Any]:
        from grader.practice.functions import check_notebook

        return check_notebook(self._listings, filename, b64decode(base64), self._notify)

    def draw(self, problem: str, number: int) -> dict[str, Any]:
        from grader.practice.pencil import question_data

        return question_data(self._listing_of(problem).assignment([problem]).pencil[0], number)

    def mark(self, problem: str, number: int, answers: dict[str, str]) -> dict[str, Any]:
        from grader.practice.pencil import marked_data

        return marked_data(self._listing_of(problem).assignment([problem]), number, answers)

    def scratch(self, code: str, setup: list[str]) -> dict[str, Any]:
        """Run code in the scratch pad. Whenever the `setup` cells change, it starts afresh.

        One of those that fails is passed over, since it may be an unfinished draft. If it failed
        for want of a library, that is asked for once the code misses a name.
        """
        if setup != self._scratch_setup:
            self._scratch_pad = Session(graded=False, seconds=SCRATCH_SECONDS)
            self._scratch_setup = setup
            cells = enumerate([SCRATCH_IMPORTS, *setup])
            self._cells_to_run = {f"set-up cell {number}": cell for number, cell in cells}
        missing = self._run_setup()
        run = self._scratch_pad.run({"your code": code})
        return asdict(replace(run, needs=missing) if "NameError" in run.error else run)

    def _run_setup(self) -> list[str]:
        """Run the set-up cells. Keep any that lack a library, and return those libraries."""
        cells = self._cells_to_run
        needs = {name: self._scratch_pad.run({name: cell}).needs for name, cell in cells.items()}
        self._cells_to_run = {name: cell for name, cell in cells.items() if needs[name]}
        return sorted(set().union(*needs.values()))

    def _listing_of(self, exercise: str) -> Listing:
        return next(one for one in self._listings if exercise in one.pencil or exercise in one.code)


def _spare_survivors() -> None:
    """Collect the garbage, and leave all that remains out of later searches for it.

    That is mostly the judge's caches. To search those would stall a later check for half a second.
    """
    gc.collect()
    gc.freeze()
