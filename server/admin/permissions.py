"""A file or folder that only its owner can use, on any system."""

import ctypes
import sys
from ctypes import byref, c_uint32, c_void_p, c_wchar_p
from pathlib import Path

_TOKEN_QUERY, _TOKEN_USER, _SDDL_REVISION = 8, 1, 1
_PROTECTED_DACL = 0x80000004


def make_private(path: Path) -> None:
    """Leave it, and what is made in it later, to this user, and to administrators.

    Raises `OSError`.
    """
    if sys.platform == "win32":
        kernel, security = ctypes.WinDLL("kernel32"), ctypes.WinDLL("advapi32", use_last_error=True)
        this_process, token, user = c_void_p(-1), c_void_p(), (c_void_p * 16)()
        sid, descriptor = c_wchar_p(), c_void_p()
        done = (
            security.OpenProcessToken(this_process, _TOKEN_QUERY, byref(token))
            and security.GetTokenInformation(
                token, _TOKEN_USER, user, ctypes.sizeof(user), byref(c_uint32())
            )
            and security.ConvertSidToStringSidW(c_void_p(user[0]), byref(sid))
            and security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
                "D:P" + "".join(f"(A;OICI;FA;;;{who})" for who in (sid.value, "BA", "SY")),
                *(_SDDL_REVISION, byref(descriptor), None),
            )
            and security.SetFileSecurityW(str(path), c_uint32(_PROTECTED_DACL), descriptor)
        )
        error = ctypes.get_last_error()
        kernel.CloseHandle(token)
        kernel.LocalFree(sid)
        kernel.LocalFree(descriptor)
        if not done:
            raise ctypes.WinError(error)
    else:
        path.chmod(0o700 if path.is_dir() else 0o600)
