"""What the journal holds, and when the evidence settles a bet."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Literal, NamedTuple

from pydantic import BaseModel


class Bet(BaseModel, frozen=True):
    """It carries its match's facts and its own rules, so that no rebuild can alter it."""

    book: Literal["paper", "replay", "real"]
    strategy: str
    placed_at: datetime
    competition: str
    season: str
    stage: str
    home_team: str
    away_team: str
    # The publisher's spellings, which find the match again whatever the aliases become.
    home_name: str
    away_name: str
    match_date: date
    kickoff: datetime | None = None
    cutoff: date | None = None
    market: str
    selection: str
    line: float | None = None
    side: str
    bookmaker: str
    odds: float
    commission: float
    probability: float | None = None
    stake: float
    void_if_moved_days: int
    settings: str | None = None


class Slip(BaseModel, frozen=True):
    """What else is known of a real bet. It is kept as JSON in the bet's `settings`."""

    # When the user says that the bet was struck. `placed_at` is otherwise when it was typed in.
    struck_at: datetime | None = None
    in_play: bool = False
    # What its file had no column for, and so took the default.
    assumed: tuple[str, ...] = ("market", "side")
    # For a match that was not listed, the days of the clubs' meetings that were.
    other_meetings: tuple[date, ...] = ()


def slip_of(bet: Bet) -> Slip:
    return Slip.model_validate_json(bet.settings) if bet.book == "real" and bet.settings else Slip()


def placed_in_play(bet: Bet, kickoff: datetime | None = None) -> bool:
    """Give the match's `kickoff` as it is known now, since an unlisted match had none."""
    slip, kickoff = slip_of(bet), kickoff or bet.kickoff
    if slip.in_play or not (slip.struck_at and kickoff):
        return slip.in_play
    # The kick-off's own time of day only names the match, even beside a date that is a day out.
    return slip.struck_at > kickoff and slip.struck_at.time() != kickoff.time()


class Verdict(NamedTuple):
    kind: Literal["score", "void", "cancelled"]
    home_goals: int | None = None
    away_goals: int | None = None
    reason: str | None = None

    def __str__(self) -> str:
        return f"{self.home_goals}-{self.away_goals}" if self.kind == "score" else self.kind


class Meeting(NamedTuple):
    """A match between a bet's two clubs, as it is known now."""

    match_id: str
    match_date: date


def meeting_of(bet: Bet, meetings: Sequence[Meeting]) -> Meeting | None:
    """Where clubs meet more than once: the first that is not from before the bet's day."""
    others = slip_of(bet).other_meetings
    meetings = [one for one in meetings if one.match_date not in others]
    later = [
        one for one in meetings if (bet.match_date - one.match_date).days <= bet.void_if_moved_days
    ]
    if later:
        return min(later, key=lambda one: abs(one.match_date - bet.match_date))
    # A match can be brought forward, but never to before the bet was placed.
    brought_forward = [one for one in meetings if one.match_date >= bet.placed_at.date()]
    return max(brought_forward, key=lambda one: one.match_date, default=None)


def is_news(verdict: Verdict, earlier: Sequence[Verdict]) -> bool:
    if any(one.kind == "cancelled" for one in earlier):
        return False
    return not earlier or str(earlier[-1]) != str(verdict)


def note_on(verdicts: Sequence[Verdict]) -> str | None:
    """Why a bet is void, or what its result was corrected from."""
    if len(verdicts) > 1 and verdicts[-1].kind == "score":
        return ", and ".join(filter(None, (verdicts[-1].reason, f"corrected from {verdicts[-2]}")))
    return verdicts[-1].reason if verdicts else None
