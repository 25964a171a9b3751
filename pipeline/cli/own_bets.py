"""`bet add`, `bet load` and `bet cancel`: the real book."""

from datetime import time
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli.jobs import update_ledger
from pipeline.cli.reading import competition_code, open_warehouse
from pipeline.cli.summary import count
from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.core.progress import say
from pipeline.identity.bookmakers import UNNAMED_BOOKMAKER, typed_bookmaker
from pipeline.markets.odds import parse_odds
from pipeline.markets.wording import describe

app = typer.Typer(
    no_args_is_help=True,
    help="Enter the bets that you really placed.\n\n"
    "Example: xgbet bet add Preston QPR away --odds 11/4 --stake 5",
)


@app.command()
def add(
    home: Annotated[str, typer.Argument(help="The home club.")],
    away: Annotated[str, typer.Argument(help="The visitor.")],
    selection: Annotated[str, typer.Argument(help="Such as home, draw, away, over or 2-1.")],
    odds: Annotated[str, typer.Option(help="2.5, 6/4 or +150.")],
    stake: Annotated[float, typer.Option(help="For a lay, the backer's stake.")],
    market: Annotated[
        str, typer.Option(help="Such as total, handicap or correct_score.")
    ] = "match_odds",
    line: Annotated[
        float | None, typer.Option(help="A total's line, or the goals given to your side.")
    ] = None,
    lay: Annotated[bool, typer.Option("--lay", help="You laid it.")] = False,
    in_play: Annotated[
        bool, typer.Option("--in-play", help="You placed it after kick-off.")
    ] = False,
    bookmaker: Annotated[str, typer.Option(help="Such as Bet365 or Smarkets.")] = UNNAMED_BOOKMAKER,
    date: Annotated[
        str | None, typer.Option(help="The match's day. Their next meeting by default.")
    ] = None,
    competition: Annotated[
        str | None, typer.Option(help="For a match that is not listed yet.")
    ] = None,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="The date and competition are right, though doubted.")
    ] = False,
) -> None:
    """Enter one bet.

    Example: xgbet bet add Preston QPR over --market total --line 2.5 --odds 10/11 --stake 5
    """
    from pipeline.ingest.readers.own_bets import MAX_STAKE
    from pipeline.journal import real_bets
    from pipeline.markets.spelling import parse_selection
    from pipeline.settings import Settings

    if not 0 < stake <= MAX_STAKE:
        raise XgbetError("A stake is a number above zero.")
    when = clock.parse_time(date) if date else None
    typed = parse_selection(market, selection, line)._asdict() | {
        "home_team": home,
        "away_team": away,
        "date": when and when.date(),
        "struck_at": when if when and when.time() != time() else None,
        "in_play": in_play,
        "assumed": (),
        "competition": competition and competition_code(competition),
        "side": "lay" if lay else "back",
        "odds": parse_odds(odds),
        "stake": stake,
        "bookmaker": typed_bookmaker(bookmaker),
    }
    place = Home.find()
    place.require_real()
    settings, warehouse = Settings.load(place), open_warehouse()
    bet = real_bets.real_bet(warehouse, settings, typed, unlisted=unlisted)
    bet_id = real_bets.enter(place, settings, bet)
    say(
        f"Entered {bet_id}: {describe(bet.model_dump())} at {bet.odds:.4g} for {bet.stake:,.2f}, "
        f"in {bet.home_team} v {bet.away_team} on {bet.match_date}."
    )
    update_ledger(place)


@app.command()
def load(
    file: Annotated[
        Path, typer.Argument(help="A CSV of date,home_team,away_team,selection,odds,stake.")
    ],
) -> None:
    """Enter the bets in a CSV that are not in the journal yet.

    It may also have market, line, side, bookmaker, competition, placed and in_play.

    Example: xgbet bet load my-bets.csv
    """
    from pipeline.ingest.readers.gather import read_bytes
    from pipeline.ingest.readers.own_bets import read_bets
    from pipeline.journal import real_bets
    from pipeline.settings import Settings

    home = Home.find()
    home.require_real()
    settings, warehouse = Settings.load(home), open_warehouse()
    typed = read_bets(read_bytes(file), str(file)).to_dicts()
    new, replaced = real_bets.load(home, warehouse, settings, typed, str(file))
    say(f"Entered {count(len(new), 'bet')}, and had {len(typed) - len(new)} already.")
    for old, fuller in replaced.items():
        say(f"{fuller} replaces {old}, since the file now says more about that bet.")
    update_ledger(home)


@app.command()
def cancel(bet_id: Annotated[str, typer.Argument(help="Such as real-3.")]) -> None:
    """Cancel a mistaken entry. It stays in the journal, marked so.

    Example: xgbet bet cancel real-3
    """
    from pipeline.journal import real_bets
    from pipeline.settings import Settings

    home = Home.find()
    real_bets.cancel(home, Settings.load(home), bet_id.strip().lower())
    say(f"Cancelled {bet_id}.")
    update_ledger(home)
