"""The two things that a Linux process can give up for good: files (Landlock) and system calls.

This file runs inside the sandbox, so it imports nothing from lsqlab.
"""

import ctypes
import errno
import os
import struct

libc = ctypes.CDLL(None, use_errno=True)

# All that is needed to compute and to use files. There is nothing here that starts a process or
# a thread, signals one, opens a socket, makes a folder or a link, or changes a mode or a limit.
CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
    getcwd unlink unlinkat rename renameat brk mmap munmap mremap mprotect madvise futex
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    nanosleep clock_nanosleep select pselect6 poll ppoll restart_syscall sched_yield
    clock_gettime clock_getres gettimeofday time times getrusage getrandom sched_getaffinity
    getpid gettid getuid geteuid getgid getegid getrlimit uname sysinfo exit exit_group
"""
ALL_BITS = 2**64 - 1
# Opening for reading with O_TRUNC empties a file, and Landlock sees that only from version 3.
OPEN_FLAGS = [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]
# (call, argument, mask, value): allowed where argument & mask == value.
CALLS_WITH_CONDITIONS = [
    *[("open", 1, mask, value) for mask, value in OPEN_FLAGS],
    *[("openat", 2, mask, value) for mask, value in OPEN_FLAGS],
    *[("fcntl", 1, ALL_BITS, command) for command in (0, 1, 2, 3, 4, 1030)],  # copies and flags
    ("prlimit64", 2, ALL_BITS, 0),  # reading a limit
]
SECCOMP_ALLOW, SECCOMP_ERRNO, SECCOMP_MASKED_EQ = 0x7FFF0000, 0x00050000, 7
PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 1, 22, 38, 2

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_FILE, MAKE_FILE, TRUNCATE = 2, 4, 8, 32, 256, 1 << 14
MFD_CLOEXEC = 1


def checked(result: int, what: str) -> int:
    """The result of a C call, or the error that it stands for."""
    if result < 0:
        raise OSError(f"{what} failed ({os.strerror(ctypes.get_errno())})")
    return result


def prctl(*arguments: int) -> None:
    """Set a property of this process."""
    checked(libc.prctl(*map(ctypes.c_ulong, (*arguments, 0, 0, 0)[:5])), "prctl")


def memory_file() -> int:
    """A new file in memory. Conda's builds of Python have no ``os.memfd_create``."""
    return checked(libc.memfd_create(b"lsqlab", MFD_CLOEXEC), "making a file in memory")


def call_filter() -> bytes:
    """A kernel filter that answers "permission denied" to every call not listed above."""
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    context = ctypes.c_void_p(seccomp.seccomp_init(SECCOMP_ERRNO | errno.EACCES))
    rules = [(name, b"") for name in CALLS.split()] + [
        (name, struct.pack("IIQQ", argument, SECCOMP_MASKED_EQ, mask, value))
        for name, argument, mask, value in CALLS_WITH_CONDITIONS
    ]
    for name, condition in rules:
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        if number >= 0:  # not every processor has every call
            added = seccomp.seccomp_rule_add_array(
                context, SECCOMP_ALLOW, number, int(bool(condition)), condition
            )
            checked(added, f"allowing {name}")
    with open(memory_file(), "r+b") as file:
        checked(seccomp.seccomp_export_bpf(context, file.fileno()), "compiling the filter")
        file.seek(0)
        return file.read()


def file_rules(readable: list[str], listable: list[str], scratch: str) -> int:
    """A Landlock ruleset, as a file descriptor. Only `scratch` may be written to."""
    version = checked(libc.syscall(CREATE_RULESET, None, ctypes.c_size_t(0), 1), "Landlock")
    handled = (1 << 13) - 1 | (TRUNCATE if version >= 3 else 0)
    ruleset = libc.syscall(CREATE_RULESET, struct.pack("Q", handled), ctypes.c_size_t(8), 0)
    checked(ruleset, "Landlock")
    rights = dict.fromkeys(listable, READ_DIR)
    rights |= {path: READ_FILE | (READ_DIR if os.path.isdir(path) else 0) for path in readable}
    rights[os.devnull] = READ_FILE | WRITE_FILE
    rights[scratch] = READ_FILE | READ_DIR | WRITE_FILE | REMOVE_FILE | MAKE_FILE | TRUNCATE
    for path, allowed in rights.items():
        place = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", allowed & handled, place)
        checked(libc.syscall(ADD_RULE, ruleset, 1, rule, 0), f"allowing {path}")
        os.close(place)
    return ruleset


def confine(calls: bytes, ruleset: int | None) -> None:
    """Submit to the filter and the ruleset, keep only the standard streams, die with the parent."""
    prctl(PR_SET_PDEATHSIG, 9)
    prctl(PR_SET_NO_NEW_PRIVS, 1)
    if ruleset is not None:
        checked(libc.syscall(RESTRICT_SELF, ruleset, 0), "Landlock")
    os.closerange(3, 256)
    code = ctypes.create_string_buffer(calls)
    program = ctypes.create_string_buffer(
        struct.pack("HP", len(calls) // 8, ctypes.addressof(code))
    )
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))
