"""Where the book's sources and its built site are, in a checkout or in an installed wheel."""

from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]  # or site-packages, which then holds PACKED
PACKED = CHECKOUT / "course_book"  # a wheel's copy of _config.yml, _toc.yml, book/ and notebooks/
SITE = Path("course-book").absolute() if PACKED.is_dir() else CHECKOUT / "_build" / "html"


def sources_folder() -> Path:
    """The folder that holds _config.yml and notebooks/."""
    return PACKED if PACKED.is_dir() else CHECKOUT
