"""The code that the book prints, which any student may use."""

import re
from collections.abc import Iterator
from functools import cache

from grader.grading.intake.files import parse_notebook
from grader.pages.similarity.solutions import fingerprints_in
from grader.site.site import CHECKOUT, PACKED

INCLUDED = re.compile(r"\{literalinclude\} \.\./(\S+\.py)")
FENCED = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)


@cache
def printed() -> frozenset[int]:
    """The fingerprints of the chapters' code, and of the library's files that they print from."""
    return frozenset(fingerprints_in(set(_sources())))


def _sources() -> Iterator[str]:
    for chapter in ((PACKED if PACKED.is_dir() else CHECKOUT) / "notebooks").glob("*.ipynb"):
        for cell in parse_notebook(chapter.read_bytes()).cells:
            yield from [cell.source] if cell.kind == "code" else FENCED.findall(cell.source)
            for path in INCLUDED.findall(cell.source):
                yield (CHECKOUT / path).read_text(encoding="utf-8")
