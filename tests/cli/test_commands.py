import csv
import math
from datetime import date

import polars as pl
import pytest
from typer.main import get_command

import xgbet
from pipeline.cli.main import app
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.markets.odds import american, fractional, parse_odds
from pipeline.models.registry import Models
from tests.support import User, finished, fixture, fixtures, in_a_process, result, results, season

READERS = ["bets", "fixtures", "table", "players", "ledger", "backtest", "status"]


@pytest.fixture
def demo(demo_home):
    return User(demo_home)


@pytest.mark.parametrize("name", get_command(app).commands)
def test_help_has_an_example(user, name):
    assert f"Example: xgbet {name}" in " ".join(user.types(name, "--help").stdout.split())


@pytest.mark.parametrize("command", READERS)
def test_every_format(demo, command):
    assert max(map(len, demo.types(command).stdout.splitlines()[1:])) <= 80
    as_csv = list(csv.DictReader(demo.types(command, "--format", "csv").stdout.splitlines()))
    assert [list(row) for row in as_csv] == [list(row) for row in demo.sees(command)]


def test_empty_states_and_hostile_names(user):
    process = in_a_process(user.home, "bets")
    output, _ = process.communicate()
    assert (process.returncode, output.count("\n")) == (1, 1)
    assert "xgbet demo" in output
    names = ("=1+1", "[red]'; drop table matches; --\x1b[2J")
    user.imports(results(result("2024-08-17", *names, odds=("",) * 3)))
    said = {command: user.types(command).output for command in READERS}
    assert "No upcoming match has odds" in said["bets"]
    assert "The published method is here for the record. It has no back-test" in said["bets"]
    assert "No commentary" in said["players"]
    assert "[red]'; drop" in said["table"]
    assert "\x1b" not in said["table"]
    assert [
        row["team"] for row in csv.DictReader(user.types("table", "-f", "csv").stdout.splitlines())
    ] == ["'=1+1", names[1]]
    assert user.sees("table")[0]["team"] == "=1+1"
    assert (
        finished(in_a_process(user.home, "report", "--no-browser")).strip().endswith("index.html")
    )


def test_a_query_reads_the_warehouse_and_nothing_else(demo, tmp_path):
    assert demo.sees("query", "select 1 as a, 2 as a") == [{"a": 1, "a_1": 2}]
    assert demo.sees("query", "select now() is not null as known, now() - now() as gap")[0]["known"]
    for sql in (
        "delete from ledger",
        f"copy ledger to '{tmp_path}/out.csv'",
        f"from read_text('{__file__}')",
        "set enable_external_access = true",
        "selct",
    ):
        assert "Error" in demo.is_refused("query", sql)
    assert not (tmp_path / "out.csv").exists()


def test_odds_in_every_form(user):
    assert [parse_odds(text) for text in ("2.5", "2,5", "6/4", "+150", "evens", "-200")] == [
        2.5
    ] * 4 + [2, 1.5]
    assert [fractional(odds) for odds in (2.5, 1.5, 3.75, 34)] == ["3/2", "1/2", "11/4", "33/1"]
    assert [american(odds) for odds in (2.5, 1.5)] == ["+150", "-200"]
    for text in ("1", "0.6", "5/0", "+50", "nan", "150"):
        with pytest.raises(XgbetError):
            parse_odds(text)
    judged = user.sees("price", "--goals", "1.5", "1.1", "--odds", "-190", "+310", "+500")[:3]
    assert [row["implied"] for row in judged] == pytest.approx([0.6552, 0.2439, 0.1667], abs=5e-5)


def test_price_from_two_rates(user):
    chances = {
        row["name"]: row["probability"] for row in user.sees("price", "--goals", "1.5", "1.1")
    }
    assert chances["Both score: yes"] == pytest.approx((1 - math.exp(-1.5)) * (1 - math.exp(-1.1)))
    assert chances["Under 2.5"] == pytest.approx(math.exp(-2.6) * (1 + 2.6 + 2.6**2 / 2))
    assert "at most 12" in user.is_refused("price", "--goals", "-1", "2")


# The elevens are not known on the day of the cut-off.
@pytest.mark.parametrize("model", sorted(Models.model_fields.keys() - {"confirmed"}))
def test_a_price_as_of_a_day_is_that_days_stored_price(demo, model):
    latest = "from fixture_prices join matches using (match_id) where model = $model and status = 'played' and stage = 'league' order by match_date desc, match_id limit 1"
    [(home, away, cutoff, p_home)] = demo.rows(
        f"select home_team, away_team, cutoff, p_home {latest}", model=model
    )
    assert demo.sees("price", home, away, "--model", model, "--as-of", cutoff)[0][
        "probability"
    ] == pytest.approx(p_home, abs=1e-5)


def test_any_two_clubs_and_the_nearest_names(demo):
    [(top,), (bottom,)] = demo.rows(
        "select min(team) from current_clubs where tier in (1, 4) group by tier order by tier"
    )
    for model in ("informed", "rolling"):
        assert demo.sees("price", top.upper(), bottom, "--model", model)[0]["probability"] > 0.6
    assert f"The nearest are {top}" in demo.is_refused("price", top[:-1], bottom)


def test_the_back_tests_figures(demo):
    prices = demo.rows(
        "select p_home, p_draw, close_home, close_draw, home_goals - away_goals from fixture_prices join match_history using (match_id) where model = 'elo' and competition = 'E1'"
    )

    def rps(home, draw, lead):
        return ((home - (lead > 0)) ** 2 + (home + draw - (lead >= 0)) ** 2) / 2

    gaps = pl.Series([rps(*row[:2], row[4]) - rps(*row[2:]) for row in prices])
    [score] = demo.sees("backtest", "models", "--model", "elo", "-c", "E1")
    assert (score["gap"], score["gap_plus_minus"]) == pytest.approx(
        (gaps.mean(), 1.96 * gaps.std() / len(gaps) ** 0.5)
    )
    bets = demo.sees("ledger", "--book", "backtest", "--strategy", "published")
    [record] = demo.sees("backtest", "--strategy", "published")
    by_day = {bet["match_date"]: bet["bank"] for bet in bets}
    banks = [100, *by_day.values()]
    assert record["drawdown"] == pytest.approx(
        max(max(banks[: n + 1]) - bank for n, bank in enumerate(banks))
    )
    assert record["clv"] == pytest.approx(
        sum(bet["stake"] * (bet["odds"] / bet["closing_odds"] - 1) for bet in bets)
        / sum(bet["stake"] for bet in bets)
    )
    assert record["strategies_compared"] == 2
    assert " ".join(demo.types("backtest", "--strategy", "published").stdout.split()).endswith(
        record["verdict"]
    )


def test_the_notebook_api(demo_home, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(demo_home.root))
    matches = xgbet.table("matches").filter(competition="E0", season=pl.col("season").min())
    home, away = matches["home_team"][0], matches["away_team"][0]
    fitted = xgbet.fit(matches, decay_per_day=0)
    expected_goals = sum(
        fitted.rates(*pair)[0] for pair in matches["home_team", "away_team"].rows()
    )
    assert expected_goals == pytest.approx(matches["home_goals"].sum(), rel=0.01)
    assert xgbet.price(home, away, as_of=date.today())["probability"].head(
        3
    ).sum() == pytest.approx(1)
    assert xgbet.score_matrix(1.5, 1.1)[0, 0] == pytest.approx(math.exp(-2.6))
    assert xgbet.query("select $n as n", n=3).item() == 3
    monkeypatch.setenv("XGBET_HOME", str(Home(demo_home.root / "nothing").root))
    with pytest.raises(xgbet.XgbetError):
        xgbet.table("matches")


@pytest.mark.builds("fixture_prices")
def test_a_country_with_no_results_is_not_priced(user):
    upcoming = [
        fixture("2099-08-15", "Northby", "Southam"),
        fixture("2099-08-15", "Norte", "Sur", division="SP1"),
    ]
    user.imports(results(result("2024-08-17", "Southam", "Northby")), fixtures(*upcoming))
    assert user.rows(
        "select distinct country from fixture_prices join matches using (match_id)"
    ) == [("England",)]
    assert "has no price" in user.is_refused("price", "Norte", "Sur")


def test_price_stakes_what_the_weekly_run_does(demo):
    bets = demo.rows(
        """select home_rate, away_rate, selection, stake, (
                select list(o.odds order by list_position(['home', 'draw', 'away'], o.selection))
                from odds as o where o.match_id = b.match_id and o.bookmaker = 'Bet365'
                    and o.market = 'match_odds' and not o.is_closing)
        from fixture_prices as b left join (from value_bets where strategy = 'published') using (match_id)
        where b.model = 'rolling' and match_id in (select match_id from strategy_games)
        qualify row_number() over (partition by stake order by match_id) <= 3"""
    )
    assert {bet[3] for bet in bets} >= {None, 0.2, 0.4, 0.5, 1}
    for home_rate, away_rate, selection, stake, odds in bets:
        rows = demo.sees("price", "--goals", home_rate, away_rate, "--odds", *odds)
        staked = {row["selection"]: row["stake"] for row in rows if row["stake"]}
        assert staked == ({selection: stake} if stake else {})


@pytest.mark.builds("matches")
def test_price_stakes_from_the_users_bank(user):
    user.set("xgbet.toml", "bank = 500")
    # The published example: 0.4 points of 100 on QPR.
    words = ("price", "--goals", "1.543", "1.358", "--odds", "11/10", "5/2", "11/4")
    assert "stakes 2.00 on Away, from a bank of 500" in user.types(*words).stdout
    user.imports(results(result("2024-08-17", "Northby", "Southam")))
    assert [row["stake"] for row in user.sees(*words)[:3]] == [None, None, 2]


def test_the_notebook_api_takes_dates_as_they_come_and_names_mistakes(demo_home, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(demo_home.root))
    matches = xgbet.table("matches").filter(competition="E0")
    home, away, day = matches["home_team", "away_team", "match_date"].row(-30)
    as_times = matches.with_columns(pl.col("match_date").cast(pl.Datetime))
    assert xgbet.fit(as_times, f"{day} 15:00").attack == pytest.approx(
        dict(xgbet.fit(matches, day).attack)
    )
    for mistake in (
        lambda: xgbet.table("match"),
        lambda: xgbet.query("selct"),
        lambda: xgbet.markets(-1, 2),
        lambda: xgbet.score_matrix(math.nan, 2),
        lambda: xgbet.rates(home, away, as_of="last week"),
        lambda: xgbet.rates(home, away, as_of="1980-01-01"),
        lambda: xgbet.fit(matches, decay=0.1),
        lambda: xgbet.fit(matches.drop("home_goals")),
        lambda: xgbet.fit(matches.cast({"match_date": pl.String})),
    ):
        with pytest.raises(xgbet.XgbetError):
            mistake()


@pytest.mark.builds("ledger_splits", "strategy_records", "league_tables")
def test_an_export_keeps_its_header_and_its_warning(user):
    user.imports(results(*season("2015-08-15")))
    assert user.types("ledger", "--book", "real", "-f", "csv").stdout.startswith("bet_id,book,")
    assert "flatter the models" in user.types("backtest", "-f", "csv").stderr
    assert "2025-01-30" in user.is_refused("ledger", "--from", "30/01/2025")
    assert "no results for 2016-17" in user.types("table", "--season", "2016-17").stderr


@pytest.mark.builds("strategy_records")
def test_the_no_model_line_pays_commission_too(user):
    user.set("xgbet.toml", "bookmakers = ['Bet365', 'Betfair Exchange']")
    firms = ",".join(f"{firm}{result}" for firm in ("Avg", "Max", "BFE", "PSC") for result in "HDA")
    rows = [f"{row},4,4,2,4.4,4,2,4.4,3,1.5,4,4,2" for row in season()]
    user.imports(results(*rows).replace("B365A\n", f"B365A,{firms}\n"))
    line = user.sees("backtest", "clv", "--strategy", "published")[-1]
    assert line["no_model_clv_at_best_price"] == pytest.approx(4.4 / 4 - 1)
    assert line["no_model_clv"] == pytest.approx((1 + 3.4 * 0.95) / 4 - 1)
