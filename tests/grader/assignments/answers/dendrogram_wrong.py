"""Synthetic wrong answers to `dendrogram`. A function makes the mistakes whose ids it is given."""

import numpy as np
from scipy.cluster.hierarchy import cophenet, to_tree
from scipy.spatial.distance import cdist, squareform

from tests.grader.assignments.answers import tools


def labelled(Z, rows, slips):
    """Labels after the merges in these rows."""
    n = len(Z) + 1
    members, labels = {i: [i] for i in range(n)}, list(range(n))
    if "lone-points-share-a-label" in slips:
        labels = [0] * n
    for s in rows:
        a, b = Z[s, :2].astype(int).tolist()
        members[n + s] = members[a] + members[b]
        for leaf in members[n + s]:
            if "nearest-merge-only" not in slips or leaf in (a, b):
                labels[leaf] = s if "clusters-misnumbered" in slips else n + s
    if "groups-for-labels" in slips:
        return [[leaf for leaf in range(n) if labels[leaf] == c] for c in set(labels)]
    return labels + list(range(n, 2 * n - 1)) if "junctions-labelled" in slips else labels


def cut_by_k(slips, Z, k):
    count = len(Z) + 1 - k
    if "k-is-n" in slips:
        count = count or len(Z)
    if "ties-go-together" in slips:
        count = (Z[:, 2] <= Z[count - 1, 2]).sum()
    return labelled(Z, range(count), slips)


def cut_by_height(slips, Z, h):
    count = (Z[:, 2] <= h).sum()
    if "one-merge-too-many" in slips:
        count = min(count + 1, len(Z))
    if "one-merge-too-few" in slips:
        count -= 1
    if "cut-below-all-merges" in slips:
        count = np.flatnonzero(Z[:, 2] <= h)[-1] + 1
    rows = np.flatnonzero(Z[:, 3] <= h).tolist() if "size-for-height" in slips else range(count)
    return labelled(Z, rows, slips)


def cut_by_rule(measure, slips, Z, limit):
    nodes = to_tree(Z, rd=True)[1][len(Z) + 1 :]
    return labelled(Z, [s for s, node in enumerate(nodes) if measure(node) <= limit], slips)


def cophenetic_matrix(slips, Z):
    n = len(Z) + 1
    C = np.zeros((2 * n - 1,) * 2 if "junctions-in-matrix" in slips else (n, n))
    members = [[i] for i in range(n)]
    for s, (a, b, height, size) in enumerate(Z):
        left, right = members[int(a)], members[int(b)]
        members.append(left if "one-leaf-a-cluster" in slips else left + right)
        if "two-leaves-only" in slips and size > 2:
            continue
        if "root-everywhere" in slips:
            left = right = left + right
        value = size if "size-for-height" in slips else s if "row-for-height" in slips else height
        C[np.ix_(left, right)] = value
        if "one-direction-only" not in slips:
            C[np.ix_(right, left)] = value
        if "diagonal-filled" in slips:
            for leaf in {int(a), int(b)} & set(range(n)):
                C[leaf, leaf] = height
    return C / 2 if "half-the-height" in slips else C


def silhouettes(slips, D, labels):
    D = cdist(D, D) if "distances-as-points" in slips else D
    D = D * D if "silhouette-from-squares" in slips else D
    mean = np.sum if "silhouette-from-sums" in slips else np.mean
    mean = np.max if "one-distance-for-a-mean" in slips else mean
    names = range(len(set(labels))) if "labels-0-to-k" in slips else np.unique(labels)
    order = (
        np.argsort(labels, kind="stable") if "silhouettes-by-cluster" in slips else range(len(D))
    )
    scores, b = [], np.inf
    for i in order:
        own = np.flatnonzero(labels == labels[i])
        if len(own) == 1 and not {"lone-point-scores-one", "lone-point-undefined"} & set(slips):
            scores.append(-1 if "lone-point-scores-minus-one" in slips else 0)
            continue
        mates = D[i, own] if "point-counts-itself" in slips else D[i, own[own != i]]
        if "wrong-point-left-out-of-a" in slips:
            mates = [D[i, j] for place, j in enumerate(own) if place != i]
        if "one-a-for-the-cluster" in slips:
            mates = squareform(D[np.ix_(own, own)])
        a = mean(mates) if len(mates) else np.nan if "lone-point-undefined" in slips else 0
        rows = [D[i, labels == c] for c in names if c != labels[i] or "own-cluster-in-b" in slips]
        if "all-outsiders" in slips:
            rows = [D[i, labels != labels[i]]]
        if "wrong-neighbouring-cluster" in slips:
            rows = [min(rows, key=min)]
        if "lone-clusters-skipped-in-b" in slips:
            rows = [row for row in rows if len(row) > 1]
        if "zero-b-skipped" in slips:
            rows = [row for row in rows if row.any()]
        if "b-sum-not-reset" in slips:
            rows = [np.concatenate(rows[: place + 1]) for place in range(len(rows))]
        means = [mean(row) if len(row) else np.nan for row in rows]
        if "b-divided-by-size-less-one" in slips:
            means = [row.sum() / max(len(row) - 1, 1) for row in rows]
        if "b-divided-by-another-count" in slips:
            means = [row.sum() / (len(D) - len(own)) for row in rows]
        if "b-carried-over" in slips:
            means.append(b)
        b = np.max(means) if "farthest-cluster" in slips else np.min(means)
        if a == 0 and (
            "zero-a-scores-zero" in slips or b == 0 and "a-and-b-both-zero" not in slips
        ):
            scores.append(0)
        else:
            scores.append((b - a) / (a + b if "silhouette-wrong-divisor" in slips else max(a, b)))
    scores = np.negative(scores) if "silhouette-sign-reversed" in slips else scores
    scores = np.abs(scores) if "no-negative-silhouettes" in slips else scores
    return np.mean(scores) if "mean-silhouette-returned" in slips else scores


def making(key, *args):
    return [(key, *row) for row in tools.making(*args)]


LABELLING = (
    "nearest-merge-only",
    "clusters-misnumbered",
    "lone-points-share-a-label",
    "groups-for-labels",
    "junctions-labelled",
)

BY_SWITCHES = [
    *making("cut_by_k", cut_by_k, *LABELLING, "k-is-n", "ties-go-together+k-is-n"),
    *making(
        "cut_by_height",
        cut_by_height,
        *LABELLING,
        "one-merge-too-many",
        "one-merge-too-few",
        "size-for-height",
        "cut-below-all-merges",
    ),
    *making(
        "cophenetic_matrix",
        cophenetic_matrix,
        "half-the-height",
        "size-for-height",
        "row-for-height+one-direction-only",
        "root-everywhere",
        "diagonal-filled",
        "two-leaves-only",
        "one-leaf-a-cluster",
        "junctions-in-matrix",
    ),
    ("cophenetic_matrix", cophenet, "condensed-distances"),
    *making(
        "silhouettes",
        silhouettes,
        "point-counts-itself+lone-point-scores-one+a-and-b-both-zero+labels-0-to-k",
        "lone-point-undefined+a-and-b-both-zero",
        "labels-0-to-k",
        "point-counts-itself+zero-a-scores-zero",
        "wrong-point-left-out-of-a",
        "one-a-for-the-cluster",
        "silhouette-from-sums",
        "all-outsiders+mean-silhouette-returned",
        "farthest-cluster+silhouettes-by-cluster",
        "one-distance-for-a-mean",
        "b-divided-by-another-count+zero-b-skipped",
        "b-sum-not-reset",
        "lone-point-scores-minus-one",
        "lone-clusters-skipped-in-b",
        "no-negative-silhouettes",
        "wrong-neighbouring-cluster",
        "own-cluster-in-b",
        "b-divided-by-size-less-one",
        "b-carried-over",
        "silhouette-from-squares",
        "distances-as-points",
        "silhouette-sign-reversed",
        "silhouette-wrong-divisor",
    ),
]
