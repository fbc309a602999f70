"""An engine in a child process, spoken to over its standard input and output."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from threading import Event

from tcpverify.engines.child import TOLD_TO_STOP, Child, ending
from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Reply, read_reply
from tcpverify.engines.transport import MOST_STRAY_BYTES, POLL_SECONDS, SECRET_VARIABLES, Output
from tcpverify.game.errors import InputError

_EXIT_SECONDS = 1.0  # for an adapter to leave by itself once its input ends
# A CI runner that cancels a job signals every process, and the engine may go first. That is no fault of the game's.
_SIGNAL_SECONDS = 0.2


class Process:
    def __init__(
        self, command: Sequence[str], interrupt: Event, folder: Path | None = None, *, one_request: bool = False
    ) -> None:
        """With `one_request`, the engine's input ends after the first."""
        self.output = Output()
        self._interrupt = interrupt
        self._partial = bytearray()
        self._idle, self._closed, self._one_request = True, False, one_request
        # A credential meant for a server must not reach a report through what a child prints.
        environment = {name: value for name, value in os.environ.items() if name not in SECRET_VARIABLES}
        if folder:
            environment["PWD"] = os.path.realpath(folder)
        try:
            self._child = Child(command, environment, folder, self.output)
        except OSError as error:
            raise InputError(
                f"Cannot start {command[0]}: {error.strerror}. "
                "Check that the program exists, is executable, and is on the PATH or given by its path."
            ) from None
        self.pid: int | None = self._child.pid

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        self._idle = False
        self.output.stray = 0
        deadline = time.monotonic() + timeout
        self._child.send(request + b"\n", last=self._one_request)
        while not self._interrupt.is_set():
            left = deadline - time.monotonic()
            if left <= 0:
                raise self._silence(timeout)
            if (data := self._child.read(min(left, POLL_SECONDS))) is None:
                if self._child.status(0) is None:
                    continue
                data = self._child.read(0.001) or b""  # it is dead, but a process that it started holds the pipes
            if answer := self._receive(data, longest):
                if self._child.sending():
                    raise ProtocolError("The adapter replied before it had read the whole request.")
                self._idle = True
                return answer
        raise Interrupted

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self._child.end_input()
        if self._idle:
            self._child.status(_EXIT_SECONDS)
        self._child.close()

    def _receive(self, data: bytes, longest: int) -> tuple[Reply, bytes] | None:
        if not data:
            raise self._death()
        answer = None
        start = 0
        while (end := data.find(b"\n", start)) >= 0:
            line, start = b"".join((self._partial, memoryview(data)[start:end])), end + 1
            self._partial.clear()
            if (reply := read_reply(line)) is None:
                self.output.stray += len(line) + 1
                self.output.add(line + b"\n")
            elif answer:
                raise ProtocolError("The adapter sent two replies to one request.")
            else:
                answer = reply, line
        self._partial += memoryview(data)[start:]
        may_be_reply = self._partial[:64].lstrip(b"\xef\xbb\xbf \t\r").startswith(b"{")
        if self.output.stray + (0 if may_be_reply else len(self._partial)) > MOST_STRAY_BYTES:
            self.output.add(bytes(self._partial))
            raise ProtocolError(
                "The engine printed over 1 MB to standard output for one request. "
                "Hint: send its logging to standard error, or turn it off."
            )
        if len(self._partial) > longest:
            raise ProtocolError(
                f"The adapter sent a line of over {longest:,} bytes with no end. Hint: end each reply with a newline."
            )
        return answer

    def _silence(self, timeout: float) -> Exception:
        self.output.add(bytes(self._partial))
        if self._partial.rstrip().endswith(b"}") and b'"id"' in self._partial:
            return ProtocolError("The adapter's reply did not end. Hint: write a newline after it, and flush.")
        last_line = str(self.output).rpartition("\n")[2]
        if not last_line.startswith("{") and '{"id"' in last_line and '"results"' in last_line:
            return ProtocolError(
                "The adapter's reply did not start its line. Hint: end whatever the engine prints with a newline."
            )
        return EngineFault(f"The engine gave no reply within {timeout:g} s.", hung=True)

    def _death(self) -> Exception:
        status = self._child.status(_EXIT_SECONDS)
        if status in TOLD_TO_STOP and self._interrupt.wait(_SIGNAL_SECONDS):
            return Interrupted()
        how = "closed its output" if status is None else ending(status)
        self.output.add(bytes(self._partial))
        self._child.read_errors()
        return EngineFault(f"The engine {how}.")
