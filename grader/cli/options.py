"""The kinds of value that options take. click shows a ValueError as a mistyped command."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import click

from grader.lms.registry import ADAPTERS, AUTOGRADER_HOSTS


class SeveralValues(click.Option):
    """An option that takes all the words up to the next option, as in `--drop s1 s2`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        kwargs["multiple"] = True
        super().__init__(*args, **kwargs)


def repeat_flags(args: list[str], params: Iterable[click.Parameter]) -> list[str]:
    """Rewrite `--drop s1 s2` as `--drop s1 --drop s2`, which is the form that click reads."""
    flags = {flag for param in params if isinstance(param, SeveralValues) for flag in param.opts}
    rewritten: list[str] = []
    flag = None  # the one whose values are being read
    for word in args:
        if word.startswith("-"):
            if flag and rewritten[-1] == flag:  # click would take this option for the value
                raise click.BadOptionUsage(flag, f"Option {flag!r} requires an argument.")
            flag = word if word in flags else None
        elif flag and rewritten[-1] != flag:
            rewritten.append(flag)
        rewritten.append(word)
    return rewritten


class ExportTarget(click.ParamType):
    """What `--to` takes: our own two formats, and each LMS that is in the registry."""

    name = "target"

    def __init__(self, only_marks: bool = False) -> None:
        self._left_out = {"feedback", *AUTOGRADER_HOSTS} if only_marks else set()

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str | None:
        return self._choice().get_metavar(param, ctx)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return self._choice().convert(value, param, ctx)

    def _choice(self) -> click.Choice:
        targets = [each for each in ["csv", *ADAPTERS, "feedback"] if each not in self._left_out]
        return click.Choice(targets, case_sensitive=False)


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def percentage(text: str) -> float:
    """From "10", "2.5%" or "2,5"."""
    number = text.removesuffix("%").replace(",", ".")
    if not number.replace(".", "", 1).isdecimal() or float(number) > 100:
        raise ValueError(f"{text!r} is not a percentage from 0 to 100")
    return float(number)


def file_or_none(text: str) -> Path | Literal["none"]:
    return "none" if text.casefold() == "none" else Path(text)


def key_and_id(text: str) -> tuple[str, str]:
    key, _, student = text.rpartition("=")
    if not key or not student:
        raise ValueError(f"{text!r} is not like KEY=ID")
    return key, student


def site_url(text: str) -> str:
    """The address of a site's folder, even if it is given with index.html."""
    if not text.lower().startswith(("https://", "http://", "file://")):
        raise ValueError(f"{text!r} does not begin with https://")
    return text.removesuffix("index.html")
