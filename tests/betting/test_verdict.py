"""The one verdict on a record."""

from datetime import date, timedelta
from html import unescape
from itertools import permutations

import numpy as np
import polars as pl
import pytest

import xgbet
from pipeline.report.addresses import link
from pipeline.report.document import _templates
from pipeline.report.pages import pages
from pipeline.storage.warehouse import Warehouse
from tests.betting.test_luck import wins_of
from tests.support import SEASON_HEADER, fixture, fixtures, result


def bets(wins, count, clv, season="2024-25", strategy="mine"):
    """Level stakes at evens. CLV is five points above and below `clv` by turns."""
    return wins_of(wins, count).with_columns(
        match_id=pl.format("{} {}", pl.lit(season), "match_id"),
        clv=clv + np.resize([0.05, -0.05], count),
        season=pl.lit(season),
        strategy=pl.lit(strategy),
        book=pl.lit("backtest"),
    )


@pytest.mark.parametrize(
    ("wins", "clv", "opening", "ending"),
    [
        (48, -0.07, "Expect losses", "-7.0% on 100 bets. The return is -4.0%."),
        (70, -0.07, "Expect losses", "+40.0%, but do not expect that to last."),
        (70, 0.005, "No sign of an edge", "+40.0%, but do not expect that to last."),
        (52, 0.03, "Ahead of the closing price", "+4.0%, which could be luck."),
        (70, 0.03, "Ahead of the closing price", "+40.0%, but expect the CLV at most."),
        (30, 0.03, "Ahead of the closing price", "-40.0%, which is worse than bad luck explains."),
    ],
)
def test_clv_decides_whatever_the_results(wins, clv, opening, ending):
    luck = xgbet.is_it_luck(bets(wins, 100, clv))
    assert luck.sentence.startswith(opening)
    assert luck.sentence.endswith(ending)
    assert (luck.expect_losses, luck.shows_edge) == (clv < 0, (wins, clv) == (70, 0.03))


def test_clv_must_stand_out_from_chance():
    # The standard error is 0.005, so one strategy needs 0.0098 and the best of ten 0.0141.
    record = bets(50, 100, 0.012)
    assert xgbet.is_it_luck(record).beats_the_close
    assert not xgbet.is_it_luck(record, strategies=10).beats_the_close
    assert not xgbet.is_it_luck(pl.concat([bets(50, 100, 0.008)] * 4)).beats_the_close


def test_too_few_closing_prices_decide_nothing():
    assert xgbet.is_it_luck(bets(10, 20, 0.2)).sentence.endswith(
        "So far closing-line value (CLV) is +20.0% on 20 bets."
    )
    a_third = bets(60, 120, 0.2).with_columns(clv=pl.when(pl.int_range(120) < 40).then("clv"))
    assert xgbet.is_it_luck(a_third).sentence.startswith("A return of +0.0% on 120 bets")


def test_a_worse_latest_season_is_told_and_a_new_one_cannot_hide_it():
    good, poor = bets(50, 100, 0.05, "2023-24"), bets(20, 40, -0.01)
    worse = "season is worse: CLV -1.0% on 40 bets in 2024-25."

    def told(*seasons):
        return xgbet.is_it_luck(pl.concat(seasons)).sentence

    assert told(good, poor).endswith(f"The latest {worse}")
    assert told(good, poor, bets(1, 2, 0.2, "2025-26")).endswith(f"The latest full {worse}")
    assert "worse" not in told(good, poor, bets(20, 40, 0.2, "2025-26"))
    assert told(*(one.drop("clv") for one in (good, bets(10, 40, 0)))).endswith(
        "worse: a return of -50.0% on 40 bets in 2024-25."
    )
    assert told(bets(50, 100, 0.05, "2017-18")).endswith("the models were tuned on them.")


@pytest.mark.parametrize(
    ("wins", "opening"),
    [(48, "has lost money, and is here for the record."), (52, "is here for the record.")],
)
def test_published_is_said_to_have_lost_only_if_it_has(wins, opening):
    sentence = xgbet.is_it_luck(bets(wins, 100, -0.07, strategy="published")).sentence
    assert sentence.startswith(f"The published method {opening} Expect losses")


def league(year, score, close):
    """Home sides are on offer at 9, and over 2.5 at 2.2, where the average makes it evens."""
    clubs = ("Northby", "Southam", "Eastwick", "Westmere", "Newby", "Oldby", "Farby")
    rows = (
        result(date(year, 8, 10) + timedelta(4 * n), *pair, score, odds=(9, 4, 1.1))
        + f",{close},2.2,1.7,2.2,1.7,1.9,1.9,1.9,1.9,9,4,1.5,8,4,1.6"
        for n, pair in enumerate(sorted(permutations(clubs, 2), key=lambda two: two[0][1:] * 2))
    )
    totals = ",".join(
        f"{firm}{way}2.5" for firm in ("BFE", "Max", "Avg", "AvgC") for way in (">", "<")
    )
    others = "MaxH,MaxD,MaxA,AvgH,AvgD,AvgA"
    return "\n".join([f"{SEASON_HEADER},PSCH,PSCD,PSCA,{totals},{others}", *rows, ""])


def one_line(text):
    return " ".join(unescape(text).split())


@pytest.mark.builds("selections", "ledger_splits", "strategy_records", "problems")
def test_every_surface_gives_the_whole_reporting_records_verdict(user, at):
    at("2021-02-01 12:00")
    user.set(
        "xgbet.toml",
        'bookmakers = ["Bet365", "Betfair Exchange"]\n'
        '[strategies.goals]\nmarkets = ["total"]\nmin_margin = 0',
    )
    user.imports(
        league(2018, (1, 0), "4,4,2"),
        league(2019, (1, 2), "10,10,1.25"),
        league(2020, (1, 2), "12,6,1.3333333333"),
        fixtures(fixture("2021-02-02", "Northby", "Southam", (9, 4, 1.1), division="E1")),
    )
    seasons = dict(
        user.rows(
            "select season, count(*) from ledger where strategy = 'published' "
            "and book = 'backtest' group by season"
        )
    )
    verdict = xgbet.verdict("published")
    assert verdict.startswith("The published method has lost money, and is here for the record.")
    assert f"on {seasons['2019-20'] + seasons['2020-21']} bets. The return is -100.0%" in verdict
    assert verdict.endswith(f"is worse: CLV -25.0% on {seasons['2020-21']} bets in 2020-21.")
    for command in ("bets", "ledger", "backtest strategies", "backtest strategies --from 2020-21"):
        assert verdict in one_line(user.types(*command.split()).stdout)
    totals = user.types("ledger", "--strategy", "published").stdout
    assert f" {seasons['2019-20'] + seasons['2020-21']} " in totals.split("Settled bets")[1]
    assert len(user.sees("ledger", "--strategy", "published")) == sum(seasons.values())

    warehouse = Warehouse.open(user.home)
    report = {page.link: page for page in pages(warehouse)}
    for page in (report[link("week")], report[link("record", "backtest", "published")]):
        html = _templates(warehouse).get_template(page.template).render(page.context)
        assert f'class="verdict bad">{verdict}' in one_line(html)

    shown = report[link("record", "backtest", "published")].context
    assert [row["bucket"] for row in shown["splits"]["season"]] == ["2019-20", "2020-21"]
    assert shown["days"][1]["day"].year == 2019
    for part in ("splits", "strategies"):
        afresh = user.sees("backtest", part, "--from", "2019-20")
        assert user.sees("backtest", part) == [pytest.approx(row) for row in afresh]

    # With no model, over 2.5 makes 2.2 / 2 - 1, or (1 + 1.2 x 0.95) / 2 - 1 at the exchange.
    lines = {row["strategy"]: row for row in user.sees("backtest", "clv") if row["season"] == "all"}
    goals = lines["goals"]
    assert goals["no_model_bets"] == 84
    assert (goals["no_model_clv_at_best_price"], goals["no_model_clv"]) == pytest.approx(
        (0.1, 0.07)
    )
    assert lines["published"]["no_model_clv_at_best_price"] < 0
    with pytest.raises(xgbet.XgbetError, match="Choose from sharp, published, goals"):
        xgbet.verdict("blunt")
