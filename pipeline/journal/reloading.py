"""Which bets of a file are in the journal already, so that it can be loaded again as it grows."""

from collections import defaultdict
from collections.abc import Callable

from pipeline.core.errors import XgbetError
from pipeline.identity.bookmakers import UNNAMED_BOOKMAKER, bookmaker_name, firms_called
from pipeline.journal.entries import Bet, placed_in_play, slip_of
from pipeline.journal.typed_matches import LEEWAY

Clubs = Callable[[Bet], tuple[str, str]]


def entered_as(
    bets: list[Bet], entered: dict[int, Bet], cancelled: set[int], clubs_of: Clubs
) -> list[int | None]:
    """For each bet, its number in the journal. An entry answers for one bet at most."""

    def key(bet: Bet) -> tuple[object, ...]:
        return *clubs_of(bet), bet.selection, round(bet.odds, 6), bet.stake

    unclaimed = defaultdict(list)
    for number in sorted(entered, key=lambda number: number in cancelled):
        unclaimed[key(entered[number])].append(number)

    def candidates(bet: Bet) -> list[int]:
        """Since a bet was entered, its match may have moved by a day."""
        numbers = unclaimed[key(bet)]
        return [n for n in numbers if abs(entered[n].match_date - bet.match_date) <= 2 * LEEWAY]

    found: list[int | None] = [None] * len(bets)
    # The surest pairs go first, so that a vaguer bet cannot take another's entry.
    for is_same in (_is_identical, _is_at_same_firm, _may_be_same):
        for index, bet in enumerate(bets):
            same = [number for number in candidates(bet) if is_same(entered[number], bet)]
            if same and found[index] is None:
                found[index] = same[0]
                unclaimed[key(bet)].remove(same[0])
    for bet in (bet for bet, number in zip(bets, found, strict=True) if number is None):
        for number in candidates(bet):
            if number not in cancelled:
                _ask_if_misread(number, entered[number], bet)
    return found


def corrects(old: Bet, new: Bet) -> bool:
    """Whether a bet's line now says something that changes its figures."""
    names_firm = new.bookmaker not in (old.bookmaker, UNNAMED_BOOKMAKER)
    return (
        (names_firm and new.commission != old.commission)
        or (placed_in_play(new) and not placed_in_play(old, new.kickoff))
        or new.competition != old.competition
    )


def _offer(bet: Bet) -> dict[str, object]:
    return {"market": (bet.market, bet.line), "side": bet.side}


def _is_identical(old: Bet, new: Bet) -> bool:
    return _is_at_same_firm(old, new) and placed_in_play(old, new.kickoff) == placed_in_play(new)


def _is_at_same_firm(old: Bet, new: Bet) -> bool:
    return _offer(old) == _offer(new) and bookmaker_name(old.bookmaker) == new.bookmaker


def _may_be_same(old: Bet, new: Bet) -> bool:
    return _offer(old) == _offer(new) and _may_be_one_firm(old, new)


def _may_be_one_firm(old: Bet, new: Bet) -> bool:
    firms = {old.bookmaker, *firms_called(old.bookmaker)}
    return new.bookmaker in firms or UNNAMED_BOOKMAKER in (old.bookmaker, new.bookmaker)


def _ask_if_misread(number: int, old: Bet, new: Bet) -> None:
    """A back on the match odds may have been assumed, from a file that lacked the column."""
    differing = [name for name, value in _offer(old).items() if value != _offer(new)[name]]
    assumed = {*slip_of(old).assumed, *slip_of(new).assumed}
    if differing and set(differing) <= assumed and _may_be_one_firm(old, new):
        raise XgbetError(
            f"The bet of {new.stake:,.2f} at {new.odds:.4g} in {new.home_team} v {new.away_team} "
            f"is real-{number} but for its {' and '.join(differing)}, which one file did not give. "
            f"If real-{number} is wrong, run `xgbet bet cancel real-{number}` and load this again. "
            "If you placed both, enter this one with `xgbet bet add`."
        )
