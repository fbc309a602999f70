"""What Ctrl-C, SIGTERM and a hang-up, or on Windows Ctrl-Break, do at each stage of a command."""

import atexit
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Event, Thread


class _Stopped(KeyboardInterrupt):
    """Python dies of SIGINT at exit if a plain KeyboardInterrupt has passed through `exec`, even one that is caught."""


class _Handler:
    """Stops the command where it is. While `holding`, a first signal is only noted."""

    def __init__(self) -> None:
        self.holding, self.came = True, False

    def __call__(self, number: int, frame: object) -> None:
        again, self.came = self.came, True
        if not self.holding:
            raise _Stopped
        if again and number == signal.SIGINT:
            os._exit(3)  # something is stuck, and nothing is in place to catch an exception


_handler = _Handler()


def hold() -> None:
    """Puts off a signal until `release`, so that start-up can first clear an old result out of the way."""

    def quietly(lost: "sys.UnraisableHookArgs") -> None:
        # Raised in a finalizer: a signal, which `stopping_politely` will still see, or a flush to a full disk.
        if not isinstance(lost.exc_value, KeyboardInterrupt | OSError):
            sys.__unraisablehook__(lost)

    sys.unraisablehook = quietly
    for number in _heeded():
        signal.signal(number, _handler)


def release() -> None:
    _handler.holding = False
    if _handler.came:
        raise _Stopped


def hold_again() -> None:
    _handler.holding = True


def cut_short() -> bool:
    return _handler.came


def settle(code: int) -> None:
    """From here on a signal cannot change the exit code. It only ends any wait for threads."""
    for number in _heeded():
        signal.signal(number, lambda number, frame: os._exit(code))
        atexit.register(signal.signal, number, signal.SIG_IGN)  # as Python would put the default back


@contextmanager
def stopping_politely(interrupt: Event) -> Iterator[None]:
    """A signal ends the asking, so that what was found is still written. A second Ctrl-C does not wait."""
    came = interrupt.is_set()

    def stop(number: int, frame: object) -> None:
        nonlocal came
        if came and number == signal.SIGINT:
            raise _Stopped
        came = True
        interrupt.set()

    if cut_short():
        raise _Stopped
    before = {number: signal.signal(number, stop) for number in _heeded()}
    try:
        with _relayed(interrupt) if sys.platform == "win32" else nullcontext():
            yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _relayed(interrupt: Event) -> Iterator[None]:
    """On Windows no handler runs while the main thread waits for another, so a thread of ours listens too."""
    heard, told = os.pipe()

    def listen() -> None:
        while os.read(heard, 1):
            interrupt.set()
        os.close(heard)

    Thread(target=listen, daemon=True).start()
    before = signal.set_wakeup_fd(told)
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        os.close(told)


def _heeded() -> list[signal.Signals]:
    """Leaves out a hang-up under `nohup`."""
    if sys.platform == "win32":
        return [signal.SIGINT, signal.SIGTERM, signal.SIGBREAK]
    return [signal.SIGINT, signal.SIGTERM] + [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
