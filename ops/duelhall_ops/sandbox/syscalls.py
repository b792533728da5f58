"""The two seccomp filters of a sandboxed program.

The first hands signals and changes of mode to the monitor. The second allows only the calls that
it lists. So there is no socket, no `ptrace`, no namespace, no `io_uring` and no shared memory.
"""

import sys

assert sys.platform == "linux"

import errno
import fcntl
import mmap
import os
import signal
import socket
import termios
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag, syscall_nr

SIGNAL_CALLS = {"kill": 1, "tkill": 1, "tgkill": 2}
"""The calls that send a signal to their first argument, and which argument is the signal."""

CHMOD_CALLS = ("chmod", "fchmod", "fchmodat", "fchmodat2")

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range close dup dup2 dup3 pipe pipe2 creat ftruncate fsync fdatasync fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat
    brk munmap mremap mprotect madvise mincore msync membarrier
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 signalfd4 timerfd_create timerfd_settime timerfd_gettime
    sendto recvfrom recvmsg shutdown getsockopt getsockname getpeername
    fork vfork execve execveat exit exit_group wait4 waitid
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max getpriority
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigpending rt_sigtimedwait
    sigaltstack restart_syscall pause alarm setitimer getitimer
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit setrlimit uname sysinfo getrandom capget
"""

# These seem to succeed, but do nothing. Landlock does not guard a file's owner or locks, and a
# process that left its group could be neither frozen nor killed with the others.
_IGNORED = "chown fchown lchown fchownat flock setsid setpgid"

_FORBIDDEN = "socket connect bind sched_setaffinity sched_setscheduler setpriority"

# Callers carry on after this answer, as they do on a file system without these features.
_UNSUPPORTED = """
    fallocate getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr
    fsetxattr
"""

_INT = 0xFFFFFFFF
_CLONE_FILES, _CLONE_THREAD = 0x400, 0x10000
_CLONE_NAMESPACES, _CLONE_EXIT_SIGNAL = 0x7E020000, 0xFF
_MAP_GROWSDOWN, _MAP_HUGETLB = 0x100, 0x40000
_PR_SET_NAME, _PR_GET_NAME = 15, 16


def monitored_calls() -> Filter:
    """Return the filter that makes a program wait for its monitor's verdict."""
    calls = Filter(Action.ALLOW, flags=FilterFlag.NEW_LISTENER)
    for name in existing(*SIGNAL_CALLS, *CHMOD_CALLS):
        calls.notify(name)
    return calls


def allowed_calls() -> Filter:
    """Return the filter under which any other call fails, as if the kernel were too old for it."""
    calls = Filter(Action.ERRNO | errno.ENOSYS)
    for name in existing(*_ALLOWED.split(), *CHMOD_CALLS):
        calls.allow(name)
    for names, error in ((_IGNORED, 0), (_FORBIDDEN, errno.EPERM), (_UNSUPPORTED, errno.ENOTSUP)):
        for name in existing(*names.split()):
            calls.errno(name, error)
    _restrict_processes(calls)
    _restrict_files(calls)
    # Memory of these kinds would not count against the limit.
    for flags in (mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, _MAP_GROWSDOWN, _MAP_HUGETLB):
        calls.errno("mmap", errno.EPERM, args=[_bits(3, flags)])
    calls.allow("mmap")
    # Runtimes talk to their children through these. A datagram socket could send to any address.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        calls.allow("socketpair", args=[_bits(0, socket.AF_UNIX, _INT), _bits(1, kind, 0xF)])
    return calls


def _restrict_processes(calls: Filter) -> None:
    # A frozen program must have no way to wake itself.
    for name, argument in SIGNAL_CALLS.items():
        calls.errno(name, errno.EPERM, args=[_bits(argument, signal.SIGCONT, _INT)])
        calls.allow(name)
    mask = _CLONE_NAMESPACES | _CLONE_THREAD | _CLONE_EXIT_SIGNAL
    calls.allow("clone", args=[_bits(0, signal.SIGCHLD, mask)])
    # A thread with descriptors of its own could hide files from the monitor.
    calls.allow("clone", args=[_bits(0, _CLONE_THREAD | _CLONE_FILES, mask | _CLONE_FILES)])
    calls.allow("prlimit64", args=[_bits(0, 0, _INT)])
    for option in (_PR_SET_NAME, _PR_GET_NAME):
        calls.allow("prctl", args=[_bits(0, option, _INT)])
    calls.errno("prctl", errno.EINVAL)


def _restrict_files(calls: Filter) -> None:
    for name in existing("open", "openat"):
        flags = 1 if name == "open" else 2
        # Before Linux 6.2, Landlock does not stop a file that is not written from being emptied.
        calls.errno(name, errno.EACCES, args=[_bits(flags, os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)])
        # Nor does it ever stop this mode, which neither reads nor writes.
        calls.errno(name, errno.EACCES, args=[_bits(flags, os.O_ACCMODE)])
        calls.allow(name)
    for command in (
        *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETPIPE_SZ),
        *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_GETLK),
    ):
        calls.allow("fcntl", args=[_bits(1, command, _INT)])
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        calls.errno("fcntl", 0, args=[_bits(1, command, _INT)])
    calls.errno("fcntl", errno.EINVAL)
    # Landlock does not guard a file's times. Setting a path's to now must fail, or `Path.touch`
    # would take it that the file exists.
    calls.errno("utimensat", errno.EPERM, args=[ArgCmp(1, CmpOp.NE, 0), ArgCmp(2, CmpOp.EQ, 0)])
    calls.errno("utimensat", 0)
    for request in (termios.FIONREAD, termios.FIONBIO, termios.FIOCLEX, termios.FIONCLEX):
        calls.allow("ioctl", args=[_bits(1, request, _INT)])
    calls.errno("ioctl", errno.ENOTTY)
    calls.allow("close_range", args=[_bits(2, 0, 2)])  # Any flag but CLOSE_RANGE_UNSHARE.


def existing(*names: str) -> list[str]:
    """Return the calls that this processor has. Arm lacks the older ones, such as `open`."""
    found = []
    for name in names:
        with suppress(ValueError):
            syscall_nr(name)
            found.append(name)
    return found


def _bits(argument: int, value: int, mask: int | None = None) -> ArgCmp:
    """Match an argument whose bits under `mask` are `value`. By default, one that has its bits."""
    return ArgCmp(argument, CmpOp.MASKED_EQ, int(value), int(value if mask is None else mask))
