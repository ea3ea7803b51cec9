"""The rule for when a lost mark is final.

A lost mark is final only if there is no reason to hold it. Otherwise it waits for a person, who is
shown the reasons. A reason to hold is a sentence that says one of four things:

1. Something was handed in that the grader cannot read: `unread_reasons`.
2. The failure may be our environment's, and not the student's: `environment_reasons`.
3. A missing answer may be elsewhere in the notebook: the `misplaced` module.
4. A better answer was overwritten, or typed at a prompt: see `pencil` and `functions`.

Only `final_or_held` acts on these reasons.
"""

import re
import sys
from collections.abc import Collection, Iterable, Iterator

from grader.grading.intake.statements import BINDS_ANY_NAME, magic_name, statements_needed_by
from grader.grading.intake.syntax import NEWEST_PYTHON, is_newer_syntax
from grader.grading.intake.work import Work
from grader.judge.marks import Mark, Status
from grader.sandbox.program import Program
from grader.sandbox.protocol import Need

NOT_FINAL = "This mark is not final. Going by what the grader could read and run, it would be"
MAX_FILES_NAMED = 5
IMPORTS_PANDAS = re.compile(r"^\s*(from|import) (.*, )?pandas\b", re.MULTILINE)
TIMING_MAGICS = ("time", "prun")  # which fail only if the student's code in them does


def final_or_held(mark: Mark, reasons_to_hold: Iterable[str]) -> Mark:
    """The mark itself if it is final, or else one without a score, for a person to give.

    The reasons are not looked at for a full mark, so a generator may work them out at some cost.
    """
    if is_full(mark):
        return mark
    reasons = " ".join(dict.fromkeys(reasons_to_hold))
    if not reasons:
        return mark
    if mark.score is None:  # it was waiting for a person already
        return Mark(None, mark.max_score, f"{mark.message} {reasons}".strip(), mark.example)
    provisional = f"{NOT_FINAL} {mark.score:g} of {mark.max_score:g}:\n{mark.text}"
    return Mark(None, mark.max_score, reasons, provisional, status=Status.PROVISIONAL)


def is_full(mark: Mark) -> bool:
    return mark.score == mark.max_score


def unread_reasons(work: Work) -> list[str]:
    """A reason to hold every lost mark, if something was handed in that only a person can read."""
    parts = [*work.unread, *(f"{link} (linked from the notebook)" for link in work.linked)]
    if len(parts) > MAX_FILES_NAMED:
        parts[MAX_FILES_NAMED:] = [f"{len(parts) - MAX_FILES_NAMED} more files"]
    if work.pictures:
        parts.append("a picture in the notebook")
    return [f"Answers may be in {', '.join(parts)}, which the grader cannot read."] if parts else []


def environment_reasons(
    exercise: str, names: Collection[str], work: Work, program: Program
) -> Iterator[str]:
    """Reasons to hold, if our environment failed the code for these functions or variables."""
    code = code_behind(names, work, program)
    for source in code:
        if failure := program.environment_failures.get(source):
            student_saw_it = (
                failure.need is Need.OTHER_VERSION and failure.error in work.errors_seen
            )
            if not student_saw_it:
                yield f"{exercise} needs {str(failure).rstrip('.')}."
        elif source in program.failed and (magic := magic_name(source)):
            yield f"{exercise} may need a name from %{magic}, which the grader could not run."
        elif source in program.failed and is_newer_syntax(source, work.code):
            ours = "{}.{}".format(*sys.version_info)
            yield f"{exercise} uses syntax that is newer than the grader's Python {ours}."
    has_known_cause = any(source in program.environment_failures for source in code)
    if not has_known_cause and any(map(IMPORTS_PANDAS.search, code)):
        yield f"{exercise} uses pandas, whose versions can give different results without warning."
    if work.python > NEWEST_PYTHON and (program.failed or program.call_errors):
        yield f"{exercise} may need Python {'.'.join(map(str, work.python))} to grade it."


def code_behind(names: Collection[str], work: Work, program: Program) -> list[str]:
    """The names and the statements that they need: a `Program` records failures under both.

    If a name turned out to be missing, the list also has the statements that may bind any name,
    such as `import *` and magics.
    """
    code = [*names, *statements_needed_by(names, work.statements)]
    errors = [program.failed.get(source, "") for source in code]
    errors += [error for name in names for error in program.call_errors.get(name, ())]
    if any(error.startswith("NameError") for error in errors):
        code += [
            s for s in work.statements if BINDS_ANY_NAME.search(s) or _is_fragile_magic(s, program)
        ]
    elif not all(map(program.has, names)):
        code += filter(BINDS_ANY_NAME.search, work.statements)
    return code


def _is_fragile_magic(statement: str, program: Program) -> bool:
    """Is this a magic whose failure, if it failed, may be due to our environment?"""
    magic = magic_name(statement)
    if magic in TIMING_MAGICS:
        return statement in program.environment_failures
    return magic is not None
