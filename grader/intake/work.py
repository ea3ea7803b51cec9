"""Tell a student's own work from what the released notebook already held."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from grader.course.releases import Release, release_ids, release_with
from grader.errors import NeedsAttention
from grader.intake.files import Cell, Notebook, parse_cell, parse_notebook
from grader.intake.statements import name_defined_by, statements_in
from grader.judge.assignment import Assignment
from grader.notebook import ANSWER, ID_CELL, PREAMBLE

MOST_CODE = 200_000
POOLS = re.compile(r"^PROBLEMS = json.loads.{,2000000}", re.MULTILINE)  # ours, so not counted
UNREAD = (".py", ".zip", ".gz", ".tar", ".7z", ".rar")
PROSE = re.compile(r"(?:\b[A-Za-z]+[,.]? ){6}")


@dataclass(frozen=True)
class Work:
    """The code cells and the text that a student changed or added.

    `statements` and `lines` are those that the release did not hold; `preamble` runs first.
    `unread` names other files handed in that may hold answers, and `pictures` holds those pasted
    into the notebook, as data: addresses.
    """

    release_id: str
    preamble: tuple[str, ...]
    code: tuple[Cell, ...]
    statements: tuple[str, ...]
    lines: tuple[str, ...]
    text: tuple[str, ...]
    python: tuple[int, ...]
    unread: tuple[str, ...] = ()
    pictures: tuple[str, ...] = ()


def work_in(notebook: Notebook, assignment: Assignment, release: Release) -> Work:
    """Wherever in the notebook it stands, and whatever its cells' metadata has become."""
    current = [parse_cell(cell) for cell in release.notebook["cells"]]
    released = [*current, *map(parse_cell, release.reworded)]
    unchanged = {_squeezed(cell.source) for cell in released} | {""}
    own = [cell for cell in notebook.cells if _squeezed(cell.source) not in unchanged]
    # An answer cell that is no longer a code cell goes first, so that real code overrides it.
    code = sorted(filter(_is_code, own), key=lambda cell: cell.kind == "code")
    if len(POOLS.sub("", "\n".join(cell.source for cell in code), count=1)) > MOST_CODE:
        raise NeedsAttention(f"the notebook has over {MOST_CODE:,} characters of code")
    given = {s for cell in released if cell.kind == "code" for s in statements_in(cell.source)}
    given_lines = set(_lines(released))
    essay = assignment.written and assignment.written.id
    written = [cell for cell in own if not _is_code(cell) or cell.name == essay]
    return Work(
        release_id=release.id,
        preamble=_preamble(current, assignment),
        code=tuple(code),
        statements=tuple(s for cell in code for s in statements_in(cell.source) if s not in given),
        lines=tuple(line for line in _lines(own) if line not in given_lines),
        text=tuple(cell.source for cell in written) or _prose_in_code(notebook, assignment),
        python=notebook.python,
    )


def work_among(
    files: Mapping[str, bytes], assignment: Assignment, releases: Mapping[str, Release]
) -> Work:
    """The work in the one notebook, whatever its name, that holds all that the others hold."""
    works: dict[str, Work] = {}
    for filename, content in files.items():
        try:
            notebook = parse_notebook(content)
        except ValueError as error:
            if ".ipynb" in filename.lower() and not filename.lower().endswith((".pdf", ".html")):
                raise NeedsAttention(f"{filename} cannot be read: {error}") from None
            continue
        sources = [cell.source for cell in notebook.cells]
        ids = release_ids(assignment.name, sources)
        if ids or _answers_some_exercise("\n".join(sources), assignment):
            works[filename] = work_in(notebook, assignment, release_with(ids, releases))
    if not works:
        listed = ", ".join(files) or "nothing"
        raise NeedsAttention(f"no {assignment.name} notebook was handed in, only {listed}")
    parts = {name: {*work.statements, *work.text} for name, work in works.items()}
    everything = set().union(*parts.values())
    fullest = [works[name] for name in works if parts[name] == everything]
    if everything and len({(work.statements, work.release_id) for work in fullest}) != 1:
        raise NeedsAttention(f"different versions were handed in: {', '.join(works)}; keep one")
    unread = tuple(filename for filename in files if filename.lower().endswith(UNREAD))
    return replace(fullest[0], unread=unread)


def _preamble(released: list[Cell], assignment: Assignment) -> tuple[str, ...]:
    """The set-up cells, and the visible tests' examples, which students tend to reuse."""
    functions = {exercise.id for exercise in assignment.functions}
    tests = [s for cell in released if cell.name in functions for s in statements_in(cell.source)]
    set_up = [cell.source for cell in released if cell.name in PREAMBLE]
    examples = [s for s in tests if not functions & set(re.findall(r"\w+", s))]
    return (*set_up, *filter(name_defined_by, examples))


def _prose_in_code(notebook: Notebook, assignment: Assignment) -> tuple[str, ...]:
    """Sentences in code cells below the written question: a new cell is a code cell."""
    if assignment.written is None:
        return ()
    question = assignment.written.title
    asked = [n for n, cell in enumerate(notebook.cells) if f"# {question}" in cell.source]
    below = notebook.cells[asked[0] + 1 :] if asked else ()
    sources = (cell.source for cell in below if cell.kind == "code" and "def " not in cell.source)
    return tuple(filter(PROSE.search, sources))


def _lines(cells: Iterable[Cell]) -> list[str]:
    return [line.strip() for cell in cells for line in cell.source.splitlines()]


def _squeezed(source: str) -> str:
    """Editors trim the ends of lines when they save."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def _is_code(cell: Cell) -> bool:
    """An answer cell still counts as code after a slip of the keys has made it Markdown."""
    return cell.kind == "code" or cell.name.endswith(ANSWER) or cell.name == ID_CELL


def _answers_some_exercise(source: str, assignment: Assignment) -> bool:
    functions = [f"def {exercise.id}" for exercise in assignment.functions]
    blanks = [blank for problem in assignment.pencil for blank in problem.blanks]
    return bool(re.search(rf"\b({'|'.join(functions + blanks)})\b", source))
