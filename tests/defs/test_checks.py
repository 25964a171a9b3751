"""Every blocking check fires on the fault that it is for."""

import re
import shutil

import duckdb
import pytest

from pipeline.defs import bets
from pipeline.defs.checks import CheckError, checks_of, run_checks
from pipeline.defs.graph import ASSETS
from pipeline.storage.warehouse import Database
from tests.support import failures, launch, result, results, season

FAULTS = {
    "xg_is_a_probability": "update attempts set xg = 1.01 where is_penalty",
    "every_played_match_has_xg": "delete from match_xg where match_id = (select min(match_id) from match_xg)",
    "probabilities_sum_to_one": "update fixture_prices set p_draw = p_draw + 0.001 where model = 'elo'",
    "selections_have_value": "update value_bets set margin = -margin where selection = 'away'",
    "ledger_arithmetic": "update ledger set profit = profit * 1.01 where status = 'won'",
    "splits_add_up": "update ledger_splits set profit = profit + 1 where split = 'month'",
}
BLOCKING = [
    (name, check.name) for name, one in ASSETS.items() for check in checks_of(one) if check.blocking
]


@pytest.fixture(scope="module")
def copy(demo_home, tmp_path_factory):
    path = shutil.copyfile(demo_home.warehouse, tmp_path_factory.mktemp("checks") / "copy.duckdb")
    [private] = demo_home.derived.glob("build/*/private.duckdb")
    with duckdb.connect(path) as connection:
        connection.execute(f"attach '{shutil.copy(private, path.parent)}'")
        connection.execute("set search_path = 'main,private'")
        yield Database(connection)


@pytest.mark.parametrize(("table", "check"), BLOCKING)
def test_a_blocking_check_fires(copy, table, check):
    assert not any(f.failures for f in run_checks(copy, ASSETS[table]) if f.check.blocking)
    bad_key = f"from {table} limit 1" if copy.column(f"from {table} limit 1") else "default values"
    copy.connection.begin()
    try:
        copy.connection.execute(FAULTS.get(check, f"insert into {table} {bad_key}"))
        with pytest.raises(CheckError) as raised:
            run_checks(copy, ASSETS[table])
    finally:
        copy.connection.rollback()
    assert check in [found.check.name for found in raised.value.findings if found.failures]


@pytest.mark.builds("ledger")
def test_a_failed_check_blocks_publication_and_names_the_rows(user, monkeypatch):
    user.imports(results(*season(), result("2024-11-09", "Northby", "Southam", odds=(9, 4, 1.4))))
    published, honest = user.sees("ledger"), bets.ledger_rows
    user.set("xgbet.toml", "bank = 200")
    with monkeypatch.context() as patch:
        patch.setattr(
            bets,
            "ledger_rows",
            lambda *inputs: (rows := honest(*inputs)).with_columns(rows["profit"] + 1),
        )
        run = launch(user, run_config={"resources": {"options": {"config": {"offline": True}}}})
    assert re.search("Nothing was published.*ledger_arithmetic.*_v_", failures(run)["ledger"])
    failed = {one.check_name: one for one in run.get_asset_check_evaluations() if not one.passed}
    assert "examples" in failed["ledger_arithmetic"].metadata
    assert user.sees("ledger") == published
    user.runs()
    assert [bet["stake"] for bet in user.sees("ledger")] == [2 * bet["stake"] for bet in published]
