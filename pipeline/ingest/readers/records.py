"""What every reader takes, and the typed frames that it gives back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from pipeline.core.competitions import COMPETITIONS

SIDES = ("home", "away")
COUNTS = ("goals", "half_time_goals", "shots", "on_target", "corners", "reds")

# A sighting is what one source says of one match. `sighting_id` numbers a document's from zero.
SIGHTINGS = pl.Schema(
    {
        "sighting_id": pl.Int64(),
        "source": pl.String(),
        "source_id": pl.String(),
        "competition": pl.String(),
        "season": pl.String(),
        "stage": pl.String(),
        # played, scheduled, in_play, postponed or abandoned; null if only the commentary says.
        "status": pl.String(),
        # Whether the score was given for a forfeit, and not played for.
        "is_awarded": pl.Boolean(),
        "match_date": pl.Date(),
        "days_late": pl.Int32(),
        "kickoff": pl.Datetime("us"),
        "home_name": pl.String(),
        "away_name": pl.String(),
        **{f"{side}_{count}": pl.Int32() for count in COUNTS for side in SIDES},
        **{f"{side}_provider_xg": pl.Float64() for side in SIDES},
    }
)
LINES = pl.Schema(
    {"sighting_id": pl.Int64, "sequence": pl.Int32, "clock": pl.String, "text": pl.String}
)
ODDS = pl.Schema(
    {
        "sighting_id": pl.Int64(),
        "bookmaker": pl.Categorical(),
        "is_closing": pl.Boolean(),
        "market": pl.Categorical(),
        "selection": pl.Categorical(),
        "line": pl.Float64(),
        "side": pl.Categorical(),
        "odds": pl.Float64(),
        # When the source last saw this price at the firm, if it says.
        "quoted_at": pl.Datetime("us"),
    }
)
# A row of a team sheet. `source_player_id` begins with the name of whoever gave the id.
PLAYERS = pl.Schema(
    {
        "sighting_id": pl.Int64(),
        "venue": pl.Categorical(),
        "source_player_id": pl.String(),
        "player": pl.String(),
        "status": pl.Categorical(),
        "position": pl.Categorical(),
        "minutes": pl.Int32(),
        "is_sent_off": pl.Boolean(),
    }
)


@dataclass(frozen=True)
class Records:
    sightings: pl.DataFrame = field(default_factory=SIGHTINGS.to_frame)
    lines: pl.DataFrame = field(default_factory=LINES.to_frame)
    odds: pl.DataFrame = field(default_factory=ODDS.to_frame)
    # What was left out of a readable file, and why.
    notes: tuple[str, ...] = ()
    players: pl.DataFrame = field(default_factory=PLAYERS.to_frame)

    @property
    def last_season(self) -> str:
        return str(self.sightings["season"].max())

    @property
    def is_full_commentary(self) -> bool:
        """Whether this is one match, told to its end and with more than its goals."""
        text = self.lines["text"].str
        return len(self.sightings) == 1 and bool(
            text.starts_with("Attempt").any()
            and text.contains("^(?:Match ends|Match abandoned|Penalty Shootout ends)").any()
        )

    def label(self, otherwise: str) -> str:
        """A name for the archive, by which a download knows what is held already."""
        return self.sightings["source_id"][0] if self.is_full_commentary else otherwise


def joined(parts: Iterable[Records]) -> Records:
    """Several readings as one document's, each numbered on from the one before."""
    whole = Records()
    for part in parts:
        ids = pl.col("sighting_id") + max(whole.sightings["sighting_id"], default=-1) + 1
        whole = Records(
            pl.concat([whole.sightings, part.sightings.with_columns(ids)]),
            pl.concat([whole.lines, part.lines.with_columns(ids)]),
            pl.concat([whole.odds, part.odds.with_columns(ids)]),
            whole.notes + part.notes,
            pl.concat([whole.players, part.players.with_columns(ids)]),
        )
    return whole


def conform(frame: pl.DataFrame, schema: pl.Schema) -> pl.DataFrame:
    """The schema's columns in its order and types, null where the frame lacks them."""
    given, nulls = frame.to_dict(), pl.repeat(None, len(frame), eager=True)
    return pl.DataFrame({name: given.get(name, nulls).cast(kind) for name, kind in schema.items()})


def sighting_frame(sightings: Iterable[Mapping[str, Any]]) -> pl.DataFrame:
    rows = [
        {"days_late": 0, **sighting, "sighting_id": index}
        for index, sighting in enumerate(sightings)
    ]
    for name, value in (fact for row in rows for fact in row.items()):
        if name.endswith("_name") and not (value or "").strip():
            raise ValueError(f"a match has {value!r} as its {name.replace('_', ' ')}")
    return pl.DataFrame(rows, schema=SIGHTINGS)


def line_frame(lines: Iterable[tuple[str | None, str]], sighting_id: int = 0) -> pl.DataFrame:
    """One match's (clock, text) pairs, oldest first."""
    rows = [(sighting_id, sequence, *line) for sequence, line in enumerate(lines)]
    return pl.DataFrame(rows, schema=LINES, orient="row")


def goals_when_abandoned(sighting: Mapping[str, Any], score: object) -> int | None:
    """One side's listed score, if its match was abandoned. A knockout's may include extra time."""
    counts = sighting["status"] == "abandoned" and sighting["stage"] == "league"
    return int(str(score)) if counts and str(score).isdecimal() else None


def stage_of(competition: str, round_name: str | None) -> str:
    """League, play-off or cup, from a publisher's name for the round."""
    if COMPETITIONS[competition].is_cup:
        return "cup"
    name = (round_name or "").lower()
    # Belgium and Greece end with group rounds that football-data counts as league matches.
    if name == "playoff-round" and COMPETITIONS[competition].pairings_repeat:
        return "league"
    knockout = ("play-off", "playoff", "final", "promotion", "relegation", "elimination")
    return "play-off" if any(word in name for word in knockout) else "league"
