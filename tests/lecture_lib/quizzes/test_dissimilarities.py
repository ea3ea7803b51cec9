import re

import pytest
from scipy.spatial import distance

from lecture_lib.quizzes import dissimilarities

_, JACCARD, GOWER, *_ = dissimilarities.quiz().questions


def test_the_jaccard_distance_and_its_slips_equal_scipys():
    for problem in JACCARD.problems():
        digits = [digit == "1" for digit in re.findall(r"\d", problem.question)]
        a, b = digits[:9], digits[9:]
        assert problem.answer == pytest.approx(distance.jaccard(a, b))
        assert list(problem.slips) == pytest.approx([distance.hamming(a, b), 1 - problem.answer])
        assert all(abs(slip - problem.answer) > 0.02 for slip in problem.slips)


def test_gowers_dissimilarity_averages_age_and_town():
    for problem in GOWER.problems():
        youngest, oldest, first, second = map(int, re.findall(r"\d+", problem.question))
        total = abs(first - second) / (oldest - youngest) + ("York" in problem.question)
        assert problem.answer == pytest.approx(total / 2)
        assert {mistake.name: slip for slip, mistake in problem.slips.items()} == pytest.approx(
            {"a missing value counted as a match": total / 3, "sums in place of means": total}
        )
