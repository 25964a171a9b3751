"""Goal rates for any two clubs, now or as they stood on a past day."""

import json
from collections.abc import Sequence
from datetime import date
from math import sqrt
from typing import TYPE_CHECKING

from pipeline.betting.holds import KNOWS_THE_ELEVENS
from pipeline.core import clock
from pipeline.core.competitions import EXTRA_LEAGUES
from pipeline.core.errors import XgbetError
from pipeline.storage.warehouse import Database, Row
from pipeline.views.squads import without

if TYPE_CHECKING:
    import polars as pl

    from pipeline.models.registry import Models

# The most accurate model that needs no odds for the match itself.
FALLBACK_MODEL = "informed"
UPCOMING = """
    select home_rate, away_rate, rho, narrowing, uncertainty
    from fixture_prices join upcoming_matches using (match_id)
    where model = $model and country = $country and home_team = $home and away_team = $away
        and match_date <= $now::date + 8
    order by match_date limit 1
"""
STORED = """
    select home_rate, away_rate, rho, narrowing, uncertainty from pairing_prices
    where model = $model and country = $country and home_team = $home and away_team = $away
"""
# These learn from whole rounds, so their price is the same on each day of one.
BY_ROUND = ("dynamic", "informed", "blend")
# The price that the back-test gave the clubs' own match, if nothing that bears on it came between.
PLAYED = """
    select home_rate, away_rate, rho, narrowing, uncertainty
    from fixture_prices join played_matches as m using (match_id)
    where model = $model and country = $country and home_team = $home and away_team = $away
        and stage = 'league' and $day between cutoff and if($by_round, match_date, cutoff)
        and not exists (
            from news where team in ($home, $away)
                and (known_at >= m.cutoff and known_at < $day
                    or withdrawn_at >= m.cutoff and withdrawn_at < $day)
        )
"""
# The host's division on the day, or its nearest, and the market's price if they were about to meet.
FIXTURE = """
    select
        'what-if' as match_id, d.country, d.competition, d.tier, $season as season,
        'league' as stage, $day::date as match_date, $day::date as cutoff,
        $home as home_team, $away as away_team, columns('^early_')
    from division_members as d
    left join market_fixtures as f
        on f.country = d.country and f.home_team = $home and f.away_team = $away
        and not f.is_what_if and $day between f.cutoff and f.match_date
    where d.country = $country and d.team = $home
        and $day > (select min(match_date) from matches where country = $country)
    order by d.season > $season, abs(d.year - $season[:4]::integer) limit 1
"""
PAST_FIXTURE = """
    select 'what-if' as match_id, $country as country, $cutoff::date as cutoff,
        cutoff as match_date, $home_team as home_team, $away_team as away_team, false as is_what_if
"""


def rates_for(
    db: Database,
    home: Row,
    away: Row,
    model: str | None,
    day: date | None = None,
    out: Sequence[str] = (),
    *,
    neutral: bool = False,
) -> Row:
    """The RATES of `scores.py`, their `uncertainty` and `model`. Only matches before `day` count.

    `home` and `away` have a `country` and a `club`. `out` names players who will not play.
    """
    if home["club"] == away["club"] or home["country"] != away["country"]:
        raise XgbetError("A price needs two different clubs of one country.")
    if model is None:
        model = FALLBACK_MODEL if day or neutral else _usual_model(db, home, away, out)
    if model not in (models := list(json.loads(db.settings()["all_settings"])["models"])):
        raise XgbetError(f"'{model}' is not a model. Choose from {', '.join(models)}.")
    if out and day:
        raise XgbetError("Players are rated as they are today, so --out cannot go with --as-of.")
    found = _at_home(db, home, away, model, day, is_what_if=neutral)
    if found and neutral:
        returns = _at_home(db, away, home, model, day, is_what_if=True)
        found = [_halfway(found[0], one) for one in returns]
    if not found:
        advice = "Try another --model, or --as-of a day when both were playing."
        if model == KNOWS_THE_ELEVENS:
            advice = "It needs a listed match and both elevens. Until then, use informed."
        pairing = f"{home['club']} v {away['club']}"
        raise XgbetError(f"{model} has no {'neutral ' * neutral}price for {pairing}. {advice}")
    return without(db, home, away, model, found[0], out) | {"model": model}


def _usual_model(db: Database, home: Row, away: Row, out: Sequence[str]) -> str:
    """A coming match takes the first strategy's model, as it does in `check` and the report."""
    settings = db.settings()
    model: str = settings["default_model"]
    pairing = {"country": home["country"], "home": home["club"], "away": away["club"]}
    has_price = db.rows(UPCOMING, model=model, now=settings["built_at"], **pairing)
    return model if has_price and not (out and model == KNOWS_THE_ELEVENS) else FALLBACK_MODEL


def _at_home(
    db: Database, home: Row, away: Row, model: str, day: date | None, is_what_if: bool
) -> list[Row]:
    """A coming match's own price comes first, unless `is_what_if`."""
    pairing = {"country": home["country"], "home": home["club"], "away": away["club"]}
    if day is None:
        now = db.settings()["built_at"]
        found = [] if is_what_if else db.rows(UPCOMING, model=model, now=now, **pairing)
        return found or db.rows(STORED, model=model, **pairing)
    keys = json.loads(db.settings()["all_settings"])["models"][model]
    # A user's model is run only on real fixtures, since it is handed their features.
    is_own = "file" in keys
    by_round = is_own or keys.get("like", model) in BY_ROUND
    found = db.rows(PLAYED, model=model, day=day, by_round=by_round, **pairing)
    if is_own or (found and not is_what_if):
        return found
    season = clock.season_of(day, EXTRA_LEAGUES.get(home["country"]))
    fixture = db.query(FIXTURE, season=season, day=day, **pairing)
    return (
        _priced(db, _models(db), model, home["country"], fixture)
        .select("home_rate", "away_rate", "rho", "narrowing", "uncertainty")
        .to_dicts()
    )


def _halfway(price: Row, returned: Row) -> Row:
    """The rule of `models/neutral.py`, for one stored price and that of the return match."""
    return price | {
        "home_rate": sqrt(price["home_rate"] * returned["away_rate"]),
        "away_rate": sqrt(price["away_rate"] * returned["home_rate"]),
        "rho": (price["rho"] + returned["rho"]) / 2,
    }


def _models(db: Database) -> "Models":
    """As they were set for the build."""
    from pipeline.models.registry import Models

    return Models.model_validate(json.loads(db.settings()["all_settings"])["models"])


def _priced(
    db: Database, models: "Models", name: str, country: str, fixture: "pl.DataFrame"
) -> "pl.DataFrame":
    from pipeline.models.pricing import price

    model = getattr(models, name)
    if model.adjusts:
        history = _priced(db, models, model.adjusts, country, fixture)
    else:
        history = db.history(model.reads, country)
        if model.sees_lineups and not fixture.is_empty():
            fixture = model.with_lineups(fixture, _predicted(db, models, history, fixture))
        history = model.with_lineups(history, db.table("lineup_effects"))
    return price(model, history, fixture)


def _predicted(
    db: Database, models: "Models", history: "pl.DataFrame", fixture: "pl.DataFrame"
) -> "pl.DataFrame":
    """The effect of the elevens that would have been predicted that day."""
    from pipeline.models.players.team_news import team_news

    asked = fixture.select("country", "cutoff", "home_team", "away_team").row(0, named=True)
    history = history.filter(history["match_date"] < asked["cutoff"])
    lineups = db.history("rated_lineups", asked["country"]).join(history, "match_id", "semi")
    news = db.query(db.expanded("from fixture_news", fixtures=PAST_FIXTURE), **asked)
    return team_news(models.informed, history, fixture, lineups, news).effects
