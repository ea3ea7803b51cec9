"""The pencil problem that runs average linkage to the end, and its follow-through."""

from itertools import combinations

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import allow_double_rounding
from grader.assignments.linkage.update_row import UNWEIGHTED_ROWS
from grader.judge.blanks import Blank, letters, number
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.rounding import agrees

NAMES = "ABCDE"
HEIGHTS = [f"run_height_{merge}" for merge in (1, 2, 3, 4)]
ROWS = [["run_row_1a", "run_row_1b", "run_row_1c"], ["run_row_2a", "run_row_2b"], [], []]
# The range for each of the distances 01, 02, 03, 04, 12, 13, 14, 23, 24 and 34.
LOWEST = [2, 5, 9, 9, 5, 9, 9, 9, 9, 9]
ABOVE_HIGHEST = [7, 16, 28, 28, 16, 28, 28, 28, 28, 20]


def draw_distances(rng: np.random.Generator) -> np.ndarray | None:
    """Whole distances by which 0 and 1 merge, 2 joins them, and then 3 and 4 pair up."""
    d = rng.integers(LOWEST, ABOVE_HIGHEST, size=(200, 10))
    _, d02, d03, d04, d12, d13, d14, d23, d24, d34 = d.T
    second = (d02 + d12) / 2
    all_differ = (np.diff(np.sort(d)) > 0).all(axis=1)
    is_suitable = all_differ & (d.argmin(axis=1) == 0) & (second < d34)
    for to_pair, to_third in [((d03 + d13) / 2, d23), ((d04 + d14) / 2, d24)]:
        average, unweighted = (2 * to_pair + to_third) / 3, (to_pair + to_third) / 2
        is_suitable &= (average % 1 == 0) & (average != unweighted)
        is_suitable &= second < np.minimum(to_pair, to_third)
        is_suitable &= d34 < np.minimum(average, unweighted)
    is_suitable &= d03 + d13 + d23 != d04 + d14 + d24
    return ll.Distances(d[is_suitable.argmax()]).matrix if is_suitable.any() else None


def answers_from(steps: list[ll.MergeStep]) -> Answers:
    found: dict[str, float | str] = {"run_pair": steps[0].names_after[steps[0].i]}
    for step, height, row in zip(steps, HEIGHTS, ROWS, strict=True):
        found[height] = round(step.height, 6)
        found |= zip(row, np.delete(step.after[step.i], step.i).round(6).tolist(), strict=False)
    return found


def working_for(step: ll.MergeStep) -> str:
    i, j, names = step.i, step.j, step.names_before
    size_i, size_j = len(names[i]), len(names[j])
    lines = [f"The smallest entry is {step.height:g}, so {names[i]} and {names[j]} merge."]
    others = [k for k in range(len(names)) if k not in (i, j)]
    for k, entry in zip(others, np.delete(step.after[i], i), strict=True):
        total = f"{size_i} × {step.before[i, k]:g} + {size_j} × {step.before[j, k]:g}"
        lines.append(f"To {names[k]}: ({total}) / {size_i + size_j} = {entry:g}")
    return "\n".join([*lines, repr(step)] if others else lines)


def draw(rng: np.random.Generator) -> Instance | None:
    if (D := draw_distances(rng)) is None:
        return None
    order = rng.permutation(5)
    data = ll.Distances(D[np.ix_(order, order)], names=NAMES)
    steps = ll.merge_steps(data, "average")
    return Instance(
        question="Run average linkage to the end. Which two points merge first, and how high is\n"
        "each of the four merges? After the first merge and after the second, also give\n"
        "the new row: the distances from the new cluster to the others, taking those in\n"
        f"the alphabetical order of their first letters.\n\n{data}",
        key=answers_from(steps),
        working="\n\n".join(map(working_for, steps)) + "\n\nStars mark the entries that changed.",
        slips={UNWEIGHTED_ROWS.id: answers_from(ll.merge_steps(data, "weighted"))},
        data=data.matrix,
    )


def follow(instance: Instance, given: Answers) -> Answers:
    """The answers that follow from the student's own merges and rows, while those are plausible."""
    D = np.array(instance.data)
    least, most = D[D > 0].min(), 2 * D.max()
    entries = [given[blank] for row in ROWS for blank in row if blank in given]
    if len(entries) > 1 and len(set(entries)) == 1:
        return {}
    sizes = dict.fromkeys(range(5), 1)
    implied: dict[str, float] = {}
    has_diverged = False  # from the key, after which the student works on rounded numbers

    def imply(blank: str, value: float) -> None:
        implied[blank] = allow_double_rounding(value, given.get(blank)) if has_diverged else value

    for height, blanks in zip(HEIGHTS, ROWS, strict=True):
        pairs = sorted(combinations(sizes, 2), key=lambda pair: D[pair])
        if height == HEIGHTS[0]:
            chosen = [(i, j) for i, j in pairs if NAMES[i] + NAMES[j] == given.get("run_pair")]
        else:
            imply(height, D[pairs[0]])
            chosen = [p for p in pairs if agrees(given.get(height), D[p])]
        i, j = (chosen or pairs)[0]
        has_diverged |= (i, j) != pairs[0]
        row = ll.LINKAGES["average"].update(D[i], D[j], D[i, j], sizes[i], sizes[j], None)
        sizes[i] += sizes.pop(j)
        others = dict(zip(blanks, (k for k in sizes if k != i), strict=False))
        for blank, k in others.items():
            imply(blank, row[k])
        own = {k: given[blank] for blank, k in others.items() if blank in given}
        if any(not least <= entry <= most for entry in own.values()):
            break
        for k, entry in own.items():
            if not agrees(entry, row[k]):
                row[k], has_diverged = entry, True
        D[i] = D[:, i] = row
    return implied


def row_entry(place: str, merge: str) -> Blank:
    description = f"the {place} entry of the new row after the {merge} merge"
    return number(f"the new row after it: {place} entry", description=description)


WHOLE_RUN = PencilProblem(
    id="whole_run",
    title="A whole run",
    points=4,
    blanks={
        "run_pair": letters(
            'the points that merge first, such as "XY"', 2, description="the pair that merges first"
        ),
        "run_height_1": number(description="the height of the first merge"),
        "run_row_1a": row_entry("first", merge="first"),
        "run_row_1b": row_entry("second", merge="first"),
        "run_row_1c": row_entry("third", merge="first"),
        "run_height_2": number(description="the height of the second merge"),
        "run_row_2a": row_entry("first", merge="second"),
        "run_row_2b": row_entry("second", merge="second"),
        "run_height_3": number(description="the height of the third merge"),
        "run_height_4": number(description="the height of the last merge"),
    },
    task="Leave the 0 on the diagonal out of each new row. If you slip, later steps that follow "
    "from your own answers still earn their marks.",
    section=sections.AVERAGE_LINK,
    draw=draw,
    mistakes=(UNWEIGHTED_ROWS,),
    follow=follow,
)
