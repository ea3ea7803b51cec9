"""Tell a student's own work from what the released notebook already held."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from grader.course.attempts import RECEIPTS
from grader.course.releases import Release, release_ids, release_with
from grader.errors import NeedsAttention
from grader.grading.intake.files import Cell, Notebook, parse_cell, parse_notebook
from grader.grading.intake.pictures import PASTED, SAFE_TO_SHOW, links_in
from grader.grading.intake.sections import has_words, is_only_words, own_cells_by_exercise
from grader.grading.intake.statements import name_defined_by, statements_in
from grader.grading.intake.unread import adds_nothing
from grader.judge.assignment import Assignment
from grader.notebook.source import ANSWER, ID_VARIABLE, PREAMBLE, without_last_cell

MOST_CODE = 200_000
POOLS = re.compile(r"^PROBLEMS = json.loads.{,2000000}", re.MULTILINE)  # ours, so not counted
RELEASED_AS = re.compile(r"(?:Release `|load the problems \()([\w-]+)-[0-9a-f]{10}\b")


@dataclass(frozen=True)
class Work:
    """The code cells and the text that a student changed or added.

    `statements` and `lines` are those that the release did not hold; `preamble` runs first.
    `unread` names other files handed in that may hold answers, and `pictures` holds those pasted
    into the notebook, as data: addresses. `linked` names what the notebook shows or links to, but
    we cannot show. `sections` holds the student's own lines under each exercise. `errors_seen`
    holds the errors in the notebook's saved output.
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
    linked: tuple[str, ...] = ()
    sections: Mapping[str, tuple[Cell, ...]] = field(default_factory=dict)
    errors_seen: tuple[str, ...] = ()


def work_in(notebook: Notebook, assignment: Assignment, release: Release) -> Work:
    """Wherever in the notebook it stands, and whatever its cells' metadata has become."""
    current = [parse_cell(cell) for cell in release.notebook["cells"]]
    released = [
        replace(cell, source=without_last_cell(cell.source))
        for cell in [*current, *map(parse_cell, release.reworded)]
    ]
    unchanged = {_squeezed(cell.source) for cell in released} | {""}
    cells = [replace(cell, source=without_last_cell(cell.source)) for cell in notebook.cells]
    own = [cell for cell in cells if _squeezed(cell.source) not in unchanged]
    # An answer cell that is no longer a code cell goes first, so that real code overrides it.
    code = sorted((cell for cell in own if cell.is_code), key=lambda cell: cell.kind == "code")
    if len(POOLS.sub("", "\n".join(cell.source for cell in code), count=1)) > MOST_CODE:
        raise NeedsAttention(f"the notebook has over {MOST_CODE:,} characters of code")
    given = {s for cell in released if cell.kind == "code" for s in statements_in(cell.source)}
    given_lines = set(_lines(released))
    sections = own_cells_by_exercise(cells, released, assignment.points)
    lines = tuple(line for line in _lines(own) if line not in given_lines)
    pictures = _pictures(notebook.cells, released)
    shown = tuple(filter(SAFE_TO_SHOW.fullmatch, pictures))
    linked = [*links_in("\n".join(lines)), *["an attachment"] * (len(shown) < len(pictures))]
    return Work(
        release_id=release.id,
        preamble=_preamble(current, assignment),
        code=tuple(code),
        statements=tuple(s for cell in code for s in statements_in(cell.source) if s not in given),
        lines=lines,
        text=_text(own, sections, assignment),
        python=notebook.python,
        pictures=shown,
        linked=tuple(dict.fromkeys(linked)),
        sections=sections,
        errors_seen=tuple(error for cell in cells for error in cell.errors),
    )


def work_among(
    files: Mapping[str, bytes],
    assignment: Assignment,
    releases: Mapping[str, Release],
    handed_out: Collection[bytes] = (),
) -> Work:
    """The work in the one notebook, whatever its name, that holds all that the others hold.

    `handed_out` holds the contents of the files that came with the notebook.
    """
    notebooks = _notebooks(files)
    works: dict[str, Work] = {}
    for filename, notebook in notebooks.items():
        sources = [cell.source for cell in notebook.cells]
        ids = release_ids(assignment.name, sources)
        is_another = other_assignment(notebook, assignment)
        if ids or (not is_another and _answers_some_exercise("\n".join(sources), assignment)):
            works[filename] = work_in(notebook, assignment, release_with(ids, releases))
    if not works:
        raise NeedsAttention(_why_no_notebook(files, notebooks, assignment))
    chosen = _fullest(works)
    read = [cell.source for cell in notebooks[chosen].cells]

    def is_accounted_for(filename: str) -> bool:
        if filename in works:
            return {*works[filename].lines} <= {*works[chosen].lines}
        if filename in notebooks:
            cells = notebooks[filename].cells
            text = "\n".join(cell.source for cell in cells).encode(errors="replace")
            return adds_nothing(filename, text, read) and not _pictures(cells, ())
        return files[filename] in handed_out or adds_nothing(filename, files[filename], read)

    unread = tuple(filename for filename in files if not is_accounted_for(filename))
    return replace(
        works[chosen],
        unread=unread,
        pictures=tuple(dict.fromkeys(p for work in works.values() for p in work.pictures)),
        linked=tuple(link for link in works[chosen].linked if link not in unread),
    )


def other_assignment(notebook: Notebook, assignment: Assignment) -> str | None:
    """The assignment that a notebook was released for, if it says so and it is not this one."""
    names = RELEASED_AS.findall("\n".join(cell.source for cell in notebook.cells))
    return names[0] if names and assignment.name not in names else None


def _notebooks(files: Mapping[str, bytes]) -> dict[str, Notebook]:
    """The files that are notebooks. One that is named like a notebook has to be readable."""
    notebooks = {}
    for filename, content in files.items():
        try:
            notebooks[filename] = parse_notebook(content)
        except ValueError as error:
            if filename.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json")):
                raise NeedsAttention(f"{filename} cannot be read: {error}") from None
    return notebooks


def _why_no_notebook(
    files: Mapping[str, bytes], notebooks: Mapping[str, Notebook], assignment: Assignment
) -> str:
    def described(filename: str) -> str:
        if filename not in notebooks:
            return filename
        if other := other_assignment(notebooks[filename], assignment):
            return f"the {other} assignment's notebook ({filename})"
        return f"a notebook with none of its exercises ({filename})"

    listed = ", ".join(described(filename) for filename in files if filename not in RECEIPTS)
    return f"no {assignment.name} notebook was handed in, only {listed or 'nothing'}"


def _fullest(works: Mapping[str, Work]) -> str:
    """The name of the notebook that has all the others' statements and text."""
    parts = {name: {*work.statements, *work.text} for name, work in works.items()}
    everything = set().union(*parts.values())
    fullest = [name for name in works if parts[name] == everything]
    if everything and len({(works[n].statements, works[n].release_id) for n in fullest}) != 1:
        raise NeedsAttention(f"different versions were handed in: {', '.join(works)}; keep one")
    return max(fullest, key=lambda name: len(works[name].lines))


def _pictures(cells: Iterable[Cell], released: Iterable[Cell]) -> list[str]:
    given = {picture for cell in released for picture in cell.pictures}
    return list(dict.fromkeys(p for cell in cells for p in cell.pictures if p not in given))


def _preamble(released: list[Cell], assignment: Assignment) -> tuple[str, ...]:
    """The set-up cells, and the visible tests' examples, which students tend to reuse."""
    functions = {exercise.id for exercise in assignment.functions}
    tests = [s for cell in released if cell.name in functions for s in statements_in(cell.source)]
    set_up = [cell.source for cell in released if cell.name in PREAMBLE]
    examples = [s for s in tests if not functions & set(re.findall(r"\w+", s))]
    return (*set_up, *filter(name_defined_by, examples))


def _text(
    own: list[Cell], sections: Mapping[str, tuple[Cell, ...]], assignment: Assignment
) -> tuple[str, ...]:
    """The student's text cells and, if none is under the written question, words in code cells.

    A new cell is a code cell, so an answer is often typed there as a comment or a string.
    """
    essay = assignment.written.id if assignment.written else None
    cells = [cell for cell in own if not cell.is_code or cell.name == essay]
    if essay and not any(not c.is_code or c.name == essay for c in sections.get(essay, ())):
        pencil = {problem.id for problem in assignment.pencil}
        for exercise, section in sections.items():
            may_answer = has_words if exercise == essay else is_only_words
            added = [c for c in section if c.kind == "code" and not _is_for_an_answer(c)]
            cells += [c for c in added if exercise not in pencil and may_answer(c.source)]
    return tuple(PASTED.sub("(a pasted picture)", cell.source) for cell in cells)


def _is_for_an_answer(cell: Cell) -> bool:
    return cell.name.endswith(ANSWER) or ID_VARIABLE in cell.source


def _lines(cells: Iterable[Cell]) -> list[str]:
    return [line.strip() for cell in cells for line in cell.source.splitlines()]


def _squeezed(source: str) -> str:
    """Editors trim the ends of lines when they save."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def _answers_some_exercise(source: str, assignment: Assignment) -> bool:
    functions = [f"def {exercise.id}" for exercise in assignment.functions]
    blanks = [blank for problem in assignment.pencil for blank in problem.blanks]
    return bool(re.search(rf"\b({'|'.join(functions + blanks)})\b", source))
