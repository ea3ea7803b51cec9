"""`course release`: generate an assignment, or regenerate it with new numbers."""

import json
import secrets
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course.assignments import assignment_in
from grader.course.corrections import unused_corrections
from grader.course.folder import Course, write_whole
from grader.course.releases import Release, load_releases, save_release
from grader.course.results import digest
from grader.course.solutions import check_solutions, helpers_of, solutions_of
from grader.course.staging import Staging
from grader.errors import CourseError
from grader.grading.marking.marker import inputs_secret
from grader.judge.assignment import Assignment, generator
from grader.judge.pencil import draw_pool
from grader.nbgrader_side.gradebook import Marksheet
from grader.nbgrader_side.publish import generate_assignment
from grader.notebook.source import Json, source_notebook

POOL_SIZE = 50


def release(course: Course, name: str, seed: int | None = None) -> Release:
    """The same seed gives the same notebook in any course folder with the same exercises."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    defined = assignment_in(course, name).with_seed(seed)
    with course.locked():
        earlier = load_releases(course, name) if any(course.releases(name).glob("*.json")) else {}
        assignment = _fitted_to_the_gradebook(defined, course, earlier)
        check_solutions(assignment, inputs_secret(course, name))
        differences = unused_corrections(course, assignment, earlier)
        pools = {p.id: draw_pool(p, generator(seed, p.id), POOL_SIZE) for p in assignment.pencil}
        keys = [asdict(instance) for pool in pools.values() for instance in pool]
        unweighted = source_notebook(replace(assignment, weights={}), "", pools)
        release_id = f"{name}-{digest([keys, unweighted])[:10]}"
        released = Release(release_id, seed, pools, {}, defined.rule, dict(defined.weights))
        released = replace(
            released, solutions=solutions_of(assignment), helpers=helpers_of(assignment)
        )
        if same := earlier.get(release_id):  # only `course correct` changes how work is judged
            released = replace(
                released, pools=same.pools, solutions=same.solutions, helpers=same.helpers
            )
        released = _published(
            course, name, released, source_notebook(assignment, release_id, pools)
        )
    twist = f" The twist's rule is {assignment.rule}." if assignment.twists else ""
    print(f"Released {release_id} with seed {seed}.{twist}")
    print(f"Hand out: {course.notebook('release', name)}")
    for warning in differences:
        print(warning)
    return released


def _fitted_to_the_gradebook(
    assignment: Assignment, course: Course, earlier: dict[str, Release]
) -> Assignment:
    """Exercises keep their points unless reweighted, and their places once work has come in."""
    name, ids = assignment.name, set(assignment.points) - assignment.left_out
    if not earlier:
        return assignment.only(ids)
    with Marksheet(course, name) as sheet:
        points, has_work = sheet.points, bool(sheet.entries() or course.submitters(name, ()))
    if has_work and (changed := (ids - set(points)) | (set(points) - set(assignment.points))):
        raise CourseError(
            f"Work on {name} has come in, so {min(changed)} cannot be added or removed. "
            "Put a new exercise in a new assignment, and use .dropped for an old one."
        )
    reweighted = {exercise for release in earlier.values() for exercise in release.weights}
    kept = {exercise: worth for exercise, worth in points.items() if exercise not in reweighted}
    fitted = assignment.only(points if has_work else ids)
    return replace(fitted, weights={**kept, **assignment.weights})


def _published(course: Course, name: str, release: Release, notebook: Json) -> Release:
    """Replace the source notebook and release/NAME, and store the release: all, or none.

    Return the release with the notebook that students get.
    """
    source, text = course.notebook("source", name), json.dumps(notebook, indent=1)
    old = source.read_text(encoding="utf-8") if source.exists() else text
    kept = course.releases(name) / f"source-{digest(old)[:10]}.ipynb"
    with Staging() as staging, TemporaryDirectory(prefix=".release-", dir=course.root) as scratch:
        staged = Path(scratch, source.relative_to(course.root))
        if source.parent.exists():
            shutil.copytree(
                source.parent, staged.parent, ignore=shutil.ignore_patterns(source.name)
            )
        write_whole(staged, text)
        release = replace(release, notebook=generate_assignment(course, name, Path(scratch)))
        save_release(course, name, release, staging)
        if old != text:  # it may have been edited
            staging.new(kept).write_text(old, encoding="utf-8")
        shutil.move(staged, staging.new(source))
        handed_out = course.notebook("release", name).parent
        shutil.move(Path(scratch, "release", name), staging.new(handed_out))
    if old != text:
        print(f"The earlier source notebook, with any edits of yours, is now {kept}")
    return release
