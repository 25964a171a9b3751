"""A pyramid of invented clubs whose true strengths are known, playing out its seasons."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import product

import numpy as np
import polars as pl

from pipeline.core import clock
from pipeline.core.arrays import Floats, Ints

FIRST_PARTS = (
    "Ald Brin Cald Dun Elver Fenn Garn Holl Isen Kel Lark Marl Nor Orn Pell Quen Rush Sten Tarn "
    "Ull Ver Wend Yar Zell"
).split()
LAST_PARTS = "wold mere holt stead combe garth wick thwaite fleet haven marsh scar".split()
SUFFIXES = ("Town", "Rovers", "United", "Athletic", "Albion", "City")
HOME_RATE, AWAY_RATE = 1.5, 1.17
# How much better each division is than the next, in log goals for and against.
DIVISION_GAP = 0.25
CLUBS_MOVED = 2
ROUNDS_INTO_THE_SEASON = 20


@dataclass(frozen=True)
class Plan:
    divisions: tuple[str, ...] = ("E0", "E1", "E2", "E3")
    cup: str | None = "FAC"
    clubs_per_division: int = 16
    seasons: int = 4
    seasons_with_commentary: int = 3
    seed: int = 1


@dataclass(frozen=True)
class World:
    """`matches` has the true goal rates, and `attempts` each one's true chance of scoring."""

    plan: Plan
    clubs: pl.DataFrame
    matches: pl.DataFrame
    attempts: pl.DataFrame


# Each type's share of all attempts, and how often it truly scores: near the published table, but
# not it, so that recovering them shows something.
ATTEMPT_TYPES = {
    "penalty": (0.012, 0.8),
    "shot_very_close_range": (0.025, 0.48),
    "header_very_close_range": (0.02, 0.29),
    "shot_side_six_yard_box": (0.025, 0.19),
    "shot_centre_box": (0.24, 0.15),
    "header_centre_box": (0.13, 0.1),
    "shot_difficult_angle": (0.023, 0.08),
    "shot_side_box": (0.175, 0.06),
    "shot_outside_box": (0.35, 0.045),
}


def simulate(plan: Plan, today: date) -> World:
    """The last season has been played up to last Saturday, and its next round is to come."""
    random = np.random.default_rng(plan.seed)
    size, tiers = plan.clubs_per_division, len(plan.divisions)
    names = random.permutation([first + last for first, last in product(FIRST_PARTS, LAST_PARTS)])[
        : size * tiers
    ]
    quality = -DIVISION_GAP * np.arange(tiers).repeat(size) + random.normal(0, 0.13, size * tiers)
    attack, defence = quality + random.normal(0, 0.09, (2, size * tiers))
    clubs = pl.DataFrame({"team": names, "attack": attack, "defence": defence}).with_columns(
        full_name=pl.col("team") + " " + pl.Series(random.choice(SUFFIXES, len(names)))
    )
    next_saturday = today + timedelta((4 - today.weekday()) % 7 + 1)
    last_year = clock.start_year(clock.season_of(next_saturday))
    divisions = np.arange(size * tiers).reshape(tiers, size)
    matches: list[pl.DataFrame] = []
    attempts = []
    for year in range(last_year - plan.seasons + 1, last_year + 1):
        fixtures = _fixtures(plan, divisions, _first_saturday(year, next_saturday, size), random)
        fixtures = fixtures.filter(pl.col("match_date") <= next_saturday).with_row_index(
            "event", offset=sum(map(len, matches))
        )
        home, away = fixtures["home"].to_numpy(), fixtures["away"].to_numpy()
        fixtures = fixtures.with_columns(
            season=pl.lit(clock.season_starting(year)),
            home_team=names[home],
            away_team=names[away],
            home_rate=HOME_RATE * np.exp(attack[home] - defence[away]),
            away_rate=AWAY_RATE * np.exp(attack[away] - defence[home]),
            is_played=pl.col("match_date") <= today - timedelta(1),
            has_commentary=year > last_year - plan.seasons_with_commentary,
        ).filter(pl.col("is_played") | (pl.col("match_date") == next_saturday))
        season_attempts = _attempts(fixtures.filter("is_played"), random)
        matches.append(_with_totals(fixtures, season_attempts))
        attempts.append(
            season_attempts.join(
                fixtures.filter("has_commentary"), on="event", how="semi", maintain_order="left"
            )
        )
        divisions = _promoted(
            divisions, matches[-1].filter(pl.col("competition").is_in(plan.divisions))
        )
    return World(plan, clubs, pl.concat(matches), pl.concat(attempts))


def _first_saturday(year: int, next_saturday: date, clubs: int) -> date:
    if clock.season_of(next_saturday) != clock.season_starting(year):
        middle_of_august = date(year, 8, 10)
        return middle_of_august + timedelta((5 - middle_of_august.weekday()) % 7)
    weeks = (next_saturday - date(year, 7, 1)).days // 7
    return next_saturday - timedelta(weeks=min(weeks, ROUNDS_INTO_THE_SEASON, clubs))


def _rounds(clubs: int) -> Iterator[tuple[Ints, Ints]]:
    """A double round robin, by the circle method."""
    for number in range(2 * (clubs - 1)):
        circle = np.append(0, np.roll(np.arange(1, clubs), number))
        first, second = circle[: clubs // 2], circle[::-1][: clubs // 2]
        yield (first, second) if number % 2 else (second, first)


def _fixtures(
    plan: Plan, divisions: Ints, start: date, random: np.random.Generator
) -> pl.DataFrame:
    rounds = list(_rounds(plan.clubs_per_division))
    # A long season needs some Tuesdays to end by June.
    midweeks = max(len(rounds) - 40, 0)
    days = sorted(
        [7 * week for week in range(len(rounds) - midweeks)]
        + [7 * (38 - week) + 3 for week in range(midweeks)]
    )
    rows = [
        (competition, start + timedelta(day), int(home), int(away))
        for competition, clubs in zip(
            plan.divisions, random.permuted(divisions, axis=1), strict=True
        )
        for day, (homes, aways) in zip(days, rounds, strict=True)
        for home, away in zip(clubs[homes], clubs[aways], strict=True)
    ]
    # The cup is a group stage drawn from all divisions, so every tie can end at 90 minutes.
    for week in (2, 6) if plan.cup else ():
        ties = random.permutation(divisions.ravel()).reshape(-1, 2).tolist()
        rows += [
            (plan.cup or "", start + timedelta(7 * week + 4), home, away) for home, away in ties
        ]
    return pl.DataFrame(
        rows, schema=["competition", "match_date", "home", "away"], orient="row"
    ).sort("match_date", maintain_order=True)


def _attempts(matches: pl.DataFrame, random: np.random.Generator) -> pl.DataFrame:
    shares, chances = np.array(list(ATTEMPT_TYPES.values())).T
    rates: Floats = matches["home_rate", "away_rate"].to_numpy().ravel()
    sides = np.arange(len(rates)).repeat(random.poisson(rates / (shares @ chances)))
    types = random.choice(len(shares), len(sides), p=shares)
    failure = random.choice(["saved", "missed", "blocked"], len(sides), p=[0.26, 0.42, 0.32])
    return (
        pl.DataFrame(
            {
                "event": matches["event"].gather(sides // 2),
                "is_home": sides % 2 == 0,
                "minute": random.integers(1, 91, len(sides)),
                "attempt_type": pl.Series(list(ATTEMPT_TYPES)).gather(types),
                "chance": chances[types],
                "outcome": np.where(random.random(len(sides)) < chances[types], "goal", failure),
                "shirt": random.binomial(9, 0.7, len(sides)),
                "assister_shirt": random.integers(0, 14, len(sides)),
            }
        )
        .with_columns(
            # Nobody blocks a penalty.
            pl.when(attempt_type="penalty", outcome="blocked")
            .then(pl.lit("saved"))
            .otherwise("outcome")
            .alias("outcome")
        )
        .sort("event", "minute", maintain_order=True)
    )


def _with_totals(matches: pl.DataFrame, attempts: pl.DataFrame) -> pl.DataFrame:
    outcome = pl.col("outcome")
    counted = {
        "goals": outcome == "goal",
        "on_target": outcome.is_in(["goal", "saved"]),
        "shots": outcome.is_not_null(),
    }
    totals = attempts.group_by("event").agg(
        (counts & (pl.col("is_home") == (side == "home")))
        .sum()
        .cast(pl.Int64)
        .alias(f"{side}_{name}")
        for name, counts in counted.items()
        for side in ("home", "away")
    )
    return matches.join(totals, on="event", how="left", maintain_order="left").fill_null(0)


def _promoted(divisions: Ints, matches: pl.DataFrame) -> Ints:
    """Next season's divisions: the best of each change places with the worst of the one above."""
    lead = (matches["home_goals"] - matches["away_goals"]).sign().to_numpy()
    for_lead = np.array([1, 3, 0])
    points = np.bincount(matches["home"], for_lead[lead], divisions.size) + np.bincount(
        matches["away"], for_lead[-lead], divisions.size
    )
    ranked = np.take_along_axis(
        divisions, np.argsort(-points[divisions], axis=1, kind="stable"), axis=1
    )
    moved = ranked.copy()
    moved[:-1, -CLUBS_MOVED:], moved[1:, :CLUBS_MOVED] = (
        ranked[1:, :CLUBS_MOVED],
        ranked[:-1, -CLUBS_MOVED:],
    )
    return moved
