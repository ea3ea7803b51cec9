"""The rule for when a lost mark is final, and the doubts that apply to any kind of exercise.

A lost mark is final only if everything handed in is accounted for, and the failure is the
student's own and not our environment's. A doubt is a sentence that says why that may not be so.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator

from grader.grading.intake.names import BINDS_ANY_NAME, MAGIC, needed_by
from grader.grading.intake.syntax import NEWEST_PYTHON, is_newer_syntax
from grader.grading.intake.work import Work
from grader.judge.marks import Mark
from grader.sandbox.obstacles import VERSION
from grader.sandbox.program import Program

NOT_FINAL = "This mark is not final. Going by what the grader could read and run, it would be"
MOST_NAMED = 5
IMPORTS_PANDAS = re.compile(r"^\s*(from|import) (.*, )?pandas\b", re.MULTILINE)
TIMING_MAGICS = ("time", "prun")  # which fail only if the student's code in them does


def settled(mark: Mark, doubts: Iterable[str]) -> Mark:
    """The mark itself if it is full or there is no doubt, and otherwise one for a person to give.

    The doubts are not looked at for a full mark, so a generator may work them out at some cost.
    """
    if mark.score == mark.max_score or not (found := list(dict.fromkeys(doubts))):
        return mark
    if mark.score is None:
        return Mark(None, mark.max_score, " ".join([mark.message, *found]).strip(), mark.example)
    finding = f"{NOT_FINAL} {mark.score:g} of {mark.max_score:g}:\n{mark.text}"
    return Mark(None, mark.max_score, " ".join(found), finding)


def is_in_doubt(mark: Mark) -> bool:
    """Is this mark held only because points were lost? Saying so would give that away."""
    return mark.example.startswith(NOT_FINAL)


def unread_parts(work: Work) -> list[str]:
    """A doubt about whatever was handed in that only a person can read."""
    parts = [*work.unread, *(f"{link} (linked from the notebook)" for link in work.linked)]
    if len(parts) > MOST_NAMED:
        parts[MOST_NAMED:] = [f"{len(parts) - MOST_NAMED} more files"]
    parts += ["a picture in the notebook"] if work.pictures else []
    return [f"Answers may be in {', '.join(parts)}, which the grader cannot read."] if parts else []


def our_failures(
    exercise: str, names: Collection[str], work: Work, program: Program
) -> Iterator[str]:
    """Doubts for what our environment denied the code behind these functions or variables."""
    behind = code_behind(names, work, program)
    student_saw = {f"{VERSION}: {error}" for error in work.errors_seen}
    for source in behind:
        if source in program.obstacles:
            if program.obstacles[source] not in student_saw:
                yield f"{exercise} needs {program.obstacles[source].rstrip('.')}."
        elif source in program.failed and (magic := MAGIC.match(source)):
            yield f"{exercise} may need a name from %{magic[1]}, which the grader could not run."
        elif source in program.failed and is_newer_syntax(source, work.code):
            ours = "{}.{}".format(*sys.version_info)
            yield f"{exercise} uses syntax that is newer than the grader's Python {ours}."
    if any(map(IMPORTS_PANDAS.search, behind)) and not program.obstacles.keys() & behind:
        yield f"{exercise} uses pandas, whose versions can give different results without warning."
    if work.python > NEWEST_PYTHON and (program.failed or program.errors):
        yield f"{exercise} may need Python {'.'.join(map(str, work.python))} to grade it."


def code_behind(names: Collection[str], work: Work, program: Program) -> list[str]:
    """The names, and the statements that they need.

    If a name turned out to be missing, so are statements like `import *` and magics, which may
    bind any.
    """
    found = [*names, *needed_by(names, work.statements)]
    errors = [program.failed.get(source, "") for source in found]
    errors += [error for name in names for error in program.errors.get(name, ())]
    if any(error.startswith("NameError") for error in errors):
        found += [
            s for s in work.statements if BINDS_ANY_NAME.search(s) or _is_fragile_magic(s, program)
        ]
    elif not all(map(program.has, names)):
        found += filter(BINDS_ANY_NAME.search, work.statements)
    return found


def _is_fragile_magic(statement: str, program: Program) -> bool:
    """Is this a magic whose failure, if it failed, may be due to our environment?"""
    magic = MAGIC.match(statement)
    return magic is not None and (magic[1] not in TIMING_MAGICS or statement in program.obstacles)
