"""Turns answers into marks. It knows neither nbgrader nor files, and runs no student's code.

- What is judged: `assignment`, `exercise` and `pencil`. The outcome: `marks`.
- A pencil answer is read by `blanks` and `arithmetic`, and compared by `rounding`.
- A function is judged by `code`. It runs `trials`, a `batch` at a time, gets a `diagnosis` from
  the exercise's catalogue, from other `forms` and from `repairs` of the source, and shows
  `examples`.
"""
