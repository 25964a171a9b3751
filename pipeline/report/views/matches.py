"""Recent matches with commentary, attempt by attempt."""

from collections.abc import Iterator

from pipeline.report.page import Page, grouped, link
from pipeline.storage.warehouse import Database, Row

MATCHES_A_COMPETITION = 24
RECENT = """
    select match_id, competition, match_date, home_team, away_team, home_goals, away_goals,
        home_xg, away_xg, sighting_id
    from matches
    join match_xg using (match_id)
    join commentary_quality using (match_id)
    join competitions as c using (competition)
    where is_used and xg_source = 'commentary'
    qualify row_number() over (partition by competition order by match_date desc, match_id) <= $most
    order by c.country != 'England', c.country, c.tier nulls last, competition,
        match_date desc, match_id
"""
# Match xG and the score both stop at 90 minutes.
EVENTS = """
    select sighting_id, sequence, minute, added_minute, venue, player, outcome, attempt_type,
        is_goal, xg
    from attempts where sighting_id in (select unnest($reports::bigint[])) and not is_extra_time
    union all by name
    select sighting_id, sequence, minute, scoring_side as venue, 'own_goal' as outcome,
        true as is_goal
    from own_goals where sighting_id in (select unnest($reports::bigint[])) and not is_extra_time
    order by sighting_id, minute, sequence
"""


def pages(db: Database) -> Iterator[Page]:
    matches = db.rows(RECENT, most=MATCHES_A_COMPETITION)
    events = grouped(
        db.rows(EVENTS, reports=[row["sighting_id"] for row in matches]), "sighting_id"
    )
    for match in matches:
        match["link"] = link("matches", match["match_id"])
        title = "{home_team} {home_goals}-{away_goals} {away_team}".format_map(match)
        timeline = _timeline(match, events[match["sighting_id"]])
        yield Page(match["link"], title, "match.html", {"match": match, "events": timeline})
    context = {"competitions": grouped(matches, "competition"), "most": MATCHES_A_COMPETITION}
    yield Page(link("matches"), "Matches", "matches.html", context)


def _timeline(match: Row, events: list[Row]) -> list[Row]:
    totals = {"home": 0.0, "away": 0.0}
    for position, event in enumerate(events):
        totals[event["venue"]] += event["xg"] or 0
        added = f"+{event['added_minute']}" if event["added_minute"] else ""
        event.update(
            position=position,
            total=totals[event["venue"]],
            team=match[f"{event['venue']}_team"],
            clock=None if event["minute"] is None else f"{event['minute']}{added}\N{PRIME}",
        )
    return events
