import os
import re
import signal
from contextlib import closing, suppress
from pathlib import Path

import pytest
from harness import wait_for
from postgres import PASSWORD

from gamenight.errors import Invalid
from gamenight.services.store import Database, StoreError


@pytest.fixture
def database(postgres_url):
    with closing(Database(postgres_url)) as opened:
        yield opened


def answers(database):
    with suppress(StoreError):
        return database.value("SELECT 1")


async def test_a_transaction_never_goes_on_over_a_new_connection(postgres, database):
    with pytest.raises(StoreError, match="does not answer"):
        async with database.transaction():
            database.execute("INSERT INTO contents VALUES ('a', ?)", b"")
            postgres.stop()
            postgres.start()
            database.rows("INSERT INTO contents VALUES ('b', ?)", b"")
    assert database.rows("SELECT * FROM contents") == []


def test_the_manuals_set_up_works_for_an_ordinary_role(postgres):
    import psycopg

    manual = (Path(__file__).parents[3] / "docs/store.md").read_text()
    script = re.search(r"```sql\n(.*?)```", manual, re.S)[1]
    with psycopg.connect(postgres.url("postgres"), autocommit=True) as superuser:
        for statement in script.replace("gamenight", "ordinary").splitlines():
            superuser.execute(statement)
    url = f"postgresql://ordinary:PASSWORD@127.0.0.1:{postgres.port}/ordinary"
    with closing(Database(url)) as database:
        assert database.rows("SELECT * FROM contents") == []


def test_a_restart_between_calls_goes_unnoticed(postgres, database):
    postgres.stop()
    postgres.start()
    assert answers(database)


def test_a_frozen_server_is_given_up_on(database):
    backend = database.value("SELECT pg_backend_pid()")
    os.kill(backend, signal.SIGSTOP)
    try:
        with pytest.raises(StoreError, match="does not answer"):
            database.value("SELECT 1")
        wait_for(lambda: answers(database))
    finally:
        os.kill(backend, signal.SIGCONT)


async def test_a_frozen_writer_loses_its_lock_and_cannot_commit(database, postgres_url):
    def gets_the_lock():
        with suppress(StoreError):
            other.lock_shared_rows()
            return True

    with closing(Database(postgres_url)) as other, pytest.raises(StoreError):
        async with database.transaction():
            database.lock_shared_rows()
            wait_for(gets_the_lock)


@pytest.mark.parametrize("password", ["sesame", "a@sesame", "sesame/b", "sesame%zz", "a sesame"])
def test_no_error_shows_the_password(postgres_url, password):
    with pytest.raises(
        Invalid, match=r"authentication failed|Cannot read the store's URL"
    ) as error:
        Database(postgres_url.replace(PASSWORD, password))
    assert "sesame" not in str(error.value)
