"""Pick the notebook in a submission, and tell the student's work from what was released.

Editors drop metadata and students move cells, so nothing relies on a cell's metadata or place.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.course.attempts import RECEIPTS
from grader.course.releases import Release, release_ids, release_with
from grader.errors import NeedsAttention
from grader.grading.intake.files import (
    PASTED_PICTURE,
    SAFE_TO_SHOW,
    Cell,
    Notebook,
    adds_nothing,
    links_in,
    parse_cell,
    parse_notebook,
)
from grader.grading.intake.statements import (
    has_prose,
    is_only_prose,
    name_defined_by,
    names_bound_by,
    statements_in,
)
from grader.judge.assignment import Assignment
from grader.notebook.source import ANSWER, ID_VARIABLE, PREAMBLE, without_last_cell

MAX_CODE = 200_000  # characters
OUR_PROBLEMS = re.compile(r"^PROBLEMS = json.loads.{,2000000}", re.MULTILINE)  # not counted
RELEASED_AS = re.compile(r"(?:Release `|load the problems \()([\w-]+)-[0-9a-f]{10}\b")
CELL_ROLE = re.compile(r"_(task|question|answer)$")  # ends the names of an exercise's cells

Sections = Mapping[str, tuple[Cell, ...]]


@dataclass(frozen=True)
class Work:
    """What a student changed in a released notebook, or added to it."""

    release_id: str
    preamble: tuple[str, ...]  # our own statements, which run before the student's
    code: tuple[Cell, ...]  # the code cells that differ from the release's
    statements: tuple[str, ...]  # those in `code` that the release did not hold
    lines: tuple[str, ...]  # those in any cell that the release did not hold
    text: tuple[str, ...]  # whatever may be the written answer
    python: tuple[int, ...]  # the version that last ran the notebook, if it is known
    pictures: tuple[str, ...]  # those in the notebook, as data: addresses
    linked: tuple[str, ...]  # what the notebook shows or links to, but we cannot show
    sections: Sections  # the student's lines under each exercise
    errors_seen: tuple[str, ...]  # those in the notebook's saved output
    unread: tuple[str, ...] = ()  # the names of other files that may hold answers

    def statements_binding(self, name: str) -> list[str]:
        """The student's statements that give this name a value, in order."""
        return [statement for statement in self.statements if name in names_bound_by(statement)]


def work_among(
    files: Mapping[str, bytes],
    assignment: Assignment,
    releases: Mapping[str, Release],
    handed_out: Collection[bytes] = (),
) -> Work:
    """The work in the one notebook, whatever its name, that holds all that the others hold.

    `handed_out` holds the contents of the files that came with the notebook. Raises
    NeedsAttention if there is no such notebook.
    """
    notebooks = _parse_notebooks(files)
    works: dict[str, Work] = {}
    for filename, notebook in notebooks.items():
        ids = release_ids(assignment.name, [notebook.source])
        if ids or _looks_like(assignment, notebook):
            works[filename] = work_in(notebook, assignment, release_with(ids, releases))
    if not works:
        raise NeedsAttention(_why_no_notebook(files, notebooks, assignment))
    chosen = _most_complete(works)
    work, already_read = works[chosen], notebooks[chosen].source

    def is_accounted_for(filename: str) -> bool:
        if filename in works:
            return set(works[filename].lines) <= set(work.lines)
        if notebook := notebooks.get(filename):
            text = notebook.source.encode(errors="replace")
            return adds_nothing(filename, text, already_read) and not _pictures(notebook.cells)
        content = files[filename]
        return content in handed_out or adds_nothing(filename, content, already_read)

    unread = tuple(filename for filename in files if not is_accounted_for(filename))
    return replace(
        work,
        unread=unread,
        pictures=_unique(picture for other in works.values() for picture in other.pictures),
        linked=tuple(link for link in work.linked if link not in unread),
    )


def other_assignment(notebook: Notebook, assignment: Assignment) -> str | None:
    """The assignment that a notebook was released for, if it says so and it is not this one."""
    names = RELEASED_AS.findall(notebook.source)
    return names[0] if names and assignment.name not in names else None


def _parse_notebooks(files: Mapping[str, bytes]) -> dict[str, Notebook]:
    """The files that are notebooks. One that is named like a notebook has to be readable."""
    notebooks = {}
    for filename, content in files.items():
        try:
            notebooks[filename] = parse_notebook(content)
        except ValueError as error:
            if filename.lower().endswith((".ipynb", ".ipynb.txt", ".ipynb.json")):
                raise NeedsAttention(f"{filename} cannot be read: {error}") from None
    return notebooks


def _looks_like(assignment: Assignment, notebook: Notebook) -> bool:
    """Does the notebook have one of the assignment's functions or blanks, and name no other?"""
    if other_assignment(notebook, assignment):
        return False
    functions = [f"def {exercise.id}" for exercise in assignment.functions]
    blanks = [blank for problem in assignment.pencil for blank in problem.blanks]
    return bool(re.search(rf"\b({'|'.join(functions + blanks)})\b", notebook.source))


def _why_no_notebook(
    filenames: Iterable[str], notebooks: Mapping[str, Notebook], assignment: Assignment
) -> str:
    def describe(filename: str) -> str:
        if filename not in notebooks:
            return filename
        if other := other_assignment(notebooks[filename], assignment):
            return f"the {other} assignment's notebook ({filename})"
        return f"a notebook with none of its exercises ({filename})"

    listed = ", ".join(describe(filename) for filename in filenames if filename not in RECEIPTS)
    return f"no {assignment.name} notebook was handed in, only {listed or 'nothing'}"


def _most_complete(works: Mapping[str, Work]) -> str:
    """The name of the notebook that has all the others' statements and text."""
    contents = {name: {*work.statements, *work.text} for name, work in works.items()}
    everything = set().union(*contents.values())
    complete = [name for name in works if contents[name] == everything]
    versions = {(works[name].statements, works[name].release_id) for name in complete}
    if everything and len(versions) != 1:
        raise NeedsAttention(f"different versions were handed in: {', '.join(works)}; keep one")
    return max(complete, key=lambda name: len(works[name].lines))


def work_in(notebook: Notebook, assignment: Assignment, release: Release) -> Work:
    """What a notebook holds that the release did not. Raises NeedsAttention if that is too much."""
    current = [parse_cell(cell) for cell in release.notebook["cells"]]
    released = _without_our_check([*current, *map(parse_cell, release.reworded)])
    cells = _without_our_check(notebook.cells)

    released_cells = {_trimmed(cell.source) for cell in released} | {""}
    changed = [cell for cell in cells if _trimmed(cell.source) not in released_cells]
    # An answer cell that is no longer a code cell goes first, so that real code overrides it.
    code = sorted((cell for cell in changed if cell.is_code), key=lambda cell: cell.kind == "code")
    if len(OUR_PROBLEMS.sub("", "\n".join(cell.source for cell in code), count=1)) > MAX_CODE:
        raise NeedsAttention(f"the notebook has over {MAX_CODE:,} characters of code")

    released_statements = set(_statements(cell for cell in released if cell.kind == "code"))
    released_lines = set(_lines(released))
    released_pictures = _pictures(released)
    lines = tuple(line for line in _lines(changed) if line not in released_lines)
    pictures = [picture for picture in _pictures(cells) if picture not in released_pictures]
    linked = links_in("\n".join(lines))
    if not all(map(SAFE_TO_SHOW.fullmatch, pictures)):
        linked.append("an attachment")
    sections = _sections(cells, released, assignment.points)
    return Work(
        release_id=release.id,
        preamble=_preamble(current, assignment),
        code=tuple(code),
        statements=tuple(s for s in _statements(code) if s not in released_statements),
        lines=lines,
        text=_written_text(changed, sections, assignment),
        python=notebook.python,
        pictures=tuple(filter(SAFE_TO_SHOW.fullmatch, pictures)),
        linked=_unique(linked),
        sections=sections,
        errors_seen=tuple(error for cell in cells for error in cell.errors),
    )


def _preamble(released: Sequence[Cell], assignment: Assignment) -> tuple[str, ...]:
    """The set-up cells, and the visible tests' examples, which students tend to reuse."""
    functions = {exercise.id for exercise in assignment.functions}
    set_up = [cell.source for cell in released if cell.name in PREAMBLE]
    tests = _statements(cell for cell in released if cell.name in functions)
    examples = [s for s in tests if functions.isdisjoint(re.findall(r"\w+", s))]
    return (*set_up, *filter(name_defined_by, examples))


def _sections(
    cells: Sequence[Cell], released: Sequence[Cell], exercises: Collection[str]
) -> Sections:
    """The cells from each exercise's heading to the next, with only the student's own lines.

    Those above the first exercise are under "". A cell that has lost its name is known by its
    heading.
    """
    released_lines = set(_lines(released))
    headings = {_first_line(cell): cell.name for cell in released if cell.name.endswith("_task")}
    sections, exercise = defaultdict(list), ""
    for cell in cells:
        name = headings.get(_first_line(cell), cell.name)
        claimed = name if name in exercises else CELL_ROLE.sub("", name)
        if claimed in exercises:
            exercise = claimed
        lines = cell.source.splitlines()
        own_lines = [line for line in lines if line.strip() not in released_lines]
        if any(map(str.strip, own_lines)):
            sections[exercise].append(replace(cell, source="\n".join(own_lines)))
    return {exercise: tuple(section) for exercise, section in sections.items()}


def _written_text(
    changed: Sequence[Cell], sections: Sections, assignment: Assignment
) -> tuple[str, ...]:
    """The student's text cells and, if none is under the written question, prose in code cells.

    A new cell is a code cell, so an answer is often typed there as a comment or a string.
    """
    question = assignment.written.id if assignment.written else None

    def is_text(cell: Cell) -> bool:
        return not cell.is_code or cell.name == question

    def is_added_code(cell: Cell) -> bool:
        is_for_an_answer = cell.name.endswith(ANSWER) or ID_VARIABLE in cell.source
        return cell.kind == "code" and not is_for_an_answer

    cells = list(filter(is_text, changed))
    if question and not any(map(is_text, sections.get(question, ()))):
        pencil_problems = {problem.id for problem in assignment.pencil}
        for exercise, section in sections.items():
            if exercise not in pencil_problems:
                may_answer = has_prose if exercise == question else is_only_prose
                cells += [
                    cell for cell in section if is_added_code(cell) and may_answer(cell.source)
                ]
    return tuple(PASTED_PICTURE.sub("(a pasted picture)", cell.source) for cell in cells)


def _without_our_check(cells: Iterable[Cell]) -> list[Cell]:
    return [replace(cell, source=without_last_cell(cell.source)) for cell in cells]


def _statements(cells: Iterable[Cell]) -> list[str]:
    return [statement for cell in cells for statement in statements_in(cell.source)]


def _lines(cells: Iterable[Cell]) -> list[str]:
    return [line.strip() for cell in cells for line in cell.source.splitlines()]


def _pictures(cells: Iterable[Cell]) -> tuple[str, ...]:
    return _unique(picture for cell in cells for picture in cell.pictures)


def _first_line(cell: Cell) -> str:
    return cell.source.partition("\n")[0].strip()


def _trimmed(source: str) -> str:
    """The source without spaces at the ends of its lines, which editors remove when they save."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def _unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
