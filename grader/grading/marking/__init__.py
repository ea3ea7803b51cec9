"""Marks one submission: runs the statements that intake found, and asks the judge.

- `marker`: the whole way from a student's folder to a result. `workers` runs it on several cores.
- `pencil` and `functions`: the marks for those two kinds of exercise.
- `holds`: the one rule for when a lost mark is final, and when it is held for a person.
- `misplaced`: looks for a missing answer elsewhere in the notebook.
"""
