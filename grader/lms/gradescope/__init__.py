"""Gradescope: the `adapter`, and the `package` that holds the `autograder` and its `results`.

The last two run on Gradescope, which has no nbgrader, so they import nothing else from `lms`.
"""
