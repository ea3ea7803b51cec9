"""Compare the stored releases with the assignment as it is defined now."""

import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.course.folder import Course
from grader.course.releases import Release, release_ids
from grader.course.solutions import code_digest, helpers_of, solutions_of, with_callers
from grader.errors import CourseError
from grader.judge.assignment import Assignment, Exercise, generator
from grader.judge.pencil import MOST_DRAWS, Instance, PencilProblem, draw_pool
from grader.judge.values import plain
from grader.notebook.source import ANSWER, Json


@dataclass(frozen=True)
class Correction:
    """A stored `release` with all that can be corrected in it, and what was found, by exercise.

    `keys` says which keys or solutions differ, and `explained` lists the problems in which only
    the working or the named mistakes do. `refused` says why an exercise cannot be corrected.
    """

    release: Release
    keys: dict[str, str] = field(default_factory=dict)
    explained: list[str] = field(default_factory=list)
    refused: dict[str, str] = field(default_factory=dict)


def correction_of(
    course: Course, assignment: Assignment, release: Release, same_question: Collection[str] = ()
) -> Correction:
    """Nothing is stored. The exercises in `same_question` count as unchanged, though reworded."""
    released = assignment.with_rule(release.rule).only(release.cell_names)
    reworded = {e.id for e in released.exercises if is_reworded(e, release)} - {*same_question}
    pools, helpers = dict(release.pools), helpers_of(released) | release.helpers
    solutions = solutions_of(released) | _stored_solutions(course, released, release)
    found = Correction(replace(release, pools=pools, solutions=solutions, helpers=helpers))
    new_task = "its task was reworded too; if it asks the same, give --same-question {}"

    for problem in released.pencil:
        stored = release.pools[problem.id]
        redrawn = _redrawn(problem, stored, release.seed)
        pairs = [(old, new) for old, new in zip(stored, redrawn, strict=True) if new]
        differing = sum(_marked_by(problem, old) != _marked_by(problem, new) for old, new in pairs)
        if differing and problem.id in reworded:
            found.refused[problem.id] = new_task.format(problem.id)
            continue
        if gone := len(stored) - len(pairs):
            found.refused[problem.id] = (
                f"its text, numbers or blanks changed, in {gone} of {len(stored)} versions"
            )
        if differing:
            found.keys[problem.id] = f"the key, in {differing} of {len(stored)} versions"
        elif any(_text_of(vars(old)) != _text_of(vars(new)) for old, new in pairs):
            found.explained.append(problem.id)
        pools[problem.id] = [new or old for old, new in zip(stored, redrawn, strict=True)]

    for exercise in _changed_solutions(course, released, release):
        if exercise in reworded:
            found.refused[exercise] = new_task.format(exercise)
        else:
            found.keys[exercise] = "the solution"
            solutions[exercise] = solutions[exercise] + solutions_of(released)[exercise]
            helpers[exercise] = helpers_of(released)[exercise]
    return found


def refuse_unapplied_solutions(
    course: Course, assignment: Assignment, releases: Mapping[str, Release]
) -> None:
    """Raise CourseError if a solution has changed, and `course correct` has yet to apply it.

    The judge runs the solution as it is now, so new marks would not agree with the earlier ones.
    """
    for release in releases.values():
        changed = _changed_solutions(course, assignment, release)
        if unapplied := set(changed) - set(other_questions(course, assignment, release)):
            raise CourseError(
                f"The solution of {min(unapplied)} has changed since {release.id} was stored, and "
                "one class cannot be marked by two solutions. Undo the change or, to apply it to "
                f"all the work, run: course correct {assignment.name}"
            )


def unused_corrections(
    course: Course, assignment: Assignment, releases: Mapping[str, Release]
) -> list[str]:
    """A warning for each key or solution that the instructor has changed, and marks do not show."""
    name, warnings = assignment.name, []
    for release in releases.values():
        for exercise, what in correction_of(course, assignment, release).keys.items():
            warnings.append(f"{exercise} differs from the stored {release.id}: {what}.")
    if warnings:
        warnings.append(f"To apply that to all the work, run: course correct {name}")
    for release in releases.values():
        warnings += [
            f"{exercise}'s task and solution both differ from the stored {release.id}, whose "
            "marks are by the old solution. If the task asks the same, run: "
            f"course correct {name} --same-question {exercise}"
            for exercise in _reworded_and_changed(course, assignment, release)
        ]
    return warnings + edits_in_source(course, assignment, releases)


def edits_in_source(
    course: Course, assignment: Assignment, releases: Mapping[str, Release]
) -> list[str]:
    """A warning for each solution that was edited in the source notebook, which no judge reads."""
    name, warnings = assignment.name, []
    for release in releases.values():
        released = assignment.with_rule(release.rule)
        defined = solutions_of(released)
        in_source = _solutions_in(course.notebook("source", name), released, release)
        for exercise, [edited] in in_source.items():
            if release.solutions and edited not in release.solutions[exercise] + defined[exercise]:
                warnings.append(
                    f"{exercise}'s solution was edited in source/{name}/{name}.ipynb, which does "
                    f"not change any mark. Make that edit in assignments/{name}.py."
                )
    return warnings


def other_questions(course: Course, assignment: Assignment, release: Release) -> list[str]:
    """The functions whose judge is now for another task than this release's, and their callers."""
    released = assignment.with_rule(release.rule).only(release.cell_names)
    return with_callers(released, _reworded_and_changed(course, released, release))


def is_reworded(exercise: Exercise, release: Release) -> bool:
    """Whether the text under the exercise's heading is no longer what was first released."""
    cell = _sources(release.reworded or release.notebook["cells"]).get(f"{exercise.id}_task", "")
    return cell.partition("\n")[2].split() != exercise.task.split()


def _reworded_and_changed(course: Course, assignment: Assignment, release: Release) -> list[str]:
    changed = _changed_solutions(course, assignment, release)
    functions = assignment.with_rule(release.rule).functions
    return [e.id for e in functions if e.id in changed and is_reworded(e, release)]


def _changed_solutions(course: Course, assignment: Assignment, release: Release) -> list[str]:
    """The functions whose solution is no longer the one that this release's work is marked by."""
    released = assignment.with_rule(release.rule).only(release.cell_names)
    stored, helpers = _stored_solutions(course, released, release), helpers_of(released)
    return [
        exercise
        for exercise, [now] in solutions_of(released).items()
        if stored.get(exercise, [now])[-1] != now
        or release.helpers.get(exercise) not in (None, helpers[exercise])
    ]


def _redrawn(problem: PencilProblem, pool: list[Instance], seed: int) -> list[Instance | None]:
    """For each stored instance, the one that is now drawn for the same question, if any is."""
    drawn: dict[str, Instance] = {}
    try:
        with suppress(CourseError):  # a corrected key may be what a slip gives, on every draw
            new_pool = draw_pool(problem, generator(seed, problem.id), len(pool))
            drawn = {_question(instance): instance for instance in new_pool}
        # With another key, the pool can pass over a question whose slips no longer stand out.
        wanted = {_question(instance) for instance in pool} - set(drawn)
        rng, misses = generator(seed, problem.id), 0
        while wanted and (misses := misses + 1) < MOST_DRAWS * 4:
            if (instance := problem.draw(rng)) is None:
                continue
            instance = Instance(**plain(vars(instance)) | {"slips": {}})
            if (question := _question(instance)) in wanted:
                wanted.remove(question)
                drawn[question], misses = instance, 0
    except Exception as error:
        raise CourseError(f"Mend the function that draws {problem.id}: {error!r}") from None
    return [drawn.get(_question(instance)) for instance in pool]


def _question(instance: Instance) -> str:
    """All that a student saw of it."""
    return _text_of([instance.question, instance.figure, instance.sample, sorted(instance.key)])


def _marked_by(problem: PencilProblem, instance: Instance) -> str:
    """The parts that decide whether an answer is right."""
    return _text_of([instance.key, instance.data if problem.faults else None])


def _text_of(value: Any) -> str:
    """JSON without the last digits of numbers, in which two computers may differ."""
    rounded = json.loads(
        json.dumps(value), parse_int=float, parse_float=lambda text: round(float(text), 8) + 0.0
    )
    return json.dumps(rounded, sort_keys=True)


def _stored_solutions(
    course: Course, assignment: Assignment, release: Release
) -> dict[str, list[str]]:
    """`release.solutions` or, for a release stored without them, those in its source notebook."""
    kept = sorted(course.releases(assignment.name).glob("source-*.ipynb"))
    notebooks = [course.notebook("source", assignment.name), *kept]
    in_notebooks = (_solutions_in(path, assignment, release) for path in notebooks)
    return release.solutions or next(filter(None, in_notebooks), {})


def _solutions_in(path: Path, assignment: Assignment, release: Release) -> dict[str, list[str]]:
    """As `solutions_of`, from a source notebook. Empty unless that is this release's."""
    try:
        sources = _sources(json.loads(path.read_bytes())["cells"])
    except (FileNotFoundError, ValueError, KeyError):
        return {}
    if release.id not in release_ids(assignment.name, sources.values()):
        return {}
    ids = (e.id for e in assignment.functions if e.id in release.cell_names)
    return {e: [code_digest(sources[e + ANSWER])] for e in ids if e + ANSWER in sources}


def _sources(cells: Iterable[Json]) -> dict[str, str]:
    return {c["metadata"].get("nbgrader", {}).get("grade_id"): "".join(c["source"]) for c in cells}
