"""`course collect`: from a download to submitted/.

The download is unpacked, each submission is matched to a student, and every attempt is stored.
The latest attempt of each student is then put in use, which copies it to submitted/.
"""

import re
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from enum import Enum, auto
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from grader.course import attempts
from grader.course.attempts import TIMESTAMP, Attempt, Log, label_of
from grader.course.deadlines import load_deadlines
from grader.course.download_notes import download_notes
from grader.course.folder import Course
from grader.course.releases import load_releases, release_ids
from grader.course.results import digest
from grader.course.roster import Roster, load_roster
from grader.course.staging import Staging
from grader.course.worksheet import clock_time_in_zone
from grader.errors import CourseError
from grader.grading.intake.files import MOST_BYTES
from grader.lms import matching
from grader.lms.adapter import Adapter, Context, Options, Remarks, Submission, Worksheet
from grader.lms.archive import open_download
from grader.lms.download import submissions_in, unpack
from grader.lms.matching import NOBODY, Unmatched
from grader.lms.registry import adapters
from grader.workflow import Progress, no_progress
from grader.workflow.roster import whole_roster


class Arrival(Enum):
    """How a student's work in the download compares with the attempt that was in use."""

    NEW = auto()
    NEWER = auto()
    UNCHANGED = auto()
    OLDER = auto()


@dataclass(frozen=True)
class Collected:
    """What came of a download. The lists and sets of text hold students' IDs, unless noted."""

    arrivals: Mapping[Arrival, list[str]]
    without_work: set[str]
    dropped: set[str]  # whose work was collected, but will not be graded
    passed_over: list[str]  # the keys that --match gave to nobody
    skipped_drafts: list[str]
    remarks: list[Remarks]
    held: Mapping[str, list[str]]  # by the reason why their marks will not be final
    unmatched: list[Unmatched]
    ids_in_notebooks: Mapping[Submission, str]  # of the unmatched work

    @property
    def is_settled(self) -> bool:
        return not self.unmatched and not self.held

    @property
    def has_failed(self) -> bool:
        """Whether there was work, but none of it could be matched."""
        return bool(self.unmatched) and not any(self.arrivals.values())


def collect(
    course: Course,
    name: str,
    download: Path,
    *,
    worksheet: Path | None = None,
    matches: Mapping[str, str] | None = None,
    on_time: bool = False,
    use: bool = False,
    drafts: Literal["grade", "skip"] | None = None,
    progress: Progress = no_progress,
) -> Collected:
    """Bring in the whole download or, after an error, none of it.

    `matches` gives a student, or "none", for the keys of some submissions. `on_time` says that
    work with no time was not late. `use` puts this download's work in use, even if it is older.
    """
    load_releases(course, name)  # refuses if there is none
    if (course.root / "submitted").resolve().is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds the course itself. Name the download's zip or folder.")
    with course.locked(), TemporaryDirectory(prefix=".unpacked-", dir=course.root) as scratch:
        roster, log = whole_roster(course), attempts.load_log(course, name)
        context = Context(course, name, roster, Options(worksheet=worksheet))
        has_class_list = bool(load_roster(course).students)
        with open_download(download) as files:
            found = submissions_in(files, name, roster if has_class_list else None)
            show_progress = partial(progress, title="Unpacking", total=len(found))
            found = unpack(download, found, Path(scratch), show_progress)
        _check_assignment(course, name, download, found)
        admits_new_students = not has_class_list and all(s.is_named_by_hand for s in found)
        if not roster.students and not admits_new_students:
            raise CourseError("To match this download, give the class list: course roster FILE")

        modified = download.stat().st_mtime
        contents = digest(sorted([s.key, attempts.digest_of_files(s.files)] for s in found))
        saved = log.downloads.setdefault(contents, modified)  # a copy is as old as the original
        worksheets = _worksheets(context, found)
        found = _described(found, worksheets, downloaded=time.time() if use else modified)

        matching.record_manual_matches(matches or {}, found, roster, log)
        matching.forget_unmatched(found, log)
        matched, unmatched = matching.match(found, roster, log, admits_new_students)
        for each in unmatched:  # their marks wait, lest an older attempt pass for the last
            students = each.candidates or _students_mentioned(each.submission, roster)
            log.unmatched[each.submission.label] = sorted(students)

        arrivals: dict[Arrival, list[str]] = {arrival: [] for arrival in Arrival}
        with Staging() as staging:
            store = AttemptStore(course, name, log, staging)
            store.withdraw_reassigned(matched, unmatched)
            for adapter, sheet in worksheets.items():
                senders = {s: work.sender for s, work in matched.items() if work.adapter is adapter}
                sheet.record(log, senders, staging)
            if drafts:
                log.takes_drafts = drafts == "grade"
            skipped = store.withdraw_drafts(matched) if drafts == "skip" else []
            matched = {student: work for student, work in matched.items() if student not in skipped}
            has_clocks = any(work.clock for work in matched.values())
            zone = load_deadlines(course).zone if has_clocks else ""
            for student, work in matched.items():
                attempt = _attempt(work, saved, on_time, zone)
                arrivals[store.add(student, attempt, work.files, use)].append(student)
            attempts.save_log(course, name, log, staging)

        submitters = set(course.submitters(name, roster.students))
        return Collected(
            arrivals=arrivals,
            without_work=set(roster.students) - roster.dropped - submitters,
            dropped=roster.dropped.intersection(matched),
            passed_over=[work.key for work in found if log.matches.get(work.label) == NOBODY],
            skipped_drafts=skipped,
            remarks=[
                each.remarks(context, _from(each, found), matched, log) for each in adapters()
            ],
            held=_held_by_reason(context, log),
            unmatched=unmatched,
            ids_in_notebooks={u.submission: _id_in_notebook(u.submission) for u in unmatched},
        )


@dataclass(frozen=True)
class AttemptStore:
    """Changes an assignment's log, and stages the changes to files that go with that."""

    course: Course
    name: str
    log: Log
    staging: Staging

    def add(self, student: str, attempt: Attempt, files: Mapping[str, Path], use: bool) -> Arrival:
        """Store the attempt, and put it in use if it is the latest or `use` is given."""
        history, current = self.log.attempts.setdefault(student, []), self.log.current(student)
        attempt = _without_borrowed_time(attempt, history)
        digests = [earlier.digest for earlier in history]
        if attempt.digest in digests:
            index = digests.index(attempt.digest)
            # An attempt that was seen before is news only if the LMS has gone back to it.
            last = self.log.latest(student, attempt.system)
            is_news = (
                last is not None and last.digest != attempt.digest and attempt.is_as_recent_as(last)
            )
            known_time = history[index].time
        else:
            index, is_news, known_time = len(history), True, None
            folder = attempts.attempts_folder(self.course, self.name) / student / str(index + 1)
            attempts.copy_files(files, self.staging.new(folder))
            history.append(attempt)
        history[index] = history[index].merged_with(attempt)

        is_in_use = self.log.in_use.get(student) == index
        if current is None:
            arrival = Arrival.NEW
        elif is_in_use:
            arrival = Arrival.UNCHANGED
        elif use or (is_news and attempt.is_as_recent_as(current)):
            arrival = Arrival.NEWER
        else:
            return Arrival.OLDER
        self._put_in_use(student, index, known_time)
        return arrival

    def withdraw_reassigned(
        self, matched: Mapping[str, Submission], unmatched: list[Unmatched]
    ) -> None:
        """Take work from a student if it is now matched to another, or may be a group's."""
        groups = (each.submission for each in unmatched if each.submission.may_be_group)
        owners = {work.label: NOBODY for work in groups} | self.log.matches
        owners |= {work.label: student for student, work in matched.items()}
        for student, history in self.log.attempts.items():
            for index, old in enumerate(history):
                if owners.get(label_of(old.system, old.key, old.digest), student) == student:
                    continue
                history[index] = replace(old, system="", key="", serial=None, saved=0, address="")
                if self.log.in_use.get(student) == index:
                    self._take_out_of_use(student)

    def withdraw_drafts(self, matched: Mapping[str, Submission]) -> list[str]:
        """Return whose submissions are drafts, and take their work from that LMS out of use."""
        drafts = []
        for student, work in matched.items():
            report, current = self.log.reports.get(student), self.log.current(student)
            if report and report.is_draft and work.adapter.writes_reports:
                drafts.append(student)
                if current and current.system == work.adapter.name:
                    self._take_out_of_use(student)
        return drafts

    def _put_in_use(self, student: str, index: int, known_time: float | None) -> None:
        """Copy an attempt to submitted/ with its time. What was mended there by hand stays."""
        folder = self.course.folder("submitted", student, self.name)
        if self.log.in_use.get(student) != index or not folder.exists():
            self.log.in_use[student] = index
            attempts.put_in_use(self.course, self.name, student, self.log, self.staging)
        handed_in = self.log.attempts[student][index].time
        is_stamped = (self.staging.pending(folder) / TIMESTAMP).exists()
        if handed_in and (handed_in != known_time or not is_stamped):
            moment = datetime.fromtimestamp(handed_in, UTC)
            attempts.write_timestamp(self.course, self.name, student, moment, self.staging)

    def _take_out_of_use(self, student: str) -> None:
        attempts.take_out_of_use(self.course, self.name, student, self.log, self.staging)
        del self.log.in_use[student]


def _attempt(submission: Submission, saved: float, on_time: bool, zone: str) -> Attempt:
    """The log's record of a submission, in a download that was `saved` at that time."""
    moment = (
        clock_time_in_zone(submission.clock, zone) if submission.clock and zone else submission.time
    )
    handed_in = moment.timestamp() if moment else None
    return Attempt(
        digest=attempts.digest_of_files(submission.files),
        system=submission.adapter.name,
        key=submission.key,
        saved=saved,
        collected=time.time(),
        serial=submission.serial or submission.clock or handed_in,
        time=handed_in,
        late=submission.late,
        address=submission.address,
        clock=submission.clock,
        name=submission.name,
        on_time=on_time,
        is_whole=not submission.faults,
    )


def _without_borrowed_time(attempt: Attempt, history: list[Attempt]) -> Attempt:
    """Drop a clock time that other files have already: the worksheet was about those."""
    others = [old.serial for old in history if old.digest != attempt.digest and old.is_whole]
    if attempt.clock and attempt.serial in others:
        return replace(attempt, serial=None, time=None, clock=None)
    return attempt


def _from(adapter: Adapter, submissions: list[Submission]) -> list[Submission]:
    return [submission for submission in submissions if submission.adapter is adapter]


def _worksheets(context: Context, submissions: list[Submission]) -> dict[Adapter, Worksheet]:
    found = {}
    for adapter in adapters():
        senders = [submission.sender for submission in _from(adapter, submissions)]
        if worksheet := adapter.read_worksheet(context, senders):
            found[adapter] = worksheet
    return found


def _described(
    submissions: list[Submission], worksheets: Mapping[Adapter, Worksheet], downloaded: float
) -> list[Submission]:
    """The submissions, with what their LMSs' worksheets add."""
    described = []
    for submission in submissions:
        worksheet = worksheets.get(submission.adapter)
        described += worksheet.describe(submission, downloaded) if worksheet else [submission]
    return described


def _held_by_reason(context: Context, log: Log) -> dict[str, list[str]]:
    """Who will need attention, apart from those whose work may be among the unmatched."""
    roster = context.roster
    waiting_for_match = {student for students in log.unmatched.values() for student in students}
    students = (roster.students.keys() | log.in_use) - roster.dropped - waiting_for_match
    held = defaultdict(list)
    for student in sorted(students):
        for reason in download_notes(context.course, context.name, log, student):
            held[reason].append(student)
    return dict(held)


def _check_assignment(course: Course, name: str, download: Path, found: list[Submission]) -> None:
    """Refuse an empty download, and another assignment's, which would replace everybody's work."""
    if not found:
        raise CourseError(f"{download} holds no files.")
    mentions = {folder.name: 0 for folder in course.releases(name).parent.iterdir()}
    for text in map(_notebook_text, found):
        for assignment in mentions:
            mentions[assignment] += bool(release_ids(assignment, [text]))
    likeliest = max(mentions, key=mentions.__getitem__)
    if mentions[likeliest] > mentions[name]:
        raise CourseError(f"{download} is work on {likeliest}, not {name}. Nothing was collected.")


def _students_mentioned(submission: Submission, roster: Roster) -> set[str]:
    """Whose ID is typed in the work, or whose ID or name is part of a name like `s1 scan.pdf`."""
    students = roster.with_id(_id_in_notebook(submission))
    if submission.is_named_by_hand:
        words = re.findall(r"[^\W_]+", submission.key)[:20]
        for start, word in enumerate(words):
            if not re.fullmatch(r"\d\d?", word):  # not a page's number or a copy's
                students |= roster.with_id(word)
            for end in range(start + 1, len(words) + 1):
                students |= roster.with_name(" ".join(words[start:end]))
    return students


def _id_in_notebook(submission: Submission) -> str:
    match = re.search(r"""STUDENT_ID = \\?["']([^"'\\]{1,100})""", _notebook_text(submission))
    return match[1] if match else ""


def _notebook_text(submission: Submission) -> str:
    """The JSON of the submission's first few notebooks."""
    notebooks = [path for name, path in submission.files.items() if ".ipynb" in name.lower()]
    small = (path for path in notebooks[:5] if path.stat().st_size <= MOST_BYTES)
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in small)
