"""The system calls that confined code may make, under any back end."""

import contextlib
import errno
import functools
import os
import socket
import sys
import tempfile
from typing import Any

from bbcore.sandbox.worker import supervisor
from bbcore.sandbox.worker.confinement import OWN_PID, PR_SET_PDEATHSIG

# A list of what is allowed stays safe when the kernel grows new calls. Landlock governs the paths in these.
ALLOWED_CALLS = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile copy_file_range stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat
    symlink symlinkat readlink readlinkat ftruncate fsync fdatasync flock fadvise64 umask
    brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 recvfrom sendto shutdown
    getsockname getsockopt futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack restart_syscall
    pause alarm getitimer setitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getuid geteuid getgid getegid getgroups getresuid getresgid getpgrp capget
    getrlimit getrusage getrandom sysinfo uname wait4 waitid exit exit_group
    execve execveat setsid setpgid getsid getpgid getpriority setrlimit setuid setgid setresuid setresgid
    creat mknod mknodat splice tee sendmsg recvmsg setsockopt getpeername epoll_create epoll_pwait2 signalfd4
    timer_create timer_settime timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime
    timerfd_gettime sched_getparam sched_getscheduler sched_get_priority_max sched_get_priority_min
"""
# Anything else answers ENOSYS, which makes libc fall back. These get the clearer EPERM.
REFUSED_CALLS = "socket connect bind ptrace truncate io_uring_setup utime utimes futimesat"
# As on a file system without them, which `cp` and `ls` take in their stride.
ATTRIBUTE_CALLS = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr"
# These succeed and do nothing. `tar` and `cp -p` make them whenever they run as root.
IGNORED_CALLS = "chown fchown lchown fchownat"
SUPERVISED_CALLS = {
    "fork": supervisor.FORK,
    "vfork": supervisor.FORK,
    "tkill": supervisor.SIGNAL,
    "chmod": supervisor.CHMOD,
    "fchmod": supervisor.FCHMOD,
    "fchmodat": supervisor.FCHMODAT,
    "utimensat": supervisor.UTIMENSAT,
}
NOTIFY = 0x7FC00000
CLONE_THREAD = 0x10000
CLONE_ESCAPES = 0x7E828000
"""CLONE_PARENT, CLONE_UNTRACED and the new namespaces."""
PR_SET_NAME, PR_GET_NAME = 15, 16
# Descriptor flags and record locks. F_SETOWN is left out because it can aim SIGIO at another process.
FCNTL_COMMANDS = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)
IOCTL_COMMANDS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # TCGETS, TIOCGWINSZ and the FION family
_BINARY_TREE = 2
"""The kernel loads a program of this shape in half the time."""


def seccomp_obstacle() -> str | None:
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "libseccomp is not installed"
    return None


@functools.cache
def compiled_filter(*, for_program: bool = False) -> bytes:
    """A seccomp program. It is compiled once, and each session puts its pid in the place of `OWN_PID`.

    With `for_program`, the runner answers `socket` and `connect`, in `connections.py`.
    """
    import pyseccomp as seccomp

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    with contextlib.suppress(OSError):  # libseccomp before 2.5
        calls.set_attr(seccomp.Attr.CTL_OPTIMIZE, _BINARY_TREE)
    refuse = seccomp.ERRNO(errno.EPERM)

    def masked(position: int, mask: int, value: int) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    def equal(position: int, value: int) -> Any:
        return masked(position, 0xFFFFFFFF, value)

    def rule(action: int, name: str, *conditions: Any) -> None:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:  # some exist on one architecture only
            calls.add_rule(action, name, *conditions)

    answered = ("socket", "connect") if for_program else ()
    for name in ALLOWED_CALLS.split():
        rule(seccomp.ALLOW, name, *[equal(1, socket.SOL_SOCKET)] * (for_program and name == "setsockopt"))
    for name in REFUSED_CALLS.split():
        rule(NOTIFY if name in answered else refuse, name)
    if for_program:
        for level in (socket.IPPROTO_IP, socket.IPPROTO_TCP):  # which the local pair that it gets would reject
            rule(seccomp.ERRNO(0), "setsockopt", equal(1, level))
        # Rust starts a child with these. Such a pair, like a stream, can send only to its other end.
        rule(seccomp.ALLOW, "socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, socket.SOCK_SEQPACKET))
        rule(seccomp.ALLOW, "prctl", equal(0, PR_SET_PDEATHSIG))
    for name in ATTRIBUTE_CALLS.split():
        rule(seccomp.ERRNO(errno.ENOTSUP), name)
    for name in IGNORED_CALLS.split():
        rule(seccomp.ERRNO(0), name)
    for name, kind in SUPERVISED_CALLS.items():
        rule(seccomp.TRACE(kind), name)
    rule(seccomp.ALLOW, "clone", masked(0, CLONE_THREAD | CLONE_ESCAPES, CLONE_THREAD))
    rule(seccomp.TRACE(supervisor.FORK), "clone", masked(0, CLONE_THREAD | CLONE_ESCAPES, 0))
    for name, own, otherwise in (
        ("kill", OWN_PID, seccomp.TRACE(supervisor.SIGNAL)),
        ("tgkill", OWN_PID, seccomp.TRACE(supervisor.SIGNAL)),
        ("prlimit64", 0, refuse),
        ("sched_setaffinity", 0, refuse),
    ):
        rule(seccomp.ALLOW, name, seccomp.Arg(0, seccomp.EQ, own))
        rule(otherwise, name, seccomp.Arg(0, seccomp.NE, own))
    rule(seccomp.ALLOW, "setpriority", equal(0, os.PRIO_PROCESS), equal(1, 0))
    # asyncio needs a stream pair. A datagram pair could send to any Unix socket.
    rule(seccomp.ALLOW, "socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, socket.SOCK_STREAM))
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets O_RDONLY | O_TRUNC empty a read-only file.
        for mask, value in ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR)):
            rule(seccomp.ALLOW, name, masked(flags, mask, value))
    for name, position, commands in (
        ("fcntl", 1, FCNTL_COMMANDS),
        ("ioctl", 1, IOCTL_COMMANDS),
        ("prctl", 0, (PR_SET_NAME, PR_GET_NAME)),
    ):
        for command in commands:
            rule(seccomp.ALLOW, name, equal(position, command))
    with tempfile.TemporaryFile() as program:
        calls.export_bpf(program)
        program.seek(0)
        return program.read()
