"""Read the code that a class handed in, and group the students whose code is close."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from scipy.cluster.hierarchy import DisjointSet
from tqdm import tqdm

from grader.course.folder import Course
from grader.course.releases import Release, load_releases
from grader.errors import NeedsAttention
from grader.grading.intake.files import parse_cell
from grader.grading.intake.submission import read_submission, work_among
from grader.judge.assignment import Assignment
from grader.pages.similarity.fingerprints import book_fingerprints, fingerprints_in, solutions_in
from grader.pages.similarity.matches import Match, Solutions, matches_among


@dataclass(frozen=True)
class SimilarCode:
    """What the comparison of a class's code found.

    `compared` counts submissions, and `unread` lists the students whose work could not be read.
    `groups` holds the matches that join each group of classmates, strongest first.
    """

    compared: int
    unread: list[str]
    groups: list[list[Match]]
    with_model: list[Match]

    @property
    def students(self) -> set[str]:
        """Everyone who is in some match."""
        matches = [match for group in [*self.groups, self.with_model] for match in group]
        return {student for m in matches for student in (m.student, m.other) if student}


def similar_code(course: Course, assignment: Assignment, students: list[str]) -> SimilarCode:
    """Compare what these students have in submitted/ now, whether or not it has been graded."""
    if not assignment.functions or not students:
        return SimilarCode(0, [], [], [])
    exercises = [exercise.id for exercise in assignment.functions]
    releases = load_releases(course, assignment.name)
    class_, unread = {}, []
    for student in tqdm(students, "Comparing code", leave=False, disable=None):
        try:
            files = read_submission(course.folder("submitted", student, assignment.name))
            cells = work_among(files, assignment, releases).code
            class_[student] = solutions_in((cell.source for cell in cells), exercises)
        except (NeedsAttention, OSError, RecursionError, ValueError):
            unread.append(student)

    ignored = book_fingerprints(course) | _released_fingerprints(releases.values())
    matches = matches_among(class_, model_solutions(assignment), ignored)
    with_classmates = [match for match in matches if match.other]
    with_model = [match for match in matches if not match.other]
    return SimilarCode(len(class_), unread, _groups(with_classmates), with_model)


def model_solutions(assignment: Assignment) -> list[Solutions]:
    """The assignment's model solutions, once for each rule of its twist."""
    exercises = [exercise.id for exercise in assignment.functions]
    versions = [assignment.with_rule(rule) for rule in assignment.twists or [""]]
    return [solutions_in([e.source for e in version.functions], exercises) for version in versions]


def _released_fingerprints(releases: Iterable[Release]) -> set[int]:
    """The fingerprints of the code that the students were given."""
    cells = [
        parse_cell(cell)
        for release in releases
        for cell in [*release.notebook["cells"], *release.reworded]
    ]
    return fingerprints_in({cell.source for cell in cells if cell.kind == "code"})


def _groups(matches: list[Match]) -> list[list[Match]]:
    """The matches, split by the connected groups of students that they form."""
    joined = DisjointSet(student for m in matches for student in (m.student, m.other))
    for match in matches:
        joined.merge(match.student, match.other)
    groups = defaultdict(list)
    for match in matches:
        groups[joined[match.student]].append(match)
    return list(groups.values())
