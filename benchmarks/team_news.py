"""Every figure in docs/players.md: `python -m benchmarks.team_news DATA EARLIER`.

DATA holds `football-data`, `espn-archive`, `bbc/matches`, `team-sheets` and `provider-xg`. EARLIER
is a checkout of commit 0b0e0f5, whose `informed` knows nothing of players and is the yardstick.
"""

import argparse
import contextlib
from datetime import date
from math import expm1
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import polars as pl

from benchmarks.common import REAL_FOLDERS, table, xgbet
from pipeline.core.clock import FIRST_REPORTING_SEASON
from pipeline.core.home import Home
from pipeline.markets.implied import Handicaps
from pipeline.models.informed import Informed
from pipeline.models.players.record import Record
from pipeline.models.players.sides import numbered, played_sides
from pipeline.models.players.squads import STARTED
from pipeline.models.players.starts import start_chances
from pipeline.models.players.team_news import NEWS, team_news
from pipeline.models.pricing import price
from pipeline.models.state_space.country import Country
from pipeline.models.state_space.kalman import Evidence
from pipeline.storage.warehouse import Warehouse

IS_REPORTED = pl.col("season").is_between(pl.lit(FIRST_REPORTING_SEASON), pl.lit("2025-26"))
DISTANCE = (pl.col("p_home") - pl.col("p_away") - pl.col("close_home") + pl.col("close_away")) ** 2
WITH_SHEETS, LOWER, ENGLAND = ["E0", "D1", "F1"], ["E1", "E2", "E3"], ["E0", "E1", "E2", "E3"]
PRICES = "select model, match_id, p_home, p_away from fixture_prices"
MATCHES = "from match_history where stage = 'league' and close_home is not null"
# The cut-off of the last round of the 2023-24 Premier League.
RANKED_ON = date(2024, 5, 17)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("earlier", type=Path)
    options = parser.parse_args()
    data = options.data.resolve()
    with TemporaryDirectory() as folder:
        before, plain, home = (Home(Path(folder) / name) for name in ("before", "plain", "home"))
        files = [data / name for name in REAL_FOLDERS]
        # `python -m pipeline` runs the code of the working directory.
        with contextlib.chdir(options.earlier):
            xgbet(before.root, "import", *files)
        without = xgbet(plain.root, "import", *files, data / "provider-xg")
        whole = xgbet(home.root, "import", *files, data / "provider-xg", data / "team-sheets")
        db = Warehouse.open(home)
        accuracy(db, earlier_prices(before))
        starters(db)
        most_valuable(db)
        other_markets(db)
        words = ("price", "Tottenham", "Man City", "--out", "Haaland")
        table(
            "Speed",
            ["Work", "Seconds"],
            [
                ["Import and build, without line-ups", f"{without.seconds:.1f}"],
                ["The same with them", f"{whole.seconds:.1f}"],
                ["`price --out`", f"{min(xgbet(home.root, *words).seconds for _ in range(5)):.2f}"],
            ],
        )


def earlier_prices(home: Home) -> pl.DataFrame:
    with duckdb.connect(home.root / "warehouse.duckdb", read_only=True) as connection:
        prices: pl.DataFrame = connection.sql(PRICES).pl()
    return prices


def accuracy(db: Warehouse, earlier: pl.DataFrame) -> None:
    prices, matches = db.query(PRICES), db.query(MATCHES).filter(IS_REPORTED)
    named = matches.join(prices.filter(model="confirmed"), on="match_id", how="semi")

    def row(model: str, codes: list[str], among: pl.DataFrame, note: str = "") -> list[str]:
        chosen = among.filter(pl.col("competition").is_in(codes))
        yardstick = "informed" if model == "confirmed" else model
        now, then = (
            _scores(one.filter(model=name), chosen)
            for one, name in ((prices, model), (earlier, yardstick))
        )
        both = now.join(then, on="match_id", suffix="_then")
        mean = both.drop("match_id").mean().row(0, named=True)
        error = both.select(1.96 * pl.col("gap").std() / pl.len().sqrt()).item()
        return [
            f"`{model}`",
            ", ".join(codes) + note,
            f"{len(both):,}",
            f"{1 - mean['distance'] / mean['distance_then']:.1%}",
            f"{mean['gap']:.5f}",
            f"{error:.4f}",
            f"{mean['gap_then']:.5f}",
        ]

    leagues = [WITH_SHEETS, *([code] for code in WITH_SHEETS), LOWER, *([code] for code in LOWER)]
    table(
        "Against the earlier `informed` (or `dynamic`), on the same matches",
        ["Model", "Leagues", "Matches", "Cut in distance", "Gap", "± 95%", "Earlier gap"],
        [
            *(row("confirmed", codes, named) for codes in leagues),
            *(row("informed", codes, named, ", with sheets") for codes in (WITH_SHEETS, LOWER)),
            row("informed", ENGLAND, matches),
            row("dynamic", ENGLAND, matches.filter(pl.col("season") > "2023"), ", from 2023-24"),
        ],
    )


def _scores(prices: pl.DataFrame, matches: pl.DataFrame) -> pl.DataFrame:
    def rps(prefix: str) -> pl.Expr:
        lead = pl.col("home_goals") - pl.col("away_goals")
        home, away = pl.col(f"{prefix}_home"), pl.col(f"{prefix}_away")
        return ((home - (lead > 0)) ** 2 + (away - (lead < 0)) ** 2) / 2

    return prices.join(matches, on="match_id").select(
        "match_id", distance=DISTANCE, gap=rps("p") - rps("close")
    )


def starters(db: Warehouse) -> None:
    countries = db.column("select distinct country from rated_lineups order by 1")
    players = pl.concat(_chances(db, country) for country in countries)
    players = players.join(db.query(MATCHES)["match_id", "competition", "season"], on="match_id")
    players = players.filter(IS_REPORTED)
    side, started = ["match_id", "team"], pl.col("started")
    is_picked = pl.col("chance").rank("ordinal", descending=True).over(side) <= 11
    sides = (
        players.with_columns(is_picked=is_picked)
        .group_by(*side, "competition")
        .agg(picked=(started & pl.col("is_picked")).sum(), same=(started & pl.col("stayed")).sum())
    )

    def row(codes: list[str]) -> list[str]:
        own = sides.filter(pl.col("competition").is_in(codes))
        picked, same = own["picked", "same"].mean().row(0)
        return [", ".join(codes), f"{len(own):,}", f"{picked:.2f}", f"{same:.2f}"]

    table(
        "Predicted starters who did start, of eleven",
        ["Leagues", "Sides", "The likeliest eleven", "The same as last time"],
        map(row, (WITH_SHEETS, LOWER)),
    )
    bands = (
        players.group_by(band=(pl.col("chance") * 5).floor().clip(upper_bound=4))
        .agg(pl.len(), pl.col("chance").mean(), started.mean())
        .sort("band")
    )
    table(
        "Chances of starting",
        ["Band", "Players", "Mean chance", "Started"],
        (
            [f"{band / 5:.0%} to {(band + 1) / 5:.0%}", f"{count:,}", f"{said:.1%}", f"{did:.1%}"]
            for band, count, said, did in bands.iter_rows()
        ),
    )


def _chances(db: Warehouse, country: str) -> pl.DataFrame:
    """Each known player's chance before each match that has a sheet, as `lineup` gives it."""
    model, history = Informed(), db.history("match_history", country)
    played = played_sides(model, Country(history, history.clear()))
    record = Record.build(*numbered(played, played.clear(), db.history("rated_lineups", country)))
    players = record.sides["match_id", "team", "has_sheet"][record.side].with_columns(
        chance=start_chances(record, model.starts),
        started=record.part == STARTED,
        stayed=record.facts.last_part == STARTED,
        is_known=record.facts.is_known > 0,
    )
    return players.filter("is_known", has_sheet=1)


def most_valuable(db: Warehouse) -> None:
    matches, lineups = (db.history(name, "England") for name in ("match_history", "rated_lineups"))
    history = matches.filter(pl.col("match_date") < RANKED_ON)
    last_round = matches.filter(cutoff=RANKED_ON, competition="E0")
    lineups = lineups.join(history, on="match_id", how="semi")
    ratings = team_news(Informed(), history, last_round, lineups, NEWS.to_frame()).ratings
    names = db.query("select distinct player_id, player from player_names")
    best = ratings.join(names, on="player_id").sort("impact", descending=True).head(10)
    table(
        f"The Premier League's most valuable players on {RANKED_ON}",
        ["Player", "Club", "Effect", "Give or take"],
        (
            [player, club, f"{expm1(impact):+.1%}", f"{doubt:.1%}"]
            for player, club, impact, doubt in best[
                "player", "team", "impact", "uncertainty"
            ].rows()
        ),
    )


class WithHandicaps(Informed):
    """A trial, in which each closing price is moved half way to its handicap's."""

    def market(self, country: Country) -> Evidence:
        books = country.history.select(pl.col("close_line", "close_cover").cast(pl.Float64))
        # A fixture has no price, so any row of the history will do for it.
        rows = country.timeline.source.clip(max=len(books) - 1)
        lead = Handicaps(*books[rows].to_numpy().T).lead(country.close)
        value, precision = super().market(country)
        return Evidence(value + np.nan_to_num(lead) / 2, precision)


def other_markets(db: Warehouse) -> None:
    history = db.history("match_history", "England")
    matches = db.query(MATCHES).filter(IS_REPORTED, pl.col("competition").is_in(ENGLAND))
    trials = {
        "As shipped": (Informed(), history),
        "Without closing totals": (Informed(), history.with_columns(close_over=None)),
        "With closing handicaps": (WithHandicaps(), history),
    }

    def distances(model: Informed, known: pl.DataFrame) -> list[str]:
        both = price(model, known, matches).join(matches, on="match_id")
        over = (pl.col("p_over") - pl.col("close_over")) ** 2
        return [f"{mean:.6f}" for mean in both.select(DISTANCE.mean(), over.mean()).row(0)]

    table(
        "`informed` on E0-E3 without line-ups, by the earlier prices that it reads",
        ["Trial", "Distance", "The same for over 2.5"],
        ([name, *distances(*trial)] for name, trial in trials.items()),
    )


if __name__ == "__main__":
    main()
