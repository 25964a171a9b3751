"""Find commentary by its wording among other text, whatever the layout around it."""

import re
from collections.abc import Iterable, Iterator

import polars as pl

from pipeline.ingest.commentary import grammar, summary

Line = tuple[str | None, str]

MAX_LINE_CHARACTERS = 600
CLOCK = re.compile(r"\d{1,3}\s*['\u2019\u2032]?(?:\s*\+\s*\d{1,2}\s*['\u2019\u2032]?)?(?::\d\d)?")
OPENING = re.compile(
    r"Attempt (?:missed|saved|blocked)\. |Goal! .* \d\d?, |Penalty (?:saved|missed)[.!] "
    r"|Own Goal by |(?:First|Second) Half (?:Extra Time )?(?:begins|ends,)"
    r"|Penalty Shootout (?:begins|ends,)"
    r"|Match (?:ends,|abandoned)|Corner, |Foul by |Hand ball by |Offside, "
)
OPENS_WITH_A_PLAYER = re.compile(r"\) (?:hits the (?:bar|left post|right post)|wins a free kick)")


def find_lines(pieces: Iterable[str]) -> Iterator[Line]:
    """A line's clock is at its start, or in the last piece before it that was only a clock."""
    clock = None
    for piece in (piece.strip() for piece in pieces if len(piece) <= MAX_LINE_CHARACTERS):
        if leading := CLOCK.match(piece):
            clock, piece = leading[0], piece[leading.end() :].lstrip(" :-\t")
        if opening := OPENING.search(piece):
            yield clock, piece[opening.start() :]
        elif OPENS_WITH_A_PLAYER.search(piece):
            yield clock, piece
        else:
            continue
        clock = None


def in_playing_order(lines: pl.DataFrame) -> pl.DataFrame:
    """Number each match's lines as `sequence`, turning round those that come newest first."""
    minute = pl.col("clock").str.extract(r"[0-9]{1,3}", 0).cast(pl.Int32).drop_nulls()
    trend = minute.diff().sign().sum()
    opens_with_the_end = pl.col("text").first().str.contains("^(?:Match|Second Half) ends")
    position = pl.int_range(pl.len())
    sequence = (
        pl.when((trend < 0) | opens_with_the_end).then(pl.len() - 1 - position).otherwise(position)
    )
    return _without_overlaps(lines.drop_nulls("text")).with_columns(
        sequence=sequence.cast(pl.Int32).over(grammar.MATCH)
    )


def is_whole(lines: pl.DataFrame) -> bool:
    """Whether one match's lines reach its end, with goals that add up to the score there."""
    in_play = grammar.in_play(lines)
    ending = summary.summaries(in_play).filter(pl.col("status").is_in(["played", "abandoned"]))
    goals = grammar.without_repeated_goals(in_play).filter(
        grammar.IS_GOAL, ~pl.col("is_extra_time")
    )
    return (ending["home_goals"] + ending["away_goals"]).to_list() == [len(goals)]


def _without_overlaps(lines: pl.DataFrame) -> pl.DataFrame:
    """A line that comes again after the clock has moved on was pasted twice.

    Identical lines within one spell of a minute stay: they are often two real shots.
    """
    clock, spell = pl.col("clock"), pl.col("spell")
    return (
        lines.with_columns(spell=clock.forward_fill().rle_id().over(grammar.MATCH))
        .filter(clock.is_null() | (spell == spell.min().over(grammar.MATCH, "clock", "text")))
        .drop("spell")
    )
