"""Every release is stored with its keys, so that work on an older notebook is judged by those."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from pydantic import ValidateAs

from grader.course.folder import Course, Number, as_json, read_stored
from grader.course.staging import Staging
from grader.errors import CourseError, NeedsAttention
from grader.judge.pencil import Instance
from grader.notebook.source import Json

# An instance holds whatever JSON the problem's author chose, so only its fields' names are checked.
StoredInstance = Annotated[Instance, ValidateAs(dict[str, Any], lambda fields: Instance(**fields))]


@dataclass(frozen=True)
class Release:
    """One version of an assignment, as it was handed out.

    pools: the instances of each pencil problem, one of which each student gets.
    notebook: the notebook that students got.
    rule: names the twist.
    weights: the points that the instructor's file set.
    reworded: the cells as first released, if the instructor has edited the notebook since.
    solutions: digests of each function's solution: as released, then after each correction.
    helpers: a digest of what else each solution uses, as of the last of those.
    """

    id: str
    seed: int
    pools: dict[str, list[StoredInstance]]
    notebook: Json
    rule: str = ""
    weights: dict[str, Number] = field(default_factory=dict)
    reworded: list[Json] = field(default_factory=list)
    solutions: dict[str, list[str]] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)

    @property
    def cell_names(self) -> set[str]:
        return {nbgrader_metadata(cell).get("grade_id", "") for cell in self.notebook["cells"]}

    @property
    def original_cells(self) -> list[Json]:
        """The cells as first released, before any edit by the instructor."""
        return self.reworded or self.notebook["cells"]


def nbgrader_metadata(cell: Json) -> Json:
    """What nbgrader records in a cell, such as its name, `grade_id`. Empty for other cells."""
    return cell["metadata"].get("nbgrader", {})


def save_release(course: Course, name: str, release: Release, staging: Staging) -> None:
    """Store a release with its original cells. `load_releases` finds later edits in release/."""
    stored = vars(release) | {"notebook": release.notebook | {"cells": release.original_cells}}
    del stored["reworded"]
    draft = staging.new(course.releases(name) / f"{release.id}.json")
    draft.write_text(as_json(stored, indent=None), encoding="utf-8")


def load_releases(course: Course, name: str) -> dict[str, Release]:
    """An assignment's releases by ID. Raise CourseError if it has none.

    The release that is in release/ has that notebook, with any edits by the instructor.
    """
    paths = sorted(course.releases(name).glob("*.json"))
    if not paths:
        others = ", ".join(sorted(path.name for path in course.root.glob("releases/*")))
        instead = f"Name one that has ({others}), or run" if others else "Run"
        raise CourseError(f"{name} has not been released here. {instead}: course release {name}")
    stored = (read_stored(path, None, Release) for path in paths)
    releases = {release.id: release for release in stored}

    current = read_stored(course.notebook("release", name), {}, Json)
    for release_id in release_ids(name, [json.dumps(current)]) & set(releases):
        release = releases[release_id]
        if current != release.notebook:
            original = release.original_cells
            releases[release_id] = replace(release, notebook=current, reworded=original)
    return releases


def current_release(course: Course, name: str, releases: Mapping[str, Release]) -> Release:
    """The release that is in release/ now or, if none is, the first by ID."""
    path = course.notebook("release", name)
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    handed_out = release_ids(name, [text]) & set(releases)
    return releases[min(handed_out or releases)]


def release_ids(name: str, sources: Iterable[str]) -> set[str]:
    """The IDs of this assignment's releases that these texts mention."""
    word = re.escape(name)
    # A pattern that starts with plain text is searched many times faster than one with \b first.
    return set(re.findall(rf"{word}(?<=\b{word})-[0-9a-f]{{10}}\b", "\n".join(sources)))


def release_with(ids: set[str], releases: Mapping[str, Release]) -> Release:
    """The one release that a notebook with these IDs can be from. Else raise NeedsAttention."""
    if unknown := ids - set(releases):
        raise NeedsAttention(f"the notebook is from {min(unknown)}, not a release of this course")
    possible = ids or set(releases)
    if len(possible) > 1:
        raise NeedsAttention(
            f"the notebook does not say which release it is from: {' or '.join(sorted(possible))}"
        )
    return releases[min(possible)]
