"""Makes a `resolve` process fail at one chosen call of those that change a disk.

`TEST_FAULT` is JSON with the `fault` (a signal's name, or ENOSPC), the names of the `calls` that count, and the
`number` of the one at which it strikes. Counting begins when a delivery's journal is first opened. The file named by
`struck` is created when the fault strikes, so that a test knows when it has run out of calls.
"""

import errno
import json
import os
import signal
import sys


def arm(settings):
    remaining, is_counting = settings["number"], False

    def on_call(_frame, event, function):
        nonlocal remaining
        if event != "c_call" or function.__name__ not in settings["calls"]:
            return
        if isinstance(function.__self__, str | bytes | list | set) or type(function.__self__).__name__ == "BytesIO":
            return
        remaining -= 1
        if remaining == 0:
            sys.setprofile(None)
            os.mkdir(settings["struck"])
            if settings["fault"] == "ENOSPC":
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            os.kill(os.getpid(), signal.Signals[settings["fault"]])

    def on_audit(event, arguments):
        nonlocal is_counting
        if not is_counting and event == "open" and "/deliveries/journals/" in str(arguments[0]):
            is_counting = True
            sys.setprofile(on_call)

    sys.addaudithook(on_audit)


if __name__ == "__main__":
    arm(json.loads(os.environ["TEST_FAULT"]))
