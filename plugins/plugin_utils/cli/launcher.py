"""The program that ansible-runner starts. It is run as a script, and imports only the standard library.

ansible-runner writes its command line and environment to disk, and cancels with SIGKILL. So the real ones come
through a named pipe, as one line of JSON, followed by a line for each signal to pass on.
"""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress


def main(pipe: str) -> int:
    orders = open(pipe, encoding="ascii")  # noqa: SIM115 - closing it would wait for the thread that reads it.
    command, environment = json.loads(orders.readline())
    # With no terminal to ask on, a prompt that nobody could see fails instead of waiting for ever.
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, start_new_session=True)

    def pass_on() -> None:
        with suppress(ProcessLookupError):
            for line in orders:
                os.killpg(process.pid, int(line))
            os.killpg(process.pid, signal.SIGTERM)  # npuops itself was killed.

    threading.Thread(target=pass_on, daemon=True).start()
    status = process.wait()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(main(sys.argv[1]))
