"""A club's strength over time, and its seasons."""

from collections.abc import Iterator

from pipeline.report.page import Page, club_link, grouped, link
from pipeline.storage.warehouse import Database

SEASONS = """
    select t.*, c.country, points - xpts as surplus
    from league_tables as t join competitions as c using (competition)
    where venue = 'overall'
    order by season desc, c.tier
"""
# Weekly for a club's last year, and monthly for the nine before, keeps the file small.
STRENGTHS = """
    with aged as (
        select *, max(as_of) over (partition by country, team) - as_of as age from team_strengths
    ),
    sampled as (
        select country, team, max(as_of) as as_of from aged
        where age < 3653
        group by country, team, if(age < 366, age // 7, age // 30 + 100)
    )
    select country, team, {
        days: list(as_of::varchar order by as_of),
        attack: list(round((home_attack + away_attack) / 2, 2) order by as_of),
        defence: list(round((home_defence + away_defence) / 2, 2) order by as_of),
        rating: list(round(r.attack + r.defence, 2) order by as_of)
    } as series
    from sampled
    join team_strengths using (country, team, as_of)
    asof left join (from team_ratings where model = 'dynamic') as r using (country, team, as_of)
    group by country, team
"""


def pages(db: Database) -> Iterator[Page]:
    strengths = {(row["country"], row["team"]): row["series"] for row in db.rows(STRENGTHS)}
    for (country, team), seasons in grouped(db.rows(SEASONS), "country", "team").items():
        for row in seasons:
            row["link"] = link("leagues", row["competition"], row["season"])
        context = {"team": team, "seasons": seasons, "series": strengths.get((country, team))}
        yield Page(club_link(country, team), team, "club.html", context)
