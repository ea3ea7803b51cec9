"""Runs a student's code in another process. Only JSON crosses, in either direction.

In the grader's process:

- `program`: the way in. Runs statements, then reads variables and calls functions.
- `process`: supervises one child, and stops it at a limit. `outcome` reads its replies.
- `launch`: starts a child, confined or not. `installed` works out what it may import.
- `confiners`: the commands that wrap a child where there is no Landlock, which are bubblewrap
  and sandbox-exec. `readable` works out which files they leave open.

In the child, where nothing is trusted:

- `fork_server`: loads the libraries once, and forks children that `confine` themselves.
- `wrapped_child`: starts inside a confiner. Both kinds limit their `resources` and, on Linux,
  their `system_calls`.
- `child`: receives the grader's requests, and `answering` carries each one out.
- `tracing`: finds the line at which the student's code failed.
- `environment`: tells whether our environment caused that failure.

Both sides use `protocol`, `encoding`, `limits` and `libraries`. A student can read the child's
memory, so nothing that the child imports may import `lecture_lib`, the judge or an assignment.
"""
