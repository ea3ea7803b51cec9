"""What runs on Gradescope. `grader.lms.gradescope_package` packs it, and it needs no nbgrader."""
