"""Whose work is this? The answer is everyone it could be, and only a single answer is used."""

from collections import defaultdict
from collections.abc import Mapping

from grader.course.attempts import CANVAS, FOLDER, GRADESCOPE, MOODLE, NOT_COLLECTED, Log, label_of
from grader.course.roster import Roster, id_fault
from grader.errors import CourseError
from grader.lms.canvas import TEST_STUDENT
from grader.lms.download import Submission

Unmatched = list[tuple[Submission, set[str]]]


def matched(
    found: list[Submission], roster: Roster, log: Log, said: Mapping[str, str], is_open: bool
) -> tuple[dict[str, Submission], Unmatched]:
    """Each student's work, and the rest with whose it may be. The log notes `said` and the rest.

    A course `is_open` if it has no class list, and a folder's name is then a new student's ID.
    """
    _note(said, found, roster, log)
    claims: dict[str, list[Submission]] = defaultdict(list)
    left: Unmatched = []
    for work in found:
        label = work.label
        ending = label.removeprefix(work.key) if work.system == FOLDER else None  # it was renamed
        for old in [u for u in log.unmatched if u == label or (ending and u.endswith(ending))]:
            del log.unmatched[old]
        if label in log.matches:
            students = {log.matches[label]}
        else:
            students = _candidates(work, roster)
            if is_open and not students and not id_fault(work.name):
                is_work = any(name.lower().endswith(".ipynb") for name in work.files)
                students = {work.name} if is_work or work.key not in work.files else set()
        if work.system == CANVAS and work.name in TEST_STUDENT and not students:
            continue
        if len(students) != 1 or (work.is_doubtful and label not in log.matches):
            left.append((work, students))
        elif students != {""}:
            claims[min(students)].append(work)
    owned = {}
    for student, works in claims.items():
        if all(work.system == FOLDER for work in works):
            owned[student] = _joined(works)
            continue
        by_hand = [work for work in works if work.label in log.matches]
        sure = by_hand or [work for work in works if not _has_a_namesake(work, works, student, log)]
        if len(sure) == 1:
            owned[student] = sure[0]
        left += [(work, {student}) for work in works if work is not owned.get(student)]
    log.unmatched |= {work.label: sorted(students) for work, students in left}
    return owned, left


def people_with(ids: list[str], name: str, roster: Roster) -> set[str]:
    """Those whom all the known IDs fit; if two IDs disagree, it could be either.

    A whole name counts only where no e-mail address speaks against it.
    """
    if fitting := [found for found in map(roster.with_id, ids) if found]:
        return set.intersection(*fitting) or set.union(*fitting)
    has_address = any("@" in given for given in ids)
    return {s for s in roster.with_name(name) if not (has_address and roster.students[s].email)}


def _candidates(work: Submission, roster: Roster) -> set[str]:
    if work.people is not None:
        return work.people
    named = roster.with_name(work.name)
    if work.system == CANVAS:
        students = roster.students.values()
        known = {s.id for s in students if s.canvas_id == work.key}
        unlinked = {s.id for s in students if not s.canvas_id}
        numbered = roster.with_id(work.key) & unlinked  # a plain list of Canvas's IDs
        nameless = {student for student in numbered if not roster.students[student].name}
        return known or numbered & named or nameless or named & unlinked
    if work.system == FOLDER:
        return roster.with_id(work.key) or roster.with_id(work.name) or named
    return people_with(work.ids, work.name, roster)


def _has_a_namesake(work: Submission, rivals: list[Submission], student: str, log: Log) -> bool:
    """Whether another of the system's users, now or earlier, was taken for the same student."""
    is_identified = work.system == GRADESCOPE or work.ids
    earlier = None if is_identified else log.latest(student, work.system)
    return bool(earlier and earlier.key != work.key) or len(rivals) > 1


def _note(said: Mapping[str, str], found: list[Submission], roster: Roster, log: Log) -> None:
    for key, given in said.items():
        student = "" if given.casefold() == "none" else roster.find(given).id
        earlier = [label for label in log.unmatched if label.rpartition(" (")[0] == key]
        earlier += [label_of(MOODLE, key, "") for r in log.reports.values() if r.key == key]
        labels = [work.label for work in found if work.key == key] + ([] if student else earlier)
        if not labels:
            raise CourseError(f"Nothing in the download has the key {key!r}.")
        for label in labels:
            log.matches[label] = student
            log.unmatched.pop(label, None)


def _joined(works: list[Submission]) -> Submission:
    """One student's loose files are one attempt. Grading tells if they disagree."""
    for other in works[1:]:
        for name, path in other.files.items():
            works[0].files[name if name == NOT_COLLECTED else f"{other.key}/{name}"] = path
        works[0].faults += other.faults
    return works[0]
