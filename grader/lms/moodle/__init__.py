"""Moodle: the `adapter`, its grading `worksheet`, and the `participants` in that."""
