"""The bets that a user really placed."""

from collections import defaultdict
from datetime import date, timedelta

from pipeline.core import clock
from pipeline.core.competitions import COMPETITIONS
from pipeline.core.errors import FileError, XgbetError
from pipeline.core.home import Home
from pipeline.identity.bookmakers import EXCHANGES
from pipeline.identity.lookup import find_club
from pipeline.journal.bookkeeping import club_finder
from pipeline.journal.entries import Bet, Verdict
from pipeline.journal.settings import BettingSettings
from pipeline.journal.store import Journal, back_up
from pipeline.storage.warehouse import Database, Row

STRATEGY = "own"
# A bet takes the date of a match this near to the day that was typed.
LEEWAY = timedelta(1)
MEETINGS = """
    select competition, season, stage, home_team, away_team, match_date, kickoff, status,
        arg_min(s.home_name, rank) as home_name, arg_min(s.away_name, rank) as away_name,
        list(s.listed) as listed_on
    from (
        select * exclude (source) from matches
        where country = $country and home_team = $home and away_team = $away
            and competition = coalesce($competition, competition)
    ) as m
    join (
        select match_id, rank, home_name, away_name, match_date as listed from sightings
    ) as s using (match_id)
    group by all order by match_date
"""


def real_bet(db: Database, settings: BettingSettings, typed: Row) -> Bet:
    """`typed` has the two clubs, an offer, a `stake`, and perhaps a `date` and `competition`."""
    home, away = (
        find_club(db.club_names(), typed["home_team"]),
        find_club(db.club_names(), typed["away_team"]),
    )
    pairing = {"country": home["country"], "home": home["club"], "away": away["club"]}
    meetings = db.rows(MEETINGS, **pairing, competition=typed["competition"])
    match = _meeting(meetings, typed["date"]) or _unlisted(home, away, typed)
    return Bet.model_validate(
        typed
        | match
        | {
            "book": "real",
            "strategy": STRATEGY,
            "placed_at": clock.now(),
            "commission": settings.commission if typed["bookmaker"] in EXCHANGES else 0,
            "void_if_moved_days": settings.journal.void_if_moved_days,
        }
    )


def real_bets(db: Database, settings: BettingSettings, typed: list[Row], file: str) -> list[Bet]:
    bets = []
    for row in typed:
        try:
            bets.append(real_bet(db, settings, row))
        except XgbetError as error:
            raise FileError(file, str(error), row["file_line"]) from None
    return bets


def enter(
    home: Home, db: Database, settings: BettingSettings, bets: list[Bet], *, skip_entered: bool
) -> list[str]:
    """The new bets' ids. With `skip_entered`, a file can be loaded again as it grows."""
    with Journal.open(home) as journal:
        if skip_entered:
            bets = _not_among(db, bets, [b for b in journal.bets().values() if b.book == "real"])
        numbers = [journal.add_bet(bet) for bet in bets]
    back_up(home, clock.now(), settings.journal.backups)
    return [f"real-{number}" for number in numbers]


def cancel(home: Home, settings: BettingSettings, bet_id: str) -> None:
    with Journal.open(home) as journal:
        numbers = {f"{bet.book}-{number}": number for number, bet in journal.bets().items()}
        if bet_id not in numbers:
            raise XgbetError(
                f"There is no bet '{bet_id}'. `xgbet ledger --book real` gives the ids."
            )
        if not bet_id.startswith("real-"):
            raise XgbetError(
                "Only a real bet can be cancelled. A model's record stays as it was written."
            )
        if any(verdict.kind == "cancelled" for verdict in journal.verdicts()[numbers[bet_id]]):
            raise XgbetError(f"{bet_id} is cancelled already.")
        journal.add_verdict(
            numbers[bet_id], Verdict("cancelled", reason="entered by mistake"), clock.now()
        )
    back_up(home, clock.now(), settings.journal.backups)


def _meeting(meetings: list[Row], day: date | None) -> Row | None:
    if day is None:
        today = clock.now().date()
        return next((one for one in meetings if one["match_date"] >= today), None)
    for meeting in meetings:
        if abs(meeting["match_date"] - day) <= LEEWAY:
            return meeting
        # A bet on a date that the match was moved from keeps that date, and so is void.
        if day in meeting["listed_on"]:
            return meeting | {"match_date": day, "kickoff": None}
    if nearest := [
        one
        for one in meetings
        if one["season"] == clock.season_of(day)
        and one["status"] == "played"
        and day <= clock.now().date()
    ]:
        dates = " and ".join(str(one["match_date"]) for one in nearest)
        raise XgbetError(f"Those clubs met on {dates}, not on {day}.")
    return None


def _unlisted(home: Row, away: Row, typed: Row) -> Row:
    """A match that no source has listed yet."""
    day, code = typed["date"], typed["competition"]
    if (
        not (day and code)
        or home == away
        or {home["country"], away["country"]} != {COMPETITIONS[code].country}
    ):
        raise XgbetError(
            f"{home['club']} v {away['club']} is not listed. Give its date and competition."
        )
    return {
        "season": clock.season_of(day, code),
        "stage": "cup" if COMPETITIONS[code].is_cup else "league",
        "match_date": day,
        "home_team": home["club"],
        "away_team": away["club"],
        "home_name": home["name"],
        "away_name": away["name"],
    }


def _not_among(db: Database, bets: list[Bet], entered: list[Bet]) -> list[Bet]:
    """Since a bet was entered, its match may have gained another spelling or moved by a day."""
    clubs_of = club_finder(db)

    def slip(bet: Bet) -> tuple[object, ...]:
        offer = bet.market, bet.selection, bet.line, bet.side, bet.odds, bet.bookmaker
        return *clubs_of(bet), *offer, bet.stake

    days = defaultdict(list)
    for bet in entered:
        days[slip(bet)].append(bet.match_date)
    new = []
    for bet in bets:
        if same := [day for day in days[slip(bet)] if abs(day - bet.match_date) <= 2 * LEEWAY]:
            days[slip(bet)].remove(same[0])
        else:
            new.append(bet)
    return new
