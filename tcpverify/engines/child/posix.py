"""A child on Linux or macOS: a process group with a watchdog, on non-blocking pipes."""

import fcntl
import os
import select
import shutil
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from tcpverify.engines.transport import Output

assert sys.platform != "win32"

TOLD_TO_STOP = {status for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) for status in (-stop, 128 + stop)}
_PIPE_BYTES = 1 << 20

# Its input ends when we do, however that happens, so that not even SIGKILL leaves an engine behind.
_WATCHDOG = 'read _; kill -KILL "-$0"'


def find_program(name: str, folder: Path | None = None) -> str | None:
    return shutil.which(os.path.join(folder, name) if folder and os.sep in name else name)


def ending(status: int) -> str:
    return f"exited with status {status}" if status >= 0 else f"died ({signal.strsignal(-status)})"


class Child:
    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None, errors: Output
    ) -> None:
        """What it writes to standard error is added to `errors`. Raises OSError."""
        self._errors = errors
        self._unsent, self._last = memoryview(b""), False
        self._process = Popen(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            bufsize=0,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )
        self.pid = self._process.pid
        watchdog = ["/bin/sh", "-c", _WATCHDOG, str(self.pid)]
        self._watchdog = Popen(watchdog, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
        self._pipes = [end for end in (self._process.stdin, self._process.stdout, self._process.stderr) if end]
        self._stdin, self._stdout, self._stderr = (end.fileno() for end in self._pipes)
        self._poll = select.poll()
        for end in self._pipes:
            os.set_blocking(end.fileno(), False)
        for readable in (self._stdout, self._stderr):
            self._poll.register(readable, select.POLLIN)
        if sys.platform == "linux":
            with suppress(OSError):  # only for speed
                fcntl.fcntl(self._stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def send(self, data: bytes, *, last: bool = False) -> None:
        """Begins a write, which goes on during `read`. After the `last`, its input ends."""
        self._unsent, self._last = memoryview(data), last
        self._poll.register(self._stdin, select.POLLOUT)

    def sending(self) -> bool:
        return bool(self._unsent)

    def read(self, seconds: float) -> bytes | None:
        """Returns the next of its standard output, which is empty at the end; or None if none came in time."""
        deadline = time.monotonic() + seconds
        while seconds > 0:
            ready = dict(self._poll.poll(seconds * 1000))
            if self._stdin in ready:
                self._write()
            if self._stderr in ready:
                self.read_errors()
            if self._stdout in ready:
                return os.read(self._stdout, _PIPE_BYTES)
            seconds = deadline - time.monotonic()
        return None

    def read_errors(self) -> None:
        with suppress(BlockingIOError, KeyError):
            if data := os.read(self._stderr, 1 << 16):
                self._errors.add(data)
            else:
                self._poll.unregister(self._stderr)

    def status(self, seconds: float) -> int | None:
        """Returns how it exited, or None if it is still running after so long."""
        with suppress(TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def end_input(self) -> None:
        self._pipes[0].close()

    def close(self) -> None:
        """Kills it, and all that it started."""
        self._watchdog.communicate()
        self._process.kill()
        self._process.wait()
        for end in self._pipes:
            end.close()

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:  # its output will tell how it ended
            self._unsent = self._unsent[:0]
        if not self._unsent:
            self._poll.unregister(self._stdin)
            if self._last:
                self.end_input()
