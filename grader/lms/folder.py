"""The adapter for work that came through no LMS: files and folders that are named for students."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from pathlib import PurePosixPath

from grader.course.attempts import FOLDER, TIMESTAMP
from grader.course.roster import Roster
from grader.lms.adapter import Adapter, Claim, KeyKind, Submission, by_unique_name
from grader.lms.archive import DownloadedFile, is_junk, is_notebook
from grader.lms.matching import by_ids, by_name
from grader.lms.times import zoned_time

Sources = Mapping[str, DownloadedFile]


def by_whole_file_name(submission: Submission, roster: Roster) -> set[str]:
    return roster.with_id(submission.key)


class Folder(Adapter):
    """Each file or folder at the top is a submission. nbgrader's `submitted/` is read too."""

    name = FOLDER
    key_kind = KeyKind.FILE_NAME
    rules = (by_whole_file_name, by_ids, by_name)

    def claim(self, files: list[DownloadedFile], assignment: str) -> Claim:
        by_top = defaultdict(list)
        for file in files:
            top, _, below = file.path.partition("/")
            if is_notebook(file.path) or not is_junk(file.path):
                by_top[top].append((below or top, file))
        submissions = [
            self._submission(top, by_unique_name(named), assignment)
            for top, named in by_top.items()
        ]
        return submissions, []

    def _submission(self, top: str, sources: Sources, assignment: str) -> Submission:
        is_file = list(sources) == [top]
        student = _student_in(PurePosixPath(top).stem if is_file else top, assignment)
        time = None
        if TIMESTAMP not in sources and any(n.startswith(f"{assignment}/") for n in sources):
            sources, time = _from_nbgrader(sources, assignment)
        return Submission(self, top, student, ids=(student,), sources=sources, time=time)


def _student_in(stem: str, assignment: str) -> str:
    """What is left of a file's name without the assignment's name and a copy's "(1)".

    In "linkage-2" and "linkage 2", as browsers and systems name a copy, the number is no ID.
    """
    title = re.escape(assignment)
    at_start, at_end = rf"^{title}([ -]\d\d?$|[ _.-]+|$)", rf"[ _.-]+{title}$"
    original = re.sub(r" ?\(\d+\)$", "", stem)
    return re.sub(f"{at_start}|{at_end}", "", original, flags=re.IGNORECASE)


def _from_nbgrader(sources: Sources, assignment: str) -> tuple[Sources, datetime | None]:
    """A student's files without those of other assignments, and the time of handing in.

    nbgrader has a folder for each assignment, with its notebook or the exchange's time in it.
    """
    paths = (name.partition("/") for name in sources)
    assignments = {top for top, _, below in paths if below in (TIMESTAMP, f"{top}.ipynb")}
    others = assignments - {assignment}
    own, time = [], None
    for name, file in sources.items():
        if name == f"{assignment}/{TIMESTAMP}" and not file.fault and file.size < 1000:
            time = _exchange_time(file)
        elif name.partition("/")[0] not in others:
            own.append((name.removeprefix(f"{assignment}/"), file))
    return by_unique_name(own), time


def _exchange_time(stamp: DownloadedFile) -> datetime | None:
    try:
        return zoned_time(stamp.read().decode())
    except Exception:  # however it is damaged, the time is then not known
        return None
