"""The files that learning management systems (LMSs) write, and those that they take.

All that is particular to one LMS is in its `adapter.Adapter`, which `registry` lists. The other
modules serve every LMS: `table` and `class_list` read rosters, `archive` and `download` turn a
download into submissions, and `matching` finds each submission's student.
"""
