"""Sporting Life's listings, from the JSON inside its pages."""

from datetime import datetime
from typing import Any

from pipeline.core.clock import season_of, uk_time
from pipeline.core.competitions import COMPETITIONS
from pipeline.ingest.readers.html import objects_with
from pipeline.ingest.readers.records import Records, sighting_frame, stage_of
from pipeline.ingest.readers.text import expected_layout

CODES = {one.sporting_life_id: one.code for one in COMPETITIONS.values() if one.sporting_life_id}
STATUSES = {
    "PREMATCH": "scheduled",
    "FULLTIME": "played",
    "POSTPONED": "postponed",
    "CANCELLED": "postponed",
    "ABANDONED": "abandoned",
}


def is_listing(data: Any) -> bool:
    """An empty day still has its list of matches."""
    return any(isinstance(one["matches"], list) for one in objects_with(data, "matches"))


def listing_records(data: Any, origin: str) -> Records:
    with expected_layout(origin, "a Sporting Life listing"):
        matches = objects_with(data, "match_reference", "competition", "team_score_a")
        sightings = {
            sighting["source_id"]: sighting for sighting in map(_sighting, matches) if sighting
        }
        return Records(sighting_frame(sightings.values()))


def _sighting(match: Any) -> dict[str, Any] | None:
    competition = CODES.get(str(match["competition"]["competition_reference"]["id"]))
    if competition is None:
        return None
    kickoff = uk_time(datetime.fromisoformat(match["match_date"]))
    stage = stage_of(
        competition, f"{match.get('match_type')} {(match.get('round') or {}).get('name')}"
    )
    sighting = {
        "source": "sportinglife",
        "source_id": str(match["match_reference"]["id"]),
        "competition": competition,
        "season": season_of(kickoff.date(), competition),
        "stage": stage,
        "status": STATUSES.get(match["state"], "in_play"),
        "match_date": kickoff.date(),
        "kickoff": kickoff,
    }
    # A knockout's score may include extra time, unless it is said to have ended normally.
    ended_normally = (
        stage == "league" or (match.get("match_outcome") or {}).get("result_type") == "NORMALRESULT"
    )
    for side, key in (("home", "team_score_a"), ("away", "team_score_b")):
        sighting[f"{side}_name"] = match[key]["team"]["name"]
        if sighting["status"] == "played" and ended_normally:
            sighting[f"{side}_goals"] = int(match[key]["score"][0]["score"])
    return sighting
