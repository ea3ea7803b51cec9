"""Confinement on Linux: Landlock guards files, seccomp system calls, and rlimits sizes.

Where there is no Landlock, root's child becomes the user nobody, and files' modes guard them.
Only the Gradescope autograder accepts that, since it can set the modes of all that is private.
"""

import ctypes
import errno
import os
import resource
import signal
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import psutil
import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock, LandlockError, get_abi_version

from grader.sandbox.environment import STUBS
from grader.sandbox.limits import Limits

# All others fail. Absent on purpose: sockets, signals, processes, threads, chmod, ioctl,
# and unlink, since an open but deleted file would take disk space unseen.
SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir
    brk mmap munmap mremap mprotect madvise futex sched_yield sched_getaffinity
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
    clock_gettime clock_getres gettimeofday time times getrusage
    nanosleep clock_nanosleep poll ppoll select pselect6
    getrandom getpid gettid getuid geteuid getgid getegid uname sysinfo
"""
F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC = 1, 2, 3, 1030
PR_SET_PDEATHSIG = 1
NOBODY = 65534
OWN_MEMORY_MAP = "/proc/self/maps"  # scikit-learn reads it, to find its linear algebra library
READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = AccessFs.WRITE_FILE | AccessFs.TRUNCATE


class Confinement:
    """Rules that are worked out once, and that each forked child applies to itself."""

    def __init__(self, allowed: list[str]) -> None:
        self.calls = _system_call_filter()
        self.files = _file_rules(_package_paths(allowed))

    def apply(self, scratch: Path, limits: Limits) -> None:
        """Confine this process for good."""
        if self.files is None:
            _become_nobody(scratch)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        resource_limits = {
            resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * 2**20,
            resource.RLIMIT_CPU: int(limits.total_seconds + 2 * limits.seconds) + 1,
            resource.RLIMIT_FSIZE: limits.disk_mb * 2**20,
            resource.RLIMIT_NOFILE: 32,
            resource.RLIMIT_CORE: 0,
        }
        for kind, most in resource_limits.items():
            resource.setrlimit(kind, (most, most))
        if self.files is not None:
            self.files.add_path_rule(OWN_MEMORY_MAP, access=AccessFs.READ_FILE)
            self.files.add_path_rule(scratch, access=READ | WRITE | AccessFs.MAKE_REG).apply()
        self.calls.load()


def _file_rules(packages: list[Path]) -> Landlock | None:
    """The files that every child may read, or None if there is no Landlock here."""
    try:
        get_abi_version()
    except LandlockError:
        return None
    files = Landlock(strict=False)  # seccomp covers what old kernels' Landlock lacks
    files.add_path_rule(*_library_folders(packages), access=AccessFs.READ_DIR)
    files.add_path_rule(*_readable_paths(packages), access=AccessFs.READ_FILE)
    return files.add_path_rule(os.devnull, access=AccessFs.READ_FILE | WRITE)


def _become_nobody(scratch: Path) -> None:
    """Drop root's rights. Raises if this process is not root's, and then no code is run."""
    os.setgroups([])
    os.chown(scratch, NOBODY, NOBODY)
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def _system_call_filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EACCES))
    for name in SYSTEM_CALLS.split():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            calls.add_rule(seccomp.ALLOW, name)
    for command in (F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC):
        calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
    # O_TMPFILE would make files that the scratch folder's size does not show.
    mask = os.O_ACCMODE | os.O_TRUNC | (os.O_TMPFILE & ~os.O_DIRECTORY)
    writing = (os.O_WRONLY, os.O_RDWR)
    for flags in (os.O_RDONLY, *writing, *(mode | os.O_TRUNC for mode in writing)):
        calls.add_rule(seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, mask, flags))
    return calls


def _package_paths(allowed: list[str]) -> list[Path]:
    """The folder, or the single file, of each allowed package that is installed."""
    specs = filter(None, map(find_spec, allowed))
    places = (spec.submodule_search_locations or [str(spec.origin)] for spec in specs)
    return [Path(place) for found in places for place in found]


def _library_folders(packages: list[Path]) -> set[Path]:
    """The folders that importing has to list."""
    return {Path(sysconfig.get_path("stdlib")), *(package.parent for package in packages)}


def _readable_paths(packages: list[Path]) -> list[Path]:
    """The standard library and the allowed packages, without their `cluster` folders."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    paths = [path for path in stdlib.iterdir() if not path.name.endswith("-packages")]
    paths += [Path(folder) for folder in sys.path if folder.endswith("lib-dynload")]
    paths.append(STUBS)
    for package in packages:
        paths += package.iterdir() if package.name in ("scipy", "sklearn") else [package]
        paths += package.parent.glob(f"{package.name}.libs")
    return [path for path in paths if path.exists() and path.name != "cluster"]
