"""A process that loads the libraries once, then forks one confined child for each request.

It is started afresh and not forked from the grader, whose memory holds the answers.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from pathlib import Path

from grader.sandbox.libraries import prepare_libraries
from grader.sandbox.limits import Limits


def main() -> None:
    """Answer each request from `launch_confined` with a new child, which first sends its pid.

    Several of the grader's processes may share the socket, so nothing is sent back on that.
    """
    gc.disable()  # before these imports, which searching for garbage would slow down
    from grader.sandbox.child import new_shell, serve
    from grader.sandbox.confine import Confinement

    allowed = sys.argv[1].split()
    grader = socket.socket(fileno=os.dup(0))
    shell, confinement = new_shell(), Confinement(allowed)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        message, pipes, _, _ = socket.recv_fds(grader, 10_000, maxfds=2)
        if not message:
            os._exit(0)
        request = json.loads(message)
        prepare_libraries(allowed, request["preload"])
        gc.freeze()  # or each child's first collection copies every page
        if os.fork() == 0:
            try:
                gc.enable()
                grader.close()
                os.write(pipes[1], b"%d\n" % os.getpid())
                os.chdir(request["scratch"])
                os.environ["TMPDIR"] = request["scratch"]
                confinement.apply(Path(request["scratch"]), Limits(**request["limits"]))
                serve(shell, os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"))
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)


if __name__ == "__main__":
    main()
