"""Join a Moodle worksheet to the folders in a download, and to the students in the course."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from grader.course.attempts import MOODLE, Log
from grader.course.reports import time_by
from grader.course.roster import Roster
from grader.lms import moodle
from grader.lms.class_list import details_in
from grader.lms.download import Submission
from grader.lms.headings import plain_heading
from grader.lms.matching import people_with
from grader.lms.table import Table

Folder = tuple[str, str]  # the number and the name in the name of a folder of Moodle's


def folders_in(log: Log) -> dict[str, Folder]:
    """By student, the folder in which their latest work came from Moodle."""
    latest = {student: log.latest(student, MOODLE) for student in log.attempts}
    return {student: (work.key, work.name) for student, work in latest.items() if work}


class Worksheet:
    """`saved` is when the file was, or 0 for a worksheet that the course kept from earlier."""

    def __init__(self, table: Table, roster: Roster, saved: float = 0) -> None:
        self.table, self.saved, self.lines = table, saved, moodle.participants(table)
        self._roster, self._details = roster, details_in(table)
        self._groups, self._reports = moodle.groups(table), moodle.reports_in(table, saved)

    def lists(self, folder: Folder) -> bool:
        """Whether the folder may belong to this worksheet's assignment."""
        return folder[0] in self.lines or bool(self._members(folder))

    def is_by_group(self, folders: Mapping[str, Folder]) -> bool:
        """Whether Moodle numbers this assignment's folders by group, and not by participant."""
        has_groups = self.table.place("group") is not None and not any(
            map(self._is_participants, folders.values())
        )
        return has_groups or any(map(self._members, folders.values()))

    def describe(self, work: Submission, downloaded: float, zone: str) -> None:
        """Say whose a submission may be and, unless this is a kept worksheet, when it came."""
        folder = work.key, work.name
        if members := self._members(folder):
            work.people = set().union(*map(self._people, members))
            work.is_doubtful = len(members) > 1
        elif work.key not in self.lines:
            return
        elif self._is_participants(folder):
            members, work.ids = [work.key], self._ids(work.key)
            work.people = self._people(work.key) or people_with(work.ids, work.name, self._roster)
        else:  # another name: the number may be that of a group, or of another assignment
            numbered, named = self._people(work.key), self._roster.with_name(work.name)
            members = [work.key] if numbered & named else []
            work.people, work.is_doubtful = numbered & named or numbered | named, not members
        report = self._reports[members[0]] if members and self.saved else None
        if report and report.handed_in and not report.is_newer_than(downloaded, zone):
            work.serial = work.clock = report.handed_in
            work.time = time_by(work.clock, zone) if zone else None

    def numbers(self, folders: Mapping[str, Folder]) -> dict[str, str]:
        """Each student's participant number: that of their own folder, or else by their IDs."""
        owners = {
            folder[0]: student
            for student, folder in folders.items()
            if self._is_participants(folder) or not self.lists(folder)
        }
        by_folder = set(owners.values())
        for number in self.lines.keys() - owners.keys():
            if len(people := self._people(number)) == 1 and not people & by_folder:
                owners[number] = min(people)
        claims = Counter(owners.values())
        return {s: n for n, s in sorted(owners.items()) if n in self.lines and claims[s] == 1}

    def note_in(self, log: Log, folders: Mapping[str, Folder]) -> None:
        """Enter each student's row in the log, unless a later worksheet's is there."""
        numbers = self.numbers(folders)
        owners = {number: student for student, number in numbers.items()}
        log.reports = {s: r for s, r in log.reports.items() if owners.get(r.key, s) == s}
        for student, number in numbers.items():
            new, old = self._reports[number], log.reports.get(student)
            if old and (old.due or old.extension or old.had_date):
                new = replace(new, had_date=not (new.due or new.extension))
            if old and new.unread:  # dates that an earlier worksheet gave in English still hold
                new = replace(new, due=new.due or old.due, extension=new.extension or old.extension)
            if not old or new.saved >= old.saved:
                log.reports[student] = new

    def _is_participants(self, folder: Folder) -> bool:
        """Whether the folder has a participant's number, and that participant's name too."""
        number, name = folder
        if number not in self.lines or self._members(folder):
            return False
        if not name:  # stored without one
            return self.table.place("group") is None
        anonymous = plain_heading(self.table.rows[self.lines[number]][0]).removesuffix(number)
        words = map(plain_heading, (self._name(number) or anonymous).split())
        plain = plain_heading(name)
        return plain == anonymous or all(word in plain for word in words)

    def _members(self, folder: Folder) -> list[str]:
        return self._groups.get(plain_heading(folder[1]), [])

    def _people(self, number: str) -> set[str]:
        return people_with(self._ids(number), self._name(number), self._roster)

    def _ids(self, number: str) -> list[str]:
        details = self._details.get(self.lines[number], {})
        return [details[field] for field in ("login", "number", "email") if field in details]

    def _name(self, number: str) -> str:
        place = moodle.name_place(self.table)
        return "" if place is None else self.table.rows[self.lines[number]][place]
