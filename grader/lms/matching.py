"""Find the student whose each submission is.

A rule returns everyone whose it could be. Work is matched only if that is a single student, and
otherwise waits for the instructor's `--match KEY=ID`.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace

from grader.course.attempts import NOT_COLLECTED, Log, label_of
from grader.course.roster import Roster, id_fault
from grader.errors import CourseError
from grader.lms.adapter import KeyKind, Submission
from grader.lms.archive import is_notebook

NOBODY = ""  # in `Log.matches`, for work that `--match KEY=none` passes over


@dataclass(frozen=True)
class Unmatched:
    """A submission that waits for the instructor, and the students whose it may be."""

    submission: Submission
    candidates: set[str]


def by_ids(submission: Submission, roster: Roster) -> set[str]:
    """The students whom all the known IDs fit. If two IDs disagree, it could be either."""
    fitting = [students for students in map(roster.with_id, submission.ids) if students]
    if not fitting:
        return set()
    return set.intersection(*fitting) or set.union(*fitting)


def by_name(submission: Submission, roster: Roster) -> set[str]:
    """The students with this whole name."""
    return roster.with_name(submission.name)


def by_name_unless_email_differs(submission: Submission, roster: Roster) -> set[str]:
    """The students with this whole name. It follows `by_ids`, so an address did not fit them."""
    named = by_name(submission, roster)
    if any("@" in given for given in submission.ids):
        return {student for student in named if not roster.students[student].email}
    return named


def candidates(submission: Submission, roster: Roster) -> set[str]:
    """Those whom a worksheet names, or else those found by the first rule that finds anybody."""
    if submission.candidates is not None:
        return submission.candidates
    for rule in submission.adapter.rules:
        if students := rule(submission, roster):
            return students
    return set()


def record_manual_matches(
    matches: Mapping[str, str], submissions: list[Submission], roster: Roster, log: Log
) -> None:
    """Enter each `--match KEY=ID` in the log, where it holds for later downloads too."""
    for key, given in matches.items():
        student = NOBODY if given.casefold() == "none" else roster.find(given).id
        labels = [submission.label for submission in submissions if submission.key == key]
        if student == NOBODY:  # work can be passed over without being in this download
            labels += _labels_in_log(key, log)
        if not labels:
            raise CourseError(f"Nothing in the download has the key {key!r}.")
        for label in labels:
            log.matches[label] = student
            log.unmatched.pop(label, None)


def _labels_in_log(key: str, log: Log) -> list[str]:
    """The labels with this key: of work that is not matched, or that a worksheet reports."""
    labels = [label for label in log.unmatched if label.rpartition(" (")[0] == key]
    reports = (report for report in log.reports.values() if report.key == key)
    return labels + [label_of(report.system, key, "") for report in reports]


def match(
    submissions: list[Submission], roster: Roster, log: Log, admits_new_students: bool
) -> tuple[dict[str, Submission], list[Unmatched]]:
    """Each student's submission, and the rest.

    A course without a class list `admits_new_students`: a folder's name is then a student's ID.
    """
    claims: dict[str, list[Submission]] = defaultdict(list)
    unmatched = []
    for submission in submissions:
        if (owner := log.matches.get(submission.label)) is not None:
            if owner != NOBODY:
                claims[owner].append(submission)
            continue
        students = candidates(submission, roster)
        if not students and admits_new_students:
            students = _as_new_student(submission)
        if len(students) == 1 and not submission.may_be_group:
            claims[min(students)].append(submission)
        elif students or not submission.may_be_test_student:
            unmatched.append(Unmatched(submission, students))

    matched = {}
    for student, claimed in claims.items():
        if all(submission.is_named_by_hand for submission in claimed):
            matched[student] = _joined(claimed)
            continue
        if certain := _only_certain(claimed, student, log):
            matched[student] = certain
        unmatched += [Unmatched(other, {student}) for other in claimed if other is not certain]
    return matched, unmatched


def _as_new_student(submission: Submission) -> set[str]:
    """The submission's name as an ID, unless it is a loose file that is no notebook."""
    is_loose_file = submission.key in submission.files
    is_work = not is_loose_file or any(map(is_notebook, submission.files))
    return {submission.name} if is_work and not id_fault(submission.name) else set()


def _only_certain(claimed: list[Submission], student: str, log: Log) -> Submission | None:
    """Of the submissions that seem to be the student's, the one that surely is, if any."""
    if by_hand := [submission for submission in claimed if submission.label in log.matches]:
        return by_hand[0] if len(by_hand) == 1 else None
    if len(claimed) > 1 or _had_another_key(claimed[0], student, log):
        return None
    return claimed[0]


def _had_another_key(submission: Submission, student: str, log: Log) -> bool:
    """Whether another of the LMS's users, perhaps a namesake, was taken for the student before."""
    if submission.ids or submission.adapter.key_kind is not KeyKind.USER:
        return False
    earlier = log.latest(student, submission.adapter.name)
    return earlier is not None and earlier.key != submission.key


def _joined(submissions: list[Submission]) -> Submission:
    """One student's loose files as one attempt. Grading tells if they disagree."""
    first, *others = submissions
    if not others:
        return first
    files, faults = dict(first.files), first.faults
    for other in others:
        for name, path in other.files.items():
            files[name if name == NOT_COLLECTED else f"{other.key}/{name}"] = path
        faults += other.faults
    return replace(first, files=files, faults=faults)


def forget_unmatched(submissions: list[Submission], log: Log) -> None:
    """Take these submissions off the log's list of unmatched work, even if they were renamed."""
    for submission in submissions:
        log.unmatched.pop(submission.label, None)
        if submission.is_named_by_hand:  # the end of its label then stands for its contents
            contents = submission.label.removeprefix(submission.key)
            for label in [label for label in log.unmatched if label.endswith(contents)]:
                del log.unmatched[label]
