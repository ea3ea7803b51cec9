"""Mistakes that amount to using another linkage than the one asked for."""

from grader.assignments.common.slips import Slips, SlipsOf
from grader.assignments.linkage import mistakes
from grader.assignments.linkage.inputs import METHODS

MIX_UPS: SlipsOf = {
    mistakes.COMPLETE_WITH_MIN: ["single for complete"],
    mistakes.SINGLE_WITH_MAX: ["complete for single"],
    **{mistake: [f"always {method}"] for method, mistake in mistakes.METHOD_IGNORED.items()},
}


def method_used(slips: Slips, method: str) -> str:
    """The linkage that code with these slips uses when it is asked for `method`."""
    for other in METHODS:
        if f"always {other}" in slips or f"{other} for {method}" in slips:
            return other
    return method
