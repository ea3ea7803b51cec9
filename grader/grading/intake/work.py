"""Tell the student's work in a notebook from what was released.

Editors drop metadata and students move cells, so nothing relies on a cell's metadata or place.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.errors import NeedsAttention
from grader.grading.intake.files import (
    PASTED_PICTURE,
    SAFE_TO_SHOW,
    Cell,
    Notebook,
    links_in,
    parse_cell,
)
from grader.grading.intake.statements import (
    has_prose,
    is_only_prose,
    name_defined_by,
    names_bound_by,
    statements_in,
)
from grader.judge.assignment import Assignment
from grader.notebook.source import ANSWER, ID_VARIABLE, PREAMBLE, Json, without_last_cell

MAX_CODE = 200_000  # characters
OUR_PROBLEMS = re.compile(r"^PROBLEMS = json.loads.{,2000000}", re.MULTILINE)  # not counted
RELEASED_AS = re.compile(r"(?:Release `|load the problems \()([\w-]+)-[0-9a-f]{10}\b")
CELL_ROLE = re.compile(r"_(task|question|answer)$")  # ends the names of an exercise's cells
NOT_UNDER_QUESTION = "(Nothing was written under this question. The notebook's other text follows.)"

Sections = Mapping[str, tuple[Cell, ...]]
Placed = tuple[str, Cell]  # a cell, after the ID of the exercise that it stands under


@dataclass(frozen=True)
class Work:
    """What a student changed in a released notebook, or added to it."""

    release_id: str
    preamble: tuple[str, ...]  # our own statements, which run before the student's
    code: tuple[Cell, ...]  # the code cells that differ from the release's
    statements: tuple[str, ...]  # those in `code` that the release did not hold
    lines: tuple[str, ...]  # those in any cell that the release did not hold
    text: tuple[str, ...]  # whatever may be a written answer
    written: Mapping[str, tuple[str, ...]]  # the part of `text` to mark, by written question
    python: tuple[int, ...]  # the version that last ran the notebook, if it is known
    pictures: tuple[str, ...]  # those in the notebook, as data: addresses
    linked: tuple[str, ...]  # what the notebook shows or links to, but we cannot show
    sections: Sections  # the student's lines under each exercise
    errors_seen: tuple[str, ...]  # those in the notebook's saved output
    unread: tuple[str, ...] = ()  # the names of other files that may hold answers

    def statements_binding(self, name: str) -> list[str]:
        """The student's statements that give this name a value, in order."""
        return [statement for statement in self.statements if name in names_bound_by(statement)]


def other_assignment(notebook: Notebook, assignment: Assignment) -> str | None:
    """The assignment that a notebook was released for, if it says so and it is not this one."""
    names = RELEASED_AS.findall(notebook.source)
    return names[0] if names and assignment.name not in names else None


def work_in(
    notebook: Notebook,
    assignment: Assignment,
    release_cells: Sequence[Json],
    reworded: Sequence[Json] = (),
    release_id: str = "",
) -> Work:
    """What a notebook holds that the release did not. Raises NeedsAttention if that is too much.

    `reworded` holds the cells as first released, if the instructor has edited them since.
    """
    current = [parse_cell(cell) for cell in release_cells]
    released = _without_our_check([*current, *map(parse_cell, reworded)])
    cells = _without_our_check(notebook.cells)

    changed_sources = _changed_sources(cells, released)
    changed = [cell for cell in cells if cell.source in changed_sources]
    # An answer cell that is no longer a code cell goes first, so that real code overrides it.
    code = sorted((cell for cell in changed if cell.is_code), key=lambda cell: cell.kind == "code")
    if len(OUR_PROBLEMS.sub("", "\n".join(cell.source for cell in code), count=1)) > MAX_CODE:
        raise NeedsAttention(f"the notebook has over {MAX_CODE:,} characters of code")

    released_statements = set(_statements(cell for cell in released if cell.kind == "code"))
    released_lines = set(_lines(released))
    released_pictures = pictures_in(released)
    lines = tuple(line for line in _lines(changed) if line not in released_lines)
    pictures = [picture for picture in pictures_in(cells) if picture not in released_pictures]
    linked = links_in("\n".join(lines))
    if not all(map(SAFE_TO_SHOW.fullmatch, pictures)):
        linked.append("an attachment")
    placed = list(_placed(cells, released, assignment.points))
    sections = _sections(placed, released_lines)
    placed_changes = [pair for pair in placed if pair[1].source in changed_sources]
    questions = [question.id for question in assignment.written_questions]
    text = _written_text(placed_changes, sections, assignment, questions)
    return Work(
        release_id=release_id,
        preamble=_preamble(current, assignment),
        code=tuple(code),
        statements=tuple(s for s in _statements(code) if s not in released_statements),
        lines=lines,
        text=text,
        written={q: _answer_to(q, text, placed_changes, sections, assignment) for q in questions},
        python=notebook.python,
        pictures=tuple(filter(SAFE_TO_SHOW.fullmatch, pictures)),
        linked=unique(linked),
        sections=sections,
        errors_seen=tuple(error for cell in cells for error in cell.errors),
    )


def _changed_sources(cells: Sequence[Cell], released: Sequence[Cell]) -> set[str]:
    """The texts of the cells that are not empty, and differ from every released cell's."""
    sources = {cell.source for cell in cells}
    released_sources = {cell.source for cell in released}
    known = {_trimmed(source) for source in released_sources} | {""}
    return {source for source in sources - released_sources if _trimmed(source) not in known}


def _preamble(released: Sequence[Cell], assignment: Assignment) -> tuple[str, ...]:
    """The set-up cells, and the visible tests' examples, which students tend to reuse."""
    functions = {exercise.id for exercise in assignment.functions}
    set_up = [cell.source for cell in released if cell.name in PREAMBLE]
    tests = _statements(cell for cell in released if cell.name in functions)
    examples = [s for s in tests if functions.isdisjoint(re.findall(r"\w+", s))]
    return (*set_up, *filter(name_defined_by, examples))


def _placed(
    cells: Sequence[Cell], released: Sequence[Cell], exercises: Collection[str]
) -> Iterator[Placed]:
    """Each cell with the exercise that it stands under, which is "" above the first.

    A cell that has lost its name is known by its heading.
    """
    headings = {_first_line(cell): cell.name for cell in released if cell.name.endswith("_task")}
    exercise = ""
    for cell in cells:
        name = headings.get(_first_line(cell), cell.name)
        claimed = name if name in exercises else CELL_ROLE.sub("", name)
        if claimed in exercises:
            exercise = claimed
        yield exercise, cell


def _sections(placed: Iterable[Placed], released_lines: Collection[str]) -> Sections:
    """The cells under each exercise, with only the student's own lines."""
    sections = defaultdict(list)
    for exercise, cell in placed:
        lines = cell.source.splitlines()
        own_lines = [line for line in lines if line.strip() not in released_lines]
        if any(map(str.strip, own_lines)):
            sections[exercise].append(replace(cell, source="\n".join(own_lines)))
    return {exercise: tuple(section) for exercise, section in sections.items()}


def _written_text(
    changed: Sequence[Placed],
    sections: Sections,
    assignment: Assignment,
    questions: Collection[str],
) -> tuple[str, ...]:
    """The student's text cells and, if one of these questions has none, prose in code cells.

    A new cell is a code cell, so an answer is often typed there as a comment or a string.
    """

    def is_text(cell: Cell) -> bool:
        return not cell.is_code or cell.name in questions

    def is_added_code(cell: Cell) -> bool:
        is_for_an_answer = cell.name.endswith(ANSWER) or ID_VARIABLE in cell.source
        return cell.kind == "code" and not is_for_an_answer and not is_text(cell)

    cells = [cell for _, cell in changed if is_text(cell)]
    if not all(any(map(is_text, sections.get(question, ()))) for question in questions):
        pencil_problems = {problem.id for problem in assignment.pencil}
        for exercise, section in sections.items():
            if exercise not in pencil_problems:
                may_answer = has_prose if exercise in questions else is_only_prose
                cells += [
                    cell for cell in section if is_added_code(cell) and may_answer(cell.source)
                ]
    return tuple(PASTED_PICTURE.sub("(a pasted picture)", cell.source) for cell in cells)


def _answer_to(
    question: str,
    text: tuple[str, ...],
    changed: Sequence[Placed],
    sections: Sections,
    assignment: Assignment,
) -> tuple[str, ...]:
    """The text to mark for one question: all of it, less what is under the other questions.

    A question with nothing under it gets that too, since one cell may answer several questions.
    """
    others = {other.id for other in assignment.written_questions} - {question}
    if not others or not text:
        return text

    def text_under(exercises: Collection[str]) -> tuple[str, ...]:
        cells = [(exercise, cell) for exercise, cell in changed if exercise in exercises]
        kept = {exercise: sections[exercise] for exercise in sections if exercise in exercises}
        return _written_text(cells, kept, assignment, [question])

    if question in sections and text_under({question}):
        return text_under({"", *assignment.points} - others)
    return (NOT_UNDER_QUESTION, *text)


def _without_our_check(cells: Iterable[Cell]) -> list[Cell]:
    return [replace(cell, source=without_last_cell(cell.source)) for cell in cells]


def _statements(cells: Iterable[Cell]) -> list[str]:
    return [statement for cell in cells for statement in statements_in(cell.source)]


def _lines(cells: Iterable[Cell]) -> list[str]:
    return [line.strip() for cell in cells for line in cell.source.splitlines()]


def pictures_in(cells: Iterable[Cell]) -> tuple[str, ...]:
    return unique(picture for cell in cells for picture in cell.pictures)


def _first_line(cell: Cell) -> str:
    return cell.source.partition("\n")[0].strip()


def _trimmed(source: str) -> str:
    """The source without spaces at the ends of its lines, which editors remove when they save."""
    return "\n".join(line.rstrip() for line in source.strip().splitlines())


def unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))
