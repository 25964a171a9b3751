"""The published worked examples of `goal_ratio` and `zones`, on real files."""

from datetime import date

import polars as pl
import pytest

from pipeline.markets.scores import Scores
from pipeline.markets.selections import result_probabilities
from pipeline.models.goal_ratio import GoalRatio
from pipeline.models.zones import Zones


def results(real_data, division, years):
    columns = {"HomeTeam": "home_team", "AwayTeam": "away_team"}
    columns |= {"FTHG": "home_goals", "FTAG": "away_goals"}
    seasons = [
        pl.read_csv(
            real_data / "football-data" / f"{year}{year + 1}" / f"{division}.csv",
            columns=["Date", *columns],
            encoding="utf8-lossy",
        ).with_columns(season=pl.lit(f"20{year}-{year + 1}"))
        for year in years
    ]
    day = pl.col("Date").str.replace(r"/(\d\d)$", "/20$1").str.to_date("%d/%m/%Y")
    return (
        pl.concat(seasons)
        .rename(columns)
        .drop_nulls()
        .with_columns(match_date=day, competition=pl.lit(division), stage=pl.lit("league"))
        .sort("match_date")
    )


def price(model, history, home, away, season, cutoff):
    fixture = {"match_id": "example", "home_team": home, "away_team": away, "stage": "league"}
    fixture |= {"competition": history["competition"][0], "season": season, "cutoff": cutoff}
    _, *rates = model.rates(history, pl.DataFrame([fixture])).row(0)
    return rates, [p[0] for p in result_probabilities(Scores.from_rates(*rates)).values()]


def test_arsenal_against_chelsea(real_data):
    history, cutoff = results(real_data, "E0", range(16, 22)), date(2020, 12, 21)

    def against(home, away):
        return price(GoalRatio(), history, home, away, "2020-21", cutoff)

    rates, (home_win, _, _) = against("Arsenal", "Chelsea")
    assert rates == pytest.approx([1.96, 1.46], abs=0.005)
    assert home_win == pytest.approx(0.49, abs=0.005)
    # Clubs with no matches are average, which lays bare the means and Arsenal's own ratio.
    means, _ = against("new", "newer")
    assert means == pytest.approx([1363 / 895, 1136 / 895])
    assert against("Arsenal", "new")[0][0] / means[0] == pytest.approx(1.23, abs=0.005)


def test_dortmund_against_schalke(real_data):
    shots = pl.read_csv(real_data / "understat" / "shots_bundesliga_19-20.csv")
    # Coordinates are shares of a pitch of 105 by 68 metres.
    depth, width = (1 - pl.col("X")) * 105, (pl.col("Y") - 0.5).abs() * 68
    zone = (
        pl.when(situation="Penalty")
        .then(pl.lit("penalty"))
        .when(depth <= 5.5, width <= 9.16)
        .then(pl.lit("six_yard"))
        .when(depth <= 16.5, width <= 20.16)
        .then(pl.lit("box"))
        .otherwise(pl.lit("outside"))
    )
    xg = pl.when(situation="Penalty").then(0.76).otherwise("xG")
    with_attempts = shots.group_by(
        home_team="h_team", away_team="a_team", match_date=pl.col("date").str.head(10).str.to_date()
    ).agg(
        pl.col("h_goals").first().cast(int).alias("home_goals"),
        pl.col("a_goals").first().cast(int).alias("away_goals"),
        *(
            xg.filter(zone == name, h_a=side[0]).sum().alias(f"{side}_{name}_xg")
            for side in ("home", "away")
            for name in ("six_yard", "box", "outside", "penalty")
        ),
        season=pl.lit("2019-20"),
        competition=pl.lit("D1"),
        stage=pl.lit("league"),
    )
    seasons = [results(real_data, "D1", range(13, 19)), with_attempts]
    history = pl.concat(seasons, how="diagonal").sort("match_date")
    fixture = history, "Borussia Dortmund", "Schalke 04", "2019-20", date(2020, 5, 15)
    published, chances = price(Zones(home_advantage=0.34), *fixture)
    assert chances == pytest.approx([0.6708, 0.1938, 0.1310], abs=0.01)
    assert chances == pytest.approx([0.678, 0.194, 0.129], abs=0.001)

    # Hosts led by 531 goals over the 1,448 matches since the start of 2015-16.
    shift = (531 / 1448 - 0.34) / 2
    estimated, _ = price(Zones(), *fixture)
    assert estimated == pytest.approx([published[0] + shift, published[1] - shift])
