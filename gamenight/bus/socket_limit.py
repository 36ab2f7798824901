"""How many sockets the operating system lets this process use."""

import sys

WINDOWS_SELECT_LIMIT = 512  # an event loop that is given more stops with an error


def socket_limit() -> int:
    """The limit on open files, of which sockets are a kind; on Windows, that of the event loop."""
    if sys.platform == "win32":
        return WINDOWS_SELECT_LIMIT
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit
