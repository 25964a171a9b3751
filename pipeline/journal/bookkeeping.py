"""Keep the journal: settle its bets on the evidence, and record new selections once."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from pipeline.betting.holds import hold_reason
from pipeline.betting.settlement import settle
from pipeline.betting.staking import capped, stakes
from pipeline.betting.strategy import Strategy
from pipeline.core.clock import round_of
from pipeline.core.competitions import COMPETITIONS
from pipeline.identity.names import club_key
from pipeline.journal.entries import Bet, Meeting, Verdict, is_news, meeting_of, note_on, verdict_on
from pipeline.journal.store import Journal
from pipeline.settings import Settings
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
# Less room than this under a round's cap, as a share of the bank, is none.
SMALLEST_SHARE = 1e-4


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


def club_finder(db: Database) -> Callable[[Bet], tuple[str, str]]:
    """A bet's two clubs as they are called today, whatever the aliases were when it was placed."""
    clubs = {
        (country, club_key(name)): club
        for country, name, club in db.table("club_names").iter_rows()
    }

    def club(bet: Bet, name: str, team: str) -> str:
        country = COMPETITIONS[bet.competition].country
        return clubs.get((country, club_key(name))) or clubs.get((country, club_key(team))) or team

    return lambda bet: (
        club(bet, bet.home_name, bet.home_team),
        club(bet, bet.away_name, bet.away_team),
    )


def settle_entries(
    journal: Journal, db: Database, now: datetime, as_of: datetime | None
) -> list[Entry]:
    """Every bet in the journal. A look at the past writes verdicts to the replay book alone."""
    bets = journal.bets()
    verdicts = journal.verdicts(as_of)
    clubs_of = club_finder(db)
    meetings = defaultdict(list)
    for row in db.query(
        MEETINGS, seasons=sorted({bet.season for bet in bets.values()})
    ).iter_rows():
        meetings[row[:5]].append(Meeting(*row[5:]))

    entries = []
    for number, bet in bets.items():
        # A play-off that no source had listed was entered as a league match.
        stages = {bet.stage, "play-off"} if bet.book == "real" else {bet.stage}
        pairings = ((bet.competition, bet.season, stage, *clubs_of(bet)) for stage in stages)
        meeting = meeting_of(bet, [one for pairing in pairings for one in meetings[pairing]])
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


def plan_bets(
    selections: list[Row], entries: list[Entry], book: str, settings: Settings, now: datetime
) -> list[Row]:
    """The selections that are free to bet on and have no bet standing, each with its stake."""
    standing = [entry for entry in entries if entry.bet.book == book and entry.stands]
    taken = {(entry.bet.strategy, entry.match_id, entry.bet.market) for entry in standing}
    rounds = defaultdict(list)
    for selection in selections:
        key = (selection["strategy"], selection["match_id"], selection["market"])
        if key not in taken and not hold_reason(selection, now):
            # Not by cut-off: that follows the day that the odds came, so a round can have several.
            rounds[selection["strategy"], round_of(selection["match_date"])].append(selection)
    planned = []
    for (name, first_day), new in rounds.items():
        past = settle(entry_frame([entry for entry in standing if entry.bet.strategy == name]))
        strategy = settings.strategies[name]
        bank = settings.bank + (float(past["profit"].sum()) if strategy.compounding else 0)
        risks = past["match_date", "liability"].rows()
        at_risk = sum(liability for day, liability in risks if round_of(day) == first_day)
        planned += _staked(new, strategy, max(bank, 0), at_risk)
    return planned


def record_bets(
    journal: Journal, planned: list[Row], book: str, settings: Settings, now: datetime
) -> list[Entry]:
    journal.add_run(book, now)
    terms = {
        "book": book,
        "placed_at": now,
        "void_if_moved_days": settings.journal.void_if_moved_days,
    }
    recorded = []
    for plan in (plan for plan in planned if plan["stake"]):
        bet = Bet.model_validate(plan | terms | {"settings": settings.behind(plan["strategy"])})
        if number := journal.add_bet(bet):
            recorded.append(Entry(number, bet, plan["match_id"], is_new=True))
    return recorded


def _staked(new: list[Row], strategy: Strategy, bank: float, at_risk: float) -> list[Row]:
    """Stake one round from this book's own bank, within what its earlier bets leave of the cap."""
    room = (strategy.round_cap or 1) - at_risk / bank if bank else 0
    wanted = pl.DataFrame(new, infer_schema_length=None).with_columns(bank_share="wanted_share")
    shares = capped(wanted, room if room > SMALLEST_SHARE else 0, by="strategy")
    return stakes(shares, bank).to_dicts()


def entry_frame(entries: list[Entry]) -> pl.DataFrame:
    return pl.DataFrame([entry.row() for entry in entries], schema=ENTRIES)
