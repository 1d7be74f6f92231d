"""The probes' side of the conversation: a model's path comes on each line, and an answer goes back as JSON."""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

# The fields of rig.answers.Answer.
Reply = dict[str, Any]


def one_line(text: object, length: int = 500) -> str:
    return " ".join(str(text).split())[:length]


def serve(probe: Callable[[str, Callable[[], str]], Reply]) -> None:
    """The probe gets a path, and a function that returns what the runtime has printed since."""
    with os.fdopen(os.dup(1), "w") as replies, tempfile.TemporaryFile("a+", errors="replace") as log:

        def printed() -> str:
            log.seek(0)
            return log.read()

        for descriptor in (1, 2):
            os.dup2(log.fileno(), descriptor)
        print("ready", file=replies, flush=True)
        for line in sys.stdin:
            log.truncate(0)
            start = time.process_time()
            reply = probe(json.loads(line), printed)
            print(json.dumps(reply | {"seconds": round(time.process_time() - start, 3)}), file=replies, flush=True)
    # Some runtimes abort or hang while they unload.
    os._exit(0)
