"""Pagefind's index of the entries, and the two scripts that go with it."""

import json
import re
import shutil
import subprocess
import sys
from base64 import b64encode
from collections import Counter
from functools import partial
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.errors import CourseError
from grader.site.incremental.memo import remembered, remembered_files
from grader.site.search.entries import Entry, entries_of

FOLDER = "pagefind"
# Pagefind drops full stops, and so would read 4.5 as 45. book/static/search/ uses this sign too.
DECIMAL_POINT = "·"
# How much a match counts, by a pattern for the start of its address. The first that fits is used.
WEIGHTS = {
    r"notebooks/\d": 1.0,
    "book/glossary": 0.9,
    "book/api": 0.5,
    "book/references": 0.5,
    "": 0.7,
}
LAST_ENTRY_WEIGHT = 0.7  # against 1 for the first, since a term is explained where it first appears


def write_index(site: Path, pages: list[str]) -> None:
    """Index the site's pages, named without ".html", into its folder `pagefind`."""
    entries: list[Entry] = []
    for url in (f"{page}.html" for page in pages):
        whole = (site / url).read_text("utf-8")
        # The rest of the page is slow to parse, and changes with any title in the sidebar.
        html = whole[whole.index("<article") : whole.rindex("</article>")]
        entries += remembered(partial(entries_of, html, url), "entries", html, url)
    shutil.rmtree(site / FOLDER, ignore_errors=True)
    remembered_files(site / FOLDER, partial(_write_files, entries), "search", entries)


def _write_files(entries: list[Entry], folder: Path) -> None:
    _run_pagefind(entries, folder)
    for unused in [*folder.glob("pagefind-*.js"), *folder.glob("*.css")]:
        unused.unlink()
    # A page that is opened from a file may run scripts, but may not fetch anything.
    files = {
        file.relative_to(folder).as_posix(): b64encode(file.read_bytes()).decode()
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    }
    _write_constant(folder / "files.js", "PAGEFIND_FILES", files)
    _write_constant(folder / "vocabulary.js", "VOCABULARY", _vocabulary(entries))


def _run_pagefind(entries: list[Entry], folder: Path) -> None:
    with TemporaryDirectory() as scratch:
        for number, entry in enumerate(entries):
            page = _as_page(entry, _weight(entry, place=number / len(entries)))
            Path(scratch, f"{number}.html").write_text(page, encoding="utf-8")
        options = ["--site", scratch, "--output-path", str(folder.resolve())]
        options += ["--force-language", "en", "--include-characters", f"_*+{DECIMAL_POINT}"]
        run = subprocess.run(
            [sys.executable, "-m", "pagefind", *options],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    if run.returncode != 0:
        raise CourseError(f"Pagefind could not index the book:\n{run.stderr}")


def _weight(entry: Entry, place: float) -> float:
    """The factor on an entry's score. Its `place` in the book runs from 0 to 1."""
    of_kind = next(weight for start, weight in WEIGHTS.items() if re.match(start, entry.url))
    return of_kind * LAST_ENTRY_WEIGHT**place


def _as_page(entry: Entry, weight: float) -> str:
    """The entry as a page of its own, because Pagefind ranks whole pages."""
    fields = {
        "title": entry.title,
        "page": entry.page_title,
        "labels": entry.labels,
        "code": entry.code,
        "href": entry.url,
        "weight": f"{weight:.2f}",
    }
    head = "".join(
        f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">'
        for name, value in fields.items()
    )
    text = re.sub(r"(?<=\d)\.(?=\d)", DECIMAL_POINT, entry.text)
    return f"<html><head>{head}</head><body>{escape(text)}</body></html>"


def _vocabulary(entries: list[Entry]) -> list[str]:
    """Every word, the commonest first, for mending the spelling of a query."""
    text = " ".join(f"{entry.title} {entry.text} {entry.code}" for entry in entries).lower()
    counts = Counter(re.findall(r"[^\W\d_]+", text) + re.findall(r"[^\W\d]+_\w+", text))
    return [word for word, _ in counts.most_common()]


def _write_constant(file: Path, name: str, value: object) -> None:
    file.write_text(f"const {name} = {json.dumps(value)};\n", encoding="utf-8")
