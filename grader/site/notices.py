"""What the build tells its user while it runs.

The build has a process of its own. `course book` passes on these lines, and hides its other output.
"""

from collections.abc import Iterable, Iterator

PREFIX = "course book: "
# After this warning, `course book` starts again.
OUT_OF_STEP = "The stored run does not fit the page."


def tell(message: str) -> None:
    """Show one line to the user. Unlike a Sphinx warning, this does not fail the build."""
    print(PREFIX + " ".join(message.split()), flush=True)


def among(output: Iterable[str]) -> Iterator[str]:
    """The messages given to `tell`, out of all the lines that the build prints."""
    return (line.removeprefix(PREFIX).rstrip() for line in output if line.startswith(PREFIX))
