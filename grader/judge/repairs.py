"""Mistakes that any function can make. One is named only if an edit that undoes it works."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from difflib import unified_diff
from functools import partial
from itertools import combinations, islice
from typing import Any

from grader.judge import rewrites
from grader.judge.corrections import WRONG_FORM_SHARE, Correction
from grader.judge.exercise import Args
from grader.judge.forms import ROUNDED
from grader.judge.marks import Mistake
from grader.judge.reply import Reply
from grader.judge.rewrites import Rewrite
from grader.judge.trials import Trial

MOST_CODE = 20_000  # characters; longer code is not edited
MOST_EDITS = 30  # for each rewrite


@dataclass(frozen=True)
class Source:
    """The statements that define a function and all that it uses.

    `call_after(statements, args)` runs statements like these afresh, and then calls the function.
    """

    statements: Sequence[str]
    call_after: Callable[[Sequence[str], Args], Reply]

    @property
    def is_random(self) -> bool:
        """Random code may be right on a second try by luck, which proves nothing."""
        return any("random" in statement for statement in self.statements)


STATE_KEPT = Mistake(
    "state-kept",
    "state kept between calls",
    "A global variable or a default argument remembers the earlier calls, so only the first call "
    "starts clean. Create it inside the function. To see this, make several calls in a row.",
)
ALIASED_ROWS = Mistake(
    "aliased-rows",
    "one list used for every row",
    "Repeating a list does not copy it, so a change to one row changes them all. "
    "Make a new list for each row.",
)
GLOBAL_FOR_ARGUMENT = Mistake(
    "global-for-argument",
    "a name from outside the function in place of its argument",
    "Your function has to work on the arguments that it is given.",
)
SENTINEL = Mistake(
    "sentinel",
    "a fixed number in place of infinity",
    "Real values can lie beyond any number that you pick. Use np.inf, or -np.inf.",
)
FRACTIONS_LOST = Mistake(
    "fractions-lost",
    "fractions cut off",
    "An array of integers, int() and // all drop what follows the decimal point. Use floats.",
)
PAIRED_INDICES = Mistake(
    "paired-indices",
    "two lists as indices",
    "With lists a and b, neither D[a, b] nor D[a][b] is the block of rows a and columns b. "
    "D[np.ix_(a, b)] is.",
)
CHANGED_IN_LOOP = Mistake(
    "changed-in-loop",
    "a collection changed while looping over it",
    "The loop then skips or repeats items. Loop over a copy.",
)
COPY_MISSING = Mistake(
    "copy-missing",
    "two names for the same data",
    "Assignment does not copy a list or an array, so a change shows under both names. Use .copy().",
)
RETURN_MISSING = Mistake(
    "return-missing",
    "no return",
    "A function gives its result with return. Computing or printing it is not enough.",
)
RETURN_IN_LOOP = Mistake(
    "return-in-loop",
    "return inside the loop",
    "The function ends in the loop's first round. Indent the return less.",
)
NOT_RESET = Mistake(
    "not-reset",
    "a variable that is not reset",
    "It keeps its value from the loop's last round. Set it again at the start of each round.",
)
POSITIONS_SHIFTED = Mistake(
    "positions-shifted",
    "positions that shift after a removal",
    "Removing an item moves the later ones forward. Remove the later position first.",
)
CARET = Mistake("caret-for-power", "^ for a power", "In Python, a power is written with **.")
IS_FOR_EQUALS = Mistake(
    "is-for-equals",
    "is in place of ==",
    "Equal numbers need not be the same object. Compare them with ==.",
)
BOUNDARY = Mistake(
    "comparison-at-equality",
    "a comparison that is wrong for equal values",
    "Check where the task needs < or >, and where it needs <= or >=.",
)
ROOT_MISSING = Mistake(
    "root-missing",
    "a missing square root",
    "You used a sum of squares where its square root is needed.",
)
RANGE_OFF_BY_ONE = Mistake(
    "range-off-by-one",
    "a range that is off by one",
    "range(a, b) begins at a, and ends at b - 1.",
)
WRONG_AXIS = Mistake(
    "wrong-axis",
    "the wrong axis",
    "axis=0 gives one result for each column, axis=1 one for each row, and no axis one in all.",
)
REVERSED = Mistake(
    "smaller-and-larger-swapped",
    "smaller and larger swapped",
    "One step takes the larger value where it needs the smaller, or the other way round.",
)

# These can imitate a misunderstanding of the subject, so they are tried before the catalogue.
FIRST_REPAIRS: dict[Rewrite, Mistake] = {
    rewrites.infinity_for_large_number: SENTINEL,
    rewrites.separate_rows: ALIASED_ROWS,
    rewrites.argument_for_global: GLOBAL_FOR_ARGUMENT,
    rewrites.without_rounding: ROUNDED,
    rewrites.last_line_after_loop: RETURN_IN_LOOP,
}
# An edit that causes an endless loop ends the search, so the riskiest edits come last.
LAST_REPAIRS: dict[Rewrite, Mistake] = {
    rewrites.with_return: RETURN_MISSING,
    rewrites.block_for_pairs: PAIRED_INDICES,
    rewrites.keeping_fractions: FRACTIONS_LOST,
    rewrites.power_for_caret: CARET,
    rewrites.equals_for_is: IS_FOR_EQUALS,
    rewrites.looping_over_copy: CHANGED_IN_LOOP,
    rewrites.removals_swapped: POSITIONS_SHIFTED,
    rewrites.with_root: ROOT_MISSING,
    rewrites.other_axis: WRONG_AXIS,
    rewrites.assigning_copy: COPY_MISSING,
    rewrites.other_boundary: BOUNDARY,
    rewrites.minus_infinity_for_start: SENTINEL,
    rewrites.reset_in_loop: NOT_RESET,
    rewrites.range_moved_by_one: RANGE_OFF_BY_ONE,
    rewrites.other_direction: REVERSED,
}
REPAIR_MISTAKES = (STATE_KEPT, *FIRST_REPAIRS.values(), *LAST_REPAIRS.values())


def fresh_start(source: Source) -> Correction:
    """The code as it is, but defined again before each call."""
    return Correction((STATE_KEPT,), partial(_retry, source, source.statements))


def first_repairs(source: Source) -> Iterator[Correction]:
    """Each of the first repairs, and then each two of them together."""
    yield from _repairs(source, [(rewrite,) for rewrite in FIRST_REPAIRS])
    yield from _repairs(source, combinations(FIRST_REPAIRS, 2))


def last_repairs(source: Source) -> Iterator[Correction]:
    return _repairs(source, [(rewrite,) for rewrite in LAST_REPAIRS])


def _repairs(source: Source, choices: Iterable[tuple[Rewrite, ...]]) -> Iterator[Correction]:
    code = "\n".join(source.statements)
    with suppress(SyntaxError, ValueError, RecursionError):
        code = ast.unparse(ast.parse(code if len(code) <= MOST_CODE else ""))
        for chosen in choices:
            mistakes = tuple((FIRST_REPAIRS | LAST_REPAIRS)[rewrite] for rewrite in chosen)
            share = WRONG_FORM_SHARE if mistakes == (ROUNDED,) else 0
            for edited in islice(_edits(code, *chosen), MOST_EDITS):
                retry = partial(_retry, source, [edited])
                yield Correction(mistakes, retry, share, _described(code, edited))


def _retry(source: Source, statements: Sequence[str], trial: Trial) -> Reply:
    return source.call_after(statements, trial.args)


def _edits(code: str, rewrite: Rewrite, *more: Rewrite) -> Iterator[str]:
    """The code with a rewrite at one place, or at all its places, and then with any more."""
    tree = ast.parse(code)
    options = {node: found for node in ast.walk(tree) if (found := list(rewrite(node)))}
    changes = [{node: new} for node, found in options.items() for new in found]
    if len(options) > 1:
        changes.append({node: found[0] for node, found in options.items()})
    for change in changes:
        edited = ast.unparse(_substituted(tree, change))
        yield from _edits(edited, *more) if more else [edited]


def _substituted(node: Any, replacements: Mapping[ast.AST, ast.AST]) -> Any:
    """A copy of a syntax tree, with some of its nodes replaced."""
    if isinstance(node, list):
        return [_substituted(item, replacements) for item in node]
    if not isinstance(node, ast.AST):
        return node
    changed = copy(replacements.get(node, node))
    if node in replacements:  # the replacement may hold the node itself
        replacements = {old: new for old, new in replacements.items() if old is not node}
    for name, value in ast.iter_fields(changed):
        setattr(changed, name, _substituted(value, replacements))
    return changed


def _described(before: str, after: str) -> str:
    """The lines that an edit takes out and puts in."""
    lines = list(unified_diff(before.splitlines(), after.splitlines(), n=0))[2:]
    old, new = ([f"  {line[1:].strip()}" for line in lines if line[0] == sign] for sign in "-+")
    if old == new:
        return "\n".join(["This line is in the wrong place:", *old])
    return "\n".join(["Change", *old, "to", *new] if old else ["This is missing:", *new])
