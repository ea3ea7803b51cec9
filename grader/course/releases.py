"""Every release is kept with its keys, so that work on an older notebook is judged by that one."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.course.folder import RESTORE, Course
from grader.course.staging import Staging
from grader.errors import CourseError, NeedsAttention
from grader.judge.pencil import Instance


@dataclass(frozen=True)
class Release:
    """The notebook that students got, as JSON, and the pool of each pencil problem.

    `rule` names the twist, and `weights` holds the points that the instructor's file set.
    `reworded` holds the cells as first released, if the instructor has edited them since.
    `solutions` holds a digest of each function's solution: as released, then after each correction.
    `helpers` holds a digest of what else each solution uses, as of the last of those.
    """

    id: str
    seed: int
    pools: dict[str, list[Instance]]
    notebook: dict[str, Any]
    rule: str = ""
    weights: dict[str, float] = field(default_factory=dict)
    reworded: list[dict[str, Any]] = field(default_factory=list)
    solutions: dict[str, list[str]] = field(default_factory=dict)
    helpers: dict[str, str] = field(default_factory=dict)

    @property
    def cell_names(self) -> set[str]:
        roles = (cell["metadata"].get("nbgrader", {}) for cell in self.notebook["cells"])
        return {role.get("grade_id") for role in roles}


def save_release(course: Course, name: str, release: Release, staging: Staging) -> None:
    """Store it with its cells as first released. `load_releases` finds later edits in release/."""
    stored = asdict(release)
    stored["notebook"]["cells"] = stored.pop("reworded") or stored["notebook"]["cells"]
    path = staging.new(course.releases(name) / f"{release.id}.json")
    path.write_text(json.dumps(stored), encoding="utf-8")


def load_releases(course: Course, name: str) -> dict[str, Release]:
    """An assignment's releases by ID. There is at least one."""
    releases = {}
    for path in sorted(course.releases(name).glob("*.json")):
        stored = _stored(path)
        for pool in stored["pools"].values():
            pool[:] = [Instance(**instance) for instance in pool]
        releases[stored["id"]] = Release(**stored)
    if not releases:
        others = ", ".join(sorted(path.name for path in course.root.glob("releases/*")))
        instead = f"Name one that has ({others}), or run" if others else "Run"
        raise CourseError(f"{name} has not been released here. {instead}: course release {name}")
    if (path := course.notebook("release", name)).exists():
        current = _stored(path)
        for release_id in release_ids(name, [json.dumps(current)]) & set(releases):
            first = releases[release_id]
            if current != first.notebook:
                cells = first.notebook["cells"]
                releases[release_id] = replace(first, notebook=current, reworded=cells)
    return releases


def latest(course: Course, name: str, releases: Mapping[str, Release]) -> Release:
    """The release that is in release/ now or, if none is, any."""
    path = course.notebook("release", name)
    ids = release_ids(name, [path.read_text(encoding="utf-8")] if path.exists() else [])
    return releases[min(ids & set(releases) or releases)]


def _stored(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except ValueError:
        raise CourseError(f"{path} is damaged. {RESTORE}") from None


def release_ids(name: str, sources: Iterable[str]) -> set[str]:
    """The IDs of this assignment's releases that some cells mention."""
    return set(re.findall(rf"\b{re.escape(name)}-[0-9a-f]{{10}}\b", "\n".join(sources)))


def release_with(ids: set[str], releases: Mapping[str, Release]) -> Release:
    """The one release that a notebook with these IDs can have come from."""
    if unknown := ids - set(releases):
        raise NeedsAttention(f"the notebook is from {min(unknown)}, not a release of this course")
    possible = ids or set(releases)
    if len(possible) > 1:
        raise NeedsAttention(
            f"the notebook does not say which release it is from: {' or '.join(sorted(possible))}"
        )
    return releases[min(possible)]
