"""Take each submission's files out of a download. One student's fault stops nobody else's."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from tqdm import tqdm

from grader.course.attempts import NOT_COLLECTED
from grader.errors import CourseError, printable
from grader.grading.intake.files import MOST_FILES
from grader.lms.archive import Member
from grader.lms.download import Submission

MOST_BYTES = 200_000_000  # for each student; `MOST_FILES` is too
MOST_BYTES_IN_ALL, MOST_FILES_IN_ALL = 2_000_000_000, 20_000
MOST_NOTEBOOKS = 10  # kept from a submission that is over the limits
NOTE = """\
These parts of the submission were not collected:

{}

The work needs attention while this file is here. Look at the student's files in the download,
copy here any that should be graded, delete this file, and run: course grade
"""


def unpack(download: Path, found: list[Submission], scratch: Path) -> None:
    """Fill each submission's `files`, under names of ours in `scratch`.

    What cannot be taken is listed in its `faults`, and in one more file, `NOT_COLLECTED`.
    """
    chosen = [_within_limits(work) for work in found]
    sizes = [member.size for members in chosen for member in members.values()]
    if len(sizes) > MOST_FILES_IN_ALL or sum(sizes) > MOST_BYTES_IN_ALL:
        raise CourseError(
            f"{download} holds over {MOST_FILES_IN_ALL:,} files or {MOST_BYTES_IN_ALL:,} bytes. "
            "Nothing was collected. Download the class in parts."
        )
    paths = (scratch / str(number) for number in count())
    progress = tqdm(found, "Unpacking", leave=False, disable=None)
    for work, members in zip(progress, chosen, strict=True):
        for name, member in members.items():
            try:
                content = member.read()
            except Exception as error:  # each way of compressing has its own
                work.faults.append(f"{name}: it cannot be read ({error})")
            else:
                work.files[name] = next(paths)
                work.files[name].write_bytes(content)
    if len(found) > 1 and not any(work.files for work in found):
        raise CourseError(f"No file in {download} can be collected. {found[0].faults[0]}.")
    for work in found:
        if work.faults:
            lines = (f"  {printable(fault)[-300:]}" for fault in work.faults[:20])
            work.files[NOT_COLLECTED] = next(paths)
            work.files[NOT_COLLECTED].write_text(NOTE.format("\n".join(lines)), encoding="utf-8")


def _within_limits(work: Submission) -> Mapping[str, Member]:
    """The members to read: all the sound ones or, if they are too much, the top notebooks."""
    members = {name: member for name, member in work.members.items() if not member.is_litter}
    if not members:
        litter = next(iter(work.members), "")
        work.faults.append(
            f"{litter}: there are only hidden files like this one"
            if litter
            else "The download lists this submission, but holds no file of it"
        )
    work.faults += [f"{name}: {member.fault}" for name, member in members.items() if member.fault]
    sound = {name: member for name, member in members.items() if not member.fault}
    size = sum(member.size for member in sound.values())
    if len(sound) <= MOST_FILES and size <= MOST_BYTES:
        return sound
    notebooks = [
        name
        for name, member in sound.items()
        if name.lower().endswith(".ipynb") and member.size <= MOST_BYTES / MOST_NOTEBOOKS
    ]
    kept = sorted(notebooks, key=lambda name: name.count("/"))[:MOST_NOTEBOOKS]
    work.faults.insert(
        0,
        f"{len(sound) - len(kept):,} of {len(sound):,} files, because the submission "
        f"({size:,} bytes) is over {MOST_FILES} files or {MOST_BYTES:,} bytes",
    )
    return {name: sound[name] for name in kept}
