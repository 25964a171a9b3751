"""A club's players: which one a user means, who will start, and a price without some."""

import difflib
from collections.abc import Sequence
from datetime import date
from operator import itemgetter
from typing import cast

from pipeline.betting.holds import KNOWS_THE_ELEVENS
from pipeline.core.errors import XgbetError
from pipeline.identity.player_names import name_key, players_called
from pipeline.views.rows import Database, Row

# The spellings of the last two seasons for which each club has sheets.
SPELLINGS = """
    select country, team, player_id, player, name, dense_rank() over seasons as age
    from player_names where country = $country and team in $teams
    window seasons as (partition by team order by season desc) qualify age <= 2
    order by team, player_id
"""
RATED = "from player_ratings where country = $country and team = $team"
SQUADS = """
    with absent as (
        select country, team, player_id, max(until) as until from news
        where withdrawn_at is null group by all
    )
    select r.* exclude (is_keeper, is_banned),
        case
            when start_chance = 0 and until >= settings.today then format('out until {}', until)
            when is_banned then 'sent off last time'
        end as note
    from player_ratings as r left join absent using (country, team, player_id), settings
    order by start_chance desc, player_id
"""
SQUAD = f"select * exclude (country) from ({SQUADS}) where country = $country and team = $team"
LATEST_SHEET = """
    select max(match_date) from lineups join played_matches using (match_id)
    where country = $country and team = $team
"""
PLAYER_SEASONS = """
    select competition, season from player_xg
    union select competition, season from played_matches semi join lineups using (match_id)
"""
PLAYERS = """
    from player_seasons
    where competition = coalesce($code, competition) and season = $season
        and team = coalesce($team, team)
    order by if($by_effect, null, xg) desc nulls last, impact desc nulls last, starts desc,
        player, team, competition
"""
SELECTION = itemgetter("market", "selection", "line")
ABSENT = "{player} ({team}, who was {start_chance:.0%} likely to start)"
NO_SHEETS = "There are no recent line-ups for {}. `xgbet import` some, or name a publisher."


def find_player(db: Database, clubs: Sequence[Row], name: str) -> Row:
    """The player at one of these clubs whom a name or id means. A near one is never assumed."""
    teams = [club["club"] for club in clubs]
    known = db.rows(SPELLINGS, country=clubs[0]["country"], teams=teams)
    if not known:
        raise XgbetError(NO_SHEETS.format(" or ".join(teams)))
    found = _called(name, [row for row in known if row["age"] == 1]) or _called(name, known)
    if len(found) == 1:
        return found[0]
    if found:
        options = ", ".join("{player} of {team} ({player_id})".format_map(row) for row in found)
        raise XgbetError(
            f"'{name}' fits {len(found)} players: {options}. Give more of his name, or his id."
        )
    parts = {
        part: row["player"]
        for row in known
        for part in (name_key(row["name"]), *name_key(row["name"]).split())
    }
    close = difflib.get_close_matches(name_key(name), parts, cutoff=0.7)
    nearest = ", ".join(dict.fromkeys(parts[part] for part in close))
    advice = f"The nearest: {nearest}." if close else "`xgbet lineup CLUB` lists a club's players."
    raise XgbetError(f"No player of {' or '.join(teams)} is called '{name}'. {advice}")


def _called(name: str, spellings: list[Row]) -> list[Row]:
    ids = players_called(name, ((row["player_id"], row["name"]) for row in spellings))
    # A namesake's id has a number, which no name has.
    if any(row["player_id"] == name.strip() for row in spellings) and "_" in name:
        ids = [name.strip()]
    # One who has moved between the two clubs is found at the later.
    rows = sorted(spellings, key=lambda row: -row["age"])
    return list({row["player_id"]: row for row in rows if row["player_id"] in ids}.values())


def lineup(db: Database, club: Row) -> list[Row]:
    """The club's players, likeliest starter first, each with any reason that he is out."""
    rows = db.rows(SQUAD, country=club["country"], team=club["club"])
    if not rows:
        raise XgbetError(NO_SHEETS.format(club["club"]))
    return rows


def without(
    db: Database, home: Row, away: Row, model: str, rates: Row, names: Sequence[str]
) -> Row:
    """The rates with these players `out`, and the rates `before`. With no names, just the rates."""
    from pipeline.models.players.absences import rates_without

    if not names:
        return rates
    if model == KNOWS_THE_ELEVENS:
        raise XgbetError("confirmed knows the elevens, so it takes no absences. Use informed.")
    if rates.get("p_over", 0) is None:
        raise XgbetError(f"{model} gives chances and no goal rates, so it takes no absences.")
    ids = {find_player(db, [home, away], name)["player_id"]: name for name in names}
    squads = [db.rows(RATED, country=side["country"], team=side["club"]) for side in (home, away)]
    absent = [row for squad in squads for row in squad if row["player_id"] in ids]
    for player_id in ids.keys() - {row["player_id"] for row in absent}:
        raise XgbetError(f"'{ids[player_id]}' has not been in a recent squad of either club.")
    home_rate, away_rate = rates_without(
        rates["home_rate"], rates["away_rate"], squads[0], squads[1], ids
    )
    return rates | {
        "home_rate": home_rate,
        "away_rate": away_rate,
        "out": ", ".join(map(ABSENT.format_map, absent)),
        "before": rates,
    }


def board_of(price: Row) -> list[Row]:
    """Every market's fair odds, with those from before any players were taken out."""
    from pipeline.markets.board import board
    from pipeline.markets.scores import rates_of

    rows = board(*rates_of(price))
    if "before" not in price:
        return rows
    # The handicaps on show follow the rates, so a line may have no figure from before.
    before = {SELECTION(row): row for row in board(*rates_of(price["before"]))}
    return [
        row
        | {f"{name}_before": price["before"][name] for name in ("home_rate", "away_rate")}
        | {
            f"{name}_before": before.get(SELECTION(row), {}).get(name)
            for name in ("probability", "fair_odds")
        }
        for row in rows
    ]


def latest_sheet(db: Database, club: Row) -> date:
    [day] = db.column(LATEST_SHEET, country=club["country"], team=club["club"])
    return cast(date, day)


def players(
    db: Database, code: str | None, season: str, team: str | None, *, by_effect: bool
) -> list[Row]:
    return db.rows(PLAYERS, code=code, season=season, team=team, by_effect=by_effect)
