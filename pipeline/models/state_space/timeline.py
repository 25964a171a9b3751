"""A country's matches and fixtures laid out in the order that a filter meets them."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pipeline.core.arrays import Ints
from pipeline.core.clock import DAYS_INTO_ROUND

TIERS = 6
NEVER = 10**6


class Roster(NamedTuple):
    """A season's entries. An entry is a club in a tier, and the filter rates each one.

    An entry that never plays moves no other, so a roster can hold whatever a fixture may need.
    """

    club: Ints
    tier: Ints
    # The round of its first league match, or NEVER.
    joined: Ints


class Step(NamedTuple):
    """One round's matches to learn from, or its fixtures to price."""

    day: int
    season: int
    learns: bool
    rows: slice


@dataclass(frozen=True)
class Timeline:
    """Arrays have a row for each match and fixture, in the order of `steps`. Tiers count from 0."""

    rosters: dict[int, Roster]
    # Each row's place in the history followed by the fixtures.
    source: Ints
    day: Ints
    season: Ints
    tier: Ints
    learns: NDArray[np.bool_]
    # A column for the host and one for the visitor: the club, and its place in the roster.
    clubs: Ints
    places: Ints

    @classmethod
    def build(cls, history: pl.DataFrame, fixtures: pl.DataFrame) -> Self:
        """Cup ties of a club with no league record are left out."""
        rows = _rows(history, fixtures)
        members = _members(rows)
        for side in ("home", "away"):
            rows = _with_tier(rows, members, side)
        rows = rows.drop_nulls(["home_tier", "away_tier"])
        entries = _entries(rows, members)
        for side in ("home", "away"):
            places = entries.select(
                "season", pl.col("club", "tier", "place").name.prefix(f"{side}_")
            )
            rows = rows.join(places, on=["season", f"{side}_club", f"{side}_tier"])
        rows = rows.sort("day", "learns", "season", "source")
        return cls(
            rosters={
                season: Roster(*(_ints(roster[name]) for name in Roster._fields))
                for (season,), roster in entries.group_by("season")
            },
            source=_ints(rows["source"]),
            day=_ints(rows["day"]),
            season=_ints(rows["season"]),
            tier=_ints(rows["home_tier"]),
            learns=rows["learns"].to_numpy(),
            clubs=_ints(rows["home_club", "away_club"]),
            places=_ints(rows["home_place", "away_place"]),
        )

    def steps(self) -> Iterator[Step]:
        keys = np.column_stack([self.day, self.season, self.learns])
        starts = np.flatnonzero(np.diff(keys, axis=0, prepend=-1).any(axis=1))
        spans = pairwise([*starts.tolist(), len(keys)])
        for (day, season, learns), span in zip(keys[starts].tolist(), spans, strict=True):
            yield Step(day, season, bool(learns), slice(*span))

    def part(self, rows: slice) -> "Timeline":
        arrays = (field.name for field in fields(self) if field.name != "rosters")
        return replace(self, **{name: getattr(self, name)[rows] for name in arrays})

    def days_into_season(self) -> Ints:
        """For each side, since the round of its club's first league match."""
        days: Ints = (self.day[:, None] - self._sides.joined).clip(min=0)
        return days

    def learnt_before(self, row: int) -> tuple[Ints, list[Roster]]:
        """All that a filter takes from the matches before a row, whatever fixtures there are.

        A season that goes on after the row is given with its roster, which later rows refer to.
        """
        columns = np.column_stack([self.day, self.season, self.tier, *self._sides])
        unfinished = np.intersect1d(self.season[:row], self.season[row:]).tolist()
        return columns[:row][self.learns[:row]], [self.rosters[one] for one in unfinished]

    @cached_property
    def _sides(self) -> Roster:
        """Each side's entry in its season's roster."""
        entries = np.empty((len(Roster._fields), *self.places.shape), dtype=np.int64)
        for season, roster in self.rosters.items():
            rows = np.flatnonzero(self.season == season)
            entries[:, rows] = np.array(roster)[:, self.places[rows]]
        return Roster(*entries)

    def rows_before_the_latest_season(self) -> int:
        latest = self.season[self.learns].max(initial=0)
        return int(np.searchsorted(np.maximum.accumulate(self.season), latest))


def round_of(date: str) -> pl.Expr:
    """The day, counted from 1970, on which that date's round began."""
    day = pl.col(date).cast(pl.Date)
    return day.cast(pl.Int64) - day.dt.weekday().replace_strict(DAYS_INTO_ROUND)


def start_year(season: str) -> pl.Expr:
    return pl.col(season).cast(pl.String).str.head(4).cast(pl.Int64)


def _rows(history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    def of(frame: pl.DataFrame, date: str, learns: bool) -> pl.DataFrame:
        return frame.select(
            pl.col("home_team", "away_team", "stage").cast(pl.String),
            day=round_of(date),
            season=start_year("season"),
            tier=pl.col("tier").cast(pl.Int64).clip(1, TIERS) - 1,
        ).with_columns(learns=learns)

    rows = pl.concat([of(history, "match_date", True), of(fixtures, "cutoff", False)])
    # In order of appearance, so that a new club renumbers no other.
    names = rows.select(pl.concat_list("home_team", "away_team").explode().drop_nulls())
    clubs = pl.Enum(names.to_series().unique(maintain_order=True))
    # Once a season has begun, a straggler from the one before counts as part of it.
    begun = pl.when("learns").then("season").otherwise(0).cum_max()
    return (
        rows.with_row_index("source")
        .sort("day", "learns", "season", descending=[False, False, True])
        .with_columns(
            season=pl.max_horizontal("season", begun),
            home_club=pl.col("home_team").cast(clubs).to_physical().cast(pl.Int64),
            away_club=pl.col("away_team").cast(clubs).to_physical().cast(pl.Int64),
        )
        .drop("home_team", "away_team")
    )


def _members(rows: pl.DataFrame) -> pl.DataFrame:
    """Each club's tier in each season, as its first league match shows it."""
    league = rows.filter("learns", pl.col("stage") == "league", pl.col("tier").is_not_null())
    return (
        league.unpivot(
            ["home_club", "away_club"], index=["source", "day", "season", "tier"], value_name="club"
        )
        .sort("day", "source")
        .unique(["club", "season"], keep="first", maintain_order=True)
        .select("club", "season", "tier", joined="day")
    )


def _with_tier(rows: pl.DataFrame, members: pl.DataFrame, side: str) -> pl.DataFrame:
    """The club's tier this season if it has played, else the match's, else its last one."""
    known = members.select(
        pl.col("club").alias(f"{side}_club"), "joined", last_season="season", last_tier="tier"
    )
    seasons_ago = pl.col("season") - pl.col("last_season")
    # A what-if pairing carries the host's tier, which a visitor from afar has not moved to.
    from_afar = (seasons_ago == 1) & ((pl.col("tier") - pl.col("last_tier")).abs() > 1)
    stays = (seasons_ago == 0) | (from_afar & ~pl.col("learns") & pl.lit(side == "away"))
    tier = pl.when(stays).then("last_tier").otherwise(pl.coalesce("tier", "last_tier"))
    return (
        rows.join_asof(
            known,
            left_on="day",
            right_on="joined",
            by=f"{side}_club",
            allow_exact_matches=False,
            check_sortedness=False,
        )
        .with_columns(tier.alias(f"{side}_tier"))
        .drop("joined", "last_season", "last_tier")
    )


def _entries(rows: pl.DataFrame, members: pl.DataFrame) -> pl.DataFrame:
    sides = [rows.select("season", club=f"{s}_club", tier=f"{s}_tier") for s in ("home", "away")]
    return (
        pl.concat(sides)
        .unique()
        .join(members, on=["season", "club", "tier"], how="left")
        .sort("season", "club", "tier")
        .with_columns(
            pl.col("joined").fill_null(NEVER), place=pl.int_range(pl.len()).over("season")
        )
    )


def _ints(columns: pl.Series | pl.DataFrame) -> Ints:
    return columns.to_numpy().astype(np.int64)
