"""What each player is worth, and what line-ups and news do to each fixture."""

from functools import partial

import polars as pl

from pipeline.defs.build import Build, asset
from pipeline.models.players.team_news import EFFECTS, RATINGS, TeamNews, team_news
from pipeline.storage.fingerprints import fingerprint

INPUTS = ("match_history", "rated_fixtures", "rated_lineups", "fixture_news")
NAMED = """
    select r.country, r.team, n.player, r.* exclude (country, team)
    from rated as r
    join (select distinct player_id, player from player_names) as n using (player_id)
    order by r.country, r.team, r.start_chance desc, r.player_id
"""
DATED = """
    select f.season, e.* from effects as e join rated_fixtures as f using (match_id)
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
    effects, ratings = [EFFECTS.to_frame()], [RATINGS.to_frame().with_columns(country=pl.lit(""))]
    for country in db.column("select distinct country from rated_fixtures order by 1"):
        inputs = [build.fingerprints.digests(name, by="country").get(country) for name in INPUTS]
        version = fingerprint(inputs, build.settings.models.informed)
        found = build.kept.once(
            "player_ratings/countries", country, partial(_rated, build, country), version
        )
        effects.append(found.effects)
        ratings.append(found.ratings.with_columns(country=pl.lit(country)))
    db.stash("effects", pl.concat(effects))
    db.stash("rated", pl.concat(ratings))
    db.write("lineup_effects", DATED)
    db.write("player_ratings", NAMED)


def _rated(build: Build, country: str, _version: str) -> TeamNews:
    history, *rest = (build.db.history(name, country) for name in INPUTS)
    keep = partial(build.kept.once, f"player_ratings/{country}")
    return team_news(build.settings.models.informed.keeping(keep), history, *rest)


ASSETS = [player_ratings]
