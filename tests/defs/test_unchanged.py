"""What has not changed is not computed again, and what has is never mixed with the old."""

import dagster as dg
import pytest

from pipeline.defs import matches, prices
from tests import support
from tests.support import (
    commentary_csv,
    failures,
    fixture,
    fixtures,
    launch,
    match_lines,
    results,
    season,
)

EVERY_RUN = ["ledger", "selections", "problems", "warehouse", "alerts"]
OFFLINE = {"resources": {"options": {"config": {"offline": True}}}}
MATCH = ("2024-09-21", "Westmere", "Southam")


@pytest.fixture
def bettor(once, at):
    def run(user):
        user.archives(
            results(*season("2022-08-13"), *season("2023-08-19"), *season(days_apart=3)[:10]),
            commentary_csv(match_lines(score=(0, 0), shots=(9, 7))),
            fixtures(fixture(*MATCH)),
        )
        user.runs()

    at("2024-09-20 18:00")
    return once(run)


def test_new_odds_never_rebuild_the_past(bettor, at, monkeypatch):
    at("2024-09-20 19:00")
    bettor.runs()
    assert support.COMPUTED == EVERY_RUN

    linked, priced, identify, price = set(), set(), matches.identify, prices.price
    monkeypatch.setattr(
        matches,
        "identify",
        lambda rows, *rest: linked.update(rows["season"]) or identify(rows, *rest),
    )
    monkeypatch.setattr(
        prices,
        "price",
        lambda model, history, rows: (
            priced.update((type(model).__name__, s) for s in rows["season"])
            or price(model, history, rows)
        ),
    )
    bettor.imports(fixtures(fixture(*MATCH, odds=(7, 4, 1.45))))
    history = "commentary attempts xg_calibration match_xg player_xg league_tables division_steps division_factors team_strengths model_scores"
    assert set(support.COMPUTED).isdisjoint(history.split())
    assert linked == {"2023-24", "2024-25"}
    assert priced == {("Blend", "2024-25")}
    assert [bet["odds"] for bet in bettor.sees("bets", "--strategy", "published")] == [7]


def test_part_of_the_graph_applies_new_settings_everywhere_or_refuses(bettor):
    def banks():
        return bettor.rows(
            """select (select arg_max(bank, (match_date, bet_id)) from ledger where book = 'backtest' and strategy = 'published'),
            (select bank from ledger_splits where book = 'backtest' and strategy = 'published' and split = 'all')"""
        )[0]

    before = banks()
    bettor.set("xgbet.toml", "bank = 500\nxg.table = 'as_printed'")
    refused = launch(bettor, dg.AssetSelection.assets("xg_calibration").downstream())
    assert "Materialize attempts" in failures(refused)["xg_calibration"]
    assert banks() == before
    assert launch(bettor, dg.AssetSelection.assets("attempts").downstream()).success
    assert banks()[0] == pytest.approx(banks()[1])
    assert banks()[0] > 400
    assert bettor.rows(
        "select distinct xg from attempts where attempt_type = 'shot_outside_box'"
    ) == [(0.036,)]


def test_a_failed_run_goes_on_from_where_it_failed_and_each_asset_shows_the_truth(user):
    user.archives(results(*season()), commentary_csv(match_lines(score=(0, 0), shots=(9, 7))))
    user.set(
        "corrections.csv",
        "competition,date,home_team,away_team,home_goals,away_goals\nE0,soon,A,B,1,1\n",
    )
    failed = launch(user, "backfill", ("2023-24", "2024-25"), run_config=OFFLINE)
    assert "corrections.csv, line 2" in failures(failed)["ingest"]
    user.home.corrections.unlink()
    again = launch(user, dg.AssetSelection.assets("matches").downstream())
    assert again.success
    assert len(user.sees("table")) == 4

    def shown(run, name):
        [event] = [
            e.materialization
            for e in run.get_asset_materialization_events()
            if e.asset_key.path == [name]
        ]
        return event.partition, {key: value.value for key, value in event.metadata.items()}

    assert shown(failed, "raw_results") == (
        "2024-25",
        {"files": 1, "matches": 12, "latest_match": "2024-11-02"},
    )
    assert shown(failed, "raw_commentary") == (
        "2024-25",
        {"files": 1, "matches": 1, "latest_match": "2024-08-17"},
    )

    preview = shown(again, "fixture_prices")[1]["preview"].replace("\\", "").splitlines()[2:]
    assert "westmere_v_eastwick" in preview[0], "the latest match comes first"
    assert len({row.split("|")[2] for row in preview}) == len(preview) == 8

    for name in ("ledger", "value_bets"):
        assert "dagster/column_lineage" not in shown(again, name)[1], "Python cannot be traced"
    traced = shown(again, "ledger_splits")[1]["dagster/column_lineage"].deps_by_column
    assert {(dep.asset_key.path[0], dep.column_name) for dep in traced["roi"]} == {
        ("ledger", "profit"),
        ("ledger", "liability"),
    }
