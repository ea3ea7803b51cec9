"""Read the code that a class handed in, and group the students whose code is close."""

from collections import defaultdict
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet
from tqdm import tqdm

from grader.course.folder import Course
from grader.course.releases import load_releases
from grader.errors import NeedsAttention
from grader.grading.intake.files import handed_in, parse_cell
from grader.grading.intake.work import work_among
from grader.judge.assignment import Assignment
from grader.pages.similarity.fingerprints import book_fingerprints, fingerprints_in, solutions_in
from grader.pages.similarity.matches import Match, matches_among


@dataclass(frozen=True)
class Similar:
    """`groups` holds the matches that join each group of classmates; strongest first."""

    compared: int
    unread: list[str]
    groups: list[list[Match]]
    with_model: list[Match]

    @property
    def students(self) -> set[str]:
        matches = [match for group in [*self.groups, self.with_model] for match in group]
        return {student for m in matches for student in (m.student, m.other) if student}


def similar_code(course: Course, assignment: Assignment, students: list[str]) -> Similar:
    """Of what is in submitted/ now, whether or not it has been graded."""
    if not assignment.functions or not students:
        return Similar(0, [], [], [])
    name, ids = assignment.name, [exercise.id for exercise in assignment.functions]
    releases, class_, unread = load_releases(course, name), {}, []
    for student in tqdm(students, "Comparing code", leave=False, disable=None):
        try:
            files = handed_in(course.folder("submitted", student, name))
            cells = work_among(files, assignment, releases).code
            class_[student] = solutions_in((cell.source for cell in cells), ids)
        except (NeedsAttention, OSError, RecursionError, ValueError):
            unread.append(student)
    forms = map(assignment.with_rule, assignment.twists or [""])
    models = [solutions_in((e.source for e in form.functions), ids) for form in forms]
    given = (parse_cell(c) for r in releases.values() for c in [*r.notebook["cells"], *r.reworded])
    stubs = fingerprints_in({cell.source for cell in given if cell.kind == "code"})
    matches = matches_among(class_, models, book_fingerprints() | stubs)
    groups = _groups([match for match in matches if match.other])
    return Similar(len(class_), unread, groups, [match for match in matches if not match.other])


def _groups(matches: list[Match]) -> list[list[Match]]:
    joined = DisjointSet(student for m in matches for student in (m.student, m.other))
    for match in matches:
        joined.merge(match.student, match.other)
    groups = defaultdict(list)
    for match in matches:
        groups[joined[match.student]].append(match)
    return list(groups.values())
