"""Refuses the system calls that reach past a namespace, or deep into the kernel. Docker refuses them too."""

import errno
import platform
import struct
from dataclasses import dataclass

from resolve.core.errors import SandboxError


@dataclass(frozen=True)
class _Machine:
    audit_arch: int
    socket: int
    refused: tuple[int, ...]


# In order: add_key, request_key, keyctl (the user's keyring is inherited), bpf, perf_event_open, userfaultfd
# and io_uring_setup (whose requests no filter sees).
_MACHINES = {
    "x86_64": _Machine(0xC000003E, socket=41, refused=(248, 249, 250, 321, 298, 323, 425)),
    "aarch64": _Machine(0xC00000B7, socket=198, refused=(217, 218, 219, 280, 241, 282, 425)),
}
_AF_VSOCK = 40  # leads to a virtual machine's host from any network namespace
_X32_CALLS = 0x40000000

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_NUMBER, _ARCH, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.EPERM


def system_call_filter() -> bytes:
    """Returns the filter as a classic BPF program. Calls of another ABI have other numbers, so all are refused."""
    machine = _MACHINES.get(platform.machine())
    if machine is None:
        raise SandboxError(f"The bwrap sandbox does not support {platform.machine()}", "Use `--sandbox docker`.")
    refuse = _instruction(_RETURN, _REFUSE)
    instructions = [
        _instruction(_LOAD, _ARCH),
        _instruction(_IF_EQUAL, machine.audit_arch, skip_if_so=1) + refuse,
        _instruction(_LOAD, _NUMBER),
        _instruction(_IF_AT_LEAST, _X32_CALLS, skip_if_not=1) + refuse,
        *(_instruction(_IF_EQUAL, number, skip_if_not=1) + refuse for number in machine.refused),
        _instruction(_IF_EQUAL, machine.socket, skip_if_not=3),
        _instruction(_LOAD, _FIRST_ARGUMENT),
        _instruction(_IF_EQUAL, _AF_VSOCK, skip_if_not=1) + refuse,
        _instruction(_RETURN, _ALLOW),
    ]
    return b"".join(instructions)


def _instruction(operation: int, operand: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("=HBBI", operation, skip_if_so, skip_if_not, operand)
