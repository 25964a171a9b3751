"""What each player is worth, and what line-ups and news do to each fixture."""

from collections.abc import Callable
from functools import partial

import polars as pl

from pipeline.core.cores import side_by_side
from pipeline.defs.build import Build, asset
from pipeline.models.players.team_news import EFFECTS, RATINGS, TeamNews, team_news
from pipeline.storage.fingerprints import fingerprint

INPUTS = ("match_history", "rated_fixtures", "rated_lineups", "fixture_news")
NAMED = """
    select r.country, r.team, n.player, r.* exclude (country, team)
    from country_ratings as r
    join (select distinct player_id, player from player_names) as n using (player_id)
    order by r.country, r.team, r.start_chance desc, r.player_id
"""
DATED = """
    select f.season, e.* exclude (country) from country_effects as e
    join rated_fixtures as f using (match_id)
    order by f.season, match_id
"""


@asset(
    "lineups",
    queries=[*(f"from {name}" for name in INPUTS), NAMED],
    key=["country", "team", "player_id"],
    also=["lineup_effects"],
    uses=["model_settings"],
)
def player_ratings(build: Build) -> None:
    """Each player's chance of starting his club's next match, and his effect on the side.

    `lineup_effects` comes with it, and gives what the predicted and the named elevens, and the
    user's news, do to each fixture.
    """
    db = build.db
    db.share("match_history")
    db.share("fixtures")
    for name in ("fixture_news", "rated_fixtures", "rated_lineups"):
        db.stash(name)
    model, digests = build.settings.models.informed, build.fingerprints.digests
    wanted = {
        country: fingerprint(model, [digests(name, by="country").get(country) for name in INPUTS])
        for country in digests("rated_fixtures", by="country")
    }
    with build.fingerprints.changed("player_ratings/countries", wanted) as changed:
        countries = [country for country in changed if country in wanted]
        calls = [_team_news_of(build, country) for country in countries]
        found = {"": TeamNews(EFFECTS.to_frame(), RATINGS.to_frame())}
        found.update(zip(countries, side_by_side(calls), strict=True))
        db.stash("changed", pl.DataFrame({"country": changed}, {"country": pl.String}))
        for part in TeamNews._fields:
            rows = pl.concat(
                getattr(news, part).with_columns(country=pl.lit(country))
                for country, news in found.items()
            )
            db.replace(f"private.country_{part}", rows, "country in (from changed)")
    db.write("lineup_effects", DATED)
    db.write("player_ratings", NAMED)


def _team_news_of(build: Build, country: str) -> Callable[[], TeamNews]:
    keep = partial(build.kept.once, f"player_ratings/{country}")
    model = build.settings.models.informed.keeping(keep)
    return partial(team_news, model, *(build.db.history(name, country) for name in INPUTS))


ASSETS = [player_ratings]
