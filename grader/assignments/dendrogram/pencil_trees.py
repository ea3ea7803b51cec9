"""The pencil problems on a drawn tree. Their keys come from the library's `Tree`."""

import numpy as np

import lecture_lib as ll
from grader.assignments import sections
from grader.assignments.common.pencil import LETTERS, cluster_of, letters_of, listed_clusters
from grader.assignments.dendrogram import mistakes
from grader.assignments.dendrogram.drawn import figure, library_tree, whole_heights
from grader.assignments.dendrogram.trees import leaves_under, tree_with
from grader.judge.pencil import Answers, Instance, PencilProblem
from grader.judge.typed import how_many, letters, number

WHOLE = "Every junction is at a whole-number height."


def reading(rng: np.random.Generator) -> Instance | None:
    Z = tree_with(whole_heights(rng, 7), rng)
    tree, leaves = library_tree(Z), leaves_under(Z)
    order, place = leaves[-1], int(rng.integers(1, 6))
    leaf, neighbour = order[place], order[place + rng.choice([-1, 1])]
    meets = tree.cophenetic_distances()[leaf]
    far = sorted(order[: place - 1] + order[place + 2 :], key=meets.__getitem__)
    best, other = far[0], far[-1]
    if meets[best] >= min(meets[neighbour], meets[other]):
        return None
    x, options = LETTERS[leaf], {LETTERS[o]: meets[o] for o in sorted([best, neighbour, other])}
    made = {letters_of(rows): height for rows, height in zip(leaves[7:], tree.heights, strict=True)}
    fourth = list(made)[3]
    key = {"fourth_cluster": fourth, "fourth_height": made[fourth]}

    def choosing(row: int) -> Answers:
        return key | {"most_alike": LETTERS[row], "most_alike_at": meets[row]}

    return Instance(
        question="Which cluster does the fourth merge make, and at what height?\n"
        f"Going by the tree, which of {', '.join(options)} is most like {x}? "
        f"At what height\ndoes that leaf first meet {x}?",
        key=choosing(best),
        working="From the bottom up, the merges make\n"
        + ", ".join(f"{cluster} at {height:g}" for cluster, height in made.items())
        + f".\nThe fourth is {fourth}.\n{x} first meets "
        + ", ".join(f"{option} at {height:g}" for option, height in options.items())
        + f". The lowest is {LETTERS[best]}.\nThat {LETTERS[neighbour]} stands next to {x} "
        "does not count.",
        slips={mistakes.NEIGHBOURING_LEAVES.id: choosing(neighbour)},
        figure=figure(Z),
        data={"made": made, "options": options},
    )


def after_reading(instance: Instance, given: Answers) -> Answers:
    """The height of whichever cluster was named, and of whichever leaf was chosen."""
    implied = {
        "fourth_height": instance.data["made"].get(given.get("fourth_cluster")),
        "most_alike_at": instance.data["options"].get(given.get("most_alike")),
    }
    return {blank: height for blank, height in implied.items() if height}


def cut_into_k(rng: np.random.Generator) -> Instance | None:
    n, k = 10, int(rng.integers(3, 5))
    Z = tree_with(whole_heights(rng, n), rng)
    if not 3 <= Z[n - k - 1, 3] <= 5:
        return None
    tree = library_tree(Z)
    leaf = int(rng.choice(tree.leaves(2 * n - k - 1)))
    if leaf not in Z[:k, :2]:  # after a slip it would be alone, which shows no work
        return None
    keeping = {
        kept: {
            "junctions_below": kept,
            "highest_kept": Z[kept - 1, 2],
            "k_cut_cluster": cluster_of(leaf, tree.cut(k=n - kept)),
        }
        for kept in range(2, n - 1)
    }
    return Instance(
        question=f"Cut the tree into {k} clusters. How many junctions lie below the cut, and how\n"
        f"high is the highest of them? Which leaves make up {LETTERS[leaf]}'s cluster?",
        key=keeping[n - k],
        working=f"Undo the top {k} − 1 = {k - 1} merges. Below the cut lie {n} − {k} = {n - k} "
        f"junctions,\nthe highest at {Z[n - k - 1, 2]:g}. "
        f"The clusters are {listed_clusters(tree.cut(k=k))}.",
        slips={
            mistakes.K_OFF_BY_ONE.id: keeping[n - k - 1],
            mistakes.K_JUNCTIONS_BELOW.id: keeping[k],
        },
        figure=figure(Z),
        data=list(keeping.values()),
    )


def after_counting(instance: Instance, given: Answers) -> Answers:
    """What a cut above that many junctions leaves. The leaf alone is only the question again."""
    for cut in instance.data:
        if cut["junctions_below"] == given.get("junctions_below"):
            later = ["highest_kept", "k_cut_cluster"][: 1 + (len(cut["k_cut_cluster"]) > 1)]
            return {blank: cut[blank] for blank in later}
    return {}


def cut_at_a_height(rng: np.random.Generator) -> Instance | None:
    heights, row = whole_heights(rng, 8), int(rng.integers(2, 6))
    gaps = np.diff(heights, prepend=0)
    if np.count_nonzero(gaps == gaps.max()) > 1 or gaps.argmax() < 2:
        return None
    Z = tree_with(heights, rng)
    if not 3 <= Z[row, 3] <= 5:
        return None
    tree, h = library_tree(Z), int(heights[row])
    leaf, gap = int(rng.choice(tree.leaves(8 + row))), ll.largest_gap(tree)
    if gap.k == 7 - row:  # one count would fill two blanks
        return None

    def cutting(height: float) -> dict[str, object]:
        labels = tree.cut(height=height)
        return {
            "clusters_at_height": labels.max() + 1,
            "height_cut_cluster": cluster_of(leaf, labels),
            "clusters_at_gap": gap.k,
        }

    return Instance(
        question=f"Cut the tree at height {h}. How many clusters are there, and which leaves make\n"
        f"up {LETTERS[leaf]}'s cluster? How many clusters would the largest-gap rule choose "
        "instead?",
        key=cutting(h),
        working=f"The merge at exactly {h} is kept. Junctions above it: {6 - row}. That leaves "
        f"{7 - row} clusters:\n{listed_clusters(tree.cut(height=h))}.\n"
        f"The heights are {', '.join(map(str, heights))}. The widest gap is from "
        f"{gap.height - gap.width / 2:g} to {gap.height + gap.width / 2:g}.\n"
        f"Junctions above that gap: {gap.k - 1}. So the rule chooses {gap.k} clusters.",
        slips={
            mistakes.STRICTLY_BELOW.id: cutting(h - 0.5),
            mistakes.K_OFF_BY_ONE.id: cutting(h) | {"clusters_at_gap": gap.k - 1},
        },
        figure=figure(Z),
    )


READING = PencilProblem(
    id="reading",
    title="Reading a tree",
    points=2,
    task=WHOLE,
    blanks={
        "fourth_cluster": letters(
            'that cluster, as letters in quotes, such as "XYZ"',
            description="the cluster that the fourth merge makes",
        ),
        "fourth_height": number(description="the height of the fourth merge"),
        "most_alike": letters(
            'one letter in quotes, such as "X"', 1, description="the most alike leaf"
        ),
        "most_alike_at": number(description="the height at which the two leaves first meet"),
    },
    section=sections.MERGE_HEIGHTS,
    draw=reading,
    mistakes=(mistakes.NEIGHBOURING_LEAVES,),
    follow=after_reading,
)
CUT_INTO_K = PencilProblem(
    id="cut_into_k",
    title="A cut into k clusters",
    points=3,
    task=f"{WHOLE} When you name a leaf's cluster, include the leaf itself.",
    blanks={
        "junctions_below": how_many(
            "how many junctions lie below the cut",
            description="the number of junctions below the cut",
        ),
        "highest_kept": number(
            "the height of the highest of them",
            description="the height of the highest junction below the cut",
        ),
        "k_cut_cluster": letters(
            'that cluster, as letters in quotes, such as "XYZ"', description="the leaf's cluster"
        ),
    },
    section=sections.CUT_BY_K,
    draw=cut_into_k,
    mistakes=(mistakes.K_OFF_BY_ONE, mistakes.K_JUNCTIONS_BELOW),
    follow=after_counting,
)
CUT_AT_A_HEIGHT = PencilProblem(
    id="cut_at_a_height",
    title="A cut at a height",
    points=3,
    task=f"{CUT_INTO_K.task} A cut keeps the merges at or below its height.",
    blanks={
        "clusters_at_height": how_many(
            "how many clusters the cut at that height leaves",
            description="the number of clusters at that height",
        ),
        "height_cut_cluster": letters(
            'that cluster, as letters in quotes, such as "XYZ"', description="the leaf's cluster"
        ),
        "clusters_at_gap": how_many(
            "how many clusters a cut in the largest gap leaves",
            description="the number of clusters by the largest-gap rule",
        ),
    },
    section=sections.CUT_BY_HEIGHT,
    draw=cut_at_a_height,
    mistakes=(mistakes.STRICTLY_BELOW, mistakes.K_OFF_BY_ONE),
)
