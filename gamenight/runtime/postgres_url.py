"""Reads the URL of a PostgreSQL store, for the store's driver and for the broker's election."""

from contextlib import suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from gamenight.errors import Invalid

_DEFAULTS = {"connect_timeout": "2", "application_name": "gamenight", "client_encoding": "utf8"}


def read_postgres_url(url: str) -> dict[str, Any]:
    """Parse a URL. It hides libpq's errors, which may quote part of the password."""
    with suppress(psycopg.Error, UnicodeError):
        parameters = conninfo_to_dict(url)
        # With a bare @ or / in a password, its pieces pass for the host, port or database.
        place = "".join(str(parameters.get(key, "")) for key in ("host", "port", "dbname"))
        if "@" not in place:
            return {**_DEFAULTS, **parameters}
    raise Invalid(
        "Cannot read the store's URL. It is postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @ / ? or % in the password written as %40 %2F %3F or %25."
    )
