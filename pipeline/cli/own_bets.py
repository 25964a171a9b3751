"""`bet take`, `bet add` and `bet load`: entering bets in the real book."""

from datetime import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pipeline.cli import settling
from pipeline.cli.entering import Desk, entering, open_desk
from pipeline.cli.reading import StrategyOption
from pipeline.cli.summary import count
from pipeline.core import clock
from pipeline.core.currency import money, parse_stake
from pipeline.core.errors import XgbetError
from pipeline.identity.bookmakers import UNNAMED_BOOKMAKER, typed_bookmaker
from pipeline.markets.odds import parse_odds
from pipeline.markets.wagers import parse_tags
from pipeline.markets.wording import describe

if TYPE_CHECKING:
    from pipeline.journal.entries import Bet
    from pipeline.journal.loading import Loaded

app = typer.Typer(
    no_args_is_help=True,
    help="Enter and settle the bets that you really placed.\n\n"
    "Example: xgbet bet add Preston QPR away --odds 11/4 --stake 5",
)
OddsOption = Annotated[str, typer.Option(help="What you got: 2.5, 6/4 or +150.")]
StakeOption = Annotated[str, typer.Option(help="For a lay, the backer's stake.")]
FirmOption = Annotated[str | None, typer.Option("--bookmaker", "--at", help="Such as Bet365.")]
InPlayOption = Annotated[bool, typer.Option("--in-play", help="You placed it after kick-off.")]
FreeOption = Annotated[bool, typer.Option("--free", help="A free bet: no stake comes back.")]
TagsOption = Annotated[list[str] | None, typer.Option("--tag", help="Repeat it for several.")]
SHOWN = 5


@app.command()
def take(
    selection: Annotated[str, typer.Argument(help="Its id in `xgbet bets`, or either club.")],
    odds: OddsOption,
    stake: StakeOption,
    bookmaker: FirmOption = None,
    strategy: StrategyOption = None,
    market: Annotated[str | None, typer.Option(help="If the club has several selections.")] = None,
    in_play: InPlayOption = False,
    free: FreeOption = False,
    tags: TagsOption = None,
) -> None:
    """Enter one of our selections, at the price and stake that you got.

    The firm is the selection's, unless you name another.

    Example: xgbet bet take paper-12 --odds 3.6 --stake 10
    """
    from pipeline.journal import loading, taking
    from pipeline.journal.real_bets import Ticket

    got = {
        "odds": parse_odds(odds),
        "stake": parse_stake(stake),
        "bookmaker": bookmaker and typed_bookmaker(bookmaker),
        "in_play": in_play,
        "is_free": free,
    }
    desk = open_desk(in_demo=True)
    with entering(desk) as (journal, lines):
        paper = taking.paper_bet(desk.warehouse, journal, selection, strategy, market)
        bet = taking.taken_bet(desk.settings, paper, got)
        earlier = taking.taken_before(journal, bet)
        number = loading.enter(journal, Ticket(bet, parse_tags(",".join(tags or ()))), clock.now())
        lines.append(_entered(desk, number, bet))
        lines.append(f"On paper, {bet.strategy} has it at {paper['odds']:.4g}.")
        lines += [f"You had taken it already, as real-{one}. Both stand." for one in earlier[-1:]]


@app.command()
def add(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="HOME AWAY SELECTION | DESCRIPTION",
            help="A selection is either club, or such as draw, over or 2-1.",
        ),
    ],
    odds: OddsOption,
    stake: StakeOption,
    market: Annotated[
        str | None, typer.Option(help="Such as total, handicap, or your own: accumulator.")
    ] = None,
    line: Annotated[
        float | None, typer.Option(help="A total's line, or the goals given to your side.")
    ] = None,
    lay: Annotated[bool, typer.Option("--lay", help="You laid it.")] = False,
    in_play: InPlayOption = False,
    free: FreeOption = False,
    bookmaker: FirmOption = None,
    tags: TagsOption = None,
    date: Annotated[
        str | None, typer.Option(help="The match's day. Their next meeting by default.")
    ] = None,
    competition: Annotated[
        str | None, typer.Option(help="For a match that is not listed, or not followed.")
    ] = None,
    unlisted: Annotated[
        bool, typer.Option("--unlisted", help="The date and competition are right, though doubted.")
    ] = False,
) -> None:
    """Enter any bet: by its match, or by a description in quotes.

    Example: xgbet bet add Preston QPR over --market total --line 2.5 --odds 10/11 --stake 5

    Example: xgbet bet add "Preston to go up" --market outright --odds 12/1 --stake 5
    """
    from pipeline.ingest.readers.own_bets import typed_terms
    from pipeline.journal import loading, real_bets

    if len(words) not in (1, 3):
        raise XgbetError("Give two clubs and a selection, or one description in quotes.")
    home, away, selection, description = (*words, None) if words[1:] else (None, None, None, *words)
    when = clock.parse_time(date) if date else None
    typed = typed_terms(
        {"home_team": home, "away_team": away, "selection": selection, "description": description}
        | {"market": market, "line": line, "side": "lay" if lay else "back", "odds": odds}
        | {"bookmaker": bookmaker, "competition": competition, "tags": ",".join(tags or ())}
    ) | {
        "date": when and when.date(),
        "struck_at": when if when and when.time() != time() else None,
        "in_play": in_play,
        "assumed": (),
        "stake": parse_stake(stake),
        "is_free": free,
    }
    desk = open_desk()
    [ticket] = real_bets.tickets(desk.warehouse, desk.settings, [typed])
    if ticket.doubt and not unlisted:
        raise ticket.doubt
    with entering(desk) as (journal, lines):
        number = loading.enter(journal, ticket, clock.now())
        lines.append(_entered(desk, number, ticket.bet))
        if not ticket.bet.selection:
            lines.append(
                f"xgbet cannot settle it. When it ends: xgbet bet settle real-{number} won"
            )


@app.command()
def load(
    file: Annotated[Path, typer.Argument(help="Your own CSV or workbook, or Betfair's export.")],
) -> None:
    """Enter what a file of bets says that the journal lacks: all of it, or nothing.

    Your own file has date, odds and stake, with home_team, away_team and selection or with
    description. It may also have market, line, side, bookmaker, competition, placed, in_play,
    free_bet, tags, cash_out, result and returned.

    Example: xgbet bet load my-bets.csv
    """
    from pipeline.ingest.readers import betfair
    from pipeline.ingest.readers.gather import read_bytes
    from pipeline.ingest.readers.own_bets import read_bets
    from pipeline.journal import exported_bets, loading, real_bets
    from pipeline.journal.bookkeeping import club_finder

    desk, content, name = open_desk(), read_bytes(file), str(file)
    _, settings, warehouse = desk
    if is_export := betfair.is_export(content, name):
        rows = betfair.read_export(content, name, settings.currency).to_dicts()
        tickets = exported_bets.exported_tickets(warehouse, settings, rows)
    else:
        tickets = real_bets.tickets(warehouse, settings, read_bets(content, name).to_dicts(), name)
    with entering(desk) as (journal, lines):
        loaded = loading.load(journal, tickets, club_finder(warehouse))
        new = len(loaded.new)
        lines.append(f"Entered {count(new, 'bet')}, and had {len(tickets) - new:,} already.")
        lines += _about(loaded)
        if is_export and new:
            linked = sum(bool(one.bet.home_team) for one in loaded.new.values())
            lines.append(
                f"xgbet knows the match of {linked:,} of the new ones. Each keeps Betfair's "
                f"result, less commission at {settings.commission_at(exported_bets.FIRM):.1%}."
            )


def _entered(desk: Desk, number: int, bet: "Bet") -> str:
    stake = money(bet.stake, desk.settings.currency) + " (free)" * bet.is_free
    match = f", in {bet.home_team} v {bet.away_team}" if bet.selection else ""
    firm = f" with {bet.bookmaker}" if bet.bookmaker != UNNAMED_BOOKMAKER else ""
    terms = f"{describe(bet.model_dump())} at {bet.odds:.6g} for {stake}{firm}"
    return f"Entered real-{number}: {terms}{match} on {bet.match_date}."


def _about(loaded: "Loaded") -> list[str]:
    lines = [
        f"real-{fuller} replaces real-{old}, since the file now says more about that bet."
        for old, fuller in list(loaded.replaced.items())[:SHOWN]
    ]
    if len(loaded.replaced) > SHOWN:
        lines.append(f"{len(loaded.replaced) - SHOWN:,} more are replaced in the same way.")
    if loaded.updated:
        lines.append(f"{count(loaded.updated, 'earlier bet')} gained a result or a tag.")
    by_hand = [
        f"  real-{number}: {one.bet.description}"
        for number, one in loaded.new.items()
        if not (one.bet.selection or one.settlement)
    ]
    if by_hand:
        lines.append(f"{count(len(by_hand), 'bet')} will need `xgbet bet settle`, such as:")
    return lines + by_hand[:SHOWN]


for command in (settling.settle, settling.tag, settling.cancel):
    app.command()(command)
