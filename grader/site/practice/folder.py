"""Write the site's practice/ folder."""

import json
from dataclasses import asdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jinja2 import Template

from grader.pages.drawing import STYLE
from grader.practice.listing import Listing
from grader.site.cache import Unavailable
from grader.site.folders import read_files, write_files
from grader.site.practice.bundle import bundle_files, listing_of, practised
from grader.site.practice.compiler import add_bytecode
from grader.site.practice.contents import topics_of
from grader.site.practice.runtime import write_runtime

PAGE = Path(__file__).parent / "page"
BUNDLE, LISTINGS, CONTENTS = "course.zip", "listings.json", "contents.json"


def write_practice(folder: Path, *, functions: bool = True) -> str | None:
    """Write the page, with or without the practice of `functions`.

    If Python or the editor cannot be had, the page only says so, and that reason is returned.
    """
    write_files(folder, read_files(PAGE) | {STYLE.name: STYLE.read_bytes()})
    assignments = practised(functions=functions)
    topics = topics_of(assignments)
    try:
        modules, lacking = write_runtime(folder / "runtime"), None
    except Unavailable as error:
        modules, lacking = {}, str(error)
    else:
        _write_bundle(folder / "runtime" / BUNDLE, list(map(listing_of, assignments)))
        add_bytecode(folder / "runtime", folder / "runtime" / BUNDLE)
        contents = {"topics": topics, "downloads": _sizes_of_downloads(folder / "runtime")}
        (folder / CONTENTS).write_text(json.dumps(contents, ensure_ascii=False), encoding="utf-8")
    page = Template((PAGE / "index.html").read_text(encoding="utf-8"), autoescape=True).render(
        imports={name: f"./runtime/{file}" for name, file in modules.items()},
        keys=[item["key"] for topic in topics for item in topic["items"]],
        lacking=lacking,
        functions=functions,
    )
    (folder / "index.html").write_text(page, encoding="utf-8")
    return lacking


def _write_bundle(path: Path, listings: list[Listing]) -> None:
    files = bundle_files(listings) | {LISTINGS: json.dumps(list(map(asdict, listings))).encode()}
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so builds are alike


def _sizes_of_downloads(runtime: Path) -> dict[str, int]:
    """The size of each large file, for the progress bar."""
    large = (file for file in sorted(runtime.iterdir()) if file.suffix in (".wasm", ".zip", ".whl"))
    return {file.name: file.stat().st_size for file in large}
