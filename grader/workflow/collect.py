"""`course collect`: from a download to submitted/."""

import re
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.course import attempts
from grader.course.attempts import CANVAS, FOLDER, MOODLE, TIMESTAMP, Attempt, Log, label_of
from grader.course.deadlines import load_deadlines
from grader.course.doubts import doubts_about_download
from grader.course.folder import Course
from grader.course.releases import load_releases, release_ids
from grader.course.results import digest
from grader.course.roster import Roster, load_roster
from grader.course.staging import Staging
from grader.errors import CourseError, print_list, printable, short_list
from grader.grading.intake.files import MOST_BYTES
from grader.lms.archive import members_of
from grader.lms.download import Submission, submissions_in
from grader.lms.kept import keep_worksheet, worksheet_for
from grader.lms.matching import matched
from grader.lms.unpack import unpack
from grader.lms.worksheet import folders_in
from grader.workflow.roster import whole_roster

NEW, NEWER, SAME, OLDER = "New", "Handed in again", "Unchanged", "Older than the attempt in use"
NO_WORKSHEET = "Without Moodle's --worksheet, drafts and extensions cannot be seen."
CANVAS_GROUPS = (
    "Most files do not bear their students' names. If this is a group assignment, Canvas gives "
    "a group's work to one member, and the others only seem to be missing."
)


def collect(
    course: Course,
    name: str,
    download: Path,
    worksheet: Path | None = None,
    matches: Mapping[str, str] | None = None,
    on_time: bool = False,
    use: bool = False,
    drafts: str = "",
) -> bool:
    """Bring in the whole download, or none of it. Return whether nothing in it waits for a person.

    `use` puts this download's work in use, even if older. `drafts` is "grade", "skip" or empty.
    """
    load_releases(course, name)
    if (course.root / "submitted").resolve().is_relative_to(download.resolve()):
        raise CourseError(f"{download} holds the course itself. Name the download's zip or folder.")
    with course.locked(), TemporaryDirectory(prefix=".unpacked-", dir=course.root) as scratch:
        roster, log = whole_roster(course), attempts.load_log(course, name)
        has_list = bool(load_roster(course).students)
        with members_of(download) as members:
            found = submissions_in(members, name, roster if has_list else None)
            unpack(download, found, Path(scratch))
        _check_assignment(course, name, download, found)
        is_open = not has_list and all(s.system == FOLDER for s in found)
        if not roster.students and not is_open:
            raise CourseError("To match this download, give the class list: course roster FILE")

        from_moodle = [work for work in found if work.system == MOODLE]
        folders = [(work.key, work.name) for work in from_moodle]
        if sheet := worksheet_for(course, name, roster, folders, worksheet):
            downloaded = time.time() if use else download.stat().st_mtime
            zone = load_deadlines(course).zone
            for work in from_moodle:
                sheet.describe(work, downloaded, zone)
        whole = digest(sorted([s.key, attempts.digest_of(s.files)] for s in found))
        saved = log.downloads.setdefault(whole, download.stat().st_mtime)
        owned, left = matched(found, roster, log, matches or {}, is_open)
        for work, students in left:  # their marks wait, lest an older attempt pass for the last
            log.unmatched[work.label] = sorted(students or _hinted_at(work, roster))

        outcomes = defaultdict(list)
        with Staging() as staging:
            _take_back(course, name, owned, [work for work, _ in left], log, staging)
            if sheet:
                own = {
                    s: (work.key, work.name) for s, work in owned.items() if work.system == MOODLE
                }
                sheet.note_in(log, folders_in(log) | own)
                keep_worksheet(course, name, sheet, log, staging)
            log.takes_drafts = drafts == "grade" if drafts else log.takes_drafts
            skipped = _skip_drafts(course, name, owned, log, staging) if drafts == "skip" else []
            for student, work in owned.items():
                seen = _attempt(work, saved, on_time)
                outcome = _enter(course, name, student, work.files, seen, log, use, staging)
                outcomes[outcome].append(student)
            attempts.save_log(course, name, log, staging)
        passed_over = [work.key for work in found if log.matches.get(work.label) == ""]
        advice = [_advice(work, students) for work, students in left]

    _print_outcomes(course, name, outcomes, roster, log)
    print_list("Passed over, as --match KEY=none asked", passed_over)
    print_list("Drafts, so counted as missing", skipped)
    if from_moodle and not (sheet and sheet.saved):
        print(NO_WORKSHEET)
    if _seems_by_group(owned, roster):
        print(CANVAS_GROUPS)
    is_waiting = _print_doubts(course, name, roster, log)
    if advice:
        print(f"Not matched: {len(advice)}. Collect again with --match KEY=ID, or KEY=none.")
        print("\n".join(map(printable, advice)))
    if advice and not owned:
        raise CourseError("Nothing was collected. Is the class list right? See: course roster")
    return not advice and not is_waiting


def _attempt(work: Submission, saved: float, on_time: bool) -> Attempt:
    handed_in = work.time.timestamp() if work.time else None
    return Attempt(
        digest=attempts.digest_of(work.files),
        system=work.system,
        key=work.key,
        saved=saved,
        collected=time.time(),
        serial=work.serial or handed_in,
        time=handed_in,
        late=work.late,
        address=work.address,
        clock=work.clock,
        name=work.name,
        on_time=on_time,
        is_whole=not work.faults,
    )


def _enter(
    course: Course,
    name: str,
    student: str,
    files: Mapping[str, Path],
    seen: Attempt,
    log: Log,
    use: bool,
    staging: Staging,
) -> str:
    """Keep the attempt, put it in use if it is the latest, and say how it compares."""
    kept, current = log.attempts.setdefault(student, []), log.current(student)
    others = [
        attempt.serial for attempt in kept if attempt.digest != seen.digest and attempt.is_whole
    ]
    if seen.system == MOODLE and seen.serial in others:
        seen = replace(seen, serial=None, time=None, clock=None)  # they are another attempt's
    place = next((n for n, old in enumerate(kept) if old.digest == seen.digest), len(kept))
    last, was = log.latest(student, seen.system), kept[place].time if place < len(kept) else None
    # An attempt that was seen before is news only if the system has gone back to it.
    is_news = place == len(kept) or (last and last.digest != seen.digest and seen.follows(last))
    if place == len(kept):
        attempts.keep(files, staging.new(attempts.home(course, name) / student / str(place + 1)))
        kept.append(seen)
    kept[place] = kept[place].seen_again(seen)
    is_same = log.in_use.get(student) == place
    if current and not is_same and not use and not (is_news and seen.follows(current)):
        return OLDER
    log.in_use[student] = place
    folder = course.folder("submitted", student, name)
    if not is_same or not folder.exists():
        attempts.put_in_use(course, name, student, log, staging)
    is_stamped = (staging.pending(folder) / TIMESTAMP).exists()
    if (handed_in := kept[place].time) and (handed_in != was or not is_stamped):
        attempts.stamp(course, name, student, datetime.fromtimestamp(handed_in, UTC), staging)
    return SAME if is_same else NEWER if current else NEW


def _take_back(
    course: Course,
    name: str,
    owned: Mapping[str, Submission],
    left: list[Submission],
    log: Log,
    staging: Staging,
) -> None:
    """Work that is matched anew, or turns out to be a group's, is not the first student's."""
    owners = {work.label: "" for work in left if work.is_doubtful} | log.matches
    owners |= {work.label: student for student, work in owned.items()}
    for student, kept in log.attempts.items():
        for place, old in enumerate(kept):
            if owners.get(label_of(old.system, old.key, old.digest), student) != student:
                kept[place] = replace(old, system="", key="", serial=None, saved=0, address="")
                if log.in_use.get(student) == place:
                    attempts.take_out_of_use(course, name, student, log, staging)
                    del log.in_use[student]


def _skip_drafts(
    course: Course, name: str, owned: dict[str, Submission], log: Log, staging: Staging
) -> list[str]:
    """Take Moodle's drafts out of `owned` and out of use. Return whose they are."""
    drafts = {student for student, report in log.reports.items() if report.is_draft}
    skipped = [s for s, work in owned.items() if s in drafts and work.system == MOODLE]
    for student in skipped:
        del owned[student]
        if (current := log.current(student)) and current.system == MOODLE:
            attempts.take_out_of_use(course, name, student, log, staging)
            del log.in_use[student]
    return skipped


def _print_outcomes(
    course: Course, name: str, outcomes: Mapping[str, list[str]], roster: Roster, log: Log
) -> None:
    everyone = [student for students in outcomes.values() for student in students]
    absent = set(roster.students) - roster.dropped - set(course.submitters(name, roster.students))
    print(". ".join(f"{kind}: {len(outcomes[kind])}" for kind in (NEW, NEWER, SAME)) + ".")
    print_list("No work yet", absent, f"course export {name} --to csv")
    print_list(NEWER, outcomes[NEWER])
    print_list("Late, says Canvas", [s for s in everyone if (a := log.current(s)) and a.late])
    print_list("Extended in Moodle", [s for s, report in log.reports.items() if report.extension])
    print_list("Dropped, so kept but not graded", roster.dropped.intersection(everyone))
    print_list(f"{OLDER}, so only kept (--use overrules this)", outcomes[OLDER])


def _print_doubts(course: Course, name: str, roster: Roster, log: Log) -> bool:
    """Print who will need attention, apart from work that is not matched. Is there anyone?"""
    unmatched = {student for students in log.unmatched.values() for student in students}
    by_doubt = defaultdict(list)
    for student in sorted((roster.students.keys() | log.in_use) - roster.dropped - unmatched):
        for doubt in doubts_about_download(course, name, log, student):
            by_doubt[doubt].append(student)
    if by_doubt:
        print("Need attention:")
    for doubt, students in by_doubt.items():
        print(printable(f"  {short_list(students)}: {doubt}"))
    return bool(by_doubt)


def _seems_by_group(owned: Mapping[str, Submission], roster: Roster) -> bool:
    """Canvas puts a group's name, and one member's number, on the group's files."""
    fits = [
        student in roster.with_name(work.name)
        for student, work in owned.items()
        if work.system == CANVAS and work.name and roster.students[student].name
    ]
    return len(fits) > 1 and sum(fits) < len(fits) / 2


def _check_assignment(course: Course, name: str, download: Path, found: list[Submission]) -> None:
    """Another assignment's download would replace everybody's work."""
    if not found:
        raise CourseError(f"{download} holds no files.")
    counts = {folder.name: 0 for folder in course.releases(name).parent.iterdir()}
    for text in map(_text, found):
        for other in counts:
            counts[other] += bool(release_ids(other, [text]))
    if counts[most := max(counts, key=counts.__getitem__)] > counts[name]:
        raise CourseError(f"{download} is work on {most}, not {name}. Nothing was collected.")


def _text(work: Submission) -> str:
    notebooks = [path for name, path in work.files.items() if ".ipynb" in name.lower()]
    small = (path for path in notebooks[:5] if path.stat().st_size <= MOST_BYTES)
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in small)


def _hinted_at(work: Submission, roster: Roster) -> set[str]:
    """Whose ID is typed in the work, or whose ID or name is part of a name like `s1 scan.pdf`."""
    words = re.findall(r"[^\W_]+", work.key)[:20] if work.system == FOLDER else []
    runs = {" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
    ids = {word for word in words if not re.fullmatch(r"\d\d?", word)}  # not a page's or a copy's
    return set[str]().union(
        *map(roster.with_id, {_typed_id(work), *ids}), *map(roster.with_name, runs)
    )


def _typed_id(work: Submission) -> str:
    typed = re.search(r"""STUDENT_ID = \\?["']([^"'\\]{1,100})""", _text(work))
    return typed[1] if typed else ""


def _advice(work: Submission, students: set[str]) -> str:
    who = ", ".join(filter(None, [work.name, *work.ids])) if work.system != FOLDER else ""
    typed, needs_worksheet = _typed_id(work), work.system == MOODLE and work.people is None
    return (
        f"  {work.key}{f' ({who})' if who else ''}: "
        + (f"may be {' or '.join(sorted(students))}." if students else "not on the class list.")
        + (" It may be a group's." if work.is_doubtful else "")
        + (f" Not all can be collected: {work.faults[0][:200]}." if work.faults else "")
        + (f" The notebook gives the ID {typed}." if typed else "")
        + (" Moodle's --worksheet may settle it." if needs_worksheet else "")
    )
