"""Keep the journal: settle its bets on the evidence, and record new selections once."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from pipeline.betting.entries import Bet, Meeting, Verdict, is_news, meeting_of, note_on, verdict_on
from pipeline.betting.holds import hold_reason
from pipeline.betting.settlement import settle
from pipeline.identity.names import club_key
from pipeline.reference import COMPETITIONS
from pipeline.settings import Settings
from pipeline.storage.journal import Journal
from pipeline.storage.warehouse import Database, Row

MEETINGS = """
    select competition, season, stage, home_team, away_team,
        match_id, match_date, home_goals, away_goals, abandoned_from, abandoned_to
    from matches left join abandonments using (match_id)
    where season in (select unnest($seasons::varchar[]))
"""
ENTRIES = pl.Schema(
    dict.fromkeys(("bet_id", "match_id", *Bet.model_fields, "verdict", "note"), pl.String())
    | dict.fromkeys(("placed_at", "kickoff"), pl.Datetime())
    | dict.fromkeys(("match_date", "cutoff"), pl.Date())
    | dict.fromkeys(("line", "odds", "commission", "probability", "stake"), pl.Float64())
    | dict.fromkeys(("void_if_moved_days", "home_goals", "away_goals"), pl.Int32())
    | {"is_new": pl.Boolean()}
)
# A stake that a round's cap has shrunk below this share of the bank is not worth recording.
SMALLEST_SHARE = 1e-5


@dataclass
class Entry:
    """A journal bet, with the match that it is on today."""

    number: int
    bet: Bet
    match_id: str | None
    verdicts: list[Verdict] = field(default_factory=list)
    is_new: bool = False

    @property
    def stands(self) -> bool:
        return not self.verdicts or self.verdicts[-1].kind == "score"

    def row(self) -> Row:
        last = self.verdicts[-1] if self.verdicts else None
        return self.bet.model_dump() | {
            "bet_id": f"{self.bet.book}-{self.number}",
            "match_id": self.match_id,
            "verdict": last and last.kind,
            "home_goals": last and last.home_goals,
            "away_goals": last and last.away_goals,
            "note": note_on(self.verdicts),
            "is_new": self.is_new,
        }


def settle_entries(
    journal: Journal, db: Database, now: datetime, as_of: datetime | None
) -> list[Entry]:
    """Every bet in the journal. A look at the past writes verdicts to the replay book alone."""
    bets = journal.bets()
    verdicts = journal.verdicts(as_of)
    clubs = {
        (country, club_key(name)): club
        for country, name, club in db.table("club_names").iter_rows()
    }
    meetings = defaultdict(list)
    for row in db.query(
        MEETINGS, seasons=sorted({bet.season for bet in bets.values()})
    ).iter_rows():
        meetings[row[:5]].append(Meeting(*row[5:]))

    def club(bet: Bet, *names: str) -> str | None:
        country = COMPETITIONS[bet.competition].country
        return next(filter(None, (clubs.get((country, club_key(name))) for name in names)), None)

    entries = []
    for number, bet in bets.items():
        sides = club(bet, bet.home_name, bet.home_team), club(bet, bet.away_name, bet.away_team)
        meeting = meeting_of(bet, meetings[bet.competition, bet.season, bet.stage, *sides])
        entry = Entry(number, bet, meeting.match_id if meeting else None, verdicts[number])
        # Before a bet was placed, its match may have had another date.
        if (
            bet.placed_at <= now
            and (verdict := verdict_on(bet, meeting))
            and is_news(verdict, entry.verdicts)
        ):
            entry.verdicts.append(verdict)
            if as_of is None or bet.book == "replay":
                journal.add_verdict(number, verdict, now)
        entries.append(entry)
    return entries


def record_selections(
    journal: Journal,
    selections: list[Row],
    entries: list[Entry],
    book: str,
    settings: Settings,
    now: datetime,
) -> list[Entry]:
    """Write each selection that is free to bet on and has no bet standing."""
    journal.add_run(book, now)
    standing = [entry for entry in entries if entry.bet.book == book and entry.stands]
    taken = {(entry.bet.strategy, entry.match_id, entry.bet.market) for entry in standing}
    rounds = defaultdict(list)
    for selection in selections:
        key = (selection["strategy"], selection["match_id"], selection["market"])
        if key not in taken and not hold_reason(selection, now):
            rounds[selection["strategy"], selection["cutoff"]].append(selection)
    recorded = []
    for (name, _), new in rounds.items():
        own = [entry for entry in standing if entry.bet.strategy == name]
        scale = _stake_scale(new, own, settings)
        details = settings.behind(name)
        for selection in new:
            if selection["bank_share"] * scale < SMALLEST_SHARE:
                continue
            bet = Bet.model_validate(
                selection
                | {
                    "book": book,
                    "placed_at": now,
                    "stake": round(selection["stake"] * scale, 10),
                    "void_if_moved_days": settings.journal.void_if_moved_days,
                    "settings": details,
                }
            )
            if number := journal.add_bet(bet):
                recorded.append(Entry(number, bet, selection["match_id"], is_new=True))
    return recorded


def _stake_scale(new: list[Row], standing: list[Entry], settings: Settings) -> float:
    """What this book's own past does to a round's stakes: its bank, and its room under the cap."""
    strategy = settings.strategies[new[0]["strategy"]]
    past = settle(entry_frame(standing))
    bank = settings.bank + (float(past["profit"].sum()) if strategy.compounding else 0)
    scale = max(bank, 0) / settings.bank
    if strategy.round_cap is None or scale == 0:
        return scale
    at_risk = float(past.filter(cutoff=new[0]["cutoff"])["liability"].sum())
    wanted: float = sum(selection["bank_share"] for selection in new)
    return scale * min(1.0, round((strategy.round_cap - at_risk / bank) / wanted, 9))


def entry_frame(entries: list[Entry]) -> pl.DataFrame:
    return pl.DataFrame([entry.row() for entry in entries], schema=ENTRIES)
