"""What may make a function right: another form for its results, or an edit of its code."""

from collections.abc import Callable
from dataclasses import dataclass

from grader.judge.marks import Mistake
from grader.judge.reply import Reply
from grader.judge.trials import Trial

WRONG_FORM_SHARE = 0.75


@dataclass(frozen=True)
class Correction:
    """`retry(trial)` gives the trial's outcome with the correction made.

    If it works, the function has made the `mistakes`, and keeps `share` of the points that it
    earns when corrected. `edit` describes a change to the code.
    """

    mistakes: tuple[Mistake, ...]
    retry: Callable[[Trial], Reply]
    share: float = 0
    edit: str = ""
