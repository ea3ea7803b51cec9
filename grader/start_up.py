"""Settings that let a process of our own start sooner."""

import sys


def skip_unused_imports() -> None:
    """Keep jsonschema from loading its optional checker of IRIs, which takes over a second.

    nbgrader and Jupyter Book import jsonschema, and none of their schemas holds an IRI.
    """
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
