"""Sketches as images that a page can hold."""

import json
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache, partial
from importlib import import_module
from io import BytesIO

from grader.course.cache import cached
from grader.course.folder import Course
from grader.judge.marks import Mark
from grader.judge.sketch import Sketch, draw_sketch

SIZE = (3.6, 2.6)


def image_url(
    sketch: Sketch, size: tuple[float, float] = SIZE, course: Course | None = None
) -> str:
    """The sketch as a PNG in a data: address, for an <img>. The size is in inches.

    With a `course`, the picture is kept in its cache.
    """
    draw = partial(sketch_png, sketch, size)
    png = cached(course, [json.dumps([sketch, size]).encode()], draw) if course else draw()
    return f"data:image/png;base64,{b64encode(png).decode()}"


def draw_in_advance(course: Course, marks: Iterable[Mark]) -> None:
    """Put the pictures of these marks in the course's cache, where a page will find them."""
    for mark in marks:
        for sketch in mark.pictures.values():
            image_url(sketch, course=course)


def load_matplotlib() -> None:
    """Import what drawing needs, at a moment when there is time to spare."""
    import_module("matplotlib.figure")


def sketch_png(sketch: Sketch, size: tuple[float, float]) -> bytes:
    return _png_of_json(json.dumps(sketch), size)


@lru_cache(maxsize=1000)  # students who make the same mistake get the same pictures
def _png_of_json(sketch: str, size: tuple[float, float]) -> bytes:
    from matplotlib.figure import Figure  # slow to import, and most commands draw nothing

    figure, file = Figure(figsize=size, layout="constrained"), BytesIO()
    draw_sketch(json.loads(sketch), figure.subplots())
    figure.savefig(file, format="png", dpi=150)
    return file.getvalue()
