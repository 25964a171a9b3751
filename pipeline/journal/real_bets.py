"""The bets that a user really placed."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from pipeline.core import clock
from pipeline.core.errors import FileError, XgbetError
from pipeline.core.home import Home
from pipeline.identity.lookup import find_club
from pipeline.journal.bookkeeping import club_finder
from pipeline.journal.entries import Bet, Slip, Verdict, placed_in_play
from pipeline.journal.reloading import corrects, entered_as
from pipeline.journal.settings import BettingSettings
from pipeline.journal.store import Journal, back_up
from pipeline.journal.typed_matches import match_for
from pipeline.storage.warehouse import Database, Row

STRATEGY = "own"
REPLACED = Verdict("cancelled", reason="entered again with more detail")


class Loaded(NamedTuple):
    new: list[str]
    # The id of each entry that was cancelled, with the id of the fuller one in its place.
    replaced: dict[str, str]


def real_bet(db: Database, settings: BettingSettings, typed: Row, *, unlisted: bool = False) -> Bet:
    """`typed` has the clubs, an offer, `stake`, `date`, `competition` and any `Slip` fields.

    With `unlisted`, the user vouches for a match that looks like a slip.
    """
    bet, doubt = _bet(db, settings, typed, _club_lookup(db))
    if doubt and not unlisted:
        raise XgbetError(doubt)
    return bet


def enter(home: Home, settings: BettingSettings, bet: Bet) -> str:
    """The new bet's id."""
    with Journal.open(home) as journal:
        number = journal.add_bet(bet)
    back_up(home, clock.now(), settings.journal.backups)
    return f"real-{number}"


def load(
    home: Home, db: Database, settings: BettingSettings, typed: list[Row], file: str
) -> Loaded:
    """Enter those of a file's bets that the journal lacks: all of them, or none."""
    bets, doubts = _bets(db, settings, typed, file)
    loaded = Loaded([], {})
    with Journal.open(home) as journal:
        verdicts = journal.verdicts()
        entered = {
            number: bet
            for number, bet in journal.bets().items()
            if bet.book == "real" and REPLACED not in verdicts[number]
        }
        cancelled = {n for n in entered if any(one.kind == "cancelled" for one in verdicts[n])}
        numbers = entered_as(bets, entered, cancelled, club_finder(db))
        for bet, doubt, number in zip(bets, doubts, numbers, strict=True):
            # A doubt about a bet that is in the journal must not keep the file's new ones out.
            if number is None and doubt:
                raise doubt
            if number is None:
                loaded.new.append(f"real-{journal.add_bet(bet)}")
            elif not doubt and number not in cancelled and corrects(entered[number], bet):
                journal.add_verdict(number, REPLACED, clock.now())
                loaded.replaced[f"real-{number}"] = f"real-{journal.add_bet(bet)}"
    back_up(home, clock.now(), settings.journal.backups)
    return loaded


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


def _club_lookup(db: Database) -> Callable[[str], Row]:
    """A long file names each club many times, and each look-up reads the aliases."""
    return cache(partial(find_club, db.club_names()))


def _bets(
    db: Database, settings: BettingSettings, typed: list[Row], file: str
) -> tuple[list[Bet], list[FileError | None]]:
    club = _club_lookup(db)
    bets, doubts = [], []
    for row in typed:
        try:
            bet, doubt = _bet(db, settings, row, club)
        except XgbetError as error:
            raise FileError(file, str(error), row["file_line"]) from None
        bets.append(bet)
        doubts.append(FileError(file, doubt, row["file_line"]) if doubt else None)
    return bets, doubts


def _bet(
    db: Database, settings: BettingSettings, typed: Row, club: Callable[[str], Row]
) -> tuple[Bet, str | None]:
    """The bet, and any doubt that its match exists."""
    now = clock.now()
    facts = typed | match_for(db, club(typed["home_team"]), club(typed["away_team"]), typed)
    # A time that has not come yet can only be the kick-off.
    if facts.get("struck_at") and facts["struck_at"] > now:
        facts["struck_at"] = None
    slip = Slip.model_validate(facts)
    if slip.in_play and facts["match_date"] > now.date():
        raise XgbetError(f"That match is on {facts['match_date']}, so no bet on it is in play yet.")
    bet = Bet.model_validate(
        facts
        | {
            "book": "real",
            "strategy": STRATEGY,
            "placed_at": now,
            "commission": settings.commission_at(typed["bookmaker"]),
            "void_if_moved_days": settings.journal.void_if_moved_days,
            "settings": slip.model_dump_json(),
        }
    )
    if placed_in_play(bet):
        in_play = slip.model_copy(update={"in_play": True}).model_dump_json()
        bet = bet.model_copy(update={"placed_at": slip.struck_at or now, "settings": in_play})
    return bet, facts.get("doubt")
