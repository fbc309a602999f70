"""A child on Windows: a job object, on overlapped named pipes, as the anonymous kind cannot be waited on."""

import _winapi
import errno
import math
import os
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import list2cmdline

from tcpverify.engines.child import jobs
from tcpverify.engines.transport import Output
from tcpverify.game.quoting import for_cmd

assert sys.platform == "win32"

TOLD_TO_STOP = {0xC000013A}  # by Ctrl-C, or as its console closed
_CRASHES = {
    0x80000003: "breakpoint",
    0xC0000005: "access violation",
    0xC000001D: "illegal instruction",
    0xC0000094: "division by zero",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL was not found",
    0xC000013A: "Ctrl-C",
    0xC0000374: "heap corruption",
    0xC0000409: "aborted",
    0xE0434352: "unhandled .NET exception",
    0xE06D7363: "unhandled C++ exception",
}
_BATCH = (".bat", ".cmd")
_PROGRAMS = (".com", ".exe", *_BATCH)
_PIPE_BYTES = 1 << 18
_LOCAL_ONLY = 0x8  # PIPE_REJECT_REMOTE_CLIENTS
_READS = _winapi.GENERIC_READ | 0x100  # and may set the pipe's attributes, as Node does
_WRITES = _winapi.GENERIC_WRITE | 0x80  # and may read them


def find_program(name: str, folder: Path | None = None) -> str | None:
    """Looks where cmd.exe would. `shutil.which` differs by version, and may pick the sh script beside npx.cmd."""
    listed = [each for each in os.environ.get("PATHEXT", "").lower().split(";") if each in _PROGRAMS]
    suffixes = [""] if name.lower().endswith(_PROGRAMS) else listed or _PROGRAMS
    places = [str(folder or "")]
    if not os.path.dirname(name):
        places *= "NoDefaultCurrentDirectoryInExePath" not in os.environ
        places += [each.strip('"') for each in os.get_exec_path() if each]
    paths = (os.path.join(place, name + suffix) for place in places for suffix in suffixes)
    return next(filter(os.path.isfile, paths), None)


def ending(status: int) -> str:
    if status in _CRASHES:
        return f"died ({_CRASHES[status]}, 0x{status:08X})"
    if status >> 24 == 0xC0:
        return f"died (0x{status:08X})"
    return f"exited with status {status - (status >> 31 << 32)}"  # as the program wrote it: -1, not 4294967295


def _command_line(command: Sequence[str], folder: Path | None) -> tuple[str, str]:
    """Returns the program to start, and its line."""
    if not (found := find_program(command[0], folder)):
        raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
    words = [os.path.abspath(found), *command[1:]]
    if not found.lower().endswith(_BATCH):
        return words[0], list2cmdline(words)
    if any("\n" in word or "\r" in word for word in words):
        raise OSError(errno.EINVAL, "a batch file cannot be given an argument with a line break")
    shell = os.path.join(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32", "cmd.exe")
    return shell, f'cmd.exe /d /v:off /s /c "{" ".join(map(for_cmd, words))}"'


def _signalled(handle: int) -> bool:
    return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_OBJECT_0


class _Pipe:
    """Our end, with at most one read or write under way."""

    def __init__(self) -> None:
        self.name = rf"\\.\pipe\tcpverify-{os.urandom(16).hex()}"
        mode = _winapi.PIPE_ACCESS_DUPLEX | _winapi.FILE_FLAG_OVERLAPPED | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
        self._handle = _winapi.CreateNamedPipe(self.name, mode, _LOCAL_ONLY, 1, _PIPE_BYTES, _PIPE_BYTES, 0, 0)
        self.pending: _winapi.Overlapped | None = None

    def read(self) -> bytes | None:
        """Returns what has come, which is empty at the end; or None, with a read under way."""
        try:
            while True:
                self.pending = self.pending or _winapi.ReadFile(self._handle, _PIPE_BYTES, True)[0]
                if not _signalled(self.pending.event):
                    return None
                done, self.pending = self.pending, None
                if done.GetOverlappedResult(True)[0]:  # a read comes back empty if the thread that began it has ended
                    return done.getbuffer()
        except BrokenPipeError:
            return b""

    def write(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # its output will tell how it ended
            self.pending = _winapi.WriteFile(self._handle, data, True)[0]

    def writing(self) -> bool:
        if self.pending and _signalled(self.pending.event):
            self._finish()
        return self.pending is not None

    def close(self) -> None:
        if self.pending:
            self.pending.cancel()
            self._finish()
        if self._handle:
            _winapi.CloseHandle(self._handle)
            self._handle = 0

    def _finish(self) -> None:
        done, self.pending = self.pending, None
        with suppress(OSError):
            if done:
                done.GetOverlappedResult(True)


def _wait(pipes: Sequence[_Pipe], seconds: float) -> None:
    events = [pipe.pending.event for pipe in pipes if pipe.pending]
    with suppress(InterruptedError):  # by Ctrl-C, whose handler has run
        _winapi.WaitForMultipleObjects(events, False, math.ceil(seconds * 1000))


class Child:
    """See `posix.Child` for what each method promises."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], folder: Path | None, errors: Output
    ) -> None:
        self._errors, self._last = errors, False
        program, line = _command_line(command, folder)
        environment = {"PYTHONIOENCODING": "utf-8", **environment}  # on a pipe, Python would use the code page
        with ExitStack() as ours, ExitStack() as theirs:
            self._stdin, self._stdout, self._stderr = pipes = _Pipe(), _Pipe(), _Pipe()
            ends = []
            for pipe, access in zip(pipes, (_READS, _WRITES, _WRITES), strict=True):
                ours.callback(pipe.close)
                ends.append(_winapi.CreateFile(pipe.name, access, 0, 0, _winapi.OPEN_EXISTING, 0, 0))
                theirs.callback(_winapi.CloseHandle, ends[-1])
            job = jobs.Job()
            ours.callback(job.close)
            self._process, self.pid = job.start(program, line, environment, folder, ends)
            ours.callback(_winapi.CloseHandle, self._process)
            self._held = ours.pop_all()

    def send(self, data: bytes, *, last: bool = False) -> None:
        self._last = last
        self._stdin.write(data)

    def sending(self) -> bool:
        return self._stdin.writing()

    def read(self, seconds: float) -> bytes | None:
        deadline = time.monotonic() + seconds
        while True:
            if not self.sending() and self._last:
                self.end_input()
            more = self._read_errors()
            if (data := self._stdout.read()) is not None or (seconds := deadline - time.monotonic()) <= 0:
                return data
            if not more:
                _wait((self._stdin, self._stdout, self._stderr), seconds)

    def read_errors(self) -> None:
        if self._read_errors():  # a read that was under way holds only the first write
            self._read_errors()

    def status(self, seconds: float) -> int | None:
        _winapi.WaitForSingleObject(self._process, math.ceil(seconds * 1000))
        return _winapi.GetExitCodeProcess(self._process) if _signalled(self._process) else None

    def end_input(self) -> None:
        self._stdin.close()

    def close(self) -> None:
        self._held.close()

    def _read_errors(self) -> bool:
        if data := self._stderr.read():
            self._errors.add(data)
        return bool(data)
