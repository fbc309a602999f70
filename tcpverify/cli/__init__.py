"""The command line: one thin module a command, each imported only when it is run.

This one imports next to nothing, since a signal is handled only once `main` has begun.
"""

import gc
import os
import signal
import sys


def __getattr__(name: str) -> object:
    if name != "tcpverify":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from tcpverify.cli.group import tcpverify

    return tcpverify


def main() -> None:
    if sys.platform != "win32":
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    from tcpverify.cli import signals

    signals.hold()
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    if sys.platform == "win32":
        from tcpverify.engines.child.jobs import Job

        Job().join()  # so that a kill also ends the selftest's workers, and whatever a library has started
    # Nothing here gains from threads in BLAS, and starting them slows every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and answers make many objects and few cycles, so the collector's default pace is wasted.
    gc.set_threshold(100_000)
    from tcpverify.cli import group, streams, wildcards

    streams.guard()
    code = 0
    try:
        group.tcpverify(wildcards.arguments(), prog_name="tcpverify")
    except SystemExit as ending:
        code = int(ending.code or 0)
    except (Exception, KeyboardInterrupt) as error:
        code = group.explain(error)
    signals.settle(code)
    gc.freeze()  # spares the last collection, of objects that are all about to go
    sys.exit(code)
