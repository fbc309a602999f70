"""A file that only its user can open. Windows ignores a file's mode, and would give it the folder's access list."""

import ctypes
import msvcrt
import os
import sys
from ctypes import byref, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPVOID, LPWSTR
from pathlib import Path

assert sys.platform == "win32"

_kernel, _security = (ctypes.WinDLL(name, use_last_error=True) for name in ("kernel32", "advapi32"))
_kernel.CreateFileW.restype = ctypes.c_ssize_t

_OUR_TOKEN, _TOKEN_USER = HANDLE(-4), 1
_GENERIC_WRITE, _CREATE_NEW = 0x40000000, 1


class _Attributes(ctypes.Structure):
    """SECURITY_ATTRIBUTES"""

    _fields_ = (("size", DWORD), ("descriptor", LPVOID), ("inherit", BOOL))


def create_private(path: Path) -> int:
    """Returns the descriptor of a new file, which is private from its first moment. Raises OSError."""
    token, user, descriptor = (LPVOID * 32)(), LPWSTR(), LPVOID()
    try:
        if (
            _security.GetTokenInformation(_OUR_TOKEN, _TOKEN_USER, token, sizeof(token), byref(DWORD()))
            and _security.ConvertSidToStringSidW(LPVOID(token[0]), byref(user))
            # All access for the user, and nothing inherited.
            and _security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
                f"D:P(A;;FA;;;{user.value})", 1, byref(descriptor), None
            )
        ):
            attributes = _Attributes(sizeof(_Attributes), descriptor, False)
            handle = _kernel.CreateFileW(str(path), _GENERIC_WRITE, 0, byref(attributes), _CREATE_NEW, 0, None)
            if handle != -1:
                return msvcrt.open_osfhandle(handle, os.O_NOINHERIT)
        raise ctypes.WinError(ctypes.get_last_error())
    finally:
        _kernel.LocalFree(user)
        _kernel.LocalFree(descriptor)
