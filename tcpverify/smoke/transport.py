"""A transport that remembers its exchanges, and finds out early whether silence is a missing flush."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from functools import partial
from threading import Event

from tcpverify.engines.engine import Target
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Reply
from tcpverify.engines.process import Process
from tcpverify.game.errors import InputError

_PATIENCE = 0.6  # seconds of silence before a second copy is tried


class Unflushed(ProtocolError):
    """The adapter replies only once its input has ended."""


class WatchedTransport:
    def __init__(self, target: Target, record: Callable[[bytes, bytes], None]) -> None:
        self._target, self._record = target, record
        self._abandon = Event()
        self._inner = target.connect(self._abandon)
        self.output, self.pid = self._inner.output, self._inner.pid

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        received, over = b"", Event()
        with ThreadPoolExecutor(1) as pool:
            unflushed = pool.submit(self._watch, request, timeout, longest, over)
            try:
                reply, received = self._inner.exchange(request, timeout, longest)
            except Interrupted:
                if unflushed.result():
                    raise Unflushed from None
                raise
            finally:
                over.set()
                self._record(request, received)
        return reply, received

    def close(self) -> None:
        self._inner.close()

    def _watch(self, request: bytes, timeout: float, longest: int, over: Event) -> bool:
        """Returns whether a copy replies only once its input ends, which flushes a program but speeds none up."""

        def answers(target: Target, seconds: float) -> bool:
            with closing(target.connect(over)) as copy:
                try:
                    copy.exchange(request, seconds, longest)
                except EngineFault as fault:
                    if not fault.hung:
                        raise
                    return False
                return True

        if self._target.kind != "command" or over.wait(_PATIENCE):
            return False
        try:
            once = partial(Process, self._target.words, folder=self._target.folder, one_request=True)
            ended = replace(self._target, connect=once)
            started = time.monotonic()
            if not answers(ended, timeout):
                return False
            # A third copy, with its input open, rules out an engine that is slow on its first start only.
            if answers(self._target, 2 * (time.monotonic() - started) + _PATIENCE):
                return False
        except (ProtocolError, EngineFault, InputError):
            return False
        self._abandon.set()
        return True
