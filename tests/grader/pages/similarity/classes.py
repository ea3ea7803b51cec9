"""Synthetic classes, and the ways in which copies are disguised. No person wrote any of this.

A student's work is a dictionary of functions' sources.
"""

import ast
import builtins
import tomllib
from pathlib import Path
from textwrap import indent

from grader.demo.students import functions
from grader.pages.similarity.fingerprints import book_fingerprints, solutions_in
from grader.pages.similarity.matches import matches_among
from grader.pages.similarity.submissions import model_solutions

DBSCAN_HEADS = {
    "neighbourhood": "X, row, eps",
    "point_kinds": "X, eps, min_pts",
    "dbscan": "X, eps, min_pts",
    "k_dist": "X, min_pts",
}
DBSCAN = {
    name: [f"def {name}({DBSCAN_HEADS[name]}):\n{indent(body, '    ')}" for body in ways.values()]
    for name, ways in tomllib.loads(Path(__file__).with_name("dbscan.toml").read_text()).items()
}
LINKAGE = {
    name: [source for way, source in ways.items() if "copied" not in way]
    for name, ways in functions().items()
}


def written_apart(ways, main, rng):
    """One student for each way of writing the main function. They share the few short ones."""
    return {
        f"s{n}": {name: rng.choice(sources) for name, sources in ways.items()} | {main: source}
        for n, source in enumerate(ways[main])
    }


def of_one_mind(size, rng):
    """A hard class: all write `agglomerate` by the same plan, and differ only in idiom."""
    return {
        f"s{n}": {name: rng.choice(sources) for name, sources in LINKAGE.items()}
        | {"agglomerate": by_the_obvious_plan(rng.choice)}
        for n in range(size)
    }


def by_the_obvious_plan(pick):
    """Keep each cluster's members, try all pairs, merge the best. Each line has a few spellings."""
    members = pick(
        [
            "C = {i: [i] for i in range(n)}",
            "C = {}\nfor i in range(n):\n    C[i] = [i]",
            "C = dict((i, [i]) for i in range(n))",
        ]
    )
    before, loop, new, after = pick(
        [
            ("", "for s in range(n - 1):", "n + s", ""),
            ("", "for new in range(n, 2 * n - 1):", "new", ""),
            ("new = n", "while len(C) > 1:", "new", pick(["new += 1", "new = new + 1"])),
            ("", "while len(C) > 1:", "new", None),
        ]
    )
    keys = "keys = " + pick(["list(C)", "sorted(C)", "list(C.keys())"])
    pairs, depth = pick(
        [
            (f"for a in C:\n    for b in C:\n        if {pick(['a < b', 'a != b'])}:", 3),
            ("for a in C:\n    for b in C:\n        if a >= b:\n            continue", 2),
            (f"for a, b in {pick(['', 'itertools.'])}combinations(C, 2):", 1),
            (f"{keys}\nfor i, a in enumerate(keys):\n    for b in keys[i + 1:]:", 2),
            (
                f"{keys}\nfor i in range(len(keys)):\n"
                f"    for j in range({pick(['i', 'i + 1, len(keys)'])}):\n"
                + indent(pick(["a, b = keys[i], keys[j]", "a = keys[i]\nb = keys[j]"]), " " * 8),
                2,
            ),
        ]
    )
    far = pick(["np.inf", "float('inf')"])
    start, keep, take = pick(
        [
            (
                "best = None",
                "if best is None or d < best[0]:\n    best = (d, a, b)",
                "h, a, b = best",
            ),
            (f"h = {far}\npair = None", "if d < h:\n    h = d\n    pair = (a, b)", "a, b = pair"),
            (f"h, pair = {far}, None", "if d < h:\n    h, pair = d, (a, b)", "a, b = pair"),
            (f"h = {far}", "if d < h:\n    h = d\n    x = a\n    y = b", "a, b = x, y"),
            ("options = []", "options.append((d, a, b))", "h, a, b = min(options)"),
            ("gap = {}", "gap[a, b] = d", "a, b = min(gap, key=gap.get)\nh = gap[a, b]"),
        ]
    )
    remove = pick(["del C[a]\ndel C[b]", "del C[a], C[b]", "C.pop(a)\nC.pop(b)"])
    merge, size = pick(
        [
            (f"C[{new}] = C.pop(a) + C.pop(b)", f"len(C[{new}])"),
            (f"C[{new}] = C[a] + C[b]\n{remove}", f"len(C[{new}])"),
            (f"both = C[a] + C[b]\n{remove}\nC[{new}] = both", "len(both)"),
            (f"size = len(C[a]) + len(C[b])\nC[{new}] = C[a] + C[b]\n{remove}", "size"),
        ]
    )
    row = pick(["({})", "[{}]"]).format(f"a, b, {pick(['h', 'h', 'float(h)'])}, {size}")
    measure = f"d = cluster_distance(D, C[a], C[b], method)\n{keep}"
    number = "new = n + len(rows)" if after is None else ""
    step = [start, pairs, indent(measure, "    " * depth), take, number, merge]
    step += [f"rows.append({row})", after]
    opening = pick([[members, "rows = []"], ["rows = []", members]])
    body = ["n = " + pick(["len(D)", "D.shape[0]"]), *opening, before, loop, _block(step)]
    body += [pick(["return rows", "return rows", "return np.array(rows)"])]
    return f"def agglomerate(D, method):\n{_block(body)}"


def _block(lines):
    return indent("\n".join(filter(None, lines)), "    ")


def renamed(source, rng=None):
    """New names, docstring, comments and layout."""
    tree = ast.parse(source)
    unchanged = {*vars(builtins), *LINKAGE, *DBSCAN, "np"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in unchanged:
            node.id = f"my_{node.id[::-1]}"
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = f"my_{node.arg[::-1]}", None
    tree.body[0].body.insert(0, ast.Expr(ast.Constant("All my own work.")))
    return "\n\n".join(f"{line}  # my idea" for line in ast.unparse(tree).splitlines())


def padded(source, rng, lines=("print('here')", "assert True", "pass")):
    """Renamed, with lines that do nothing put in at random."""
    tree = ast.parse(source)
    for line in lines:
        block = rng.choice(
            [n.body for n in ast.walk(tree) if isinstance(n, ast.stmt) and "body" in vars(n)]
        )
        block.insert(rng.randrange(len(block)), ast.parse(line).body[0])
    return renamed(ast.unparse(tree))


def edited(source, rng):
    """Renamed, with two statements that count put in at random."""
    return padded(source, rng, ["unused = 0", "spare = [1, 2]"])


def flagged(class_, assignment):
    """The matches, as pairs. None stands for the model solution."""
    ids = [exercise.id for exercise in assignment.functions]
    code = {student: solutions_in(work.values(), ids) for student, work in class_.items()}
    return [
        (m.student, m.other)
        for m in matches_among(code, model_solutions(assignment), book_fingerprints())
    ]
