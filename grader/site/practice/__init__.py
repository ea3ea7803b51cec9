"""Builds the practice page. The Python that runs in it is `grader.practice`.

- `extension`: the Sphinx extension, which also links each chapter to its problems.
- `folder`: writes practice/, from the `runtime`, the `bundle` of our Python and the `contents`.
- `compiler`: turns the page's Python into bytecode.
- page/ and chapter/: the HTML, CSS and JavaScript of the page, and of its links in a chapter.
"""
