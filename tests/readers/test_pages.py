import json

import pytest

from tests import replies
from tests.replies import Event
from tests.support import result, results

EVENT = Event()
ENTRIES = [
    {"id": n, "minute": clock, "body": {"text": text}}
    for n, (clock, text) in enumerate(EVENT.lines)
]
LAYOUTS = {
    "list": replies.commentary_page(EVENT),
    "spans and headings": replies.commentary_page(
        EVENT, "<div><span>{}</span><h3>Update</h3><p>{}</p></div>"
    ).replace("Al Reed", "<span><b>Al</b> Reed</span>"),
    "table": replies.commentary_page(
        EVENT, "<table><tr><td>{}</td><td>{}</td></tr></table>"
    ).replace("<time", "<p>Saturday 17th August 2024</p><x"),
    "embedded json": replies.page_with_json(
        {"match": {"startDate": EVENT.kickoff, "feed": ENTRIES}}
    ),
    "half an emoji": replies.page_with_json({"startDate": EVENT.kickoff, "feed": ENTRIES}).replace(
        "left.", "left.\\ud83d"
    ),
    "a string of json": f"<html><script>window.DATA={json.dumps(json.dumps({'match_date': EVENT.kickoff, 'feed': ENTRIES[::-1]}))};</script></html>",
}


@pytest.mark.parametrize("page", LAYOUTS.values(), ids=LAYOUTS)
def test_lines_are_found_by_their_wording(user, page):
    attempts = user.sees("parse", user.write("saved.html", page))
    assert [one["minute"] for one in attempts] == list(range(1, 42, 2))
    assert (attempts[-1]["player"], attempts[-1]["is_goal"]) == ("Al Reed", True)
    assert "1 new file" in user.archives(page).stderr


@pytest.mark.builds("problems")
def test_a_saved_page_finds_its_match_and_only_that(user):
    other_day = replies.commentary_page(Event(kickoff="2023-08-19T14:00:00Z"))
    user.imports(results(result("2024-08-17", "Northby", "Southam")), LAYOUTS["list"], other_day)
    assert user.rows("select count(*), any_value(match_id) from attempts") == [
        (21, "E0_2024-25_northby_v_southam")
    ]
    assert "no known match" in user.problems("match left out")[0]


def test_a_page_whose_goals_do_not_add_up_is_refused(user):
    page = replies.commentary_page(
        Event(lines=[line for line in EVENT.lines if "Goal!" not in line[1]])
    )
    assert "goals do not add up" in user.is_refused("import", user.write("saved.html", page))


@pytest.mark.builds("matches")
def test_real_listings(user, real_data):
    user.types("import", real_data / "bbc/listings", real_data / "sportinglife")
    statuses = dict(user.rows("select status, count(*) from matches group by 1"))
    assert {"played", "postponed", "in_play"} <= statuses.keys()
    assert user.rows("select count(*) from matches where stage = 'play-off'") == [(2,)]
    assert user.rows(
        "select home_goals, away_goals, kickoff::varchar from matches where home_team = 'Bolton' and season = '2026-27'"
    ) == [(2, 1, "2026-08-15 12:30:00")]
    assert user.rows(
        "select home_goals, away_goals from matches where match_id = 'E0_2018-19_man-city_v_chelsea'"
    ) == [(6, 0)]
    # Ties that went to extra time or penalties were level after 90 minutes.
    events = json.loads(
        (real_data / "bbc/listings/2025-11-01_on_the_day_aet-and-pens.json").read_text()
    )["events"]
    went_on = sum(event["statusComment"]["value"] != "FT" for event in events)
    assert user.rows(
        "select count(*) from matches where competition = 'FAC' and home_goals = away_goals"
    ) == [(went_on,)]
