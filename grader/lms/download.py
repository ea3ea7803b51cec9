"""Sort a download's files into submissions, by the names that each system gives them."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath

import yaml
from dateutil import parser

from grader.course.attempts import (
    CANVAS,
    FOLDER,
    GRADESCOPE,
    MOODLE,
    TIMESTAMP,
    digest_of,
    label_of,
)
from grader.course.roster import Roster
from grader.errors import CourseError
from grader.lms.archive import Member

CANVAS_FILE = re.compile(
    r"(?:(?P<name>\d*[^\W\d_][^\s.]*?|)_)??(?P<late>(?i:LATE)_)?(?P<key>\d+|anon_[A-Za-z0-9]+)_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
MOODLE_FILE = re.compile(
    r"(?:.*?/)??(?P<name>[^/]*)_(?P<key>\d+)_assignsubmission_[a-z]+_?/?(?P<file>.+)"
)
METADATA = "submission_metadata.yml"
MOST_METADATA = 500_000_000


@dataclass
class Submission:
    """One person's part of a download, and what the system says about it.

    `key` is the system's number for it, or its name in a folder. Like `time`, `serial` grows
    with each attempt. `address` is the name under which Canvas takes feedback back.
    `clock` is the time in Moodle's worksheet, which names no zone, read as if in UTC.

    `members` are its files in the download, `files` their copies once unpacked, and `faults`
    says what could not be. `people` are the students whose the worksheet says that it may be;
    if it `is_doubtful`, only the instructor can choose, even among one.
    """

    system: str
    key: str
    name: str = ""
    ids: list[str] = field(default_factory=list)
    members: dict[str, Member] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    people: set[str] | None = None
    is_doubtful: bool = False
    time: datetime | None = None
    late: bool | None = None
    serial: float | None = None
    address: str = ""
    clock: float | None = None

    @property
    def label(self) -> str:
        return label_of(
            self.system, self.key, digest_of(self.files) if self.system == FOLDER else ""
        )

    def add(self, filename: str, member: Member) -> None:
        """Keep both of two files with the same name."""
        name, copy = filename, len(self.members)
        while name in self.members:
            name, copy = f"{copy}_{filename}", copy + 1
        self.members[name] = member


def submissions_in(members: list[Member], name: str, roster: Roster | None) -> list[Submission]:
    """Files that do not fit the system's pattern come out one by one, as from a plain folder."""
    wrapper = _wrapper(members, name, roster)
    named = [(member.name.removeprefix(wrapper), member) for member in members]
    metadata = dict(named).get(METADATA)
    listed = _gradescope(metadata) if metadata else {}
    found = {(GRADESCOPE, s.key): s for group in listed.values() for s in group}

    def of(system: str, key: str, person: str = "") -> Submission:
        return found.setdefault((system, key), Submission(system, key, person))

    for filename, member in named:
        top, _, below = filename.partition("/")
        if member is metadata or Member(top).is_litter:
            continue
        if top in listed:
            for submission in listed[top]:
                submission.add(below or top, member)
        elif parts := MOODLE_FILE.fullmatch(filename):
            of(MOODLE, parts["key"], parts["name"]).add(parts["file"], member)
        elif not below and (parts := CANVAS_FILE.fullmatch(filename)):
            submission = of(CANVAS, parts["key"], parts["name"] or "")
            submission.add(parts["file"] or parts["typed"], member)
            submission.late = bool(parts["late"])
            if parts["attachment"]:
                submission.serial = max(submission.serial or 0, int(parts["attachment"]))
                if not submission.address.lower().endswith(".ipynb"):
                    submission.address = filename
        elif not member.is_litter or filename.lower().endswith(".ipynb"):
            of(FOLDER, top).add(below or top, member)
    return [_from_folder(s, name) if s.system == FOLDER else s for s in found.values()]


def _wrapper(members: list[Member], name: str, roster: Roster | None) -> str:
    """The path, with a slash at its end, of any folder that holds the whole download."""
    wrapper = ""
    names = [m.name for m in members if not m.is_litter and not m.name.startswith("../")]
    while len(tops := {filename.partition("/")[0] for filename in names}) == 1:
        [top], first = tops, min(names)
        names = [filename.removeprefix(f"{top}/") for filename in names]
        is_work = all(f.partition("/")[0] in (name, f"{name}.ipynb") for f in names)
        if roster:
            is_student = bool(roster.with_id(top) | roster.with_name(top))
        else:
            is_student = ["/" in f for f in names if f.lower().endswith(".ipynb")] == [False]
        if top == first or is_work or is_student or "_assignsubmission_" in top:
            break
        wrapper += f"{top}/"
    return wrapper


def _from_folder(submission: Submission, name: str) -> Submission:
    """Named ID, ID.ipynb or the like, with or without the assignment's name and a "(1)".

    In "linkage-2" and "linkage 2", as browsers and systems name a copy, the number is no ID.
    """
    is_file = list(submission.members) == [submission.key]
    stem = PurePosixPath(submission.key).stem if is_file else submission.key
    extra = rf"^{re.escape(name)}([ -]\d\d?$|[ _.-]+|$)|[ _.-]+{re.escape(name)}$"
    submission.name = re.sub(extra, "", re.sub(r" ?\(\d+\)$", "", stem), flags=re.IGNORECASE)
    submission.ids = [submission.name]
    if TIMESTAMP not in submission.members and any(
        filename.startswith(f"{name}/") for filename in submission.members
    ):
        _from_nbgrader(submission, name)
    return submission


def _from_nbgrader(submission: Submission, name: str) -> None:
    """nbgrader has a folder for each assignment, with its notebook or the exchange's time in it."""
    members, submission.members = submission.members, {}
    paths = (filename.partition("/") for filename in members)
    others = {top for top, _, below in paths if below in (TIMESTAMP, f"{top}.ipynb")} - {name}
    for filename, member in members.items():
        if filename == f"{name}/{TIMESTAMP}" and not member.fault and member.size < 1000:
            submission.time = _exchange_time(member)
        elif filename.partition("/")[0] not in others:
            submission.add(filename.removeprefix(f"{name}/"), member)


def _exchange_time(stamp: Member) -> datetime | None:
    try:
        return _zoned(stamp.read().decode())
    except Exception:  # however it is damaged, the time is then not known
        return None


def _gradescope(metadata: Member) -> dict[str, list[Submission]]:
    """By folder, a submission for each member of the group. Every value is read as text."""
    listed: dict[str, list[Submission]] = {}
    try:
        content = metadata.read() if not metadata.fault and metadata.size < MOST_METADATA else b""
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        for folder, entry in yaml.load(content, loader).items():
            time, people = _zoned(entry.get(":created_at", "")), entry[":submitters"] or [{}]
            for place, person in enumerate(people, 1):
                key = folder if len(people) == 1 else f"{folder}.{place}"
                ids = [person[k].strip() for k in (":sid", ":email") if person.get(k)]
                submission = Submission(GRADESCOPE, key, person.get(":name", "").strip(), ids)
                submission.time = time
                listed.setdefault(folder, []).append(submission)
    except Exception:  # from the zip, from YAML, or from a part that is missing
        raise CourseError(f"{METADATA} is damaged. Export the submissions again.") from None
    return listed


def _zoned(text: str) -> datetime | None:
    """A time counts only with its offset from UTC."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d[ T][\d:.]+ ?(Z|UTC|[-+][\d:]+)", text.strip()):
        return None
    try:
        return parser.parse(text)
    except (ValueError, OverflowError):
        return None
