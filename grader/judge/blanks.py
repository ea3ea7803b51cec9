"""The kinds of blank in a pencil problem. Each reads answers as students type them.

Released notebooks hold a copy of this file and of the two that it imports, so that their last
cell reads answers as the grader does. Any other import must be from the standard library.
"""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from grader.judge.arithmetic import LONGEST, value_of
from grader.judge.rounding import Fit, fit

Answer = float | str | list[int]
LARGEST = 1e20  # no answer is anywhere near this large
FILLERS = {"AND", "WITH", "TO", "THE", "POINT", "POINTS", "PAIR", "LEAVES", "CLUSTER", "EDGE"}
ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4"}
SYNONYMS = {"1": "first", "1st": "first", "2": "second", "2nd": "second"}
SYNONYMS |= {"true": "yes", "y": "yes", "false": "no", "n": "no"}
BEFORE_A_NUMBER = r"^(?:about|approx\.?|approximately|~|≈)"
AFTER_A_NUMBER = r"(?:clusters?|points?|pairs?|junctions?|units?|mm|\.\.\.|…)$"
NONE = re.compile(
    r"(?:there (?:is|are) )?(?:none(?: of them)?|nothing|neither|nil"
    r"|no (?:\w+ )?(?:points?|pairs?|clusters?|noise)|empty(?: set)?)\.?|∅|\{\}|\[\]|set\(\)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Blank:
    """One variable for a student to fill in.

    `hint` stands beside it in the notebook, and feedback calls it by its `description`.
    `read` gives an answer in the form of the key, or None if it cannot tell what was meant.
    `none` is what the answer "none" stands for. If that is None, "none" is no answer at all.
    """

    hint: str
    read: Callable[[Any], Answer | None]
    description: str = ""
    none: Answer | None = None

    def is_answered(self, answer: Any) -> bool:
        """Did the student give an answer, readable or not?"""
        return self.none is not None if says_none(answer) else not is_blank(answer)

    def reading(self, answer: Any) -> Answer | None:
        """An answer in the form of the key, or None if it cannot be read."""
        return self.none if says_none(answer) else self.read(answer)


def number(hint: str = "", *, description: str = "") -> Blank:
    """A number, which is right to two decimals, rounded or cut off. One decimal earns half.

    `hint` stands beside the blank in the notebook. `description` is what feedback calls the
    answer, such as "the height of the first merge". If one is left out, the other is used.
    """
    return Blank(hint or description or "a number", read_number, description)


def how_many(hint: str = "", *, description: str = "") -> Blank:
    """A count, for which "none" means 0."""
    return Blank(hint or description or "a count", read_number, description, none=0.0)


def letters(
    hint: str = 'letters in quotes, such as "XYZ"',
    count: int | None = None,
    *,
    description: str = "",
    but: str = "",
) -> Blank:
    """A set of `count` points, or of any number. The key has their capitals in order.

    "none" is the empty set. The point `but` may be listed or not, and the key leaves it out.
    """
    return Blank(hint, partial(read_letters, count=count, but=but), description, none="")


def one_of(
    *options: str, hint: str = "", description: str = "", also: Mapping[str, str] | None = None
) -> Blank:
    """One of a few words. The key has it as it is spelt here. `also` maps other names to them."""
    names = {option: option for option in options} | dict(also or {})
    hint = hint or " or ".join(f'"{option}"' for option in options)
    none = next(filter(says_none, options), "none")
    return Blank(hint, partial(read_option, names=names), description, none)


def labels(
    hint: str = "a list with one whole number for each row", *, description: str = "your labels"
) -> Blank:
    """A clustering of a student's own data."""
    return Blank(hint, read_labels, description)


def is_blank(answer: Any) -> bool:
    """Was nothing filled in?"""
    return answer is None or (isinstance(answer, str) and answer.strip() in ("", "...", "None"))


def says_none(answer: Any) -> bool:
    """Is the answer "none", or an empty collection? Python's own None is an untouched blank."""
    return answer is not None and bool(NONE.fullmatch(str(answer).strip()))


def text_assigned_to(name: str, lines: Iterable[str]) -> str | None:
    """What follows `name =` in the last line that starts so, without a comment.

    Quotes round the whole answer are left out.
    """
    found = (re.match(rf"{name}\s*=(?!=)([^#]*)", line) for line in lines)
    texts = [match[1].strip() for match in found if match]
    if not texts:
        return None
    return texts[-1] if _joins_with_logic(texts[-1]) else texts[-1].strip(" \"'“”‘’")


def misleads_python(text: str) -> bool:
    """Is this an answer to which Python gives another value than a person would?

    Python takes the ^ in 6^2 for "exclusive or", loses the sign of -0,25, makes -5 of ~4, and
    keeps only the "C" of "B" and "C".
    """
    is_odd_number = bool(re.search(r"\^|^-0,|^~", text)) and read_number(text) is not None
    return is_odd_number or _joins_with_logic(text)


def read_number(answer: Any) -> float | None:
    """The number in 4.5, "9/2", "4,5", "√52", "four" or "(4 + 5) / 2 = 4.5", else None.

    A place in a sequence may also be "2nd", "the second" or "merge 2".
    """
    match answer:
        case bool():
            return None
        case [int(whole), int(decimals)]:  # 4,5 without quotes
            answer = f"{whole}.{decimals}"
        case [only]:
            answer = only
    text = " ".join(str(answer).casefold().split())
    if len(text) > LONGEST:
        return None
    text = re.sub(r"^[a-zδ(), -]*[=≈]", "", text)  # a name, as in "height = 4.5"
    *working, final = map(_read_side, re.split("=|≈", text))
    if final is None or None in working:
        return None
    if not working:
        return final
    # The working is exact where the result is its rounding. If they differ, a person must choose.
    is_rounding = any(fit(final, working[-1], decimals) > Fit.WRONG for decimals in (1, 2))
    return working[-1] if is_rounding else None


def read_letters(answer: Any, count: int | None = None, but: str = "") -> str | None:
    """The points named in "CD", "dc", "points C and D" or {"C", "D"}, as "CD", else None."""
    if but:
        found = read_letters(re.sub(rf"(?i)\b{but}\b", "", str(answer))) or read_letters(answer)
        if found is None:
            return None
        return found.replace(but, "") or but  # `but` alone is not the empty set
    words = [w for w in re.findall(r"[^\W_]+", str(answer).upper()) if w not in FILLERS]
    found = "".join(words)
    is_prose = len(words) > 1 and max(map(len, words)) > 1 and not re.fullmatch("[A-L]+", found)
    has_right_count = len(set(found)) == (count or len(found))
    if is_prose or not re.fullmatch("[A-Z]+", found) or not has_right_count:
        return None
    return "".join(sorted(set(found)))


def read_option(answer: Any, names: Mapping[str, str]) -> str | None:
    """The option that the answer names, in any case and perhaps with a noun after it."""

    def plain(text: Any) -> str:
        spare = r"\(.*\)|\b(a|an|the|point|table|link|linkage|method|clustering)\b|['’]s\b|[\W_]"
        squeezed = re.sub(spare, "", str(text).casefold()) or str(text).casefold().strip()
        return SYNONYMS.get(squeezed, squeezed)

    if len(str(answer)) > LONGEST:
        return None
    return next((option for name, option in names.items() if plain(name) == plain(answer)), None)


def read_labels(answer: Any) -> list[int] | None:
    """Whole numbers in a list, or in text such as a printed array."""
    words = re.sub(r"[\[\](),]", " ", str(answer)).split()
    if not words or not all(re.fullmatch(r"-?\d{1,9}(\.0*)?", word) for word in words):
        return None
    return [int(float(word)) for word in words]


def _joins_with_logic(text: str) -> bool:
    """Is this Python without variables, in which `and`, `or`, & or | joins values?"""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            nodes = list(ast.walk(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    has_logic = any(isinstance(node, ast.BoolOp | ast.BitAnd | ast.BitOr) for node in nodes)
    return has_logic and not any(isinstance(node, ast.Name | ast.Compare) for node in nodes)


def _read_side(text: str) -> float | None:
    """The value of one side of an equation."""
    text = re.sub(f"{BEFORE_A_NUMBER}|{AFTER_A_NUMBER}", "", text.strip())
    text = re.sub(r"\b(the|merge)\b|(?<=\d)(st|nd|rd|th)\b", "", text).strip()
    value = value_of(ORDINALS.get(text, text))
    return value if value is not None and abs(value) < LARGEST else None
