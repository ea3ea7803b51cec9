"""Tell whether a person's marks and comments are about the answers that are handed in now."""

from collections.abc import Mapping
from dataclasses import replace

from grader.course.results import Result, digest
from grader.nbgrader_side.gradebook import Entry
from grader.notebook.source import ID_CELL


def compared_with_earlier(
    result: Result,
    earlier: Result,
    points: Mapping[str, float],
    entries: Mapping[str, Entry],
    comments: Mapping[str, str],
) -> Result:
    """The judge's new result, with `answers`, `points`, `changed` and `old_comments` filled in.

    If the same files are only judged again, as after a corrected key, no answer has changed.
    """

    def seen(exercise: str, judged: Result, worth: Mapping[str, float]) -> str:
        """What a mark by hand rests on: the new answer (else the files), a score, and points."""
        answer, mark = result.answers.get(exercise, result.fingerprint), judged.marks[exercise]
        return digest([answer, mark.score, worth.get(exercise, float(mark.max_score))])

    answers = {exercise: seen(exercise, result, points) for exercise in result.marks}
    to_mark_again, rewritten = set(), set()
    if earlier.fingerprint != result.fingerprint:
        to_mark_again = {e for e in answers if earlier.answers.get(e) != answers[e]}
        rewritten = {
            exercise
            for exercise in to_mark_again & set(earlier.marks)
            if earlier.answers.get(exercise) != seen(exercise, earlier, earlier.points)
        }
    if rewritten:
        rewritten.add(ID_CELL)  # whose comment is on the whole submission
    changed = [
        exercise
        for exercise, entry in entries.items()
        if entry.is_by_hand
        and (exercise in to_mark_again or (exercise in earlier.changed and entry.flagged))
    ]
    old_comments = {
        cell: digest(comment)
        for cell, comment in comments.items()
        if cell in rewritten or is_about_earlier_answer(comment, cell, earlier, entries)
    }
    return replace(
        result, answers=answers, points=dict(points), changed=changed, old_comments=old_comments
    )


def is_about_earlier_answer(
    comment: str, cell: str, result: Result, entries: Mapping[str, Entry]
) -> bool:
    """Whether the answer has changed since the comment was last edited."""
    if not result.points:  # an older result, which says so only in `changed`
        return cell in result.changed and entries[cell].flagged
    return result.old_comments.get(cell) == digest(comment)
