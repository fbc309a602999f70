"""An engine in a child process, spoken to over its standard input and output."""

import fcntl
import os
import select
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Event

from tcpverify.engines.messages import EngineFault, Interrupted, ProtocolError, Reply, read_reply
from tcpverify.engines.transport import AUTHORIZATION_VARIABLE, MOST_STRAY_BYTES, POLL_SECONDS, Output
from tcpverify.game.errors import InputError

_PIPE_BYTES = 1 << 20
_EXIT_SECONDS = 1.0  # for an adapter to leave by itself once its input ends
# A CI runner that cancels a job signals every process, and the engine may go first. That is no fault of the game's.
_TOLD_TO_STOP = {status for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) for status in (-stop, 128 + stop)}
_SIGNAL_SECONDS = 0.2

# Its input ends when we do, however that happens, so that not even SIGKILL leaves an engine behind.
_WATCHDOG = 'read _; kill -KILL "-$0"'


class Process:
    def __init__(self, command: Sequence[str], interrupt: Event, folder: Path | None = None) -> None:
        self.output = Output()
        self._interrupt = interrupt
        self._partial = bytearray()
        self._idle = True
        # A credential meant for a server must not reach a report through what a child prints.
        environment = {name: value for name, value in os.environ.items() if name != AUTHORIZATION_VARIABLE}
        if folder:
            environment["PWD"] = os.path.realpath(folder)
        try:
            self._child = Popen(
                command,
                stdin=PIPE,
                stdout=PIPE,
                stderr=PIPE,
                bufsize=0,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            raise InputError(
                f"Cannot start {command[0]}: {error.strerror}. "
                "Check that the program exists, is executable, and is on the PATH or given by its path."
            ) from None
        self.pid: int | None = self._child.pid
        watchdog = ["/bin/sh", "-c", _WATCHDOG, str(self._child.pid)]
        self._watchdog = Popen(watchdog, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
        self._pipes = [end for end in (self._child.stdin, self._child.stdout, self._child.stderr) if end]
        self._stdin, self._stdout, self._stderr = (end.fileno() for end in self._pipes)
        self._poll = select.poll()
        for end in self._pipes:
            os.set_blocking(end.fileno(), False)
        for readable in (self._stdout, self._stderr):
            self._poll.register(readable, select.POLLIN)
        if sys.platform == "linux":
            with suppress(OSError):  # only for speed
                fcntl.fcntl(self._stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def exchange(self, request: bytes, timeout: float, longest: int) -> tuple[Reply, bytes]:
        self._idle = False
        self.output.stray = 0
        deadline = time.monotonic() + timeout
        unsent = memoryview(request + b"\n")
        self._poll.register(self._stdin, select.POLLOUT)
        while not self._interrupt.is_set():
            left = deadline - time.monotonic()
            if left <= 0:
                raise self._silence(timeout)
            ready = dict(self._poll.poll(min(left, POLL_SECONDS) * 1000))
            if self._stdin in ready:
                unsent = self._send(unsent)
            if self._stderr in ready:
                self._read_errors()
            if self._stdout in ready:
                if answer := self._receive(longest):
                    if unsent:
                        raise ProtocolError("The adapter replied before it had read the whole request.")
                    self._idle = True
                    return answer
            elif not ready and self._child.poll() is not None:
                raise self._death()  # a process that it started still holds the pipes
        raise Interrupted

    def close(self) -> None:
        if self._pipes[0].closed:
            return
        self._pipes[0].close()
        if self._idle:
            with suppress(TimeoutExpired):
                self._child.wait(_EXIT_SECONDS)
        self._watchdog.communicate()
        self._child.kill()
        self._child.wait()
        for end in self._pipes:
            end.close()

    def _send(self, unsent: memoryview) -> memoryview:
        try:
            unsent = unsent[os.write(self._stdin, unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its output will tell how it ended
            unsent = unsent[:0]
        if not unsent:
            self._poll.unregister(self._stdin)
        return unsent

    def _read_errors(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if data := os.read(self._stderr, 1 << 16):
                self.output.add(data)
            else:
                self._poll.unregister(self._stderr)

    def _receive(self, longest: int) -> tuple[Reply, bytes] | None:
        data = os.read(self._stdout, _PIPE_BYTES)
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
        try:
            status = self._child.wait(_EXIT_SECONDS)
        except TimeoutExpired:
            how = "closed its output"
        else:
            how = f"exited with status {status}" if status >= 0 else f"died ({signal.strsignal(-status)})"
            if status in _TOLD_TO_STOP and self._interrupt.wait(_SIGNAL_SECONDS):
                return Interrupted()
        self.output.add(bytes(self._partial))
        self._read_errors()
        return EngineFault(f"The engine {how}.")
