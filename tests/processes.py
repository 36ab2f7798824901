"""What the operating system says of a process."""

import psutil


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def command_line(pid):
    return " ".join(psutil.Process(pid).cmdline())


def memory_kib(pid):
    assert is_running(pid), "a process has died"
    return psutil.Process(pid).memory_info().rss // 1024
