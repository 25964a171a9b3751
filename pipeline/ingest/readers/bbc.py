"""The BBC's listings, commentary streams and match statistics."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from pipeline.core.clock import season_of, uk_time
from pipeline.core.competitions import COMPETITION_CODES
from pipeline.core.errors import FileError
from pipeline.ingest.readers.records import (
    SIDES,
    Records,
    goals_when_abandoned,
    line_frame,
    sighting_frame,
    stage_of,
)
from pipeline.ingest.readers.text import expected_layout, parse_json
from pipeline.storage.archive import Document

STATUSES = {
    "PreEvent": "scheduled",
    "PostEvent": "played",
    "Postponed": "postponed",
    "Cancelled": "postponed",
}
STATS_FILE = "stats.json"


def read_listing(document: Document) -> Records:
    return listing_records(parse_json(document.content, document.origin), document.origin)


def listing_records(listing: Any, origin: str) -> Records:
    with expected_layout(origin, "a BBC listing"):
        return Records(sighting_frame(filter(None, map(_sighting, _events(listing)))))


def read_match(document: Document) -> Records:
    """A stream's pages, in one file or several, and the match's statistics if they came too."""
    replies = {
        role: parse_json(content, document.origin) for role, content in document.files.items()
    }
    stats = replies.pop(STATS_FILE, None)
    with expected_layout(document.origin, "a BBC commentary stream"):
        pages = [page for reply in replies.values() for page in stream_pages(reply)]
        _require_every_page(pages, document.origin)
        entries = stream_entries(pages)
        if not entries:
            return Records(notes=("the stream has no commentary",))
        last_written = uk_time(datetime.fromisoformat(entries[-1]["dates"]["firstPublished"]))
        sighting = {
            "source": "bbc",
            "source_id": event_id(entries[-1]["urn"]),
            "season": season_of(last_written.date()),
            "match_date": last_written.date(),
            "days_late": 1,
        }
        for side in SIDES if stats else ():
            totals = stats[f"{side}Team"]["stats"]
            sighting[f"{side}_shots"] = totals.get("shotsTotal", {}).get("total")
            sighting[f"{side}_on_target"] = totals.get("shotsOnTarget", {}).get("total")
        return Records(sighting_frame([sighting]), line_frame(entry_lines(entries)))


def stream_pages(reply: Any) -> list[Any]:
    return reply if isinstance(reply, list) else [reply]


def stream_entries(pages: list[Any]) -> list[Any]:
    """A stream's entries, oldest first."""
    by_number = {page["page"]["index"]: page for page in pages}
    return [entry for number in sorted(by_number) for entry in by_number[number]["results"]][::-1]


def entry_lines(entries: list[Any]) -> Iterator[tuple[str | None, str]]:
    for entry in entries:
        for block in entry["content"]["model"]["blocks"][:1]:
            for paragraph in block["model"].get("blocks", [])[:1]:
                if text := paragraph["model"].get("text"):
                    yield entry["dates"].get("time"), text


def event_id(urn: str) -> str:
    return re.split(r"[?#]", urn)[0].rsplit(":", 1)[-1]


def _require_every_page(pages: list[Any], origin: str) -> None:
    held = {page["page"]["index"] for page in pages}
    total = max(page["page"]["total"] for page in pages)
    if missing := next((number for number in range(1, total + 1) if number not in held), None):
        raise FileError(origin, f"page {missing} of the stream's {total} is missing")


def _events(listing: Any) -> Iterator[Any]:
    """Every event, in whichever of the BBC's wrappers it comes."""
    yield from listing.get("events", [])
    for group in listing.get("eventGroups", []) + listing.get("secondaryGroups", []):
        yield from _events(group)


def _sighting(event: Any) -> dict[str, Any] | None:
    competition = COMPETITION_CODES.get(event["tournament"]["urn"].rsplit(":", 1)[-1])
    if competition is None:
        return None
    kickoff = uk_time(datetime.fromisoformat(event["startDateTime"]))
    comment = (event.get("statusComment") or {}).get("value", "")
    abandoned = "abandon" in f"{event['status']} {comment}".lower()
    sighting = {
        "source": "bbc",
        "source_id": event["id"],
        "competition": competition,
        "season": season_of(kickoff.date(), competition),
        "stage": stage_of(competition, (event.get("stage") or {}).get("name")),
        "status": "abandoned" if abandoned else STATUSES.get(event["status"], "in_play"),
        "match_date": kickoff.date(),
        "kickoff": kickoff,
    }
    for side in SIDES:
        sighting[f"{side}_name"] = event[side]["fullName"]
        if sighting["status"] == "played":
            after_normal_time = event[side].get("score") if comment == "FT" else None
            goals = (event[side].get("runningScores") or {}).get("fulltime", after_normal_time)
            sighting[f"{side}_goals"] = None if goals is None else int(goals)
        else:
            sighting[f"{side}_goals"] = goals_when_abandoned(sighting, event[side].get("score"))
    return sighting
