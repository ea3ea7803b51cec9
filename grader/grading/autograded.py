"""The notebook that formgrader shows: a student's work laid onto the released one."""

import html
import re
from collections import defaultdict

from grader.course.releases import Release
from grader.course.results import Result
from grader.grading.intake.files import parse_cell
from grader.grading.intake.statements import name_defined_by, statements_in
from grader.grading.intake.work import Work
from grader.judge.assignment import Assignment
from grader.judge.sheet import instance_number
from grader.judge.values import shown
from grader.nbgrader_side.attachments import as_code
from grader.notebook.source import ANSWER, ID_CELL, ID_VARIABLE, LAST_CELL, Json

WHOLE_COMMENT = "A comment in the next box is on the whole submission."
CHANGED = "This answer, or its points, changed after it was marked. Enter a mark, or press Resolve."
OLD_COMMENT = (
    "The answer changed after the comment was written. "
    "The student is told so, unless you edit the comment."
)


def autograded_notebook(
    assignment: Assignment,
    release: Release,
    student: str,
    work: Work | None,
    result: Result,
    links: list[str],
) -> Json:
    """The student's outputs and metadata are left behind, and their Markdown is shown as text.

    `links` are HTML links to the files that the grader could not read.
    """
    sources, points = _sources(assignment, work) if work else {}, result.points
    cells = []
    for released in release.notebook["cells"]:
        name = parse_cell(released).name
        if name in ("problems", LAST_CELL):
            continue
        cell = released | {"source": sources.get(name, parse_cell(released).source)}
        if name not in points and cell["metadata"].get("nbgrader", {}).get("grade"):
            cell["metadata"] = {}  # dropped since this release
        if name in points:
            role = cell["metadata"]["nbgrader"] | {"points": points[name]}
            cell["metadata"] = cell["metadata"] | {"nbgrader": role}
        if name == ID_CELL:
            cells.append(_notice("whole_comment", [WHOLE_COMMENT, *_since_marked(name, result)]))
        if name in result.marks:
            mark, notes = result.marks[name], _since_marked(name, result)
            if cell["cell_type"] == "code":
                text = mark.text
                if mark.score is None and name in release.pools:
                    text = _with_sheet(text, release, name, _typed_id(work) or student)
                cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": text}]
            elif mark.message:
                notes.append(as_code(mark.message))
            cells += [_notice(f"note_{len(cells)}", notes)] if notes else []
        cells.append(cell)
    if unread := _unread(work, result, links):
        cells.insert(0, _notice("not_read", unread))
    return release.notebook | {"cells": cells}


def _with_sheet(text: str, release: Release, problem: str, owner: str) -> str:
    """Add the student's own question and its working, which a marker needs for answers on paper."""
    pool = release.pools[problem]
    if any(instance.question in text for instance in pool):
        return text
    instance = pool[instance_number(owner, problem, len(pool))]
    heading = f"The problem for the ID {owner!r} in {release.id}:"
    key = "\n".join(f"{blank} = {shown(answer)}" for blank, answer in instance.key.items())
    return "\n\n".join([text, heading, instance.question, instance.working, key])


def _typed_id(work: Work | None) -> str:
    """The ID that picked the problems that the student saw, if they typed it plainly."""
    statements = "\n".join(work.statements if work else ())
    typed = re.findall(rf"^{ID_VARIABLE} = (?:'(.*)'|\"(.*)\"|(\w+))$", statements, re.MULTILINE)
    return "".join(typed[-1]).strip() if typed else ""


def _unread(work: Work | None, result: Result, links: list[str]) -> list[str]:
    """Paragraphs of HTML that show the marker whatever the grader could not read."""
    if work is None:
        causes = dict.fromkeys(m.message for m in result.marks.values() if m.score is None)
        return [*map(as_code, causes), *(f"Handed in: {link}" for link in links)]
    paragraphs = [f"Also handed in: {link}" for link in links]
    paragraphs += [f"The notebook points to {as_code(address)}" for address in work.linked]
    return paragraphs + [
        f'Pasted into the notebook:<br><img src="{html.escape("".join(picture.split()))}" '
        f'alt="The student\'s picture {number}" style="max-width: 100%">'
        for number, picture in enumerate(work.pictures, 1)
    ]


def _since_marked(name: str, result: Result) -> list[str]:
    return [CHANGED] * (name in result.changed) + [OLD_COMMENT] * (name in result.old_comments)


def _notice(name: str, paragraphs: list[str]) -> Json:
    """A cell for the marker, from paragraphs of HTML."""
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    source = f'<div class="alert alert-warning">{body}</div>'
    return {"cell_type": "markdown", "id": name, "metadata": {}, "source": source}


def _sources(assignment: Assignment, work: Work) -> dict[str, str]:
    """New text for the answer cells. A cell that the student added joins the one before it."""
    homes = {exercise.id: exercise.id + ANSWER for exercise in assignment.functions}
    homes |= {blank: p.id + ANSWER for p in assignment.pencil for blank in p.blanks}
    gathered = defaultdict(list)
    home = ID_CELL
    for cell in work.code:
        defined = map(name_defined_by, statements_in(cell.source))
        claimed = cell.name if cell.name in {ID_CELL, *homes.values()} else home
        home = next((homes[name] for name in defined if name in homes), claimed)
        gathered[home].append(cell.source)
    sources = {name: "\n\n\n".join(cells) for name, cells in gathered.items()}
    if work.text and assignment.written:
        sources[assignment.written.id] = _as_text("\n\n".join(work.text))
    return sources


def _as_text(markdown: str) -> str:
    """One line of HTML, since formgrader passes raw HTML, scripts included, to the browser."""
    lines = "<br>".join(map(html.escape, markdown.splitlines()))
    return f'<pre style="white-space: pre-wrap; word-break: normal">{lines}</pre>'
