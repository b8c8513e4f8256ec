"""Makes something happen in the middle of a teller's pass, at a line that a seed chooses."""

import multiprocessing
import os
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import cutcard_teller

# With each, about as many lines as a pass with a few deposits and payouts runs in it.
MODULES = {"payouts.py": 45, "transfers.py": 30, "payments.py": 25, "outcomes.py": 20, "state.py": 800}


def choose_line(chance):
    module = chance.choice(list(MODULES))
    return str(Path(cutcard_teller.__file__).with_name(module)), chance.randint(1, MODULES[module])


@contextmanager
def at_line(line, action):
    """Calls `action` once this thread has run so many lines of a file. The list it gives then has an item."""
    path, left = line
    reached = []

    def count(frame, event, argument):
        nonlocal left
        left -= event == "line"
        if left == 0 and not reached:
            reached.append(frame.f_lineno)
            sys.settrace(None)
            action()
        return count

    earlier = sys.gettrace()
    sys.settrace(lambda frame, *_: count if frame.f_code.co_filename == path else None)
    try:
        yield reached
    finally:
        sys.settrace(earlier)


def kill_during_a_pass(open_teller, line):
    """
    Runs a pass in a process of its own, which gets SIGKILL at the line. Returns whether it came that far.
    The caller must have closed its own tellers, since an SQLite connection must not cross a fork.
    """

    def run():
        teller = open_teller()
        with at_line(line, lambda: os.kill(os.getpid(), signal.SIGKILL)):
            teller.run_pass()

    process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
