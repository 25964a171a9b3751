import re
import subprocess
import sys

import dagster as dg
import pytest

from pipeline.assets import ledger
from pipeline.assets.graph import BUILDERS, TABLES
from pipeline.assets.lineage import column_sources
from pipeline.assets.metadata import describe_column, markdown_table
from pipeline.assets.sql import tables_read
from pipeline.core.errors import XgbetError
from pipeline.definitions import defs
from pipeline.orchestration.event_log import PooledEventLog
from pipeline.orchestration.instance import open_instance
from pipeline.storage.warehouse import Warehouse
from tests.support import result, results, season

PUBLIC = {
    "matches": "match_id competition season match_date home_team away_team home_goals away_goals",
    "attempts": "match_id team player minute outcome body_part location is_goal is_penalty xg",
    "xg_calibration": "season attempt_type attempts goals xg",
    "match_xg": "match_id home_xg away_xg xg_source",
    "team_strengths": "team competition as_of home_attack home_defence away_attack away_defence",
    "fixture_prices": "match_id model home_rate away_rate p_home p_draw p_away",
    "value_bets": "match_id strategy market selection odds probability margin stake",
    "ledger": "bet_id book strategy match_id market selection odds stake status profit",
}
WITH_A_BET = results(*season(), result("2025-01-18", "Northby", "Newby", odds=(9, 4, 1.4)))


@pytest.fixture(scope="module")
def columns(demo_home):
    warehouse = Warehouse.open(demo_home)
    return {name: warehouse.types(name) for name in TABLES}


def test_the_main_line_of_the_graph():
    graph = defs.resolve_asset_graph()
    line = [
        "raw_commentary",
        "commentary_lines",
        "parsed_attempts",
        "attempts",
        "match_xg",
        "division_strengths",
        "prices_rolling",
        "fixture_prices",
        "value_bets",
        "journal_bets",
        "ledger",
    ]
    for position, name in [*enumerate(line), (len(line), "warehouse"), (len(line), "report")]:
        assert {
            dg.AssetKey(earlier) for earlier in line[:position]
        } <= graph.get_ancestor_asset_keys(dg.AssetKey(name))
    assert all(node.description and node.group_name != "default" for node in graph.asset_nodes)
    assert {node.key.to_user_string() for node in graph.asset_nodes if node.is_partitioned} == {
        "raw_results",
        "raw_commentary",
    }


def test_a_models_dependencies_come_from_its_text():
    assert tables_read(
        "with a as (from b) select (select 1 from c) from a join d using (x), unnest([1])"
    ) == ["b", "c", "d"]


def test_the_public_tables_and_every_columns_description(columns):
    assert all(set(names.split()) <= columns[table].keys() for table, names in PUBLIC.items())
    assert [name for table in columns.values() for name in table if not describe_column(name)] == []


def test_profit_leads_back_to_the_text_of_the_commentary(columns):
    sources = {
        name: column_sources(table, BUILDERS[name], columns) for name, table in TABLES.items()
    }
    reached, pending = set(), [("ledger", "profit")]
    while pending:
        table, column = pending.pop()
        new = set(sources[table][column]) - reached
        reached |= new
        pending += new
    assert {("attempts", "xg"), ("commentary_lines", "text"), ("source_odds", "odds")} <= reached
    assert ("competitions", "bbc_slug") not in reached


def test_a_name_stays_text_in_a_preview():
    assert markdown_table([{"player": "![x](y) | <b>"}]).value.endswith(
        r"| \!\[x\]\(y\) \| \<b\> |"
    )


def test_a_broken_invariant_blocks_publication_and_names_the_rows(dagster_user, monkeypatch):
    user = dagster_user
    user.imports(WITH_A_BET)
    published, honest = user.sees("ledger"), ledger.ledger_rows
    monkeypatch.setattr(
        ledger,
        "ledger_rows",
        lambda *inputs: (rows := honest(*inputs)).with_columns(rows["profit"] + 1),
    )
    assert re.search(
        "Nothing was published.*ledger_arithmetic.*northby_v_newby",
        user.is_refused("run", "--offline"),
    )
    assert user.sees("ledger") == published
    with pytest.raises(XgbetError, match="out of date"), open_instance(user.home) as instance:
        defs.resolve_implicit_global_asset_job_def().execute_in_process(
            instance=instance, asset_selection=[dg.AssetKey("warehouse")]
        )
    with open_instance(user.home) as instance:
        assert not instance.telemetry_enabled
        assert isinstance(instance.event_log_storage, PooledEventLog)
        metadata = instance.get_latest_materialization_event(
            dg.AssetKey("matches")
        ).asset_materialization.metadata
    assert metadata["dagster/row_count"].value == 13


def test_commands_that_only_read_import_neither_dagster_nor_polars(demo_home, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(demo_home.root))
    script = """
import sys
from pipeline.cli.main import app
for words in (["bets"], ["table"], ["ledger"], ["players"], ["status"], ["query", "select 1"], ["price", "--goals", "1", "2", "--odds", "5", "4", "1.6"]):
    app(words, standalone_mode=False)
assert not {"dagster", "polars"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_no_package_is_first_imported_on_a_worker_thread(tmp_path, monkeypatch):
    """Two steps that first import one package together can deadlock, on one run in many."""
    monkeypatch.setenv("XGBET_HOME", str(tmp_path))
    script = """
import sys, threading
late = []
class Watcher:
    def find_spec(name, *rest):
        if threading.current_thread() is not threading.main_thread():
            late.append(name)
sys.meta_path.insert(0, Watcher)
from pipeline.cli.main import app
app(["demo"], standalone_mode=False)
packages = [name for name in late if hasattr(sys.modules.get(name), "__path__")]
assert not packages, packages
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
