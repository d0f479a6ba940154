"""The command that splitcheck starts as its adapter. It stands in for a fork of the test process.

It sends its standard streams to the socket that its argument names, waits to hear how the fork
ended, and ends in the same way. It is run as a script, and imports nothing of its package.
"""

import contextlib
import os
import resource
import signal
import socket
import sys


def main() -> None:
    with socket.socket(socket.AF_UNIX) as test:
        test.connect(sys.argv[1])
        socket.send_fds(test, [b"%d %s" % (os.getpgrp(), os.environb[b"TMPDIR"])], [0, 1, 2])
        # Silence means that the test process is gone, and its fork must not outlive it.
        if not (reply := test.recv(16)):
            os.killpg(0, signal.SIGKILL)
    if (status := int(reply)) < 0:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(OSError):  # SIGKILL has no handler to reset.
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    sys.exit(status)


if __name__ == "__main__":
    main()
