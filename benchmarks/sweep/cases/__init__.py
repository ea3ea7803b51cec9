"""The cases of the sweep, in parts that can be run alone."""

from benchmarks.sweep.cases import (
    density,
    distances,
    divisive,
    hierarchy,
    plots,
    targets,
    trees,
    validation,
)

PARTS = {
    "targets": targets.CASES,
    "distances": distances.CASES,
    "hierarchy": hierarchy.CASES,
    "trees": trees.CASES,
    "divisive": divisive.CASES,
    "density": density.CASES,
    "validation": validation.CASES,
    "plots": plots.CASES,
}
