"""A Windows job object. The system kills all that is in it once its handle closes, as it does when we die."""

import _winapi
import ctypes
import os
import sys
import time
from collections.abc import Mapping, Sequence
from ctypes import byref, c_size_t, c_uint64, sizeof
from ctypes.wintypes import DWORD, HANDLE, LPVOID, WORD
from pathlib import Path
from typing import Any

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = HANDLE

_ACCOUNTING, _EXTENDED_LIMITS = 1, 9
_KILL_ON_JOB_CLOSE = 0x2000
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # or a crash would wait at a dialog, and look like a hang
_HANDLE_LIST, _JOB_LIST = 0x20002, 0x2000D
_UNICODE_ENVIRONMENT, _EXTENDED_STARTUP = 0x400, 0x80000
_DYING_SECONDS = 5


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION"""

    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", DWORD),
        ("working_set", c_size_t * 2),
        ("processes", DWORD),
        ("affinity", c_size_t),
        ("classes", DWORD * 2),
        ("transfers", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


class _Accounting(ctypes.Structure):
    """JOBOBJECT_BASIC_ACCOUNTING_INFORMATION"""

    _fields_ = (("times", c_uint64 * 4), ("totals", DWORD * 2), ("active", DWORD), ("terminated", DWORD))


class _Startup(ctypes.Structure):
    """STARTUPINFOEXW"""

    _fields_ = (
        ("size", DWORD),
        ("names", LPVOID * 3),
        ("window", DWORD * 7),
        ("flags", DWORD),
        ("show", WORD * 2),
        ("reserved", LPVOID),
        ("streams", HANDLE * 3),
        ("attributes", LPVOID),
    )


class _Started(ctypes.Structure):
    """PROCESS_INFORMATION"""

    _fields_ = (("process", HANDLE), ("thread", HANDLE), ("pid", DWORD), ("thread_id", DWORD))


def _checked(returned: Any) -> Any:
    if not returned:
        raise ctypes.WinError(ctypes.get_last_error())
    return returned


class Job:
    def __init__(self) -> None:
        self._handle = HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
        _checked(_kernel.SetInformationJobObject(self._handle, _EXTENDED_LIMITS, byref(limits), sizeof(limits)))

    def join(self) -> None:
        """Puts this process in the job, and so all that it starts by any means. Its handle must then stay open."""
        _kernel.AssignProcessToJobObject(self._handle, HANDLE(_winapi.GetCurrentProcess()))

    def start(
        self, program: str, line: str, environment: Mapping[str, str], folder: Path | None, streams: Sequence[int]
    ) -> tuple[int, int]:
        """Returns a new process's handle and id.

        It is born in the job. `subprocess` could only add it afterwards, and a kill in between would leave it running.
        """
        for stream in streams:
            os.set_handle_inheritable(stream, True)
        handles = (HANDLE * 3)(*streams)
        size = c_size_t()
        _kernel.InitializeProcThreadAttributeList(None, 2, 0, byref(size))
        attributes = ctypes.create_string_buffer(size.value)
        _checked(_kernel.InitializeProcThreadAttributeList(attributes, 2, 0, byref(size)))
        try:
            for name, value in ((_HANDLE_LIST, handles), (_JOB_LIST, self._handle)):
                given = c_size_t(name), byref(value), c_size_t(sizeof(value))
                _checked(_kernel.UpdateProcThreadAttribute(attributes, 0, *given, None, None))
            startup = _Startup(
                size=sizeof(_Startup),
                flags=_winapi.STARTF_USESTDHANDLES,
                streams=handles,
                attributes=ctypes.addressof(attributes),
            )
            # With a hidden console of its own, it hears neither Ctrl-C nor Ctrl-Break.
            flags = _winapi.CREATE_NO_WINDOW | _UNICODE_ENVIRONMENT | _EXTENDED_STARTUP
            variables = "".join(f"{name}={value}\0" for name, value in sorted(environment.items()))
            words, block = map(ctypes.create_unicode_buffer, (line, variables + "\0"))
            where, started = folder and os.path.abspath(folder), _Started()
            _checked(
                _kernel.CreateProcessW(
                    program, words, None, None, True, flags, block, where, byref(startup), byref(started)
                )
            )
        finally:
            _kernel.DeleteProcThreadAttributeList(attributes)
        _winapi.CloseHandle(started.thread)
        return started.process, started.pid

    def close(self) -> None:
        """Kills all that is in it, and waits, since a dying process still holds its files and its folder."""
        _kernel.TerminateJobObject(self._handle, 1)
        deadline = time.monotonic() + _DYING_SECONDS
        while self._active() and time.monotonic() < deadline:
            time.sleep(0.005)
        _kernel.CloseHandle(self._handle)

    def _active(self) -> int:
        counts = _Accounting()
        _kernel.QueryInformationJobObject(self._handle, _ACCOUNTING, byref(counts), sizeof(counts), None)
        return int(counts.active)
