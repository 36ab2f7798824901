import pytest

from gamenight.services.store import StoreError, health


async def test_a_store_is_failing_from_a_failed_write_until_a_test_write(store, monkeypatch):
    def set_read_only(value):
        setting = "PRAGMA query_only" if database.is_sqlite else "SET default_transaction_read_only"
        database.rows(f"{setting} = {value}")

    database = store.database
    monkeypatch.setattr(health, "RETRY_S", 0)
    set_read_only("on")
    await health.retry_writing(database)  # tries nothing, since nothing has failed
    assert not health.is_failing(database)
    with pytest.raises(StoreError):
        async with database.transaction():
            database.execute("INSERT INTO clubs VALUES ('scope', 'Chess', 0)")
    await health.retry_writing(database)
    assert health.is_failing(database)
    set_read_only("off")
    await health.retry_writing(database)
    assert not health.is_failing(database)
    assert not database.rows("SELECT * FROM contents")
