"""A home as format version 1 stored it, with invented clubs. Never regenerate it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import pytest


@pytest.mark.builds("ledger")
def test_a_version_1_home_opens_whole(user):
    shutil.copytree(Path(__file__).with_name("format_1"), user.home.root)
    user.runs()
    kept = (
        "select bet_id, odds, stake, status, profit from ledger where book != 'backtest' order by 1"
    )
    assert user.rows(kept) == [("paper-1", 6, 2, "won", 10), ("real-2", 4, 5, "lost", -5)]
    assert user.rows(
        "select count(*), count(*) filter (xg_source = 'commentary') from match_xg"
    ) == [(11, 1)]
    with closing(sqlite3.connect(user.home.journal)) as journal:
        journal.execute("pragma user_version = 99")
    assert "written by a newer xgbet" in user.is_refused("run", "--offline")


def test_commands_refuse_an_older_versions_warehouse_but_the_users_own_sql_reads_it(user):
    user.home.root.mkdir()
    with duckdb.connect(user.home.warehouse) as older:
        older.execute("create table settings as select false as is_simulated, null as as_of")
    for words in ("bets", "table", "status", "report", "price A B", "bank deposit Bet365 5"):
        assert "Run `xgbet run --offline`" in user.is_refused(*words.split())
    assert not user.home.journal.exists()
    assert user.sees("query", "select is_simulated from settings") == [{"is_simulated": False}]
