"""Where each student stands: the judge's result together with what a person has entered.

`standings` loads each student's `Records`, and `standing_of` decides from those alone.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from grader.course.attempts import Attempt, load_log
from grader.course.credit import load_credit
from grader.course.download_notes import download_notes
from grader.course.folder import Course
from grader.course.groups import Groups, load_groups
from grader.course.results import Result, load_result
from grader.course.roster import load_roster
from grader.errors import printable, short_list
from grader.grading.manual_marks import is_about_earlier_answer
from grader.grading.record import automatic_scores, fingerprint
from grader.judge.assignment import Assignment
from grader.judge.sheet import plain_id
from grader.nbgrader_side.gradebook import Entry, Marksheet, total_score
from grader.nbgrader_side.late import Lateness
from grader.notebook.source import ID_CELL

ON_EARLIER_VERSION = "*This comment is on an earlier version of your work.*\n\n"


class GradingStatus(StrEnum):
    """Whether a student has a score. The values appear in exports."""

    GRADED = "graded"
    NEEDS_ATTENTION = "needs_attention"
    MISSING = "missing"


@dataclass(frozen=True)
class Standing:
    """One student's outcome on one assignment.

    points: what each exercise is worth.
    note: what a person has to settle, if the work needs attention.
    entries: the marks by exercise. Empty unless the files that are in now have been graded.
    comment: a marker's comment on the submission as a whole.
    beyond_marks: the part of the note that no mark by hand can settle.
    group, members: the name and the students of the group whose work this is, if it is a group's.
    held_by: the member whose submission counts for the group; see `holder`.
    """

    student: str
    status: GradingStatus
    points: dict[str, float]
    note: str = ""
    result: Result = field(default_factory=lambda: Result({}))
    entries: dict[str, Entry] = field(default_factory=dict)
    late_penalty: float = 0
    comment: str = ""
    beyond_marks: str = ""
    group: str = ""
    members: tuple[str, ...] = ()
    held_by: str = ""

    @property
    def holder(self) -> str:
        """The ID under which submitted/, results/ and the gradebook have this work."""
        return self.held_by or self.student

    @property
    def score(self) -> float | None:
        """The total less the late penalty, or None unless the work is graded."""
        if self.status != GradingStatus.GRADED:
            return None
        return max(0, total_score(self.entries) - self.late_penalty)

    @property
    def unmarked(self) -> float:
        """The points of a written answer that a person has yet to mark, in graded work."""
        if self.status != GradingStatus.GRADED:
            return 0
        return sum(self.points[e] for e, entry in self.entries.items() if entry.score is None)

    @property
    def written_to_mark(self) -> int:
        """How many written answers only wait for a marker, and are not held for some cause."""
        return sum(
            self.entries[exercise].score is None and not mark.message and self.points[exercise] > 0
            for exercise, mark in self.result.marks.items()
        )

    @property
    def max_score(self) -> float:
        """What the score is out of. Unmarked work counts on neither side."""
        return sum(self.points.values()) - self.unmarked


@dataclass(frozen=True)
class Records:
    """All that the course folder holds on one student and the assignment `name`.

    fingerprint: of the files in the student's folder in submitted/, or None if there is none.
    possible_work: anything in submitted/ that may be theirs, relative to the course folder.
    entries, comments: the gradebook's, with any credit for everyone applied.
    attempt: the collected attempt that is in use.
    first_collected: when the student's first attempt was collected, if any was.
    is_withdrawn: whether work was collected, and none of it is in use any more.
    download_notes: what the LMS's downloads leave open.
    """

    student: str
    name: str
    points: dict[str, float]
    fingerprint: str | None = None
    possible_work: Path | None = None
    result: Result = field(default_factory=lambda: Result({}))
    entries: dict[str, Entry] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    lateness: Lateness = Lateness()
    attempt: Attempt | None = None
    first_collected: float = math.inf
    is_withdrawn: bool = False
    download_notes: list[str] = field(default_factory=list)

    @property
    def has_work(self) -> bool:
        return self.fingerprint is not None


def standings(
    course: Course, assignment: Assignment, sheet: Marksheet, only: str | None = None
) -> list[Standing]:
    """Everyone in the gradebook or in submitted/, in order of ID, but for dropped students.

    With `only`, the list holds that student alone: even a dropped one, if their work counts for a
    group. The gradebook's late penalties are updated.
    """
    groups, dropped = load_groups(course, assignment.name), load_roster(course).dropped
    class_ = _load_records(course, assignment.name, sheet, groups, only)
    found = {}
    for student, records in class_.items():
        if not (group := groups.name_of(student)):
            found[student] = standing_of(records)
        elif student not in found:
            shared = group_standing(group, [class_[member] for member in groups.members[group]])
            found |= {member: replace(shared, student=member) for member in shared.members}
    wanted = [only] if only else sorted(found.keys() - dropped)
    return [found[student] for student in wanted if student in found]


def one_per_submission(class_: list[Standing]) -> list[Standing]:
    """The standings with each group's only once, under the ID that holds its work and marks."""
    by_holder = {standing.holder: standing for standing in class_}
    return [replace(standing, student=holder) for holder, standing in sorted(by_holder.items())]


def standing_of(records: Records) -> Standing:
    """A student's standing. Marks that can be used are final unless there is a note on them."""
    student, points = records.student, records.points
    if note := _why_no_marks(records):
        return Standing(student, GradingStatus.NEEDS_ATTENTION, points, note, beyond_marks=note)
    if not records.has_work:
        return Standing(student, GradingStatus.MISSING, points)

    beyond_marks = [*records.download_notes, *_unknown_lateness(records)]
    notes = [*_open_marks(records), *_changed_since_marked(records), *beyond_marks]
    comments = _comments_for_student(records)
    return Standing(
        student=student,
        status=GradingStatus.NEEDS_ATTENTION if notes else GradingStatus.GRADED,
        points=points,
        note=" ".join(dict.fromkeys(notes)),
        result=records.result,
        entries={
            exercise: replace(entry, comment=comments.get(exercise))
            for exercise, entry in records.entries.items()
        },
        late_penalty=records.lateness.penalty,
        comment=comments.get(ID_CELL, ""),
        beyond_marks=" ".join(beyond_marks),
    )


def _why_no_marks(records: Records) -> str:
    """Why there are no marks to use, although there may be work. Otherwise empty."""
    if records.has_work:
        return "" if _is_result_current(records) else f"Run: course grade {records.name}"
    if records.possible_work:
        return f"{records.possible_work} belongs in submitted/{records.student}/{records.name}/."
    if records.entries and not records.is_withdrawn:
        return "The graded files are gone."
    return " ".join(records.download_notes)


def _is_result_current(records: Records) -> bool:
    """Whether the result is for the files that are in now, and the gradebook has its marks.

    A gradebook from a backup, or one that another course has written to, may have others.
    """
    result, entries = records.result, records.entries
    if not entries or result.outdated or result.fingerprint != records.fingerprint:
        return False
    scores = automatic_scores(result, records.points)
    return all(entries[exercise].auto == score for exercise, score in scores.items())


# Notes that keep marks from being final


def _open_marks(records: Records) -> Iterator[str]:
    """Why the judge left marks to a person. A written answer that only waits has no message."""
    messages = [
        mark.message
        for exercise, mark in records.result.marks.items()
        if mark.message and records.entries[exercise].score is None and records.points[exercise] > 0
    ]
    for message in messages:
        is_part_of_another = any(message in other for other in messages if other != message)
        if not is_part_of_another:
            yield message


def _changed_since_marked(records: Records) -> Iterator[str]:
    for exercise in records.result.changed:
        entry = records.entries[exercise]
        if entry.flagged and entry.is_by_hand:
            yield f"{exercise} changed after it was marked by hand."


def _unknown_lateness(records: Records) -> Iterator[str]:
    """Why the late penalty is not final, and how to settle it.

    Work that was collected before it was due needs no time. An LMS's flag for late work follows its
    own due date, so work without it is on time only on the instructor's word.
    """
    attempt, due = records.attempt, records.lateness.due_if_undated
    give_time = f"course due {records.name} --student ID --handed-in TIME"
    if unread := records.lateness.unread_date:
        yield (
            f"It seems late, but {unread} could not be read. Give their due "
            f"time, or none for the class's, with course due {records.name} TIME --student ID."
        )
        return
    if due is None or attempt is None:
        return
    if attempt.counts_as_on_time or attempt.collected <= due.timestamp():
        return
    lms = attempt.system
    if attempt.late:
        yield f"{lms} says it was late, but not when: give that with {give_time}."
    elif attempt.late is not None:
        yield (
            f"{lms} does not say when it came. If {lms} has the same due date, "
            f"collect again with --on-time. If not, run {give_time}."
        )
    else:
        yield f"Its time is not known: collect again with --on-time, or run {give_time}."


def _comments_for_student(records: Records) -> dict[str, str]:
    """The marker's comments by cell. One that is on an earlier answer says so first."""
    comments = dict(records.comments)
    for cell, comment in records.comments.items():
        if is_about_earlier_answer(comment, cell, records.result, records.entries):
            comments[cell] = ON_EARLIER_VERSION + comment
    return comments


# Groups


def group_standing(group: str, members: list[Records]) -> Standing:
    """The standing that all of a group's members share, under the ID of one of them.

    If several handed in the same answers, marks by hand count on whichever copy has them, and the
    copy that came first decides the penalty. If they differ, a person chooses.
    """
    copies = [records for records in members if records.has_work]
    ungraded = [records for records in copies if not _is_result_current(records)]
    if not copies:
        standing = max(map(standing_of, members), key=lambda each: bool(each.note))
    elif ungraded:
        standing = standing_of(ungraded[0])
    elif note := _disagreement(group, copies):
        status, first = GradingStatus.NEEDS_ATTENTION, copies[0]
        standing = Standing(first.student, status, first.points, note, beyond_marks=note)
    else:
        standing = standing_of(_as_one(copies, members))
    ids = tuple(records.student for records in members)
    return replace(standing, group=group, members=ids, held_by=standing.student)


def _disagreement(group: str, copies: list[Records]) -> str:
    """Why the members' submissions cannot count as one, or "" if they can."""
    if any(records.result.answers != copies[0].result.answers for records in copies):
        senders = (f"{r.student} (key {r.attempt.key})" if r.attempt else r.student for r in copies)
        return (
            f"{' and '.join(senders)} handed in different work for the group {group}. "
            "Pass over all but one: collect again with --match KEY=none."
        )
    marked = list(filter(_is_marked_by_hand, copies))
    if len({tuple(r.entries[e].score for e in sorted(r.entries)) for r in marked}) > 1:
        return (
            f"The work of the group {group} has different marks by hand under "
            f"{' and '.join(records.student for records in marked)}. Make them agree in formgrader."
        )
    return ""


def _as_one(copies: list[Records], members: list[Records]) -> Records:
    """The records of one copy of a group's work, with what the other members' records add.

    A later copy does not take over from the first, which may be on a marker's page already.
    """
    holder = max(
        copies, key=lambda r: (_is_marked_by_hand(r), bool(r.comments), -r.first_collected)
    )
    first = min(copies, key=lambda r: (r.lateness.penalty, any(_unknown_lateness(r))))
    comments = {cell: text for r in [*copies, holder] for cell, text in r.comments.items()}
    notes = [note for records in copies for note in records.download_notes]
    # Deleting a member's files is one way to choose between versions, so it needs no note.
    notes += [_why_no_marks(replace(r, entries={})) for r in members if not r.has_work]
    return replace(
        holder,
        comments=comments,
        lateness=first.lateness,
        attempt=first.attempt,
        download_notes=list(dict.fromkeys(filter(None, notes))),
    )


def _is_marked_by_hand(records: Records) -> bool:
    return any(entry.is_by_hand for entry in records.entries.values())


# Loading and summing up


def _load_records(
    course: Course, name: str, sheet: Marksheet, groups: Groups, only: str | None
) -> dict[str, Records]:
    """By student, for everyone whose work counts, or `only` for one student and their group."""
    enrolled = sheet.students()
    submitters = set(course.submitters(name, enrolled))
    possible_work = course.possible_work(name)
    strangers = set(possible_work) - set(map(plain_id, [*enrolled, *submitters]))
    students = {*enrolled, *submitters, *strangers}.union(*groups.members.values())
    students -= groups.left_out(load_roster(course).dropped)
    if only:
        students &= set(groups.members_with(only))
        only = only if len(students) <= 1 else None

    credited, log = load_credit(course, name), load_log(course, name)
    entries = {s: _with_credit(stored, credited) for s, stored in sheet.entries(only).items()}
    comments = sheet.comments(only)
    lateness = sheet.lateness(only, totals={s: total_score(entries[s]) for s in entries})

    def records_of(student: str) -> Records:
        has_work = student in submitters
        path, history = possible_work.get(plain_id(student)), log.attempts.get(student)
        return Records(
            student=student,
            name=name,
            points=sheet.points,
            fingerprint=fingerprint(course, name, student, sheet) if has_work else None,
            possible_work=path.relative_to(course.root) if path else None,
            result=load_result(course, name, student),
            entries=entries.get(student, {}),
            comments=comments.get(student, {}),
            lateness=lateness.get(student, Lateness()),
            attempt=log.current(student),
            first_collected=history[0].collected if history else math.inf,
            is_withdrawn=student in log.attempts and student not in log.in_use,
            download_notes=download_notes(course, name, log, groups, student),
        )

    return {student: records_of(student) for student in sorted(students)}


def _with_credit(entries: dict[str, Entry], credited: set[str]) -> dict[str, Entry]:
    """Credit for everyone overrides a lower mark by hand, which stays in the gradebook."""
    return entries | {
        exercise: replace(entry, manual=None, flagged=False)
        for exercise, entry in entries.items()
        if exercise in credited and (entry.manual or 0) <= (entry.auto or 0)
    }


def summary(class_: list[Standing]) -> str:
    """The counts, and who needs attention and why. Students with the same note share a line."""
    count = Counter(standing.status for standing in class_)
    lines = [
        f"Graded: {count[GradingStatus.GRADED]}. "
        f"Need attention: {count[GradingStatus.NEEDS_ATTENTION]}. "
        f"Missing: {count[GradingStatus.MISSING]}."
    ]
    students_by_note = defaultdict(list)
    for standing in class_:
        if standing.note:
            students_by_note[" ".join(standing.note.splitlines())].append(standing.student)
    for note, students in students_by_note.items():
        lines.append(printable(f"  {short_list(students)}: {note}"))
    if to_mark := sum(standing.written_to_mark for standing in one_per_submission(class_)):
        lines.append(f"Written answers to mark: {to_mark}.")
    return "\n".join(lines)
