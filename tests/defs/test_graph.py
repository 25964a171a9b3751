import re
import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import sqlglot
from sqlglot import exp

from pipeline.core.reference import PACKAGE
from pipeline.definitions import defs
from pipeline.defs import graph
from pipeline.defs.metadata import describe_column, markdown_table
from pipeline.storage.build import BuildDatabase
from pipeline.storage.queries import FILES, names_read, query_file
from pipeline.storage.warehouse import Database, Warehouse
from tests.support import (
    commentary_csv,
    fixture,
    fixtures,
    match_lines,
    results,
    run_without_dagster,
    season,
)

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


def arrows():
    nodes = defs.resolve_asset_graph().asset_nodes
    return {(parent.path[0], node.key.path[0]) for node in nodes for parent in node.parent_keys}


def test_the_graph_is_small_and_its_main_line_is_direct():
    nodes = list(defs.resolve_asset_graph().asset_nodes)
    assert len(nodes) <= 32
    assert len(arrows()) <= 81
    for line in (
        "raw_commentary commentary attempts xg_calibration match_xg team_strengths fixture_prices value_bets ledger",
        "raw_results matches attempts",
        "raw_lineups lineups player_ratings fixture_prices",
        "raw_odds odds fixture_prices",
        "division_factors team_strengths",
    ):
        assert set(pairwise(line.split())) <= arrows()
    assert all(node.description and node.group_name != "default" for node in nodes)
    assert {node.key.path[0] for node in nodes if node.is_partitioned} == {
        "raw_results",
        "raw_commentary",
        "raw_lineups",
    }


def parsed_tables(sql):
    query = sqlglot.parse_one(sql, dialect="duckdb")
    own = {cte.alias for cte in query.find_all(exp.CTE)}
    return {
        table.name
        for table in query.find_all(exp.Table)
        if table.name and (table.db or table.name not in own)
    }


def test_the_tables_that_a_file_reads_are_those_that_a_parser_finds():
    for name in FILES:
        sql = query_file(name).sql
        assert parsed_tables(sql) - {"settings"} <= names_read(sql), name


def test_each_asset_reads_the_assets_that_point_to_it_and_no_others(dagster_user, monkeypatch):
    user = dagster_user
    read, expanded = set(), Database.expanded

    def spy(db, sql, **replaced):
        sql = expanded(db, sql, **replaced)
        if building:
            read.update(
                (graph.OWNERS[name], building[0])
                for name in parsed_tables(sql) & graph.OWNERS.keys()
            )
        return sql

    def watched(asset):
        def compute(build):
            building[:] = [asset.name]
            asset.compute(build)
            building.clear()

        return replace(asset, compute=compute)

    building = []
    monkeypatch.setattr(Database, "expanded", spy)
    # A helper that an earlier asset has shared would hide the tables behind it.
    monkeypatch.setattr(BuildDatabase, "share", BuildDatabase.stash)
    for asset in graph.TABLES:
        monkeypatch.setitem(graph.ASSETS, asset.name, watched(asset))
    user.archives(
        results(*season()),
        commentary_csv(match_lines(score=(0, 0), shots=(9, 7))),
        fixtures(fixture("2099-08-15", "Northby", "Southam")),
    )
    run_without_dagster(user.home, "weekly", ("2024-25", "2024-25"), offline=True)
    between_tables = {arrow for arrow in arrows() if set(arrow) <= graph.OWNERS.keys()}
    assert {arrow for arrow in read if arrow[0] != arrow[1]} == between_tables


def test_the_warehouse_holds_the_manuals_tables_and_describes_every_column(demo_home):
    warehouse = Warehouse.open(demo_home)
    manual = (Path(__file__).parents[2] / "docs" / "tables.md").read_text()
    columns = {name: warehouse.types(name) for name in warehouse.column("show tables")}
    assert [name for name in columns if f"`{name}`" not in manual] == []
    assert all(set(names.split()) <= columns[table].keys() for table, names in PUBLIC.items())
    assets = columns.keys() & graph.ASSETS.keys()
    assert [name for table in assets for name in columns[table] if not describe_column(name)] == []


def test_only_dagsters_public_names_are_used():
    private = re.compile(r"dagster\w*\._|from dagster\w* import _")
    assert [path for path in PACKAGE.rglob("*.py") if private.search(path.read_text())] == []


def test_a_name_stays_text_in_a_preview():
    assert markdown_table([{"player": "![x](y) | <b>"}]).value.endswith(
        r"| \!\[x\]\(y\) \| \<b\> |"
    )


def test_commands_that_only_read_import_neither_dagster_nor_polars(demo_home, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(demo_home.root))
    script = """
import sys
from pipeline.cli.main import app
for words in (["bets"], ["table"], ["season"], ["backtest"], ["ledger"], ["bank"], ["players"], ["status"], ["query", "select 1"], ["price", "--goals", "1", "2", "--odds", "5", "4", "1.6"]):
    app(words, standalone_mode=False)
assert not {"dagster", "polars"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)
