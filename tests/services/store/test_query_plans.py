"""Nothing that a running server asks reads through the finished games."""

import re
from pathlib import Path

NUMBERS = "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)"
FINISHED = {
    "tables": "'T' || n, '', 'rummy', 1, 1, ?, n, ?, 1, 0, NULL, n, NULL",
    "journal": "n, 'T' || n, 1, ?",
    "results": "'T' || n, '', 'rummy', 1, n, ?, ?",
    "struck_out": "'T' || n",  # PostgreSQL rightly scans a table that is empty
}


async def test_with_100_000_finished_games(store, where, monkeypatch):
    database, tables, results = store.database, store.tables, store.results
    is_sqlite = isinstance(where, Path)
    for table, columns in FINISHED.items():
        for start in range(0, 100_000, 10_000):
            sql = f"INSERT INTO {table} {NUMBERS} SELECT {columns} FROM numbers"
            sql = sql.replace("SELECT 1 ", f"SELECT {start + 1} ")
            database.rows(sql, start + 10_000, *[b"x"] * columns.count("?"))
    if not is_sqlite:
        database.rows("ANALYZE")  # as its autovacuum would
    assert database.value("SELECT count(*) FROM tables") == 100_000

    plans, rows = [], database._driver.rows

    def explain(sql, values=()):
        plan = rows(f"EXPLAIN {'QUERY PLAN' * is_sqlite} {sql}", values)
        plans.append((sql, "\n".join(step[-1] for step in plan)))
        return []

    monkeypatch.setattr(database._driver, "rows", explain)
    monkeypatch.setattr(
        database, "rows", lambda sql, *values: explain(sql, values) or ((0, 0),) * ("count" in sql)
    )
    tables.due_before(1e9)
    tables.load("T7")
    tables.head((7.0, "T7"))
    tables.counts()
    tables.unfinished(True, 500)
    tables.unfinished(False, 500)
    tables.open_drop_in_tables("rummy", 0)
    tables.prune(5e4, 100)
    results.has("T7")
    results.history("", "", 0, 100)
    results.history("", "rummy", 0, 100)
    results.history("", "taboo", 0, 100)
    results.history("a club", "", 0, 100)
    assert len(plans) == 13
    # `faults` has a row only for each table that is set aside.
    slow = r"Seq Scan(?! on faults)|TEMP B-TREE"
    slow += r"|SCAN (?!tables USING (COVERING )?INDEX tables_unfinished)"
    assert [(sql, plan) for sql, plan in plans if re.search(slow, plan)] == []
