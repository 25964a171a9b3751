"""League tables, and how each season will end."""

from concurrent.futures import ThreadPoolExecutor
from datetime import date
from functools import partial

import polars as pl

from pipeline.core.cores import workers
from pipeline.defs.build import CHANGED, Build, asset, sql_asset
from pipeline.storage.fingerprints import fingerprint
from pipeline.storage.queries import query_file
from pipeline.views.divisions import DEDUCTIONS, RESULTS, divisions
from pipeline.views.forecasting import COLUMNS, HISTORY, club_rows, prospects

HAVE_PLAYED = f"""
    select distinct competition, season, unnest([home_team, away_team]) as team
    from league_results where {CHANGED}
"""
PLACES = dict.fromkeys(("competition", "season", "venue", "team"), pl.String()) | {
    "place": pl.Int64(),
    "has_rules": pl.Boolean(),
}
LATEST_MEMBERS = """
    from league_members where country = $country
    qualify season = max(season) over (partition by competition)
"""
NOTES = dict.fromkeys(("competition", "season", "note"), pl.String()) | {
    "has_forecast": pl.Boolean()
}
IN_CHANGED_COUNTRY = (
    "competition in (select competition from competitions join changed using (country))"
)


def league_tables(build: Build) -> None:
    db, stopped = build.db, build.facts["stopped_seasons"]
    with build.changed_seasons("league_tables/seasons", "league_results", ["deductions"], stopped):
        rows = []
        for one in divisions(db, db.query(HAVE_PLAYED), date.max, build.facts["today"]):
            has_rules = bool(one.rules) and not one.misfit()
            rows += [
                (one.competition, one.season, "overall", club, place, has_rules)
                for club, place in zip(one.clubs, one.table().tolist(), strict=True)
            ]
        db.replace("private.official_places", pl.DataFrame(rows, PLACES, orient="row"), CHANGED)
    db.write("league_tables", query_file("league_tables").sql)


@asset(
    "leagues",
    queries=[HISTORY, RESULTS, DEDUCTIONS, LATEST_MEMBERS],
    key=["competition", "season", "team"],
    also=["season_notes"],
    uses=["model_settings", "season_settings", "stopped_seasons"],
)
def season_odds(build: Build) -> None:
    """How each division's latest season will end, from simulations of its remaining matches.

    `season_notes` comes with it, and says why a division has no forecast.
    """
    db, model, settings = build.db, build.settings.models.informed, build.settings.season
    db.share("match_history")
    results, *others = (
        build.fingerprints.digests(name, by="country")
        for name in ("league_results", "match_history", "league_members", "deductions")
    )
    common = model, settings, build.facts["stopped_seasons"]
    wanted = {
        country: fingerprint(common, digest, [other.get(country) for other in others])
        for country, digest in results.items()
    }
    with build.fingerprints.changed("season_odds/countries", wanted) as countries:
        db.stash_changed("country", countries)
        simulations, notes = [], []
        for country in (one for one in countries if one in wanted):
            members = db.query(LATEST_MEMBERS, country=country)
            resuming = model.keeping(partial(build.kept.once, f"season_odds/{country}"))
            found = prospects(db, members, resuming, settings, date.max, build.facts["today"])
            for division, simulation, note in found:
                simulations += [simulation] if simulation else []
                notes.append((division.competition, division.season, note, bool(simulation)))
        # Threads are enough, since nearly all of a simulation is spent inside numpy.
        with ThreadPoolExecutor(workers()) as pool:
            clubs = [row for rows in pool.map(club_rows, simulations) for row in rows]
        db.replace("season_odds", pl.DataFrame(clubs, COLUMNS), IN_CHANGED_COUNTRY)
        db.replace("season_notes", pl.DataFrame(notes, NOTES, orient="row"), IN_CHANGED_COUNTRY)


ASSETS = [
    sql_asset(
        "league_tables", league_tables, queries=[RESULTS, DEDUCTIONS], uses=["stopped_seasons"]
    ),
    season_odds,
]
