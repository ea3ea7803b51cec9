"""Every attempt that was collected, and which one is in submitted/."""

import hashlib
import re
import shutil
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from grader.course.folder import Course, read_stored
from grader.course.reports import Report, time_by
from grader.course.results import digest
from grader.course.staging import Staging

CANVAS, MOODLE, GRADESCOPE, FOLDER = "Canvas", "Moodle", "Gradescope", "Folder"
LOG, TIMESTAMP = ".log.json", "timestamp.txt"
RECEIPTS = (TIMESTAMP, "submission_secret.txt")  # by which the exchange returns feedback
NOT_COLLECTED = "NOT-COLLECTED.txt"  # our note of the files that were left in the download


@dataclass(frozen=True)
class Attempt:
    """Times are seconds since 1970. `saved` is when the download was, and `time` the hand-in.

    `system`, `key`, `name`, `serial` and `address` are as the latest download to hold it had them.
    `clock` is a time of handing in that came without a zone, read as if in UTC. `late` is Canvas's
    flag, which follows Canvas's due date and not ours. `on_time` is the instructor's word.
    It `is_whole` unless some of its files could not be collected.
    """

    digest: str
    system: str
    key: str
    saved: float
    collected: float
    serial: float | None = None
    time: float | None = None
    late: bool | None = None
    address: str = ""
    clock: float | None = None
    name: str = ""
    on_time: bool = False
    is_whole: bool = True

    @property
    def is_vouched_for(self) -> bool:
        """Whether the instructor said that it was on time, and Canvas does not say otherwise."""
        return self.on_time and not self.late

    def follows(self, other: "Attempt") -> bool:
        """By the system's own order if there is one, and otherwise by the downloads'."""
        if self.system == other.system and self.serial and other.serial:
            return (self.serial, self.saved) >= (other.serial, other.saved)
        return self.saved >= other.saved

    def seen_again(self, again: "Attempt") -> "Attempt":
        """Merge a repeat of this attempt. The earlier time is kept, so a re-upload is not late."""
        is_copy = again.system == FOLDER != self.system != ""
        latest = again if again.follows(self) and not is_copy else self
        return replace(
            latest,
            collected=self.collected,
            serial=latest.serial or (self.serial if self.system == latest.system else None),
            time=min(filter(None, [self.time, again.time]), default=None),
            clock=min(filter(None, [self.clock, again.clock]), default=None),
            late=False if False in (self.late, again.late) or self.is_vouched_for else latest.late,
            on_time=self.on_time or again.on_time,
        )


@dataclass
class Log:
    """What has been collected for one assignment. Submissions go by their labels.

    `downloads` has the time at which each was saved. `matches` holds the instructor's word on
    whose a submission is, and `unmatched` the students whose it may be. `reports` has each
    student's row of Moodle's worksheet, and the instructor says whether it `takes_drafts`.
    """

    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    in_use: dict[str, int] = field(default_factory=dict)
    downloads: dict[str, float] = field(default_factory=dict)
    matches: dict[str, str] = field(default_factory=dict)
    unmatched: dict[str, list[str]] = field(default_factory=dict)
    reports: dict[str, Report] = field(default_factory=dict)
    takes_drafts: bool = False

    def current(self, student: str) -> Attempt | None:
        return self.attempts[student][self.in_use[student]] if student in self.in_use else None

    def latest(self, student: str, system: str) -> Attempt | None:
        """What that system holds for the student, as far as its downloads have shown."""
        latest = None
        for attempt in self.attempts.get(student, []):
            if attempt.system == system and (latest is None or attempt.follows(latest)):
                latest = attempt
        return latest


def label_of(system: str, key: str, digest: str) -> str:
    """Names a submission from one download to the next. In a folder, anyone may reuse a name."""
    return f"{key} ({digest[:6] if system == FOLDER else system})"


def home(course: Course, name: str) -> Path:
    return course.root / "attempts" / name


def load_log(course: Course, name: str) -> Log:
    def attempt(stored: Any) -> Attempt:
        # A log without `on_time` holds that word as `late`, where Canvas did not set it.
        on_time = stored.get("late") is False and stored["system"] not in (CANVAS, "")
        return Attempt(**{"on_time": on_time} | stored)

    def log(stored: Any) -> Log:
        attempts = {s: list(map(attempt, kept)) for s, kept in stored["attempts"].items()}
        reports = {s: Report(**report) for s, report in stored.get("reports", {}).items()}
        return Log(**stored | {"attempts": attempts, "reports": reports})

    return read_stored(home(course, name) / LOG, Log(), log)


def save_log(course: Course, name: str, log: Log, staging: Staging) -> None:
    staging.store(home(course, name) / LOG, asdict(log))


def digest_of(files: Mapping[str, Path]) -> str:
    """Of the contents alone, since a system may rename a file."""

    def of(path: Path) -> str:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return digest(sorted(map(of, files.values())))


def keep(files: Mapping[str, Path], folder: Path) -> None:
    """Copy files under names that any disk takes, and that cannot pass for the exchange's."""
    folder.mkdir()
    for name, path in files.items():
        plain = re.sub(r'[\x00-\x1f\\/<>:"|?*]', "_", name).encode(errors="replace")[-150:]
        target = folder / plain.decode(errors="ignore")
        while target.exists() or target.name.casefold() in RECEIPTS:
            target = target.with_name(f"{len(list(folder.iterdir()))}_{target.name}")
        shutil.copyfile(path, target)


def put_in_use(course: Course, name: str, student: str, log: Log, staging: Staging) -> None:
    """Copy the attempt in use to submitted/. A lone notebook gets the name that nbgrader needs."""
    take_out_of_use(course, name, student, log, staging)
    draft = staging.pending(course.folder("submitted", student, name))
    kept = home(course, name) / student / str(log.in_use[student] + 1)
    draft.mkdir()
    for path in staging.pending(kept).iterdir():
        shutil.copyfile(path, draft / path.name)
    if len(notebooks := [p for p in draft.iterdir() if p.suffix.lower() == ".ipynb"]) == 1:
        notebooks[0].rename(draft / f"{name}.ipynb")


def take_out_of_use(course: Course, name: str, student: str, log: Log, staging: Staging) -> None:
    """Clear a student's folder in submitted/. What was put or changed there by hand is kept."""
    folder = course.folder("submitted", student, name)
    if folder.exists():
        found = {str(p): p for p in folder.rglob("*") if p.is_file() and p.name not in RECEIPTS}
        if (held := digest_of(found)) not in {a.digest for a in log.attempts.get(student, [])}:
            kept = home(course, name) / student / f"by-hand-{held[:8]}"
            shutil.copytree(folder, staging.new(kept), symlinks=True)
    staging.new(folder)


def stamp(course: Course, name: str, student: str, time: datetime, staging: Staging) -> None:
    """Say when the work was handed in, where and as nbgrader's exchange does."""
    folder = course.folder("submitted", student, name)
    path = staging.pending(folder) / TIMESTAMP
    draft = staging.new(path) if path.parent == folder else path
    draft.write_text(_stamp(time.timestamp()), encoding="utf-8")


def read_clocks_in(course: Course, name: str, zone: str, staging: Staging) -> None:
    """Date anew the work whose time came without a zone. A time that was given by hand stays."""
    log = load_log(course, name)
    for student, kept in log.attempts.items():
        path = course.folder("submitted", student, name) / TIMESTAMP
        for place, old in enumerate(kept):
            if old.clock and old.time != (time := time_by(old.clock, zone)).timestamp():
                kept[place] = replace(old, time=time.timestamp())
                is_by_hand = path.exists() and path.read_text() != (old.time and _stamp(old.time))
                if log.in_use.get(student) == place and path.parent.exists() and not is_by_hand:
                    stamp(course, name, student, time, staging)
    if log.attempts:
        save_log(course, name, log, staging)


def _stamp(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M:%S} UTC"
